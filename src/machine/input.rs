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
    /// A waiting DECI starts again from its first byte, so it is tried only for a byte that it would not skip.
    awaited: Option<Awaited>,
}

#[derive(Clone, Copy, Debug)]
struct Awaited {
    skipped: fn(u8) -> bool,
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
    echoed: usize,
    past_end: u32,
}

impl Input {
    pub fn feed(&mut self, bytes: &[u8]) {
        if let (Some(&last), false) = (bytes.last(), self.closed) {
            self.kept.extend_from_slice(bytes);
            self.unfinished_line = last != b'\n';
            let end = self.forgotten + self.kept.len();
            self.awaited.take_if(|awaited| {
                end >= awaited.limit || !bytes.iter().all(|&byte| (awaited.skipped)(byte))
            });
        }
    }

    /// Ends the input. The program sees one added line feed, then `END_OF_INPUT`.
    pub fn close(&mut self) {
        self.stop_waiting();
        if !std::mem::replace(&mut self.closed, true) {
            self.kept.push(b'\n');
        }
    }

    /// All that has been given and not forgotten.
    pub fn kept(&self) -> &[u8] {
        &self.kept
    }

    pub(super) fn wait_past(&mut self, skipped: fn(u8) -> bool, cursor: Cursor, limit: usize) {
        self.awaited = self
            .from(cursor.position)
            .iter()
            .all(|&byte| skipped(byte))
            .then_some(Awaited { skipped, limit });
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
            let line = match unread
                .iter()
                .take(LONGEST_ECHO_WAIT)
                .position(|&byte| byte == b'\n')
            {
                Some(end) => &unread[..=end],
                None if unread.len() >= LONGEST_ECHO_WAIT => &unread[..LONGEST_ECHO_WAIT],
                None => return Err(Stop::NeedsInput),
            };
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
        cursor.past_end += u32::from(!self.endless);
        Ok(END_OF_INPUT)
    }
}
