use super::{Document, Trial};
use crate::diagnostic::{Edit, Fix, Severity, Source};
use crate::image::Setup;

/// `$` marks the cursor, and ` / ` separates the lines.
fn open(text: &str) -> (Document, u32) {
    let text = text.replace(" / ", "\n");
    (
        Document::open(
            &Source::new("p.pep", &text.replace('$', "")),
            &Setup::default(),
        )
        .unwrap(),
        text.find('$').unwrap_or(0) as u32,
    )
}

fn applied(document: &Document, edits: &[Edit]) -> String {
    let mut text = document.source().text().to_owned();
    edits
        .iter()
        .rev()
        .for_each(|edit| text.replace_range(edit.span.range(), &edit.text));
    text
}

fn offered(text: &str) -> Vec<String> {
    let (document, cursor) = open(text);
    document
        .complete(cursor)
        .1
        .into_iter()
        .map(|it| it.text)
        .collect()
}

fn hover(text: &str) -> String {
    let (document, cursor) = open(text);
    document.hover(cursor).unwrap().1
}

#[test]
fn completion_suits_its_place() {
    assert_eq!(offered("STRO t,$"), ["d", "n", "s", "sf", "x"]);
    assert_eq!(
        offered("top: STOP / n: .WORD / BR t$"),
        ["top", "charIn", "charOut", "n"]
    );
    assert_eq!(offered("x: .B$").len(), 9);
    assert!(offered("x: LD$").contains(&"LDWA".into()));
    assert_eq!(
        offered("n: .EQUATE 0 ;#2d / SUBSP 2,i ;push #$")[..2],
        ["n", "2d"]
    );
    for nothing in ["STOP ;say $", "ASLA $", ".ASCII \"a,$", "LDBA ',$"] {
        assert_eq!(offered(nothing), [""; 0], "{nothing}");
    }
}

#[test]
fn hover_explains_what_is_under_the_cursor() {
    let routine = "STWA -2,s / SUBSP 2,i / CALL f / ADDSP 2,i / STOP / n: .EQUATE 4 / t: \
        .EQUATE 0 / f: SUBSP 2,i / LDWA n,s / STWA t,s / ADDSP 2,i / RET";
    assert!(
        hover(&routine.replace("CALL f", "CALL $f"))
            .contains("0,s  t        local\n   2,s  return address\n   4,s  n        parameter")
    );
    assert!(
        hover(&routine.replace("LDWA", "LD$WA"))
            .ends_with("flags:  NZ\n\nHere n,s is the word at SP + 4: a parameter.")
    );
    assert_eq!(
        hover("DECO v$,x / v: .BLOCK 4 ;scores #2d2a"),
        "v: 4 bytes at 0x0003\ntype: array of 2 decimal words\nscores #2d2a"
    );
    assert_eq!(
        hover("oops / LDBA 0x4$1,i"),
        "65 = 0x0041 = 00000000 01000001 = 'A'"
    );
}

#[test]
fn rename_reaches_tags_and_bad_lines_and_refuses_a_bad_name() {
    let (document, cursor) = open(
        "n: .EQUATE 0 ;#2d / SUBSP 2,i ;push #$n / LDWA n / STOP ;#n is no tag / other: .END / n",
    );
    let renamed =
        "m: .EQUATE 0 ;#2d\nSUBSP 2,i ;push #m\nLDWA m\nSTOP ;#n is no tag\nother: .END\nn";
    assert_eq!(
        applied(&document, &document.rename(cursor, "m").unwrap()),
        renamed
    );
    for bad in ["other", "charIn", "9a", "a b", "", "ninechars", "a_b"] {
        assert!(document.rename(cursor, bad).is_err(), "{bad}");
    }
}

#[test]
fn each_first_fix_mends_its_error() {
    let slips = [
        "LDWA 1",
        "LDWA 1 i",
        "LDAW 1,i",
        "l STOP",
        "BR mian",
        "DECI, n,d",
        ".ASCII \"a\\0\"",
        "LDA 1,i",
        "STOP // hi",
        "l: / STOP",
        "ASLA\u{200B}",
        "STWA n,i",
        ".WORD 1,i",
    ];
    for text in slips
        .map(|slip| {
            format!("main: {slip} / n: .BLOCK 2 / .END").replace("main: l", "main: STOP / l")
        })
        .into_iter()
        .chain(["STOP".into()])
    {
        let (document, _) = open(&text);
        let mended = applied(
            &document,
            &document.diagnostics(&[]).shown[0].fixes[0].edits,
        );
        assert!(!open(&mended).0.has_errors(), "{mended}");
    }
}

#[test]
fn no_fix_of_a_students_mistake_leaves_that_mistake_or_an_error() {
    let mut fixed = 0;
    for entry in
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/flow/static")).unwrap()
    {
        let (document, _) = open(&std::fs::read_to_string(entry.unwrap().path()).unwrap());
        for finding in document
            .diagnostics(&[])
            .shown
            .iter()
            .filter(|it| it.has_lesson && !it.fixes.is_empty())
        {
            let mended = applied(&document, &finding.fixes[0].edits);
            assert!(
                open(&mended)
                    .0
                    .diagnostics(&[])
                    .shown
                    .iter()
                    .all(|it| it.severity == Severity::Hint && it.code != finding.code),
                "{mended}"
            );
            fixed += 1;
        }
    }
    assert!(fixed >= 20, "{fixed}");
}

#[test]
fn a_half_typed_file_keeps_its_warnings_its_outline_and_its_format() {
    let (document, _) = open("main: call f / ldwa / stop / f: ret / .BLOCK 2 ;#2d / .END");
    assert_eq!(
        document
            .diagnostics(&[])
            .shown
            .iter()
            .map(|it| it.code)
            .collect::<Vec<_>>(),
        ["missing-operand", "tag-without-label"]
    );
    assert_eq!(
        document
            .outline()
            .iter()
            .map(|it| it.lines)
            .collect::<Vec<_>>(),
        [(1, 3), (4, 4)]
    );
    assert!(
        applied(&document, &document.format())
            .starts_with("main:    CALL    f\nldwa\n         STOP\n")
    );
    assert_eq!(document.margins().len(), 1);
}

#[test]
fn a_fix_passes_its_trial_only_if_the_finding_goes() {
    let (document, cursor) = open("DECI n,d / DECO n,$i / STOP / n: .BLOCK 2 / .END");
    let finding = &document.diagnostics(&[]).shown[0];
    let mode = (cursor as usize..cursor as usize + 1).into();

    let passes = |text| Trial::of(&document).passes(finding, &Fix::replace("", mode, text));
    assert!(passes("d"));
    assert!(!passes("i ;still wrong"));
}
