//! Statements, and the operands that each kind takes.

use std::ops::RangeInclusive;

use crate::diagnostic::Span;
use crate::isa::{Address, Extent, Instruction, Mnemonics, Mode, Operation};

/// One line that holds an instruction or a dot command.
#[derive(Clone, Debug)]
pub struct Statement {
    pub line: u32,
    /// Without its colon.
    pub label: Option<Span>,
    pub head: Head,
    pub operand: Option<(Literal, Span)>,
    pub mode: Mode,
    /// From the mnemonic to the mode.
    pub span: Span,
    pub comment: Option<Span>,
    /// Where its bytes lie, once the program is laid out.
    pub extent: Extent,
    /// The operand as a word, once symbols are resolved.
    pub value: u16,
    /// The index of the statement that defines the operand.
    pub(super) definition: Option<u32>,
}

impl Statement {
    /// The operand specifier as an address.
    pub fn target(&self) -> Address {
        Address(self.value)
    }

    pub fn address(&self) -> Address {
        self.extent.start
    }

    pub fn instruction(&self) -> Option<&'static Instruction> {
        match self.head {
            Head::Instruction(instruction) => Some(instruction),
            Head::Dot(_) => None,
        }
    }

    pub fn operation(&self) -> Option<Operation> {
        self.instruction().map(|instruction| instruction.operation)
    }

    /// The index of the statement that defines the operand.
    pub fn definition(&self) -> Option<usize> {
        self.definition.map(|index| index as usize)
    }

    pub fn is_instruction(&self) -> bool {
        self.operation().is_some()
    }

    pub fn is(&self, dot: Dot) -> bool {
        self.head == Head::Dot(dot)
    }

    /// The operand, if it is a symbol.
    pub fn symbol(&self) -> Option<Span> {
        match self.operand {
            Some((Literal::Symbol, span)) => Some(span),
            _ => None,
        }
    }
}

/// The word that says what a statement is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Head {
    Instruction(&'static Instruction),
    Dot(Dot),
}

/// A dot command, which speaks to the assembler and not to the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dot {
    Addrss,
    Align,
    Ascii,
    Block,
    Burn,
    Byte,
    End,
    Equate,
    Word,
}

impl Dot {
    pub const ALL: [Self; 9] = [
        Self::Addrss,
        Self::Align,
        Self::Ascii,
        Self::Block,
        Self::Burn,
        Self::Byte,
        Self::End,
        Self::Equate,
        Self::Word,
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|dot| dot.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Addrss => ".ADDRSS",
            Self::Align => ".ALIGN",
            Self::Ascii => ".ASCII",
            Self::Block => ".BLOCK",
            Self::Burn => ".BURN",
            Self::Byte => ".BYTE",
            Self::End => ".END",
            Self::Equate => ".EQUATE",
            Self::Word => ".WORD",
        }
    }
}

/// An operand as it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Literal {
    /// Its name is in the source.
    Symbol,
    Decimal(i32),
    Hex(i32),
    Character(u8),
    String(Box<[u8]>),
}

impl Literal {
    /// A constant as a word. A symbol's value is not known here.
    pub fn word(&self) -> Option<u16> {
        match self {
            Self::Symbol => None,
            Self::Decimal(number) | Self::Hex(number) => Some(*number as u16),
            Self::Character(byte) => Some((*byte).into()),
            Self::String(bytes) => match **bytes {
                [] => Some(0),
                [only] => Some(only.into()),
                [.., high, low] => Some(u16::from_be_bytes([high, low])),
            },
        }
    }
}

/// How an operand suits its statement.
#[derive(PartialEq, Eq)]
pub(super) enum Fit {
    Good,
    WrongKind,
    OutOfRange,
    TooLong,
}

impl Fit {
    fn of_number(number: i32, range: RangeInclusive<i32>) -> Self {
        if range.contains(&number) {
            Self::Good
        } else {
            Self::OutOfRange
        }
    }

    fn of_string(bytes: &[u8], most: usize) -> Self {
        if bytes.len() <= most {
            Self::Good
        } else {
            Self::TooLong
        }
    }
}

impl Head {
    pub fn name(self, mnemonics: &Mnemonics) -> &str {
        match self {
            Self::Instruction(instruction) => mnemonics.name(instruction),
            Self::Dot(dot) => dot.name(),
        }
    }

    pub(super) fn takes_operand(self) -> bool {
        match self {
            Self::Instruction(instruction) => !instruction.is_unary(),
            Self::Dot(dot) => dot != Dot::End,
        }
    }

    pub(super) fn fit(self, value: &Literal) -> Fit {
        use Literal::{Character, Decimal, Hex, String, Symbol};

        // An instruction takes what `.ADDRSS` or `.WORD` does.
        let dot = match self {
            Self::Instruction(_) if *value == Symbol => Dot::Addrss,
            Self::Instruction(_) => Dot::Word,
            Self::Dot(dot) => dot,
        };

        match (dot, value) {
            (Dot::Addrss, Symbol) => Fit::Good,
            (Dot::Ascii, String(_)) => Fit::Good,
            (Dot::Align, Decimal(2 | 4 | 8)) => Fit::Good,
            (Dot::Align, Decimal(_)) => Fit::OutOfRange,
            (Dot::Block, &(Decimal(number) | Hex(number))) => Fit::of_number(number, 0..=65535),
            (Dot::Burn, &Hex(number)) => Fit::of_number(number, 0..=0xFFFF),

            (Dot::Byte, &(Decimal(number) | Hex(number))) => Fit::of_number(number, -128..=255),
            (Dot::Byte, Character(_)) => Fit::Good,
            (Dot::Byte, String(bytes)) => Fit::of_string(bytes, 1),

            (Dot::Word | Dot::Equate, &Decimal(number)) => Fit::of_number(number, -32768..=65535),
            (Dot::Word | Dot::Equate, &Hex(number)) => Fit::of_number(number, 0..=0xFFFF),
            (Dot::Word | Dot::Equate, Character(_)) => Fit::Good,
            (Dot::Word | Dot::Equate, String(bytes)) => Fit::of_string(bytes, 2),

            _ => Fit::WrongKind,
        }
    }

    /// What [`Self::fit`] accepts, in words.
    pub fn accepted(self) -> &'static str {
        match self {
            Self::Instruction(_) => {
                "a symbol, -32768 to 65535, hex up to 0xFFFF, or one or two characters"
            }
            Self::Dot(Dot::Word | Dot::Equate) => {
                "-32768 to 65535, hex up to 0xFFFF, or one or two characters"
            }
            Self::Dot(Dot::Byte) => "-128 to 255, hex up to 0xFF, or one character",
            Self::Dot(Dot::Block) => "a number of bytes, 0 to 65535 or hex up to 0xFFFF",
            Self::Dot(Dot::Addrss) => "a symbol",
            Self::Dot(Dot::Align) => "2, 4 or 8, in decimal",
            Self::Dot(Dot::Ascii) => "a string in double quotes",
            Self::Dot(Dot::Burn) => "a hex address, such as 0xFFFF",
            Self::Dot(Dot::End) => "no operand",
        }
    }
}
