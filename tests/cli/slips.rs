//! Small slips that `pep9 check` finds. Each program is written once, with `{wrong|right}` where its twin differs.

use crate::lint::findings;
use crate::sandbox::Sandbox;

const MALLOC: &str = "malloc: LDWX hpPtr,d / ADDA hpPtr,d / STWA hpPtr,d / RET / hpPtr: .ADDRSS heap / heap: .BLOCK 1";

/// The wrong twin gives `kind`, which points at the line that differs; the right twin gives no warning and not `kind`.
fn assert_found(kind: &str, twins: &str) {
    let (before, rest) = twins.split_once('{').unwrap();
    let (both, after) = rest.split_once('}').unwrap();
    let (wrong, right) = both.split_once('|').unwrap();
    let [wrong, right] = [wrong, right].map(|part| {
        findings(
            &Sandbox::with(&format!("{before}{part}{after}").replace("@", MALLOC)),
            "",
        )
    });
    let line = before.matches(" / ").count() + 1;
    let is_it = |found: &serde_json::Value| {
        found["code"] == kind
            && [found]
                .into_iter()
                .chain(found["related"].as_array().unwrap())
                .any(|place| place["line"] == line)
    };
    assert!(wrong.iter().any(is_it), "{twins}\n{wrong:#?}");
    assert!(
        right
            .iter()
            .all(|it| it["severity"] == "hint" && it["code"] != kind),
        "{twins}\n{right:#?}"
    );
}

