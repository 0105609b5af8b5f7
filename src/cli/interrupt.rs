//! Signals as flags that running code polls.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, TERM_SIGNALS};
use signal_hook::flag;

use super::Exit;

/// If a handler cannot be set, its signal keeps its default effect and ends the process.
static CTRL_C: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let is_pressed = Arc::new(AtomicBool::new(false));
    // A press that finds the last one still unheeded means that the process is stuck in a write.
    _ = flag::register_conditional_shutdown(SIGINT, Exit::Interrupted as i32, is_pressed.clone());
    _ = flag::register(SIGINT, is_pressed.clone());
    is_pressed
});

static ENDING: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let is_told = Arc::new(AtomicBool::new(false));
    for &signal in TERM_SIGNALS {
        _ = flag::register(signal, is_told.clone());
    }
    is_told
});

/// Whether Ctrl-C was pressed since the last call. The first call starts catching it.
pub fn take() -> bool {
    CTRL_C.swap(false, Ordering::Relaxed)
}

/// Whether the process has been told to end. The first call starts catching that.
pub fn is_told_to_end() -> bool {
    ENDING.load(Ordering::Relaxed)
}
