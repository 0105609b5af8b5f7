//! A fix, applied, assembles, removes its own finding and brings no new one, however the file is
//! laid out.

use crate::checker::{Checker, Finding, OfferedFix, lines};
use crate::lint_cases::{all_cases, files_under};
use crate::sandbox::{Sandbox, bytes};

const LEAK: &str = "CALL f / STOP / k: .EQUATE 0 ;#2d / f: SUBSP 2,i ;push #k / RET";

/// One slip each, for the fixes of the assembler.
const SLIPS: [&str; 18] = [
    "main: LDWA 1",
    "main: LDWA n",
    "main: LDBA 'a'",
    "main: LDWA 0x00FF",
    "main: LDWA 1 i",
    "main: LDAW 1,i",
    "main STOP",
    "main : STOP",
    "main: BR mian",
    "main: DECI, n,d",
    "main: STOP /   .ASCII \"a\\0\"",
    "main: STOP /   .ASCII \"a",
    "main: STOP /   .ASCII \"it’s\"",
    "main: LDA 1,i",
    "main: STOP // hi",
    "main: /   STOP",
    "main: STWA n,i",
    "main: STOP /   .WORD 1,i",
];

fn program(lines: &str) -> String {
    lines.replace(" / ", "\n") + "\n.END\n"
}

fn slips() -> impl Iterator<Item = String> {
    let whole = SLIPS.map(|slip| program(&format!("{slip} /   STOP / n: .BLOCK 2")));
    whole
        .into_iter()
        .chain(["  STOP".into(), "  STOP\n".into()])
}

fn every_fixture() -> Vec<String> {
    let files = files_under("fixtures", "pep").into_iter();
    let texts = files.filter_map(|path| String::from_utf8(bytes(path)).ok());
    let wrong = all_cases().into_iter().map(|case| case.wrong);

    // The line ends are the test's to choose.
    let texts = texts.filter(|text| !text.contains('\r'));
    texts.chain(wrong).chain(slips()).collect()
}

/// `text` with a tab for the blanks that lead up to each mnemonic.
fn with_tabs(text: &str) -> String {
    let indent = regex_lite::Regex::new(r"(?m)^(\w+:|) +").unwrap();
    indent.replace_all(text, "$1\t").into()
}

fn count(findings: &[Finding], code: &str) -> usize {
    findings.iter().filter(|it| it.code == code).count()
}

#[track_caller]
fn assert_mends(checker: &mut Checker, before: &[Finding], fix: &OfferedFix) {
    let after = checker.findings(&fix.text);
    let errors = |findings: &[Finding]| findings.iter().filter(|it| it.severity == "error").count();
    assert!(
        errors(&after) < errors(before).max(1),
        "{fix:#?} gives {after:#?}"
    );

    let own = |findings: &[Finding]| {
        let same_words = findings.iter().filter(|it| it.message == fix.mends.message);
        same_words.count()
    };
    assert!(own(&after) < own(before), "{fix:#?} leaves {after:#?}");

    // While there is an error, no mistake is looked for. So those on other lines are not the fix's
    // doing.
    for finding in &after {
        let was_hidden = errors(before) > 0 && finding.line != fix.mends.line;
        let is_new = count(&after, &finding.code) > count(before, &finding.code);
        let is_brought = is_new && finding.severity != "hint" && !was_hidden;
        assert!(!is_brought, "{fix:#?} brings {finding:#?}");
    }
}

#[test]
fn every_fix_of_every_fixture_mends_it_in_any_layout() {
    let mut checker = Checker::start();
    let mut tried = 0;

    for plain in every_fixture() {
        let with_line_feeds = checker.fixes(&plain);
        if with_line_feeds.is_empty() {
            continue;
        }

        for (tabs, line_end) in [(false, "\n"), (false, "\r\n"), (false, "\r"), (true, "\n")] {
            let laid_out = |text: &str| match tabs {
                true => with_tabs(text),
                false => text.replace('\n', line_end),
            };
            let text = laid_out(&plain);
            let before = checker.findings(&text);
            let fixes = checker.fixes(&text);
            assert_eq!(fixes.len(), with_line_feeds.len(), "{text:?}");

            for (fix, model) in fixes.iter().zip(&with_line_feeds) {
                assert_mends(&mut checker, &before, fix);
                tried += 1;

                // A text of one line has no line end to go by.
                if tabs {
                    assert_indented_by_tabs(&text, &fix.text);
                } else if plain.contains('\n') {
                    assert_eq!(fix.text, laid_out(&model.text));
                }
            }
        }
    }
    assert!(tried > 600, "only {tried} fixes were tried");
}

