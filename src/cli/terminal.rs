//! Standard output and standard error. Colour is dropped for pipes and under `NO_COLOR`.

use std::fmt::Display;
use std::io::{self, Write};

use super::{Failure, Outcome};
use crate::diagnostic::Report;

/// Writes bytes to standard output exactly as they are.
pub fn write(bytes: &[u8]) -> Outcome<()> {
    write_now(io::stdout().lock(), bytes)
}

/// Writes text of our own, which may have colour, to standard output.
pub fn show(text: &str) -> Outcome<()> {
    let stdout = anstream::stdout().lock();
    if stdout.current_choice() == anstream::ColorChoice::Never {
        let plain = anstream::adapter::strip_str(text).to_string();
        return write(plain.as_bytes());
    }
    write_now(stdout, text.as_bytes())
}

fn write_now(mut stdout: impl Write, bytes: &[u8]) -> Outcome<()> {
    stdout.write_all(bytes).map_err(Failure::stdout)?;
    stdout.flush().map_err(Failure::stdout)
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn tell(message: impl Display) {
    let mut stderr = anstream::stderr();
    if stderr.current_choice() == anstream::ColorChoice::Never {
        _ = io::stderr().write_all(format!("{message}\n").as_bytes());
    } else {
        // With `#`, a diagnostic is drawn in colour.
        _ = stderr.write_all(format!("{message:#}\n").as_bytes());
    }
}

pub fn report(report: &Report) {
    if !report.shown.is_empty() {
        tell(report);
    }
}
