//! The symbol table, with each symbol's kind, type and uses.

use std::collections::HashMap;

use serde::Serialize;

use super::{Document, SymbolKind};
use crate::asm::{Dot, Statement};
use crate::flow::Use;
use crate::flow::frames::FIRST_PARAMETER;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SymbolRow {
    pub name: String,
    /// The line that defines it. The ports have none.
    pub line: Option<u32>,
    /// An address in hex. A constant or an offset is also given in decimal.
    pub value: String,
    pub kind: &'static str,
    /// From its trace tags, if it has any.
    pub holds: String,
    /// The lines that have it as their operand.
    pub uses: Vec<u32>,
}

impl Document {
    /// In the order of the names.
    pub fn symbol_table(&self) -> Vec<SymbolRow> {
        let program = self.program();
        let mut uses: HashMap<&str, Vec<u32>> = HashMap::new();
        for statement in &program.statements {
            if let Some(name) = program.operand_name(statement) {
                uses.entry(name).or_default().push(statement.line);
            }
        }
        let cell_kinds = self.cell_kinds();

        let mut rows = Vec::new();
        for (name, symbol) in &program.symbols {
            let definition = program.definition(name);
            let tags = &program.tags;
            let ty = tags.globals.get(name).or_else(|| tags.types.get(name));
            let value = match definition {
                Some(it) if it.is(Dot::Equate) => {
                    format!("{:04X} ({})", symbol.value, symbol.value as i16)
                }
                _ => format!("{:04X}", symbol.value),
            };

            rows.push(SymbolRow {
                name: name.clone(),
                line: definition.map(|it| it.line),
                value,
                kind: definition.map_or("port", |it| self.kind_text(name, it, &cell_kinds)),
                holds: ty.map(|ty| self.type_text(ty)).unwrap_or_default(),
                uses: uses.remove(name.as_str()).unwrap_or_default(),
            });
        }
        rows
    }

    /// For each `.EQUATE` that a routine uses as an offset, by its line, what kind of cell it names.
    fn cell_kinds(&self) -> HashMap<u32, &'static str> {
        let cells = self.flow.frames.all.iter().flat_map(|frame| &frame.names);
        let mut kinds = HashMap::new();
        for cell in cells {
            let is_parameter = cell.position >= FIRST_PARAMETER;
            let kind = if is_parameter { "parameter" } else { "local" };
            let line = self.program().statements[cell.equate].line;

            // One name may serve as a local here and as a parameter there.
            let known = kinds.entry(line).or_insert(kind);
            if *known != kind {
                *known = "stack offset";
            }
        }
        kinds
    }

    fn kind_text(
        &self,
        name: &str,
        definition: &Statement,
        cell_kinds: &HashMap<u32, &'static str>,
    ) -> &'static str {
        match self.kind_of(name) {
            SymbolKind::Routine => "routine",
            SymbolKind::Label => "label",
            SymbolKind::Variable if definition.is(Dot::Ascii) => "string",
            SymbolKind::Variable => "global",
            SymbolKind::Constant => match cell_kinds.get(&definition.line) {
                Some(kind) => kind,
                None => self.kind_of_number(name, definition),
            },
        }
    }

    /// For an `.EQUATE` that is in no known frame.
    fn kind_of_number(&self, name: &str, equate: &Statement) -> &'static str {
        let program = self.program();
        let index = program.index_on(equate.line);
        let is_offset = index.is_some_and(|index| self.flow.usage.any(index, &[Use::AsOffset]));

        if is_offset || program.tags.stack_names().any(|pushed| pushed == name) {
            "stack offset"
        } else if program.tags.types.contains_key(name) {
            "field"
        } else {
            "constant"
        }
    }
}

#[test]
fn each_symbol_has_its_value_kind_type_and_uses() {
    let text = "BR main\ntotal: .BLOCK 2 ;#2d\nSIZE: .EQUATE -3\nn: .EQUATE 4 ;#2d\n\
        k: .EQUATE 0 ;#1c\nf: SUBSP 2,i\nLDWA n,s\nSTBA k,s\nSTBA charOut,d\nADDSP 2,i\nRET\n\
        main: LDWA SIZE,i\nagain: STWA total,d\nCALL f\nDECO total,d\nBRNE again\nSTOP\n.END";
    let source = crate::diagnostic::Source::new("p.pep", text);
    let document = Document::open(&source, &Default::default()).unwrap();

    let rows = document.symbol_table().into_iter().map(|row| {
        let SymbolRow { name, value, .. } = &row;
        format!("{name}|{value}|{}|{}|{:?}", row.kind, row.holds, row.uses)
    });
    assert_eq!(
        rows.collect::<Vec<_>>(),
        [
            "SIZE|FFFD (-3)|constant||[12]",
            "again|0018|label||[16]",
            "charOut|FC16|port||[9]",
            "f|0005|routine||[14]",
            "k|0000 (0)|local|character byte|[8]",
            "main|0015|routine||[1]",
            "n|0004 (4)|parameter|decimal word|[7]",
            "total|0003|global|decimal word|[13, 15]",
        ]
    );
}
