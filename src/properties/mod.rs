//! Seeded property tests that reach across the modules.

mod parsers;
mod runs;

use proptest::test_runner::{Config, RngSeed};

use crate::debug::{Debugger, Host};
use crate::diagnostic::Diagnostic;
use crate::machine::Typed;

/// The same cases every time, unless the environment gives a seed.
fn seeded() -> Config {
    let default = Config::default();
    let rng_seed = if default.rng_seed == RngSeed::Random { RngSeed::Fixed(9) } else { default.rng_seed };
    Config { rng_seed, failure_persistence: None, ..default }
}

fn assert_harmless(text: &str) {
    assert!(!text.contains(|c: char| c.is_control() && c != '\n' && c != '\t'), "{text:?}");
}

/// A host that has no input to give, and checks all that it is told.
struct Listener;

impl Host for Listener {
    fn say(&mut self, text: &str) {
        assert_harmless(text);
    }

    fn diagnose(&mut self, diagnostic: &Diagnostic) {
        assert_harmless(&diagnostic.to_string());
    }

    fn print(&mut self, _: &[u8]) {}

    fn ask_input(&mut self, _: &Debugger) -> Typed {
        Typed::End
    }

    fn wants_to_interrupt(&mut self, _: &Debugger) -> bool {
        false
    }
}
