//! What there is to say about the text under the cursor. It is plain text, since it quotes the user's comments.

use super::{Document, help};
use crate::asm::{Class, Dot, Format, Shape, Statement, Token, Type, token};
use crate::diagnostic::Span;
use crate::flow::MAIN;
use crate::isa::{Address, Mode, Width};
use crate::text::{count, excerpt, quote_bytes, visible};

/// How many cells of a frame, or fields of a struct, are listed.
const MOST_CELLS: usize = 24;

fn bases(word: u16) -> String {
    let unsigned = if word > 0x7FFF {
        format!(" ({word} unsigned)")
    } else {
        String::new()
    };
    let character = u8::try_from(word)
        .ok()
        .filter(|byte| byte.is_ascii_graphic() || b" \n\t".contains(byte));
    let character = character
        .map(|byte| format!(" = {}", quote_bytes(&[byte], '\'')))
        .unwrap_or_default();
    format!(
        "{}{unsigned} = 0x{word:04X} = {:08b} {:08b}{character}",
        word as i16,
        word >> 8,
        word & 0xFF
    )
}

impl Document {
    pub fn hover(&self, offset: u32) -> Option<(Span, String)> {
        let (program, (class, span)) = (self.program(), self.piece_at(offset)?);
        let (text, index) = (
            self.source().slice(span),
            program.index_on(self.source().line_number(span)),
        );
        let leads = || {
            index
                .and_then(|index| self.destination(index))
                .unwrap_or_default()
        };
        let answer = match class {
            Class::Mnemonic => {
                help::describe_instruction(program.mnemonics.find(text)?, &program.mnemonics)
                    + &leads()
            }
            Class::Mode => help::describe_mode(Mode::from_letters(text[1..].trim())?) + &leads(),
            Class::Dot => help::describe_dot(Dot::named(text)?),
            Class::FormatTag => help::describe_tag(text)?,
            Class::Label | Class::Symbol | Class::SymbolTag => {
                self.symbol(text.trim_start_matches('#'))?
            }
            Class::Number | Class::Text => match token(text).ok()?.1 {
                Token::Value(crate::asm::Literal::String(bytes)) if bytes.len() > 2 => {
                    count(bytes.len(), "byte")
                }
                Token::Value(
                    crate::asm::Literal::Decimal(number) | crate::asm::Literal::Hex(number),
                ) if !(-0x8000..=0xFFFF).contains(&number) => {
                    return None;
                }
                Token::Value(value) => bases(value.word()?),
                _ => return None,
            },
            Class::Comment => return None,
        };
        Some((span, visible(answer.trim_end())))
    }

    /// Where the operand of this very instruction leads.
    fn destination(&self, index: usize) -> Option<String> {
        let (program, statement) = (self.program(), &self.program().statements[index]);
        let instruction = statement.instruction().filter(|it| !it.is_unary())?;
        let (name, target, offset) = (
            excerpt(program.operand_text(statement)),
            Address(statement.value),
            statement.value as i16,
        );
        let cell = if instruction.operation.width() == Width::Byte {
            "byte"
        } else {
            "word"
        };
        let on_stack = format!(
            "SP {} {}",
            if offset < 0 { '-' } else { '+' },
            offset.unsigned_abs()
        );
        let place = match statement.mode {
            Mode::Immediate if instruction.operation.jumps() => {
                format!(
                    "goes to {target}{}",
                    program
                        .statement_at(target)
                        .map(|it| format!(", line {}", it.line))
                        .unwrap_or_default()
                )
            }
            Mode::Immediate => format!("is the number {offset} itself"),
            Mode::Direct => format!("is the {cell} at {target}"),
            Mode::Indirect => format!("is the {cell} that the word at {target} points to"),
            Mode::Stack => format!(
                "is the {cell} at {on_stack}{}",
                self.part_of_frame(index).unwrap_or_default()
            ),
            Mode::StackDeferred => format!("is the {cell} that the word at {on_stack} points to"),
            Mode::Indexed => format!("is the {cell} at {target} + X"),
            Mode::StackIndexed => format!("is the {cell} at {on_stack} + X"),
            Mode::StackDeferredIndexed => {
                format!("is the {cell} X bytes on from where the word at {on_stack} points")
            }
        };
        Some(format!("\nHere {name},{} {place}.", statement.mode))
    }

