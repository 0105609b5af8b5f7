use crate::sandbox::{Sandbox, bytes, cases, project, text};

/// The kind and line of each finding.
fn findings(report: &str) -> Vec<(&str, &str)> {
    fn finding(text: &str) -> (&str, &str) {
        let line = text
            .split_once("--> p.pep:")
            .map_or("", |(_, rest)| rest.split_once(':').unwrap().0);
        (text.split_once(']').unwrap().0, line)
    }
    report.split("warning[").skip(1).map(finding).collect()
}

#[test]
fn every_planted_mistake_is_named_first_and_its_twin_is_clean() {
    let mut reports = String::new();
    for input in cases("fixtures/mistakes", ".in", 22) {
        let source = text(input.with_extension("pep"));
        let (kind, lines) = source
            .lines()
            .next()
            .unwrap()
            .strip_prefix("; mistake: ")
            .unwrap()
            .split_once(" on line ")
            .unwrap();
        let sandbox = Sandbox::copying(input.with_extension("pep"));
        let [plain, checked, denied] = ["", "--check", "--check=deny"].map(|option| {
            sandbox.feed(
                &format!("run p.pep --max-steps 1000000 {option}"),
                bytes(&input),
            )
        });
        let (found, line) = findings(&checked.err)[0];
        assert!(
            found == kind && lines.split(" or ").any(|it| it == line),
            "{input:?}:\n{}",
            checked.err
        );
        assert_eq!(
            (plain.code, plain.bytes),
            (checked.code, checked.bytes),
            "{input:?}"
        );
        reports += &denied.exits(3).err;

        let fixed = Sandbox::copying(input.with_extension("fixed.pep"))
            .feed("run p.pep --check", bytes(&input));
        assert_eq!(fixed.exits(0).err, "", "{input:?}");
    }
    insta::assert_snapshot!(reports);
}

#[test]
fn sound_programs_draw_nothing_as_source_as_object_code_or_under_a_system() {
    let programs =
        cases("fixtures/sound", ".pep", 9)
            .into_iter()
            .chain(cases("benches/programs", ".pep", 4));
    for program in programs.chain([project("asm/hanoi.pep"), project("asm/hello.pep")]) {
        let sandbox = Sandbox::copying(&program);
        sandbox.write("os.pep", include_str!("../../asm/os.pep"));
        sandbox.run("asm p.pep").exits(0);
        for arguments in ["p.pep", "p.pepo", "p.pep --os os.pep"] {
            assert_eq!(
                sandbox
                    .feed(&format!("run {arguments} --check"), "2 1 3 y 2")
                    .exits(0)
                    .err,
                "",
                "{program:?} {arguments}"
            );
        }
    }
}

#[test]
fn other_mistakes_of_the_same_kinds_are_named() {
    let malloc =
        "malloc: LDWX top,d / ADDA top,d / STWA top,d / RET / top: .ADDRSS heap / heap: .BLOCK 1";
    let cases = [
        ("unbalanced-stack", 1, "RET"),
        ("unbalanced-stack", 4, "CALL f / STOP / f: ADDSP 2,i / RET"),
        ("stack-overflow", 1, "SUBSP 32000,i / STOP / .BLOCK 40000"),
        (
            "stack-overflow",
            2,
            &format!("more: LDWA 1000,i / CALL malloc / BR more / {malloc}"),
        ),
        (
            "uninitialized-read",
            3,
            &format!("LDWA 4,i / CALL malloc / LDWA 2,x / STOP / {malloc}"),
        ),
        ("uninitialized-read", 2, "SUBSP 2,i / LDWA 0,sf / STOP"),
        (
            "uninitialized-read",
            5,
            "SUBSP 2,i / STWA 0,s / ADDSP 2,i / SUBSP 2,i / DECO 0,s / STOP",
        ),
        (
            "out-of-bounds",
            2,
            "LDWX -2,i / LDWA v,x / STOP / v: .BLOCK 4",
        ),
        (
            "out-of-bounds",
            3,
            "SUBSP 6,i ;#n #v / LDWX 4,i / STWA v,sx / STOP / v: .EQUATE 0 ;#2d2a / n: .EQUATE 4 ;#2d",
        ),
        (
            "out-of-bounds",
            4,
            "LDWA v,i / STWA -2,s / LDWX 4,i / LDWA -2,sfx / STOP / v: .BLOCK 4 / w: .BLOCK 2",
        ),
        (
            "out-of-bounds",
            5,
            &format!(
                "LDWA 4,i / CALL malloc / STWX -2,s / LDWX 4,i / STWA -2,sfx / STOP / {malloc}"
            ),
        ),
        (
            "width-mismatch",
            2,
            "SUBSP 1,i ;#c / STWA c,s / STOP / c: .EQUATE 0 ;#1c",
        ),
        (
            "width-mismatch",
            3,
            "SUBSP 2,i / STBA 0,s / DECO 0,s / STOP",
        ),
        ("width-mismatch", 1, "LDWA charIn,d / STOP"),
        (
            "unterminated-string",
            4,
            "SUBSP 2,i / LDBA 'a',i / STBA 0,s / STRO 0,s / STOP",
        ),
        ("constant-as-address", 1, "CPBA 'a',d / STOP"),
        ("constant-as-address", 1, "ANDA 0x00FF,d / STOP"),
        ("executes-data", 3, "BR v / STOP / v: .BLOCK 2"),
        ("writes-code", 2, "LDWA 0,i / STWA p,n / STOP / p: .BLOCK 2"),
        (
            "unterminated-string",
            1,
            "STRO s,d / STOP / s: .ASCII \"hi\" / unused: .ASCII \"x\\x00\"",
        ),
        (
            "uninitialized-read",
            2,
            "CALL f / DECO -2,s / STOP / f: RET",
        ),
        (
            "width-mismatch",
            4,
            "LDWA c,i / STWA -2,s / LDWA 7,i / STWA -2,sf / STOP / c: .BLOCK 1 ;#1c / d: .BLOCK 2",
        ),
        (
            "width-mismatch",
            2,
            "LDWA 'a',i / STWA v,x / STOP / v: .BLOCK 6 ;#1c6a",
        ),
        (
            "width-mismatch",
            1,
            "LDWA p,x / STOP / c: .EQUATE 0 ;#1c / n: .EQUATE 1 ;#2d / p: .BLOCK 3 ;#c #n",
        ),
        (
            "width-mismatch",
            1,
            "DECI c,d / STOP / c: .BLOCK 1 / d: .BLOCK 2",
        ),
        ("constant-as-address", 1, "STWA K,d / STOP / K: .EQUATE 40"),
        ("constant-as-address", 1, "STWA 100,d / STOP"),
        (
            "out-of-bounds",
            3,
            "DECO sum,d / LDWX 4,i / DECO a,x / STOP / a: .WORD 1 / b: .WORD 2 / sum: .WORD 0",
        ),
        ("writes-rom", 2, "ADDSP 200,i / CALL f / f: STOP"),
        (
            "differs-in-pep9",
            3,
            "LDWA 3,i / SUBA 0,i / BRC end / end: STOP",
        ),
        ("differs-in-pep9", 2, "CPWA -32768,i / BRLT end / end: STOP"),
        (
            "differs-in-pep9",
            4,
            "LDWA -1,i / CPWX 3,i / LDWA 0,i / RORA / STOP",
        ),
        ("differs-in-pep9", 2, "LDWA 0x7000,i / MOVFLGA / STOP"),
    ];
    for (kind, line, program) in cases {
        let sandbox = Sandbox::with(program);
        sandbox.write("os.pep", include_str!("../../asm/os.pep"));
        for option in ["", "--os os.pep"] {
            let report = sandbox
                .feed(&format!("run p.pep --check=deny {option}"), "5")
                .exits(3)
                .err;
            assert_eq!(
                findings(&report),
                [(kind, &*line.to_string())],
                "{program} {option}\n{report}"
            );
        }
    }
}

