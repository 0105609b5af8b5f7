//! What `test`, `grade` and `gradescope` share: reading a specification from disk, and grading on every core.

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::options::MachineFlags;
use super::{Exit, Failure, Outcome, files, terminal};
use crate::diagnostic::Report;
use crate::grade::{self, Spec};

/// A specification's file, and each other that has been read for it.
pub struct SpecFiles<'s> {
    path: &'s Path,
    named: RefCell<Vec<String>>,
}

impl<'s> SpecFiles<'s> {
    pub fn new(path: &'s Path) -> Self {
        Self {
            path,
            named: RefCell::default(),
        }
    }

    /// A specification that was written on Windows may have its `\` between folders.
    pub fn locate(&self, name: &str) -> PathBuf {
        let beside = |name: &str| self.path.parent().unwrap_or(Path::new("")).join(name);
        Some(beside(&name.replace('\\', "/")))
            .filter(|path| !beside(name).exists() && path.exists())
            .unwrap_or_else(|| beside(name))
    }

    pub fn read(&self, name: &str) -> Result<(String, Vec<u8>), String> {
        self.named.borrow_mut().push(name.into());
        let path = self.locate(name);
        files::read(&path)
            .map(|bytes| (files::name_of(&path), bytes))
            .map_err(|failure| failure.summary())
    }

    /// Shows its warnings too.
    pub fn load(&self, machine: &MachineFlags) -> Outcome<Spec> {
        let source = files::read_source(self.path)?;
        let spec =
            grade::load(&source, machine.setup()?, &|name| self.read(name)).map_err(bad_spec)?;
        terminal::report(&spec.warnings.iter().cloned().collect());
        Ok(spec)
    }

    /// As the specification writes them.
    pub fn names(&self) -> Vec<String> {
        self.named.borrow().clone()
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.names()
            .iter()
            .map(|name| self.locate(name))
            .chain([self.path.into()])
            .collect()
    }
}

pub fn bad_spec(report: Report) -> Failure {
    Failure::new(Exit::Usage, report)
}

/// Keeps the order of `items`, and shows progress at a terminal.
pub fn on_every_core<I: Sync, R: Send>(
    items: &[I],
    jobs: Option<NonZeroUsize>,
    work: impl Fn(&I) -> R + Sync,
) -> Outcome<Vec<R>> {
    let threads = jobs
        .or_else(|| std::thread::available_parallelism().ok())
        .map_or(1, usize::from)
        .min(items.len().max(1));
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(Failure::usage)?;
    let progress = if items.len() > 1 {
        ProgressBar::new(items.len() as u64)
    } else {
        ProgressBar::hidden()
    };
    let results = pool.install(|| {
        items
            .par_iter()
            .with_max_len(1)
            .map(&work)
            .inspect(|_| progress.inc(1))
            .collect()
    });
    progress.finish_and_clear();
    Ok(results)
}
