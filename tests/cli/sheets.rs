//! Sheets of marks from earlier releases and from spreadsheets open whole.

use crate::class::{RIGHT, class};
use crate::record::cell;
use crate::sandbox::{Sandbox, bytes, cases, project};

const RELEASED: &str = "fixtures/released/grading";

fn released_class() -> Sandbox {
    let sandbox = Sandbox::new();
    for entry in walkdir::WalkDir::new(project(RELEASED)) {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            let name = path.strip_prefix(project(RELEASED)).unwrap();
            sandbox.write(name.to_str().unwrap(), bytes(&path));
        }
    }
    sandbox
}

#[test]
fn a_sheet_that_ends_at_the_note_keeps_its_marks() {
    let sandbox = released_class();
    sandbox.write("m.csv", sandbox.read("marks-1.csv"));
    sandbox
        .run("grade twice.toml class --marks m.csv --csv m.csv")
        .exits(1);

    let column = |title| ["101", "102", "103", "104", "105"].map(|it| cell(&sandbox, it, title));
    assert_eq!(column("style"), ["2", "0.5", "", "1", "0"]);
    assert_eq!(column("score"), ["5.5", "1.5", "", "4.5", "3.5"]);
}

#[test]
fn a_sheet_with_parts_and_every_column_comes_back_as_it_was() {
    let sandbox = released_class();
    sandbox
        .run("grade whole.toml class --marks marks-2.csv --csv m.csv --feedback out")
        .exits(0);
    assert_eq!(sandbox.read("m.csv"), sandbox.read("marks-2.csv"));

    let letter = sandbox.read("out/ashann_101_9001_feedback.txt");
    let comment = "twice.pep, line 3: Good; =ASLA doubles.\n      ASLA\n  - Très bien, \"Ann\"\n";
    assert!(letter.ends_with(comment), "{letter}");
}

#[test]
fn libreoffice_changes_nothing_that_counts() {
    let sandbox = released_class();
    for saved in cases("fixtures/spreadsheets", ".csv", 3) {
        sandbox.write("m.csv", bytes(&saved));
        let ran = sandbox.run("grade whole.toml class --marks m.csv --csv m.csv");
        assert!(!ran.exits(0).out.contains("changed"), "{saved:?}");
        assert_eq!(
            sandbox.read("m.csv"),
            sandbox.read("marks-2.csv"),
            "{saved:?}"
        );
    }
}

#[test]
fn an_id_may_have_been_given_decimals() {
    let sandbox = class(&[("ann_101_1_a.pep", RIGHT), ("bo_102_2_a.pep", RIGHT)]);
    sandbox.write("m.csv", "student;adjust\n101,00;-1,00\n102.0;-2\n");
    sandbox.write("g.csv", "Student,ID,Lab\nA,101.00,\nB,102.0,\n");
    sandbox
        .run("grade s.toml c.zip --marks m.csv --gradebook g.csv --column Lab --filled f.csv")
        .exits(0);
    assert_eq!(
        sandbox.read("f.csv"),
        "Student,ID,Lab\nA,101.00,3\nB,102.0,2\n"
    );
}
