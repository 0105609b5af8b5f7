//! `pep9 grade`: the sheet as the one record of what the teacher decided.

use crate::class::{LUCKY, RIGHT, SPEC, class, zipped};
use crate::sandbox::{Ran, Sandbox};

const IN_PLACE: &str = "grade s.toml c.zip --marks m.csv --csv m.csv";

fn rows(sandbox: &Sandbox) -> Vec<Vec<String>> {
    let sheet = sandbox.read("m.csv");
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(sheet.as_bytes());
    let records = reader.records().map(Result::unwrap);
    records
        .map(|row| row.iter().map(String::from).collect())
        .collect()
}

/// The cell of `m.csv` in a student's row.
pub fn cell(sandbox: &Sandbox, student: &str, title: &str) -> String {
    let rows = rows(sandbox);
    let column = rows[0].iter().position(|it| it == title).expect(title);
    rows.iter().find(|row| row[0] == student).expect(student)[column].clone()
}

/// Types into `m.csv`, in a new column if need be.
pub fn type_in(sandbox: &Sandbox, student: &str, title: &str, text: &str) {
    let mut rows = rows(sandbox);
    let column = rows[0]
        .iter()
        .position(|it| it == title)
        .unwrap_or(rows[0].len());

    let mut writer = csv::Writer::from_writer(Vec::new());
    for (index, row) in rows.iter_mut().enumerate() {
        row.resize(row.len().max(column + 1), String::new());
        if index == 0 {
            row[column] = title.into();
        } else if row[0] == student {
            row[column] = text.into();
        }
        writer.write_record(&*row).unwrap();
    }
    sandbox.write("m.csv", writer.into_inner().unwrap());
}

fn graded_once(members: &[(&str, &str)]) -> Sandbox {
    let sandbox = class(members);
    sandbox.run("grade s.toml c.zip --csv m.csv");
    sandbox
}

#[test]
fn an_adjustment_is_added_but_the_score_stays_above_zero() {
    let sandbox = graded_once(&[("ann.pep", RIGHT), ("bo.pep", LUCKY), ("cy.pep", LUCKY)]);
    type_in(&sandbox, "ann", "adjust", "-0,5");
    type_in(&sandbox, "bo", "adjust", "-2");
    type_in(&sandbox, "cy", "adjust", "+1");
    sandbox
        .run(&format!("{IN_PLACE} --out-of 8 --feedback out"))
        .exits(0)
        .shows("ann: from 4 to 7: `adjust` is -0.5, the maximum was 4");
    assert_eq!(
        ["ann", "bo", "cy"].map(|it| cell(&sandbox, it, "score")),
        ["7", "0", "4"]
    );
    assert!(
        sandbox
            .read("out/ann_feedback.txt")
            .contains("adjusted by -0.5")
    );

    type_in(&sandbox, "cy", "adjust", "late");
    sandbox
        .run(IN_PLACE)
        .exits(2)
        .says("m.csv:4: the `adjust` is `late`");
}

#[test]
fn all_that_was_typed_is_carried_over() {
    let sandbox = graded_once(&[("ann.pep", LUCKY), ("bo.pdf", "%PDF-")]);
    let typed = [
        ("ann", "override", "3"),
        ("ann", "comment", "Close; \"8\" is\nno answer"),
        ("ann", "note", "seen in person"),
        ("ann", "days", "-2"),
        ("bo", "comment", "'=1+1"),
        ("bo", "adjust", "-1"),
    ];
    for (student, title, text) in typed {
        type_in(&sandbox, student, title, text);
    }
    sandbox
        .run("grade s.toml c.zip --csv m.csv")
        .exits(2)
        .says("its marks would be lost");

    sandbox.write(
        "s.toml",
        format!("{SPEC}[[case]]\ninput = '1'\noutput = '2'"),
    );
    for _ in 0..2 {
        sandbox.run(IN_PLACE).exits(1);
        for (student, title, text) in typed {
            assert_eq!(cell(&sandbox, student, title), text);
        }
    }

    type_in(&sandbox, "ann", "override", "");
    sandbox.run(IN_PLACE).shows("ann: from 3 to 1");
}

#[test]
fn the_marks_of_a_manual_that_was_removed_stay_in_the_sheet() {
    let sandbox = class(&[("ann.pep", RIGHT)]);
    sandbox.write(
        "s.toml",
        format!("{SPEC}[[manual]]\nname = 'style'\npoints = 6"),
    );
    sandbox.run("grade s.toml c.zip --csv m.csv");
    type_in(&sandbox, "ann", "style", "5");

    sandbox.write("s.toml", SPEC);
    sandbox.run(IN_PLACE).exits(0);
    assert_eq!(
        ["score", "style"].map(|it| cell(&sandbox, "ann", it)),
        ["4", "5"]
    );
}

#[test]
fn a_comment_reaches_the_student_with_the_line_that_it_is_about() {
    let sandbox = graded_once(&[("ann.pep", RIGHT), ("bo.pdf", "%PDF-")]);
    type_in(
        &sandbox,
        "ann",
        "comment",
        "- Neat.\u{1B}\r\n3: a shift!\r\n99: nowhere",
    );
    type_in(&sandbox, "bo", "comment", "1: Send the source.");
    sandbox.run(&format!("{IN_PLACE} --feedback out"));

    let expected =
        "From your teacher:\n  - Neat.␛\n  ann.pep, line 3: a shift!\n      ASLA\n  99: nowhere\n";
    let letter = sandbox.read("out/ann_feedback.txt");
    assert!(letter.ends_with(expected), "{letter}");
    assert!(
        sandbox
            .read("out/bo_feedback.txt")
            .ends_with("  1: Send the source.\n")
    );
}

