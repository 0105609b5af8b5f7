//! `pep9 gradescope`: writes an autograder, and is what that autograder runs.

mod binary;

use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::class::folder;
use super::marking::SpecFiles;
use super::options::MachineFlags;
use super::output::{Content, Gate, Output};
use super::{Exit, Failure, Outcome, files, report, terminal};
use crate::class::{Assignment, Certainty, Detail, Marks, Student};
use crate::grade::{Graded, Rejection, Spec, Visibility, rounded};
use crate::text::visible_line;

/// Write an autograder for Gradescope
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pep9 gradescope lab.toml -o autograder.zip
  pep9 gradescope lab.toml --submission folder -o -")]
pub struct Args {
    /// The test specification, in TOML
    spec: PathBuf,
    /// The zip to upload to Gradescope
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// A pep9 for Ubuntu 22.04 on x86-64 [default: this one]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// Do what the autograder does: grade this folder or zip, and write results.json as the output
    #[arg(long, value_name = "DIR", conflicts_with = "binary")]
    submission: Option<PathBuf>,
}

pub fn main(args: &Args) -> Outcome {
    let spec_files = SpecFiles::new(&args.spec);
    let spec = spec_files.load(&MachineFlags::default());
    let assignment = spec.and_then(|spec| Ok(Assignment::new(spec, None)?));

    let mut inputs = spec_files.paths();
    if let Some(submission) = &args.submission {
        inputs.push(submission.clone());
        let output = Gate::reading(inputs).allow(&args.output, Content::Report)?;
        return write_results(assignment, submission, &output);
    }

    let binary = match &args.binary {
        Some(binary) => binary.clone(),
        None => std::env::current_exe().map_err(Failure::usage)?,
    };
    inputs.push(binary.clone());
    let output = Gate::reading(inputs).allow(&args.output, Content::Autograder)?;
    let assignment = assignment?;

    let zip = zipped(&members(&args.spec, &spec_files, binary::read(&binary)?)?);
    output.write(&zip.map_err(|error| Failure::writing(output.path(), &error))?)?;
    advise(&assignment);
    Ok(Exit::Success)
}

/// Gradescope shows the student nothing unless there are results, so a failure
/// writes some too.
fn write_results(assignment: Outcome<Assignment>, submission: &Path, output: &Output) -> Outcome {
    match assignment.and_then(|it| results_of(&it, submission)) {
        Ok(results) => {
            output.write(&results)?;
            Ok(Exit::Success)
        }
        // The cause may quote the specification, so it goes only to the teacher's log.
        Err(failure) => {
            let why = "The autograder is not set up rightly, so this is not your grade. \
                       Please tell your teacher.";
            let graded = Graded::rejected("", Rejection::because(why));
            output.write(&report::gradescope(None, &graded))?;
            Err(failure)
        }
    }
}

fn results_of(assignment: &Assignment, submission: &Path) -> Outcome<Vec<u8>> {
    let student = Student::owning(&folder::open(submission, &[])?);
    let why = match assignment.judge(&student, &Marks::blank(assignment), Detail::Feedback) {
        Certainty::InDoubt(why) => why,
        Certainty::Sure(parts) => {
            let parts: Vec<_> = parts.iter().map(|it| (Some(it.spec), &it.graded)).collect();
            return Ok(report::gradescope_of_parts(&parts));
        }
    };

    let files = match assignment.parts() {
        [_] => "your program as the only file",
        _ => "one file for each program, named as the assignment says",
    };
    let advice = format!("Nothing was graded: {why}. Please submit again, with {files}.");
    let graded = Graded::rejected("", Rejection::because(&advice));
    Ok(report::gradescope(Some(&assignment.spec), &graded))
}

fn advise(assignment: &Assignment) {
    let points = rounded(assignment.parts().iter().map(Spec::max_score).sum());
    terminal::tell(format!(
        "set the assignment's autograder points to {points}"
    ));
    for manual in assignment.manuals() {
        terminal::tell(format!(
            "add a manually graded question for `{}`, worth {}",
            manual.name, manual.points
        ));
    }
    if assignment
        .items()
        .any(|worth| worth.visibility != Visibility::Visible)
    {
        terminal::tell("students see no total while a test is hidden from them");
    }
}

/// A file that the specification names.
struct NamedFile {
    name: String,
    /// How many times the name starts with `..`.
    climbs: usize,
    /// The rest of the name, with `/` between its parts.
    path: String,
}

impl NamedFile {
    fn new(name: String) -> Outcome<Self> {
        let parts = name.split(['/', '\\']);
        let parts: Vec<&str> = parts.filter(|part| !["", "."].contains(part)).collect();
        let climbs = parts.iter().take_while(|&&part| part == "..").count();
        let descent = &parts[climbs..];
        if Path::new(&name).has_root() || descent.contains(&"..") {
            return Err(out_of_reach(&name));
        }

        let path = descent.join("/");
        Ok(Self { name, climbs, path })
    }
}

fn out_of_reach(name: &str) -> Failure {
    let name = visible_line(name);
    let message =
        format!("the specification names `{name}`, which would not be found on Gradescope");
    let help = "put that file beside the specification, and name it by a relative path";
    Failure::usage(message).help(help.into())
}

/// The specification goes in unchanged, as many folders deep as its paths climb with `..`.
fn members(
    spec: &Path,
    spec_files: &SpecFiles,
    binary: Vec<u8>,
) -> Outcome<BTreeMap<String, Vec<u8>>> {
    let mut named = Vec::new();
    for name in spec_files.names() {
        named.push(NamedFile::new(name)?);
    }
    let depth = 1 + named.iter().map(|file| file.climbs).max().unwrap_or(0);
    let spec_name = format!("{}tests.toml", "spec/".repeat(depth));

    let setup = include_str!("setup.sh").replace('\r', "");
    let runner = include_str!("run_autograder").replace('\r', "");
    let runner = runner.replace("@SPEC@", &spec_name);
    let mut members = BTreeMap::from([
        ("setup.sh".into(), setup.into_bytes()),
        ("run_autograder".into(), runner.into_bytes()),
        ("pep9".into(), binary),
        (spec_name, files::read(spec)?),
    ]);

    for file in named {
        let bytes = files::read(&spec_files.locate(&file.name))?;
        let member = "spec/".repeat(depth - file.climbs) + &file.path;
        let is_taken = members.get(&member).is_some_and(|other| *other != bytes);
        if is_taken {
            return Err(out_of_reach(&file.name));
        }
        members.insert(member, bytes);
    }
    Ok(members)
}

fn zipped(members: &BTreeMap<String, Vec<u8>>) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_level(Some(1));

    for (name, bytes) in members {
        let is_executable = !name.starts_with("spec/");
        let mode = if is_executable { 0o755 } else { 0o644 };
        zip.start_file(name, options.unix_permissions(mode))?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
