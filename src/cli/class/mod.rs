//! `pep9 grade`: reads a class and its sheets from disk, has `class` grade it
//! on every core, and writes what comes out.

pub mod folder;
mod letters;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use letters::{Delivery, Destination};
use regex_lite::Regex;
use thiserror::Error;

use super::marking::{SpecFiles, on_every_core};
use super::options::MachineFlags;
use super::output::{self, Content, Gate, Output};
use super::{Exit, Failure, Outcome, files, interrupt, terminal};
use crate::class::{
    self, Assignment, ClassError, Detail, Existing, Gradebook, Marks, Results, SheetFile, Student,
    feedback, roster, sheet, summary,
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
    let students = read_class(args, &args.class)?;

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

    let detail = match args.feedback {
        Some(_) => Detail::Feedback,
        None => Detail::Scores,
    };
    let examined = on_every_core(&students, args.jobs, |it| assignment.examine(it, detail))?;
    let results = Results::new(&assignment, &students, &examined, &marks);
    if let Some(sheet) = &marks_sheet {
        sheet.check_files(&results)?;
    }

    let existing = match args.keep_existing {
        true => Existing::Keep,
        false => Existing::Replace,
    };
    outputs
        .prepare(&results, gradebook.as_ref(), existing)?
        .deliver()
}

fn read_class(args: &Args, path: &Path) -> Outcome<Vec<Student>> {
    let mut teachers_own = vec![&args.spec];
    teachers_own.extend([&args.marks, &args.gradebook].into_iter().flatten());
    let store = folder::open(path, &teachers_own)?;

    for output in [&args.csv, &args.filled, &args.feedback]
        .into_iter()
        .flatten()
    {
        folder::refuse_inside(path, output)?;
    }
    Ok(roster::students(&store, args.student.as_ref())?)
}

fn read_sheet(path: &Path) -> Outcome<SheetFile> {
    Ok(SheetFile {
        name: files::name_of(path),
        bytes: files::read(path)?,
    })
}

/// What an output holds before it is replaced.
fn earlier(output: &Output) -> Option<SheetFile> {
    let path = output.path();
    if files::is_standard(path) || !path.is_file() {
        return None;
    }
    read_sheet(path).ok()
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

/// A heading with lines under it, or nothing if there are none.
fn listing(heading: &str, lines: &[String]) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let heading = crate::text::visible_line(heading);
    format!("{heading}:\n  {}\n", lines.join("\n  "))
}

/// The files that were asked for, and may be written.
struct Outputs {
    gate: Gate,
    csv: Option<Output>,
    filled: Option<Output>,
    feedback: Option<Destination>,
}

/// All that a run gives, ready to be written.
struct Products {
    sheets: Vec<(Output, Vec<u8>)>,
    feedback: Option<Delivery>,
    summary: String,
    is_whole: bool,
}

impl Outputs {
    fn allow(args: &Args, spec_files: &SpecFiles) -> Outcome<Self> {
        let mut inputs = spec_files.paths();
        inputs.push(args.class.clone());
        let optional = [&args.marks, &args.gradebook, &args.machine.assembly.os];
        inputs.extend(optional.into_iter().flatten().cloned());

        let mut gate = Gate::reading(inputs);
        let csv = gate.allow_any(args.csv.as_ref(), Content::Marks)?;
        let filled = gate.allow_any(args.filled.as_ref(), Content::Gradebook)?;
        let feedback = match &args.feedback {
            Some(path) => Some(Destination::allow(path, &mut gate)?),
            None => None,
        };
        Ok(Self {
            gate,
            csv,
            filled,
            feedback,
        })
    }

    fn prepare(
        self,
        results: &Results,
        gradebook: Option<&Gradebook>,
        existing: Existing,
    ) -> Outcome<Products> {
        let mut products = Products {
            sheets: Vec::new(),
            feedback: None,
            summary: summary::text(results),
            is_whole: results.is_whole(),
        };

        if let Some(output) = self.csv {
            if let Some(earlier) = earlier(&output) {
                let heading = format!("changed in {}", earlier.name);
                products.summary += &listing(&heading, &sheet::changes_from(earlier, results)?);
            }
            products.sheets.push((output, sheet::write(results)));
        }

        if let (Some(output), Some(gradebook)) = (self.filled, gradebook) {
            let filled = gradebook.fill(results, existing)?;
            products.summary += &filled.report;
            products.is_whole &= filled.is_whole;
            if let Some(earlier) = earlier(&output) {
                let heading = format!("changed in {}", earlier.name);
                products.summary += &listing(&heading, &gradebook.changes_from(earlier, &filled));
            }
            products.sheets.push((output, filled.bytes));
        }

        if let Some(destination) = self.feedback {
            let delivery = destination.prepare(feedback::letters(results), &self.gate)?;
            products.summary += &delivery.report;
            products.feedback = Some(delivery);
        }
        Ok(products)
    }
}

impl Products {
    fn deliver(self) -> Outcome {
        // From here Ctrl-C waits for the last report, so that none is left old
        // among the new.
        let is_interrupted = || self.feedback.is_some() && interrupt::is_told_to_end();
        if is_interrupted() {
            return Ok(Exit::Interrupted);
        }
        let sheets: Vec<_> = self
            .sheets
            .iter()
            .map(|(output, it)| (output, &it[..]))
            .collect();
        output::write_all(&sheets)?;
        if let Some(feedback) = &self.feedback {
            feedback.write()?;
        }

        let is_stdout_taken = sheets.iter().any(|(it, _)| files::is_standard(it.path()));
        if is_stdout_taken {
            terminal::tell(self.summary.trim_end());
        } else if let Err(failure) = terminal::show(&self.summary)
            && !failure.is_harmless()
        {
            return Err(failure);
        }

        Ok(if is_interrupted() {
            Exit::Interrupted
        } else if self.is_whole {
            Exit::Success
        } else {
            Exit::Rejected
        })
    }
}