#[track_caller]
fn assert_indented_by_tabs(before: &str, after: &str) {
    let by_blanks = |text: &str| lines(text).iter().filter(|it| it.starts_with(' ')).count();
    assert_eq!(by_blanks(after), by_blanks(before), "{after}");
}

#[test]
fn each_slip_of_the_pen_has_a_fix() {
    let mut checker = Checker::start();
    for text in slips() {
        assert!(!checker.fixes(&text).is_empty(), "{text}");
    }
}

#[track_caller]
fn only_fix(text: &str) -> String {
    let mut fixes = Checker::start().fixes(text);
    assert_eq!(fixes.len(), 1, "{fixes:#?}");
    fixes.remove(0).text
}

#[track_caller]
fn output(text: &str, input: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("p.pep", text);
    let ran = sandbox.feed("run p.pep --check", input).exits(0);
    assert_eq!(ran.err, "");
    ran.out
}

#[test]
fn one_fix_mends_every_use_of_a_name_that_has_the_mistake() {
    let echoes = [
        "DECI n,s / DECO n,s / STOP / n: .BLOCK 2",
        "SUBSP 2,i / DECI n,d / DECO n,d / ADDSP 2,i / STOP / n: .EQUATE 0",
        "SUBSP 2,i ;#n / DECI n,d / DECO n,d / ADDSP 2,i ;#n / STOP / n: .EQUATE 0 ;#2d",
        "SUBSP 2,i / DECI 0,d / DECO 0,d / ADDSP 2,i / STOP",
        "DECI n,d / DECO n,d / STOP / n: .BLOCK 1 ;#1d / m: .BYTE 1",
    ];
    for echo in echoes {
        assert_eq!(output(&only_fix(&program(echo)), "5"), "5", "{echo}");
    }
}

#[test]
fn moving_a_zero_moves_the_byte_however_it_is_written() {
    let strings = [
        (r"a\\x00b\x00c", r"a\x00bc"),
        (r"a\X00b", "ab"),
        (r#"\"\x00\x00é\\"#, "\"é\\"),
    ];
    for (written, printed) in strings {
        let text = program(&format!("STRO m,d / STOP / m: .ASCII \"{written}\""));
        assert_eq!(output(&only_fix(&text), ""), printed);
    }
}

#[test]
fn a_character_that_assembles_to_zero_is_reported_once() {
    let text = program(r#"STRO m,d / STOP / m: .ASCII "hi 😀 there\x00""#);
    let found = Checker::start().findings(&text);
    assert_eq!(found.len(), 1, "{found:#?}");
    assert_eq!(found[0].code, "wide-character");
}

#[test]
fn an_inserted_pop_has_the_trace_tags_and_the_indent_of_its_line() {
    let fixed = only_fix(&program(&LEAK.replace("RET", "\tRET")));
    assert!(
        fixed.ends_with("\n\tADDSP\t2,i\t;pop #k\n\tRET\n.END\n"),
        "{fixed}"
    );

    let sandbox = Sandbox::new();
    sandbox.write("p.pep", fixed);
    assert_eq!(sandbox.run("asm p.pep").exits(0).err, "");
}

#[test]
fn no_fix_is_offered_that_would_bring_another_mistake() {
    let programs = [
        // STWA would store the 500 that is left in the high byte.
        "LDWA 500,i / STWA m,d / LDBA charIn,d / STBA n,d / DECO n,d / DECO m,d / STOP / \
         n: .BLOCK 2 / m: .BLOCK 2",
        // A STOP would move the data away from the address that was counted for it.
        "DECO 0x0003,d / .WORD 700",
        // Neither `5,d` nor `5,s` is a variable.
        "STWA 5,i / STOP",
    ];
    let mut checker = Checker::start();
    for text in programs.map(program) {
        assert_eq!(checker.findings(&text).len(), 1, "{text}");
        let fixes = checker.fixes(&text);
        assert!(fixes.is_empty(), "{fixes:#?}");
    }
}
