//! Microcode, its specifications and its debugger scripts still open whole, as release 0.2.0 took them.
//!
//! Nothing in `fixtures/released/microcode` may be changed to fit the code.

use crate::sandbox::{Sandbox, bytes, project};

fn released() -> Sandbox {
    let sandbox = Sandbox::new();
    for entry in project("fixtures/released/microcode").read_dir().unwrap() {
        let entry = entry.unwrap();
        sandbox.write(entry.file_name().to_str().unwrap(), bytes(entry.path()));
    }
    sandbox
}

#[test]
fn released_microcode_keeps_its_tests_and_its_instruction() {
    let sandbox = released();
    sandbox.run("run one-byte.pepcpu").exits(0).shows("2 of 2");
    sandbox.run("run two-byte.pepcpu").exits(0).shows("1 of 1");
    sandbox
        .run("run wrong-windows.pepcpu")
        .exits(0)
        .shows("1 of 1");

    sandbox
        .run("check one-byte.pepcpu two-byte.pepcpu")
        .exits(0);
    sandbox
        .run("check wrong-windows.pepcpu")
        .exits(1)
        .says("differs-from-instruction");
}

#[test]
fn a_released_specification_gives_the_same_scores() {
    let sandbox = released();
    sandbox.run("test every-key.toml").exits(0);

    let table = sandbox
        .run("test every-key.toml one-byte.pepcpu wrong-windows.pepcpu")
        .exits(1)
        .out;
    let score_of = |file: &str| {
        let row = table.lines().find(|row| row.starts_with(file)).unwrap();
        row.split_whitespace().nth(1).unwrap()
    };
    assert_eq!(score_of("one-byte"), "8/7");
    assert_eq!(score_of("wrong-windows"), "3/7");
}

#[test]
fn a_released_script_prints_the_same_values() {
    let ran = released()
        .run("debug one-byte.pepcpu -x commands.dbg")
        .exits(0);
    ran.shows("SP=0xFBFE").shows("Mem[0xFFFF]=0x0102");
}
