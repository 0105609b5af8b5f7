//! What the commands do with microcode.

mod run;

use std::sync::Arc;

pub use run::run;

use super::{Exit, Failure, Outcome, terminal};
use crate::diagnostic::{Report, Source};
use crate::micro::{self, Bus, CheckOptions, Dialect, Parsed, Program, STATES};
use crate::text::Language;

#[derive(clap::Args, Default)]
pub struct BusFlag {
    /// The bytes of the data bus, for microcode that fits both [default: 1]
    #[arg(long, value_name = "1|2", value_parser = bus, help_heading = "Microcode")]
    bus: Option<Bus>,
}

fn bus(written: &str) -> Result<Bus, &'static str> {
    let bus = written.parse().ok().and_then(Bus::of_width);
    bus.ok_or("the bus has 1 or 2 bytes")
}

impl BusFlag {
    pub fn is_given(&self) -> bool {
        self.bus.is_some()
    }

    pub fn parse(&self, source: &Arc<Source>) -> Parsed {
        micro::parse(source, Dialect::on(self.bus))
    }

    /// Shows the hints about its tests too.
    pub fn load(&self, source: &Arc<Source>) -> Outcome<Program> {
        let parsed = self.parse(source);
        if parsed.errors.is_empty() {
            terminal::report(&parsed.hints().collect());
        }
        parsed
            .finish()
            .map_err(|errors| Failure::new(Exit::Rejected, errors))
    }
}

/// Someone who has asked for a comparison is also told when it finds nothing.
pub fn check(parsed: &Parsed, options: &CheckOptions) -> Outcome<Report> {
    let name = &parsed.program.source.name;
    let checked = micro::check(parsed, options)
        .map_err(|error| Failure::usage(format!("{name}: {error}")))?;

    if let Some(comparison) = checked.comparison
        && comparison.counterexample.is_none()
        && options.claim.is_some()
    {
        terminal::tell(format!(
            "{name} agrees with {} in all {STATES} states tried",
            comparison.claim
        ));
    }
    Ok(checked.report)
}

/// An option that fits only one kind of file, and whether it was given.
pub type Given = (&'static str, bool);

/// Refuses an option that would be ignored for `source`.
pub fn refuse_unfit(
    source: &Source,
    for_programs: &[Given],
    for_microcode: &[Given],
) -> Outcome<()> {
    let (unfit, kind) = match source.language() {
        Language::Microcode => (for_programs, "which is microcode"),
        _ => (for_microcode, "which is not microcode"),
    };
    match unfit.iter().find(|(_, is_given)| *is_given) {
        Some((option, _)) => Err(Failure::usage(format!(
            "{option} does not apply to {}, {kind}",
            source.name
        ))),
        None => Ok(()),
    }
}
