//! `pep9 lsp` and `pep9 dap`: the two protocols on standard input and output.
//!
//! Both frame a message in the same way. The framing is not lsp-server's, because that stops at a bad message.

use std::io::{self, BufRead, Read};
use std::path::Path;
use std::rc::Rc;
use std::sync::mpsc::{self, TryRecvError};

use super::{Exit, Failure, Outcome, files, terminal};
use crate::protocol::{DebugAdapter, Files, LanguageServer};

/// The largest file, with every character escaped.
const LARGEST_MESSAGE: u64 = 64 << 20;
const LONGEST_HEADER: u64 = 1 << 12;

#[derive(clap::Args)]
pub struct Args {
    /// Accepted, since many editors add it; there is no other transport
    #[arg(long, hide = true)]
    stdio: bool,
}

/// Gives nothing at the end of the input. A message that cannot be framed is empty, and so gets an error reply.
fn receive(input: &mut impl BufRead) -> Option<String> {
    let (mut length, mut has_header) = (None, false);
    loop {
        let mut line = Vec::new();
        input
            .take(LONGEST_HEADER)
            .read_until(b'\n', &mut line)
            .ok()
            .filter(|&len| len > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // What is left of a message with a wrong length may stand before the header.
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse::<u64>().ok();
        } else if line.trim().is_empty() && has_header {
            break;
        }
        has_header |= !line.trim().is_empty();
    }
    let (mut body, mut rest) = (Vec::new(), input.take(length.unwrap_or(0)));
    match length {
        Some(..=LARGEST_MESSAGE) => rest.read_to_end(&mut body).map(drop),
        _ => io::copy(&mut rest, &mut io::sink()).map(drop),
    }
    .ok()?;
    Some(String::from_utf8(body).unwrap_or_default())
}

fn send(messages: Vec<String>) -> Outcome<()> {
    terminal::write(
        messages
            .iter()
            .map(|body| format!("Content-Length: {}\r\n\r\n{body}", body.len()))
            .collect::<String>()
            .as_bytes(),
    )
}

fn disk() -> Files {
    // `-` would be the protocol's own stream, and a pipe could wait for ever.
    Rc::new(|name| match Path::new(name) {
        path if path.exists() && !path.is_file() || files::is_standard(path) => {
            Err(format!("cannot read {name}: it is not an ordinary file"))
        }
        path => files::read(path).map_err(|failure| failure.summary()),
    })
}

/// Windows puts `\\?\` before a canonical path, which editors do not know.
fn locate(name: &str) -> String {
    let path = Path::new(name).canonicalize();
    path.map_or(name.into(), |path| {
        path.to_string_lossy().trim_start_matches(r"\\?\").into()
    })
}

pub fn language() -> Outcome {
    let (mut server, mut input) = (LanguageServer::new(disk()), io::stdin().lock());
    while let Some(message) = server.exit.is_none().then(|| receive(&mut input)).flatten() {
        send(server.handle(&message))?;
    }
    Ok(if server.exit == Some(false) {
        Exit::Rejected
    } else {
        Exit::Success
    })
}

pub fn debugging() -> Outcome {
    let (sender, messages) = mpsc::channel();
    let listen = move || {
        std::iter::from_fn(|| receive(&mut io::stdin().lock()))
            .try_for_each(|message| sender.send(message))
    };
    std::thread::Builder::new()
        .spawn(listen)
        .map_err(Failure::usage)?;
    let mut adapter = DebugAdapter::new(disk());
    adapter.locate = locate;
    while !adapter.is_disconnected {
        // A short motion ends before the next request is looked at.
        send(adapter.tick())?;
        match if adapter.is_busy() {
            messages.try_recv()
        } else {
            messages.recv().map_err(|_| TryRecvError::Disconnected)
        } {
            Ok(message) => send(adapter.handle(&message))?,
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => break,
        }
    }
    Ok(Exit::Success)
}
