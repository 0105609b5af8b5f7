//! `pep9 check`, and the run-time findings that share its cases.

use std::path::Path;

use serde_json::Value;

use crate::sandbox::{Sandbox, cases, project, text};

pub fn findings(sandbox: &Sandbox, options: &str) -> Vec<Value> {
    let ran = sandbox.run(&format!("check p.pep --format json {options}"));
    let found: Vec<Value> = ran
        .out
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        ran.code,
        i32::from(found.iter().any(|finding| finding["severity"] != "hint")),
        "{ran:?}"
    );
    found
}

fn marked_line(source: &str) -> usize {
    source
        .lines()
        .position(|line| line.contains(";<-- here"))
        .unwrap()
        + 1
}

#[test]
fn each_students_mistake_gives_one_finding_and_its_twin_none() {
    let mut reports = String::new();
    for fixed in cases("fixtures/flow/static", ".fixed.pep", 28) {
        let wrong = fixed.with_extension("").with_extension("pep");
        reports += &one_finding_at_a_mark(&wrong);
        assert_eq!(
            Sandbox::copying(&fixed).run("check p.pep").exits(0).err,
            "",
            "{fixed:?}"
        );
    }
    insta::assert_snapshot!(reports);
}

/// What `pep9 check` says of a program that has one mistake. It must point at a marked line.
#[track_caller]
fn one_finding_at_a_mark(path: &Path) -> String {
    let (sandbox, source) = (Sandbox::copying(path), text(path));
    let report = sandbox.run("check p.pep").err;
    let [finding] = &findings(&sandbox, "")[..] else {
        panic!("{path:?}:\n{report}");
    };

    let lines: Vec<&str> = source.lines().collect();
    let is_marked = |place: &Value| {
        let number = place["line"].as_u64().unwrap() as usize;
        lines[number - 1].contains(";<-- here")
    };
    let related = finding["related"].as_array().unwrap();
    assert!(
        is_marked(finding) || related.iter().any(is_marked),
        "{path:?}:\n{report}"
    );
    report
}

#[test]
fn mistakes_that_take_a_longer_look_are_found_and_their_twins_draw_nothing() {
    let mut reports = String::new();
    for fixed in cases("fixtures/alarms/missed", ".fixed.pep", 8) {
        reports += &one_finding_at_a_mark(&fixed.with_extension("").with_extension("pep"));
        assert_eq!(
            Sandbox::copying(&fixed).run("check p.pep").exits(0).err,
            "",
            "{fixed:?}"
        );
    }
    insta::assert_snapshot!(reports);
}

#[test]
fn advice_names_what_the_program_really_has() {
    let programs = cases("fixtures/alarms/untrue", ".pep", 6);
    let reports: String = programs
        .iter()
        .map(|it| one_finding_at_a_mark(it))
        .collect();
    insta::assert_snapshot!(reports);
}

#[test]
fn sound_programs_draw_nothing() {
    let folders = [
        "fixtures/sound",
        "fixtures/flow/sound",
        "benches/programs",
        "asm",
    ]
    .map(|folder| std::fs::read_dir(project(folder)).unwrap());
    let paths = folders
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().unwrap() == "pep");
    for path in paths.chain(cases("fixtures/mistakes", ".fixed.pep", 22)) {
        let warnings: Vec<_> = findings(&Sandbox::copying(&path), "")
            .into_iter()
            .filter(|it| it["severity"] != "hint")
            .collect();
        assert!(warnings.is_empty(), "{path:?}: {warnings:?}");
    }
    for path in cases("fixtures/flow/sound", ".pep", 4) {
        assert_eq!(
            Sandbox::copying(&path)
                .run("run p.pep --check")
                .exits(0)
                .err,
            "",
            "{path:?}"
        );
    }
}

#[test]
fn realistic_programs_draw_no_warning_before_or_during_a_run() {
    for path in cases("fixtures/flow/realistic", ".pep", 32) {
        let sandbox = Sandbox::copying(&path);
        sandbox.write("p.in", text(path.with_extension("in")));
        let found = findings(&sandbox, "");
        assert!(
            found.iter().all(|it| it["severity"] == "hint"),
            "{path:?}: {found:?}"
        );
        assert_eq!(
            sandbox.run("run p.pep --check -i p.in").exits(0).err,
            "",
            "{path:?}"
        );
    }
}

#[test]
fn a_run_names_each_mistake_truly() {
    let mut reports = String::new();
    for path in cases("fixtures/flow/run-time", ".pep", 10) {
        let report = Sandbox::copying(&path)
            .run("run p.pep --check --max-steps 1000")
            .err;
        assert!(
            report
                .split_once("--> p.pep:")
                .unwrap()
                .1
                .starts_with(&format!("{}:", marked_line(&text(&path)))),
            "{path:?}: {report}"
        );
        reports += &report;
    }
    insta::assert_snapshot!(reports);
}

