//! Object code back to source that assembles to the same bytes.

use crate::flow::{ByteRole, Purpose, Survey};
use crate::isa::{
    Address, Compute, Decoded, MemoryMap, Mnemonics, Mode, Operation, Trap, Width, decode,
};
use crate::text::quote_bytes;

/// Shorter runs of printable bytes are more likely numbers.
const SHORTEST_TEXT: usize = 4;
const LONGEST_TEXT: usize = 48;

/// One instruction, without symbols: `LDWA 0x0003,d`.
pub fn instruction_text(
    opcode: u8,
    specifier: u16,
    mnemonics: &Mnemonics,
    map: MemoryMap,
) -> String {
    let Decoded { instruction, mode } = decode(opcode);
    let operand = Mnemonics::with_mode(
        instruction,
        &constant(instruction.operation, mode, specifier, map),
        mode,
    );
    format!("{} {operand}", mnemonics.name(instruction))
        .trim_end()
        .into()
}

fn constant(operation: Operation, mode: Mode, specifier: u16, map: MemoryMap) -> String {
    let is_bits = matches!(
        operation,
        Operation::Compute(Compute::And | Compute::Or, _) | Operation::Trap(Trap::HexOutput)
    );
    match (mode, u8::try_from(specifier)) {
        _ if map.is_port(Address(specifier)) => Address(specifier).to_string(),
        (Mode::Immediate, Ok(byte)) if operation.width() == Width::Byte && is_text(byte) => {
            quote_bytes(&[byte], '\'')
        }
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
    let writer = Writer {
        bytes,
        mnemonics,
        map,
        survey: Survey::of(bytes, mnemonics),
    };
    let mut source = String::new();
    let mut at = 0;
    while at < bytes.len() {
        let (mnemonic, operand, len) = writer.statement(at);
        let label = writer.label(at).map(|name| name + ":").unwrap_or_default();
        source += &format!("{label:9}{mnemonic:7} {operand:12};{at:04X}\n");
        at += len;
    }
    source + "         .END\n"
}

struct Writer<'b> {
    bytes: &'b [u8],
    mnemonics: &'b Mnemonics,
    map: MemoryMap,
    survey: Survey<'b>,
}

impl Writer<'_> {
    fn label(&self, at: usize) -> Option<String> {
        let prefix =
            ["byte", "word", "text", "tab", "L", "sub"][*self.survey.uses.get(&at)? as usize];
        Some(format!("{prefix}{at:04X}"))
    }

    /// The mnemonic, operand and length of the statement at `at`.
    fn statement(&self, at: usize) -> (&str, String, usize) {
        match self.survey.roles[at] {
            ByteRole::Opcode => {
                let Decoded { instruction, mode } = decode(self.bytes[at]);
                let specifier = Address(self.survey.word(at + 1));
                let name = match specifier {
                    _ if mode.uses_stack()
                        || mode == Mode::Immediate && !instruction.operation.jumps() =>
                    {
                        None
                    }
                    port if port == self.map.char_in => Some("charIn".into()),
                    port if port == self.map.char_out => Some("charOut".into()),
                    address => self.label(address.index()),
                };
                let operand = name.unwrap_or_else(|| {
                    constant(instruction.operation, mode, specifier.0, self.map)
                });
                let operand = Mnemonics::with_mode(instruction, &operand, mode);
                (
                    self.mnemonics.name(instruction),
                    operand,
                    instruction.size().into(),
                )
            }
            ByteRole::TableEntry => match self.label(self.survey.word(at).into()) {
                Some(label) => (".ADDRSS", label, 2),
                None => (".WORD", Address(self.survey.word(at)).to_string(), 2),
            },
            ByteRole::Data | ByteRole::Inside => self.data(at),
        }
    }

    fn data(&self, at: usize) -> (&str, String, usize) {
        let next_label = self
            .survey
            .uses
            .range(at + 1..)
            .next()
            .map_or(self.bytes.len(), |(&next, _)| next);
        let run = |accept: fn(u8) -> bool, most: usize| {
            (at..next_label)
                .take(most)
                .take_while(|&at| self.survey.roles[at] == ByteRole::Data && accept(self.bytes[at]))
                .count()
        };
        let (zeros, text) = (
            run(|byte| byte == 0, usize::MAX),
            run(is_text, LONGEST_TEXT),
        );
        let kind = self.survey.uses.get(&at).copied();
        let is_terminated = run(|_| true, text + 1) > text && self.bytes[at + text] == 0;
        if zeros > 1 {
            (".BLOCK", zeros.to_string(), zeros)
        } else if kind == Some(Purpose::Word) && run(|_| true, 2) == 2 {
            (".WORD", (self.survey.word(at) as i16).to_string(), 2)
        } else if text >= SHORTEST_TEXT
            || text > 0 && kind == Some(Purpose::Text)
            || text > 1 && is_terminated
        {
            let len = text + usize::from(is_terminated);
            (".ASCII", quote_bytes(&self.bytes[at..at + len], '"'), len)
        } else {
            (".BYTE", format!("0x{:02X}", self.bytes[at]), 1)
        }
    }
}
