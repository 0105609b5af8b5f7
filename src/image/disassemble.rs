//! Object code back to source that assembles to the same bytes.

use crate::flow::{ByteRole, Purpose, Survey};
use crate::isa::{
    Address, Compute, Decoded, MemoryMap, Mnemonics, Mode, Operation, Trap, Width, decode,
};
use crate::text::quote_bytes;

/// Shorter runs of printable bytes are more likely numbers.
const SHORTEST_TEXT: usize = 4;
/// Longer text goes on in another `.ASCII`, so that the lines stay short.
const LONGEST_TEXT: usize = 48;

/// One instruction, without symbols: `LDWA 0x0003,d`.
pub fn instruction_text(
    opcode: u8,
    specifier: u16,
    mnemonics: &Mnemonics,
    map: MemoryMap,
) -> String {
    let Decoded { instruction, mode } = decode(opcode);
    let constant = constant(instruction.operation, mode, specifier, map);
    let operand = Mnemonics::with_mode(instruction, &constant, mode);

    let text = format!("{} {operand}", mnemonics.name(instruction));
    text.trim_end().into()
}

/// An operand as a person would most likely write it: a character, a number, or hex.
fn constant(operation: Operation, mode: Mode, specifier: u16, map: MemoryMap) -> String {
    let hex = Address(specifier);
    if map.is_port(hex) {
        return hex.to_string();
    }

    let is_immediate = mode == Mode::Immediate;
    if is_immediate
        && operation.width() == Width::Byte
        && let Ok(byte) = u8::try_from(specifier)
        && is_text(byte)
    {
        return quote_bytes(&[byte], '\'');
    }

    let works_on_bits = matches!(
        operation,
        Operation::Compute(Compute::And | Compute::Or, _) | Operation::Trap(Trap::HexOutput)
    );
    if is_address(operation, mode) || (is_immediate && works_on_bits) {
        return hex.to_string();
    }
    (specifier as i16).to_string()
}

/// Whether the operand specifier is an address, and not a number or an offset from SP.
fn is_address(operation: Operation, mode: Mode) -> bool {
    match mode {
        Mode::Immediate => operation.jumps(),
        _ => !mode.uses_stack(),
    }
}

fn is_text(byte: u8) -> bool {
    matches!(byte, b' '..=b'~' | b'\n' | b'\t')
}

/// Bytes that control cannot reach from address 0 become data. Each line's comment is its
/// address.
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
        let DisassembledLine { head, operand, len } = writer.statement(at);
        let label = writer.label(at).map(|name| name + ":").unwrap_or_default();
        source += &format!("{label:9}{head:7} {operand:12};{at:04X}\n");
        at += len;
    }
    source + "         .END\n"
}

/// One statement of the disassembly.
struct DisassembledLine<'m> {
    /// The mnemonic or the dot command.
    head: &'m str,
    operand: String,
    /// How many bytes it stands for.
    len: usize,
}

impl<'m> DisassembledLine<'m> {
    fn new(head: &'m str, operand: String, len: usize) -> Self {
        Self { head, operand, len }
    }
}

struct Writer<'b> {
    bytes: &'b [u8],
    mnemonics: &'b Mnemonics,
    map: MemoryMap,
    survey: Survey<'b>,
}

impl Writer<'_> {
    /// An address has a label only if some instruction uses it.
    fn label(&self, at: usize) -> Option<String> {
        let prefix = match self.survey.uses.get(&at)? {
            Purpose::Byte => "byte",
            Purpose::Word => "word",
            Purpose::Text => "text",
            Purpose::Table => "tab",
            Purpose::Branch => "L",
            Purpose::Call => "sub",
        };
        Some(format!("{prefix}{at:04X}"))
    }

    fn statement(&self, at: usize) -> DisassembledLine<'_> {
        match self.survey.roles[at] {
            ByteRole::Opcode => self.instruction(at),
            ByteRole::TableEntry => self.table_entry(at),
            ByteRole::Data | ByteRole::Inside => self.data(at),
        }
    }

    fn instruction(&self, at: usize) -> DisassembledLine<'_> {
        let Decoded { instruction, mode } = decode(self.bytes[at]);
        let specifier = self.survey.word(at + 1);
        let operand = match self.symbol_for(Address(specifier)) {
            Some(symbol) if is_address(instruction.operation, mode) => symbol,
            _ => constant(instruction.operation, mode, specifier, self.map),
        };

        DisassembledLine {
            head: self.mnemonics.name(instruction),
            operand: Mnemonics::with_mode(instruction, &operand, mode),
            len: instruction.size().into(),
        }
    }

    fn symbol_for(&self, address: Address) -> Option<String> {
        if address == self.map.char_in {
            return Some("charIn".into());
        }
        if address == self.map.char_out {
            return Some("charOut".into());
        }
        self.label(address.index())
    }

    fn table_entry(&self, at: usize) -> DisassembledLine<'_> {
        let target = Address(self.survey.word(at));
        match self.label(target.index()) {
            Some(label) => DisassembledLine::new(".ADDRSS", label, 2),
            None => DisassembledLine::new(".WORD", target.to_string(), 2),
        }
    }

    /// Takes the first that suits of `.BLOCK`, `.WORD`, `.ASCII` and `.BYTE`.
    fn data(&self, at: usize) -> DisassembledLine<'_> {
        let zeros = self.data_from(at).take_while(|&byte| byte == 0).count();
        if zeros > 1 {
            return DisassembledLine::new(".BLOCK", zeros.to_string(), zeros);
        }

        let purpose = self.survey.uses.get(&at).copied();
        let has_two_bytes = self.data_from(at).nth(1).is_some();
        if purpose == Some(Purpose::Word) && has_two_bytes {
            return DisassembledLine::new(".WORD", (self.survey.word(at) as i16).to_string(), 2);
        }

        let start = self.data_from(at).take(LONGEST_TEXT);
        let printable = start.take_while(|&byte| is_text(byte)).count();
        let is_terminated = self.data_from(at).nth(printable) == Some(0);

        // The more that speaks for text, the fewer characters it takes.
        let enough = match purpose {
            Some(Purpose::Text) => 1,
            _ if is_terminated => 2,
            _ => SHORTEST_TEXT,
        };
        if printable >= enough {
            let len = printable + usize::from(is_terminated);
            return DisassembledLine::new(
                ".ASCII",
                quote_bytes(&self.bytes[at..at + len], '"'),
                len,
            );
        }

        DisassembledLine::new(".BYTE", format!("0x{:02X}", self.bytes[at]), 1)
    }

    /// The bytes from `at` that one line may hold: all is data, and none but the first has a label.
    fn data_from(&self, at: usize) -> impl Iterator<Item = u8> {
        let end = match self.survey.uses.range(at + 1..).next() {
            Some((&next_label, _)) => next_label,
            None => self.bytes.len(),
        };
        (at..end)
            .take_while(|&index| self.survey.roles[index] == ByteRole::Data)
            .map(|index| self.bytes[index])
    }
}
