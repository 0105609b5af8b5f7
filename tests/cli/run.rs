use crate::sandbox::{Sandbox, bytes, cases};

/// Runs every conformance case with `options`, and gives each one's exit code.
pub fn conform(options: &str) -> Vec<(String, i32)> {
    let run = |case: std::path::PathBuf| {
        let sandbox = Sandbox::copying(&case);
        sandbox.write("os.pep", include_str!("../../asm/os.pep"));
        let input = std::fs::read(case.with_extension("in")).unwrap_or_default();
        let ran = sandbox.feed(&format!("run p.pep {options}"), input);
        let quirky = Some(case.with_extension("quirks.out"))
            .filter(|path| options.contains("--quirks") && path.exists());
        assert_eq!(
            ran.bytes,
            bytes(quirky.unwrap_or(case.with_extension("out"))),
            "{case:?} {options}\n{}",
            ran.err
        );
        (
            case.file_stem().unwrap().to_str().unwrap().to_owned(),
            ran.code,
        )
    };
    cases("fixtures/conformance/run", ".pep", 42)
        .into_iter()
        .map(run)
        .collect()
}

#[test]
fn every_conformance_case_gives_its_output_in_every_mode() {
    for options in ["", "--quirks", "--check", "--quirks --stats"] {
        for (name, code) in conform(options) {
            let faults = name.starts_with("deci_error") || name.starts_with("trap_mode");
            assert_eq!(code, if faults { 3 } else { 0 }, "{name} {options}");
        }
    }
}

const COPY: &str =
    "next: LDBA charIn,d / CPBA 4,i / BREQ end / STBA charOut,d / BR next / end: STOP";

#[test]
fn text_is_converted_at_the_ports_unless_binary() {
    let sandbox = Sandbox::with(COPY);
    assert_eq!(sandbox.feed("run p.pep", "é€\r\nx").out, "é?\nx\n");
    assert_eq!(
        sandbox.feed("run p.pep --binary", b"\xFF\r\0").bytes,
        b"\xFF\r\0\n"
    );
}

#[test]
fn each_line_is_echoed_when_it_is_first_read() {
    let sandbox = Sandbox::with(
        "STRO ask,d / DECI n,d / DECI n,d / STRO ask,d / DECI n,d / \
            DECO n,d / STOP / n: .BLOCK 2 / ask: .ASCII \"? \\x00\"",
    );
    assert_eq!(
        sandbox
            .feed("run p.pep --echo-input", "1 2\n3\nunread\n")
            .out,
        "? 1 2\n? 3\n3"
    );
}

#[test]
fn object_code_may_be_spaced_in_any_way() {
    let sandbox = Sandbox::new();
    for object in [
        "D0 00 41 F1 FC 16 00 zz\n",
        "d00041\tf1fc16 ;print\r\n00ZZ",
        "D0 00 41\nF1 FC 16",
    ] {
        for name in ["p.pepo", "p.txt"] {
            sandbox.write(name, object);
            assert_eq!(sandbox.run(&format!("run {name}")).exits(0).out, "A");
        }
    }
    for (object, place) in [
        ("D0 0G 41", "1:4"),
        ("D0\n004", "2:1"),
        ("00 zz 00", "1:7"),
        ("0x12", "1:1"),
    ] {
        sandbox.write("p.pepo", object);
        sandbox
            .run("run p.pepo")
            .exits(1)
            .says(&format!("p.pepo:{place}"));
    }
}

#[test]
fn a_fault_shows_its_line_its_input_and_the_calls() {
    let sandbox = Sandbox::with(
        "main: CALL outer / STOP / outer: CALL inner / RET / inner: DECI n,d / RET / n: .BLOCK 2",
    );
    let ran = sandbox.feed("run p.pep", "  twelve\n").exits(3);
    assert_eq!(ran.out, "\nERROR: Invalid DECI input");
    insta::assert_snapshot!(ran.err);
}

#[test]
fn the_step_limit_counts_the_stop() {
    let sandbox = Sandbox::with("NOP0 / NOP0 / STOP");
    sandbox.run("run p.pep --max-steps 3").exits(0);
    sandbox
        .run("run p.pep --max-steps 2")
        .exits(4)
        .says("p.pep:3")
        .says("--check");
}

