//! `pep9 lsp` and `pep9 dap`: the two protocols on standard input and output.
//!
//! Both frame a message in the same way. The framing is not lsp-server's,
//! because that stops at a bad message.

use std::io::{self, BufRead, Read};
use std::path::Path;
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use super::{Exit, Failure, Outcome, files, terminal};
use crate::protocol::{DebugAdapter, Farewell, FileError, LanguageServer};

/// The largest file, with every character escaped.
const LARGEST_MESSAGE: u64 = 64 << 20;
const LONGEST_HEADER: u64 = 1 << 12;

#[derive(clap::Args)]
pub struct Args {
    /// Accepted, since many editors add it; there is no other transport
    #[arg(long, hide = true)]
    stdio: bool,
}

/// Reads a message's header, and gives the length of its body: 0 if it states none.
fn receive_header(input: &mut impl BufRead) -> Option<u64> {
    let mut length = 0;
    let mut has_begun = false;

    loop {
        let mut line = Vec::new();
        let read = input.take(LONGEST_HEADER).read_until(b'\n', &mut line);
        if read.ok()? == 0 {
            return None;
        }

        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        let is_blank = line.trim().is_empty();
        if is_blank && has_begun {
            return Some(length);
        }
        has_begun |= !is_blank;

        // What is left of a message with a wrong length may stand before the header.
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse().unwrap_or(0);
        }
    }
}

/// Gives nothing at the end of the input. A message that cannot be framed is
/// empty, and so gets an error reply.
fn receive(input: &mut impl BufRead) -> Option<String> {
    let length = receive_header(input)?;
    let mut body = input.take(length);
    if length > LARGEST_MESSAGE {
        io::copy(&mut body, &mut io::sink()).ok()?;
        return Some(String::new());
    }

    let mut bytes = Vec::new();
    body.read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8(bytes).unwrap_or_default())
}

fn send(messages: Vec<String>) -> Outcome<()> {
    let frame = |body: &String| format!("Content-Length: {}\r\n\r\n{body}", body.len());
    let framed: String = messages.iter().map(frame).collect();
    terminal::write(framed.as_bytes())
}

fn read_from_disk(name: &str) -> Result<Vec<u8>, FileError> {
    let path = Path::new(name);
    // `-` would be the protocol's own stream, and a pipe could wait for ever.
    if files::is_standard(path) || (path.exists() && !path.is_file()) {
        return Err(FileError::NotOrdinary(name.into()));
    }
    files::read(path).map_err(|failure| FileError::Unreadable(failure.summary()))
}

fn locate(name: &str) -> String {
    match Path::new(name).canonicalize() {
        Ok(path) => as_editors_write_it(&path.to_string_lossy()),
        Err(_) => name.into(),
    }
}

/// Windows gives a canonical path a prefix that editors do not know.
fn as_editors_write_it(canonical: &str) -> String {
    match canonical.strip_prefix(r"\\?\UNC\") {
        Some(on_share) => format!(r"\\{on_share}"),
        None => canonical.trim_start_matches(r"\\?\").into(),
    }
}

pub fn language() -> Outcome {
    let mut server = LanguageServer::new(Rc::new(read_from_disk));
    let mut input = io::stdin().lock();

    while let Some(message) = receive(&mut input) {
        send(server.handle(&message))?;
        match server.farewell {
            Some(Farewell::AfterShutdown) => break,
            Some(Farewell::Abrupt) => return Ok(Exit::Rejected),
            None => {}
        }
    }
    Ok(Exit::Success)
}

/// Reads in a thread of its own, so that a request can come while the program runs.
fn listen() -> Outcome<Receiver<String>> {
    let (sender, messages) = mpsc::channel();
    let pass_on = move || {
        let mut input = io::stdin().lock();
        while let Some(message) = receive(&mut input) {
            if sender.send(message).is_err() {
                break;
            }
        }
    };

    let thread = std::thread::Builder::new().spawn(pass_on);
    thread.map_err(Failure::usage)?;
    Ok(messages)
}

pub fn debugging() -> Outcome {
    let messages = listen()?;
    let mut adapter = DebugAdapter::new(Rc::new(read_from_disk));
    adapter.locate = locate;

    while !adapter.is_disconnected {
        // A short motion ends before the next request is looked at.
        send(adapter.tick())?;

        let received = if adapter.is_busy() {
            messages.try_recv()
        } else {
            messages.recv().map_err(TryRecvError::from)
        };
        match received {
            Ok(message) => send(adapter.handle(&message))?,
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => break,
        }
    }
    Ok(Exit::Success)
}

#[test]
fn a_canonical_path_of_windows_loses_only_its_prefix() {
    assert_eq!(as_editors_write_it(r"\\?\C:\lab\a.pep"), r"C:\lab\a.pep");
    assert_eq!(
        as_editors_write_it(r"\\?\UNC\host\share\a.pep"),
        r"\\host\share\a.pep"
    );
    assert_eq!(as_editors_write_it("/lab/a.pep"), "/lab/a.pep");
}
