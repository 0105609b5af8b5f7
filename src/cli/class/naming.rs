//! How each learning system names what it hands out.

use regex_lite::Regex;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum System {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    /// A folder or a file for each student.
    #[default]
    Plain,
}

/// What a name at the top of a class says.
#[derive(Clone, Default)]
pub struct Label {
    pub system: System,
    /// Blackboard's still has the assignment in front.
    pub id: String,
    pub name: String,
    pub is_late: bool,
    /// Sorts by time.
    pub attempt: Option<String>,
    /// Canvas numbers the files in the order of their upload.
    pub attachment: Option<u64>,
    /// The student's own name for the file, if the label is a file's.
    pub file: String,
    pub is_text_entry: bool,
    pub is_receipt: bool,
    /// What the system wants in front of a file that is handed back.
    pub prefix: String,
}

pub struct Naming {
    canvas: Regex,
    anonymous: Regex,
    moodle: Regex,
    blackboard: Regex,
    brightspace: Regex,
    date: Regex,
}

fn groups<'t, const N: usize>(regex: &Regex, text: &'t str) -> Option<[&'t str; N]> {
    let found = regex.captures(text)?;
    Some(std::array::from_fn(|index| {
        found.get(index + 1).map_or("", |group| group.as_str())
    }))
}

pub fn pattern(text: &'static str) -> Regex {
    Regex::new(text).expect("a constant pattern")
}

impl Naming {
    pub fn new() -> Self {
        Self {
            canvas: pattern(
                r"(?s)^([^ ]*?)(_LATE|_late)?_(\d+)_(?:([1-9]\d*)_(.+)|((?:text|link)\.html))$",
            ),
            anonymous: pattern(
                r"(?s)^(LATE_)?anon(_LATE)?_([A-Za-z0-9]+)_(?:(\d+)_(.+)|((?:text|link)\.html))$",
            ),
            moodle: pattern(r"(?s)^(.*?)_(\d+)_assignsubmission_([a-z]+)(?:_(.*))?$"),
            blackboard: pattern(r"(?s)^(.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|(\.txt))?$"),
            brightspace: pattern(r"(?s)^((\d+)-\d+ - (.+?) - (.*?\d{4}.*?))(?: - (.+))?$"),
            date: pattern(r"^([A-Z][a-z]{2})[a-z]* (\d\d?), (\d{4}) (\d\d?)\D?(\d\d)\W*([AP])M$"),
        }
    }

    pub fn read(&self, top: &str) -> Option<Label> {
        self.moodle(top)
            .or_else(|| self.blackboard(top))
            .or_else(|| self.brightspace(top))
            .or_else(|| self.canvas(top))
    }

    fn canvas(&self, top: &str) -> Option<Label> {
        let anonymous =
            groups(&self.anonymous, top).map(|[early, late, id, attachment, file, entry]| {
                [
                    "",
                    if early.is_empty() { late } else { early },
                    id,
                    attachment,
                    file,
                    entry,
                ]
            });
        let [name, late, id, attachment, file, entry] =
            anonymous.or_else(|| groups(&self.canvas, top))?;
        Some(Label {
            system: System::Canvas,
            id: id.into(),
            name: name.into(),
            is_late: !late.is_empty(),
            attachment: attachment.parse().ok(),
            file: [file, entry].concat(),
            is_text_entry: !entry.is_empty(),
            prefix: top[..top.len() - file.len() - entry.len()].into(),
            ..Label::default()
        })
    }

    fn moodle(&self, top: &str) -> Option<Label> {
        let [name, id, plugin, file] = groups(&self.moodle, top)?;
        Some(Label {
            system: System::Moodle,
            id: id.into(),
            name: name.into(),
            file: file.into(),
            is_text_entry: plugin == "onlinetext",
            prefix: format!("{name}_{id}_assignsubmission_file_"),
            ..Label::default()
        })
    }

    fn blackboard(&self, top: &str) -> Option<Label> {
        let [head, time, file, receipt] = groups(&self.blackboard, top)?;
        Some(Label {
            system: System::Blackboard,
            id: head.into(),
            attempt: Some(time.into()),
            file: file.into(),
            is_receipt: !receipt.is_empty(),
            prefix: format!("{head}_attempt_{time}_"),
            ..Label::default()
        })
    }

    fn brightspace(&self, top: &str) -> Option<Label> {
        let [upload, id, name, date, file] = groups(&self.brightspace, top)?;
        Some(Label {
            system: System::Brightspace,
            id: id.into(),
            name: name.into(),
            attempt: self.sortable(date),
            file: file.into(),
            prefix: format!("{upload} - "),
            ..Label::default()
        })
    }

    /// `Sep 7, 2025 516 PM` as `2025-09-07-17-16`.
    fn sortable(&self, date: &str) -> Option<String> {
        const MONTHS: [&str; 12] = [
            "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
        ];
        let [month, day, year, hour, minute, half] = groups(&self.date, date)?;
        let month = MONTHS.iter().position(|&name| name == month)? + 1;
        let hour = hour.parse::<u8>().ok()? % 12 + if half == "P" { 12 } else { 0 };
        Some(format!("{year}-{month:02}-{day:0>2}-{hour:02}-{minute}"))
    }
}
