//! The workloads that the benchmarks run. Each is a whole process, as a user would start it.

#![allow(dead_code, reason = "each benchmark uses a part")]

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

pub const PROGRAMS: [&str; 4] = ["sieve", "fib", "sort", "print"];

/// A file of the repository.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A file that a benchmark may write.
pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// The source or the input of one of `PROGRAMS`.
pub fn program(name: &str, extension: &str) -> PathBuf {
    project(&format!("benches/programs/{name}.{extension}"))
}

/// A command to be timed, and the exit code that shows it did its work.
pub struct Job {
    pub command: Command,
    pub stdin: Option<PathBuf>,
    pub exit_code: i32,
}

impl Job {
    /// `pep9 WORDS FILE`
    pub fn pep9(words: &str, file: &Path) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pep9"));
        command.args(words.split(' ')).arg(file);
        Self::new(command)
    }

    pub fn new(command: Command) -> Self {
        Self {
            command,
            stdin: None,
            exit_code: 0,
        }
    }

    pub fn exiting(self, exit_code: i32) -> Self {
        Self { exit_code, ..self }
    }

    pub fn with(mut self, option: &str, value: impl AsRef<std::ffi::OsStr>) -> Self {
        self.command.arg(option).arg(value);
        self
    }

    /// One of the four programs, under `words`.
    pub fn running(words: &str, name: &str) -> Self {
        Self::pep9(words, &program(name, "pep")).with("-i", program(name, "in"))
    }

    /// With history and checks on, and a breakpoint that is never reached.
    pub fn debugging(name: &str) -> Self {
        Self::running("debug", name)
            .with("-e", "break *0xF000")
            .with("-e", "continue")
    }

    pub fn assembling() -> Self {
        Self::pep9("asm", &project("asm/hanoi.pep")).with("-o", scratch("hanoi.pepo"))
    }

    /// Runs it with its output discarded. A failure must not pass for a fast run.
    pub fn run(&mut self) {
        let stdin = match &self.stdin {
            Some(path) => File::open(path).unwrap().into(),
            None => Stdio::null(),
        };
        let status = self
            .command
            .stdin(stdin)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
            .unwrap();
        assert_eq!(status.code(), Some(self.exit_code), "{:?}", self.command);
    }
}

/// The median time of each job in seconds. They take turns, so that a noisy machine treats them
/// alike.
pub fn medians<const N: usize>(rounds: usize, mut jobs: [Job; N]) -> [f64; N] {
    let mut times = [(); N].map(|()| Vec::new());
    for _ in 0..rounds {
        for (job, times) in jobs.iter_mut().zip(&mut times) {
            let started = Instant::now();
            job.run();
            times.push(started.elapsed().as_secs_f64());
        }
    }
    times.map(median)
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
