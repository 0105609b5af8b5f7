//! Text that is nearly Pep/9: habits from other languages, and files that are something else.

use std::sync::Arc;

use super::foreign::ForeignMnemonic;
use super::problem::{Problem, ProblemKind, Stage};
use super::resemblance::is_listing_row;
use super::token::is_name_char;
use super::{Program, fixes};
use crate::diagnostic::{Diagnostic, Source};
use crate::text::{LookAlike, excerpt, resembles_object};

const LISTING_HELP: &str = "keep only the statements: \
    delete the heading, the address and object code columns, and the symbol table";

/// One diagnostic for a file that is not source at all, in place of one for each of its lines.
pub fn in_file(source: &Arc<Source>, problems: &[Problem]) -> Option<Diagnostic> {
    // A file whose every line parses is source, whatever it looks like.
    let first = problems
        .iter()
        .find(|problem| problem.stage() == Stage::Line)?;
    if let Some(not_text) = source.not_text_error() {
        return Some(not_text);
    }

    let error = if resembles_object(source.text()) {
        Diagnostic::error("this is object code, not assembly source")
            .help("run it with `pep9 run`, or read it with `pep9 disasm`")
    } else if is_listing(source, problems) {
        Diagnostic::error("this is an assembler listing, not source").help(LISTING_HELP)
    } else {
        return None;
    };
    Some(error.coded("not-source").at(source, first.span, ""))
}

/// It has a listing's heading, or most of its problems are on rows of one.
fn is_listing(source: &Source, problems: &[Problem]) -> bool {
    if source.text().contains("Addr  code") {
        return true;
    }

    let is_on_row = |problem: &&Problem| is_listing_row(source.line_at(problem.span));
    problems.iter().filter(is_on_row).count() * 2 > problems.len()
}

/// A better diagnostic for `problem`, if its line shows a known habit.
pub fn in_line(program: &Program, problem: &Problem) -> Option<Diagnostic> {
    if !matches!(problem.stage(), Stage::Line | Stage::Undefined) {
        return None;
    }

    let line = FaultyLine::of(program, problem);
    let habit = line
        .conflict_marker()
        .or_else(|| line.listing_row())
        .or_else(|| line.look_alike())
        .or_else(|| line.foreign_comment())
        .or_else(|| line.hash_before_constant())
        .or_else(|| line.foreign_mnemonic())
        .or_else(|| line.bare_hex())?;

    let span = program.source.span_of(habit.text);
    let fix = habit.replacement.map(|text| fixes::write(span, text));
    let diagnostic = Diagnostic::error(habit.message)
        .coded(problem.code())
        .at(&program.source, span, "")
        .help(habit.help)
        .fix(fix);
    Some(diagnostic)
}

/// What to say of one habit.
struct Habit<'p> {
    /// The part of the source that shows it.
    text: &'p str,
    message: String,
    help: String,
    /// What to write in place of `text`, where that is clear.
    replacement: Option<String>,
}

/// The line of a problem, cut where the problem starts.
struct FaultyLine<'p> {
    program: &'p Program,
    problem: &'p Problem,
    whole: &'p str,
    before: &'p str,
    rest: &'p str,
    /// The whole word that the problem starts in, with any `@` or `$` that opens it.
    word: &'p str,
    after_word: &'p str,
}

impl<'p> FaultyLine<'p> {
    fn of(program: &'p Program, problem: &'p Problem) -> Self {
        let whole = program.source.line_at(problem.span);
        let column = problem.span.start - program.source.span_of(whole).start;
        let (before, rest) = whole.split_at(column as usize);

        let before_word = before.trim_end_matches(is_name_char);
        let after_word = rest
            .trim_start_matches(['@', '$'])
            .trim_start_matches(is_name_char);
        let word = &whole[before_word.len()..whole.len() - after_word.len()];

        Self {
            program,
            problem,
            whole,
            before,
            rest,
            word,
            after_word,
        }
    }

    /// Whether the problem is where the mnemonic goes: first on the line, or after the label.
    fn is_at_mnemonic(&self) -> bool {
        let before = self.before.trim_end();
        before.is_empty() || before.ends_with(':')
    }

    /// `<<<<<<< HEAD`
    fn conflict_marker(&self) -> Option<Habit<'p>> {
        let markers = ["<<<<<<<", "=======", ">>>>>>>", "|||||||"];
        if !markers.iter().any(|marker| self.whole.starts_with(marker)) {
            return None;
        }