#[test]
fn use_names_the_file_to_grade() {
    let sandbox = graded_once(&[
        ("ann/one.pep", LUCKY),
        ("ann/two.asm", RIGHT),
        ("bo.pep", RIGHT),
    ]);
    let using = |file: &str| -> Ran {
        type_in(&sandbox, "ann", "use", file);
        sandbox.run(IN_PLACE)
    };
    using("two.asm")
        .exits(0)
        .shows("ann: from nothing to 4: two.asm was graded");
    using("one.pep")
        .exits(0)
        .shows("ann: from 4 to 1: the program has changed");
    using("three.pep")
        .exits(1)
        .shows("`use` names three.pep, which is not among one.pep, two.asm");
}

#[test]
fn use_reaches_a_program_beside_a_damaged_zip() {
    let sandbox = graded_once(&[
        ("ann/a.pep", RIGHT),
        ("ann/b.zip", "cut"),
        ("bo.pep", RIGHT),
    ]);
    type_in(&sandbox, "ann", "use", "c.pep");
    sandbox
        .run(IN_PLACE)
        .exits(1)
        .shows("not among a.pep, b.zip (damaged or too large)");

    type_in(&sandbox, "ann", "use", "a.pep");
    sandbox
        .run(IN_PLACE)
        .exits(0)
        .shows("ann: from nothing to 4");
}

#[test]
fn a_text_entry_under_use_is_called_one() {
    let sandbox = graded_once(&[("ann_1_11_a.pep", RIGHT), ("bo_2_text.html", "Sorry")]);
    for name in ["text.html", "bo_2_text.html"] {
        type_in(&sandbox, "2", "use", name);
        sandbox
            .run(IN_PLACE)
            .exits(1)
            .shows("`use` names text.html, which is a text entry");
    }
}

#[test]
fn a_mark_for_a_program_that_has_changed_is_kept_and_the_row_says_so() {
    let sandbox = graded_once(&[("ann.pep", LUCKY), ("bo.pep", LUCKY), ("cy.pep", LUCKY)]);
    // By 64-bit FNV-1a, which sheets rely on for good.
    assert_eq!(cell(&sandbox, "ann", "digest"), "p226f2db22aaac1ea");
    type_in(&sandbox, "ann", "adjust", "-1");
    type_in(&sandbox, "cy", "adjust", "-1");

    let resaved = LUCKY.replace('\n', "\r\n");
    sandbox.write(
        "c.zip",
        zipped(&[("ann.pep", RIGHT), ("bo.pep", RIGHT), ("cy.pep", &resaved)]),
    );
    for _ in 0..2 {
        sandbox.run(IN_PLACE).exits(0);
        let notes = ["ann", "bo", "cy"].map(|it| cell(&sandbox, it, "note"));
        assert_eq!(
            notes,
            ["the program has changed since it was marked", "", ""]
        );
        assert_eq!(cell(&sandbox, "ann", "score"), "3");
    }

    type_in(&sandbox, "ann", "note", "");
    sandbox.run(IN_PLACE).exits(0);
    assert_eq!(cell(&sandbox, "ann", "note"), "");
}

#[test]
fn a_later_download_replaces_a_students_work() {
    let sandbox = graded_once(&[("ann/a.pep", LUCKY), ("bo/a.pep", RIGHT)]);
    sandbox.write(
        "late.zip",
        zipped(&[("ann/b.pep", RIGHT), ("ann/notes.md", "Mended")]),
    );
    sandbox.write("later/cy/a.pep", LUCKY);
    sandbox
        .run("grade s.toml c.zip late.zip later --marks m.csv")
        .exits(0)
        .shows("ann        4/4  ..     resubmitted in late.zip\n")
        .shows("graded 3 of 3")
        .shows("ann: from 1 to 4: the program has changed, secret from 0 to 3");
}

#[test]
fn a_later_download_with_another_name_under_an_id_is_no_resubmission() {
    let sandbox = class(&[("Ann Roe_12_assignsubmission_file/a.pep", RIGHT)]);
    sandbox.write("late/Team A_12_assignsubmission_file/a.pep", LUCKY);
    sandbox.run("grade s.toml c.zip late --csv m.csv").exits(0);
    assert_eq!(
        ["12", "12 Team A"].map(|it| cell(&sandbox, it, "score")),
        ["4", "1"]
    );
}

#[test]
fn another_classs_sheet_is_refused() {
    let sandbox = class(&[("Ann Roe_12_assignsubmission_file/a.pep", RIGHT)]);
    for row in ["12,Bo Birch,1", "13,Bo Birch,"] {
        sandbox.write("m.csv", format!("student,name,override\n{row}\n"));
        sandbox
            .run("grade s.toml c.zip --marks m.csv")
            .exits(2)
            .says("another class's sheet");
    }
}

#[test]
fn an_accent_may_be_written_apart_from_its_letter() {
    let sandbox = class(&[("Zoe\u{308}/e\u{301}.asm", RIGHT), ("bo.pep", RIGHT)]);
    sandbox.write("m.csv", "student,adjust,use\nZoë,-1,é.asm\n");
    sandbox
        .run("grade s.toml c.zip --marks m.csv")
        .exits(0)
        .shows("3/4");
}

#[test]
fn a_sheet_on_standard_output_does_not_take_standard_input_for_its_earlier_self() {
    let sandbox = graded_once(&[("ann/a.pep", RIGHT)]);
    let fresh = sandbox.read("m.csv");
    type_in(&sandbox, "ann", "override", "1");

    let ran = sandbox.feed("grade s.toml c.zip --csv -", sandbox.read("m.csv"));
    assert_eq!(ran.exits(0).out, fresh);
}