#[test]
fn the_step_limit_is_exact_when_the_fast_loop_guesses_wrong() {
    let far_apart = "a: LDWA 1,i / ADDA 1,i / BR b / .BLOCK 2039 / b: LDWA 1,i / SUBA 1,i / BR a";
    let self_modifying = "a: LDWA 1,i / b: ADDA 1,i / LDWA 0xD0,i / SUBA old,d / STBA b,d / STWA old,d / BR a / old: .WORD 0x60";
    for (program, limit) in [far_apart, self_modifying]
        .into_iter()
        .flat_map(|it| (2..24).map(move |limit| (it, limit)))
    {
        Sandbox::with(program)
            .run(&format!("run p.pep --max-steps {limit}"))
            .exits(4)
            .says(&format!("after {limit} instructions"));
    }
}

#[test]
fn deci_passes_over_any_amount_of_white_space() {
    let input = "\n".repeat(3 << 20) + "12";
    assert_eq!(
        Sandbox::with("DECI 99,d / DECO 99,d")
            .feed("run p.pep", input)
            .exits(0)
            .out,
        "12"
    );
}

#[test]
fn object_code_that_reaches_the_rom_draws_the_warning_of_its_source() {
    let sandbox = Sandbox::with("STOP / .BLOCK 64800");
    sandbox
        .run("asm p.pep")
        .exits(0)
        .says("does not fit in RAM");
    sandbox
        .run("run p.pepo")
        .exits(0)
        .says("does not fit in RAM");
}

#[test]
fn a_deep_backtrace_is_cut() {
    let report = Sandbox::with("down: CALL down")
        .run("run p.pep --max-steps 1000")
        .exits(4)
        .says("989 more calls")
        .err;
    assert!(report.lines().count() < 30);
}

#[test]
fn stuck_programs_fault() {
    Sandbox::with("wait: LDBA charIn,d / BR wait")
        .run("run p.pep")
        .exits(3)
        .says("65536 times");
    Sandbox::with(".BYTE 0xE0 / .WORD 0")
        .run("run p.pep")
        .exits(3)
        .says("immediate");
}

#[test]
fn the_trace_has_a_line_for_each_instruction() {
    let ran =
        Sandbox::with("LDWA -2,i / STWA n,d / CALL f / STOP / f: STBA n,d / RET / n: .BLOCK 2")
            .run("run p.pep --trace");
    insta::assert_snapshot!(ran.exits(0).err);
}

#[test]
fn statistics_count_each_mnemonic() {
    let report = Sandbox::with("LDWA 5,i / down: SUBA 1,i / BRNE down / STOP")
        .run("run p.pep --stats")
        .says("instructions: 12")
        .says("time")
        .err;
    assert!(
        report
            .lines()
            .any(|line| line.split_whitespace().take(2).eq(["SUBA", "5"])),
        "{report}"
    );
}

#[cfg(unix)]
#[test]
fn a_trace_line_starts_a_line_where_it_is_mixed_with_the_output() {
    let sandbox = Sandbox::with("DECO 3,i / STOP");
    let ran = crate::sandbox::finish(
        sandbox
            .command("sh")
            .args(["-c", "\"$0\" run p.pep --trace 2>&1", crate::sandbox::PEP9]),
        b"",
    );
    ran.shows("\n3\n0003  STOP");
    assert_eq!(sandbox.run("run p.pep --trace").out, "3");
}

#[test]
fn a_million_bad_lines_and_a_line_of_megabytes_are_answered_briefly() {
    for text in ["oops\n".repeat(1_000_000), "x".repeat(5 << 20)] {
        assert!(Sandbox::with(&text).run("run p.pep").exits(1).err.len() < 20_000);
    }
}

/// On Windows a pipe looks like a file, which would be read to its end before the program goes on.
#[test]
fn a_program_reads_from_a_pipe_that_is_still_open() {
    use std::io::Write;
    use std::process::Stdio;

    let sandbox = Sandbox::with("LDBA charIn,d / STBA charOut,d / STOP");
    let mut command = sandbox.command(crate::sandbox::PEP9);
    command.args(["run", "p.pep"]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();

    let mut still_open = child.stdin.take().unwrap();
    still_open.write_all(b"x\n").unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, b"x");
}