#[test]
fn a_finding_is_shown_once_and_can_be_allowed() {
    let sandbox = Sandbox::with("LDWX 3,i / again: STBA 0xFFFF,d / SUBX 1,i / BRNE again / STOP");
    assert_eq!(
        findings(&sandbox.run("run p.pep --check").exits(0).err),
        [("writes-rom", "2")]
    );
    assert_eq!(
        sandbox
            .run("run p.pep --check=deny --allow writes-rom")
            .exits(0)
            .err,
        ""
    );
    sandbox.run("run p.pep --check --allow nonsense").exits(2);
    sandbox.run("asm p.pep");
    sandbox
        .run("run p.pepo --check")
        .says("warning[writes-rom]")
        .says("0x0003");
}

#[test]
fn each_lesson_has_a_wrong_example_that_is_caught_and_a_right_one_that_is_not() {
    let sandbox = Sandbox::new();
    let kinds = sandbox.run("explain").out;
    let manual = text(project("docs/mistakes.md"));
    assert_eq!(kinds.lines().count(), manual.matches("\nWrong:").count());
    for kind in kinds.lines().map(|line| line.split(' ').next().unwrap()) {
        let lesson = sandbox.run(&format!("explain {kind}")).exits(0).out;
        let (wrong, right) = lesson
            .split_once("Wrong:")
            .unwrap()
            .1
            .split_once("Right:")
            .unwrap();
        let reports = |program: &str| {
            sandbox.write("p.pep", program);
            [
                sandbox.run("check p.pep").err,
                sandbox
                    .feed("run p.pep --check=deny --max-steps 100000", "1 0")
                    .err,
            ]
        };
        assert!(
            reports(wrong).iter().any(|report| report
                .lines()
                .next()
                .is_some_and(|line| line.contains(&format!("[{kind}]")))),
            "{kind}: {:?}",
            reports(wrong)
        );
        assert_eq!(reports(right), ["", ""], "{kind}");
    }
}

#[test]
fn findings_are_set_apart_and_those_that_only_follow_are_held_back() {
    let report = Sandbox::with("STBA 0xFFFF,d / STWA charOut,d / STOP")
        .run("run p.pep --check")
        .err;
    assert!(
        findings(&report).len() == 2 && report.contains("\n\nwarning[width"),
        "{report}"
    );
    for program in [
        "SUBSP 2,i / DECI t,d / DECO t,s / STOP / t: .EQUATE 0",
        "CALL f / STOP / f: LDWA n,i / STWA 0,s / RET / n: .WORD 0x3900",
    ] {
        assert_eq!(
            findings(&Sandbox::with(program).feed("run p.pep --check", "5").err).len(),
            1,
            "{program}"
        );
    }
}

#[test]
fn a_reused_argument_and_a_trailing_block_are_sound() {
    for program in [
        "STWA -2,s / SUBSP 2,i / CALL f / ADDSP 2,i / SUBSP 2,i / CALL f / ADDSP 2,i / STOP / f: DECO 2,s / RET",
        "DECI n,d / DECO n,d / n: .BLOCK 2",
    ] {
        assert_eq!(
            Sandbox::with(program)
                .feed("run p.pep --check", "5")
                .exits(0)
                .err,
            ""
        );
    }
}

#[test]
fn a_word_that_half_fits_is_told_so() {
    Sandbox::with("LDWX 24,i / LDWA v,x / STOP / v: .BLOCK 25")
        .run("run p.pep --check")
        .says("bytes 24 and 25");
}
