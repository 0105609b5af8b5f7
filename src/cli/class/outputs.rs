//! What `pep9 grade` writes: first allowed, then made, and only then written.

use std::path::PathBuf;

use super::letters::{Delivery, Destination};
use super::{Args, read_sheet};
use crate::class::{Existing, Gradebook, Results, SheetFile, feedback, sheet, summary};
use crate::cli::marking::SpecFiles;
use crate::cli::output::{self, Content, Gate, Output};
use crate::cli::{Exit, Outcome, files, interrupt, terminal};

/// What an output holds before it is replaced.
fn earlier(output: &Output) -> Option<SheetFile> {
    let path = output.path();
    if files::is_standard(path) || !path.is_file() {
        return None;
    }
    read_sheet(path).ok()
}

/// A heading with lines under it, or nothing if there are none.
pub fn listing(heading: &str, lines: &[String]) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let heading = crate::text::visible_line(heading);
    format!("{heading}:\n  {}\n", lines.join("\n  "))
}

/// The files that were asked for, and may be written.
pub struct Outputs {
    gate: Gate,
    csv: Option<Output>,
    filled: Option<Output>,
    pub similar: Option<Output>,
    feedback: Option<Destination>,
}

/// All that a run gives, ready to be written.
pub struct Products {
    pub sheets: Vec<(Output, Vec<u8>)>,
    feedback: Option<Delivery>,
    pub summary: String,
    is_whole: bool,
}

impl Outputs {
    pub fn allow(args: &Args, spec_files: &SpecFiles) -> Outcome<Self> {
        let mut inputs = spec_files.paths();
        inputs.push(args.class.clone());
        inputs.extend(args.later.iter().chain(&args.earlier).cloned());
        inputs.extend(
            [&args.gradebook, &args.machine.assembly.os]
                .into_iter()
                .flatten()
                .cloned(),
        );
        // The one record may be brought up to date in place, since all that was typed is carried over.
        let is_in_place = |marks: &PathBuf| {
            args.csv.as_ref().is_some_and(|csv| {
                marks.is_file() && same_file::is_same_file(marks, csv).unwrap_or(false)
            })
        };
        inputs.extend(args.marks.clone().filter(|marks| !is_in_place(marks)));

        let mut gate = Gate::reading(inputs);
        let csv = gate.allow_any(args.csv.as_ref(), Content::Marks)?;
        let filled = gate.allow_any(args.filled.as_ref(), Content::Gradebook)?;
        let similar = gate.allow_any(args.similar.as_ref(), Content::Report)?;
        let feedback = match &args.feedback {
            Some(path) => Some(Destination::allow(path, &mut gate)?),
            None => None,
        };
        Ok(Self {
            gate,
            csv,
            filled,
            similar,
            feedback,
        })
    }

    pub fn prepare(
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

        products.summary += &match self.csv.as_ref().and_then(earlier) {
            Some(earlier) => {
                let heading = format!("changed in {}", earlier.name);
                listing(&heading, &sheet::changes_from(earlier, results)?)
            }
            None => listing("changed from the marks sheet", &sheet::changes(results)),
        };
        if let Some(output) = self.csv {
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
    pub fn deliver(self) -> Outcome {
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
