//! What only Windows has. `.ci/windows/test` runs these under Wine.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;

use crate::sandbox::Sandbox;

const ECHO: &str = "LDBA charIn,d / STBA charOut,d / STOP";

/// Opens a file as a spreadsheet does, letting others only read it.
fn hold_open(sandbox: &Sandbox, name: &str) -> File {
    const SHARE_READ: u32 = 1;
    let mut options = File::options();
    options.read(true).write(true).share_mode(SHARE_READ);
    options.open(sandbox.path(name)).unwrap()
}

#[test]
fn a_file_that_another_program_holds_is_named_and_nothing_is_written() {
    let sandbox = Sandbox::with("STOP");
    sandbox.write("p.pepl", "as it was");
    let held = hold_open(&sandbox, "p.pepl");

    let refused = sandbox.run("asm p.pep --listing p.pepl").exits(2);
    refused.says("cannot write p.pepl: another program has it open");
    assert_eq!(sandbox.read("p.pepl"), "as it was");
    assert!(!sandbox.has("p.pepo"));

    drop(held);
    sandbox.run("asm p.pep --listing p.pepl").exits(0);
    assert!(sandbox.read("p.pepl").contains("STOP"));
}

#[test]
fn a_file_is_the_same_by_drive_letter_backslash_or_letter_case() {
    let sandbox = Sandbox::new();
    sandbox.program("lab é/p.pep", ECHO);
    sandbox.write("lab é/in.txt", "x");
    let whole = sandbox.path(r"lab é\in.txt");
    let verbatim = whole.canonicalize().unwrap();
    let names = [
        whole.to_str().unwrap(),
        verbatim.to_str().unwrap(),
        r".\LAB É\IN.TXT",
    ];

    for name in names {
        let run = ["run", r"lab é\p.pep", "-i", name];
        assert_eq!(sandbox.run_words(&run, "").exits(0).out, "x");

        let over_its_input = [&run[..], &["-o", "lab é/in.txt"]].concat();
        let refused = sandbox.run_words(&over_its_input, "").exits(2);
        refused.says("it is also an input");
    }
}

#[test]
fn the_null_device_is_an_input_and_an_output() {
    let sandbox = Sandbox::with("DECO 1,i / STOP");
    assert_eq!(sandbox.run("run p.pep -i NUL").exits(0).out, "1");
    assert_eq!(sandbox.run("run p.pep -o nul").exits(0).out, "");
    sandbox.run("asm p.pep -o NUL").exits(0);
}

#[test]
fn a_pattern_may_have_backslashes_and_any_letter_case() {
    let sandbox = Sandbox::new();
    sandbox.program("lab/a.pep", "STOP");
    sandbox.program("lab/B.PEP", "oops");
    sandbox.run(r"check lab\*.pep").exits(1).says("B.PEP");
}