    fn part_of_frame(&self, index: usize) -> Option<&'static str> {
        let (depth, offset) = (
            self.flow.depths.at(index)?,
            i32::from(self.program().statements[index].value as i16),
        );
        Some(match offset - depth {
            _ if offset < 0 => ", below the top of the stack",
            ..0 => ": a local",
            _ if self.flow.routines.owner(index)? == MAIN => ", which no SUBSP has reserved",
            0 | 1 => ": the return address",
            _ => ": a parameter",
        })
    }

    pub(super) fn type_text(&self, ty: &Type) -> String {
        let cell_text = |cell: crate::asm::Cell| {
            let format = match cell.format {
                Format::Character => "character",
                Format::Decimal => "decimal",
                Format::Hex => "hex",
            };
            format!(
                "{format} {}",
                if cell.width == Width::Byte {
                    "byte"
                } else {
                    "word"
                }
            )
        };
        match ty.shape {
            Shape::Scalar(cell) => cell_text(cell),
            Shape::Array(cell) => {
                format!(
                    "array of {}",
                    count(ty.size / u32::from(cell.width.bytes()), &cell_text(cell))
                )
            }
            Shape::Struct(_) => {
                let fields = self
                    .program()
                    .tags
                    .members(ty)
                    .take(MOST_CELLS)
                    .map(|(offset, field)| format!("{} at {offset}", field.name));
                format!(
                    "struct of {}: {}",
                    count(ty.size, "byte"),
                    fields.collect::<Vec<_>>().join(", ")
                )
            }
        }
    }

    fn symbol(&self, name: &str) -> Option<String> {
        let program = self.program();
        let Some(statement) = program.definition(name) else {
            let port = [
                ("charIn", "input", self.map.char_in),
                ("charOut", "output", self.map.char_out),
            ]
            .into_iter()
            .find(|port| port.0 == name)?;
            return Some(format!(
                "{name}: the {} port, one byte at {}",
                port.1, port.2
            ));
        };
        let value = match statement.is(Dot::Equate) {
            true => format!("{name} = {}", bases(statement.value)),
            false if statement.is_instruction() => {
                format!("{name}: the instruction at {}", statement.address())
            }
            false => format!(
                "{name}: {} at {}",
                count(statement.extent.len, "byte"),
                statement.address()
            ),
        };
        let ty = program
            .tags
            .globals
            .get(name)
            .or(program.tags.types.get(name))
            .map(|ty| format!("type: {}", self.type_text(ty)));
        let comment = statement.comment.map(|span| {
            self.source().slice(span)[1..]
                .trim()
                .chars()
                .take(200)
                .collect()
        });
        Some(
            [value]
                .into_iter()
                .chain(ty)
                .chain(comment)
                .chain(self.frame(statement))
                .collect::<Vec<String>>()
                .join("\n"),
        )
    }

    /// A routine's cells, by their offsets once its locals are pushed.
    fn frame(&self, entry: &Statement) -> Option<String> {
        let (program, flow) = (self.program(), &self.flow);
        let index = program.index_on(entry.line)?;
        let id = flow.routines.owner(index).filter(|&id| {
            flow.routines.all[id].entry == index && id != MAIN
                || program.label_of(entry) == Some("main")
        })?;
        let (routine, frame) = (&flow.routines.all[id], &flow.frames.all[id]);
        let offset_of = |equate: usize| i32::from(program.statements[equate].value as i16);
        let locals = frame
            .names
            .iter()
            .map(|cell| offset_of(cell.equate) - cell.position)
            .min()
            .unwrap_or(0);
        let named = frame.names.iter().take(MOST_CELLS).map(|cell| {
            let name = program
                .label_of(&program.statements[cell.equate])
                .unwrap_or_default();
            (
                cell.position + locals,
                format!(
                    "{name:9}{}",
                    if cell.position < 0 {
                        "local"
                    } else {
                        "parameter"
                    }
                ),
            )
        });
        let mut rows: Vec<(i32, String)> = named
            .chain((id != MAIN).then(|| (locals, "return address".into())))
            .collect();
        rows.sort();
        let arguments = routine
            .callers
            .iter()
            .map(|&call| flow.frames.parameter_bytes(call))
            .max();
        let calls = arguments.map(|bytes| {
            format!(
                "\ncalled from {}, with {} of arguments",
                count(routine.callers.len(), "place"),
                count(bytes, "byte")
            )
        });
        let rows: String = rows
            .iter()
            .map(|(offset, row)| format!("\n{offset:4},s  {row}"))
            .collect();
        (!rows.is_empty()).then(|| format!("\nframe:{rows}{}", calls.unwrap_or_default()))
    }
}
