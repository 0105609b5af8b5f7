//! `pep9 check`

use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::Serialize;

use super::micro::{self, BusFlag, refuse_unfit};
use super::options::AssemblyFlags;
use super::{Exit, Failure, Outcome, files, terminal};
use crate::diagnostic::{Diagnostic, Label, Report, Severity};
use crate::ide::Document;
use crate::image::Setup;
use crate::lint::Kind;
use crate::micro::{CheckOptions, Claim, Mistake};
use crate::text::{Language, visible_line};

/// Find mistakes without running
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pep9 check prog.pep
  pep9 check --format json *.pep
  pep9 check lab.pepcpu --implements ADDSP,i
  pep9 explain unscaled-index     the lesson on one kind

A comment with `allow KIND` silences that kind on its line.")]
pub struct Args {
    /// The source or microcode files; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Leave one kind of mistake unreported; `pep9 explain` lists them
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    allow: Vec<Allowed>,
    /// With json, standard output has one object for each finding, a line each
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    assembly: AssemblyFlags,
    /// Compare microcode with this instruction, such as ADDSP,i, and show a state in which they differ
    #[arg(long, value_name = "INSTRUCTION", help_heading = "Microcode")]
    implements: Option<Claim>,
    #[command(flatten)]
    bus: BusFlag,
}

/// A kind of mistake in either language.
#[derive(Clone, Copy)]
enum Allowed {
    InSource(Kind),
    InMicrocode(Mistake),
}

impl FromStr for Allowed {
    type Err = <Kind as FromStr>::Err;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match Mistake::find(name) {
            Some(mistake) => Ok(Self::InMicrocode(mistake)),
            None => name.parse().map(Self::InSource),
        }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn main(args: &Args) -> Outcome {
    let setup = args.assembly.setup()?;
    let mut exit = Exit::Success;
    let mut has_shown = false;

    for path in files::expand(&args.files) {
        // One file that cannot be read does not keep the others from being checked.
        let report = match findings(&path, &setup, args) {
            Ok(report) => report,
            Err(failure) => {
                exit = exit.max(failure.report());
                continue;
            }
        };

        let is_sure = |diagnostic: &Diagnostic| diagnostic.severity != Severity::Hint;
        if report.shown.iter().any(is_sure) {
            exit = exit.max(Exit::Rejected);
        }

        match args.format {
            Format::Json => print_json(&files::name_of(&path), &report)?,
            Format::Text if report.shown.is_empty() => {}
            Format::Text => {
                if has_shown {
                    terminal::tell("");
                }
                has_shown = true;
                print_text(report);
            }
        }
    }
    Ok(exit)
}

fn findings(path: &Path, setup: &Setup, args: &Args) -> Outcome<Report> {
    let source = files::read_source(path)?;
    refuse_unfit(&source, &[], &[("--implements", args.implements.is_some())])?;
    let (mut kinds, mut mistakes) = (Vec::new(), Vec::new());
    for &allowed in &args.allow {
        match allowed {
            Allowed::InSource(kind) => kinds.push(kind),
            Allowed::InMicrocode(mistake) => mistakes.push(mistake),
        }
    }

    if source.language() == Language::Microcode {
        let options = CheckOptions {
            claim: args.implements,
            allowed: mistakes,
        };
        return micro::check(&args.bus.parse(&source), &options);
    }
    let document = Document::open(&source, setup).map_err(Failure::usage)?;
    Ok(document.diagnostics(&kinds))
}

/// A person is shown only as many as any other report has. The rest are counted.
fn print_text(all: Report) {
    let mut report: Report = all.shown.into_iter().collect();
    report.omitted += all.omitted;
    terminal::report(&report);
}

fn print_json(file: &str, report: &Report) -> Outcome<()> {
    let mut lines = Vec::new();
    for diagnostic in &report.shown {
        let finding = JsonFinding::of(file, diagnostic);
        serde_json::to_writer(&mut lines, &finding).map_err(Failure::usage)?;
        lines.push(b'\n');
    }
    // The exit code must tell of the findings even if nobody reads them all.
    terminal::write(&lines).or_else(Failure::ignore_if_harmless)?;

    if report.omitted > 0 {
        let file = visible_line(file);
        terminal::tell(format!("{file}: and {} more", report.omitted));
    }
    Ok(())
}

/// One line of `--format json`. The keys are written in this order.
#[derive(Serialize)]
struct JsonFinding<'d> {
    code: &'d str,
    column: u32,
    file: &'d str,
    help: String,
    line: u32,
    message: &'d str,
    related: Vec<JsonRelated<'d>>,
    severity: &'d str,
}

impl<'d> JsonFinding<'d> {
    fn of(file: &'d str, diagnostic: &'d Diagnostic) -> Self {
        let (line, column) = diagnostic.position();
        let other_labels = diagnostic.labels.iter().skip(1);
        Self {
            code: diagnostic.code,
            column,
            file,
            help: diagnostic.help.join("\n"),
            line,
            message: &diagnostic.message,
            related: other_labels.map(JsonRelated::of).collect(),
            severity: diagnostic.severity.name(),
        }
    }
}

/// Another place that has a part in a finding.
#[derive(Serialize)]
struct JsonRelated<'d> {
    column: u32,
    line: u32,
    message: &'d str,
}

impl<'d> JsonRelated<'d> {
    fn of(label: &'d Label) -> Self {
        let (line, column) = label.position();
        Self {
            column,
            line,
            message: &label.text,
        }
    }
}
