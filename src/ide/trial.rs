//! A fix is offered only after it has been tried on a copy of the file.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::Document;
use crate::diagnostic::{Diagnostic, Edit, Fix, Severity, Source, Span};

/// Each trial checks the whole file again. So one request tries fixes until it has checked this
/// many bytes, and leaves out the rest.
const MOST_BYTES_TRIED: usize = 1 << 20;

/// The errors whose fixes guess at an addressing mode.
const GUESSED_MODES: [&str; 2] = ["missing-mode", "illegal-mode"];

/// The trials that one request for fixes needs.
pub struct Trial<'d> {
    document: &'d Document,
    /// What is found in the file as it stands.
    before: OnceCell<Vec<Diagnostic>>,
    bytes_tried: usize,
}

impl<'d> Trial<'d> {
    pub fn of(document: &'d Document) -> Self {
        Self {
            document,
            before: OnceCell::new(),
            bytes_tried: 0,
        }
    }

    /// Whether `fix` removes `diagnostic`, and brings nothing in its place.
    pub fn passes(&mut self, diagnostic: &Diagnostic, fix: &Fix) -> bool {
        let source = self.document.source();
        if self.bytes_tried >= MOST_BYTES_TRIED {
            return false;
        }
        self.bytes_tried += source.text().len();

        let mended = Source::new(&source.name, &fix.applied_to(source));
        let Some(mended) = self.document.reopened(&mended) else {
            return false;
        };
        let after = mended.diagnostics(&[]).shown;
        let moves = LineMoves::of(source, fix);

        let own_line = moves.line_of(diagnostic.span());
        let on_own_line = || after.iter().filter(|it| it.line() == own_line);
        if on_own_line().any(|it| it.code == diagnostic.code && it.message == diagnostic.message) {
            return false;
        }

        // An error hides every mistake, and the other errors have their own fixes. So it is enough
        // that its own line assembles. A mode is a guess, though, and must not draw a finding
        // there.
        if self.document.has_errors() {
            let is_guess = GUESSED_MODES.contains(&diagnostic.code);
            let is_wrong =
                |it: &Diagnostic| it.severity == Severity::Error || is_guess && it.has_lesson;
            return !on_own_line().any(is_wrong);
        }
        !mended.has_errors() && !self.has_new_finding(&after, fix, &moves)
    }

    fn has_new_finding(&self, after: &[Diagnostic], fix: &Fix, moves: &LineMoves) -> bool {
        let before = self
            .before
            .get_or_init(|| self.document.diagnostics(&[]).shown);
        let known: HashSet<(&str, u32)> = before
            .iter()
            .map(|it| (it.code, moves.line_of(it.span())))
            .collect();

        // Code that could not run had not been looked at.
        let statements = self.document.program().statements.iter();
        let unseen_lines: HashSet<u32> = statements
            .zip(&self.document.flow.graph.nodes)
            .filter(|(statement, node)| statement.is_instruction() && !node.is_reachable)
            .map(|(statement, _)| moves.line_of(statement.span))
            .collect();

        // Any mistake holds back the hints about its routine, so those count only where the fix has
        // written.
        let edited_lines: HashSet<u32> =
            fix.edits.iter().map(|it| moves.line_of_edit(it)).collect();
        let counts = |it: &Diagnostic| match it.severity {
            Severity::Hint => edited_lines.contains(&it.line()),
            _ => !unseen_lines.contains(&it.line()),
        };
        after
            .iter()
            .any(|it| counts(it) && !known.contains(&(it.code, it.line())))
    }
}

/// Where the lines of a source are after a fix.
struct LineMoves<'s> {
    source: &'s Source,
    /// The edits that add or remove lines.
    shifts: Vec<Shift>,
}

struct Shift {
    /// What starts at this offset or after it has moved.
    from: u32,
    lines: i32,
}

impl<'s> LineMoves<'s> {
    fn of(source: &'s Source, fix: &Fix) -> Self {
        let line_ends = |text: &str| text.matches('\n').count() as i32;
        let shifts = fix.edits.iter().map(|edit| Shift {
            from: edit.span.end,
            lines: line_ends(&edit.text) - line_ends(source.slice(edit.span)),
        });
        Self {
            source,
            shifts: shifts.filter(|shift| shift.lines != 0).collect(),
        }
    }

    fn line_of(&self, span: Span) -> u32 {
        let shifts = self.shifts.iter().filter(|it| it.from <= span.start);
        let moved = shifts.map(|shift| shift.lines).sum();
        self.source.line_number(span).saturating_add_signed(moved)
    }

    /// The line that the new text is on. What is inserted before a statement pushes that down, and
    /// takes its line.
    fn line_of_edit(&self, edit: &Edit) -> u32 {
        let pushes_down = edit.text.trim_start_matches('\n').contains('\n');
        self.line_of(edit.span) - u32::from(pushes_down && edit.span.start == edit.span.end)
    }
}
