//! Microcode through `test` and `grade`.

use crate::micro::{HIGH, HIGH_WITHOUT_CARRY, LOW, with_lines};
use crate::sandbox::Sandbox;

const SPEC: &str = r#"
submission = "microcode"

[[case]]
name = "small"
pre = "IR=0x500004, SP=0xFB8B"
post = "SP=0xFB8F"

[[case]]
name = "carry"
pre = """
UnitPre: IR=0x500001  // as in a file
UnitPre: SP=0x12FF
"""
post = "UnitPost: SP=0x1300"

[[check]]
name = "right"
implements = "ADDSP,i"
points = 3

[[check]]
name = "short"
max-cycles = 2
"#;

fn test(lines: &[&str], spec: &str) -> crate::sandbox::Ran {
    let sandbox = with_lines(lines);
    sandbox.write("t.toml", spec);
    sandbox.run("test t.toml m.pepcpu")
}

#[test]
fn the_cases_replace_the_students_unit_lines() {
    let ran = test(
        &["UnitPre: SP=0x1111, S=1", "UnitPost: A=0x0001", LOW, HIGH],
        SPEC,
    );
    ran.exits(0).shows("score 6/6");
}

#[test]
fn a_failure_is_explained_and_no_comment_excuses_it() {
    let excused = format!("{HIGH_WITHOUT_CARRY} // allow differs-from-instruction");
    insta::assert_snapshot!(test(&["// STOP", LOW, &excused, "A=1"], SPEC).exits(1).out);
}

#[test]
fn doing_nothing_earns_nothing_for_being_short() {
    test(&["// To do"], SPEC).exits(1).shows("score 0/6");
}

#[test]
fn the_specification_settles_the_bus_and_the_quirks() {
    let two_byte = format!("bus = 2\n{SPEC}");
    test(&[LOW, HIGH], &two_byte).exits(0);
    test(&[LOW, "MDRMux=1"], &two_byte)
        .exits(1)
        .shows("belongs to the one-byte bus");

    let spec = "submission = 'microcode'\n[[case]]\npre = 'A=0x00FF'\npost = 'C=0'";
    let subtraction = ["A=1, B=22, AMux=1, ALU=3; CCk"];
    test(&subtraction, spec)
        .exits(1)
        .shows("Pep9CPU gives another result");
    test(&subtraction, &format!("quirks = true\n{spec}")).exits(0);
}

#[test]
fn a_mistake_in_the_specification_is_the_teachers() {
    for (text, words) in [
        ("bus = 3\n[[case]]\npost = 'N=1'", "`bus` is 1 or 2"),
        ("[[case]]\npost = 'SP=12'", "SP is 0x0000 to 0xFFFF"),
        (
            "[[case]]\npost = 'UnitPre: N=1'",
            "`UnitPre` is not a register",
        ),
        ("[[case]]\npost = ''", "checks nothing"),
        ("[[case]]\npre = 'N=1'", "missing field `post`"),
        (
            "[[case]]\npost = 'N=1'\noutput = 'x'",
            "unknown field `output`",
        ),
        ("[[check]]\npoints = 1", "`implements` or `max-cycles`"),
        ("[[check]]\nimplements = 'ADDSP'", "needs one of its modes"),
        (
            "bus = 2\n[[check]]\nimplements = 'RETTR'",
            "only Unit lines",
        ),
    ] {
        test(&[LOW], &format!("submission = 'microcode'\n{text}"))
            .exits(2)
            .says(words);
    }
}

#[test]
fn a_class_is_graded_on_the_files_of_the_language_that_is_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.write("class/ann/add.pepcpu", format!("{LOW}\n{HIGH}\n"));
    sandbox.write("class/bo/add.txt", format!("{LOW}\n{HIGH_WITHOUT_CARRY}\n"));
    sandbox.program("class/bo/seven.pep", "LDWA 8,i / DECO 8,i / STOP");
    sandbox.program("class/ann/seven.pep", "DECO 7,i / STOP");
    let scores = |spec: &str| {
        sandbox.write("t.toml", spec);
        let out = sandbox.run("grade t.toml class").out;
        let row = |name: &str| {
            out.lines()
                .find(|line| line.starts_with(name))
                .unwrap()
                .to_owned()
        };
        ["ann", "bo"].map(row)
    };

    let [ann, bo] = scores(SPEC);
    assert!(ann.contains("6/6") && bo.contains("2/6"), "{ann}\n{bo}");
    sandbox.run("grade t.toml class").shows("1 fails `carry`");
    sandbox.run("test t.toml class").exits(0).shows("6/6");
    let [ann, bo] = scores("[[case]]\noutput = '7'");
    assert!(ann.contains("1/1") && bo.contains("0/1"), "{ann}\n{bo}");
}

#[test]
fn of_several_parts_only_the_microcode_is_left_out_of_the_comparison() {
    let sandbox = Sandbox::new();
    sandbox.write("class/ann/add.pepcpu", format!("{LOW}\n{HIGH}\n"));
    sandbox.program("class/ann/seven.pep", "DECO 7,i / STOP");
    sandbox.write("add.toml", format!("file = 'add.pepcpu'\n{SPEC}"));
    sandbox.write("seven.toml", "file = 'seven.pep'\n[[case]]\noutput = '7'");
    sandbox.write("both.toml", "parts = ['add.toml', 'seven.toml']");

    sandbox
        .run("grade both.toml class --similar pairs.csv")
        .exits(0)
        .shows("add: microcode is not compared\nseven: the programs are too small");
    sandbox
        .run("grade add.toml class --similar pairs.csv")
        .exits(2)
        .says("does not compare microcode");
}

#[test]
fn a_misspelt_or_forgotten_kind_of_submission_is_named_as_the_cause() {
    let misspelt = SPEC.replace(
        "submission = \"microcode\"",
        "bus = 1\nsubmission = 'Microcode'",
    );
    test(&[LOW], &misspelt)
        .exits(2)
        .says("unknown variant `Microcode`");

    let forgotten = SPEC.replace("submission = \"microcode\"", "");
    test(&[LOW], &forgotten)
        .exits(2)
        .says("needs `submission = \"microcode\"`");
}
