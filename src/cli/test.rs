//! `pep9 test`

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use rayon::prelude::*;
use walkdir::WalkDir;

use super::options::MachineOptions;
use super::{Exit, Failure, Outcome, console, files};
use crate::diagnostic::Source;
use crate::grade::{self, Detail, Graded, Spec};
use crate::text::{decode_file, visible_line};

/// Test one program, or grade a whole class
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
    machine: MachineOptions,
}

pub fn main(args: &Args) -> Outcome {
    let inputs =
        RefCell::new([args.spec.clone()].into_iter().chain(args.machine.assembly.os.clone()).collect::<Vec<_>>());
    let read = |name: &str| {
        let path = args.spec.parent().unwrap_or(Path::new("")).join(name);
        inputs.borrow_mut().push(path.clone());
        files::read(&path).map(|bytes| (files::name_of(&path), bytes)).map_err(|failure| failure.summary())
    };
    let bad_spec = |report| Failure::new(Exit::Usage, report);
    let source = Source::verbatim(&files::name_of(&args.spec), decode_file(&files::read(&args.spec)?).0);
    let spec = Spec::load(&source, args.machine.setup()?, &read).map_err(bad_spec)?;
    let own = args.paths.is_empty().then(|| spec.program(&read)).transpose().map_err(bad_spec)?;
    let found = find_submissions(args);

    let outputs: Vec<&Path> =
        [&args.csv, &args.junit, &args.gradescope].into_iter().flatten().map(AsRef::as_ref).collect();
    let given = args.paths.iter().chain(found.iter().flatten());
    files::ensure_distinct(&outputs, inputs.borrow().iter().chain(given).map(AsRef::as_ref))?;
    let submissions = found.or_else(|failure| {
        // Gradescope shows the student nothing unless this file exists.
        let nobody = Graded::rejected(&spec, "", &failure.summary(), String::new());
        export(args.gradescope.as_deref(), || grade::gradescope(&spec, &nobody)).and(Err(failure))
    })?;

    let is_single = args.paths.len() <= 1 && !args.paths.iter().any(|path| path.is_dir());
    let detail = Detail {
        explanations: is_single || args.junit.is_some() || args.gradescope.is_some(),
        coverage: args.coverage,
    };
    let class = match own {
        Some((name, bytes)) => vec![grade::grade(&spec, &Source::decode(&name, &bytes), detail)],
        None => grade_all(&spec, &submissions, detail, args.jobs)?,
    };
    let exported = [
        export(args.csv.as_deref(), || grade::csv(&spec, &class)),
        export(args.junit.as_deref(), || grade::junit(&spec, &class)),
        export(args.gradescope.as_deref(), || grade::gradescope(&spec, &class[0])),
    ];
    let mut text = if is_single { grade::single_report(&spec, &class[0]) } else { grade::class_table(&spec, &class) };
    text.extend(class.iter().filter_map(|graded| graded.coverage.as_deref()));
    let shown = if outputs.iter().any(|path| files::is_standard(path)) { Ok(()) } else { console::show(&text) };
    let verdict = if class.iter().all(Graded::passed) { Exit::Success } else { Exit::Rejected };
    Ok(exported.into_iter().chain([shown]).filter_map(Result::err).map(Failure::report).fold(verdict, Exit::max))
}

fn export(path: Option<&Path>, render: impl FnOnce() -> std::io::Result<Vec<u8>>) -> Outcome<()> {
    let Some(path) = path else { return Ok(()) };
    files::write_all(&[(path, &render().map_err(|error| Failure::writing(path, &error))?)])
}

/// The programs to grade: in the order given, and by name within a folder.
fn find_submissions(args: &Args) -> Outcome<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in &args.paths {
        if path.is_dir() {
            search(path, &mut found);
        } else {
            path.metadata().map_err(|error| Failure::reading(path, &error))?;
            found.push(path.clone());
        }
    }
    let mut seen = std::collections::HashSet::new();
    found.retain(|path| seen.insert(path.clone()));
    match (found.len(), args.paths.first()) {
        (0, Some(folder)) => Err(Failure::usage(format!("there is no .pep file in {}", folder.display()))),
        (several @ 2.., _) if args.gradescope.is_some() => {
            Err(Failure::usage(format!("--gradescope takes one submission, but there are {several} .pep files")))
        }
        _ => Ok(found),
    }
}

fn search(folder: &Path, found: &mut Vec<PathBuf>) {
    let skip = |path: &Path, why: &str| {
        console::tell(visible_line(&format!("skipped {}: {why}", path.display())));
    };
    for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name() {
        match entry {
            Err(error) => skip(error.path().unwrap_or(folder), "it cannot be read"),
            Ok(entry) if entry.file_type().is_dir() => {}
            // A student's link could lead to the reference solution.
            Ok(entry) if entry.path_is_symlink() => skip(entry.path(), "it is a link"),
            Ok(entry) if !entry.file_type().is_file() => skip(entry.path(), "it is not an ordinary file"),
            Ok(entry) if entry.file_name().as_encoded_bytes().starts_with(b"._") => {
                skip(entry.path(), "it is macOS metadata")
            }
            Ok(entry) if entry.path().extension().is_some_and(|it| it.eq_ignore_ascii_case("pep")) => {
                found.push(entry.into_path())
            }
            Ok(entry) => skip(entry.path(), "its name does not end in .pep"),
        }
    }
}

fn grade_all(spec: &Spec, paths: &[PathBuf], detail: Detail, jobs: Option<NonZeroUsize>) -> Outcome<Vec<Graded>> {
    let threads = jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from).min(paths.len());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(Failure::usage)?;
    let progress = if paths.len() > 1 { ProgressBar::new(paths.len() as u64) } else { ProgressBar::hidden() };
    let grade_one = |path: &PathBuf| {
        let graded = match files::read_source(path) {
            Ok(source) => grade::grade(spec, &source, detail),
            Err(failure) => Graded::rejected(spec, &files::name_of(path), &failure.summary(), String::new()),
        };
        progress.inc(1);
        graded
    };
    let class = pool.install(|| paths.par_iter().with_max_len(1).map(grade_one).collect());
    progress.finish_and_clear();
    Ok(class)
}
