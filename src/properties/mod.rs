//! Seeded property tests that reach across the modules.

mod analysis;
mod checks;
mod classes;
mod frames;
mod generator;
mod oracle;
mod parsers;
mod programs;
mod runs;
mod specs;

use proptest::test_runner::{Config, RngSeed};

use crate::console::{CommandError, Console, Reply};
use crate::debug::{Event, Session};
use crate::machine::Typed;

/// The same cases every time, unless the environment gives a seed.
pub fn seeded() -> Config {
    let default = Config::default();
    let rng_seed = if default.rng_seed == RngSeed::Random {
        RngSeed::Fixed(9)
    } else {
        default.rng_seed
    };
    Config {
        rng_seed,
        failure_persistence: None,
        ..default
    }
}

fn assert_harmless(text: &str) {
    assert!(
        !text.contains(|c: char| c.is_control() && c != '\n' && c != '\t'),
        "{text:?}"
    );
}

/// Carries a command through as a face with no input would, and checks all that it says.
fn obey(console: &mut Console, session: &mut Session, line: &str) -> Result<(), CommandError> {
    match console.execute(session, line)? {
        Reply::Text(text) => assert_harmless(&text),
        Reply::Restart { .. } => session.restart(),
        _ => {}
    }
    loop {
        session.take_fresh_output();
        match session.poll(777) {
            Event::Idle => return Ok(()),
            Event::Running => {}
            Event::NeedsInput => session.give(Typed::End),
            Event::Stopped(arrival) => {
                let report = console.report(session, &arrival);
                report
                    .diagnostics
                    .iter()
                    .map(ToString::to_string)
                    .chain([report.text])
                    .for_each(|text| assert_harmless(&text));
            }
        }
    }
}
