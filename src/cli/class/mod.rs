//! `pep9 grade`: from a class's download to its scores, its gradebook and its feedback.

mod choose;
mod feedback;
mod gradebook;
mod marks;
mod matching;
mod naming;
mod results;
mod roster;
mod store;
mod table;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use choose::Choice;
pub use choose::Chooser;
use feedback::Feedback;
use gradebook::Gradebook;
use regex_lite::Regex;
use results::{Row, Scale, Work};
pub use roster::Student;
use store::Place;
pub use store::Store;

use super::marking::{SpecFiles, on_every_core};
use super::options::MachineFlags;
use super::output::{self, Content, Gate};
use super::{Exit, Failure, Outcome, files, terminal};
use crate::grade::{self, Recording, Spec};
use crate::text::Language;
use crate::text::visible_line;

/// Grade a class, from the downloaded zip to the filled gradebook
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pep9 grade lab.toml submissions.zip --csv marks.csv
  pep9 grade lab.toml submissions.zip --marks marks.csv --feedback feedback.zip \\
      --gradebook export.csv --column 'Lab 3' --filled import.csv

Exits with 1 if a student could not be graded, or is left out of the gradebook.")]
pub struct Args {
    /// The test specification, in TOML
    spec: PathBuf,
    /// A zip or a folder from Canvas, Moodle, Blackboard or Brightspace, or with a folder or a file for each student
    class: PathBuf,
    /// For other naming: matches a file's path in the class, and its first group is the student
    #[arg(long, value_name = "REGEX", value_parser = student_pattern)]
    student: Option<Regex>,
    /// Write a sheet with a row for each student
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Read the manual marks that were typed into that sheet
    #[arg(long, value_name = "FILE")]
    marks: Option<PathBuf>,
    /// The gradebook as it was exported, which is never changed
    #[arg(long, value_name = "EXPORT", requires_all = ["column", "filled"])]
    gradebook: Option<PathBuf>,
    /// The title of the gradebook's column to fill, or its start
    #[arg(long, value_name = "TITLE", requires = "gradebook")]
    column: Option<String>,
    /// Write the gradebook here, with that column filled
    #[arg(long, value_name = "FILE", requires = "gradebook")]
    filled: Option<PathBuf>,
    /// Scale the scores to this maximum
    #[arg(long, value_name = "N", value_parser = maximum)]
    out_of: Option<f64>,
    /// Write a report for each student, into a folder or a .zip
    #[arg(long, value_name = "DIR|FILE.zip")]
    feedback: Option<PathBuf>,
    /// How many students to grade at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    machine: MachineFlags,
}

fn student_pattern(text: &str) -> Result<Regex, String> {
    let regex = Regex::new(text).map_err(|error| error.to_string())?;
    if regex.captures_len() > 1 {
        Ok(regex)
    } else {
        Err("put the student's part in parentheses".into())
    }
}

fn maximum(text: &str) -> Result<f64, &'static str> {
    table::number(text)
        .filter(|&it| it > 0.0 && it <= 1e9)
        .ok_or("expected a number above 0, up to 1,000,000,000")
}

