//! Standard output and standard error. Colour is dropped for pipes and under `NO_COLOR`.

use std::fmt::Display;
use std::io::{self, Write};

use super::{Failure, Outcome};
use crate::diagnostic::Report;

/// Writes bytes to standard output exactly as they are.
pub fn write(bytes: &[u8]) -> Outcome<()> {
    let mut stdout = io::stdout().lock();
    stdout
        .write_all(bytes)
        .and_then(|()| stdout.flush())
        .map_err(Failure::stdout)
}

/// Writes text of our own, which may have colour, to standard output.
pub fn show(text: &str) -> Outcome<()> {
    let mut stdout = anstream::stdout().lock();
    let plain = (stdout.current_choice() == anstream::ColorChoice::Never)
        .then(|| anstream::adapter::strip_str(text).to_string());
    match plain {
        Some(plain) => write(plain.as_bytes()),
        None => stdout
            .write_all(text.as_bytes())
            .and_then(|()| stdout.flush())
            .map_err(Failure::stdout),
    }
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn tell(message: impl Display) {
    let mut stderr = anstream::stderr();
    if stderr.current_choice() == anstream::ColorChoice::Never {
        _ = io::stderr().write_all(format!("{message}\n").as_bytes());
    } else {
        _ = stderr.write_all(format!("{message:#}\n").as_bytes());
    }
}

pub fn report(report: &Report) {
    if !report.shown.is_empty() {
        tell(report);
    }
}
