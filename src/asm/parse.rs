//! Lines to statements. A line with an error is left out, and parsing goes on.

use super::problem::{Kind, Problem};
use super::statement::Fit;
use super::token::{BadToken, Token, token};
use super::{Dot, Head, Literal, Statement};
use crate::diagnostic::{Source, Span};
use crate::isa::{Address, Extent, Mnemonics, Mode};

pub const LONGEST_SYMBOL: usize = 8;

pub struct Parsed {
    pub statements: Vec<Statement>,
    pub stray_labels: Vec<Span>,
    /// The line of `.END`.
    pub end: Option<u32>,
}

pub fn parse(source: &Source, mnemonics: &Mnemonics, problems: &mut Vec<Problem>) -> Parsed {
    let statements = Vec::with_capacity(source.line_count().min(4096) as usize);
    let mut parsed = Parsed {
        statements,
        stray_labels: Vec::new(),
        end: None,
    };
    for number in 1..=source.line_count() {
        let mut line = Line {
            source,
            mnemonics,
            number,
            unread: source.line(number),
            label: None,
            head: None,
        };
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
        if line.head == Some(Head::Dot(Dot::End)) {
            parsed.end = Some(number);
            break;
        }
    }
    let stray_cr = source
        .stray_cr
        .filter(|&line| parsed.end.is_none_or(|end| line <= end));
    problems.extend(stray_cr.map(|line| Kind::MixedLineEnds.at(source.span_of(source.line(line)))));
    parsed
}

fn wide_character(source: &Source, statement: &Statement) -> Option<Problem> {
    let (_, span) = statement
        .operand
        .as_ref()
        .filter(|(value, _)| *value != Literal::Symbol)?;
    let wide = source.slice(*span).matches(|c: char| c > '\u{FF}').next()?;
    Some(Kind::WideCharacter.at(source.span_of(wide)))
}

struct Line<'s> {
    source: &'s Source,
    mnemonics: &'s Mnemonics,
    number: u32,
    unread: &'s str,
    label: Option<Span>,
    head: Option<Head>,
}

