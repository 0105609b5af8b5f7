//! `pep9 test`

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::marking::{SpecFiles, bad_spec, on_every_core};
use super::options::MachineFlags;
use super::output::{Content, Gate, Output};
use super::{Exit, Failure, Outcome, files, report, terminal};
use crate::diagnostic::Source;
use crate::grade::{self, Graded, HandIn, HandInError, Recording, Rejection, Spec};
use crate::text::{Language, visible_line};

/// Test programs against a specification
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  pep9 test sum.toml sum.pep
  pep9 test sum.toml submissions --csv grades.csv

A small specification:
  [[case]]
  name = "two numbers"
  input = "3 4"
  output = "7\n""#)]
pub struct Args {
    /// The test specification, in TOML
    spec: PathBuf,
    /// Programs, or folders to search for .pep files [default: the specification's `program`]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Show the lines that no case ran and the branches that went only one way
    #[arg(long)]
    coverage: bool,
    /// Write the scores as a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write one submission's results.json for Gradescope
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    /// Write a report to hand in: the listing, each run, and the lines that no run reached
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,
    /// How many submissions to run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    machine: MachineFlags,
}

/// A program, or a folder that may hold one but cannot be read.
struct Found {
    path: PathBuf,
    problem: Option<String>,
}

enum Programs {
    /// The specification's `program`, or the one program of a transcript.
    One(Arc<Source>),
    Given(Vec<Found>),
}

struct Reports {
    csv: Option<Output>,
    junit: Option<Output>,
    gradescope: Option<Output>,
    transcript: Option<Output>,
}

pub fn main(args: &Args) -> Outcome {
    let spec_files = SpecFiles::new(&args.spec);
    let paths = files::expand(&args.paths);
    let loaded = spec_files.load(&args.machine).map(|spec| {
        let programs = find_programs(args, &paths, &spec, &spec_files);
        (spec, programs)
    });

    // A failure is reported too, so the outputs must pass the gate even then.
    let mut inputs = [paths.clone(), spec_files.paths()].concat();
    inputs.extend(args.machine.assembly.os.clone());
    if let Ok((_, Ok(Programs::Given(found)))) = &loaded {
        inputs.extend(found.iter().map(|it| it.path.clone()));
    }
    let reports = Reports::allow(args, Gate::reading(inputs))?;
    let (spec, programs) = match loaded {
        Ok((spec, Ok(programs))) => (spec, programs),
        Ok((spec, Err(failure))) => return reports.give_up(Some(&spec), failure),
        Err(failure) => return reports.give_up(None, failure),
    };

    let is_single = paths.len() <= 1 && !paths.iter().any(|path| path.is_dir());
    let recording = Recording {
        contrasts: is_single || args.junit.is_some() || args.gradescope.is_some(),
        coverage: args.coverage,
        findings: false,
    };
    let class = match &programs {
        Programs::One(source) => vec![grade::grade(&spec, source, recording)],
        Programs::Given(found) => {
            on_every_core(found, args.jobs, |it| it.graded(&spec, recording))?
        }
    };

    let mut outcomes = reports.write(&spec, &class);
    if let (Some(output), Programs::One(source)) = (&reports.transcript, &programs) {
        outcomes.push(write_transcript(output, &spec, source));
    }
    if !reports.takes_stdout() {
        outcomes.push(terminal::show(&summary(&spec, &class, is_single)));
    }

    let verdict = if class.iter().all(|graded| graded.passed(&spec)) {
        Exit::Success
    } else {
        Exit::Rejected
    };
    let failures = outcomes.into_iter().filter_map(Result::err);
    Ok(failures.map(Failure::report).fold(verdict, Exit::max))
}

fn write_transcript(output: &Output, spec: &Spec, source: &Arc<Source>) -> Outcome<()> {
    match HandIn::of(spec, source) {
        Ok(report) => output.write(report.text("").as_bytes()),
        // The summary shows the errors themselves.
        Err(HandInError::Load(_)) => {
            terminal::tell("no transcript is written until the program assembles");
            Ok(())
        }
        Err(error) => Err(Failure::usage(error.to_string())),
    }
}

fn summary(spec: &Spec, class: &[Graded], is_single: bool) -> String {
    let mut text = if is_single {
        report::single_report(spec, &class[0])
    } else {
        report::class_table(spec, class)
    };
    for graded in class {
        if let Some(coverage) = &graded.coverage {
            text += &report::coverage(&graded.name, coverage);
        }
    }
    text
}

impl Found {
    fn graded(&self, spec: &Spec, recording: Recording) -> Graded {
        let rejected =
            |why: &str| Graded::rejected(&files::name_of(&self.path), Rejection::because(why));
        if let Some(problem) = &self.problem {
            return rejected(problem);
        }
        match files::read_source(&self.path) {
            Ok(source) => grade::grade(spec, &source, recording),
            Err(failure) => rejected(&failure.summary()),
        }
    }
}

