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
        Self {
            source: source.clone(),
            mnemonics: options.mnemonics.clone(),
            statements: parsed.statements,
            symbols: BTreeMap::new(),
            tags: Tags::default(),
            bytes: Vec::new(),
            first_emitted: 0,
            stray_labels: parsed.stray_labels,
            end: parsed.end,
            has_own_system: options.has_own_system,
            placed: Vec::new(),
        }
    }

    /// Generates the object code.
    pub(super) fn emit(&mut self) {
        self.placed = (0..self.statements.len())
            .filter(|&index| self.statements[index].extent.len > 0)
            .collect();

        for statement in &self.statements[self.first_emitted..] {
            encode(statement, &mut self.bytes);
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
        let end = start + usize::from(statement.extent.len);
        self.bytes.get(start..end).unwrap_or_default()
    }

    /// The statement whose bytes include `address`.
    pub fn statement_at(&self, address: Address) -> Option<&Statement> {
        self.index_at(address).map(|index| &self.statements[index])
    }

    /// The index of the statement whose bytes include `address`.
    pub fn index_at(&self, address: Address) -> Option<usize> {
        let has_started = |&index: &usize| self.statements[index].address() <= address;
        let started = &self.placed[..self.placed.partition_point(has_started)];

        let &last = started.last()?;
        self.statements[last]
            .extent
            .contains(address)
            .then_some(last)
    }

    /// The symbol that `statement` has as its operand.
    pub fn operand_name(&self, statement: &Statement) -> Option<&str> {
        statement.symbol().map(|span| self.source.slice(span))
    }

    /// The operand as it was written, without its mode.
    pub fn operand_text(&self, statement: &Statement) -> &str {
        match statement.operand {
            Some((_, span)) => self.source.slice(span),
            None => "",
        }
    }

    /// The statement that defines the operand of `statement`.
    pub fn definition_of(&self, statement: &Statement) -> Option<&Statement> {
        statement.definition().map(|index| &self.statements[index])
    }

    /// The statements from `line` on.
    pub fn statements_from(&self, line: u32) -> &[Statement] {
        &self.statements[self.count_before(line)..]
    }

    /// How many statements there are above `line`.
    fn count_before(&self, line: u32) -> usize {
        self.statements
            .partition_point(|statement| statement.line < line)
    }

    /// The first instruction on `line` or after it.
    pub fn instruction_from(&self, line: u32) -> Option<&Statement> {
        self.statements_from(line)
            .iter()
            .find(|statement| statement.is_instruction())
    }

    /// The index of the statement on `line`.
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

    /// The statement that defines the symbol `name`.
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
        let found = self.statement_at(address)?;
        if found.address() != address {
            return None;
        }

        let so_far = &self.statements[..self.count_before(found.line + 1)];
        so_far
            .iter()
            .rev()
            .take_while(|statement| statement.address() == address)
            .filter(|statement| !statement.is(Dot::Equate))
            .find_map(|statement| self.label_of(statement))
    }

    /// A statement without its label and comment: `LDWA total,d`.
    pub fn text_of(&self, statement: &Statement) -> String {
        let head = statement.head.name(&self.mnemonics);
        let operand = super::format::operand(&self.source, statement);
        format!("{head} {operand}").trim_end().into()
    }
}

/// Adds the bytes of `statement` to `code`.
fn encode(statement: &Statement, code: &mut Vec<u8>) {
    let [high, low] = statement.value.to_be_bytes();
    let len = usize::from(statement.extent.len);

    match (statement.head, &statement.operand) {
        (Head::Instruction(instruction), _) => {
            let whole = [instruction.encode(statement.mode), high, low];
            // A unary instruction is its opcode alone.
            code.extend(&whole[..len]);
        }
        (Head::Dot(Dot::Ascii), Some((Literal::String(bytes), _))) => code.extend(bytes),
        (Head::Dot(Dot::Addrss | Dot::Word), _) => code.extend([high, low]),
        (Head::Dot(Dot::Byte), _) => code.push(low),
        (Head::Dot(_), _) => code.resize(code.len() + len, 0),
    }
}
