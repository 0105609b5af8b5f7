use crate::sandbox::{PEP9, Sandbox, bytes, cases, finish};

fn log_of(program: &str) -> Vec<String> {
    let sandbox = Sandbox::with(program);
    sandbox.run("term asm -s p.pep -o p.pepo").exits(0);
    sandbox
        .read("p_errLog.txt")
        .lines()
        .map(|line| {
            line.split_once(": ")
                .map_or(line, |_| line.rsplit_once(": ").unwrap().0)
                .into()
        })
        .collect()
}

#[test]
fn asm_writes_the_files_that_scripts_look_for() {
    let sandbox = Sandbox::with("STOP");
    sandbox.write("d/x_errLog.txt", "stale");
    let ran = sandbox.run("term asm -od/x.y.obj -s p.pep").exits(0);
    assert_eq!(
        (&*ran.out, &*ran.err),
        ("", "Program assembled successfully.\n")
    );
    assert!(sandbox.has("d/x.pepl"));
    assert_eq!(sandbox.read("d/x_errLog.txt"), "stale");

    sandbox.program("p.pep", "LDWA 1");
    assert_eq!(
        sandbox
            .run("term asm -s p.pep -o d/x.y.obj -e log")
            .exits(0)
            .err,
        "Error(s) generated. See error log.\n"
    );
    assert_eq!(sandbox.read("d/x.y.obj"), "00 zz\n");
    assert!(sandbox.read("log").starts_with("LDWA 1;ERROR: "));

    sandbox.program("p.pep", ".BLOCK 2 ;#2d");
    assert_eq!(
        sandbox.run("term asm -s p.pep -o w.pepo").err,
        "Warning(s) generated. See error log.\n"
    );
    assert!(sandbox.has("w.pepo") && sandbox.has("w_errLog.txt"));
    sandbox
        .run("term asm -s p.pep -o missing/w.pepo")
        .exits(0)
        .says("Could not open file: ");
}

#[test]
fn the_log_has_the_official_order_and_stops_where_it_would() {
    assert_eq!(
        log_of(".BLOCK 1 ;#1c / oops / .BLOCK 2 ;#2d / again"),
        [".BLOCK 1 ;#1c;WARNING", "oops;ERROR"]
    );
    assert_eq!(
        log_of("ADDSP 2,i / .WORD 1 ;#a / BR x / .BLOCK 2 ;#2d / BR y"),
        [
            ".BLOCK 2 ;#2d;WARNING",
            "BR x;ERROR",
            "BR y;ERROR",
            ".WORD 1 ;#a;WARNING",
            "ADDSP 2,i;WARNING"
        ]
    );
    assert_eq!(log_of("BR x / .BURN 0xFFFF"), ["BR x;ERROR"]);
}

#[test]
fn run_gives_the_recorded_output_of_every_conformance_case() {
    for case in cases("fixtures/conformance/run", ".pep", 42) {
        let sandbox = Sandbox::copying(&case);
        sandbox.run("term asm -s p.pep -o p.pepo");
        let input = case.with_extension("in");
        let ran = sandbox.run_words(
            &[
                "term",
                "run",
                "-s",
                "p.pepo",
                "-o",
                "out",
                "-m",
                "1000000",
                "-i",
                input.to_str().unwrap(),
            ],
            "",
        );
        assert_eq!(ran.exits(0).err, "");
        let expected = std::fs::read(case.with_extension("quirks.out"))
            .unwrap_or_else(|_| bytes(case.with_extension("out")));
        assert_eq!(bytes(sandbox.path("out")), expected, "{case:?}");
    }
}

#[test]
fn run_ends_as_pep9term_does() {
    let sandbox = Sandbox::new();
    let run = |object: &str, options: &str| {
        sandbox.write("p.pepo", object);
        let ran = sandbox
            .run(&format!("term run -s p.pepo -o out {options}"))
            .exits(0);
        (sandbox.read("out"), ran.bytes, ran.err)
    };
    let failed = |reason: &str| {
        format!(
            "Control section reporting an error.\nThe CPU failed for the following reason:  {reason}\n"
        )
    };
    let print = "D0 00 E9 F1 FC 16 00";
    assert_eq!(
        run(print, "-m 0x4 --echo-output"),
        ("é".into(), vec![0xE9], String::new())
    );
    assert_eq!(
        run(print, "-m3 --echo-output"),
        (
            "é[[Possible endless loop detected.]]".into(),
            vec![0xE9],
            failed("Possible endless loop detected.")
        )
    );
    assert_eq!(
        run("E0 00 00", "").0,
        "[[Error: Failed to perform memory access.]]"
    );
    assert_eq!(
        run("D1 FC 15 12 00 00", "-m 200000").0,
        "[[Possible endless loop detected.]]"
    );
    assert_eq!(
        run("0x0D0 zz 0G D00041 +0 \t141 -0F 16zz FC 8000 16", "").0,
        "A"
    );
    assert_eq!(run("", "").0, "");
}

#[test]
fn each_misuse_has_its_exit_code_and_stream() {
    let sandbox = Sandbox::with("STOP");
    let cases = [
        ("--version", 0, true, "Pep9Term 9.4.2\n"),
        ("run --help", 0, true, "Usage"),
        (
            "asm -s none -o o",
            255,
            true,
            "Could not open file: none.\n",
        ),
        (
            "run -s p.pep",
            255,
            true,
            "Must set output log file (-o).\n",
        ),
        (
            "",
            106,
            false,
            "A subcommand is required\nRun with --help for more information.\n",
        ),
        ("frob", 106, false, "A subcommand is required"),
        ("run -o o", 106, false, "-s is required"),
        ("asm -s p.pep", 106, false, "-o is required"),
        ("asm -s p.pep -o o -z", 109, false, "-z"),
        ("asm -s p.pep -s p.pep -o o", 114, false, "-s"),
        ("run -s p.pep -o o -m -5", 105, true, "-5"),
        ("run -s p.pep -o o -m many", 105, true, "many"),
        ("run -s p.pep -o o -m 1.5", 104, false, "1.5"),
        (
            "run -s p.pep -o none/o",
            255,
            false,
            "Could not open file: ",
        ),
        ("asm -s p.pep -o p.pep", 255, false, "also an input"),
        ("cpurun", 106, false, "-s is required"),
    ];
    for (arguments, code, on_stdout, words) in cases {
        let ran = sandbox.run(&format!("term {arguments}")).exits(code);
        let (used, unused) = if on_stdout {
            (ran.out, ran.err)
        } else {
            (ran.err, ran.out)
        };
        assert!(
            used.contains(words) && unused.is_empty(),
            "{arguments}: {used}{unused}"
        );
    }
}

#[test]
fn a_link_named_pep9term_needs_no_word_term() {
    let sandbox = Sandbox::new();
    let link = sandbox.path(&format!("PEP9term{}", std::env::consts::EXE_SUFFIX));
    #[cfg(unix)]
    std::os::unix::fs::symlink(PEP9, &link).unwrap();
    #[cfg(not(unix))]
    std::fs::copy(PEP9, &link).unwrap();
    assert_eq!(
        finish(sandbox.command(link).arg("-v"), b"").out,
        "Pep9Term 9.4.2\n"
    );
}
