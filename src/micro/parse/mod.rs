//! From a source to a [`Program`], with every error that it has.

mod comments;
mod line;
mod pieces;
mod problem;
mod token;

use std::cmp::Ordering;
use std::sync::Arc;

use comments::CommentedTests;
pub use line::{Content, LineParser, UnitSide};
pub use pieces::pieces;
pub use problem::Problem;
use problem::ProblemKind;
use token::{TokenKind, Tokens};

use super::Bus;
use super::implements::Claim;
use super::program::{ClaimComment, Condition, Cycle, Program, Test};
use super::signal::Name;
use super::state::Field;
use crate::diagnostic::{Diagnostic, Report, Severity, Source};

/// Each test runs every cycle, so without these the work could grow as the square of a file's size.
const MOST_TESTS: usize = 10_000;
const MOST_TEST_CYCLES: usize = 10_000_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Dialect {
    /// Without one, the bus follows from the signals.
    pub bus: Option<Bus>,
    /// For a file whose signals fit both.
    pub usual_bus: Bus,
    /// Read as Pep9Term does: a number cannot be indented, and a comment is only a comment.
    pub is_official: bool,
}

impl Dialect {
    pub fn on(bus: Option<Bus>) -> Self {
        Self {
            bus,
            ..Self::default()
        }
    }

    pub fn preferring(usual_bus: Bus) -> Self {
        Self {
            usual_bus,
            ..Self::default()
        }
    }
}

/// All that was understood of a source, and all that is wrong with it.
#[derive(Clone, Debug)]
pub struct Parsed {
    pub program: Program,
    /// In the order of the source.
    pub errors: Vec<Problem>,
    /// Why tests in comments were left out. To the official tools these lines are sound comments.
    pub unread_tests: Vec<Problem>,
}

pub fn parse(source: &Arc<Source>, dialect: Dialect) -> Parsed {
    let mut reader = Reader {
        source,
        dialect,
        errors: Vec::new(),
        cycles: Vec::new(),
        faulty_cycles: Vec::new(),
        live: Test::default(),
        commented: CommentedTests::default(),
        claim: None,
    };
    for number in 1..=source.line_count() {
        reader.read_line(number);
    }
    reader.finish()
}

/// A register, a flag, or the word at an address.
pub fn parse_field(text: &str) -> Option<Field> {
    let source = Source::new("", text);
    LineParser::new(&source, source.text(), &mut Vec::new()).lone_field()
}

/// The items of Unit lines, with or without their keyword. Their places are in `text`.
pub fn parse_conditions(text: &str, side: UnitSide) -> Result<Vec<Condition>, Box<Diagnostic>> {
    let source = Source::new("", text);
    let (mut conditions, mut problems) = (Vec::new(), Vec::new());
    for line in source.text().lines() {
        let mut parser = LineParser::new(&source, line, &mut problems);
        if UnitSide::opening(Tokens::new(line)) == Some(side) {
            conditions.extend(parser.unit_line());
        } else {
            conditions.extend(parser.conditions());
        }
    }

    match problems.first() {
        Some(problem) => Err(Box::new(problem.diagnostic(&source))),
        None => Ok(conditions),
    }
}

impl Parsed {
    pub fn report(&self) -> Report {
        let source = &self.program.source;
        match source.not_text_error() {
            Some(error) if !self.errors.is_empty() => error.into(),
            _ => Report::of(&self.errors, |problem| problem.diagnostic(source)),
        }
    }

    /// A hint for each test in comments that cannot be run.
    pub fn hints(&self) -> impl Iterator<Item = Diagnostic> {
        let source = &self.program.source;
        self.unread_tests.iter().map(|problem| {
            let mut hint = problem.diagnostic(source).coded("unread-test");
            hint.severity = Severity::Hint;
            hint.note("so the test in these comments is not run")
        })
    }

    pub fn first_error_line(&self) -> Option<u32> {
        let first = self.errors.first()?;
        Some(self.program.source.line_number(first.span))
    }

    /// The program, or else its errors.
    pub fn finish(self) -> Result<Program, Report> {
        if self.errors.is_empty() {
            Ok(self.program)
        } else {
            Err(self.report())
        }
    }
}

struct Reader<'s> {
    source: &'s Arc<Source>,
    dialect: Dialect,
    errors: Vec<Problem>,
    cycles: Vec<Cycle>,
    /// They still say which bus is meant.
    faulty_cycles: Vec<Cycle>,
    live: Test,
    commented: CommentedTests,
    claim: Option<ClaimComment>,
}