        Some(Habit {
            text: self.whole,
            message: "this is a merge-conflict marker".into(),
            help: "keep one version of the lines and delete the markers".into(),
            replacement: None,
        })
    }

    /// `0003  C00001 LDWA 1,i`
    fn listing_row(&self) -> Option<Habit<'p>> {
        if !is_listing_row(self.whole) {
            return None;
        }

        Some(Habit {
            text: self.whole.trim(),
            message: "this line comes from an assembler listing".into(),
            help: LISTING_HELP.into(),
            replacement: None,
        })
    }

    /// `.ASCII “hi”`
    fn look_alike(&self) -> Option<Habit<'p>> {
        let (text, character) = self.find_look_alike()?;
        Some(Habit {
            text,
            message: character.message(text),
            help: character.help(),
            replacement: Some(character.plain.into()),
        })
    }

    /// Comments and strings may hold any character, so one is blamed only where it can be the
    /// cause.
    fn find_look_alike(&self) -> Option<(&'p str, LookAlike)> {
        let code = self.whole.split([';', '"']).next().unwrap_or_default();
        if let Some(invisible) = first_look_alike(code, str::is_empty) {
            return Some(invisible);
        }

        let is_fault_in_token = matches!(
            self.problem.kind,
            ProblemKind::StrayCharacter
                | ProblemKind::UnclosedString
                | ProblemKind::UnclosedCharacter
                | ProblemKind::TrailingText(_)
                | ProblemKind::UnwantedOperand(_)
        );
        // An odd space is a blank like any other to the parser.
        let faulty_text = self.program.source.slice(self.problem.span);
        if is_fault_in_token
            && let Some(found) = first_look_alike(faulty_text, |plain| plain != " ")
        {
            return Some(found);
        }

        // With a false colon, the problem is the label before it.
        first_look_alike(code, |plain| plain == ":")
    }

    /// `STOP // the end`
    fn foreign_comment(&self) -> Option<Habit<'p>> {
        let marks = ["//", "/*", "--", "#"];
        let mark = marks
            .into_iter()
            .find(|&mark| self.rest.starts_with(mark))?;

        let is_at_operand =
            !self.is_at_mnemonic() && self.problem.kind == ProblemKind::StrayCharacter;
        if mark == "#" && is_at_operand {
            return None;
        }

        Some(Habit {
            text: &self.rest[..mark.len()],
            message: format!("`{mark}` does not start a comment"),
            help: "a comment starts with `;`".into(),
            replacement: Some(";".into()),
        })
    }

    /// `LDWA #1`
    fn hash_before_constant(&self) -> Option<Habit<'p>> {
        if !self.rest.starts_with('#') {
            return None;
        }

        Some(Habit {
            text: &self.rest[..1],
            message: "`#` does not mark a constant".into(),
            help: "the mode does that, as in `LDWA 1,i`".into(),
            replacement: Some(String::new()),
        })
    }

    /// `LDA 1,i`
    fn foreign_mnemonic(&self) -> Option<Habit<'p>> {
        let is_label =
            self.problem.kind == ProblemKind::LabelAlone || self.after_word.starts_with(':');
        if !self.is_at_mnemonic() || is_label {
            return None;
        }

        let foreign = ForeignMnemonic::named(self.word)?;
        let word = excerpt(self.word);
        let equivalent = foreign.equivalent(&self.program.mnemonics);
        Some(Habit {
            text: self.word,
            message: format!("`{word}` belongs to {}, not Pep/9", foreign.machine),
            help: foreign.help(),
            replacement: equivalent.map(|instruction| instruction.mnemonic.into()),
        })
    }

    /// `STBA FC16,d`
    fn bare_hex(&self) -> Option<Habit<'p>> {
        let Self {
            program,
            problem,
            word,
            ..
        } = *self;
        if self.is_at_mnemonic() || program.symbol(word).is_some() {
            return None;
        }

        let digits = hex_digits(word, problem.kind)?;
        let message = match problem.kind {
            ProblemKind::Undefined => problem.message(&program.source, &program.mnemonics),
            _ => format!("`{word}` looks like hex without `0x`"),
        };
        Some(Habit {
            text: word,
            message,
            help: format!("a hex number starts with `0x`: write `0x{digits}`"),
            replacement: Some(format!("0x{digits}")),
        })
    }
}

/// The first look-alike in `text` whose plain form `is_wanted`.
fn first_look_alike(text: &str, is_wanted: fn(&str) -> bool) -> Option<(&str, LookAlike)> {
    let matches = |c| LookAlike::of(c).is_some_and(|found| is_wanted(found.plain));
    LookAlike::find(&text[text.find(matches)?..])
}

/// The digits of an operand such as `FC16`, `00FF`, `0FFh`, `$FF` or `xFF`.
fn hex_digits(word: &str, kind: ProblemKind) -> Option<&str> {
    /// Four, and the zero that other assemblers want before a letter.
    const MOST_DIGITS: usize = 5;

    let is_read_as_name = matches!(kind, ProblemKind::Undefined | ProblemKind::WrongOperand(_));
    let is_operand = is_read_as_name
        || matches!(
            kind,
            ProblemKind::TrailingText(_) | ProblemKind::StrayCharacter
        );
    if !is_operand {
        return None;
    }

    let digits = word
        .trim_start_matches(['$', 'x'])
        .trim_end_matches(['h', 'H']);
    let is_hex =
        (1..=MOST_DIGITS).contains(&digits.len()) && digits.chars().all(|c| c.is_ascii_hexdigit());
    let unprefixed = word.strip_prefix("0b").unwrap_or(word);
    let is_decimal_or_binary = unprefixed.chars().all(|c| c.is_ascii_digit());
    if !is_hex || is_decimal_or_binary {
        return None;
    }

    let starts_as_number = word.starts_with(|c: char| c.is_ascii_digit() || c == '$');
    let is_meant_as_hex = starts_as_number || (is_read_as_name && is_unlikely_name(digits));
    is_meant_as_hex.then_some(digits)
}

/// `FF` and `fc16` are hex, but `a1` and `add` are more likely symbols.
fn is_unlikely_name(digits: &str) -> bool {
    let is_upper_case = !digits.contains(|c: char| c.is_ascii_lowercase());
    let has_numeral = digits.contains(|c: char| c.is_ascii_digit());
    match digits.len() {
        2 => is_upper_case,
        4 => is_upper_case || has_numeral,
        _ => false,
    }
}
