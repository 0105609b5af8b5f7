//! `pep9 check`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::options::AssemblyFlags;
use super::{Exit, Failure, Outcome, files, terminal};
use crate::diagnostic::{Diagnostic, Report, Severity};
use crate::ide::Document;
use crate::image::Setup;
use crate::lint::Kind;
use crate::text::visible_line;

/// Find mistakes without running
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pep9 check prog.pep
  pep9 check --format json *.pep
  pep9 explain unscaled-index     the lesson on one kind

A comment with `allow KIND` silences that kind on its line.")]
pub struct Args {
    /// The source files; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Leave one kind of mistake unreported; `pep9 explain` lists them
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    allow: Vec<Kind>,
    /// With json, standard output has one object for each finding, a line each
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    assembly: AssemblyFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn main(args: &Args) -> Outcome {
    let (setup, mut exit, mut has_shown) = (args.assembly.setup()?, Exit::Success, false);
    for path in files::expand(&args.files) {
        let Report {
            shown: diagnostics,
            omitted,
        } = match findings(&path, &setup, &args.allow) {
            Ok(report) => report,
            Err(failure) => {
                exit = exit.max(failure.report());
                continue;
            }
        };
        if diagnostics
            .iter()
            .any(|diagnostic| diagnostic.severity != Severity::Hint)
        {
            exit = exit.max(Exit::Rejected);
        }
        match args.format {
            Format::Text if diagnostics.is_empty() => {}
            Format::Text => {
                if std::mem::replace(&mut has_shown, true) {
                    terminal::tell("");
                }
                let report: Report = diagnostics.into_iter().collect();
                terminal::report(&Report {
                    omitted: report.omitted + omitted,
                    ..report
                });
            }
            Format::Json => {
                let lines: String = diagnostics
                    .iter()
                    .map(|diagnostic| as_json(&files::name_of(&path), diagnostic))
                    .collect();
                terminal::write(lines.as_bytes()).or_else(|failure| {
                    if failure.is_harmless() {
                        Ok(())
                    } else {
                        Err(failure)
                    }
                })?;
                if omitted > 0 {
                    terminal::tell(format!(
                        "{}: and {omitted} more",
                        visible_line(&files::name_of(&path))
                    ));
                }
            }
        }
    }
    Ok(exit)
}

fn findings(path: &Path, setup: &Setup, allowed: &[Kind]) -> Outcome<Report> {
    Ok(Document::open(&files::read_source(path)?, setup)
        .map_err(Failure::usage)?
        .diagnostics(allowed))
}

fn as_json(file: &str, diagnostic: &Diagnostic) -> String {
    let (line, column) = diagnostic.position();
    let related = diagnostic
        .labels
        .iter()
        .skip(1)
        .map(|label| json!({ "line": label.position().0, "column": label.position().1, "message": label.text }));
    let object = json!({
        "file": file,
        "line": line,
        "column": column,
        "severity": diagnostic.severity.name(),
        "code": diagnostic.code,
        "message": diagnostic.message,
        "help": diagnostic.help.join("\n"),
        "related": related.collect::<Vec<_>>(),
    });
    format!("{object}\n")
}
