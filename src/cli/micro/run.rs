//! `pep9 run` of microcode: each of its tests, or else what it changes.

use crate::cli::{Exit, Failure, Outcome, terminal};
use crate::diagnostic::MOST_SHOWN;
use crate::micro::{Program, Quirks, Test, TestRun};
use crate::text::{count, visible};

pub fn run(program: &Program, quirks: Quirks) -> Outcome {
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

    // The exit code must tell of a failure even if nobody reads it.
    let text = visible(&results.lines.join("\n")) + "\n";
    terminal::write(text.as_bytes()).or_else(Failure::ignore_if_harmless)?;
    if let Some(run) = results.first_crash {
        terminal::report(&run.diagnostics(program).collect());
    }
    Ok(if holds { Exit::Success } else { Exit::Rejected })
}

struct Results<'p> {
    program: &'p Program,
    quirks: Quirks,
    lines: Vec<String>,
    /// A fault seldom depends on the test, so one is explained.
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
        for field in run.changed() {
            let [old, new] = [&run.start, &run.end].map(|state| field.show(state.read(field)));
            self.lines.push(format!("      {field} {old} -> {new}"));
        }
        self.add_details(live, run);
        holds
    }

    fn add_details(&mut self, test: &Test, run: TestRun) {
        let mut details: Vec<String> = run.failures(self.program).take(MOST_SHOWN).collect();
        if let Some(omitted @ 1..) = run.mismatches.len().checked_sub(MOST_SHOWN) {
            details.push(format!("... and {omitted} more"));
        }
        details.extend(
            run.quirk_note(self.program, test)
                .map(|note| format!("note: {note}")),
        );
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
