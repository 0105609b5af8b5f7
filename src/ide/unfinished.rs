//! The findings that any program has while it is only half written.

use crate::diagnostic::Diagnostic;
use crate::lint::Kind;

/// Each is mended by lines that the writer has not come to yet: an ADDSP, a STOP, a use or a store.
const OF_MISSING_LINES: [Kind; 10] = [
    Kind::UnbalancedStack,
    Kind::StackOverflow,
    Kind::ExecutesData,
    Kind::LeavesByBranch,
    Kind::UnreachableCode,
    Kind::EndlessLoop,
    Kind::UnusedResult,
    Kind::RegisterOverwritten,
    Kind::UninitializedRead,
    Kind::ArgumentNotStored,
];

const MISSING_END: &str = "missing-end";

/// Whether `diagnostic`, which is one of `all`, may only follow from work that is not finished.
pub fn may_be_unfinished(diagnostic: &Diagnostic, all: &[Diagnostic]) -> bool {
    match diagnostic.code {
        MISSING_END => true,
        // Data comes last, so its names are undefined until then. In a whole program that is a slip.
        "undefined-symbol" => all.iter().any(|other| other.code == MISSING_END),
        code => code
            .parse::<Kind>()
            .is_ok_and(|kind| OF_MISSING_LINES.contains(&kind)),
    }
}
