//! Microcode through `run`, `check`, `fmt` and `term`.

use crate::sandbox::{Sandbox, cases};

pub const LOW: &str = "A=5, B=10, AMux=1, ALU=1, CMux=1, C=5; SCk, LoadCk";
pub const HIGH: &str = "A=4, B=9, AMux=1, CSMux=1, ALU=2, CMux=1, C=4; LoadCk";
pub const HIGH_WITHOUT_CARRY: &str = "A=4, B=9, AMux=1, ALU=1, CMux=1, C=4; LoadCk";

/// A sandbox that holds these lines as `m.pepcpu`.
pub fn with_lines(lines: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("m.pepcpu", lines.join("\n") + "\n");
    sandbox
}

#[test]
fn run_exits_by_whether_the_cases_hold() {
    let folders = [
        ("both", 20, [0, 0]),
        ("documented", 6, [0, 1]),
        ("quirks", 6, [1, 0]),
        ("fault", 10, [1, 1]),
    ];
    let sandbox = Sandbox::new();
    for (folder, count, [plain, with_quirks]) in folders {
        for path in cases(&format!("fixtures/micro/{folder}"), ".pepcpu", count) {
            let path = path.to_str().unwrap();
            let ran = sandbox.run_words(&["run", path], "").exits(plain);
            sandbox
                .run_words(&["run", "--quirks", path], "")
                .exits(with_quirks);
            let depends_on_quirk = plain != with_quirks;
            assert_eq!(ran.out.contains("Pep9CPU"), depends_on_quirk, "{path}");
        }
    }
}

#[test]
fn run_tells_of_each_test_and_of_the_cycle_behind_a_failure() {
    let sandbox = with_lines(&[
        "UnitPre: IR=0x500001, SP=0x0001",
        "UnitPost: SP=0x0002",
        "// UnitPre: IR=0x500001, SP=0x00FF",
        "// UnitPost: SP=0x0100, N=1",
        LOW,
        HIGH_WITHOUT_CARRY,
    ]);
    let expected = "\
pass  test 1, line 1
FAIL  test 2, line 3
      SP is 0x0000, but should be 0x0100
        cycle 2, on line 6, last wrote SP(high): SP(high) <- SP(high) + IR(high)
      N is 0, but should be 1
        no cycle writes N
m.pepcpu: 1 of 2 tests passed, in 2 cycles
";
    assert_eq!(sandbox.run("run m.pepcpu").exits(1).out, expected);
}

#[test]
fn run_without_a_test_prints_what_changed() {
    let sandbox = with_lines(&["UnitPre: IR=0x500001, SP=0x00FF", LOW, HIGH]);
    let expected =
        "m.pepcpu has no test; 2 cycles changed these\n      SP 0x00FF -> 0x0100\n      S 0 -> 1\n";
    assert_eq!(sandbox.run("run m.pepcpu").exits(0).out, expected);
    with_lines(&[])
        .run("run m.pepcpu")
        .exits(0)
        .shows("0 cycles changed nothing");
}

#[test]
fn a_fault_names_its_line_and_its_signal() {
    let sandbox = with_lines(&["", "A=2, AMux=1, ALU=0, C=11; LoadCk"]);
    for command in ["run", "check"] {
        let ran = sandbox.run(&format!("{command} m.pepcpu")).exits(1);
        ran.says("m.pepcpu:2:27").says("the signal CMux is missing");
    }
}

#[test]
fn bus_settles_a_file_that_fits_both() {
    let sandbox = with_lines(&[
        "UnitPre: MARB=0x01, Mem[0x0000]=0x1122",
        "UnitPost: Mem[0x0000]=0x1100",
        "MemWrite\nMemWrite\nMemWrite",
    ]);
    sandbox.run("run m.pepcpu").exits(0);
    sandbox
        .run("run m.pepcpu --bus 2")
        .exits(1)
        .shows("is 0x0000");
    sandbox.run("run m.pepcpu --bus 3").exits(2).says("1 or 2");
    let one_byte = with_lines(&["MDRMux=0"]);
    one_byte
        .run("check m.pepcpu --bus 2")
        .exits(1)
        .says("belongs to the one-byte bus");
}

