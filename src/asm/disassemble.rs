//! Object code back to source that assembles to the same bytes.

use std::collections::BTreeMap;

use crate::isa::{Address, Compute, Decoded, MemoryMap, Mnemonics, Mode, Operation, Trap, Width, decode};
use crate::text::quote_bytes;

/// Shorter runs of printable bytes are more likely numbers.
const SHORTEST_TEXT: usize = 4;
const LONGEST_TEXT: usize = 48;

/// What a byte turned out to be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Data,
    Opcode,
    TableEntry,
    /// A later byte of an instruction or table entry.
    Inside,
}

/// What an address is used as. A later kind gives the better name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Byte,
    Word,
    Text,
    Table,
    Branch,
    Call,
}

/// One instruction, without symbols: `LDWA 0x0003,d`.
pub fn instruction_text(opcode: u8, specifier: u16, mnemonics: &Mnemonics) -> String {
    let Decoded { instruction, mode } = decode(opcode);
    let operand = Mnemonics::with_mode(instruction, &constant(instruction.operation, mode, specifier), mode);
    format!("{} {operand}", mnemonics.name(instruction)).trim_end().into()
}

fn constant(operation: Operation, mode: Mode, specifier: u16) -> String {
    let is_bits =
        matches!(operation, Operation::Compute(Compute::And | Compute::Or, _) | Operation::Trap(Trap::HexOutput));
    match (mode, u8::try_from(specifier)) {
        (Mode::Immediate, Ok(byte)) if operation.width() == Width::Byte && is_text(byte) => quote_bytes(&[byte], '\''),
        (Mode::Immediate, _) if !is_bits && !operation.jumps() => (specifier as i16).to_string(),
        _ if mode.uses_stack() => (specifier as i16).to_string(),
        _ => Address(specifier).to_string(),
    }
}

fn is_text(byte: u8) -> bool {
    matches!(byte, b' '..=b'~' | b'\n' | b'\t')
}

/// Bytes that control cannot reach from address 0 become data. Each line's comment is its address.
pub fn disassemble(bytes: &[u8], mnemonics: &Mnemonics, map: MemoryMap) -> String {
    let mut survey = Survey { bytes, mnemonics, map, roles: vec![Role::Data; bytes.len()], uses: BTreeMap::new() };
    let mut entries = vec![0];
    while let Some(entry) = entries.pop() {
        survey.follow(entry, &mut entries);
    }
    let Survey { roles, uses, .. } = &mut survey;
    uses.retain(|&at, _| roles.get(at).is_some_and(|&role| role != Role::Inside));

    let mut source = String::new();
    let mut at = 0;
    while at < bytes.len() {
        let (mnemonic, operand, len) = survey.statement(at);
        let label = survey.label(at).map(|name| name + ":").unwrap_or_default();
        source += &format!("{label:9}{mnemonic:7} {operand:12};{at:04X}\n");
        at += len;
    }
    source + "         .END\n"
}

struct Survey<'b> {
    bytes: &'b [u8],
    mnemonics: &'b Mnemonics,
    map: MemoryMap,
    roles: Vec<Role>,
    uses: BTreeMap<usize, Use>,
}

