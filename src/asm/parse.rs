//! Lines to statements. A line with an error is left out, and parsing goes on.

use super::problem::{Problem, ProblemKind};
use super::statement::Fit;
use super::token::{Token, consumed, token};
use super::{Dot, Head, Literal, Statement};
use crate::diagnostic::{Source, Span};
use crate::isa::{Address, Extent, Instruction, Mnemonics, Mode};

/// The most characters in a symbol.
pub const LONGEST_SYMBOL: usize = 8;

/// A file may be millions of blank lines, so room is made in advance for no more than this.
const MOST_RESERVED: u32 = 4096;

pub struct Parsed {
    pub statements: Vec<Statement>,
    /// The labels of lines that have errors.
    pub stray_labels: Vec<Span>,
    /// The line of `.END`.
    pub end: Option<u32>,
}

impl Parsed {
    /// Nothing after `.END` is read.
    pub fn is_past_end(&self, line: u32) -> bool {
        self.end.is_some_and(|end| line > end)
    }

    /// The first line of the program that has a lone CR inside it.
    pub fn line_with_stray_cr(&self, source: &Source) -> Option<Span> {
        let line = source.stray_cr.filter(|&line| !self.is_past_end(line))?;
        Some(source.span_of(source.line(line)))
    }
}

pub fn parse(source: &Source, mnemonics: &Mnemonics, problems: &mut Vec<Problem>) -> Parsed {
    let mut parsed = Parsed {
        statements: Vec::with_capacity(source.line_count().min(MOST_RESERVED) as usize),
        stray_labels: Vec::new(),
        end: None,
    };

    for number in 1..=source.line_count() {
        let mut line = LineParser::new(source, mnemonics, number);
        match line.statement() {
            Ok(None) => {}
            Ok(Some(statement)) => {
                problems.extend(wide_character(source, &statement));
                parsed.statements.push(statement);
            }
            Err(problem) => {
                problems.push(problem);
                parsed.stray_labels.extend(line.label);
            }
        }

        // Even an `.END` with an error ends the program.
        if line.head == Some(Head::Dot(Dot::End)) {
            parsed.end = Some(number);
            break;
        }
    }

    if let Some(line) = parsed.line_with_stray_cr(source) {
        problems.push(ProblemKind::MixedLineEnds.at(line));
    }
    parsed
}

/// Warns of the first character in a constant that no byte can hold.
fn wide_character(source: &Source, statement: &Statement) -> Option<Problem> {
    let (value, span) = statement.operand.as_ref()?;
    if *value == Literal::Symbol {
        return None;
    }

    let wide = source.slice(*span).matches(|c: char| c > '\u{FF}').next()?;
    Some(ProblemKind::WideCharacter.at(source.span_of(wide)))
}

/// Reads `label: HEAD operand,mode ;comment` from left to right, and stops at the first error.
struct LineParser<'s> {
    source: &'s Source,
    mnemonics: &'s Mnemonics,
    number: u32,
    unread: &'s str,
    /// This and `head` are kept once read, because they count even if an error follows.
    label: Option<Span>,
    head: Option<Head>,
}

impl<'s> LineParser<'s> {
    fn new(source: &'s Source, mnemonics: &'s Mnemonics, number: u32) -> Self {
        Self {
            source,
            mnemonics,
            number,
            unread: source.line(number),
            label: None,
            head: None,
        }
    }

    /// A blank line, or one that is all comment, has none.
    fn statement(&mut self) -> Result<Option<Statement>, Problem> {
        let Some((head, mut span)) = self.label_and_head()? else {
            return Ok(None);
        };
        self.check_label(head, span)?;

        let mut operand = None;
        let mut value = 0;
        let mut mode = Mode::Immediate;
        if head.takes_operand() {
            let (literal, operand_span) = self.operand(head, span)?;
            value = literal.word().unwrap_or(0);
            operand = Some((literal, operand_span));
            span = span.to(operand_span);
            if let Head::Instruction(instruction) = head {
                mode = self.mode(instruction, &mut span)?;
            }
        }
        let comment = self.comment(head)?;

        Ok(Some(Statement {
            line: self.number,
            label: self.label,
            head,
            operand,
            mode,
            span,
            comment,
            extent: Extent::new(Address::ZERO, 0),
            value,
            definition: None,
        }))
    }

    fn label_and_head(&mut self) -> Result<Option<(Head, Span)>, Problem> {
        let mut next = self.token()?;
        if let Some((Token::Label, mut label)) = next {
            // Leave out the colon.
            label.end -= 1;
            self.label = Some(label);
            next = self.token()?;
        }

        let Some((token, span)) = next else {
            return match self.label {
                Some(label) => Err(ProblemKind::LabelAlone.at(label)),
                None => Ok(None),
            };
        };

        let word = self.source.slice(span);
        let head = match token {
            Token::Dot => Head::Dot(Dot::named(word).ok_or(ProblemKind::UnknownDot.at(span))?),
            Token::Value(Literal::Symbol) => {
                let Some(instruction) = self.mnemonics.find(word) else {
                    // It may be a label that lacks its colon.
                    self.label.get_or_insert(span);
                    return Err(ProblemKind::UnknownMnemonic.at(span));
                };
                Head::Instruction(instruction)
            }
            _ => return Err(ProblemKind::NotAStatement.at(span)),
        };
        self.head = Some(head);
        Ok(Some((head, span)))
    }

