//! One line: a cycle, a Unit line, or neither. After an error it goes on at the next comma.

use super::problem::{Problem, ProblemKind};
use super::token::{TokenKind, Tokens, split_number};
use crate::diagnostic::Source;
use crate::isa::Address;
use crate::micro::program::{Condition, Cycle};
use crate::micro::signal::{Control, Name, Signal};
use crate::micro::state::{Field, Register, Setting};

/// A memory value with more digits than this is a word.
const DIGITS_OF_A_BYTE: usize = 2;

pub struct Line<'s> {
    /// With its dot.
    pub number: Option<&'s str>,
    pub content: Content,
    /// With its slashes.
    pub comment: Option<&'s str>,
}

/// A line with an error holds what was understood of it.
pub enum Content {
    Nothing,
    Cycle(Cycle),
    Unit(UnitSide, Vec<Condition>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitSide {
    Pre,
    Post,
}

impl UnitSide {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Pre => "UnitPre",
            Self::Post => "UnitPost",
        }
    }

    /// The side that `tokens` begin with, if any.
    pub fn opening(tokens: Tokens) -> Option<Self> {
        let word = tokens.peek()?.text;
        let is_it = |side: &Self| side.keyword().eq_ignore_ascii_case(word);
        [Self::Pre, Self::Post].into_iter().find(is_it)
    }
}

/// What is wrong, and the text that it is wrong in.
struct Slip<'s> {
    kind: ProblemKind,
    text: &'s str,
}

fn slip<T>(kind: ProblemKind, text: &str) -> Result<T, Slip<'_>> {
    Err(Slip { kind, text })
}

pub struct LineParser<'s, 'p> {
    source: &'s Source,
    tokens: Tokens<'s>,
    problems: &'p mut Vec<Problem>,
}

impl<'s, 'p> LineParser<'s, 'p> {
    /// `text` is a part of `source`, within one line.
    pub fn new(source: &'s Source, text: &'s str, problems: &'p mut Vec<Problem>) -> Self {
        Self {
            source,
            tokens: Tokens::new(text),
            problems,
        }
    }

