//! A program's input, read only when the program asks for it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use super::{Failure, Outcome, files, interrupt};
use crate::machine::{Machine, Typed};
use crate::text::InputDecoder;

const PIECE: usize = 1 << 16;
const INTERRUPT_POLL: Duration = Duration::from_millis(20);

pub struct Feed {
    path: PathBuf,
    reader: Reader,
    /// Absent when bytes are passed untouched.
    decoder: Option<InputDecoder>,
}

enum Reader {
    /// Reading never waits.
    File(File),
    /// A terminal or a pipe that nothing has asked for yet.
    Stream(Box<dyn Read + Send>),
    /// The same, read on another thread so that Ctrl-C is seen during the wait.
    Thread { request: Sender<()>, reply: Receiver<io::Result<Vec<u8>>>, is_waiting: bool },
}

fn read_piece(reader: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut piece = vec![0; PIECE];
    loop {
        match reader.read(&mut piece) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            read => {
                piece.truncate(read?);
                return Ok(piece);
            }
        }
    }
}

impl Feed {
    pub fn open(path: &Path, binary: bool) -> Outcome<Self> {
        let reader = if files::is_standard(path) {
            Reader::Stream(Box::new(io::stdin()))
        } else {
            let file = files::open(path).map_err(|error| Failure::reading(path, &error))?;
            if path.is_file() { Reader::File(file) } else { Reader::Stream(Box::new(file)) }
        };
        Ok(Self { path: files::name_of(path).into(), reader, decoder: (!binary).then(InputDecoder::default) })
    }

    /// Gives `machine` more input, or tells it that there is none. Returns false after Ctrl-C.
    pub fn supply(&mut self, machine: &mut Machine) -> Outcome<bool> {
        machine.forget_read_input();
        // An instruction that waits is tried again from its start, so a long one must get ever larger helpings.
        let wanted = Some(machine.input.kept_len()).filter(|&len| len > PIECE).map_or(0, |len| 2 * len);
        loop {
            let typed = self.next()?;
            let is_last = !matches!(typed, Typed::Bytes(_));
            let is_given = typed.give_to(&mut machine.input);
            if is_last || machine.input.kept_len() >= wanted {
                return Ok(is_given);
            }
        }
    }

    /// Waits for more input, its end, or Ctrl-C.
    pub fn next(&mut self) -> Outcome<Typed> {
        let Some(piece) = self.reader.read() else { return Ok(Typed::Cancelled) };
        Ok(match (piece.map_err(|error| Failure::reading(&self.path, &error))?, &mut self.decoder) {
            (piece, _) if piece.is_empty() => Typed::End,
            (piece, Some(decoder)) => Typed::Bytes(decoder.decode(&piece)),
            (piece, None) => Typed::Bytes(piece),
        })
    }
}

impl Reader {
    /// Gives nothing after Ctrl-C.
    fn read(&mut self) -> Option<io::Result<Vec<u8>>> {
        match self {
            Self::File(file) => Some(read_piece(file)),
            Self::Stream(stream) => {
                let mut stream = std::mem::replace(stream, Box::new(io::empty()));
                let ((request, requests), (replies, reply)) = (mpsc::channel(), mpsc::channel());
                let serve = move || requests.iter().try_for_each(|()| replies.send(read_piece(&mut stream)).ok());
                if let Err(error) = std::thread::Builder::new().spawn(serve) {
                    return Some(Err(error));
                }
                *self = Self::Thread { request, reply, is_waiting: false };
                self.read()
            }
            Self::Thread { request, reply, is_waiting } => {
                if !std::mem::replace(is_waiting, true) {
                    _ = request.send(());
                }
                while !interrupt::take() {
                    match reply.recv_timeout(INTERRUPT_POLL) {
                        Err(RecvTimeoutError::Timeout) => {}
                        received => {
                            *is_waiting = false;
                            return Some(received.unwrap_or(Ok(Vec::new())));
                        }
                    }
                }
                None
            }
        }
    }
}
