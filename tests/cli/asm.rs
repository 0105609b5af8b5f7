use crate::sandbox::{Sandbox, bytes, cases, text};

/// The line that a fixture's first line names.
fn marked_line(source: &str) -> &str {
    source
        .split_once("on line ")
        .unwrap()
        .1
        .split_once(':')
        .unwrap()
        .0
}

fn first_place(report: &str) -> &str {
    report
        .split_once("--> p.pep:")
        .unwrap()
        .1
        .split_once(':')
        .unwrap()
        .0
}

#[test]
fn object_code_and_listings_equal_the_official_ones() {
    for case in cases("fixtures/conformance/assemble", ".pep", 18) {
        let sandbox = Sandbox::copying(&case);
        let ran = sandbox.run("asm p.pep --listing p.pepl").exits(0);
        assert!(!ran.err.contains("tag"), "{case:?}: {}", ran.err);
        assert_eq!(
            sandbox.read("p.pepo"),
            text(case.with_extension("pepo")),
            "{case:?}"
        );
        assert_eq!(
            bytes(sandbox.path("p.pepl")),
            bytes(case.with_extension("pepl")),
            "{case:?}"
        );
    }
}

#[test]
fn each_fault_gives_one_error_at_its_line() {
    let mut reports = String::new();
    for case in cases("fixtures/conformance/reject", ".pep", 47) {
        let sandbox = Sandbox::copying(&case);
        let report = sandbox.run("asm p.pep").exits(1).err;
        assert_eq!(first_place(&report), marked_line(&text(&case)), "{report}");
        assert_eq!(
            report
                .lines()
                .filter(|line| line.starts_with("error"))
                .count(),
            1,
            "{report}"
        );
        assert!(!sandbox.has("p.pepo"));
        reports += &report;
    }
    insta::assert_snapshot!(reports);
}

#[test]
fn each_bad_tag_gives_one_warning_at_its_line() {
    let mut reports = String::new();
    for case in cases("fixtures/conformance/warn", ".pep", 10) {
        let report = Sandbox::copying(&case).run("asm p.pep").exits(0).err;
        assert_eq!(first_place(&report), marked_line(&text(&case)), "{report}");
        assert_eq!(report.matches("warning: ").count(), 1, "{report}");
        reports += &report;
    }
    insta::assert_snapshot!(reports);
}

#[test]
fn near_misses_name_their_cause() {
    let program = "main: LDA 1,i / CHARO 'a',i / RET0 / @DECI n,d / .ASCII “hi” / STBA FC16,d / LDWA 1F,i / LDWA $FF,i / \
        // note / STOP # note / <<<<<<< HEAD / loop LDWA 1,i / BR mian / BR loop / LDWA 1 i / BLOCK 2 / 0003  C00001 LDWA 1,i";
    insta::assert_snapshot!(Sandbox::with(program).run("asm p.pep").exits(1).err);
}

#[test]
fn a_file_that_is_not_source_gives_one_error() {
    let listing = bytes(&cases("fixtures/conformance/assemble", "arithmetic.pepl", 1)[0]);
    let utf16: Vec<u8> = "STOP\n.END\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let kinds: [(&[u8], &str); 6] = [
        (&listing, "listing"),
        (b"{\\rtf1\\ansi\nSTOP\\par\n}", "word-processor"),
        (b"PK\x03\x04\x14\0\0\0", "word-processor"),
        (b"\x7FELF\x02\x01\0\0\0\0\n\xFF\x1B[2J", "binary"),
        (b"D0 00 41 00 zz\n", "object code"),
        (&utf16, "UTF-16"),
    ];
    for (content, words) in kinds {
        let sandbox = Sandbox::new();
        sandbox.write("p.pep", content);
        assert_eq!(
            sandbox
                .run("asm p.pep")
                .exits(1)
                .says(words)
                .err
                .matches("error:")
                .count(),
            1
        );
    }
}

#[test]
fn every_way_of_saving_a_source_gives_the_same_code() {
    let source = ".ASCII \"é\" ;café\nSTOP\n.END";
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{source}")
            .encode_utf16()
            .flat_map(order)
            .collect()
    };
    let saved: [Vec<u8>; 7] = [
        source.into(),
        format!("\u{FEFF}{source}\n").into(),
        source.replace('\n', "\r\n").into(),
        source.replace('\n', "\r").into(),
        source.chars().map(|c| c as u8).collect(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for content in saved {
        assert_eq!(
            Sandbox::new().feed("asm -", &content).exits(0).out,
            "E9 00 zz\n",
            "{content:?}"
        );
    }
}

#[test]
fn a_wide_character_is_zero_with_a_warning() {
    assert_eq!(
        Sandbox::with(".ASCII \"€😀\"")
            .run("asm p.pep -o -")
            .exits(0)
            .says("warning")
            .out,
        "00 00 00 zz\n"
    );
}

#[test]
fn the_official_assemblers_accidents_are_not_repeated() {
    for line in ["LDWA 99999999999,i", "LDWA 0x80000000,i", "LDWA 0x|,i"] {
        Sandbox::with(line).run("asm p.pep").exits(1);
    }
    for line in [
        "v: .BLOCK 600 ;#2d300a",
        "v: .BLOCK 2 ;#2d #1c9a",
        "s: .ASCII \"ab\" ;#2d9a #none / ADDSP 2,i",
    ] {
        assert_eq!(Sandbox::with(line).run("asm p.pep").exits(0).err, "");
    }
}

#[test]
fn a_define_replaces_only_an_equate() {
    let sandbox = Sandbox::with("size: .EQUATE 1 / here: LDWA size,i");
    assert_eq!(
        sandbox.run("asm p.pep -o - -D size=-2").out,
        "C0 FF FE zz\n"
    );
    assert_eq!(
        sandbox.run("asm p.pep -o - -D size='a'").out,
        "C0 00 61 zz\n"
    );
    sandbox
        .run("asm p.pep -D here=1")
        .exits(2)
        .says("no `.EQUATE`");
    sandbox
        .run("asm p.pep -D sise=1")
        .exits(2)
        .says("did you mean `size`");
    sandbox.run("asm p.pep -D size=65536").exits(2);
}

#[test]
fn fifty_errors_are_shown_and_the_rest_counted() {
    let report = Sandbox::with(&"oops\n".repeat(1000))
        .run("asm p.pep")
        .exits(1)
        .says("950 more errors")
        .err;
    assert_eq!(report.matches("error: ").count(), 50);
}

#[test]
fn a_huge_line_is_cut_but_keeps_its_column() {
    let ran = Sandbox::with(&format!(
        "{}STOP {}",
        " ".repeat(100_000),
        "x".repeat(100_000)
    ))
    .run("asm p.pep")
    .exits(1);
    assert!(ran.says("p.pep:1:100006").err.len() < 3000);
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let report = Sandbox::with("LDWA \u{1B}[2J,i ;\u{7}\u{9B}\u{202E}")
        .run("asm p.pep")
        .exits(1)
        .says("U+001B")
        .err;
    assert!(
        !report.contains(['\u{1B}', '\u{7}', '\u{9B}', '\u{202E}']),
        "{report:?}"
    );
}
