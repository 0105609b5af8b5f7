//! `pep9 test`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::marking::{SpecFiles, bad_spec, on_every_core};
use super::options::MachineFlags;
use super::output::{Content, Gate};
use super::{Exit, Failure, Outcome, files, report, terminal};
use crate::diagnostic::Source;
use crate::grade::{self, Graded, Recording, Rejection, Spec, SubmissionKind};
use crate::text::visible_line;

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

pub fn main(args: &Args) -> Outcome {
    let (spec_files, paths) = (SpecFiles::new(&args.spec), files::expand(&args.paths));
    let spec = spec_files.load(&args.machine);
    let own = spec
        .as_ref()
        .ok()
        .filter(|_| paths.is_empty())
        .map(|spec| {
            spec.own_program(&|name| spec_files.read(name))
                .map_err(bad_spec)
        })
        .transpose();
    let found = spec.as_ref().map_or(Ok(Vec::new()), |spec| {
        find_submissions(&paths, spec, args.gradescope.is_some())
    });
    let inputs = paths
        .iter()
        .chain(found.iter().flatten().map(|found| &found.path))
        .chain(&args.machine.assembly.os);
    let mut gate = Gate::reading(inputs.cloned().chain(spec_files.paths()));
    let csv = gate.allow_any(args.csv.as_ref(), Content::Report)?;
    let junit = gate.allow_any(args.junit.as_ref(), Content::Report)?;
    let gradescope = gate.allow_any(args.gradescope.as_ref(), Content::Report)?;

    // Gradescope shows the student nothing unless its file exists.
    let give_up = |spec: Option<&Spec>, failure: Failure| {
        // A quote from the specification or the reference is not for the student.
        let is_private = failure
            .report
            .shown
            .iter()
            .any(|it| it.code == "bad-specification");
        let details = if is_private {
            Default::default()
        } else {
            failure.report.clone()
        };
        let rejection = Rejection {
            details,
            ..Rejection::because(&failure.summary())
        };
        gradescope
            .iter()
            .try_for_each(|file| {
                file.write(&report::gradescope(
                    spec,
                    &Graded::rejected("", rejection.clone()),
                ))
            })
            .and(Err(failure))
    };
    let spec = match spec {
        Ok(spec) => spec,
        Err(failure) => return give_up(None, failure),
    };
    let (own, found) = match own.and_then(|own| Ok((own, found?))) {
        Ok(submissions) => submissions,
        Err(failure) => return give_up(Some(&spec), failure),
    };

    let is_single = paths.len() <= 1 && !paths.iter().any(|path| path.is_dir());
    let recording = Recording {
        contrasts: is_single || junit.is_some() || gradescope.is_some(),
        coverage: args.coverage,
        findings: false,
    };
    let grade_file = |Found { path, problem }: &Found| {
        let source = problem.clone().map_or_else(
            || files::read_source(path).map_err(|failure| failure.summary()),
            Err,
        );
        source.map_or_else(
            |why| Graded::rejected(&files::name_of(path), Rejection::because(&why)),
            |source| grade::grade(&spec, &source, recording),
        )
    };
    let class = match own {
        Some((name, bytes)) => vec![grade::grade(
            &spec,
            &Source::decode(&name, &bytes),
            recording,
        )],
        None => on_every_core(&found, args.jobs, grade_file)?,
    };

    let exported = [
        csv.as_ref()
            .map(|file| file.write(&report::csv(&spec, &class))),
        junit.as_ref().map(|file| {
            file.write(
                &report::junit(&spec, &class)
                    .map_err(|error| Failure::writing(file.path(), &error))?,
            )
        }),
        gradescope
            .as_ref()
            .map(|file| file.write(&report::gradescope(Some(&spec), &class[0]))),
    ];
    let mut text = if is_single {
        report::single_report(&spec, &class[0])
    } else {
        report::class_table(&spec, &class)
    };
    text.extend(
        class
            .iter()
            .filter_map(|graded| Some(report::coverage(&graded.name, graded.coverage.as_ref()?))),
    );
    let is_stdout_taken = [csv, junit, gradescope]
        .iter()
        .flatten()
        .any(|file| files::is_standard(file.path()));
    let shown = (!is_stdout_taken).then(|| terminal::show(&text));
    let verdict = if class.iter().all(|graded| graded.passed(&spec)) {
        Exit::Success
    } else {
        Exit::Rejected
    };
    Ok(exported
        .into_iter()
        .chain([shown])
        .filter_map(|outcome| outcome?.err())
        .map(Failure::report)
        .fold(verdict, Exit::max))
}

/// The programs to grade: in the order given, and by name within a folder.
fn find_submissions(paths: &[PathBuf], spec: &Spec, wants_one: bool) -> Outcome<Vec<Found>> {
    let (mut found, ending) = (
        Vec::new(),
        if spec.submission == Some(SubmissionKind::Object) {
            "pepo"
        } else {
            "pep"
        },
    );
    for path in paths {
        if path.is_dir() {
            search(path, ending, &mut found);
        } else {
            if !files::is_standard(path) {
                path.metadata()
                    .map_err(|error| Failure::reading(path, &error))?;
            }
            found.push(Found {
                path: path.clone(),
                problem: None,
            });
        }
    }
    let mut seen = std::collections::HashSet::new();
    found.retain(|found| seen.insert(found.path.clone()));
    match (found.len(), paths.first()) {
        (0, Some(folder)) => Err(Failure::usage(format!(
            "there is no .{ending} file in {}",
            folder.display()
        ))),
        (several @ 2.., _) if wants_one => Err(Failure::usage(format!(
            "--gradescope takes one submission, but there are {several} .{ending} files"
        ))),
        _ => Ok(found),
    }
}

fn search(folder: &Path, ending: &str, found: &mut Vec<Found>) {
    let skip = |path: &Path, why: &str| {
        terminal::tell(visible_line(&format!("skipped {}: {why}", path.display())))
    };
    for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name() {
        match entry {
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                found.push(Found {
                    problem: Some(Failure::reading(&path, &files::cause(error)).summary()),
                    path,
                });
            }
            Ok(entry) if entry.file_type().is_dir() => {}
            // A student's link could lead to the reference solution.
            Ok(entry) if entry.path_is_symlink() => skip(entry.path(), "it is a link"),
            Ok(entry) if !entry.file_type().is_file() => {
                skip(entry.path(), "it is not an ordinary file")
            }
            Ok(entry) if entry.file_name().as_encoded_bytes().starts_with(b"._") => {
                skip(entry.path(), "it is macOS metadata")
            }
            Ok(entry)
                if entry
                    .path()
                    .extension()
                    .is_some_and(|it| it.eq_ignore_ascii_case(ending)) =>
            {
                found.push(Found {
                    path: entry.into_path(),
                    problem: None,
                })
            }
            Ok(entry) => skip(entry.path(), &format!("its name does not end in .{ending}")),
        }
    }
}
