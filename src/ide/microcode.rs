//! What an editor asks about microcode.

use std::sync::Arc;

use crate::asm::Class;
use crate::diagnostic::{Diagnostic, Edit, MOST_SHOWN, Severity, Source, Span};
use crate::micro::{
    self, Bus, CheckOptions, Dialect, Mistake, Name, Parsed, Quirks, Register, Signal, TestRun,
    named_by,
};

/// What an editor's settings say about microcode.
#[derive(Default)]
pub struct MicroOptions {
    /// For a file whose signals fit both.
    pub bus: Bus,
    pub quirks: Quirks,
    pub allowed: Vec<Mistake>,
}

pub struct MicroDocument {
    parsed: Parsed,
}

/// One way to finish a word.
pub struct MicroOffer {
    pub text: String,
    pub detail: String,
}

fn offer(text: impl ToString, detail: impl ToString) -> MicroOffer {
    MicroOffer {
        text: text.to_string(),
        detail: detail.to_string(),
    }
}

fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric()
}

impl MicroDocument {
    pub fn open(source: &Arc<Source>, options: &MicroOptions) -> Self {
        Self {
            parsed: micro::parse(source, Dialect::preferring(options.bus)),
        }
    }

    pub fn source(&self) -> &Source {
        &self.parsed.program.source
    }

    /// What `check` finds, and each expectation of the file's tests that does not hold.
    pub fn diagnostics(&self, options: &MicroOptions) -> Vec<Diagnostic> {
        let wanted = CheckOptions {
            claim: None,
            allowed: options.allowed.clone(),
        };
        let checked = micro::check(&self.parsed, &wanted);
        let mut diagnostics = checked.unwrap_or_default().report.shown;
        if diagnostics.iter().any(|it| it.severity == Severity::Error) {
            return diagnostics;
        }

        let program = &self.parsed.program;
        let mut failures = Vec::new();
        for test in program.tests() {
            let run = TestRun::of(program, test, options.quirks);
            failures.extend(run.diagnostics(program).take(MOST_SHOWN - failures.len()));
        }
        diagnostics.extend(failures.into_iter().map(|failure| Diagnostic {
            severity: Severity::Warning,
            ..failure
        }));
        diagnostics
    }

    /// What has a colour, each with the number of its line.
    pub fn pieces(&self) -> impl Iterator<Item = (u32, Class, &str)> {
        (1..=self.source().line_count()).flat_map(|line| {
            let pieces = micro::pieces(self.source().line(line)).into_iter();
            pieces.map(move |(class, text)| (line, class, text))
        })
    }

    /// On a cycle: what it does, and then what the signal under the cursor is for.
    pub fn hover(&self, offset: u32) -> Option<(Span, String)> {
        let program = &self.parsed.program;
        let index = program.cycle_from_line(self.source().line_number(Span::at(offset)))?;
        let cycle = &program.cycles[index];
        let is_at = |span: Span| (span.start..=span.end).contains(&offset);
        if !is_at(cycle.span) {
            return None;
        }
        let meaning = format!(
            "Cycle {}\n{}",
            index + 1,
            program.meaning_of(index).join("\n")
        );

        let mut names = Name::all().filter(|&name| cycle.control.has(name));
        let Some(name) = names.find(|&name| is_at(program.span_of(index, name))) else {
            return Some((cycle.span, meaning));
        };
        let mut text = format!("{meaning}\n\n{} {}.", name.text(), name.summary());
        if let Name::Signal(signal) = name
            && let Some(named) = cycle
                .control
                .get(signal)
                .and_then(|it| named_by(signal, it))
        {
            text += &format!("\n{} is {named}.", cycle.control.spelling(signal));
        }
        Some((program.span_of(index, name), text))
    }

    /// The word at `offset`, and what may take its place.
    pub fn complete(&self, offset: u32) -> (Span, Vec<MicroOffer>) {
        let source = self.source();
        let (earlier, later) = source
            .text()
            .split_at_checked(offset as usize)
            .unwrap_or_default();
        let start = earlier.trim_end_matches(is_word_char).len();
        let end = source.text().len() - later.trim_start_matches(is_word_char).len();

        let before_word = earlier[..start].rsplit('\n').next().unwrap_or_default();
        let offers = self.offers(&before_word.replace([' ', '\t'], "").to_ascii_lowercase());
        ((start..end.max(start)).into(), offers)
    }

    /// `before` is the line up to the word, in lower case and without blanks.
    fn offers(&self, before: &str) -> Vec<MicroOffer> {
        if before.contains("//") {
            return Vec::new();
        }
        if before.contains(':') {
            return fields_of_unit_line(before);
        }

        let items: Vec<&str> = before.split([',', ';', '.', '=']).collect();
        if let Some(stem) = before.strip_suffix('=') {
            let last = stem.rsplit([',', ';', '.']).next().unwrap_or_default();
            return match Name::find(last) {
                Some(Name::Signal(signal)) => values_of(signal),
                _ => Vec::new(),
            };
        }

        // Until a signal settles the bus, those of both are offered.
        let is_settled = !self.parsed.program.fits_both_buses();
        let fits = |name: &Name| {
            let is_on_bus = name
                .only_on()
                .is_none_or(|it| it == self.parsed.program.bus);
            let is_on_this_side = matches!(name, Name::Clock(_)) == before.contains(';');
            let is_given = items.iter().any(|it| it.eq_ignore_ascii_case(name.text()));
            (is_on_bus || !is_settled) && is_on_this_side && !is_given
        };

        let names = Name::all().filter(fits);
        let mut offers: Vec<_> = names
            .map(|name| offer(name.text(), name.summary()))
            .collect();
        if before.is_empty() {
            offers.push(offer("UnitPre:", "the state that a test starts from"));
            offers.push(offer("UnitPost:", "the state that must follow"));
        }
        offers
    }

    /// An edit for each line that changes. A file with errors is left as it is.
    pub fn format(&self) -> Vec<Edit> {
        let source = self.source();
        let formatted = micro::format(&source.name, source.text()).unwrap_or_default();
        let lines = source.text().lines().zip(formatted.lines());
        let edit = |(old, new): (&str, &str)| Edit {
            span: source.span_of(old),
            text: new.into(),
        };
        lines.filter(|(old, new)| old != new).map(edit).collect()
    }
}

fn fields_of_unit_line(before: &str) -> Vec<MicroOffer> {
    if !before.ends_with([':', ',']) {
        return Vec::new();
    }
    let register = |it: Register| offer(it, if it.is_flag() { "0 or 1" } else { "in hex" });
    let mut offers = Vec::from(Register::ALL.map(register));
    offers.push(offer("Mem", "as in Mem[0x0012]=0x26D1"));
    offers
}

fn values_of(signal: Signal) -> Vec<MicroOffer> {
    let values = signal.largest().into_iter().flat_map(|largest| 0..=largest);
    let detail = |value: u8| named_by(signal, value).unwrap_or_else(|| signal.summary().into());
    values.map(|value| offer(value, detail(value))).collect()
}