macro_rules! slips {
    ($($name:ident, $kind:literal: $twins:literal;)*) => {
        $(#[test] fn $name() { assert_found($kind, $twins) })*
    };
}

slips! {
    line_feed_in_hex, "wrong-base": "LDBA {0x10|10},i / STBA charOut,d / STOP";
    blank_in_decimal, "wrong-base": "LDBA sp,i / STBA charOut,d / STOP / sp: .EQUATE {20|0x20}";
    one_number_in_both_bases, "wrong-base":
        "DECI n,d / LDWA n,d / CPWA 25,i / BRLT e / SUBA {0x25|25},i / STWA n,d / e: DECO n,d / STOP / n: .BLOCK 2";
    printing_to_the_input_port, "wrong-port": "LDBA 'a',i / STBA {charIn|charOut},d / STOP";
    loop_one_element_too_far, "out-of-bounds":
        "LDWX 0,i / l: DECI v,x / DECO v,x / ADDX 2,i / {CPWX 6,i / BRLE|CPWX 6,i / BRLT} l / STOP / v: .BLOCK 6 ;#2d3a / \
        n: .BLOCK 2 ;#2d";
    heap_object_too_small, "out-of-bounds":
        "LDWA {2|4},i / CALL malloc ;#data #next / STWX p,d / HEXO p,d / STOP / p: .BLOCK 2 ;#2h / \
        data: .EQUATE 0 ;#2d / next: .EQUATE 2 ;#2h / @";
    argument_not_pushed, "argument-not-stored":
        "LDWA 1,i / STWA -2,s / LDWA 2,i / STWA -4,s / SUBSP {2|4},i / CALL f / STOP / f: DECO 2,s / RET";
    argument_read_for_the_result, "uninitialized-read":
        "LDWA 5,i / STWA -4,s / SUBSP 4,i / CALL f / ADDSP 4,i / LDWA {-4|-2},s / STWA n,d / DECO n,d / STOP / \
        f: LDWA 2,s / ASLA / STWA 4,s / RET / n: .BLOCK 2";
    a_stored_after_malloc, "register-not-loaded":
        "LDWA 2,i / CALL malloc / {STWA|STWX} p,d / DECI p,n / DECO p,n / STOP / p: .BLOCK 2 / @";
    byte_into_a_numbered_word, "width-mismatch": "LDWA 7,i / {STBA|STWA} 0x000A,d / DECO 0x000A,d / STOP / .BLOCK 2";
    high_byte_of_an_argument, "width-mismatch":
        "LDWA 'a',i / STWA -2,s / SUBSP 2,i / CALL f / ADDSP 2,i / STOP / f: LDBA {2|3},s / STBA charOut,d / RET";
    text_loaded_for_its_address, "width-mismatch":
        "LDWA m,{d|i} / STWA p,d / STRO p,n / STRO m,d / STOP / p: .BLOCK 2 / m: .ASCII \"hello\\x00\"";
    two_names_on_one_cell, "straddles-cells":
        "SUBSP 4,i / DECI a,s / DECI b,s / DECO a,s / DECO b,s / ADDSP 4,i / STOP / a: .EQUATE 2 / b: .EQUATE {2|0}";
    arguments_not_popped, "outside-frame":
        "SUBSP 2,i / DECI n,s / LDWA n,s / STWA -2,s / SUBSP 2,i / CALL f / {DECO|ADDSP 2,i / DECO} n,s / STOP / \
        f: DECO 2,s / RET / n: .EQUATE 0";
    numbered_data_by_mode_i, "address-as-value": "DECO 0x0004,{i|d} / STOP / .WORD 42";
    offset_for_an_address, "address-as-value":
        "SUBSP 4,i ;#v / {LDWA v,i|MOVSPA} / STWA -2,s / SUBSP 2,i ;#p / CALL f / ADDSP 6,i ;#p #v / STOP / \
        f: LDWX 0,i / DECI p,sfx / RET / v: .EQUATE 0 ;#2d2a / p: .EQUATE 2 ;#2h";
    value_added_to_sp, "constant-as-address":
        "SUBSP 2,i / DECI n,s / MOVSPA / ADDA n,{s|i} / STWA -2,s / SUBSP 2,i / CALL f / ADDSP 4,i / STOP / \
        f: DECO 2,sf / RET / n: .EQUATE 0";
    value_passed_for_a_reference, "constant-as-address":
        "DECI n,d / LDWA n,{d|i} / STWA -2,s / SUBSP 2,i / CALL f / ADDSP 2,i / STOP / \
        f: DECO r,sf / RET / n: .BLOCK 2 / r: .EQUATE 2";
    reference_not_followed, "address-as-value":
        "LDWA n,i / STWA -2,s / SUBSP 2,i / CALL f / ADDSP 2,i / DECO n,d / STOP / \
        f: LDWA r,{s|sf} / ASLA / STWA r,sf / RET / n: .WORD 4 / r: .EQUATE 2";
    array_parameter_not_followed, "address-as-value":
        "LDWA v,i / STWA -2,s / SUBSP 2,i / CALL f / ADDSP 2,i / STOP / \
        f: LDWX 2,i / DECI r,{sx|sfx} / RET / v: .BLOCK 6 / r: .EQUATE 2";
    number_followed, "constant-as-address": "DECI n,d / DECO n,{n|d} / STOP / n: .BLOCK 2";
    pointer_typed_over, "address-as-value":
        "LDWA 2,i / CALL malloc / STWX p,d / DECI p,{d|n} / DECO p,n / STOP / p: .BLOCK 2 / @";
    index_left_in_a, "register-not-loaded":
        "DECI n,d / {LDWA n,d / ASLA|LDWX n,d / ASLX} / DECO v,x / STOP / n: .BLOCK 2 / v: .BLOCK 6";
    index_not_used, "unscaled-index": "DECI n,d / LDWX n,d / ASLX / DECO v,{d|x} / STOP / n: .BLOCK 2 / v: .BLOCK 6";
    counter_still_doubled, "register-overwritten":
        "LDWX 0,i / l: STWX j,d / ASLX / DECI v,x / {ADDX 1,i|LDWX j,d / ADDX 1,i} / CPWX 3,i / BRLT l / \
        DECO j,d / STOP / j: .BLOCK 2 / v: .BLOCK 6";
    pointer_added_to_itself, "register-not-loaded":
        "SUBSP 2,i / LDWA 4,i / CALL malloc / STWX p,s / {DECI p,sfx|LDWX 2,i / DECI p,sfx} / ADDSP 2,i / STOP / \
        p: .EQUATE 0 / @";
}

#[test]
fn a_text_may_have_labels_inside_it() {
    let banner =
        r#"STRO top,d / STOP / top: .ASCII "**\n" / mid: .ASCII "**\n" / low: .ASCII "**\n\x00""#;
    let clock = r#"LDBA '7',i / STBA hour,d / STRO m,d / STOP / m: .ASCII "At " / hour: .ASCII "0" / .ASCII "h\x00""#;
    for program in [banner, clock] {
        let found = findings(&Sandbox::with(program), "");
        assert!(
            found.iter().all(|it| it["severity"] == "hint"),
            "{program}\n{found:#?}"
        );
    }
}
