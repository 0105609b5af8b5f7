//! Any specification is used or refused, and a program earns full marks against itself.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{TestCaseResult, TestRunner};

use super::{assert_harmless, seeded};
use crate::diagnostic::Source;
use crate::grade::{self, Recording, Spec};
use crate::image::Setup;

/// The reference program of every specification.
const PROGRAM: &str = r#"DECI n,d
DECO n,d
STRO t,d
STOP
f: LDWA 2,s
STWA 4,s
RET
n: .BLOCK 2
t: .ASCII "<\x1B\x00"
.END"#;

/// It passes no case.
const WRONG_PROGRAM: &str = "DECO 99,i\nf: STOP\n.END";

// The parts that a specification is made of.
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

/// Lines that may get a specification refused, or make its reference fail.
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

#[derive(Debug)]
struct Specification {
    text: String,
    has_slip: bool,
}

fn case() -> impl Strategy<Value = String> {
    let parts = (select(&INPUTS[..]), subsequence(&EXTRAS[..], 0..3));
    parts.prop_map(|(input, extras)| format!("[[case]]\n{input}\n{}", extras.join("\n")))
}

fn specification() -> impl Strategy<Value = Specification> {
    let top = subsequence(&TOP[..], 0..4);
    let cases = prop::collection::vec(case(), 1..4);
    let slip = prop::option::weighted(0.3, select(&SLIPS[..]));
    let checks = subsequence(&CHECKS[..], 0..3);

    (top, cases, slip, checks).prop_map(|(top, cases, slip, checks)| {
        let text = format!(
            "reference = 'p.pep'\n{}\n{}\n{}\n{}",
            top.join("\n"),
            cases.join("\n"),
            slip.unwrap_or_default(),
            checks.join("\n")
        );
        Specification {
            text,
            has_slip: slip.is_some(),
        }
    })
}

#[test]
fn any_specification_is_used_or_refused() {
    let used = Cell::new(0);
    let use_or_refuse = |Specification { text, has_slip }| {
        let source = Source::new("t.toml", &text);
        let loaded = grade::load(&source, Setup::default(), &|name| {
            Ok((name.into(), PROGRAM.into()))
        });

        match loaded {
            Ok(spec) => {
                check_grades(&spec, has_slip)?;
                used.update(|used| used + 1);
            }
            Err(errors) => {
                assert_harmless(&errors.to_string());
                prop_assert!(has_slip, "{errors}");
            }
        }
        Ok(())
    };
    TestRunner::new(seeded())
        .run(&specification(), use_or_refuse)
        .unwrap();

    // Refusing everything must not pass.
    let used = used.get();
    assert!(
        used > seeded().cases / 2,
        "only {used} specifications were usable"
    );
}

fn check_grades(spec: &Spec, has_slip: bool) -> TestCaseResult {
    let everything = Recording {
        contrasts: true,
        findings: true,
        coverage: true,
    };
    let right = grade::grade(spec, &Source::new("p.pep", PROGRAM), everything);
    let wrong = grade::grade(spec, &Source::new("p.pep", WRONG_PROGRAM), everything);

    if !has_slip {
        let has_full_marks = right.passed(spec) && right.score(spec) == spec.max_score();
        prop_assert!(has_full_marks, "{}", right.first_failure(spec));
    }

    let mut wrong_cases = wrong.items(spec).filter(|item| item.case.is_some());
    prop_assert!(wrong_cases.all(|item| !item.passed()));

    for item in right.items(spec).chain(wrong.items(spec)) {
        assert_harmless(&item.reason());
        assert_harmless(&item.explanation());
    }
    Ok(())
}