#[test]
fn an_option_or_a_command_for_the_other_language_is_refused() {
    let sandbox = with_lines(&[LOW]);
    sandbox.program("p.pep", "STOP");
    for (command, words) in [
        ("run m.pepcpu --stats", "--stats does not apply to m.pepcpu"),
        ("run m.pepcpu -o out", "--output does not apply"),
        ("run p.pep --bus 2", "--bus does not apply to p.pep"),
        (
            "check p.pep --implements RET",
            "--implements does not apply",
        ),
        ("asm m.pepcpu", "m.pepcpu is microcode"),
    ] {
        sandbox.run(command).exits(2).says(words);
    }
}

#[test]
fn the_counterexample_fails_when_pasted_and_passes_once_mended() {
    let sandbox = with_lines(&[LOW, HIGH_WITHOUT_CARRY]);
    let ran = sandbox.run("check m.pepcpu --implements addsp,i").exits(1);
    let is_unit = |line: &&str| line.trim().starts_with("UnitP");
    let pasted: Vec<&str> = ran.err.lines().filter(is_unit).collect();
    assert_eq!(pasted.len(), 2, "{}", ran.err);

    let wrong = with_lines(&[pasted[0], pasted[1], LOW, HIGH_WITHOUT_CARRY]);
    wrong.run("run m.pepcpu").exits(1);
    wrong
        .run("term cpurun -s m.pepcpu")
        .says("Unit test failed for register SP.");
    let mended = with_lines(&[pasted[0], pasted[1], LOW, HIGH]);
    mended
        .run("run m.pepcpu")
        .exits(0)
        .shows("1 of 1 test passed");
    mended
        .run("check m.pepcpu --implements ADDSP,i")
        .exits(0)
        .says("agrees with ADDSP,i");
}

