//! The static model, as `pep9 check` shows it.

use crate::lint::findings;
use crate::sandbox::{Sandbox, cases};

/// With three bytes each, these fill all but the last few hundred bytes of RAM.
const TANGLE_LINES: usize = 21_000;

/// Lines that branch back all over one another. The only way forward is through every one of them.
fn tangle() -> String {
    // A prime step sends neighbouring branches far apart.
    const STEP: usize = 7919;

    let mut source = String::new();
    for line in 0..TANGLE_LINES {
        let earlier = line * STEP % TANGLE_LINES % (line + 1);
        // Each loop starts with a CALL that reads input, so none is endless.
        let target = earlier - earlier % 4;
        source += &match line % 4 {
            0 => format!("l{line}: CALL ask\n"),
            1 => format!("l{line}: BREQ l{target}\n"),
            2 => format!("l{line}: BRLT l{target}\n"),
            _ => format!("l{line}: BRV l{target}\n"),
        };
    }
    source
}

/// The kind and the line of each warning, for a routine that has `ending` after the tangle.
fn warnings_after_tangle(ending: &str) -> Vec<(String, u64)> {
    let before = "CALL knot / STOP / ask: DECI n,d / RET / n: .BLOCK 2 / list: .BLOCK 4 / \
        knot: SUBSP 4,i / DECI 0,s / LDWX 2,i";
    let sandbox = Sandbox::with(&format!("{before} / {}{ending}", tangle()));

    let lines_before = (before.split(" / ").count() + TANGLE_LINES) as u64;
    let mut warnings = Vec::new();
    for finding in findings(&sandbox, "") {
        if finding["severity"] != "hint" {
            let kind = finding["code"].as_str().unwrap().to_owned();
            warnings.push((kind, finding["line"].as_u64().unwrap() - lines_before));
        }
    }
    warnings
}

#[test]
fn a_tangle_as_large_as_memory_is_checked() {
    let sound = "DECO 0,s / DECO list,x / ADDSP 4,i / RET";
    assert_eq!(warnings_after_tangle(sound), []);

    // Each mistake shows only if its analysis has carried a fact through the whole tangle.
    let cases = [
        ("DECO 0,s / RET", "unbalanced-stack", 2),
        ("DECO 2,s / ADDSP 4,i / RET", "uninitialized-read", 1),
        ("ASLX / DECO list,x / ADDSP 4,i / RET", "out-of-bounds", 2),
        ("DECO 0,sf / ADDSP 4,i / RET", "constant-as-address", 1),
    ];
    for (ending, kind, line) in cases {
        assert_eq!(
            warnings_after_tangle(ending),
            [(kind.to_owned(), line)],
            "{ending}"
        );
    }
}

#[test]
fn thousands_of_routines_that_call_one_another_are_checked() {
    const ROUTINES: usize = 9000;

    // The mistake on line 2 is reached only if every one of them can return.
    let mut source = String::from("CALL r0\nDECO n,i\nSTOP\nn: .WORD 1\n");
    for id in 0..ROUTINES {
        source += &format!("r{id}: CALL r{}\nRET\n", id + 1);
    }
    source += &format!("r{ROUTINES}: DECI n,d\nBRLT r0\nRET");

    let found = findings(&Sandbox::with(&source), "");
    assert_eq!(found.len(), 1, "{found:?}");
    assert_eq!(found[0]["code"], "address-as-value");
    assert_eq!(found[0]["line"], 2);
}

#[test]
fn sound_programs_in_unusual_styles_draw_no_warning_before_or_during_a_run() {
    for path in cases("fixtures/flow/styles", ".pep", 101) {
        let sandbox = Sandbox::copying(&path);
        let found = findings(&sandbox, "");
        assert!(
            found.iter().all(|it| it["severity"] == "hint"),
            "{path:?}: {found:?}"
        );

        let input = std::fs::read(path.with_extension("in")).unwrap_or_default();
        let ran = sandbox.feed("run p.pep --check", input);
        assert_eq!(ran.exits(0).err, "", "{path:?}");
    }
}

/// The kinds of the findings that have this severity.
fn kinds(program: &str, severity: &str) -> Vec<String> {
    let found = findings(&Sandbox::with(program), "");
    let wanted = found.iter().filter(|it| it["severity"] == severity);
    wanted
        .map(|it| it["code"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn what_follows_branches_that_cover_every_case_is_unreachable() {
    let program =
        |second: &str| format!("DECI n,d / BRLE e / {second} e / DECO n,d / e: STOP / n: .BLOCK 2");

    assert_eq!(kinds(&program("BRGT"), "hint"), ["unreachable-code"]);
    assert!(kinds(&program("BRV"), "hint").is_empty());
}

#[test]
fn a_program_that_changes_an_operand_gets_only_a_hint() {
    let program = "LDWA back,i / LDWX 1,i / STWA out,x / out: BR 0 / back: STOP";

    assert_eq!(kinds(program, "hint"), ["writes-code"]);
    assert!(kinds(program, "warning").is_empty());
}

#[test]
fn a_mistake_that_resembles_a_sound_style_is_still_found() {
    let local = "f: SUBSP 2,i / DECO 0,s / ADDSP 2,i / RET";
    let cases = [
        // The branches leave out the case of 0.
        ("executes-data", "DECI n,d / BRLT e / BRGT e / n: .WORD 700 / e: STOP".into()),
        // The port gives another character each time that it is asked.
        (
            "executes-data",
            "LDBA charIn,d / BREQ e / LDBA charIn,d / BRNE e / .ASCII \"x\" / e: STOP".into(),
        ),
        // The variable has changed between the two questions.
        (
            "executes-data",
            "LDWA n,d / BREQ e / STWX n,d / LDWA n,d / BRNE e / n: .WORD 700 / e: STOP".into(),
        ),
        // A fixed number is for trying the program out, so both ways are checked.
        ("address-as-value", "LDWA 5,i / BRGT e / DECO n,i / e: STOP / n: .WORD 1".into()),
        // The store misses the cell that the routine takes in.
        ("uninitialized-read", format!("DECI -6,s / CALL f / STOP / {local}")),
        // The store was the argument of an earlier CALL.
        (
            "uninitialized-read",
            format!("DECI -4,s / SUBSP 4,i / CALL g / ADDSP 4,i / CALL f / STOP / g: DECO 2,s / RET / {local}"),
        ),
        // The routine has a local of its own there.
        (
            "uninitialized-read",
            "DECI -4,s / CALL f / DECO -4,s / STOP / f: SUBSP 2,i / DECI 0,s / ADDSP 2,i / RET".into(),
        ),
        // The word is read where a byte was stored.
        (
            "width-mismatch",
            "LDWX 1,i / LDBA charIn,d / STBA r,x / LDWX 0,i / LDBA charIn,d / STWA r,x / DECO r,x / \
            STOP / r: .BLOCK 4".into(),
        ),
    ];

    for (kind, program) in cases {
        assert_eq!(kinds(&program, "warning"), [kind], "{program}");
    }
}
