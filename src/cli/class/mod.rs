//! `pep9 grade`: reads a class and its sheets from disk, has `class` grade it
//! on every core, and writes what comes out.

mod alike;
pub mod folder;
mod letters;
mod outputs;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use outputs::Outputs;
use regex_lite::Regex;
use thiserror::Error;

use super::marking::{SpecFiles, on_every_core};
use super::options::MachineFlags;

use super::{Failure, Outcome, files, terminal};
use crate::class::{
    self, Assignment, ClassError, Detail, Existing, Gradebook, Marks, Results, SheetFile, Store,
    Student, resubmission, roster, sheet,
};
use crate::diagnostic::Diagnostic;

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
    /// Later downloads, in their order: a student's work there replaces the earlier
    later: Vec<PathBuf>,
    /// For other naming: matches a file's path in the class, and its first group is the student
    #[arg(long, value_name = "REGEX", value_parser = student_pattern)]
    student: Option<Regex>,
    /// Write a sheet with a row for each student
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Read what was typed into that sheet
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
    /// Leave each cell of that column that holds another score
    #[arg(long, requires = "gradebook")]
    keep_existing: bool,
    /// Scale the scores to this maximum
    #[arg(long, value_name = "N", value_parser = maximum)]
    out_of: Option<f64>,
    /// Write a report for each student, into a folder or a .zip
    #[arg(long, value_name = "DIR|FILE.zip")]
    feedback: Option<PathBuf>,
    /// Write the pairs of programs that look alike
    #[arg(long, value_name = "FILE")]
    similar: Option<PathBuf>,
    /// Compare with this earlier class too
    #[arg(long, value_name = "CLASS", requires = "similar")]
    earlier: Vec<PathBuf>,
    /// How many students to grade at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    machine: MachineFlags,
}

#[derive(Debug, Error)]
enum BadArgument {
    #[error(transparent)]
    Regex(#[from] regex_lite::Error),
    #[error("put the student's part in parentheses")]
    NoGroup,
    #[error("expected a number above 0, up to 1,000,000,000")]
    Maximum,
}

fn student_pattern(text: &str) -> Result<Regex, BadArgument> {
    let regex = Regex::new(text)?;
    if regex.captures_len() < 2 {
        return Err(BadArgument::NoGroup);
    }
    Ok(regex)
}

fn maximum(text: &str) -> Result<f64, BadArgument> {
    let maximum = class::number(text).filter(|&it| it > 0.0 && it <= 1e9);
    maximum.ok_or(BadArgument::Maximum)
}

impl From<ClassError> for Failure {
    fn from(error: ClassError) -> Self {
        let failure = Self::usage(&error);
        match error.help() {
            Some(help) => failure.help(help),
            None => failure,
        }
    }
}

pub fn main(args: &Args) -> Outcome {
    let spec_files = SpecFiles::new(&args.spec);
    let assignment = Assignment::new(spec_files.load(&args.machine)?, args.out_of)?;
    assignment.check_titles()?;
    let students = read_class(args)?;
    let earlier = read_earlier(args)?;

    // All that can be refused without grading is refused first.
    let outputs = Outputs::allow(args, &spec_files)?;
    let marks_sheet = match &args.marks {
        Some(path) => Some(sheet::read(read_sheet(path)?, &assignment, &students)?),
        None => None,
    };
    let marks = match &marks_sheet {
        Some(sheet) => sheet.marks.clone(),
        None => vec![Marks::blank(&assignment); students.len()],
    };
    let gradebook = read_gradebook(args, &assignment, &students)?;
    let comparer = match args.similar {
        Some(_) => Some(alike::comparer(&assignment)?),
        None => None,
    };

    let detail = match args.feedback {
        Some(_) => Detail::Feedback,
        None => Detail::Scores,
    };
    let marked: Vec<_> = students.iter().zip(&marks).collect();
    let found = on_every_core(&marked, args.jobs, |(student, marks)| {
        let judged = assignment.judge(student, marks, detail);
        let outlines = comparer
            .as_ref()
            .map(|it| it.outline_judged(student, marks, &judged));
        (assignment.sum_up(judged, detail), outlines)
    })?;
    let (examined, outlines): (Vec<_>, Vec<_>) = found.into_iter().unzip();

    let results = Results::new(&assignment, &students, &examined, &marks);
    if let Some(sheet) = &marks_sheet {
        sheet.check_files(&results)?;
    }

    let existing = if args.keep_existing {
        Existing::Keep
    } else {
        Existing::Replace
    };
    let similar = outputs.similar.clone();
    let mut products = outputs.prepare(&results, gradebook.as_ref(), existing)?;
    if let Some((output, comparer)) = similar.zip(comparer) {
        let outlines = outlines.into_iter().flatten().collect();
        let alike = alike::find(&comparer, outlines, &students, &earlier, args.jobs)?;
        products.summary += &alike.summary;
        products.sheets.push((output, alike.sheet));
    }
    products.deliver()
}

fn open_download(args: &Args, path: &Path) -> Outcome<Arc<Store>> {
    // One download may lie in the folder of another.
    let mut teachers_own = vec![&args.spec];
    teachers_own.extend([&args.marks, &args.gradebook].into_iter().flatten());
    teachers_own.extend(args.later.iter().chain(&args.earlier));
    let store = folder::open(path, &teachers_own)?;

    for output in [&args.csv, &args.filled, &args.feedback, &args.similar]
        .into_iter()
        .flatten()
    {
        folder::refuse_inside(path, output)?;
    }
    Ok(store)
}

fn read_class(args: &Args) -> Outcome<Vec<Student>> {
    let custom = args.student.as_ref();
    let mut students = roster::students(&open_download(args, &args.class)?, custom)?;
    for path in &args.later {
        resubmission::add(&mut students, &open_download(args, path)?, custom)?;
    }
    Ok(students)
}

fn read_earlier(args: &Args) -> Outcome<Vec<Student>> {
    let mut students = Vec::new();
    for path in &args.earlier {
        students.extend(roster::students(
            &open_download(args, path)?,
            args.student.as_ref(),
        )?);
    }
    Ok(students)
}

fn read_sheet(path: &Path) -> Outcome<SheetFile> {
    Ok(SheetFile {
        name: files::name_of(path),
        bytes: files::read(path)?,
    })
}

fn read_gradebook(
    args: &Args,
    assignment: &Assignment,
    students: &[Student],
) -> Outcome<Option<Gradebook>> {
    let (Some(path), Some(title)) = (&args.gradebook, &args.column) else {
        return Ok(None);
    };
    let gradebook = Gradebook::read(read_sheet(path)?, title, assignment, students)?;
    if let Some(warning) = &gradebook.warning {
        terminal::report(&Diagnostic::warning(warning.to_string()).into());
    }
    Ok(Some(gradebook))
}
