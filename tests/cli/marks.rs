//! `pep9 grade`: what a teacher typed is neither lost nor misapplied.

use crate::class::{LUCKY, RIGHT, SPEC, class};
use crate::gradebook::fill;
use crate::sandbox::Sandbox;

fn with_style(members: &[(&str, &str)]) -> Sandbox {
    let sandbox = class(members);
    sandbox.write(
        "s.toml",
        format!("{SPEC}[[manual]]\nname = 'style'\npoints = 6"),
    );
    sandbox
}

#[test]
fn another_assignments_sheet_is_refused() {
    let sandbox = with_style(&[
        ("ann/a.pep", RIGHT),
        ("bo/a.pep", RIGHT),
        ("cy/a.pep", RIGHT),
    ]);
    let marked = |case: &str, [ann, bo]: [&str; 2]| {
        let sheet = format!(
            "student,name,late,file,score,max_score,{case},style,note\n\
             ann,,,{ann},,10,1,5,\nbo,,,{bo},,10,1,5,\ncy,,,a.pep,,10,1,5,\n"
        );
        sandbox.write("m.csv", sheet);
        sandbox.run("grade s.toml c.zip --marks m.csv")
    };

    marked("fib 7", ["a.pep", "a.pep"])
        .exits(2)
        .says("none of its cases, such as `fib 7`");
    marked("small", ["a.pep", "a.pep"]).exits(0).shows("9/10");
    marked("small", ["old.pep", "a.pep"])
        .exits(0)
        .shows("file is old.pep, but a.pep was graded");
    marked("small", ["old.pep", "old.pep"])
        .exits(2)
        .says("such as old.pep where a.pep is graded");
}

#[test]
fn a_regrade_in_the_gradebook_can_be_kept() {
    let sandbox = class(&[("ann.pep", LUCKY), ("bo.pep", RIGHT), ("cy.pep", RIGHT)]);
    let export = "Student,Lab\nann,3\nbo,\ncy,4.00\n";
    fill(&sandbox, export, "Lab", &[])
        .exits(0)
        .shows("from 3 to 1")
        .shows("add --keep-existing");

    fill(&sandbox, export, "Lab", &["--keep-existing"])
        .exits(1)
        .shows("ann: the cell holds `3`");
    assert_eq!(sandbox.read("f.csv"), "Student,Lab\nann,3\nbo,4\ncy,4\n");
}

#[test]
fn a_score_that_was_typed_into_an_output_is_listed_when_it_is_replaced() {
    let sandbox = class(&[("ann.pep", LUCKY)]);
    let export = "Student,Lab\nann,\nbo,\n";
    sandbox.write("f.csv", "Student;Lab\nann;3,5\nbo;2\n");
    fill(&sandbox, export, "Lab", &["--csv", "m.csv"])
        .shows("changed in f.csv:\n  ann: from 3,5 to 1\n  bo: from 2 to nothing\n");
    assert!(
        !fill(&sandbox, export, "Lab", &["--csv", "m.csv"])
            .out
            .contains("changed")
    );

    sandbox.write(
        "m.csv",
        sandbox.read("m.csv").replace(",1,4,1,0,", ",3,4,1,2,"),
    );
    sandbox
        .run("grade s.toml c.zip --csv m.csv")
        .shows("changed in m.csv:\n  ann: from 3 to 1: secret from 2 to 0");
}

#[test]
fn a_score_is_set_under_override_and_not_under_score() {
    let sandbox = class(&[("ann.pep", LUCKY), ("bo.pdf", "%PDF-")]);
    let export = "Student,Lab\nann,\nbo,\n";
    sandbox.write("m.csv", "student,score,override\nann,3,\n");
    fill(&sandbox, export, "Lab", &["--marks", "m.csv"])
        .exits(1)
        .shows("type it under `override`");

    sandbox.write("m.csv", "student;score;override\nann;1;3,5\nbo;;2\n");
    fill(
        &sandbox,
        export,
        "Lab",
        &["--marks", "m.csv", "--out-of", "8"],
    )
    .exits(0);
    assert_eq!(sandbox.read("f.csv"), "Student,Lab\nann,7\nbo,4\n");

    sandbox
        .run("grade s.toml c.zip --csv m.csv")
        .exits(2)
        .says("its marks would be lost");
    sandbox.write("m.csv", "student,override\nann,-1\n");
    sandbox
        .run("grade s.toml c.zip --marks m.csv")
        .exits(2)
        .says("m.csv:2: the `override` is `-1`");
}

#[test]
fn only_moodle_is_spared_a_score_above_its_maximum() {
    let sandbox = class(&[("Ann Roe_12_assignsubmission_file/a.pep", RIGHT)]);
    let bonus = "[[case]]\ninput = '1'\noutput = '2'\nbonus = true";
    sandbox.write("s.toml", format!("{SPEC}{bonus}"));

    let worksheet = "Identifier,Full name,Grade,Maximum Grade\nParticipant 12,Ann Roe,,4.00\n";
    fill(&sandbox, worksheet, "Grade", &[])
        .exits(0)
        .shows("12 (Ann Roe): the score is 5");
    assert!(sandbox.read("f.csv").ends_with("Roe,4,4.00\n"));

    fill(&sandbox, "Name,Lab (out of 4)\nAnn Roe,\n", "Lab", &[]).exits(0);
    assert!(sandbox.read("f.csv").ends_with("Roe,5\n"));
}