pub fn main(args: &Args) -> Outcome {
    let spec_files = SpecFiles::new(&args.spec);
    let spec = spec_files.load(&args.machine)?;
    let chooser = Chooser::new(&spec)?;
    let is_taken = |name: &&str| results::FIRST_TITLES.contains(name) || *name == results::NOTE;
    if let Some(name) = spec
        .manuals
        .iter()
        .map(|manual| manual.name.as_str())
        .find(is_taken)
    {
        return Err(Failure::usage(format!(
            "a `[[manual]]` cannot be named `{name}`: the sheet has that column"
        )));
    }
    let points = spec.max_score() + spec.manuals.iter().map(|manual| manual.points).sum::<f64>();
    let scale = Scale {
        points,
        out_of: args.out_of,
    };
    if scale.out_of.is_some() && points == 0.0 {
        return Err(Failure::usage(
            "--out-of cannot scale a specification that is worth 0 points",
        ));
    }
    let store = open_class(args)?;
    if let [only] = &store.entries[..]
        && store::is_zip(&only.path)
        && store.is_archive()
        && naming::Naming::new().read(&only.path).is_none()
    {
        let message = format!(
            "{} holds only {}",
            args.class.display(),
            visible_line(&only.path)
        );
        return Err(
            Failure::usage(message).help("unzip it, and grade the zip that is inside".into())
        );
    }
    let students = roster::students(&store, args.student.as_ref());
    if students.is_empty() {
        return Err(Failure::usage(format!(
            "there is no submission in {}",
            args.class.display()
        )));
    }

    let inputs = [&args.marks, &args.gradebook, &args.machine.assembly.os]
        .into_iter()
        .flatten()
        .chain([&args.class]);
    let mut gate = Gate::reading(inputs.cloned().chain(spec_files.paths()));
    let csv = gate.allow_any(args.csv.as_ref(), Content::Marks)?;

    let filled_file = gate.allow_any(args.filled.as_ref(), Content::Gradebook)?;
    let feedback = args
        .feedback
        .as_ref()
        .map(|path| Feedback::allow(path, &students, &mut gate))
        .transpose()?;
    let typed = match &args.marks {
        Some(path) => marks::read(path, &spec, &students)?,
        None => vec![marks::blank(&spec); students.len()],
    };
    let gradebook = args.gradebook.as_ref().zip(args.column.as_ref());
    let gradebook = gradebook
        .map(|(path, title)| Gradebook::read(path, title, &students, scale))
        .transpose()?;

    let works = on_every_core(&students, args.jobs, |it| {
        examine(&spec, &chooser, &store, it, feedback.is_some())
    })?;
    let rows: Vec<Row> = students
        .iter()
        .zip(&typed)
        .zip(works)
        .map(|((student, typed), work)| Row {
            student,
            typed,
            work,
        })
        .collect();

    let sheet = results::csv(&spec, &rows, scale);
    args.csv
        .iter()
        .try_for_each(|path| marks::protect(path, &spec, &sheet))?;
    let filled = gradebook
        .map(|gradebook| gradebook.fill(&rows, scale))
        .transpose()?;
    let sheets = [
        csv.as_ref().zip(Some(&sheet[..])),
        filled_file
            .as_ref()
            .zip(filled.as_ref().map(|it| &it.bytes[..])),
    ];
    output::write_all(&sheets.into_iter().flatten().collect::<Vec<_>>())?;
    feedback
        .iter()
        .try_for_each(|feedback| feedback.write(&spec, &rows, scale))?;

    let summary =
        results::summary(&spec, &rows, scale) + filled.as_ref().map_or("", |filled| &filled.report);
    if [csv, filled_file]
        .iter()
        .flatten()
        .any(|file| files::is_standard(file.path()))
    {
        terminal::tell(summary.trim_end());
    } else {
        terminal::show(&summary).or_else(|failure| {
            if failure.is_harmless() {
                Ok(())
            } else {
                Err(failure)
            }
        })?;
    }
    let is_whole =
        rows.iter().all(|row| row.work.is_ok()) && filled.is_none_or(|filled| filled.is_whole);
    Ok(if is_whole {
        Exit::Success
    } else {
        Exit::Rejected
    })
}

/// What the teacher keeps or writes in a class's folder must not be taken for a student's.
fn open_class(args: &Args) -> Outcome<Store> {
    let mut store = Store::open(&args.class)?;
    let Some(folder) = args
        .class
        .canonicalize()
        .ok()
        .filter(|_| !store.is_archive())
    else {
        return Ok(store);
    };
    let is_inside = |path: &&PathBuf| {
        let nearest = std::path::absolute(path)
            .ok()
            .and_then(|it| it.ancestors().find_map(|it| it.canonicalize().ok()));
        !files::is_standard(path) && nearest.is_some_and(|path| path.starts_with(&folder))
    };
    if let Some(path) = [&args.csv, &args.filled, &args.feedback]
        .into_iter()
        .flatten()
        .find(is_inside)
    {
        return Err(Failure::usage(format!(
            "will not write {}: it is among the students' files",
            path.display()
        )));
    }
    let own = [&args.marks, &args.gradebook]
        .into_iter()
        .flatten()
        .chain([&args.spec]);
    let own: Vec<PathBuf> = own.filter_map(|path| path.canonicalize().ok()).collect();
    let is_own = |path: &Path| {
        path.strip_prefix(&args.class)
            .is_ok_and(|inner| own.contains(&folder.join(inner)))
    };
    store
        .entries
        .retain(|entry| !matches!(&entry.place, Place::Disk(path) if is_own(path)));
    Ok(store)
}

fn examine(
    spec: &Spec,
    chooser: &Chooser,
    store: &Store,
    student: &Student,
    explains: bool,
) -> Result<Work, String> {
    let Choice { source, remark } = chooser.choose(store, student)?;
    let graded = grade::grade(
        spec,
        &source,
        Recording {
            contrasts: explains,
            findings: explains,
            coverage: false,
        },
    );
    // A word processor's file may hold a right program.
    if let Some(kind) = source.not_text.filter(|_| graded.rejection.is_some()) {
        return Err(format!("{}: {kind}", source.name));
    }
    let object = (spec.submission.is_none() && source.language() == Language::Object)
        .then(|| "object code, with no source".into());
    Ok(Work {
        file: source.name.clone(),
        items: graded
            .items(spec)
            .map(|item| (item.points(), item.passed()))
            .collect(),
        remarks: graded
            .rejection
            .as_ref()
            .map(|rejection| rejection.reason.clone())
            .or(object)
            .into_iter()
            .chain(remark)
            .collect(),
        account: if explains {
            feedback::account(spec, &graded)
        } else {
            String::new()
        },
    })
}
