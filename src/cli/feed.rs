//! A program's input, read only when the program asks for it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use super::files;
use super::{Failure, Outcome, interrupt};
use crate::machine::{Machine, Typed};
use crate::text::{InputDecoder, LARGEST_FILE, NotText};

const STREAM_PIECE: usize = 1 << 16;
const PATIENCE: Duration = Duration::from_millis(20);

pub struct Feed {
    path: PathBuf,
    reader: Reader,
    /// Absent when bytes are passed untouched.
    decoder: Option<InputDecoder>,
}

enum Reader {
    /// Reading never waits, and a piece is large, so that the encoding is judged by all of an ordinary file.
    File(File),
    /// A terminal or a pipe that nothing has asked for yet.
    Unopened(PathBuf),
    /// The same, opened and read on another thread, since either may wait for ever.
    Thread {
        request: Sender<()>,
        reply: Receiver<io::Result<Vec<u8>>>,
        is_waiting: bool,
    },
}

impl Feed {
    pub fn open(path: &Path, decoder: Option<InputDecoder>) -> Outcome<Self> {
        let unreadable = |error: io::Error| Failure::reading(path, &error);
        let reader = if files::is_standard(path) {
            let redirected = same_file::Handle::stdin()
                .and_then(|stdin| stdin.as_file().try_clone())
                .ok();
            let redirected =
                redirected.filter(|file| file.metadata().is_ok_and(|found| found.is_file()));
            redirected.map_or(Reader::Unopened(path.into()), Reader::File)
        } else if path
            .metadata()
            .is_ok_and(|found| !found.is_file() && !found.is_dir())
        {
            Reader::Unopened(path.into())
        } else {
            Reader::File(files::open(path).map_err(unreadable)?)
        };
        Ok(Self {
            path: files::name_of(path).into(),
            reader,
            decoder,
        })
    }

    /// Gives `machine` more input, or tells it that there is none. Returns false after Ctrl-C.
    pub fn supply(&mut self, machine: &mut Machine) -> Outcome<bool> {
        machine.forget_read_input();
        Ok(self
            .wait()?
            .map(|typed| typed.give_to(&mut machine.input))
            .is_some())
    }

    /// Waits for more input or its end. Gives nothing after Ctrl-C.
    pub fn wait(&mut self) -> Outcome<Option<Typed>> {
        while !interrupt::take() {
            if let Some(typed) = self.poll()? {
                return Ok(Some(typed));
            }
        }
        Ok(None)
    }

    /// Gives nothing if no input comes within a moment.
    pub fn poll(&mut self) -> Outcome<Option<Typed>> {
        let Some(piece) = self.reader.read() else {
            return Ok(None);
        };
        let piece = piece.map_err(|error| Failure::reading(&self.path, &error))?;
        let is_end = piece.is_empty();
        let is_last =
            is_end || matches!(self.reader, Reader::File(_)) && (piece.len() as u64) < LARGEST_FILE;
        let bytes = match &mut self.decoder {
            Some(decoder) => decoder.decode(&piece, is_last).map_err(|kind| {
                Failure::usage(format!("cannot read {}: {kind}", self.path.display())).help(
                    format!(
                        "{}, or pass its bytes as they are with --binary",
                        NotText::HELP
                    ),
                )
            })?,
            None => piece,
        };
        Ok(Some(if is_end && bytes.is_empty() {
            Typed::End
        } else {
            Typed::Bytes(bytes)
        }))
    }
}

impl Reader {
    fn read(&mut self) -> Option<io::Result<Vec<u8>>> {
        match self {
            Self::File(file) => {
                let mut piece = Vec::new();
                Some(
                    file.take(LARGEST_FILE)
                        .read_to_end(&mut piece)
                        .map(|_| piece),
                )
            }
            Self::Unopened(path) => {
                let ((request, requests), (replies, reply)) = (mpsc::channel(), mpsc::channel());
                let path = std::mem::take(path);
                if let Err(error) =
                    std::thread::Builder::new().spawn(move || serve(&path, &requests, &replies))
                {
                    return Some(Err(error));
                }
                *self = Self::Thread {
                    request,
                    reply,
                    is_waiting: false,
                };
                self.read()
            }
            Self::Thread {
                request,
                reply,
                is_waiting,
            } => {
                if !*is_waiting {
                    _ = request.send(());
                }
                let received = reply.recv_timeout(PATIENCE);
                *is_waiting = matches!(received, Err(RecvTimeoutError::Timeout));
                (!*is_waiting).then(|| received.unwrap_or(Ok(Vec::new())))
            }
        }
    }
}

fn serve(
    path: &Path,
    requests: &Receiver<()>,
    replies: &Sender<io::Result<Vec<u8>>>,
) -> Option<()> {
    let mut stream: Box<dyn Read> = match (!files::is_standard(path)).then(|| File::open(path)) {
        None => Box::new(io::stdin()),
        Some(Ok(file)) => Box::new(file),
        Some(Err(error)) => return replies.send(Err(error)).ok(),
    };
    let mut buffer = vec![0; STREAM_PIECE];
    requests.iter().try_for_each(|()| {
        let read = loop {
            match stream.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                read => break read,
            }
        };
        replies.send(read.map(|len| buffer[..len].into())).ok()
    })
}
