//! What a run without debugging says: how each test went, or else what has changed.

use crate::diagnostic::MOST_SHOWN;
use crate::micro::{Program, Quirks, Test, TestRun};
use crate::text::{count, visible};

pub struct RunReport {
    /// Whole lines, safe to show.
    pub text: String,
    pub holds: bool,
    /// A fault seldom depends on the test, so one is worth explaining.
    pub first_crash: Option<TestRun>,
}

impl RunReport {
    pub fn of(program: &Program, quirks: Quirks) -> Self {
        let mut results = Results {
            program,
            quirks,
            lines: Vec::new(),
            first_crash: None,
        };
        let holds = match program.tests().next() {
            Some(_) => results.of_tests(),
            None => results.of_plain_run(),
        };

        Self {
            text: visible(&results.lines.join("\n")) + "\n",
            holds,
            first_crash: results.first_crash,
        }
    }
}

/// Each failure of a run of `test`, and whether the official tools would differ.
pub fn details(program: &Program, test: &Test, run: &TestRun) -> Vec<String> {
    let mut details: Vec<String> = run.failures(program).take(MOST_SHOWN).collect();
    if let Some(omitted @ 1..) = run.mismatches.len().checked_sub(MOST_SHOWN) {
        details.push(format!("... and {omitted} more"));
    }

    let note = run.quirk_note(program, test);
    details.extend(note.map(|note| format!("note: {note}")));
    details
}

/// Each as `SP 0x0001 -> 0x0100`.
pub fn changes(run: &TestRun) -> impl Iterator<Item = String> {
    run.changed().map(|field| {
        let [old, new] = [&run.start, &run.end].map(|state| field.show(state.read(field)));
        format!("{field} {old} -> {new}")
    })
}

struct Results<'p> {
    program: &'p Program,
    quirks: Quirks,
    lines: Vec<String>,
    first_crash: Option<TestRun>,
}

impl Results<'_> {
    fn of_tests(&mut self) -> bool {
        let source = &self.program.source;
        let (mut passed, mut total) = (0, 0);
        for test in self.program.tests() {
            let run = TestRun::of(self.program, test, self.quirks);
            total += 1;
            passed += usize::from(run.holds());

            let verdict = if run.holds() { "pass" } else { "FAIL" };
            let line = source.line_number(test.span().unwrap_or_default());
            self.lines
                .push(format!("{verdict}  test {total}, line {line}"));
            self.add_details(test, run);
        }

        let (tests, cycles) = (count(total, "test"), self.cycles());
        self.lines.push(format!(
            "{}: {passed} of {tests} passed, in {cycles}",
            source.name
        ));
        passed == total
    }

    fn of_plain_run(&mut self) -> bool {
        let (name, live) = (&self.program.source.name, &self.program.live);
        let run = TestRun::of(self.program, live, self.quirks);
        let holds = run.holds();

        let ending = if !holds {
            "a fault ended the run".into()
        } else if run.changed().next().is_none() {
            format!("{} changed nothing", self.cycles())
        } else {
            format!("{} changed these", self.cycles())
        };
        self.lines.push(format!("{name} has no test; {ending}"));
        let changes = changes(&run).map(|change| format!("      {change}"));
        self.lines.extend(changes);

        self.add_details(live, run);
        holds
    }

    fn add_details(&mut self, test: &Test, run: TestRun) {
        let details = details(self.program, test, &run);
        let lines = details.iter().flat_map(|detail| detail.lines());
        self.lines.extend(lines.map(|line| format!("      {line}")));

        if run.crash.is_some() && self.first_crash.is_none() {
            self.first_crash = Some(run);
        }
    }

    fn cycles(&self) -> String {
        count(self.program.cycles.len(), "cycle")
    }
}
