//! `parts`: one assignment of several programs.

use crate::class::{IDLE, LUCKY, RIGHT, SPEC, class};
use crate::record::{cell, type_in};
use crate::sandbox::Sandbox;

const ONE: &str = "DECO 1,i\nSTOP\n.END\n";

/// `twice` is worth 4, and `one` is worth 2 and 1 by hand.
fn with_parts(members: &[(&str, &str)]) -> Sandbox {
    let sandbox = class(members);
    sandbox.write("s.toml", "parts = ['twice.toml', 'more/one.toml']");
    sandbox.write("twice.toml", format!("file = 'twice*.pep'\n{SPEC}"));
    sandbox.write("more/model.pep", ONE);
    let one = "file = 'one.pep'\nreference = 'model.pep'\n[[case]]\nname = 'small'\npoints = 2\n\
        [[manual]]\nname = 'style'\npoints = 1";
    sandbox.write("more/one.toml", one);
    sandbox
}

#[test]
fn parts_make_one_row_one_total_and_one_letter() {
    let sandbox = with_parts(&[
        ("ann/twice.pep", LUCKY),
        ("ann/one.txt", ONE),
        ("bo/twice.pep", RIGHT),
    ]);
    sandbox.run("grade s.toml c.zip --csv m.csv").exits(0);
    let titles = "max_score,twice: small,twice: secret,one: small,one: style,note";
    assert!(sandbox.read("m.csv").contains(titles));

    type_in(&sandbox, "ann", "one: style", "0.5");
    type_in(&sandbox, "ann", "comment", "one.txt:2: good");
    sandbox
        .run("grade s.toml c.zip --marks m.csv --csv m.csv --feedback out")
        .exits(0);
    let row =
        |student| ["file", "score", "max_score", "note"].map(|it| cell(&sandbox, student, it));
    assert_eq!(row("ann"), ["twice.pep; one.txt", "3.5", "7", ""]);
    assert_eq!(
        row("bo"),
        [
            "twice.pep",
            "4",
            "7",
            "one: not handed in: there is no one.pep"
        ]
    );

    let letter = sandbox.read("out/ann_feedback.txt");
    for part in [
        "FAIL  twice: secret",
        "pass  one: small",
        "one.txt, line 2: good\n      STOP",
    ] {
        assert!(letter.contains(part), "{letter}");
    }
}

#[test]
fn a_part_that_may_be_misnamed_is_no_zero_until_use_settles_it() {
    let sandbox = with_parts(&[
        ("ann/twice.pep", RIGHT),
        ("ann/uno.pep", ONE),
        ("bo/report.pdf", "%PDF-"),
        ("cy/one.txt", ONE),
        ("cy/twice.pep", IDLE),
    ]);
    sandbox
        .run("grade s.toml c.zip --csv m.csv")
        .exits(1)
        .shows("graded 1 of 3");
    assert_eq!(
        cell(&sandbox, "ann", "note"),
        "not graded: no program named one.pep among uno.pep"
    );
    assert_eq!(cell(&sandbox, "cy", "twice: small"), "0");

    type_in(&sandbox, "ann", "use", "uno.pep");
    sandbox
        .run("grade s.toml c.zip --marks m.csv")
        .shows("which is no part's `file`");
    type_in(&sandbox, "ann", "use", "one: uno.pep");
    type_in(&sandbox, "ann", "one: style", "1");
    sandbox.run("grade s.toml c.zip --marks m.csv").shows("7/7");
}

#[test]
fn a_part_that_is_sent_again_leaves_the_others_standing() {
    let sandbox = with_parts(&[("ann/twice.pep", LUCKY), ("ann/one.pep", ONE)]);
    sandbox.write("c/ann/twice.pep", LUCKY);
    sandbox.write("c/ann/one.pep", ONE);
    sandbox.write("late/ann/twice.pep", RIGHT);
    sandbox.run("grade s.toml c late").exits(0).shows("  ...  ");
}

#[test]
fn gradescope_takes_parts_and_test_refuses_them() {
    let sandbox = with_parts(&[("twice.pep", RIGHT), ("one.pep", ONE)]);
    let results = sandbox
        .run("gradescope s.toml --submission c.zip -o -")
        .exits(0)
        .out;
    let results: serde_json::Value = serde_json::from_str(&results).unwrap();
    assert_eq!(results["score"], 6.0);
    assert_eq!(results["tests"][2]["name"], "one: small");

    sandbox
        .run("test s.toml more/model.pep")
        .exits(2)
        .says("has parts");
}

#[test]
fn parts_that_cannot_be_told_apart_are_refused() {
    let sandbox = with_parts(&[("ann.pep", RIGHT)]);
    sandbox.write("bare.toml", SPEC);
    for (spec, complaint) in [
        ("parts = ['twice.toml', 'twice.toml']", "another part has"),
        ("parts = ['bare.toml']", "has no `file`"),
        ("parts = ['s.toml']", "cannot have parts of its own"),
        (
            "match = 'words'\nparts = ['twice.toml']",
            "put `match` in each part",
        ),
        ("parts = []", "tests nothing"),
    ] {
        sandbox.write("s.toml", spec);
        sandbox.run("grade s.toml c.zip").exits(2).says(complaint);
    }
}
