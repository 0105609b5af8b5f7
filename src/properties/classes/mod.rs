//! Made-up classes, written out as each learning system would: every score
//! reaches its own student or nobody, and an ordinary class has no blanks.

mod downloads;

use std::collections::HashSet;

use downloads::{Download, Format};
use proptest::prelude::*;
use proptest::sample::select;

use crate::class::store::{Entry, EntryKind};
use crate::class::{
    Assignment, Detail, Existing, Gradebook, Marks, Results, SheetFile, Store, roster,
};
use crate::diagnostic::Source;
use crate::grade;
use crate::image::Setup;

/// Names that hold one another, swap with one another, or pass for user names.
const GIVEN: &[&str] = &[
    "Ann",
    "Ann Marie",
    "ann marie",
    "Marie",
    "James",
    "Martin",
    "Zoë",
    "Bo",
    "Van",
    "Team",
    "明",
];
const FAMILY: &[&str] = &[
    "Roe",
    "Lin",
    "Collins",
    "Martin",
    "James",
    "van Dam",
    "O'Neil",
    "Birch-Roe",
    "Núñez",
    "李",
];
const USERS: &[&str] = &[
    "ann", "marie", "van", "s_ann", "1_ann", "s_bo", "bo", "roe", "11", "james", "j.martin", "a2",
];
const GROUPS: &[&str] = &["Team_1", "Team_2", "Team 3", "Lab_2_4", "A"];
const FILES: &[&str] = &[
    "a.pep",
    "3_a.pep",
    "2025_09_lab.PEP",
    "my lab - final.pep.txt",
];
const MOST_PEOPLE: usize = 8;
/// Enough cases, worth 1, 2, 4 and 8, to give each person a score of their own.
const CASES: usize = 4;

#[derive(Clone, Debug)]
struct Person {
    given: &'static str,
    family: &'static str,
    user: &'static str,
    /// Small, so that it can be taken for a group's id or a number in its name.
    id: usize,
    /// Each group has one member who hands in.
    group: Option<&'static str>,
    file: &'static str,
    /// Only the last has the right score.
    attempts: usize,
    is_late: bool,
    has_row: bool,
    score: usize,
}

impl Person {
    fn name(&self) -> String {
        format!("{} {}", self.given, self.family)
    }
}

fn person() -> impl Strategy<Value = Person> {
    let names = (select(GIVEN), select(FAMILY), select(USERS), 1..16_usize);
    let work = (
        proptest::option::weighted(0.3, select(GROUPS)),
        select(FILES),
        0..4_usize,
    );
    let standing = (any::<bool>(), proptest::bool::weighted(0.85));
    (names, work, standing).prop_map(
        |((given, family, user, id), (group, file, attempts), (is_late, has_row))| Person {
            given,
            family,
            user,
            id,
            group,
            file,
            attempts,
            is_late,
            has_row,
            score: 0,
        },
    )
}

fn awkward_class() -> impl Strategy<Value = Vec<Person>> {
    proptest::collection::vec(person(), 1..=MOST_PEOPLE).prop_map(|mut people| {
        let (mut ids, mut users) = (HashSet::new(), HashSet::new());
        people.retain(|it| ids.insert(it.id) && users.insert(it.user));
        people[0].attempts = people[0].attempts.max(1);

        let everyone = people.clone();
        for (index, person) in people.iter_mut().enumerate() {
            person.score = index + 1;
            // Nothing could tell one who has left the course from a namesake who stayed.
            person.has_row |= everyone
                .iter()
                .any(|it| it.id != person.id && could_pass_for(person, it));
        }
        people
    })
}

/// Whether the one's name, in any order, is the other's, or their user name and name.
fn could_pass_for(one: &Person, other: &Person) -> bool {
    let words = |name: String| {
        let mut words: Vec<String> = name.to_lowercase().split(' ').map(String::from).collect();
        words.sort();
        words
    };
    let own = words(one.name());
    own == words(other.name()) || own == words(format!("{} {}", other.user, other.name()))
}

/// All have a row and a family name of their own, and hand in alone.
fn ordinary_class() -> impl Strategy<Value = Vec<Person>> {
    awkward_class().prop_map(|mut people| {
        let mut families = HashSet::new();
        people.retain(|it| families.insert(it.family.replace("James", "Martin")));
        for person in &mut people {
            person.has_row = true;
            person.group = None;
            person.given = person.given.trim_start_matches("ann ");
        }
        people
    })
}

/// Prints a letter for each case that it is to pass.
fn program_that_scores(score: usize) -> String {
    let passed = (0..CASES).filter(|case| score >> case & 1 == 1);
    let letters: String = passed.map(|case| case.to_string()).collect();
    format!("STRO text,d\nSTOP\ntext: .ASCII \"{letters}\\x00\"\n.END\n")
}

fn assignment() -> Assignment {
    let case = |index| {
        format!(
            "[[case]]\nmatch = 'contains'\noutput = '{index}'\npoints = {}\n",
            1 << index
        )
    };
    let source = Source::new("s.toml", &(0..CASES).map(case).collect::<String>());
    let spec = grade::load(&source, Setup::default(), &|name| Err(name.into()));
    Assignment::new(spec.unwrap(), None).unwrap()
}

/// The score in each row of the filled gradebook, and what the teacher is told.
fn graded(download: &Download) -> (Vec<Option<usize>>, String) {
    let files = download.files.clone();
    let entries = files.iter().enumerate().map(|(number, file)| Entry {
        path: file.path.clone(),
        kind: EntryKind::File(number),
    });
    let entries = entries.collect();
    let store = Store::listed("class", entries, move |number, _| {
        Ok(files[number].text.clone().into())
    });

    let assignment = assignment();
    let students = roster::students(&store, None).unwrap();
    let examined: Vec<_> = students
        .iter()
        .map(|it| assignment.examine(it, &Marks::blank(&assignment), Detail::Scores))
        .collect();
    let marks = vec![Marks::blank(&assignment); students.len()];
    let results = Results::new(&assignment, &students, &examined, &marks);

    let export = SheetFile {
        name: "export.csv".into(),
        bytes: download.export.clone().into(),
    };
    let gradebook = Gradebook::read(export, "Lab", &assignment, &students).unwrap();
    let filled = gradebook.fill(&results, Existing::Replace).unwrap();
    let text = String::from_utf8(filled.bytes).unwrap();
    let scores = text
        .lines()
        .skip(1)
        .map(|row| row.rsplit(',').next().unwrap().parse().ok());
    (
        scores.collect(),
        format!("{download:#?}\n{}", filled.report),
    )
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn every_score_reaches_its_own_student_or_nobody(people in awkward_class(), format in Format::any()) {
        let download = format.write(&people);
        let (scores, account) = graded(&download);
        for (score, earned) in scores.iter().zip(&download.earned) {
            prop_assert!(score.is_none() || score == earned, "{scores:?} in {account}");
        }
    }

    #[test]
    fn an_ordinary_class_has_no_blanks(people in ordinary_class(), format in Format::ordinary()) {
        let download = format.write(&people);
        let (scores, account) = graded(&download);
        prop_assert_eq!(&scores, &download.earned, "{}", account);
    }
}
