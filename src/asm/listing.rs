//! The listing, byte for byte as the official assembler writes it.

use super::format::{columns, pad};
use super::{Dot, Program, Statement};

const BYTES_IN_ROW: usize = 3;

impl Program {
    pub fn listing(&self) -> String {
        let rule = "-".repeat(79);
        let heading = "      Object\nAddr  code   Symbol   Mnemon  Operand     Comment";
        let mut listing = format!("{rule}\n{heading}\n{rule}\n");
        let mut next_line = 1;
        for statement in &self.statements {
            for comment in (next_line..statement.line).map(|number| self.source.line(number).trim())
            {
                let indent = if comment.is_empty() { 0 } else { 13 };
                listing += &format!("{:indent$}{comment}\n", "");
            }
            listing += &self.rows(statement);
            next_line = statement.line + 1;
        }
        listing + &rule + "\n\n" + &self.symbol_table()
    }

    fn rows(&self, statement: &Statement) -> String {
        let is_placeless =
            statement.is(Dot::Equate) || statement.is(Dot::Align) && statement.extent.len == 0;
        let address = if is_placeless {
            String::new()
        } else {
            format!("{:04X}", statement.address().0)
        };
        let hex = |bytes: &[u8]| {
            bytes
                .iter()
                .map(|byte| format!("{byte:02X}"))
                .collect::<String>()
        };
        let mut code = self.bytes_of(statement).chunks(BYTES_IN_ROW).map(hex);
        let text = columns(&self.source, &self.mnemonics, statement, false);
        let mut rows = format!("{address:6}{:7}{text}\n", code.next().unwrap_or_default());
        rows.extend(code.map(|more| format!("      {more:7}\n")));
        rows + if statement.is(Dot::Ascii) { "\n" } else { "" }
    }

    fn symbol_table(&self) -> String {
        if self.symbols.is_empty() {
            return String::new();
        }
        let rule = "-".repeat(38);
        let entries: Vec<String> = self
            .symbols
            .iter()
            .map(|(name, symbol)| format!("{}{:04X}{:9}", pad(name, 10), symbol.value, ""))
            .collect();
        let rows: String = entries.chunks(2).map(|pair| pair.concat() + "\n").collect();
        format!(
            "\nSymbol table\n{rule}\nSymbol    Value        Symbol    Value\n{rule}\n{rows}{rule}\n"
        )
    }
}
