//! Which bytes of object code are instructions, and what each address is used as.
//!
//! This is the model of a program that has no source, for the disassembler. It follows control from
//! address 0. Whatever that does not reach is data.

use std::collections::BTreeMap;

use crate::isa::{Decoded, Mnemonics, Mode, Operation, Trap, Width, decode};

/// Data lies after the first instruction. So in `2,x` the address is in X, and 2 is an offset.
const LOWEST_ARRAY: usize = 3;

const TABLE_ENTRY_BYTES: usize = 2;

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
    /// The addresses that control reaches, and that have yet to be followed.
    waiting: Vec<usize>,
    /// By address.
    pub roles: Vec<ByteRole>,
    /// By address. Only those where a label could stand are kept.
    pub uses: BTreeMap<usize, Purpose>,
}

impl<'b> Survey<'b> {
    pub fn of(bytes: &'b [u8], mnemonics: &'b Mnemonics) -> Self {
        let mut survey = Self {
            bytes,
            mnemonics,
            waiting: vec![0],
            roles: vec![ByteRole::Data; bytes.len()],
            uses: BTreeMap::new(),
        };
        while let Some(start) = survey.waiting.pop() {
            survey.follow(start);
        }

        let roles = &survey.roles;
        let starts_line = |at: usize| roles.get(at).is_some_and(|&role| role != ByteRole::Inside);
        survey.uses.retain(|&at, _| starts_line(at));
        survey
    }

    /// Marks the straight run of instructions from `start`.
    fn follow(&mut self, start: usize) {
        let mut at = start;
        while let Some(&opcode) = self.bytes.get(at) {
            let Decoded { instruction, mode } = decode(opcode);
            let size = usize::from(instruction.size());
            let is_legal =
                instruction.is_unary() || self.mnemonics.modes(instruction).contains(mode);
            if !is_legal || !self.claim(at, size, ByteRole::Opcode) {
                return;
            }

            let operation = instruction.operation;
            let target = usize::from(self.word(at + 1));
            if operation.jumps() {
                self.note_jump(operation, mode, target);
            } else {
                self.note_operand(operation, mode, target);
            }

            if !operation.falls_through() {
                return;
            }
            at += size;
        }
    }

    fn note_operand(&mut self, operation: Operation, mode: Mode, target: usize) {
        let purpose = match mode {
            Mode::Indexed if target < LOWEST_ARRAY => return,
            Mode::Direct | Mode::Indexed => match operation {
                Operation::Trap(Trap::StringOutput) => Purpose::Text,
                _ if operation.width() == Width::Byte => Purpose::Byte,
                _ => Purpose::Word,
            },
            Mode::Indirect => Purpose::Word,
            _ => return,
        };
        self.note(target, purpose);
    }

    fn note_jump(&mut self, operation: Operation, mode: Mode, target: usize) {
        let purpose = match operation {
            Operation::Call => Purpose::Call,
            _ => Purpose::Branch,
        };

        if mode == Mode::Immediate {
            self.note(target, purpose);
            self.waiting.push(target);
        } else {
            self.note_table(target, purpose);
        }
    }

    /// A jump table is taken to run on while its words point into the program.
    fn note_table(&mut self, start: usize, purpose: Purpose) {
        self.note(start, Purpose::Table);

        for at in (start..).step_by(TABLE_ENTRY_BYTES) {
            let target = usize::from(self.word(at));
            let is_something_else = at > start && self.uses.contains_key(&at);
            let is_entry = !is_something_else && (1..self.bytes.len()).contains(&target);
            if !is_entry || !self.claim(at, TABLE_ENTRY_BYTES, ByteRole::TableEntry) {
                return;
            }

            self.note(target, purpose);
            self.waiting.push(target);
        }
    }

    /// Gives `len` bytes a role, unless one of them has one or lies past the end.
    fn claim(&mut self, at: usize, len: usize, role: ByteRole) -> bool {
        let Some(roles) = self.roles.get_mut(at..at + len) else {
            return false;
        };
        if roles.iter().any(|&role| role != ByteRole::Data) {
            return false;
        }

        roles.fill(ByteRole::Inside);
        roles[0] = role;
        true
    }

    fn note(&mut self, at: usize, purpose: Purpose) {
        let known = self.uses.entry(at).or_insert(purpose);
        *known = purpose.max(*known);
    }

    /// Memory past the end of the program holds zeros.
    pub fn word(&self, at: usize) -> u16 {
        let byte = |at: usize| self.bytes.get(at).copied().unwrap_or(0);
        u16::from_be_bytes([byte(at), byte(at + 1)])
    }
}
