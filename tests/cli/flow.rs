//! The static model, as `pep9 check` shows it.

use crate::lint::findings;
use crate::sandbox::Sandbox;

/// With three bytes each, these fill all but the last few hundred bytes of RAM.
const TANGLE_LINES: usize = 21_000;

/// Lines that branch and call all over one another. Any of them can reach the line after the last.
fn tangle() -> String {
    // A prime step sends neighbouring branches far apart.
    const STEP: usize = 7919;

    let mut source = String::new();
    for line in 0..TANGLE_LINES {
        let target = line * STEP % TANGLE_LINES;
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
