//! Which bytes of object code are instructions, found by following control from address 0.

use std::collections::BTreeMap;

use crate::isa::{Decoded, Mnemonics, Mode, Operation, Trap, Width, decode};

/// What a byte turned out to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ByteRole {
    Data,
    Opcode,
    TableEntry,
    /// A later byte of an instruction or table entry.
    Inside,
}

/// What an address is used as. A later kind gives the better name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Byte,
    Word,
    Text,
    Table,
    Branch,
    Call,
}

pub struct Survey<'b> {
    bytes: &'b [u8],
    mnemonics: &'b Mnemonics,
    pub roles: Vec<ByteRole>,
    /// By address.
    pub uses: BTreeMap<usize, Purpose>,
}

impl<'b> Survey<'b> {
    pub fn of(bytes: &'b [u8], mnemonics: &'b Mnemonics) -> Self {
        let mut survey = Self {
            bytes,
            mnemonics,
            roles: vec![ByteRole::Data; bytes.len()],
            uses: BTreeMap::new(),
        };
        let mut entries = vec![0];
        while let Some(entry) = entries.pop() {
            survey.follow(entry, &mut entries);
        }
        let Self { roles, uses, .. } = &mut survey;
        uses.retain(|&at, _| roles.get(at).is_some_and(|&role| role != ByteRole::Inside));
        survey
    }

    /// Marks the straight run of instructions from `at`, and adds the places it jumps to to `entries`.
    fn follow(&mut self, mut at: usize, entries: &mut Vec<usize>) {
        while let Some(Decoded { instruction, mode }) = self.bytes.get(at).copied().map(decode) {
            let is_legal =
                instruction.is_unary() || self.mnemonics.modes(instruction).contains(mode);
            if !is_legal || !self.claim(at, instruction.size().into(), ByteRole::Opcode) {
                return;
            }
            let operation = instruction.operation;
            let target = usize::from(self.word(at + 1));
            let jump = if operation == Operation::Call {
                Purpose::Call
            } else {
                Purpose::Branch
            };
            match mode {
                // With a small specifier, X holds the address.
                Mode::Indexed if target < 3 && !operation.jumps() => {}
                Mode::Immediate if operation.jumps() => self.jump(target, jump, entries),
                Mode::Indexed if operation.jumps() => self.table(target, jump, entries),
                Mode::Direct | Mode::Indexed
                    if operation == Operation::Trap(Trap::StringOutput) =>
                {
                    self.note(target, Purpose::Text)
                }
                Mode::Direct | Mode::Indexed if operation.width() == Width::Byte => {
                    self.note(target, Purpose::Byte)
                }
                Mode::Direct | Mode::Indexed | Mode::Indirect => self.note(target, Purpose::Word),
                _ => {}
            }
            if !operation.falls_through() {
                return;
            }
            at += usize::from(instruction.size());
        }
    }

    fn jump(&mut self, target: usize, kind: Purpose, entries: &mut Vec<usize>) {
        self.note(target, kind);
        entries.push(target);
    }

    /// A jump table is taken to run on while its words point into the program.
    fn table(&mut self, start: usize, kind: Purpose, entries: &mut Vec<usize>) {
        self.note(start, Purpose::Table);
        for at in (start..).step_by(2) {
            let target = usize::from(self.word(at));
            let is_other_thing = at > start && self.uses.contains_key(&at);
            if is_other_thing
                || target == 0
                || target >= self.bytes.len()
                || !self.claim(at, 2, ByteRole::TableEntry)
            {
                return;
            }
            self.jump(target, kind, entries);
        }
    }

    fn claim(&mut self, at: usize, len: usize, role: ByteRole) -> bool {
        let free = self
            .roles
            .get_mut(at..at + len)
            .filter(|roles| roles.iter().all(|&role| role == ByteRole::Data));
        let Some(roles) = free else { return false };
        roles.fill(ByteRole::Inside);
        roles[0] = role;
        true
    }

    fn note(&mut self, at: usize, kind: Purpose) {
        let known = self.uses.entry(at).or_insert(kind);
        *known = kind.max(*known);
    }

    pub fn word(&self, at: usize) -> u16 {
        u16::from_be_bytes([at, at + 1].map(|at| self.bytes.get(at).copied().unwrap_or(0)))
    }
}
