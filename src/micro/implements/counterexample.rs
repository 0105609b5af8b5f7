//! A state on which microcode differs from its instruction, as a Unit test.

use super::Claim;
use super::shrink::intricacy;
use super::trial::Difference;
use crate::diagnostic::{Diagnostic, Fix, Severity, Span};
use crate::isa::Operation;
use crate::micro::program::Condition;
use crate::micro::state::{Field, Location, Register, Setting};
use crate::micro::wording::listed;
use crate::micro::{Mistake, Program, Quirks, Test, TestRun};

#[derive(Clone, Debug)]
pub struct Counterexample {
    pub claim: Claim,
    /// Its conditions have no place in any source.
    pub test: Test,
    pub run: TestRun,
}

/// The order of preference among counterexamples, field by field. Lower is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    is_ours_alone: bool,
    settings: usize,
    intricacy: usize,
}

impl Counterexample {
    pub fn new(program: &Program, claim: Claim, difference: &Difference) -> Self {
        let start = &difference.start;
        let is_set = |it: &Setting| it.value != 0 || it.field == Field::Register(Register::IR);
        let pre = start.fields().map(|it| start.setting(it)).filter(is_set);
        let unplaced = |setting: Setting| Condition {
            setting,
            span: Span::default(),
        };

        let test = Test {
            pre: pre.map(unplaced).collect(),
            post: difference.expected.iter().copied().map(unplaced).collect(),
        };
        let run = TestRun::of(program, &test, Quirks::NONE);
        Self { claim, test, run }
    }

    pub fn size(&self, program: &Program) -> Size {
        let passes_officially = TestRun::of(program, &self.test, Quirks::ALL).holds();
        let locations = self
            .test
            .pre
            .iter()
            .flat_map(|it| it.setting.field.locations());
        Size {
            is_ours_alone: passes_officially || self.sets_mdre_or_mdro(),
            settings: self.test.pre.len(),
            intricacy: locations.map(|it| intricacy(self.run.start.get(it))).sum(),
        }
    }

    /// The official tools cannot.
    fn sets_mdre_or_mdro(&self) -> bool {
        let fields = [Register::MDRE, Register::MDRO].map(Field::Register);
        self.test
            .pre
            .iter()
            .any(|it| fields.contains(&it.setting.field))
    }

    /// The `UnitPre:` line and the `UnitPost:` line.
    pub fn lines(&self) -> [String; 2] {
        let list = |conditions: &[Condition]| Setting::list(conditions.iter().map(|it| it.setting));
        [
            format!("UnitPre: {}", list(&self.test.pre)),
            format!("UnitPost: {}", list(&self.test.post)),
        ]
    }

    /// What goes wrong, on one line.
    pub fn summary(&self, program: &Program) -> String {
        match self.run.crash {
            Some(crash) => crash.summary(program),
            None => self
                .run
                .mismatches
                .first()
                .map(|it| it.summary())
                .unwrap_or_default(),
        }
    }

    /// `comment` is where the file names the instruction, if it does.
    pub fn diagnostic(&self, program: &Program, comment: Option<Span>) -> Diagnostic {
        let message = format!("this is not {}: {}", self.claim, self.summary(program));
        let mut warning = Mistake::DiffersFromInstruction.diagnostic(Severity::Warning, message);
        let source = &program.source;
        if let Some(crash) = self.run.crash {
            warning = warning.at(source, program.cycles[crash.moment.cycle].span, "");
        } else if let Some(first) = self.run.mismatches.first() {
            warning = first.blame(warning, program);
        }
        if warning.labels.is_empty() {
            let last_cycle = program.cycles.last().map(|cycle| cycle.span);
            warning = warning.at(source, comment.or(last_cycle).unwrap_or_default(), "");
        }

        warning.notes.extend(self.notes(program));
        let [pre, post] = self.lines();
        warning
            .help(format!(
                "this test shows it; all that it leaves out starts at 0\n{pre}\n{post}"
            ))
            .fix(self.insertion(program))
    }

    fn notes(&self, program: &Program) -> Vec<String> {
        let mut notes = Vec::new();
        if let [_, others @ ..] = self.run.mismatches.as_slice()
            && !others.is_empty()
        {
            let fields = listed(others.iter().map(|it| it.expected.setting.field));
            notes.push(format!("also wrong: {fields}"));
        }

        let is_x = |location: Location| matches!(location, Location::Cpu(slot) if slot.register() == Some(Register::X));
        let is_trap = matches!(self.claim.instruction.operation, Operation::Trap(_));
        if is_trap && self.run.mismatches.iter().any(|it| is_x(it.location)) {
            notes.push("a trap clears X after it has saved it".into());
        }

        if self.sets_mdre_or_mdro() {
            notes.push("Pep9CPU cannot set MDRE or MDRO in a Unit line".into());
        } else if TestRun::of(program, &self.test, Quirks::ALL).holds() {
            notes.extend(self.run.quirk_note(program, &self.test));
        }
        notes
    }

    /// Adds the test at the end. Beside live Unit lines it goes into comments, where it is a test of its own.
    fn insertion(&self, program: &Program) -> Fix {
        let text = program.source.text();
        let prefix = if program.live.span().is_some() {
            "// "
        } else {
            ""
        };
        let gap = if text.ends_with('\n') { "\n" } else { "\n\n" };
        let [pre, post] = self.lines();
        Fix::replace(
            "Add the counterexample as a test",
            Span::at(text.len() as u32),
            format!("{gap}{prefix}{pre}\n{prefix}{post}\n"),
        )
    }
}
