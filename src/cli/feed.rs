//! A program's input, read only when the program asks for it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use super::{Failure, Outcome, files, interrupt};
use crate::machine::{Machine, Typed};
use crate::text::{InputDecoder, LARGEST_FILE, NotText};

/// The most bytes that are taken from a terminal or a pipe at once.
const STREAM_PIECE: usize = 1 << 16;

/// How long a read may wait before Ctrl-C is looked for.
const PATIENCE: Duration = Duration::from_millis(20);

/// Some bytes of the input. An empty piece is its end.
type Piece = io::Result<Vec<u8>>;

pub struct Feed {
    path: PathBuf,
    reader: InputReader,
    /// Absent when bytes are passed untouched.
    decoder: Option<InputDecoder>,
}

impl Feed {
    pub fn open(path: &Path, decoder: Option<InputDecoder>) -> Outcome<Self> {
        let reader = InputReader::open(path).map_err(|error| Failure::reading(path, &error))?;
        Ok(Self {
            path: files::name_of(path).into(),
            reader,
            decoder,
        })
    }

    /// Gives `machine` more input, or tells it that there is none. Returns false after Ctrl-C.
    pub fn supply(&mut self, machine: &mut Machine) -> Outcome<bool> {
        machine.forget_read_input();
        let Some(typed) = self.wait()? else {
            return Ok(false);
        };
        typed.give_to(&mut machine.input);
        Ok(true)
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
        let is_file = matches!(self.reader, InputReader::File(_));
        let is_rest_of_file = is_file && (piece.len() as u64) < LARGEST_FILE;
        let bytes = self.decode(piece, is_end || is_rest_of_file)?;

        // At the end, the decoder may still give bytes that it held back.
        if is_end && bytes.is_empty() {
            return Ok(Some(Typed::End));
        }
        Ok(Some(Typed::Bytes(bytes)))
    }

    fn decode(&mut self, piece: Vec<u8>, is_last: bool) -> Outcome<Vec<u8>> {
        let Some(decoder) = &mut self.decoder else {
            return Ok(piece);
        };

        decoder.decode(&piece, is_last).map_err(|not_text| {
            let message = format!("cannot read {}: {not_text}", self.path.display());
            let help = format!(
                "{}, or pass its bytes as they are with --binary",
                NotText::HELP
            );
            Failure::usage(message).help(help)
        })
    }
}

enum InputReader {
    /// Reading never waits. A piece is large, so that the encoding is judged by all of an
    /// ordinary file.
    File(File),
    /// A terminal or a pipe that nothing has asked for yet.
    Unopened(PathBuf),
    /// The same, once it has been asked for.
    Stream(Stream),
}

impl InputReader {
    fn open(path: &Path) -> io::Result<Self> {
        if files::is_standard(path) {
            return Ok(match file_on_stdin() {
                Some(file) => Self::File(file),
                None => Self::Unopened(path.into()),
            });
        }

        if files::is_device_or_pipe(path) {
            return Ok(Self::Unopened(path.into()));
        }
        files::open(path).map(Self::File)
    }

    /// Gives nothing if no piece comes within a moment.
    fn read(&mut self) -> Option<Piece> {
        match self {
            Self::File(file) => {
                let mut piece = Vec::new();
                let read = file.take(LARGEST_FILE).read_to_end(&mut piece);
                Some(read.map(|_| piece))
            }
            Self::Unopened(path) => match Stream::start(std::mem::take(path)) {
                Ok(stream) => {
                    *self = Self::Stream(stream);
                    self.read()
                }
                Err(error) => Some(Err(error)),
            },
            Self::Stream(stream) => stream.read(),
        }
    }
}

/// Standard input, if the shell has put an ordinary file there.
fn file_on_stdin() -> Option<File> {
    let stdin = same_file::Handle::stdin().ok()?;
    let file = stdin.as_file().try_clone().ok()?;
    files::is_on_disk(&file).then_some(file)
}

/// A terminal or a pipe. Another thread opens and reads it, since either may wait for ever.
struct Stream {
    requests: Sender<()>,
    pieces: Receiver<Piece>,
    /// Whether a request is still unanswered.
    is_waiting: bool,
}

impl Stream {
    fn start(path: PathBuf) -> io::Result<Self> {
        let (requests, thread_requests) = mpsc::channel();
        let (thread_pieces, pieces) = mpsc::channel();
        std::thread::Builder::new().spawn(move || serve(&path, thread_requests, thread_pieces))?;
        Ok(Self {
            requests,
            pieces,
            is_waiting: false,
        })
    }

    fn read(&mut self) -> Option<Piece> {
        if !self.is_waiting {
            _ = self.requests.send(());
        }

        let piece = match self.pieces.recv_timeout(PATIENCE) {
            Ok(piece) => Some(piece),
            Err(RecvTimeoutError::Disconnected) => Some(Ok(Vec::new())),
            Err(RecvTimeoutError::Timeout) => None,
        };
        self.is_waiting = piece.is_none();
        piece
    }
}

/// Reads one piece for each request, so that input which the program never asks for stays unread.
fn serve(path: &Path, requests: Receiver<()>, pieces: Sender<Piece>) {
    let mut stream = match open_stream(path) {
        Ok(stream) => stream,
        Err(error) => {
            _ = pieces.send(Err(error));
            return;
        }
    };

    let mut buffer = vec![0; STREAM_PIECE];
    for () in requests {
        if pieces.send(read_piece(&mut stream, &mut buffer)).is_err() {
            return;
        }
    }
}

fn open_stream(path: &Path) -> io::Result<Box<dyn Read>> {
    if files::is_standard(path) {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path)?))
}

fn read_piece(stream: &mut dyn Read, buffer: &mut [u8]) -> Piece {
    loop {
        match stream.read(buffer) {
            Ok(len) => return Ok(buffer[..len].into()),
            // A signal is no reason to give up.
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}