impl Reader<'_> {
    fn report(&mut self, kind: ProblemKind, text: &str) {
        let span = self.source.span_of(text);
        self.errors.push(Problem { kind, span });
    }

    fn read_line(&mut self, number: u32) {
        let (source, earlier_errors) = (self.source, self.errors.len());
        let text = source.line(number);
        let line = LineParser::line(source, text, &mut self.errors);
        if let Some(indented) = line.number.filter(|&it| !text.starts_with(it))
            && self.dialect.is_official
        {
            self.report(ProblemKind::IndentedNumber, indented);
        }
        // The lines around a stray CR have been joined, so a comment may have swallowed a cycle.
        if source.stray_cr == Some(number) && !source.ends_lines_with_cr {
            self.report(ProblemKind::MixedLineEnds, text);
        }

        let has_error = self.errors.len() > earlier_errors;
        match line.content {
            Content::Nothing => return self.read_comment(number, line.comment),
            Content::Cycle(cycle) if has_error => self.faulty_cycles.push(cycle),
            Content::Cycle(cycle) => self.cycles.push(cycle),
            Content::Unit(UnitSide::Pre, conditions) => self.live.pre.extend(conditions),
            Content::Unit(UnitSide::Post, conditions) => self.live.post.extend(conditions),
        }
        self.commented.add_live_line();
    }

    fn read_comment(&mut self, line: u32, comment: Option<&str>) {
        let Some(comment) = comment.filter(|_| !self.dialect.is_official) else {
            return;
        };
        let text = comment.trim_start_matches('/').trim();
        self.commented.add_comment(self.source, line, text);

        let is_before_cycles = self.cycles.is_empty() && self.faulty_cycles.is_empty();
        if is_before_cycles && self.claim.is_none() {
            let span = self.source.span_of(text);
            self.claim = Claim::in_comment(text).map(|claim| ClaimComment { claim, span });
        }
    }

    fn finish(mut self) -> Parsed {
        let bus = self.dialect.bus.unwrap_or_else(|| self.likely_bus());
        self.reject_other_bus(bus);

        let (commented, unread_tests) = self.commented.finish();
        let most_tests = MOST_TESTS.min(MOST_TEST_CYCLES / self.cycles.len().max(1));
        if let Some(span) = commented.get(most_tests).and_then(Test::span) {
            let kind = ProblemKind::TooManyTests;
            self.errors.push(Problem { kind, span });
        }
        self.errors.sort_by_key(|problem| problem.span.start);

        Parsed {
            program: Program {
                source: self.source.clone(),
                bus,
                cycles: self.cycles,
                live: self.live,
                commented,
                claim: self.claim,
            },
            errors: self.errors,
            unread_tests,
        }
    }

    /// The bus that most of the names belong to, so that one slip gives one error.
    fn likely_bus(&self) -> Bus {
        let names_on = |bus: Bus| -> usize {
            let cycles = self.cycles.iter().chain(&self.faulty_cycles);
            cycles.map(|cycle| names_only_on(bus, cycle).count()).sum()
        };
        match names_on(Bus::OneByte).cmp(&names_on(Bus::TwoByte)) {
            Ordering::Greater => Bus::OneByte,
            Ordering::Less => Bus::TwoByte,
            Ordering::Equal => self.dialect.usual_bus,
        }
    }

    fn reject_other_bus(&mut self, bus: Bus) {
        let other = match bus {
            Bus::OneByte => Bus::TwoByte,
            Bus::TwoByte => Bus::OneByte,
        };
        for cycle in self.cycles.iter().chain(&self.faulty_cycles) {
            let text = self.source.slice(cycle.span);
            for name in names_only_on(other, cycle) {
                let span = self.source.span_of(find_item(text, name).unwrap_or(text));
                let kind = ProblemKind::OtherBus(other);
                self.errors.push(Problem { kind, span });
            }
        }
        self.cycles
            .retain(|cycle| names_only_on(other, cycle).next().is_none());
    }
}

fn names_only_on(bus: Bus, cycle: &Cycle) -> impl Iterator<Item = Name> {
    Name::all().filter(move |&name| name.only_on() == Some(bus) && cycle.control.has(name))
}

/// `name` with its value, in the text of a cycle.
pub fn find_item(cycle: &str, name: Name) -> Option<&str> {
    let mut tokens = Tokens::new(cycle);
    loop {
        let word = tokens.take()?.text;
        if word.eq_ignore_ascii_case(name.text()) {
            tokens.take_mark('=');
            tokens.take_if(TokenKind::Number);
            return Some(tokens.since(word));
        }
    }
}
