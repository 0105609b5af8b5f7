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

fn dot_commands() -> Vec<Completion> {
    let offer_dot = |dot: Dot| {
        let (summary, _example) = help::dot(dot);
        offer(dot.name(), Offered::Dot, summary)
    };
    Dot::ALL.map(offer_dot).into()
}

impl Document {
    /// The text that a completion replaces, and all that may stand there.
    pub fn complete(&self, offset: u32) -> (Span, Vec<Completion>) {
        let typed = &self.source().text()[..offset as usize];
        let line = typed.rsplit('\n').next().unwrap_or_default();
        let before = line.trim_end_matches(is_name_char);
        let mut word = Span {
            start: offset - (line.len() - before.len()) as u32,
            end: offset,
        };

        let earlier = pieces(before, &self.program().mnemonics);
        let offered = match earlier.last().map(|&(class, _)| class) {
            Some(Class::Comment | Class::FormatTag | Class::SymbolTag) => {
                if before.ends_with('#') {
                    self.tags()
                } else {
                    Vec::new()
                }
            }
            None | Some(Class::Label) if before.ends_with('.') => {
                // The dot is part of the name that is offered.
                word.start -= 1;
                dot_commands()
            }
            None | Some(Class::Label) => self.statement_heads(),
            Some(_) => self.operands(before, &earlier),
        };
        (word, offered)
    }

    fn statement_heads(&self) -> Vec<Completion> {
        let mnemonics = &self.program().mnemonics;
        let instructions = INSTRUCTIONS
            .iter()
            .map(|it| offer(mnemonics.name(it), Offered::Mnemonic, it.summary));
        instructions.chain(dot_commands()).collect()
    }

    /// What may follow the text `before`, whose pieces are `earlier`.
    fn operands(&self, before: &str, earlier: &[(Class, &str)]) -> Vec<Completion> {
        let Some(&(last_class, last_text)) = earlier.last() else {
            return Vec::new();
        };
        let ends_with_comma = |text: &str| text.trim_end().ends_with(',');
        let wants_mode = ends_with_comma(before) && !ends_with_comma(last_text);

        match self.head_among(earlier) {
            Some(Head::Instruction(instruction)) if wants_mode => self.modes(instruction),
            Some(Head::Instruction(it)) if last_class == Class::Mnemonic && !it.is_unary() => {
                self.symbols(it.operation.jumps())
            }
            Some(Head::Dot(Dot::Addrss)) if last_class == Class::Dot => self.symbols(true),
            _ => Vec::new(),
        }
    }

    fn head_among(&self, pieces: &[(Class, &str)]) -> Option<Head> {
        let mnemonics = &self.program().mnemonics;
        for &(class, text) in pieces {
            match class {
                Class::Mnemonic => return mnemonics.find(text).map(Head::Instruction),
                Class::Dot => return Dot::named(text).map(Head::Dot),
                _ => {}
            }
        }
        None
    }

    fn modes(&self, instruction: &Instruction) -> Vec<Completion> {
        let mut offered = Vec::new();
        for mode in self.program().mnemonics.modes(instruction).iter() {
            let help = help::mode(mode);
            let detail = format!("{}: {}", help.name, help.typical_use);
            offered.push(offer(mode.letters(), Offered::Mode, &detail));
        }
        offered
    }

    /// Those of lines with errors too. The likelier kind comes first.
    fn symbols(&self, wants_code: bool) -> Vec<Completion> {
        let program = self.program();
        let labels = program.occurrences().filter(|it| it.class == Class::Label);
        let names = labels.map(|label| self.source().slice(label.span));

        let mut ranked = BTreeMap::new();
        for name in names.chain(["charIn", "charOut"]) {
            let definition = program.definition(name);
            let is_code = definition.is_some_and(|it| it.is_instruction());
            let comes_later = is_code != wants_code;
            let detail = definition.map(|it| program.text_of(it)).unwrap_or_default();
            ranked.insert((comes_later, name), offer(name, Offered::Symbol, &detail));
        }
        ranked.into_values().collect()
    }

    fn tags(&self) -> Vec<Completion> {
        let program = self.program();
        let mut offered = Vec::new();
        for name in program.symbols.keys() {
            if let Some(ty) = program.tags.types.get(name) {
                offered.push(offer(name, Offered::Symbol, &self.type_text(ty)));
            }
        }

        for (tag, meaning) in help::TAGS {
            if tag != "#name" {
                offered.push(offer(&tag[1..], Offered::Tag, meaning));
            }
        }
        offered
    }
}
