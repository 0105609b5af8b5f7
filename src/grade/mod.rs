//! Test specifications: reading one, and judging a program by it. Reports are made from its verdicts.

mod call;
mod cause;
mod checks;
mod conduct;
mod coverage;
mod diff;
mod examiner;
mod expect;
mod hand_in;
mod hanoi;
mod inputs;
mod item_verdict;
mod keep;
mod load;
mod matcher;
mod microcode;
mod privacy;
mod spec;
mod spec_file;
mod submission;
mod trial;
mod verdict;

pub use cause::Cause;
pub use coverage::{Coverage, Gap};
pub use hand_in::{HandIn, HandInError};
pub use item_verdict::ItemVerdict;
pub use keep::{KeepError, KeptRun, new_specification};
pub use load::{asks_for_microcode, load};
pub use spec::{Spec, Worth};
pub use spec_file::{SubmissionKind, Visibility};
pub use submission::{GradedInFull, Recording, grade, grade_in_full};
pub use verdict::{Graded, Item, Rejection, digest, rounded};

#[test]
fn a_case_is_debugged_under_the_traps_of_both_the_specification_and_the_settings() {
    use crate::diagnostic::Source;
    use crate::image::MachineOptions;

    let settings = MachineOptions {
        traps: vec!["NOP1=ASR2".into()],
        ..MachineOptions::default()
    };
    let source = Source::new("s.toml", "traps = ['NOP0=ASL2']\n[[case]]\noutput = ''");
    let spec = load(&source, settings.setup(None).unwrap(), &|name| {
        Err(name.into())
    })
    .unwrap();

    let for_debugger = MachineOptions::from(&spec.setup).setup(None).unwrap();
    assert!(
        for_debugger
            .load(&Source::new("p.pep", "ASL2\nASR2\nSTOP\n.END"))
            .is_ok()
    );
}
