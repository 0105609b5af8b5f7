//! No learning system: a folder or a file for each student, and any sheet as
//! the gradebook.

use super::{Columns, Label, LearningSystem, Maximum, ScoreColumn, groups, pattern};
use crate::class::gradebook::names::NameOrder;
use crate::class::gradebook::rows::{Basis, Claim, Rows};
use crate::class::table::number;
use crate::text::Language;

pub struct Plain;

impl Plain {
    /// `ann.pep`, `ann.zip` and `ann.pep.txt` are all `ann`'s.
    pub fn label_of_file(written: &str) -> Label {
        if written.starts_with('.') {
            return Label::new(written, written);
        }

        let mut id = without_ending(written);
        let has_added_ending = Language::named(written).is_some() && Language::named(id).is_some();
        if has_added_ending {
            id = without_ending(id);
        }
        Label::new(written, id)
    }
}

fn without_ending(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

impl LearningSystem for Plain {
    fn read_name(&self, written: &str) -> Option<Label> {
        Some(Label::new(written, written))
    }

    fn columns(&self) -> Columns {
        Columns {
            user_names: &["User name", "Login"],
            placeholders: &["-"],
            ..Columns::default()
        }
    }

    /// The student's name may be an id of any kind, or a full name.
    fn find_rows(&self, labels: &[&Label], rows: &Rows) -> Vec<Claim> {
        let written: Vec<&str> = labels.iter().map(|label| label.shown_id()).collect();
        let ids = rows.index_that_holds_most(&written);

        let claim = |name: &&str| match ids.rows_with(name) {
            [] => Claim::only(&rows.names.rows_with(name, NameOrder::Either), Basis::Name),
            found => Claim::only(found, Basis::Id),
        };
        written.iter().map(claim).collect()
    }

    fn maximum(&self, column: &ScoreColumn) -> Option<Maximum> {
        let [points] = groups(&pattern(r"(?i)out of *(\d+(?:[.,]\d+)*)"), column.title())?;
        Some(Maximum {
            points: number(points)?,
            is_strict: false,
        })
    }
}