#[test]
fn a_comment_names_the_instruction_unless_the_option_does() {
    let sandbox = with_lines(&["// SUBSP n,i", LOW, HIGH]);
    sandbox
        .run("check m.pepcpu")
        .exits(1)
        .says("this is not SUBSP,i");
    sandbox.run("check m.pepcpu --implements ADDSP,i").exits(0);
    sandbox
        .run("check m.pepcpu --allow differs-from-instruction")
        .exits(0);
    sandbox
        .run("check m.pepcpu --format json")
        .exits(1)
        .shows(r#""code":"differs-from-instruction""#);
}

#[test]
fn what_only_unit_lines_can_test_is_said_to_be_so() {
    let sandbox = with_lines(&["MARMux=0; MARCk"]);
    for claim in ["fetch", "RETTR", "DECO,i"] {
        let ran = sandbox.run(&format!("check m.pepcpu --implements {claim}"));
        ran.exits(2).says("only Unit lines can test it");
    }
}

#[test]
fn the_examples_and_the_lessons_are_built_in() {
    let sandbox = Sandbox::new();
    for name in ["addsp", "stbx"] {
        let text = sandbox.run(&format!("example {name}")).exits(0).out;
        assert_eq!(sandbox.feed("check -", &text).exits(0).err, "");
        sandbox.feed("run -", &text).exits(0).shows("2 of 2 tests");
        assert_eq!(sandbox.feed("fmt -", &text).exits(0).out, text);
    }
    sandbox.run("explain microcode").shows("idle-signal ");
    sandbox
        .run("explain z-of-one-byte")
        .exits(0)
        .shows("AndZ=1");
}

#[test]
fn a_file_is_read_and_formatted_however_it_was_saved() {
    let text = format!(
        "// caf\u{E9}\nUnitPost: SP=0x0000\n{}\n",
        LOW.to_lowercase()
    );
    let utf16 = |text: &str| -> Vec<u8> {
        let units = "\u{FEFF}".encode_utf16().chain(text.encode_utf16());
        units.flat_map(u16::to_le_bytes).collect()
    };
    let savers: [fn(&str) -> Vec<u8>; 4] = [
        utf16,
        |text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.chars().map(|c| c as u8).collect(),
    ];

    let sandbox = Sandbox::new();
    for save in savers {
        sandbox.write("M.PEPCPU.txt", save(&text));
        sandbox
            .run("run M.PEPCPU.txt")
            .exits(0)
            .shows("1 of 1 test passed, in 1 cycle");
        sandbox.run("fmt --check M.PEPCPU.txt").exits(1);
        sandbox.run("fmt M.PEPCPU.txt").exits(0);
        let formatted = save(&text.replace(&LOW.to_lowercase(), LOW));
        assert_eq!(
            crate::sandbox::bytes(sandbox.path("M.PEPCPU.txt")),
            formatted
        );
    }

    sandbox.write("m.pepcpu", r"{\rtf1\ansi A=1}");
    sandbox
        .run("check m.pepcpu")
        .exits(1)
        .says("save it as plain text");
}

#[test]
fn microcode_is_not_overwritten_by_another_commands_output() {
    let sandbox = with_lines(&[LOW]);
    sandbox.program("p.pep", "STOP");
    sandbox
        .run("asm p.pep -o m.pepcpu")
        .exits(2)
        .says("microcode");
    assert_eq!(sandbox.read("m.pepcpu").trim(), LOW);
}

const ASSEMBLED: &str = "Program assembled successfully.\n";
const READY: &str = "Program assembled successfully.\nPreconditions assembled successfully.\n";

#[test]
fn term_cpuasm_logs_the_first_bad_line_and_infers_nothing() {
    let sandbox = with_lines(&["1. A=1", "2. MARMux=0; MARCk", "A=99"]);
    sandbox.write("ok.v2.pepcpu", "MARMux=0; MARCk\n");
    assert_eq!(
        sandbox.run("term cpuasm -s ok.v2.pepcpu --d2").exits(0).err,
        ASSEMBLED
    );
    assert!(!sandbox.has("ok_errLog.txt"));

    // The second time, the log that is replaced looks like microcode itself.
    for _ in 0..2 {
        let ran = sandbox.run("term cpuasm -s m.pepcpu").exits(0);
        assert_eq!(ran.err, "Error(s) generated. See error log.\n");
    }
    let log = "2. MARMux=0; MARCk// ERROR: `MARMux=0` belongs to the two-byte bus.\n";
    assert_eq!(sandbox.read("m_errLog.txt"), log);

    let ran = sandbox.run("term cpurun -s ok.v2.pepcpu").exits(0);
    assert_eq!(
        ran.err,
        "Error(s) generated in microcode input. See error log.\n"
    );
    assert!(sandbox.has("ok_errLog.txt"));
    with_lines(&[" 1. A=1"])
        .run("term cpuasm -s m.pepcpu")
        .says("Error(s)");
}

#[test]
fn term_cpurun_logs_the_first_failure_of_each_live_line() {
    let sandbox = with_lines(&[
        "UnitPost: A=0x0000, X=0x0001, N=1",
        "UnitPost: Mem[0x1]=0x01",
        "UnitPost: Z=1",
        LOW,
    ]);
    let failures = ["register X", "byte Mem[0x0001]", "status bit Z"]
        .map(|what| format!("// ERROR: Unit test failed for {what}."));
    let ran = sandbox.run("term cpurun -s m.pepcpu -e log").exits(0);
    assert_eq!(ran.err, format!("{READY}{}\n", failures.join("\n")));
    assert_eq!(sandbox.read("log"), failures.concat());

    sandbox.write(
        "t.pepcpu",
        "UnitPre: SP=0x0007\nUnitPost: SP=0x0007\n// UnitPre: N=0\n// UnitPost: N=1\n",
    );
    let ran = sandbox.run("term cpurun -s m.pepcpu -p t.pepcpu").exits(0);
    assert_eq!(ran.err, format!("{READY}Passed unit tests.\n"));
    assert!(!sandbox.has("m_errLog.txt"));
    sandbox
        .run("term cpurun -s none")
        .exits(255)
        .shows("Could not open file: none.");
    sandbox
        .run("term cpuasm -s m.pepcpu -p t.pepcpu")
        .exits(109);
}

#[test]
fn term_cpurun_repeats_the_quirks_and_reports_a_fault() {
    let quirky = with_lines(&[
        "UnitPre: A=0x00FF",
        "UnitPost: C=0",
        "A=1, B=22, AMux=1, ALU=3; CCk",
    ]);
    quirky
        .run("term cpurun -s m.pepcpu")
        .says("Passed unit tests.");

    let sandbox = with_lines(&["A=1; MARCk"]);
    let reason = "on line 1, MARCk has nothing to latch: the signal B is missing";
    let expected = format!(
        "{READY}Data section reporting an error\nThe CPU failed for the following reason:  {reason}\n"
    );
    assert_eq!(
        sandbox.run("term cpurun -s m.pepcpu").exits(0).err,
        expected
    );
    assert_eq!(sandbox.read("m_errLog.txt"), format!("[[{reason}]]"));
}
