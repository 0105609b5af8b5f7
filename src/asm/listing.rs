//! The listing, byte for byte as the official assembler writes it.

use super::format::{ColumnStyle, columns, pad};
use super::{Dot, Program, Statement};

const HEADING: &str = "      Object\nAddr  code   Symbol   Mnemon  Operand     Comment";
const WIDTH: usize = 79;
const ADDRESS_WIDTH: usize = 6;
const CODE_WIDTH: usize = 7;
const BYTES_IN_ROW: usize = 3;

const TABLE_HEADING: &str = "Symbol    Value        Symbol    Value";
const SYMBOL_WIDTH: usize = 10;
const GAP_AFTER_VALUE: usize = 9;
const SYMBOLS_IN_ROW: usize = 2;

impl Program {
    pub fn listing(&self) -> String {
        let rule = "-".repeat(WIDTH);
        let mut listing = format!("{rule}\n{HEADING}\n{rule}\n");

        let mut next_line = 1;
        for statement in &self.statements {
            for number in next_line..statement.line {
                listing += &comment_row(self.source.line(number).trim());
            }
            listing += &self.rows(statement);
            next_line = statement.line + 1;
        }

        listing + &rule + "\n\n" + &self.symbol_table()
    }

    /// The statement's row, and one more for every three bytes that do not fit in it.
    fn rows(&self, statement: &Statement) -> String {
        let is_idle_align = statement.is(Dot::Align) && statement.extent.len == 0;
        let address = if statement.is(Dot::Equate) || is_idle_align {
            String::new()
        } else {
            format!("{:04X}", statement.address().0)
        };
        let mut codes = self.bytes_of(statement).chunks(BYTES_IN_ROW).map(hex);
        let code = codes.next().unwrap_or_default();
        let text = columns(
            &self.source,
            &self.mnemonics,
            statement,
            ColumnStyle::Listing,
        );

        let mut rows = format!("{address:ADDRESS_WIDTH$}{code:CODE_WIDTH$}{text}\n");
        for code in codes {
            rows += &format!("{:ADDRESS_WIDTH$}{code:CODE_WIDTH$}\n", "");
        }
        if statement.is(Dot::Ascii) {
            rows.push('\n');
        }
        rows
    }

    fn symbol_table(&self) -> String {
        if self.symbols.is_empty() {
            return String::new();
        }

        let mut entries = Vec::with_capacity(self.symbols.len());
        for (name, symbol) in &self.symbols {
            let name = pad(name, SYMBOL_WIDTH);
            entries.push(format!("{name}{:04X}{:GAP_AFTER_VALUE$}", symbol.value, ""));
        }
        let rows: String = entries
            .chunks(SYMBOLS_IN_ROW)
            .map(|row| row.concat() + "\n")
            .collect();

        let rule = "-".repeat(TABLE_HEADING.len());
        format!("\nSymbol table\n{rule}\n{TABLE_HEADING}\n{rule}\n{rows}{rule}\n")
    }

    /// The first row's worth of a statement's bytes in hex, and a `+` if it has more.
    pub fn code_of(&self, statement: &Statement) -> String {
        let bytes = self.bytes_of(statement);
        if bytes.len() > BYTES_IN_ROW {
            return hex(&bytes[..BYTES_IN_ROW]) + "+";
        }
        hex(bytes)
    }
}

/// The row for a line that has no statement. A comment starts in the column of the labels.
fn comment_row(comment: &str) -> String {
    if comment.is_empty() {
        return "\n".into();
    }
    let indent = ADDRESS_WIDTH + CODE_WIDTH;
    format!("{:indent$}{comment}\n", "")
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02X}")).collect()
}
