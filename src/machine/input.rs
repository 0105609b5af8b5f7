//! The stream behind the input port.

use super::{Fault, Stop};

/// What the port gives for ever once the input is used up.
pub const END_OF_INPUT: u8 = 0x04;

/// A program that reads past the end this often is taken to be stuck.
pub const READS_PAST_END: u32 = 65_536;

/// An echo waits for the end of its line, but not for more than this many bytes.
const LONGEST_ECHO_WAIT: usize = 1 << 16;

/// The bytes given so far. They stay after they are read, so that a run can be replayed.
#[derive(Clone, Debug, Default)]
pub struct Input {
    kept: Vec<u8>,
    /// How many bytes came before `kept`.
    forgotten: usize,
    closed: bool,
    /// Whether the input's own last line lacked a line feed.
    unfinished_line: bool,
    /// Copy each line to the output when the program starts to read it.
    pub echo: bool,
    /// Let the program read past the end as often as it likes.
    pub endless: bool,
    /// Note in `read_mark` how much output was waiting at the last read.
    pub marks_reads: bool,
    pub read_mark: Option<usize>,
    /// A waiting DECI starts again from its first byte, so it is tried only for a byte that it
    /// would not skip.
    awaited: Option<Awaited>,
}

#[derive(Clone, Copy, Debug)]
struct Awaited {
    /// Whether DECI would pass over a byte and wait again.
    skipped: fn(u8) -> bool,
    /// The position at which it gives up.
    limit: usize,
}

/// The answer to a request for more input.
pub enum Typed {
    Bytes(Vec<u8>),
    End,
}

impl Typed {
    pub fn give_to(self, input: &mut Input) {
        match self {
            Self::Bytes(bytes) => input.feed(&bytes),
            Self::End => input.close(),
        }
    }
}

/// How far a run has read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cursor {
    pub position: usize,
    /// The position up to which input has been echoed.
    echoed: usize,
    /// How many reads have found the input used up.
    past_end: u32,
}

impl Input {
    pub fn feed(&mut self, bytes: &[u8]) {
        if self.closed || bytes.is_empty() {
            return;
        }
        self.kept.extend_from_slice(bytes);
        self.unfinished_line = !bytes.ends_with(b"\n");

        if let Some(Awaited { skipped, limit }) = self.awaited {
            let is_at_limit = self.forgotten + self.kept.len() >= limit;
            if is_at_limit || !bytes.iter().all(|&byte| skipped(byte)) {
                self.stop_waiting();
            }
        }
    }

    /// Ends the input. The program sees one added line feed, then `END_OF_INPUT`.
    pub fn close(&mut self) {
        self.stop_waiting();
        if !self.closed {
            self.closed = true;
            self.kept.push(b'\n');
        }
    }

    /// All that has been given and not forgotten.
    pub fn kept(&self) -> &[u8] {
        &self.kept
    }

    /// The same, without the line feed that ending the input adds.
    pub fn given(&self) -> &[u8] {
        let added = usize::from(self.closed);
        &self.kept[..self.kept.len().saturating_sub(added)]
    }

    /// Holds the run until a byte comes that is not `skipped`, unless one is already at hand.
    pub(super) fn wait_past(&mut self, skipped: fn(u8) -> bool, cursor: Cursor, limit: usize) {
        let unread = self.from(cursor.position);
        let would_skip_all = unread.iter().all(|&byte| skipped(byte));
        self.awaited = would_skip_all.then_some(Awaited { skipped, limit });
    }

    pub(super) fn is_awaited(&self) -> bool {
        self.awaited.is_some()
    }

    /// For when the machine is no longer at the instruction that waited.
    pub fn stop_waiting(&mut self) {
        self.awaited = None;
    }

    pub(super) fn forget_before(&mut self, cursor: Cursor) {
        self.kept.drain(..cursor.position - self.forgotten);
        self.forgotten = cursor.position;
    }

    /// The bytes from `position` on that are at hand.
    pub(super) fn from(&self, position: usize) -> &[u8] {
        self.kept
            .get(position.saturating_sub(self.forgotten)..)
            .unwrap_or_default()
    }

    /// Takes the next byte. If there is none yet, nothing changes.
    pub(super) fn read(&self, cursor: &mut Cursor, output: &mut Vec<u8>) -> Result<u8, Stop> {
        let unread = self.from(cursor.position);
        let Some(&byte) = unread.first() else {
            return self.read_past_end(cursor);
        };

        if self.echo && cursor.echoed <= cursor.position {
            let Some(line) = line_to_echo(unread) else {
                return Err(Stop::NeedsInput);
            };
            // The line feed that `close` adds is echoed only where it ends a line.
            let nobody_typed_it = self.closed && unread.len() == 1 && !self.unfinished_line;
            if !nobody_typed_it {
                output.extend_from_slice(line);
            }
            cursor.echoed = cursor.position + line.len();
        }
        cursor.position += 1;
        Ok(byte)
    }

    /// Does [`Self::read`] if the byte is at hand and there is nothing to echo.
    #[inline(always)]
    pub(super) fn try_read(&self, cursor: &mut Cursor) -> Option<u8> {
        let byte = *self
            .from(cursor.position)
            .first()
            .filter(|_| !self.echo && !self.marks_reads)?;
        cursor.position += 1;
        Some(byte)
    }

    fn read_past_end(&self, cursor: &mut Cursor) -> Result<u8, Stop> {
        if !self.closed {
            return Err(Stop::NeedsInput);
        }
        if cursor.past_end + 1 == READS_PAST_END {
            return Err(Fault::ReadsPastEnd.into());
        }

        if !self.endless {
            cursor.past_end += 1;
        }
        Ok(END_OF_INPUT)
    }
}

/// The first line of `unread`, or the start of a very long one. Gives nothing if its end has yet
/// to come.
fn line_to_echo(unread: &[u8]) -> Option<&[u8]> {
    let start = &unread[..unread.len().min(LONGEST_ECHO_WAIT)];
    match start.iter().position(|&byte| byte == b'\n') {
        Some(end) => Some(&start[..=end]),
        None if start.len() == LONGEST_ECHO_WAIT => Some(start),
        None => None,
    }
}
