//! `cargo run --manifest-path fuzz/Cargo.toml --example fuzz -- [SECONDS [FIRST_SEED]]`
//!
//! A round is decided by its seed. A panic or a hang is reported with that seed, and `0 SEED` repeats that round alone
//! and prints what it sends. Keep each finding as an ordinary test of the package.

mod corpus;
mod mutate;
mod targets;

use std::collections::BTreeSet;
use std::process::ExitCode;
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use corpus::Corpus;

const HANG: Duration = Duration::from_secs(20);

/// Where each panic was, so that one fault is reported once.
static PLACES: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

fn main() -> ExitCode {
    let numbers: Result<Vec<u64>, _> = std::env::args().skip(1).map(|word| word.parse()).collect();
    let Ok(numbers) = numbers else {
        eprintln!("usage: pep9-fuzz [SECONDS [FIRST_SEED]]");
        return ExitCode::from(2);
    };
    let (seconds, first) = (
        numbers.first().copied().unwrap_or(60),
        numbers.get(1).copied().unwrap_or(0),
    );
    let corpus: &Corpus = Box::leak(Box::new(Corpus::read()));
    std::panic::set_hook(Box::new(|panic| {
        if PLACES.lock().unwrap().insert(
            panic
                .location()
                .map(ToString::to_string)
                .unwrap_or_default(),
        ) {
            eprintln!(
                "seed {}: {panic}",
                std::thread::current().name().unwrap_or_default()
            );
        }
    }));

    let (started, mut rounds, mut failures) = (Instant::now(), 0, 0);
    while rounds == 0 || started.elapsed().as_secs() < seconds {
        let (seed, (sender, done)) = (first.wrapping_add(rounds), mpsc::channel());
        let round = move || {
            targets::round(corpus, seed, seconds == 0);
            sender.send(())
        };
        std::thread::Builder::new()
            .name(seed.to_string())
            .spawn(round)
            .expect("a thread can be started");
        match done.recv_timeout(HANG) {
            Ok(()) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => failures += 1,
            Err(mpsc::RecvTimeoutError::Timeout) => {
                eprintln!("seed {seed}: no answer in {HANG:?}");
                return ExitCode::FAILURE;
            }
        }
        rounds += 1;
    }
    println!("{rounds} rounds from seed {first}, {failures} failed");
    if failures == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
