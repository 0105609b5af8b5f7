//! The tests that a file keeps as comments: each run of `// UnitPre:` lines, with the `// UnitPost:` lines after it.

use super::line::{LineParser, UnitSide};
use super::problem::Problem;
use super::token::Tokens;
use crate::diagnostic::Source;
use crate::micro::program::Test;

#[derive(Default)]
pub struct CommentedTests {
    tests: Vec<Test>,
    /// The first error of each test that has one. Such a test is left out.
    problems: Vec<Problem>,
    draft: Option<Draft>,
}

struct Draft {
    test: Test,
    problem: Option<Problem>,
    last_side: UnitSide,
    last_line: u32,
}

impl CommentedTests {
    /// `text` is what follows the slashes of a line that is only a comment.
    pub fn add_comment(&mut self, source: &Source, line: u32, text: &str) {
        let Some(side) = UnitSide::opening(Tokens::new(text)) else {
            return;
        };
        let is_prose = !text.contains('=');
        if is_prose && !text.trim_end().ends_with(':') {
            return;
        }

        let goes_on = |draft: &Draft| draft.last_side == side && draft.last_line + 1 == line;
        if side == UnitSide::Pre && !self.draft.as_ref().is_some_and(goes_on) {
            self.close();
            self.draft = Some(Draft {
                test: Test::default(),
                problem: None,
                last_side: side,
                last_line: line,
            });
        }
        let Some(draft) = &mut self.draft else {
            return;
        };

        let mut problems = Vec::new();
        let conditions = LineParser::new(source, text, &mut problems).unit_line();
        match side {
            UnitSide::Pre => draft.test.pre.extend(conditions),
            UnitSide::Post => draft.test.post.extend(conditions),
        }
        draft.problem = draft.problem.or(problems.first().copied());
        draft.last_side = side;
        draft.last_line = line;
    }

    /// A `// UnitPost:` after this line is one of the live test, switched off, and no part of a test that is whole.
    pub fn add_live_line(&mut self) {
        let is_whole = |draft: &Draft| draft.last_side == UnitSide::Post;
        if self.draft.as_ref().is_some_and(is_whole) {
            self.close();
        }
    }

    fn close(&mut self) {
        let Some(draft) = self.draft.take() else {
            return;
        };
        match draft.problem {
            Some(problem) => self.problems.push(problem),
            None if draft.test.post.is_empty() => {}
            None => self.tests.push(draft.test),
        }
    }

    /// The tests, and an error for each that was left out.
    pub fn finish(mut self) -> (Vec<Test>, Vec<Problem>) {
        self.close();
        (self.tests, self.problems)
    }
}
