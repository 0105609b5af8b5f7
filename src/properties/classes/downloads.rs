//! A made-up class as each learning system would hand it out.

use proptest::sample::{Select, select};

use super::{GROUPS, Person, program_that_scores};

/// What every attempt but the last scores. No person earns it.
const DRAFT_SCORE: usize = 15;
const FIRST_ATTACHMENT: usize = 9000;

#[derive(Clone, Copy, Debug)]
pub enum Format {
    Canvas,
    Moodle,
    MoodleBlind,
    Blackboard {
        has_receipts: bool,
    },
    Brightspace {
        in_folders: Users,
        in_gradebook: Users,
    },
    Folders,
}

/// Whether user names are shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Users {
    Shown,
    Hidden,
}

#[derive(Clone, Debug)]
pub struct File {
    pub path: String,
    pub text: String,
}

#[derive(Debug, Default)]
pub struct Download {
    pub files: Vec<File>,
    /// The column to fill is the last.
    pub export: String,
    /// For each row.
    pub earned: Vec<Option<usize>>,
}

const fn brightspace(in_folders: Users, in_gradebook: Users) -> Format {
    Format::Brightspace {
        in_folders,
        in_gradebook,
    }
}

const ORDINARY: &[Format] = &[
    Format::Canvas,
    Format::Moodle,
    Format::MoodleBlind,
    Format::Blackboard { has_receipts: true },
    brightspace(Users::Shown, Users::Shown),
    brightspace(Users::Hidden, Users::Shown),
    brightspace(Users::Hidden, Users::Hidden),
    Format::Folders,
];
/// These leave out what would settle some names.
const SPARSE: &[Format] = &[
    Format::Blackboard {
        has_receipts: false,
    },
    brightspace(Users::Shown, Users::Hidden),
];

impl Format {
    pub fn ordinary() -> Select<Self> {
        select(ORDINARY)
    }

    pub fn any() -> Select<Self> {
        select([ORDINARY, SPARSE].concat())
    }

    pub fn write(self, people: &[Person]) -> Download {
        let mut download = Download {
            export: format!("{},Lab\n", self.titles()),
            ..Download::default()
        };
        for person in people {
            let author = self.author_for(person, people);
            if author.is_some_and(|it| it.id == person.id) {
                download.files.extend(self.files_of(person));
            }
            if person.has_row {
                download.export += &format!("{},\n", self.row_of(person));
                download.earned.push(author.map(|it| it.score));
            }
        }
        download
    }

    /// Who handed in the work that counts for `person`.
    fn author_for<'p>(self, person: &'p Person, people: &'p [Person]) -> Option<&'p Person> {
        let has_groups = matches!(self, Self::Canvas | Self::Moodle) && person.group.is_some();
        let counts = |it: &&Person| it.id == person.id || has_groups && it.group == person.group;
        people.iter().filter(counts).find(|it| it.attempts > 0)
    }

    fn titles(self) -> &'static str {
        match self {
            Self::Canvas => "Student,ID,SIS Login ID",
            Self::Moodle => "Identifier,Full name,Group",
            Self::MoodleBlind => "Identifier,Status",
            Self::Brightspace {
                in_gradebook: Users::Hidden,
                ..
            } => "Last Name,First Name",
            _ => "Last Name,First Name,Username",
        }
    }

    fn row_of(self, person: &Person) -> String {
        let Person {
            given,
            family,
            user,
            id,
            ..
        } = person;
        match self {
            Self::Canvas => format!("\"{family}, {given}\",{id},{user}"),
            Self::Moodle => format!(
                "Participant {id},{given} {family},{}",
                person.group.unwrap_or_default()
            ),
            Self::MoodleBlind => format!("Participant {id},Submitted for grading"),
            Self::Brightspace {
                in_gradebook: Users::Hidden,
                ..
            } => format!("{family},{given}"),
            Self::Brightspace { .. } => format!("{family},{given},#{user}"),
            _ => format!("{family},{given},{user}"),
        }
    }

    fn files_of(self, person: &Person) -> Vec<File> {
        let keeps_attempts = matches!(self, Self::Blackboard { .. } | Self::Brightspace { .. });
        let first = if keeps_attempts { 1 } else { person.attempts };

        let mut files = Vec::new();
        for attempt in first..=person.attempts {
            let is_last = attempt == person.attempts;
            let start = self.start_of_path(person, attempt);
            files.push(File {
                path: format!("{start}{}", person.file),
                text: program_that_scores(if is_last { person.score } else { DRAFT_SCORE }),
            });
            if matches!(self, Self::Blackboard { has_receipts: true }) {
                files.push(File {
                    path: format!("{}.txt", start.trim_end_matches('_')),
                    text: format!("Name: {} ({})\n", person.name(), person.user),
                });
            }
        }
        files
    }

    fn start_of_path(self, person: &Person, attempt: usize) -> String {
        let Person {
            given,
            family,
            user,
            id,
            ..
        } = person;
        // From the 9th to the 10th, the order of the days is not that of the names.
        let day = 8 + attempt;

        match self {
            Self::Canvas => {
                let owner = person
                    .group
                    .map_or(format!("{family}{given}"), String::from);
                let owner = owner.to_lowercase().replace([' ', '\'', '-'], "");
                let late = if person.is_late { "_LATE" } else { "" };
                format!("{owner}{late}_{id}_{}_", FIRST_ATTACHMENT + person.score)
            }
            Self::Moodle => {
                let group = GROUPS.iter().position(|&it| Some(it) == person.group);
                let owner = match group {
                    Some(index) => format!("{}_{}", GROUPS[index].replace('_', " "), index + 1),
                    None => format!("{}_{id}", person.name().replace('\'', "")),
                };
                format!("{owner}_assignsubmission_file/")
            }
            Self::MoodleBlind => format!("Participant_{id}_assignsubmission_file_"),

            Self::Blackboard { .. } => format!("Lab_1_{user}_attempt_2025-09-{day:02}-17-16-00_"),
            Self::Brightspace { in_folders, .. } => {
                let user = if in_folders == Users::Shown {
                    format!("{user} ")
                } else {
                    String::new()
                };
                format!("{id}-7 - {user}{given} {family} - Sep {day}, 2025 516 PM/")
            }
            Self::Folders => format!("{user}/"),
        }
    }
}
