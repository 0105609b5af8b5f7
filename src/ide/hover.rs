//! What there is to say about the text under the cursor. It is plain text, since it quotes the user's comments.

use super::{Document, help};
use crate::asm::{Class, Dot, Format, Literal, Shape, Statement, Token, Type, token};
use crate::diagnostic::Span;
use crate::flow::MAIN;
use crate::isa::{Address, Mode, Width};
use crate::text::{count, excerpt, quote_bytes, visible};

/// How many cells of a frame, or fields of a struct, are listed.
const MOST_CELLS: usize = 24;
/// How many characters of a symbol's comment are quoted.
const LONGEST_COMMENT: usize = 200;

fn bases(word: u16) -> String {
    let signed = word as i16;
    let mut text = signed.to_string();
    if signed < 0 {
        text += &format!(" ({word} unsigned)");
    }

    let [high, low] = word.to_be_bytes();
    text += &format!(" = 0x{word:04X} = {high:08b} {low:08b}");

    let is_character = high == 0 && (low.is_ascii_graphic() || b" \n\t".contains(&low));
    if is_character {
        text += &format!(" = {}", quote_bytes(&[low], '\''));
    }
    text
}

fn describe_literal(text: &str) -> Option<String> {
    let (_, Token::Value(literal)) = token(text).ok()? else {
        return None;
    };
    match literal {
        Literal::String(bytes) if bytes.len() > 2 => Some(count(bytes.len(), "byte")),
        Literal::Decimal(number) | Literal::Hex(number)
            if !(-0x8000..=0xFFFF).contains(&number) =>
        {
            None
        }
        literal => Some(bases(literal.word()?)),
    }
}

fn width_name(width: Width) -> &'static str {
    match width {
        Width::Byte => "byte",
        Width::Word => "word",
    }
}

fn cell_text(cell: crate::asm::CellType) -> String {
    let format = match cell.format {
        Format::Character => "character",
        Format::Decimal => "decimal",
        Format::Hex => "hex",
    };
    format!("{format} {}", width_name(cell.width))
}

impl Document {
    pub fn hover(&self, offset: u32) -> Option<(Span, String)> {
        let (class, span) = self.piece_at(offset)?;
        let text = self.source().slice(span);
        let mnemonics = &self.program().mnemonics;

        let mut answer = match class {
            Class::Mnemonic => help::describe_instruction(mnemonics.find(text)?, mnemonics),
            Class::Mode => help::describe_mode(Mode::from_letters(text[1..].trim())?),
            Class::Dot => help::describe_dot(Dot::named(text)?),
            Class::FormatTag => help::describe_tag(text)?,
            Class::Label | Class::Symbol | Class::SymbolTag => {
                self.symbol(text.trim_start_matches('#'))?
            }
            Class::Number | Class::Text => describe_literal(text)?,
            Class::Comment => return None,
        };

        if matches!(class, Class::Mnemonic | Class::Mode)
            && let Some(index) = self.program().index_on(self.source().line_number(span))
            && let Some(destination) = self.destination(index)
        {
            answer += &destination;
        }
        Some((span, visible(answer.trim_end())))
    }

    /// Where the operand of this very instruction leads.
    fn destination(&self, index: usize) -> Option<String> {
        let program = self.program();
        let statement = &program.statements[index];
        let instruction = statement.instruction().filter(|it| !it.is_unary())?;

        let cell = width_name(instruction.operation.width());
        let target = Address(statement.value);
        let offset = statement.value as i16;
        let sign = if offset < 0 { '-' } else { '+' };
        let on_stack = format!("SP {sign} {}", offset.unsigned_abs());

        let place = match statement.mode {
            Mode::Immediate if instruction.operation.jumps() => {
                match program.statement_at(target) {
                    Some(landing) => format!("goes to {target}, line {}", landing.line),
                    None => format!("goes to {target}"),
                }
            }
            Mode::Immediate => format!("is the number {offset} itself"),
            Mode::Direct => format!("is the {cell} at {target}"),
            Mode::Indirect => format!("is the {cell} that the word at {target} points to"),
            Mode::Stack => {
                let part = self.part_of_frame(index).unwrap_or_default();
                format!("is the {cell} at {on_stack}{part}")
            }
            Mode::StackDeferred => format!("is the {cell} that the word at {on_stack} points to"),
            Mode::Indexed => format!("is the {cell} at {target} + X"),
            Mode::StackIndexed => format!("is the {cell} at {on_stack} + X"),
            Mode::StackDeferredIndexed => {
                format!("is the {cell} X bytes on from where the word at {on_stack} points")
            }
        };

        let name = excerpt(program.operand_text(statement));
        Some(format!("\nHere {name},{} {place}.", statement.mode))
    }

