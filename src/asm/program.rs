//! An assembled program: its bytes, and the way back from an address to its source.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::parse::Parsed;
use super::{Dot, Head, Literal, Options, Statement, Symbol, Tags};
use crate::diagnostic::{Source, Span};
use crate::isa::{Address, Mnemonics};

#[derive(Clone, Debug)]
pub struct Program {
    pub source: Arc<Source>,
    pub mnemonics: Mnemonics,
    pub statements: Vec<Statement>,
    pub symbols: BTreeMap<String, Symbol>,
    pub tags: Tags,
    pub bytes: Vec<u8>,
    /// Statements before this one, which is `.BURN`, only reserve RAM.
    pub(super) first_emitted: usize,
    /// Labels on lines with errors. Their uses are not reported as further errors.
    pub(super) stray_labels: Vec<Span>,
    /// The line of `.END`.
    pub(super) end: Option<u32>,
    pub has_own_system: bool,
    /// The indices of the statements that take up memory, in order of address.
    placed: Vec<usize>,
}

impl Program {
    pub(super) fn new(source: &Arc<Source>, parsed: Parsed, options: &Options) -> Self {
        let (symbols, tags, bytes, first_emitted, placed) = Default::default();
        let (source, mnemonics) = (source.clone(), options.mnemonics.clone());
        let (
            Parsed {
                statements,
                stray_labels,
                end,
            },
            has_own_system,
        ) = (parsed, options.has_own_system);
        Self {
            source,
            mnemonics,
            statements,
            symbols,
            tags,
            bytes,
            first_emitted,
            stray_labels,
            end,
            has_own_system,
            placed,
        }
    }

    /// Generates the object code.
    pub(super) fn emit(&mut self) {
        self.placed = (0..self.statements.len())
            .filter(|&index| self.statements[index].extent.len > 0)
            .collect();
        for statement in &self.statements[self.first_emitted..] {
            let [high, low] = statement.value.to_be_bytes();
            let len = usize::from(statement.extent.len);
            match (statement.head, &statement.operand) {
                (Head::Instruction(instruction), _) => {
                    self.bytes
                        .extend(&[instruction.encode(statement.mode), high, low][..len]);
                }
                (Head::Dot(Dot::Ascii), Some((Literal::String(bytes), _))) => {
                    self.bytes.extend(bytes)
                }
                (Head::Dot(Dot::Addrss | Dot::Word | Dot::Byte), _) => {
                    self.bytes.extend(&[high, low][2 - len..])
                }
                (Head::Dot(_), _) => self.bytes.resize(self.bytes.len() + len, 0),
            }
        }
    }

    /// The address of the first byte of object code: 0, or the start of an operating system's ROM.
    pub fn origin(&self) -> Address {
        self.statements
            .get(self.first_emitted)
            .map_or(Address::ZERO, Statement::address)
    }

    /// The object code of one statement.
    pub fn bytes_of(&self, statement: &Statement) -> &[u8] {
        let start = usize::from(statement.address().above(self.origin()));
        self.bytes
            .get(start..start + usize::from(statement.extent.len))
            .unwrap_or_default()
    }

    /// Its first three bytes in hex, and a `+` if it has more.
    pub fn code_of(&self, statement: &Statement) -> String {
        let bytes = self.bytes_of(statement);
        bytes
            .iter()
            .take(3)
            .map(|byte| format!("{byte:02X}"))
            .chain((bytes.len() > 3).then(|| "+".into()))
            .collect()
    }

    /// The statement whose bytes include `address`.
    pub fn statement_at(&self, address: Address) -> Option<&Statement> {
        self.index_at(address).map(|index| &self.statements[index])
    }

    pub fn index_at(&self, address: Address) -> Option<usize> {
        let after = self
            .placed
            .partition_point(|&index| self.statements[index].address() <= address);
        Some(self.placed[after.checked_sub(1)?])
            .filter(|&index| self.statements[index].extent.contains(address))
    }

    /// The symbol that `statement` has as its operand.
    pub fn operand_name(&self, statement: &Statement) -> Option<&str> {
        statement.symbol().map(|span| self.source.slice(span))
    }

    /// The operand as it was written, without its mode.
    pub fn operand_text(&self, statement: &Statement) -> &str {
        statement
            .operand
            .as_ref()
            .map_or("", |&(_, span)| self.source.slice(span))
    }

    /// The statement that defines the operand of `statement`.
    pub fn definition_of(&self, statement: &Statement) -> Option<&Statement> {
        statement.definition().map(|index| &self.statements[index])
    }

    /// The statements from `line` on.
    pub fn statements_from(&self, line: u32) -> &[Statement] {
        &self.statements[self
            .statements
            .partition_point(|statement| statement.line < line)..]
    }

    /// The first instruction on `line` or after it.
    pub fn instruction_from(&self, line: u32) -> Option<&Statement> {
        self.statements_from(line)
            .iter()
            .find(|statement| statement.is_instruction())
    }

    pub fn index_on(&self, line: u32) -> Option<usize> {
        self.statements
            .binary_search_by_key(&line, |statement| statement.line)
            .ok()
    }

    pub fn statement_on(&self, line: u32) -> Option<&Statement> {
        self.statements_from(line)
            .first()
            .filter(|statement| statement.line == line)
    }

    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        self.symbols.get(name).copied()
    }

    pub fn definition(&self, name: &str) -> Option<&Statement> {
        self.symbol(name)?
            .statement
            .map(|index| &self.statements[index])
    }

    /// The value of a symbol that labels memory, and is not a constant.
    pub fn address_of(&self, name: &str) -> Option<Address> {
        self.definition(name)
            .filter(|statement| !statement.is(Dot::Equate))
            .map(Statement::address)
    }

    pub fn label_of(&self, statement: &Statement) -> Option<&str> {
        statement.label.map(|span| self.source.slice(span))
    }

    /// The label of the statement that starts at `address`, or of an empty one just before it.
    pub fn label_at(&self, address: Address) -> Option<&str> {
        let statement = self
            .statement_at(address)
            .filter(|statement| statement.address() == address)?;
        let through = self.statements.len() - self.statements_from(statement.line + 1).len();
        let same_place = self.statements[..through]
            .iter()
            .rev()
            .take_while(|it| it.address() == address);
        same_place
            .filter(|it| !it.is(Dot::Equate))
            .find_map(|it| self.label_of(it))
    }

    /// A statement without its label and comment: `LDWA total,d`.
    pub fn text_of(&self, statement: &Statement) -> String {
        let operand = super::format::operand(&self.source, statement);
        format!("{} {operand}", statement.head.name(&self.mnemonics))
            .trim_end()
            .into()
    }
}