impl Survey<'_> {
    /// Marks the straight run of instructions from `at`, and adds the places it jumps to to `entries`.
    fn follow(&mut self, mut at: usize, entries: &mut Vec<usize>) {
        while let Some(Decoded { instruction, mode }) = self.bytes.get(at).copied().map(decode) {
            let is_legal = instruction.is_unary() || self.mnemonics.modes(instruction).contains(mode);
            if !is_legal || !self.claim(at, instruction.size().into(), Role::Opcode) {
                return;
            }
            let operation = instruction.operation;
            let target = usize::from(self.word(at + 1));
            let jump = if operation == Operation::Call { Use::Call } else { Use::Branch };
            match mode {
                // With a small specifier, X holds the address.
                Mode::Indexed if target < 3 && !operation.jumps() => {}
                Mode::Immediate if operation.jumps() => self.jump(target, jump, entries),
                Mode::Indexed if operation.jumps() => self.table(target, jump, entries),
                Mode::Direct | Mode::Indexed if operation == Operation::Trap(Trap::StringOutput) => {
                    self.note(target, Use::Text)
                }
                Mode::Direct | Mode::Indexed if operation.width() == Width::Byte => self.note(target, Use::Byte),
                Mode::Direct | Mode::Indexed | Mode::Indirect => self.note(target, Use::Word),
                _ => {}
            }
            if !operation.falls_through() {
                return;
            }
            at += usize::from(instruction.size());
        }
    }

    fn jump(&mut self, target: usize, kind: Use, entries: &mut Vec<usize>) {
        self.note(target, kind);
        entries.push(target);
    }

    /// A jump table is taken to run on while its words point into the program.
    fn table(&mut self, start: usize, kind: Use, entries: &mut Vec<usize>) {
        self.note(start, Use::Table);
        for at in (start..).step_by(2) {
            let target = usize::from(self.word(at));
            let is_other_thing = at > start && self.uses.contains_key(&at);
            if is_other_thing || target == 0 || target >= self.bytes.len() || !self.claim(at, 2, Role::TableEntry) {
                return;
            }
            self.jump(target, kind, entries);
        }
    }

    fn claim(&mut self, at: usize, len: usize, role: Role) -> bool {
        let free = self.roles.get_mut(at..at + len).filter(|roles| roles.iter().all(|&role| role == Role::Data));
        let Some(roles) = free else { return false };
        roles.fill(Role::Inside);
        roles[0] = role;
        true
    }

    fn note(&mut self, at: usize, kind: Use) {
        let known = self.uses.entry(at).or_insert(kind);
        *known = kind.max(*known);
    }

    fn word(&self, at: usize) -> u16 {
        u16::from_be_bytes([at, at + 1].map(|at| self.bytes.get(at).copied().unwrap_or(0)))
    }

    fn label(&self, at: usize) -> Option<String> {
        let prefix = ["byte", "word", "text", "tab", "L", "sub"][*self.uses.get(&at)? as usize];
        Some(format!("{prefix}{at:04X}"))
    }

    /// The mnemonic, operand and length of the statement at `at`.
    fn statement(&self, at: usize) -> (&str, String, usize) {
        match self.roles[at] {
            Role::Opcode => {
                let Decoded { instruction, mode } = decode(self.bytes[at]);
                let specifier = Address(self.word(at + 1));
                let name = match specifier {
                    _ if mode.uses_stack() || mode == Mode::Immediate && !instruction.operation.jumps() => None,
                    port if port == self.map.char_in => Some("charIn".into()),
                    port if port == self.map.char_out => Some("charOut".into()),
                    address => self.label(address.index()),
                };
                let operand = name.unwrap_or_else(|| constant(instruction.operation, mode, specifier.0));
                let operand = Mnemonics::with_mode(instruction, &operand, mode);
                (self.mnemonics.name(instruction), operand, instruction.size().into())
            }
            Role::TableEntry => match self.label(self.word(at).into()) {
                Some(label) => (".ADDRSS", label, 2),
                None => (".WORD", Address(self.word(at)).to_string(), 2),
            },
            Role::Data | Role::Inside => self.data(at),
        }
    }

    fn data(&self, at: usize) -> (&str, String, usize) {
        let next_label = self.uses.range(at + 1..).next().map_or(self.bytes.len(), |(&next, _)| next);
        let run = |accept: fn(u8) -> bool, most: usize| {
            (at..next_label).take(most).take_while(|&at| self.roles[at] == Role::Data && accept(self.bytes[at])).count()
        };
        let (zeros, text) = (run(|byte| byte == 0, usize::MAX), run(is_text, LONGEST_TEXT));
        let kind = self.uses.get(&at).copied();
        let is_terminated = run(|_| true, text + 1) > text && self.bytes[at + text] == 0;
        if zeros > 1 {
            (".BLOCK", zeros.to_string(), zeros)
        } else if kind == Some(Use::Word) && run(|_| true, 2) == 2 {
            (".WORD", (self.word(at) as i16).to_string(), 2)
        } else if text >= SHORTEST_TEXT || text > 0 && kind == Some(Use::Text) || text > 1 && is_terminated {
            let len = text + usize::from(is_terminated);
            (".ASCII", quote_bytes(&self.bytes[at..at + len], '"'), len)
        } else {
            (".BYTE", format!("0x{:02X}", self.bytes[at]), 1)
        }
    }
}