    pub fn line(source: &'s Source, text: &'s str, problems: &'p mut Vec<Problem>) -> Line<'s> {
        let (number, after_number) = split_number(text);
        let mut parser = Self::new(source, after_number, problems);
        if let Some(bare_number) = parser.tokens.take_if(TokenKind::Number) {
            parser.report(ProblemKind::NumberWithoutDot, bare_number);
        }

        let content = match UnitSide::opening(parser.tokens) {
            Some(side) => Content::Unit(side, parser.unit_line()),
            None if parser.tokens.peek().is_none() => Content::Nothing,
            None => Content::Cycle(parser.cycle()),
        };
        Line {
            number,
            content,
            comment: parser.tokens.comment(),
        }
    }

    fn report(&mut self, kind: ProblemKind, text: &str) {
        let span = self.source.span_of(text);
        self.problems.push(Problem { kind, span });
    }

    fn expected<T>(&self, what: &'static str) -> Result<T, Slip<'s>> {
        slip(ProblemKind::Expected(what), self.tokens.here())
    }

    fn mark(&mut self, mark: char, what: &'static str) -> Result<(), Slip<'s>> {
        match self.tokens.take_mark(mark) {
            Some(_) => Ok(()),
            None => self.expected(what),
        }
    }

    /// Reports a faulty item, and passes over the rest of it.
    fn recover(&mut self, result: Result<(), Slip<'s>>) {
        if let Err(Slip { kind, text }) = result {
            self.report(kind, text);
            self.tokens.skip_to_separator();
        }
    }

    fn cycle(&mut self) -> Cycle {
        let first = self.tokens.here();
        let mut control = Control::default();
        if let Some(problem) = self.opens_with_a_word_and_colon() {
            self.report(problem, first);
            while self.tokens.take().is_some() {}
        } else if let Some(semicolon) = self.tokens.take_mark(';') {
            self.report(ProblemKind::NoSignals, semicolon);
            while self.tokens.take().is_some() {}
        }

        let mut is_after_semicolon = false;
        while self.tokens.peek().is_some() {
            let item = self.item(&mut control, is_after_semicolon);
            self.recover(item);
            is_after_semicolon |= self.separator(is_after_semicolon);
        }

        let span = self.source.span_of(self.tokens.since(first));
        Cycle { control, span }
    }

    /// Such a line is a misspelt Unit line, or has a label.
    fn opens_with_a_word_and_colon(&self) -> Option<ProblemKind> {
        let mut ahead = self.tokens;
        let word = ahead.take_if(TokenKind::Word)?;
        ahead.take_mark(':')?;
        if Name::find(word).is_some() {
            None
        } else if word.to_ascii_lowercase().starts_with("un") {
            Some(ProblemKind::UnknownName)
        } else {
            Some(ProblemKind::Branching)
        }
    }

    /// Takes what follows an item, and says whether that has a semicolon.
    fn separator(&mut self, is_after_semicolon: bool) -> bool {
        let is_separator = |kind: TokenKind| matches!(kind, TokenKind::Mark(',' | ';'));
        match self.tokens.peek() {
            Some(token) if is_separator(token.kind) => {}
            // The next item starts here, so only the comma is missing.
            Some(token) if Name::find(token.text).is_some() => {
                self.report(ProblemKind::Expected("`,` or `;`"), token.text);
                let is_clock = matches!(Name::find(token.text), Some(Name::Clock(_)));
                return is_clock;
            }
            Some(_) => self.recover(self.expected("`,` or `;`")),
            None => {}
        }

        let comma = self.tokens.take_mark(',');
        let Some(semicolon) = self.tokens.take_mark(';') else {
            return false;
        };
        if is_after_semicolon {
            match self.tokens.peek().filter(|token| branches(token.text)) {
                Some(word) => self.report(ProblemKind::Branching, word.text),
                None => self.report(ProblemKind::SecondSemicolon, semicolon),
            }
            while self.tokens.take().is_some() {}
        } else if let Some(comma) = comma {
            self.report(ProblemKind::CommaBeforeSemicolon, comma);
        }
        true
    }

    fn item(&mut self, control: &mut Control, is_after_semicolon: bool) -> Result<(), Slip<'s>> {
        let Some(word) = self.tokens.take_if(TokenKind::Word) else {
            return self.expected(if is_after_semicolon {
                "a clock"
            } else {
                "a signal"
            });
        };
        let Some(name) = Name::find(word) else {
            let kind = if branches(word) {
                ProblemKind::Branching
            } else {
                ProblemKind::UnknownName
            };
            return slip(kind, word);
        };
        if control.has(name) {
            return slip(ProblemKind::Twice(name), word);
        }

        match name {
            Name::Clock(clock) if !is_after_semicolon => {
                slip(ProblemKind::ClockBeforeSemicolon(clock), word)
            }
            Name::Signal(signal) if is_after_semicolon => {
                slip(ProblemKind::SignalAfterSemicolon(signal), word)
            }
            Name::Clock(clock) => {
                control.set_pulse(clock, true);
                self.no_value(name, word)
            }
            Name::Signal(signal) => {
                control.set(signal, Some(self.value(signal, word)?));
                let is_memory = signal.largest().is_none();
                if is_memory && control.gives(Signal::MemRead) && control.gives(Signal::MemWrite) {
                    return slip(ProblemKind::ReadAndWrite, word);
                }
                Ok(())
            }
        }
    }

    fn no_value(&mut self, name: Name, word: &'s str) -> Result<(), Slip<'s>> {
        if self.tokens.take_mark('=').is_none() {
            return Ok(());
        }
        self.tokens.take_if(TokenKind::Number);
        slip(ProblemKind::TakesNoValue(name), self.tokens.since(word))
    }

    fn value(&mut self, signal: Signal, word: &'s str) -> Result<u8, Slip<'s>> {
        let Some(largest) = signal.largest() else {
            return self.no_value(Name::Signal(signal), word).map(|()| 1);
        };

        let has_equals = self.tokens.take_mark('=').is_some();
        let next = self.tokens.peek().map(|token| token.kind);
        if matches!(next, None | Some(TokenKind::Mark(',' | ';'))) {
            return slip(ProblemKind::NeedsValue(signal), self.tokens.since(word));
        }
        if !has_equals {
            return self.expected("`=`");
        }

        let text = self.operand()?;
        match decimal(text) {
            Some(value) if value <= largest => Ok(value),
            _ => slip(ProblemKind::BadValue(signal), text),
        }
    }

    /// A number, or a word that stands where one should.
    fn operand(&mut self) -> Result<&'s str, Slip<'s>> {
        let number = self.tokens.take_if(TokenKind::Number);
        match number.or_else(|| self.tokens.take_if(TokenKind::Word)) {
            Some(text) => Ok(text),
            None => self.expected("a number"),
        }
    }

    /// A whole line that starts with `UnitPre` or `UnitPost`.
    pub fn unit_line(&mut self) -> Vec<Condition> {
        self.tokens.take();
        if let Err(Slip { kind, text }) = self.mark(':', "`:`") {
            self.report(kind, text);
            self.tokens.take_if(TokenKind::Stray);
        }
        self.conditions()
    }

    /// What follows the colon of a Unit line.
    pub fn conditions(&mut self) -> Vec<Condition> {
        let mut conditions = Vec::new();
        while let Some(first) = self.tokens.peek() {
            let item = self.setting().and_then(|setting| {
                let span = self.source.span_of(self.tokens.since(first.text));
                conditions.push(Condition { setting, span });
                match self.tokens.peek() {
                    Some(next) if next.kind != TokenKind::Mark(',') => self.expected("`,`"),
                    _ => Ok(()),
                }
            });
            self.recover(item);
            self.tokens.take();
        }
        conditions
    }

    /// The whole text as what stands before an `=`. Memory is taken for a word.
    pub fn lone_field(mut self) -> Option<Field> {
        self.field().ok().filter(|_| self.tokens.peek().is_none())
    }

    fn field(&mut self) -> Result<Field, Slip<'s>> {
        let Some(word) = self.tokens.take_if(TokenKind::Word) else {
            return self.expected("a register, a flag or `Mem`");
        };
        match Register::find(word) {
            Some(register) => Ok(Field::Register(register)),
            None if word.eq_ignore_ascii_case("Mem") => Ok(Field::Word(self.address()?)),
            None => slip(ProblemKind::UnknownField, word),
        }
    }

    fn setting(&mut self) -> Result<Setting, Slip<'s>> {
        let mut field = self.field()?;
        self.mark('=', "`=`")?;
        let text = self.operand()?;
        let value = if field.is_flag() {
            decimal(text).map(u32::from)
        } else {
            hex(text)
        };
        let Some(value) = value.filter(|&value| value <= field.largest()) else {
            return slip(ProblemKind::BadSetting(field), text);
        };

        if let Field::Word(address) = field
            && text.len() <= "0x".len() + DIGITS_OF_A_BYTE
        {
            field = Field::Byte(address);
        }
        Ok(Setting { field, value })
    }

    fn address(&mut self) -> Result<Address, Slip<'s>> {
        self.mark('[', "`[`")?;
        let text = self.operand()?;
        let Some(address) = hex(text).and_then(|value| u16::try_from(value).ok()) else {
            return slip(ProblemKind::BadAddress, text);
        };
        self.mark(']', "`]`")?;
        Ok(Address(address))
    }
}

fn branches(word: &str) -> bool {
    word.eq_ignore_ascii_case("goto") || word.eq_ignore_ascii_case("if")
}

fn decimal(text: &str) -> Option<u8> {
    text.parse().ok()
}

fn hex(text: &str) -> Option<u32> {
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X"))?;
    u32::from_str_radix(digits, 16).ok()
}
