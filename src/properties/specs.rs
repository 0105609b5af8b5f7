//! Any specification is used or refused, and a program earns full marks against itself.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::TestRunner;

use super::{assert_harmless, seeded};
use crate::diagnostic::Source;
use crate::grade::{self, Recording};
use crate::image::Setup;

const PROGRAM: &str = "DECI n,d\nDECO n,d\nSTRO t,d\nSTOP\nf: LDWA 2,s\nSTWA 4,s\nRET\nn: .BLOCK 2\nt: .ASCII \"<\\x1B\\x00\"\n.END";
const TOP: [&str; 6] = [
    "match = 'words'",
    "ignore = ['prompts', 'case']",
    "visibility = 'hidden'",
    "quirks = true",
    "max-steps = 900",
    "traps = ['NOP0=A']",
];
const INPUTS: [&str; 5] = [
    "input = '7'",
    "inputs = '{-9..9} {a,b}'",
    "input = '1'\ncall = 'f'\nargs = [3]\nreturns = 3",
    "input = '0'\nglobals = { n = 1 }",
    "input = '2'\nexpect = { n = 2 }",
];
const EXTRAS: [&str; 4] = [
    "points = 0.5",
    "match = 'numbers'",
    "max-steps = 50",
    "registers = { x = -1 }",
];
const CHECKS: [&str; 4] = [
    "[[check]]\nrecursive = false",
    "[[check]]\nforbid = ['ASLA', ',sfx']",
    "[require]\nmax-bytes = 99",
    "[[manual]]\nname = 'é'\npoints = 2",
];
const SLIPS: [&str; 9] = [
    "output = \"\\u001b\"",
    "name = \"\\u0007\"",
    "points = -1e999",
    "outputs = []",
    "match = 'regex'",
    "args = [{ ref = 'é' }]",
    "“",
    "repeat = 0",
    "expect = { 'n[' = 1 }",
];

fn specification() -> impl Strategy<Value = (String, bool)> {
    let case = (select(&INPUTS[..]), subsequence(&EXTRAS[..], 0..3))
        .prop_map(|(input, extras)| format!("[[case]]\n{input}\n{}", extras.join("\n")));
    let parts = (
        subsequence(&TOP[..], 0..4),
        prop::collection::vec(case, 1..4),
        prop::option::weighted(0.3, select(&SLIPS[..])),
        subsequence(&CHECKS[..], 0..3),
    );
    parts.prop_map(|(top, cases, slip, checks)| {
        (
            format!(
                "reference = 'p.pep'\n{}\n{}\n{}\n{}",
                top.join("\n"),
                cases.join("\n"),
                slip.unwrap_or_default(),
                checks.join("\n")
            ),
            slip.is_some(),
        )
    })
}

#[test]
fn any_specification_is_used_or_refused() {
    let graded = std::cell::Cell::new(0);
    let result = TestRunner::new(seeded()).run(&specification(), |(text, has_slip)| {
        let spec = match grade::load(&Source::new("t.toml", &text), Setup::default(), &|name| {
            Ok((name.into(), PROGRAM.into()))
        }) {
            Ok(spec) => spec,
            Err(errors) => {
                assert_harmless(&errors.to_string());
                prop_assert!(has_slip, "{errors}");
                return Ok(());
            }
        };
        let recording = Recording {
            contrasts: true,
            findings: true,
            coverage: true,
        };
        let [right, wrong] = [PROGRAM, "DECO 99,i\nf: STOP\n.END"]
            .map(|text| grade::grade(&spec, &Source::new("p.pep", text), recording));
        prop_assert!(
            has_slip || right.passed(&spec) && right.score(&spec) == spec.max_score(),
            "{}",
            right.first_failure(&spec)
        );
        prop_assert!(
            wrong
                .items(&spec)
                .filter(|item| item.case.is_some())
                .all(|item| !item.passed())
        );
        [right, wrong]
            .iter()
            .flat_map(|it| it.items(&spec))
            .for_each(|item| assert_harmless(&(item.reason() + &item.explanation())));
        graded.update(|graded| graded + 1);
        Ok(())
    });
    result.unwrap();
    assert!(
        graded.get() > seeded().cases / 2,
        "only {} specifications were usable",
        graded.get()
    );
}
