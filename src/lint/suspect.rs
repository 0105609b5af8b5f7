//! What a lint answers with: a finding, and the things that it accounts for.

use super::Kind;
use super::facts::{Line, LineId, Routine, RoutineId};
use crate::diagnostic::{Diagnostic, Fix, Label, Severity};
use crate::flow::contents::Variable;
use crate::isa::{Address, Register};

/// Something that a finding accounts for. Later findings about the same thing are held back.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    Line(LineId),
    /// By the line that defines it.
    Symbol(LineId),
    /// A variable that is known only by its number.
    Address(Address),
    /// All that a routine does with the stack.
    Frame(RoutineId),
    Variable(Variable),
    /// That nothing has loaded this register.
    Unloaded(Register),
}

/// A finding that is not yet known to be the first about its mistake.
pub struct Suspect {
    pub at: LineId,
    pub kind: Kind,
    pub diagnostic: Diagnostic,
    pub topics: Vec<Topic>,
    /// Control goes astray here, so other code may only seem unreachable.
    pub diverts_control: bool,
    /// Almost any other mistake in its routine could lead to it.
    pub may_be_side_effect: bool,
    /// The routine that the line is in.
    pub routine: Option<RoutineId>,
    /// What its operand names.
    pub symbol: Option<Topic>,
}

impl Suspect {
    /// What is almost surely a mistake.
    pub fn warning(at: Line, kind: Kind, message: impl Into<String>) -> Self {
        let diagnostic = kind.diagnostic(Severity::Warning, message);
        Self {
            at: at.id(),
            kind,
            diagnostic: diagnostic.at(at.source(), at.span(), ""),
            topics: vec![Topic::Line(at.id())],
            diverts_control: false,
            may_be_side_effect: false,
            routine: at.routine().map(Routine::id),
            symbol: at.definition().map(|it| Topic::Symbol(it.id())),
        }
    }

    /// What may be a mistake.
    pub fn hint(at: Line, kind: Kind, message: impl Into<String>) -> Self {
        Self::warning(at, kind, message).only_a_hint_if(true)
    }

    pub fn only_a_hint_if(mut self, is_doubtful: bool) -> Self {
        if is_doubtful {
            self.diagnostic.severity = Severity::Hint;
        }
        self
    }

    pub fn is_hint(&self) -> bool {
        self.diagnostic.severity == Severity::Hint
    }

    /// Points at another line too, if there is one and it is not marked already.
    pub fn related<'f>(
        mut self,
        line: impl Into<Option<Line<'f>>>,
        text: impl Into<String>,
    ) -> Self {
        let Some(line) = line.into() else {
            return self;
        };

        let labels = &mut self.diagnostic.labels;
        if labels.iter().all(|label| label.span != line.span()) {
            labels.push(Label::new(line.source(), line.span(), text));
        }
        self
    }

    /// Points at the line that defines the operand of `user`.
    pub fn with_definition(self, user: Line) -> Self {
        let text = format!("`{}` is defined here", user.operand());
        self.related(user.definition(), text)
    }

    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.diagnostic.help.push(text.into());
        self
    }

    pub fn fix(mut self, fix: impl Into<Option<Fix>>) -> Self {
        self.diagnostic.fixes.extend(fix.into());
        self
    }

    /// Offers the fix only where it is sure to be what was meant.
    pub fn fix_if(self, is_sure: bool, fix: impl Into<Option<Fix>>) -> Self {
        if is_sure { self.fix(fix) } else { self }
    }

    pub fn covers(mut self, topic: impl Into<Option<Topic>>) -> Self {
        self.topics.extend(topic.into());
        self
    }

    pub fn covers_line<'f>(self, line: impl Into<Option<Line<'f>>>) -> Self {
        self.covers(line.into().map(|line| Topic::Line(line.id())))
    }

    /// Accounts for the other uses of its operand. Its fix then mends those that have the same
    /// mistake too.
    pub fn covers_symbol(self) -> Self {
        let symbol = self.symbol;
        self.covers(symbol)
    }

    /// The same, for an operand that is a number.
    pub fn covers_address(mut self, address: Address) -> Self {
        self.symbol = Some(Topic::Address(address));
        self.covers_symbol()
    }

    pub fn covers_symbol_defined_by<'f>(self, line: impl Into<Option<Line<'f>>>) -> Self {
        self.covers(line.into().map(|line| Topic::Symbol(line.id())))
    }

    /// Accounts for all that its routine does with the stack.
    pub fn covers_frame(self) -> Self {
        let frame = self.routine.map(Topic::Frame);
        self.covers(frame)
    }

    pub fn covers_frame_of<'f>(self, routine: impl Into<Option<Routine<'f>>>) -> Self {
        self.covers(routine.into().map(|routine| Topic::Frame(routine.id())))
    }

    /// Holds it back if another mistake is found in its routine, since that could well lead to it.
    pub fn unless_anything_else_is_wrong(mut self) -> Self {
        self.may_be_side_effect = true;
        self
    }

    /// Accounts for code that nothing seems to reach.
    pub fn covers_unreachable_code(mut self) -> Self {
        self.diverts_control = true;
        self
    }
}