    fn check_label(&self, head: Head, head_span: Span) -> Result<(), Problem> {
        match (head, self.label) {
            (_, Some(label)) if self.is_too_long(label) => Err(ProblemKind::LongSymbol.at(label)),
            (Head::Dot(Dot::Align), Some(label)) => Err(ProblemKind::LabelOnAlign.at(label)),
            (Head::Dot(Dot::Equate), None) => Err(ProblemKind::EquateWithoutLabel.at(head_span)),
            _ => Ok(()),
        }
    }

    fn operand(&mut self, head: Head, head_span: Span) -> Result<(Literal, Span), Problem> {
        if let Some(comma) = self.comma_before_operand() {
            return Err(ProblemKind::CommaBeforeOperand(head).at(comma));
        }

        let (value, span) = match self.token()? {
            Some((Token::Value(value), span)) => (value, span),
            None | Some((Token::Mode(_), _)) => {
                return Err(ProblemKind::MissingOperand(head).at(head_span));
            }
            Some((_, span)) => return Err(ProblemKind::WrongOperand(head).at(span)),
        };
        if value == Literal::Symbol && self.is_too_long(span) {
            return Err(ProblemKind::LongSymbol.at(span));
        }

        match head.fit(&value) {
            Fit::Good => Ok((value, span)),
            Fit::WrongKind => Err(ProblemKind::WrongOperand(head).at(span)),
            Fit::OutOfRange => Err(ProblemKind::OutOfRange(head).at(span)),
            Fit::TooLong => Err(ProblemKind::LongString(head).at(span)),
        }
    }

    /// The first comma of `LDWA, 5` or `LDWA, x,d`. In `LDWA ,x` it is a mode's, and what is
    /// wrong is that the operand is missing.
    fn comma_before_operand(&self) -> Option<Span> {
        let next = self.unread.trim_start();
        let after_comma = next.strip_prefix(',')?;
        let Ok((after_value, Token::Value(_))) = token(after_comma.trim_start()) else {
            return None;
        };

        let reads_as_mode = token(next).is_ok();
        let has_mode_later = after_value.trim_start().starts_with(',');
        if reads_as_mode && !has_mode_later {
            return None;
        }
        Some(self.source.span_of(&next[..1]))
    }

    /// Reads the mode, if there is one, and stretches `span` over it.
    fn mode(
        &mut self,
        instruction: &'static Instruction,
        span: &mut Span,
    ) -> Result<Mode, Problem> {
        let next = self.unread.trim_start();
        if !next.starts_with(',') {
            // A branch or a call needs no mode. Other text here is for `comment` to report.
            if ends_statement(next) && !instruction.operation.jumps() {
                return Err(ProblemKind::MissingMode(instruction).at(*span));
            }
            return Ok(Mode::Immediate);
        }

        let allowed = self.mnemonics.modes(instruction);
        match self.token()? {
            Some((Token::Mode(mode), mode_span)) if allowed.contains(mode) => {
                *span = span.to(mode_span);
                Ok(mode)
            }
            Some((_, mode_span)) => Err(ProblemKind::IllegalMode(instruction).at(mode_span)),
            None => Err(ProblemKind::IllegalMode(instruction).at(*span)),
        }
    }

    /// Reads the rest of the line, which may hold only a comment.
    fn comment(&mut self, head: Head) -> Result<Option<Span>, Problem> {
        let rest = self.unread.trim();
        if rest.is_empty() {
            return Ok(None);
        }
        if rest.starts_with(';') {
            return Ok(Some(self.source.span_of(rest)));
        }

        let extra = rest.split(';').next().unwrap_or(rest).trim_end();
        let kind = if head.takes_operand() {
            ProblemKind::TrailingText(head)
        } else {
            ProblemKind::UnwantedOperand(head)
        };
        Err(kind.at(self.source.span_of(extra)))
    }

    /// The next token before the comment.
    fn token(&mut self) -> Result<Option<(Token, Span)>, Problem> {
        let start = self.unread.trim_start();
        if ends_statement(start) {
            return Ok(None);
        }

        let (after, token) =
            token(start).map_err(|bad| bad.kind.at(self.source.span_of(bad.text)))?;
        self.unread = after;
        Ok(Some((token, self.source.span_of(consumed(start, after)))))
    }

    fn is_too_long(&self, symbol: Span) -> bool {
        let mut characters = self.source.slice(symbol).chars();
        characters.nth(LONGEST_SYMBOL).is_some()
    }
}

/// Whether `rest`, which starts with no blank, holds at most a comment.
fn ends_statement(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with(';')
}
