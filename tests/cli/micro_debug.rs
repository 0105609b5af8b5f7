//! Microcode through `debug`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::micro::{HIGH, HIGH_WITHOUT_CARRY, LOW, with_lines};
use crate::sandbox::{PEP9, Ran, Sandbox};

fn debug(sandbox: &Sandbox, options: &str, commands: &[&str]) -> Ran {
    sandbox.write("script", commands.join("\n"));
    sandbox.run(&format!("debug m.pepcpu -x script {options}"))
}

fn with_example(name: &str) -> Sandbox {
    with_lines(&[&Sandbox::new().run(&format!("example {name}")).out])
}

#[test]
fn it_steps_both_ways_and_shows_the_wires() {
    let commands = [
        "step 3",
        "wires",
        "step",
        "rs 2",
        "break 17",
        "continue",
        "watch SP",
        "c",
        "rc",
        "delete",
        "c",
        "test 2",
        "list",
        "registers",
        "print Mem[0x03FF]",
    ];
    insta::assert_snapshot!(debug(&with_example("addsp"), "", &commands).exits(0).out);
}

#[test]
fn going_back_undoes_a_write_and_the_count_of_its_cycles() {
    let commands = [
        "c",
        "p Mem[0x20]",
        "rs",
        "p Mem[0x20]",
        "step",
        "p Mem[0x20]",
    ];
    let out = debug(&with_example("stbx"), "", &commands).exits(0).out;
    let values: Vec<&str> = out
        .lines()
        .filter_map(|it| it.strip_prefix("Mem[0x0020]="))
        .collect();
    assert_eq!(values, ["0x4166", "0x5566", "0x4166"]);
}

#[test]
fn a_fault_stops_before_its_cycle() {
    let sandbox = with_lines(&[LOW, "A=23, AMux=1, ALU=0, C=11; LoadCk"]);
    let ran = debug(&sandbox, "", &["c", "wires"]).exits(0);
    ran.shows("but LoadCk has nothing to latch: the signal CMux is missing")
        .shows("* ALU -> CMux         0x01")
        .shows("* CMux -> C bus       --");
}

#[test]
fn bad_commands_are_explained_and_the_script_goes_on() {
    let commands = [
        "backtrace",
        "step x",
        "print Q",
        "test 9",
        "counterexample",
        "delete 1",
        "break 99",
        "step",
    ];
    let ran = debug(&with_lines(&[LOW]), "", &commands).exits(2);
    ran.shows("`backtrace` does not apply to microcode")
        .shows("`x` is not a number")
        .shows("`Q` is not a register")
        .shows("there is no test 9")
        .shows("name the instruction")
        .shows("takes no argument")
        .shows("no cycle on or after line 99")
        .shows("Finished after 1 cycle");
}

#[test]
fn right_microcode_has_no_counterexample_to_start_from() {
    let ran = debug(&with_lines(&[LOW, HIGH]), "--implements ADDSP,i", &["c"]);
    ran.exits(2).says("the microcode agrees with ADDSP,i");
}

#[test]
fn a_mend_is_tried_on_the_same_counterexample_with_the_same_breakpoint() {
    let sandbox = with_lines(&[LOW, HIGH_WITHOUT_CARRY, "A=1"]);
    let mut child = sandbox
        .command(PEP9)
        .args(["debug", "m.pepcpu", "--implements", "ADDSP,i"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);

    input.write_all(b"break 3\nc\nc\n").unwrap();
    let verdict = lines.find(|line| line.starts_with("Finished")).unwrap();
    assert!(verdict.ends_with("the test fails"), "{verdict}");

    sandbox.write(
        "m.pepcpu",
        ["// Mended", "B=1", LOW, HIGH, "A=1"].join("\n"),
    );
    input.write_all(b"run\nc\n").unwrap();
    drop(input);
    let rest = lines.collect::<Vec<_>>().join("\n");
    assert!(rest.contains("Breakpoint\n    5  A=1"), "{rest}");
    assert!(
        rest.contains("Finished after 4 cycles, and the test passes"),
        "{rest}"
    );
    assert!(child.wait().unwrap().success());
}
