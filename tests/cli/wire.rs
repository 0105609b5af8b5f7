//! A client for either protocol, on the standard streams of a real `pep9`.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::Value;

use crate::sandbox::{PEP9, Sandbox};

/// Only so that a missing message fails the test instead of hanging it.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Wire {
    child: Child,
    incoming: Receiver<Value>,
    /// Messages that came while another was awaited.
    pub unread: Vec<Value>,
}

fn receive(stream: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        stream.read_line(&mut header).ok().filter(|&len| len > 0)?;
    }
    let length = header
        .trim()
        .strip_prefix("Content-Length: ")
        .unwrap()
        .parse()
        .unwrap();
    Some(serde_json::from_reader(stream.take(length)).unwrap())
}

impl Wire {
    pub fn start(sandbox: &Sandbox, command: &str) -> Self {
        let mut child = sandbox
            .command(PEP9)
            .arg(command)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut stream, (sender, incoming)) = (
            BufReader::new(child.stdout.take().unwrap()),
            mpsc::channel(),
        );
        std::thread::spawn(move || {
            std::iter::from_fn(|| receive(&mut stream)).all(|it| sender.send(it).is_ok())
        });
        Self {
            child,
            incoming,
            unread: Vec::new(),
        }
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.child.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: impl ToString) {
        let body = body.to_string();
        self.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    #[track_caller]
    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(index);
            }
            match self.incoming.recv_timeout(PATIENCE) {
                Ok(message) => self.unread.push(message),
                Err(why) => panic!("{why}; unread: {:#?}", self.unread),
            }
        }
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

impl Drop for Wire {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// What each item of a list holds at a JSON pointer.
#[track_caller]
pub fn each(list: &Value, pointer: &str) -> Vec<Value> {
    let Some(items) = list.as_array() else {
        panic!("{list} is not a list")
    };
    items
        .iter()
        .map(|item| item.pointer(pointer).cloned().unwrap_or_default())
        .collect()
}

#[track_caller]
pub fn assert_has(text: &Value, words: &str) {
    assert!(
        text.as_str().is_some_and(|text| text.contains(words)),
        "no `{words}` in {text}"
    );
}
