//! Ctrl-C as a flag that running code polls.

use std::sync::Once;
use std::sync::atomic::{AtomicU32, Ordering};

use super::Exit;

/// The presses that nobody has acted on.
static PRESSES: AtomicU32 = AtomicU32::new(0);

/// After this many, the process is taken to be stuck in a write, and is ended.
const PRESSES_TO_FORCE: u32 = 3;

/// Whether Ctrl-C was pressed since the last call. The first call starts catching it.
///
/// Catching needs a thread, so a short run saves time by never asking.
pub fn take() -> bool {
    static CATCH: Once = Once::new();
    CATCH.call_once(|| {
        // If this fails, Ctrl-C keeps its default effect and ends the process.
        _ = ctrlc::set_handler(|| {
            if PRESSES.fetch_add(1, Ordering::Relaxed) + 1 == PRESSES_TO_FORCE {
                std::process::exit(Exit::Interrupted as i32);
            }
        });
    });
    PRESSES.swap(0, Ordering::Relaxed) > 0
}
