//! D2L Brightspace, as one third party describes it. Each upload has a folder:
//!
//! ```text
//! 31-7 - Ann Roe - Sep 7, 2025 516 PM/a.pep
//! 31-7 - aroe Ann Roe - 7 September 2025 1716/a.pep   with a user name
//! index.html
//! ```
//!
//! 31 is the person, and 7 the assignment. The gradebook lacks that id. It has
//! `OrgDefinedId` or `Username` with a `#` in front, and names if asked.

use regex_lite::Regex;

use super::{Columns, Label, LearningSystem, Maximum, ScoreColumn, groups, pattern};
use crate::class::gradebook::names::{NameOrder, letters};
use crate::class::gradebook::rows::{Basis, Claim, Index, RowDoubt, Rows};
use crate::class::table::number;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// Words in lower case with which a name may start.
const PARTICLES: [&str; 14] = [
    "al", "bin", "da", "de", "del", "den", "der", "di", "dos", "du", "la", "le", "van", "von",
];

pub struct Brightspace {
    name: Regex,
    day_and_time: Regex,
    month_first: Regex,
    day_first: Regex,
    year_first: Regex,
}

impl Brightspace {
    pub fn new() -> Self {
        Self {
            name: pattern(r"(?s)^((\d+)-\d+ - (.+?) - (.*?\d{4}.*?))(?: - (.+))?$"),
            day_and_time: pattern(r"^(.+?),? (\d\d?)[:_.h]?(\d\d)\W*(?:([ap])\.?m\.?)?$"),
            month_first: pattern(r"^([a-z]{3,})\.? (\d\d?),? (\d{4})$"),
            day_first: pattern(r"^(\d\d?)\.? ([a-z]{3,})\.?,? (\d{4})$"),
            year_first: pattern(r"^(\d{4})-(\d\d)-(\d\d)$"),
        }
    }

    /// `Sep 7, 2025 516 PM` as `2025-09-07 17:16`.
    fn sortable_time(&self, written: &str) -> Option<String> {
        let written = written.to_lowercase();
        let [day, hour, minute, half] = groups(&self.day_and_time, &written)?;
        let hour: u8 = hour.parse().ok()?;
        let hour = match half {
            "a" => hour % 12,
            "p" => hour % 12 + 12,
            _ => hour,
        };
        Some(format!("{} {hour:02}:{minute}", self.sortable_day(day)?))
    }

    /// Nothing for `7-9-2025`, which is in July or in September.
    fn sortable_day(&self, written: &str) -> Option<String> {
        if self.year_first.is_match(written) {
            return Some(written.into());
        }

        let [month, day, year] = groups(&self.month_first, written).or_else(|| {
            let [day, month, year] = groups(&self.day_first, written)?;
            Some([month, day, year])
        })?;
        let month = MONTHS.iter().position(|name| name.starts_with(month))? + 1;
        Some(format!("{year}-{month:02}-{day:0>2}"))
    }
}

impl LearningSystem for Brightspace {
    fn read_name(&self, written: &str) -> Option<Label> {
        let [upload, id, name, time, file] = groups(&self.name, written)?;
        Some(Label {
            name: name.into(),
            time: self.sortable_time(time),
            file: file.into(),
            feedback_prefix: format!("{upload} - "),
            ..Label::new(written, id)
        })
    }

    fn columns(&self) -> Columns {
        Columns {
            user_names: &["Username"],
            others: &["OrgDefinedId", "End-of-Line Indicator"],
            telltales: &["OrgDefinedId", "End-of-Line Indicator"],
            after_title: Some("^ points grade"),
            ..Columns::default()
        }
    }

    fn is_own_file(&self, written: &str) -> bool {
        written == "index.html"
    }

    fn shown_name<'l>(&self, label: &'l Label) -> &'l str {
        match label.name.split_once(' ') {
            Some((word, rest)) if looks_like_user_name(word, rest) => rest,
            _ => &label.name,
        }
    }

    fn find_rows(&self, labels: &[&Label], rows: &Rows) -> Vec<Claim> {
        let shown = labels.iter().map(|label| self.shown_name(label));
        let order = rows.names.usual_order_of(shown);
        let is_bare = |label: &&Label| !rows.names.rows_with(&label.name, order).is_empty();
        let export = Export {
            rows,
            users: rows.user_names(),
            order,
            has_bare_names: labels.iter().any(is_bare),
        };
        labels.iter().map(|it| export.claim(&it.name)).collect()
    }

    fn maximum(&self, column: &ScoreColumn) -> Option<Maximum> {
        let in_title = pattern(r"(?i)MaxPoints: *(\d+(?:[.,]\d+)*)");
        let [points] = groups(&in_title, column.title())?;
        Some(Maximum {
            points: number(points)?,
            is_strict: false,
        })
    }
}

/// Whether `word` could not be part of a name, or is made from `name`.
fn is_plainly_user_name(word: &str, name: &str) -> bool {
    let last_name = letters(name.rsplit(' ').next().unwrap_or_default());
    let is_initial = word.ends_with('.');
    let has_marks = word.contains(|c: char| c.is_ascii_digit() || "._@".contains(c));
    let is_made_from_name = !word.contains(char::is_uppercase)
        && !last_name.is_empty()
        && word.len() > last_name.len()
        && word.ends_with(&last_name);
    name.contains(' ') && (has_marks && !is_initial || is_made_from_name)
}

fn looks_like_user_name(word: &str, name: &str) -> bool {
    let stands_out = word.chars().all(|c| c.is_ascii_lowercase())
        && !PARTICLES.contains(&word)
        && name.starts_with(char::is_uppercase)
        && name.contains(' ');
    stands_out || is_plainly_user_name(word, name)
}

struct Export<'e> {
    rows: &'e Rows<'e>,
    users: Option<Index>,
    order: NameOrder,
    /// Whether some folder has a name with no user name before it.
    has_bare_names: bool,
}

impl Export<'_> {
    /// `Ann Marie Collins` is a name, or the user `ann` and Marie Collins.
    fn claim(&self, written: &str) -> Claim {
        let as_name = self.rows.names.rows_with(written, self.order);
        let Some((word, rest)) = written.split_once(' ') else {
            return Claim::only(&as_name, Basis::Name);
        };
        let Some(users) = &self.users else {
            return self.claim_by_names_alone(as_name, word, rest);
        };

        let with_user_name = users.rows_with(word);
        let mut as_user = with_user_name.to_vec();
        as_user.retain(|&row| self.rows.names.is_name_of(row, rest));

        if as_user.is_empty() && as_name.is_empty() && !with_user_name.is_empty() {
            return Claim::unplaced(RowDoubt::UnconfirmedUserName, with_user_name);
        }
        if as_user.is_empty() {
            return Claim::only(&as_name, Basis::Name);
        }
        Claim::only(&[as_user, as_name].concat(), Basis::Id)
    }

    /// With no column of user names, only its looks can tell that `word` is one.
    fn claim_by_names_alone(&self, as_name: Vec<usize>, word: &str, rest: &str) -> Claim {
        let as_user = self.rows.names.rows_with(rest, self.order);
        let is_user_name = is_plainly_user_name(word, rest)
            || looks_like_user_name(word, rest) && !self.has_bare_names;
        let may_be_user_name = is_user_name || !word.contains(char::is_uppercase);

        if !may_be_user_name || as_user.is_empty() {
            return Claim::only(&as_name, Basis::Name);
        }
        if as_name.is_empty() && !is_user_name {
            return Claim::unplaced(RowDoubt::UnconfirmedUserName, &as_user);
        }
        Claim::only(&[as_user, as_name].concat(), Basis::Name)
    }
}