#[test]
fn other_mistakes_are_found_at_their_line() {
    let call = "LDWA 1,i / STWA -2,s / SUBSP 2,i / CALL f / ADDSP 2,i / STOP";
    let cases = [
        (
            "return-address-overwritten",
            7,
            format!("{call} / f: STWX 0,s / RET"),
        ),
        ("outside-frame", 7, format!("{call} / f: DECO 4,s / RET")),
        (
            "leaves-by-branch",
            5,
            "CALL f / back: DECO 1,i / STOP / f: DECO 2,i / BR back".into(),
        ),
        (
            "leaves-by-branch",
            6,
            "top: CALL f / BR top / f: DECI n,d / BREQ top2 / RET / top2: BR top / n: .BLOCK 2"
                .into(),
        ),
        (
            "executes-data",
            2,
            "DECI n,d / BRLT n / STOP / n: .BLOCK 2".into(),
        ),
        (
            "unscaled-index",
            2,
            "LDWX 0,i / l: DECO v,x / ADDX 1,i / CPWX 3,i / BRLT l / STOP / v: .BLOCK 6".into(),
        ),
        (
            "unscaled-index",
            3,
            "DECI n,d / LDWX n,d / BR t,x / t: .ADDRSS a / .ADDRSS b / \
            a: DECO 1,i / b: STOP / n: .BLOCK 2"
                .into(),
        ),
        (
            "tag-mismatch",
            2,
            "SUBSP 4,i ;#a #b / DECI a,s / DECI b,s / ADDSP 4,i ;#b #a / \
            STOP / a: .EQUATE 0 ;#2d / b: .EQUATE 0 ;#2d"
                .into(),
        ),
        (
            "register-overwritten",
            3,
            "LDWX 0,i / l: CALL f / ADDX 1,i / CPWX 3,i / BRLT l / STOP / \
            f: LDWX 0,i / DECO v,x / RET / v: .BLOCK 4"
                .into(),
        ),
        (
            "register-overwritten",
            5,
            "LDWA 0,i / LDBA charIn,d / CPWA 5,i / LDWX 1,i / \
            BRLT e / STBA n,x / e: STOP / n: .BLOCK 4"
                .into(),
        ),
        (
            "uninitialized-read",
            2,
            "SUBSP 2,i / l: LDWX 0,s / ADDX 1,i / STWX 0,s / CPWX 5,i / BRLT l / STOP".into(),
        ),
        (
            "uninitialized-read",
            4,
            "SUBSP 2,i / CALL f / ADDSP 2,i / DECO -2,s / STOP / f: DECO 1,i / RET".into(),
        ),
        (
            "address-as-value",
            2,
            "DECI a,d / DECO a,i / DECO b,d / STOP / a: .WORD 0 / b: .WORD 0".into(),
        ),
        (
            "address-as-value",
            2,
            "DECI n,d / LDWX n,i / ASLX / DECO v,x / STOP / v: .BLOCK 6 / n: .BLOCK 2".into(),
        ),
        (
            "unbalanced-stack",
            2,
            "f: DECO 2,s / RET / main: CALL f / STOP".into(),
        ),
        (
            "stack-overflow",
            4,
            "CALL f / STOP / f: DECO 1,i / CALL f / RET".into(),
        ),
        (
            "endless-loop",
            7,
            "l: LDWA i,d / CPWA 5,i / BRGE e / DECO i,d / ADDA 1,i / \
            STWA j,d / BR l / e: STOP / i: .WORD 0 / j: .WORD 0"
                .into(),
        ),
    ];
    for (kind, line, program) in cases {
        let found = findings(&Sandbox::with(&program), "");
        assert!(
            matches!(&found[..], [it] if it["code"] == kind && it["line"] == line && it["severity"] == "warning"),
            "{program}\n{found:#?}"
        );
    }
}

#[test]
fn a_finding_can_be_silenced_and_errors_come_as_json_too() {
    assert_eq!(
        findings(&Sandbox::with("STWA charOut,d / STOP"), "").len(),
        1
    );
    assert!(
        findings(
            &Sandbox::with("STWA charOut,d / STOP"),
            "--allow width-mismatch"
        )
        .is_empty()
    );
    assert!(
        findings(
            &Sandbox::with("STWA charOut,d ;on purpose: allow width-mismatch / STOP"),
            ""
        )
        .is_empty()
    );
    assert_eq!(
        findings(
            &Sandbox::with("STWA charOut,d ;allow out-of-bounds / STOP"),
            ""
        )
        .len(),
        1
    );
    let found = findings(&Sandbox::with("é: STOP / .BLOCK 2 ;#2d"), "");
    assert_eq!(
        (
            &found[0]["severity"],
            &found[0]["code"],
            &found[1]["severity"]
        ),
        (
            &"error".into(),
            &"stray-character".into(),
            &"warning".into()
        )
    );
    Sandbox::with("MULA n,i / STOP / n: .EQUATE 1")
        .run("check p.pep --trap NOP=MULA -D n=2")
        .exits(0);
}

#[test]
fn a_plain_run_says_when_it_halts_far_from_any_stop() {
    Sandbox::with("CALL f / STOP / f: SUBSP 2,i / LDWA 900,i / STWA 0,s / RET")
        .run("run p.pep")
        .exits(0)
        .says("0x0384")
        .says("--check");
    for quiet in ["DECO 1,i", "DECO n,d / n: .BLOCK 2", "STOP"] {
        assert_eq!(Sandbox::with(quiet).run("run p.pep").exits(0).err, "");
    }
}

#[test]
fn a_port_written_as_a_number_needs_mode_d_too() {
    let found = findings(&Sandbox::with("LDBA 0xFC15,i / STBA 0xFC16,d / STOP"), "");
    assert_eq!(
        (found.len(), &found[0]["code"]),
        (1, &"address-as-value".into())
    );
}

#[test]
fn leaving_tags_out_is_only_a_hint_and_no_error_goes_uncounted() {
    let found = findings(&Sandbox::with("SUBSP 2,i / STOP / n: .BLOCK 2 ;#2d"), "");
    assert_eq!(
        (&found[0]["code"], &found[0]["severity"]),
        (&"missing-tags".into(), &"hint".into())
    );
    for options in ["", "--format json"] {
        Sandbox::with(&"oops / ".repeat(80))
            .run(&format!("check p.pep {options}"))
            .exits(1)
            .says("and 30 more");
    }
}