impl Reports {
    fn allow(args: &Args, mut gate: Gate) -> Outcome<Self> {
        Ok(Self {
            csv: gate.allow_any(args.csv.as_ref(), Content::Report)?,
            junit: gate.allow_any(args.junit.as_ref(), Content::Report)?,
            gradescope: gate.allow_any(args.gradescope.as_ref(), Content::Report)?,
            transcript: gate.allow_any(args.transcript.as_ref(), Content::Report)?,
        })
    }

    fn takes_stdout(&self) -> bool {
        let mut outputs = [&self.csv, &self.junit, &self.gradescope, &self.transcript]
            .into_iter()
            .flatten();
        outputs.any(|output| files::is_standard(output.path()))
    }

    /// One that cannot be written does not stop the others.
    fn write(&self, spec: &Spec, class: &[Graded]) -> Vec<Outcome<()>> {
        let mut outcomes = Vec::new();
        if let Some(output) = &self.csv {
            outcomes.push(output.write(&report::csv(spec, class)));
        }
        if let Some(output) = &self.junit {
            outcomes.push(match report::junit(spec, class) {
                Ok(xml) => output.write(&xml),
                Err(error) => Err(Failure::writing(output.path(), &error)),
            });
        }
        if let Some(output) = &self.gradescope {
            outcomes.push(output.write(&report::gradescope(Some(spec), &class[0])));
        }
        outcomes
    }

    /// Gradescope shows the student nothing unless its file exists.
    fn give_up(&self, spec: Option<&Spec>, failure: Failure) -> Outcome {
        let Some(output) = &self.gradescope else {
            return Err(failure);
        };

        // A quote from the specification or the reference is not for the student.
        let is_private = failure
            .report
            .shown
            .iter()
            .any(|it| it.code == "bad-specification");
        let mut rejection = Rejection::because(&failure.summary());
        if !is_private {
            rejection.details = failure.report.clone();
        }
        output.write(&report::gradescope(spec, &Graded::rejected("", rejection)))?;
        Err(failure)
    }
}

/// The programs to grade: in the order given, and by name within a folder.
fn find_programs(
    args: &Args,
    paths: &[PathBuf],
    spec: &Spec,
    spec_files: &SpecFiles,
) -> Outcome<Programs> {
    spec.check_is_single().map_err(bad_spec)?;
    let Some(first) = paths.first() else {
        let own = spec.own_program(&|name| spec_files.read(name));
        let (name, bytes) = own.map_err(bad_spec)?;
        return Ok(Programs::One(Source::decode(&name, &bytes)));
    };
    let language = spec.language();

    let mut found = Vec::new();
    for path in paths {
        if path.is_dir() {
            search(path, language, &mut found);
            continue;
        }
        if !files::is_standard(path) {
            path.metadata()
                .map_err(|error| Failure::reading(path, &error))?;
        }
        found.push(Found {
            path: path.clone(),
            problem: None,
        });
    }
    let mut seen = HashSet::new();
    found.retain(|found| seen.insert(found.path.clone()));

    let ending = language.ending();
    match found.len() {
        0 => Err(Failure::usage(format!(
            "there is no .{ending} file in {}",
            first.display()
        ))),
        several @ 2.. if args.gradescope.is_some() => Err(Failure::usage(format!(
            "--gradescope takes one submission, but there are {several} .{ending} files"
        ))),
        several @ 2.. if args.transcript.is_some() => Err(Failure::usage(format!(
            "--transcript takes one program, but there are {several} .{ending} files"
        ))),
        1 if args.transcript.is_some() => Ok(Programs::One(files::read_source(&found[0].path)?)),
        _ => Ok(Programs::Given(found)),
    }
}

fn search(folder: &Path, language: Language, found: &mut Vec<Found>) {
    for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name() {
        let entry = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry,
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let problem = Some(Failure::reading(&path, &files::cause(error)).summary());
                found.push(Found { path, problem });
                continue;
            }
        };

        match reason_to_skip(&entry, language) {
            Some(why) => {
                let path = entry.path().display();
                terminal::tell(visible_line(&format!("skipped {path}: {why}")));
            }
            None => found.push(Found {
                path: entry.into_path(),
                problem: None,
            }),
        }
    }
}

fn reason_to_skip(entry: &DirEntry, language: Language) -> Option<String> {
    let name = entry.file_name().to_string_lossy();
    // A student's link could lead to the reference solution.
    if entry.path_is_symlink() {
        Some("it is a link".into())
    } else if !entry.file_type().is_file() {
        Some("it is not an ordinary file".into())
    } else if name.starts_with("._") {
        Some("it is macOS metadata".into())
    } else if Language::named(&name) != Some(language) {
        Some(format!("its name does not end in .{}", language.ending()))
    } else {
        None
    }
}
