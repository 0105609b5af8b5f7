//! One finding for each mistake: the first suspect about a thing is kept, and the later ones follow
//! from it.

use std::collections::{HashMap, HashSet};

use super::Kind;
use super::facts::RoutineId;
use super::suspect::{Suspect, Topic};
use crate::diagnostic::Edit;
use crate::text::count;

/// `suspects` has causes before their effects.
pub fn one_for_each_mistake(mut suspects: Vec<Suspect>) -> Vec<Suspect> {
    // A hint never holds back a warning.
    suspects.sort_by_key(Suspect::is_hint);

    let mut selection = Selection::default();
    for suspect in suspects {
        selection.consider(suspect);
    }
    selection.kept.into_iter().map(Kept::finish).collect()
}

#[derive(Default)]
struct Selection {
    kept: Vec<Kept>,
    /// For each topic, the place in `kept` of the finding that accounts for it.
    explained: HashMap<Topic, usize>,
    troubled_routines: HashSet<Option<RoutineId>>,
    is_control_diverted: bool,
}

impl Selection {
    fn consider(&mut self, suspect: Suspect) {
        if let Some(first) = self.same_mistake(&suspect) {
            self.explained.insert(Topic::Line(suspect.at), first);
            self.kept[first].take_edits_of(suspect);
            return;
        }
        if self.is_fallout(&suspect) {
            return;
        }

        for &topic in &suspect.topics {
            self.explained.insert(topic, self.kept.len());
        }
        if !(suspect.may_be_side_effect && suspect.is_hint()) {
            self.troubled_routines.insert(suspect.routine);
        }
        self.is_control_diverted |= suspect.diverts_control;
        self.kept.push(Kept {
            suspect,
            more_edits: Vec::new(),
        });
    }

    /// The finding that names this very mistake, at an earlier use of the same symbol.
    fn same_mistake(&self, suspect: &Suspect) -> Option<usize> {
        let symbol = suspect.symbol?;
        let is_new_line = !self.explained.contains_key(&Topic::Line(suspect.at));
        if !is_new_line || !suspect.topics.contains(&symbol) {
            return None;
        }

        let &first = self.explained.get(&symbol)?;
        (self.kept[first].suspect.kind == suspect.kind).then_some(first)
    }

    fn is_fallout(&self, suspect: &Suspect) -> bool {
        let is_side_effect = match suspect.kind {
            Kind::UnreachableCode => self.is_control_diverted,
            _ => suspect.may_be_side_effect && self.troubled_routines.contains(&suspect.routine),
        };
        let is_explained = |topic| self.explained.contains_key(topic);
        is_side_effect || suspect.topics.iter().any(is_explained)
    }
}

struct Kept {
    suspect: Suspect,
    /// The edits that mend the same mistake at other uses of the symbol.
    more_edits: Vec<Edit>,
}

impl Kept {
    /// A fix that changed some uses of a name and left others would part them, so it mends all or
    /// none.
    fn take_edits_of(&mut self, other: Suspect) {
        self.suspect.diagnostic.fixes.truncate(1);
        match other.diagnostic.fixes.into_iter().next() {
            Some(fix) => self.more_edits.extend(fix.edits),
            None => self.suspect.diagnostic.fixes.clear(),
        }
    }

    fn finish(mut self) -> Suspect {
        let Some(fix) = self.suspect.diagnostic.fixes.first_mut() else {
            return self.suspect;
        };
        let own_edits = fix.edits.len();

        // Several uses may ask for the same edit of their definition.
        fix.edits.extend(self.more_edits);
        fix.edits.sort_by_key(|edit| edit.span.start);
        fix.edits.dedup_by_key(|edit| edit.span.start);

        let others = fix.edits.len() - own_edits;
        if others > 0 {
            fix.title += &format!(", and mend {}", count(others, "other use"));
        }
        self.suspect
    }
}
