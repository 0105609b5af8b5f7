//! The faults and the usual mistakes of microcode.

mod carries;
mod findings;
mod mistake;
mod signals;
mod timing;
mod words;

use findings::Findings;
pub use mistake::Mistake;
pub use timing::usual_accesses;

use super::implements::{Claim, ClaimError, Counterexample};
use super::parse::Parsed;
use super::program::Program;
use crate::diagnostic::{Diagnostic, Report, Severity};

#[derive(Clone, Debug, Default)]
pub struct CheckOptions {
    /// Takes the place of the instruction that a comment names.
    pub claim: Option<Claim>,
    pub allowed: Vec<Mistake>,
}

#[derive(Debug, Default)]
pub struct Checked {
    pub report: Report,
    /// Nothing if no instruction is named, or if errors keep the microcode from running.
    pub comparison: Option<Comparison>,
}

#[derive(Debug)]
pub struct Comparison {
    pub claim: Claim,
    pub counterexample: Option<Counterexample>,
}

/// Fails only if the claim in `options` cannot be tested.
pub fn check(parsed: &Parsed, options: &CheckOptions) -> Result<Checked, ClaimError> {
    let program = &parsed.program;
    if let Some(claim) = options.claim {
        claim.can_test(program)?;
    }

    let mut findings = Findings::new(program, &options.allowed, parsed.report());
    findings.extend(parsed.hints());
    signals::missing_signals(program, &mut findings);
    signals::writes_to_constants(program, &mut findings);
    // The other checks follow one cycle into the next, so a line that is left out would mislead them.
    if !parsed.errors.is_empty() {
        return Ok(Checked {
            report: findings.finish(),
            comparison: None,
        });
    }

    timing::early_reads(program, &mut findings);
    timing::unfinished_writes(program, &mut findings);
    timing::unused_reads(program, &mut findings);
    signals::idle_signals(program, &mut findings);
    let comparison = compare(program, options.claim, &mut findings);

    // These go by what microcode usually means. Where it does what it claims, they would be wrong.
    let is_right = comparison
        .as_ref()
        .is_some_and(|it| it.counterexample.is_none());
    if !is_right {
        carries::check(program, &mut findings);
    }
    Ok(Checked {
        report: findings.finish(),
        comparison,
    })
}

fn compare(program: &Program, given: Option<Claim>, findings: &mut Findings) -> Option<Comparison> {
    let comment = program.claim.filter(|_| given.is_none());
    let claim = given.or(comment.map(|it| it.claim))?;
    if findings.has_errors() {
        return None;
    }

    let counterexample = match claim.find_counterexample(program) {
        Ok(found) => found,
        Err(error) => {
            let hint = Diagnostic::new(Severity::Hint, error.to_string()).coded("untested-claim");
            findings.extend([hint.at(&program.source, comment?.span, "")].into_iter());
            return None;
        }
    };

    if let Some(counterexample) = &counterexample {
        let warning = counterexample.diagnostic(program, comment.map(|it| it.span));
        let span = warning.labels.first().map(|label| label.span);
        let mistake = Mistake::DiffersFromInstruction;
        findings.add(mistake, Severity::Warning, span.unwrap_or_default(), || {
            warning
        });
    }
    Some(Comparison {
        claim,
        counterexample,
    })
}