impl Line<'_> {
    fn statement(&mut self) -> Result<Option<Statement>, Problem> {
        let Some((head, mut span)) = self.label_and_head()? else {
            return Ok(None);
        };
        match (head, self.label) {
            (_, Some(label)) if self.is_too_long(label) => return Err(Kind::LongSymbol.at(label)),
            (Head::Dot(Dot::Align), Some(label)) => return Err(Kind::LabelOnAlign.at(label)),
            (Head::Dot(Dot::Equate), None) => return Err(Kind::EquateWithoutLabel.at(span)),
            _ => {}
        }
        let operand = head
            .takes_operand()
            .then(|| self.operand(head, span))
            .transpose()?;
        let mut mode = Mode::Immediate;
        if let Some((_, operand_span)) = operand {
            span = span.to(operand_span);
            mode = self.mode(head, &mut span)?;
        }
        let comment = self.comment(head)?;
        let value = operand
            .as_ref()
            .and_then(|(value, _)| value.word())
            .unwrap_or(0);
        let extent = Extent::new(Address::ZERO, 0);
        Ok(Some(Statement {
            line: self.number,
            label: self.label,
            head,
            operand,
            mode,
            span,
            comment,
            extent,
            value,
            definition: None,
        }))
    }

    fn label_and_head(&mut self) -> Result<Option<(Head, Span)>, Problem> {
        let mut next = self.token()?;
        if let Some((Token::Label, span)) = next {
            self.label = Some(Span {
                end: span.end - 1,
                ..span
            });
            next = self.token()?;
        }
        let Some((token, span)) = next else {
            return self
                .label
                .map_or(Ok(None), |label| Err(Kind::LabelAlone.at(label)));
        };
        let word = self.source.slice(span);
        let head = match token {
            Token::Dot => Head::Dot(Dot::named(word).ok_or(Kind::UnknownDot.at(span))?),
            Token::Value(Literal::Symbol) => {
                Head::Instruction(self.mnemonics.find(word).ok_or_else(|| {
                    // It may be a label that lacks its colon.
                    self.label.get_or_insert(span);
                    Kind::UnknownMnemonic.at(span)
                })?)
            }
            _ => return Err(Kind::NotAStatement.at(span)),
        };
        self.head = Some(head);
        Ok(Some((head, span)))
    }

    fn operand(&mut self, head: Head, head_span: Span) -> Result<(Literal, Span), Problem> {
        if let Some(rest) = self.unread.trim_start().strip_prefix(',')
            && let Ok((after, Token::Value(_))) = token(rest.trim_start())
            && (after.trim_start().starts_with(',') || token(self.unread.trim_start()).is_err())
        {
            return Err(Kind::CommaBeforeOperand(head)
                .at(self.source.span_of(&self.unread.trim_start()[..1])));
        }
        match self.token()? {
            Some((Token::Value(Literal::Symbol), span)) if self.is_too_long(span) => {
                Err(Kind::LongSymbol.at(span))
            }
            Some((Token::Value(value), span)) => match head.fit(&value) {
                Fit::Good => Ok((value, span)),
                Fit::WrongKind => Err(Kind::WrongOperand(head).at(span)),
                Fit::OutOfRange => Err(Kind::OutOfRange(head).at(span)),
                Fit::TooLong => Err(Kind::LongString(head).at(span)),
            },
            None | Some((Token::Mode(_), _)) => Err(Kind::MissingOperand(head).at(head_span)),
            Some((_, span)) => Err(Kind::WrongOperand(head).at(span)),
        }
    }

    /// Reads the mode, if there is one, and stretches `span` over it.
    fn mode(&mut self, head: Head, span: &mut Span) -> Result<Mode, Problem> {
        let Head::Instruction(instruction) = head else {
            return Ok(Mode::Immediate);
        };
        let next = self.unread.trim_start();
        if !next.starts_with(',') {
            let is_complete = next.is_empty() || next.starts_with(';');
            let is_needed = is_complete && !instruction.operation.jumps();
            return if is_needed {
                Err(Kind::MissingMode(instruction).at(*span))
            } else {
                Ok(Mode::Immediate)
            };
        }
        match self.token()? {
            Some((Token::Mode(mode), mode_span))
                if self.mnemonics.modes(instruction).contains(mode) =>
            {
                *span = span.to(mode_span);
                Ok(mode)
            }
            other => Err(Kind::IllegalMode(instruction).at(other.map_or(*span, |(_, span)| span))),
        }
    }

    fn comment(&mut self, head: Head) -> Result<Option<Span>, Problem> {
        let rest = self.unread.trim();
        if rest.is_empty() || rest.starts_with(';') {
            return Ok((!rest.is_empty()).then(|| self.source.span_of(rest)));
        }
        let extra = self
            .source
            .span_of(rest.split(';').next().unwrap_or(rest).trim_end());
        Err(if head.takes_operand() {
            Kind::TrailingText(head)
        } else {
            Kind::UnwantedOperand(head)
        }
        .at(extra))
    }

    /// The next token before the comment.
    fn token(&mut self) -> Result<Option<(Token, Span)>, Problem> {
        let start = self.unread.trim_start();
        if start.is_empty() || start.starts_with(';') {
            return Ok(None);
        }
        let (after, token) =
            token(start).map_err(|BadToken(kind, text)| kind.at(self.source.span_of(text)))?;
        self.unread = after;
        Ok(Some((
            token,
            self.source.span_of(&start[..start.len() - after.len()]),
        )))
    }

    fn is_too_long(&self, symbol: Span) -> bool {
        self.source
            .slice(symbol)
            .chars()
            .nth(LONGEST_SYMBOL)
            .is_some()
    }
}
