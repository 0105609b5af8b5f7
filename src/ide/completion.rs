//! What may be typed next.

use std::collections::BTreeMap;

use super::{Document, help};
use crate::asm::{Class, Dot, Head, is_name_char, pieces};
use crate::diagnostic::Span;
use crate::isa::{INSTRUCTIONS, Instruction};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offered {
    Mnemonic,
    Dot,
    Mode,
    Symbol,
    Tag,
}

pub struct Completion {
    pub text: String,
    pub kind: Offered,
    pub detail: String,
}

fn offer(text: &str, kind: Offered, detail: &str) -> Completion {
    Completion {
        text: text.into(),
        kind,
        detail: detail.into(),
    }
}

impl Document {
    /// The text that a completion replaces, and all that may stand there.
    pub fn complete(&self, offset: u32) -> (Span, Vec<Completion>) {
        let (source, mnemonics) = (self.source(), &self.program().mnemonics);
        let line = source.text()[..offset as usize]
            .rsplit('\n')
            .next()
            .unwrap_or_default();
        let before = line.trim_end_matches(is_name_char);
        let from = |start: usize| Span {
            start: offset - (line.len() - start) as u32,
            end: offset,
        };
        let earlier = pieces(before, mnemonics);
        let head = earlier.iter().find_map(|&(class, text)| match class {
            Class::Mnemonic => Some(mnemonics.find(text).map(Head::Instruction)),
            Class::Dot => Some(Dot::named(text).map(Head::Dot)),
            _ => None,
        });
        let last = earlier.last().map(|&(class, _)| class);
        let offered = match (last, head) {
            (Some(Class::Comment | Class::FormatTag | Class::SymbolTag), _)
                if before.ends_with('#') =>
            {
                self.tags()
            }
            (Some(Class::Comment | Class::FormatTag | Class::SymbolTag), _) => Vec::new(),
            (None | Some(Class::Label), _) => {
                let dots = Dot::ALL.map(|dot| offer(dot.name(), Offered::Dot, help::dot(dot).0));
                if before.ends_with('.') {
                    return (from(before.len() - 1), dots.into());
                }
                INSTRUCTIONS
                    .iter()
                    .map(|it| offer(mnemonics.name(it), Offered::Mnemonic, it.summary))
                    .chain(dots)
                    .collect()
            }
            (_, Some(Some(Head::Instruction(instruction))))
                if before.trim_end().ends_with(',')
                    && !earlier
                        .last()
                        .is_some_and(|(_, text)| text.trim_end().ends_with(',')) =>
            {
                self.modes(instruction)
            }
            (Some(Class::Mnemonic), Some(Some(Head::Instruction(it)))) if !it.is_unary() => {
                self.symbols(it.operation.jumps())
            }
            (Some(Class::Dot), Some(Some(Head::Dot(Dot::Addrss)))) => self.symbols(true),
            _ => Vec::new(),
        };
        (from(before.len()), offered)
    }

    fn modes(&self, instruction: &Instruction) -> Vec<Completion> {
        let modes = self.program().mnemonics.modes(instruction).iter();
        modes
            .map(|mode| {
                offer(
                    mode.letters(),
                    Offered::Mode,
                    &format!(
                        "{}: {}",
                        help::mode(mode).name,
                        help::mode(mode).typical_use
                    ),
                )
            })
            .collect()
    }

    /// Those of lines with errors too. The likelier kind comes first.
    fn symbols(&self, wants_code: bool) -> Vec<Completion> {
        let program = self.program();
        let labels = program
            .occurrences()
            .filter(|it| it.class == Class::Label)
            .map(|it| self.source().slice(it.span));
        let ranked: BTreeMap<(bool, &str), String> = labels
            .chain(["charIn", "charOut"])
            .map(|name| {
                let definition = program.definition(name);
                (
                    (
                        definition.is_some_and(|it| it.is_instruction()) != wants_code,
                        name,
                    ),
                    definition.map(|it| program.text_of(it)).unwrap_or_default(),
                )
            })
            .collect();
        ranked
            .iter()
            .map(|((_, name), detail)| offer(name, Offered::Symbol, detail))
            .collect()
    }

    fn tags(&self) -> Vec<Completion> {
        let formats = help::TAGS
            .iter()
            .filter(|(tag, _)| *tag != "#name")
            .map(|(tag, meaning)| offer(&tag[1..], Offered::Tag, meaning));
        let program = self.program();
        let typed = program.symbols.keys().filter_map(|name| {
            Some(offer(
                name,
                Offered::Symbol,
                &self.type_text(program.tags.types.get(name)?),
            ))
        });
        typed.chain(formats).collect()
    }
}
