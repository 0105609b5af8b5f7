//! The lines of the program that runs, and where they are in the client's
//! files, which may have been edited since the launch.

use std::sync::Arc;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::breakpoint::is_same_path;
use super::frames::file_name;
use super::wire::events::Category;
use super::wire::requests::Launch;
use super::wire::{Numbering, Outbox};
use crate::diagnostic::Source;
use crate::image::SourceLine;
use crate::protocol::Files;
use crate::protocol::settings::read_source;
use crate::text::{Language, visible};

/// Comparing can take the square of the length. In a longer file, lines are taken not to move.
const MOST_COMPARED_LINES: u32 = 20_000;

/// A file that the run was made from.
struct Original {
    as_launched: Arc<Source>,
    /// As it was when last looked at.
    latest: Arc<Source>,
    /// From the one to the other, with lines counted from 0. Empty if none has moved.
    changes: Vec<DiffOp>,
}

pub struct Lines {
    pub numbering: Numbering,
    originals: Vec<Original>,
    /// Whether the client has been told that the run is out of date.
    has_told_of_edit: bool,
}

fn changes(old: &Source, new: &Source) -> Vec<DiffOp> {
    // Object code is shown as a disassembly, whose lines are not those of its file.
    let is_shown = old.language() != Language::Object;
    if !is_shown || old.line_count().max(new.line_count()) > MOST_COMPARED_LINES {
        return Vec::new();
    }

    let old: Vec<&str> = old.text().lines().collect();
    let new: Vec<&str> = new.text().lines().collect();
    capture_diff_slices(Algorithm::Patience, &old, &new)
}

impl Lines {
    /// For when no program runs.
    pub fn new(numbering: Numbering) -> Self {
        Self {
            numbering,
            originals: Vec::new(),
            has_told_of_edit: false,
        }
    }

    pub fn of_launch(launch: &Launch, files: &Files, numbering: Numbering) -> Self {
        let mut lines = Self::new(numbering);
        // The page follows edits itself.
        if launch.quiet {
            return lines;
        }

        let system = launch.settings.system_file();
        for path in [launch.program.as_str()].into_iter().chain(system) {
            if let Ok(source) = read_source(files, path) {
                lines.originals.push(Original {
                    as_launched: source.clone(),
                    latest: source,
                    changes: Vec::new(),
                });
            }
        }
        lines
    }

    /// Reads the files again. One that cannot be read is taken to be as it was.
    pub fn refresh(&mut self, files: &Files) {
        for original in &mut self.originals {
            if let Ok(now) = read_source(files, &original.as_launched.name)
                && now.text() != original.latest.text()
            {
                original.changes = changes(&original.as_launched, &now);
                original.latest = now;
            }
        }
    }

    /// Looks whether the files have changed, and says so once for each run.
    pub fn notice_edits(&mut self, files: &Files, outbox: &mut Outbox) {
        self.refresh(files);
        let Some(path) = self.edited().next().filter(|_| !self.has_told_of_edit) else {
            return;
        };

        let name = visible(file_name(path));
        let notice = format!(
            "This run is out of date: {name} has changed since it began. \
             Restart to run the new text."
        );
        outbox.tell(Category::Important, &notice);
        self.has_told_of_edit = true;
    }

    /// The paths of the files that are not as they were at the launch.
    pub fn edited(&self) -> impl Iterator<Item = &str> {
        self.originals
            .iter()
            .filter(|original| original.latest.text() != original.as_launched.text())
            .map(|original| original.as_launched.name.as_str())
    }

    fn changes_of(&self, path: &str) -> &[DiffOp] {
        let mut originals = self.originals.iter();
        match originals.find(|original| is_same_path(&original.as_launched.name, path)) {
            Some(original) => &original.changes,
            None => &[],
        }
    }

    /// The client's number for a statement's line. One that was deleted is
    /// shown at the line that took its place.
    pub fn of(&self, place: SourceLine) -> u32 {
        let line = self.in_latest(&place.program.source.name, place.statement.line);
        self.numbering.clients_line(line)
    }

    /// Where a line that runs is in the latest text. Both count from 1.
    pub fn in_latest(&self, path: &str, line: u32) -> u32 {
        let old = line.saturating_sub(1) as usize;
        let mut changes = self.changes_of(path).iter();
        let new = match changes.find(|change| change.old_range().contains(&old)) {
            Some(change) => {
                let within = old - change.old_range().start;
                let last = change.new_range().len().saturating_sub(1);
                change.new_range().start + within.min(last)
            }
            None => old,
        };
        new as u32 + 1
    }

    /// The line that runs for one of the latest text, unless that line is new. Both count from 1.
    pub fn in_run(&self, path: &str, line: u32) -> Option<u32> {
        let new = line.saturating_sub(1) as usize;
        let changes = self.changes_of(path);
        if changes.is_empty() {
            return Some(line);
        }

        let change = changes.iter().find(|it| it.new_range().contains(&new))?;
        let old = change.old_range().nth(new - change.new_range().start)?;
        Some(old as u32 + 1)
    }
}
