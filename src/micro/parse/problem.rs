//! What can be wrong with the text of microcode, and the words for it.

use std::sync::Arc;

use super::{MOST_TEST_CYCLES, MOST_TESTS};
use crate::diagnostic::{Diagnostic, Fix, Source, Span};
use crate::micro::Bus;
use crate::micro::signal::{Clock, Name, Signal};
use crate::micro::state::{Field, Register};
use crate::text::{LookAlike, excerpt, nearest};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// Something else stands where this was expected.
    Expected(&'static str),
    UnknownName,
    UnknownField,
    Branching,
    NumberWithoutDot,
    IndentedNumber,
    Twice(Name),
    ClockBeforeSemicolon(Clock),
    SignalAfterSemicolon(Signal),
    SecondSemicolon,
    CommaBeforeSemicolon,
    NoSignals,
    ReadAndWrite,
    NeedsValue(Signal),
    TakesNoValue(Name),
    BadValue(Signal),
    BadAddress,
    BadSetting(Field),
    /// The name belongs to this bus, and the file is for the other.
    OtherBus(Bus),
    MixedLineEnds,
    TooManyTests,
}

/// It is small, because a file may have millions. Only those that are shown become diagnostics.
#[derive(Clone, Copy, Debug)]
pub struct Problem {
    pub kind: ProblemKind,
    pub span: Span,
}

impl Problem {
    pub fn message(self, source: &Source) -> String {
        use ProblemKind::*;
        let part = source.slice(self.span);
        if let Some((character, look_alike)) = self.look_alike(source) {
            return look_alike.message(character);
        }

        let text = excerpt(part);
        match self.kind {
            Expected(what) if part.is_empty() => format!("expected {what} here"),
            Expected(what) => format!("expected {what}, but found `{text}`"),
            UnknownName => format!("`{text}` is not a signal or a clock"),
            UnknownField => format!("`{text}` is not a register, a flag or `Mem`"),
            Branching => "labels, `goto` and `if` belong to Pep9Micro".into(),
            NumberWithoutDot => "the number of a cycle needs a dot after it".into(),
            IndentedNumber => "the number of a cycle must start its line".into(),
            Twice(name) => format!("{} is given twice in this cycle", name.text()),
            ClockBeforeSemicolon(clock) => {
                format!("{clock} is a clock, so it belongs after the semicolon")
            }
            SignalAfterSemicolon(signal) => {
                format!("{signal} is a signal, so it belongs before the semicolon")
            }
            SecondSemicolon => "a cycle has only one semicolon".into(),
            CommaBeforeSemicolon => "a comma cannot stand before the semicolon".into(),
            NoSignals => "there is no signal before the semicolon".into(),
            ReadAndWrite => "one cycle cannot have both MemRead and MemWrite".into(),
            NeedsValue(signal) => format!("{signal} needs a value, {}", range_of(signal)),
            TakesNoValue(name) => format!("{} takes no value", name.text()),
            BadValue(signal) => format!("{signal} is {}, not `{text}`", range_of(signal)),
            BadAddress => format!("an address is 0x0000 to 0xFFFF, in hex, not `{text}`"),
            BadSetting(field) if field.is_flag() => format!("{field} is 0 or 1, not `{text}`"),
            BadSetting(field) => {
                let [least, most] = [0, field.largest()].map(|value| field.show(value));
                format!("{field} is {least} to {most}, in hex, not `{text}`")
            }
            OtherBus(bus) => format!("`{text}` belongs to {bus}"),
            MixedLineEnds => {
                "this line has a CR inside it, so the file seems to mix kinds of line end".into()
            }
            TooManyTests => format!(
                "the file has too many tests: the limit is {MOST_TESTS}, and {MOST_TEST_CYCLES} cycles for all of them together"
            ),
        }
    }

    pub fn diagnostic(self, source: &Arc<Source>) -> Diagnostic {
        use ProblemKind::*;
        let error = Diagnostic::error(self.message(source))
            .coded("syntax")
            .at(source, self.span, "");
        if let Some((character, look_alike)) = self.look_alike(source) {
            let span = source.span_of(character);
            let fix = Fix::replace("Use the plain character", span, look_alike.plain);
            return error.help(look_alike.help()).fix(fix);
        }

        match self.kind {
            UnknownName => {
                let names = Name::all().map(Name::text).chain(["UnitPre", "UnitPost"]);
                self.suggest(error, source, names)
            }
            UnknownField => {
                let names = Register::ALL.map(|register| register.name);
                self.suggest(error, source, names.into_iter().chain(["Mem"]))
            }
            Branching => error.help("here the lines run once, from top to bottom"),
            CommaBeforeSemicolon => error.fix(Fix::replace("Remove the comma", self.span, "")),
            NoSignals | SecondSemicolon => error.help("a comment starts with `//`"),
            OtherBus(Bus::OneByte) => error.note(
                "this file is for the two-byte bus, which has MDREMux, MDROMux, MDRECk and MDROCk",
            ),
            OtherBus(Bus::TwoByte) => {
                error.note("this file is for the one-byte bus, which has MDRMux and MDRCk")
            }
            MixedLineEnds => error.help("save it with one kind"),
            _ => error,
        }
    }

    fn look_alike(self, source: &Source) -> Option<(&str, LookAlike)> {
        let is_one_token = matches!(self.kind, ProblemKind::Expected(_));
        LookAlike::find(source.slice(self.span)).filter(|_| is_one_token)
    }

    fn suggest(
        self,
        error: Diagnostic,
        source: &Source,
        names: impl Iterator<Item = &'static str>,
    ) -> Diagnostic {
        let Some(name) = nearest(source.slice(self.span), names) else {
            return error;
        };
        let fix = Fix::replace(format!("Change to {name}"), self.span, name);
        error.help(format!("did you mean `{name}`?")).fix(fix)
    }
}

fn range_of(signal: Signal) -> String {
    match signal.largest() {
        Some(largest @ 2..) => format!("0 to {largest}, in decimal"),
        _ => "0 or 1".into(),
    }
}