    fn part_of_frame(&self, index: usize) -> Option<&'static str> {
        let depth = self.flow.depths.at(index)?;
        let offset = i32::from(self.program().statements[index].value as i16);
        if offset < 0 {
            return Some(", below the top of the stack");
        }
        if offset < depth {
            return Some(": a local");
        }

        if self.flow.routines.owner(index)? == MAIN {
            return Some(", which no SUBSP has reserved");
        }
        match offset - depth {
            0 | 1 => Some(": the return address"),
            _ => Some(": a parameter"),
        }
    }

    pub(super) fn type_text(&self, ty: &Type) -> String {
        match ty.shape {
            Shape::Scalar(cell) => cell_text(cell),
            Shape::Array(cell) => {
                let len = ty.size / u32::from(cell.width.bytes());
                format!("array of {}", count(len, &cell_text(cell)))
            }
            Shape::Struct(_) => {
                let mut fields = Vec::new();
                for (offset, field) in self.program().tags.members(ty).take(MOST_CELLS) {
                    fields.push(format!("{} at {offset}", field.name));
                }
                let size = count(ty.size, "byte");
                format!("struct of {size}: {}", fields.join(", "))
            }
        }
    }

    fn symbol(&self, name: &str) -> Option<String> {
        let program = self.program();
        let Some(statement) = program.definition(name) else {
            return self.port(name);
        };

        let address = statement.address();
        let heading = if statement.is(Dot::Equate) {
            format!("{name} = {}", bases(statement.value))
        } else if statement.is_instruction() {
            format!("{name}: the instruction at {address}")
        } else {
            let size = count(statement.extent.len, "byte");
            format!("{name}: {size} at {address}")
        };

        let mut lines = vec![heading];
        let tags = &program.tags;
        if let Some(ty) = tags.globals.get(name).or(tags.types.get(name)) {
            lines.push(format!("type: {}", self.type_text(ty)));
        }
        if let Some(span) = statement.comment {
            let comment = self.source().slice(span)[1..].trim();
            lines.push(comment.chars().take(LONGEST_COMMENT).collect());
        }
        lines.extend(self.frame(statement));
        Some(lines.join("\n"))
    }

    fn port(&self, name: &str) -> Option<String> {
        let (direction, address) = match name {
            "charIn" => ("input", self.map.char_in),
            "charOut" => ("output", self.map.char_out),
            _ => return None,
        };
        Some(format!(
            "{name}: the {direction} port, one byte at {address}"
        ))
    }

    /// A routine's cells, by their offsets once its locals are pushed.
    fn frame(&self, entry: &Statement) -> Option<String> {
        let (program, flow) = (self.program(), &self.flow);
        let index = program.index_on(entry.line)?;
        let id = flow.routines.owner(index)?;
        let routine = &flow.routines.all[id];
        let starts_subroutine = routine.entry == index && id != MAIN;
        if !starts_subroutine && program.label_of(entry) != Some("main") {
            return None;
        }

        let cells = &flow.frames.all[id].names;
        let offset_of = |equate: usize| i32::from(program.statements[equate].value as i16);
        let depths = cells.iter().map(|it| offset_of(it.equate) - it.position);
        let local_bytes = depths.min().unwrap_or(0);

        let mut rows = Vec::new();
        for cell in cells.iter().take(MOST_CELLS) {
            let equate = &program.statements[cell.equate];
            let name = program.label_of(equate).unwrap_or_default();
            let is_local = cell.position < 0;
            let role = if is_local { "local" } else { "parameter" };
            rows.push((cell.position + local_bytes, format!("{name:9}{role}")));
        }
        if id != MAIN {
            rows.push((local_bytes, "return address".into()));
        }
        if rows.is_empty() {
            return None;
        }

        rows.sort();
        let mut text = String::from("\nframe:");
        for (offset, row) in rows {
            text += &format!("\n{offset:4},s  {row}");
        }

        let calls = routine.callers.iter();
        if let Some(bytes) = calls.map(|&call| flow.frames.parameter_bytes(call)).max() {
            let places = count(routine.callers.len(), "place");
            let arguments = count(bytes, "byte");
            text += &format!("\ncalled from {places}, with {arguments} of arguments");
        }
        Some(text)
    }
}
