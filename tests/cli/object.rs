//! Files that are given as object code, but hold something that only looks like it.

use crate::sandbox::{Ran, Sandbox};

fn run_object(text: &str) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write("p.pepo", text);
    sandbox.run("run p.pepo")
}

#[track_caller]
fn assert_refused_once(text: &str, cause: &str) {
    let ran = run_object(text).exits(1).says(cause);
    assert_eq!(ran.err.matches("error: ").count(), 1, "{}", ran.err);
    assert_eq!(ran.out, "");
}

#[test]
fn a_column_of_addresses_is_named() {
    for text in [
        "0000 38 00 07\n0003 00\n",
        "0000 380007 ;print\r\n0003 00\r\n",
        "0000 38 00 07 00 zz\n",
        ";Prints 7\n\n0000: 380007\n0003: 00\nzz\n",
        "0x0000 3800 07\n0x0003 00\n",
        // The second address is miscounted.
        "0000 380007\n0004 00\n",
        // Part of a memory dump.
        "0010 38 00 07\n0013 38 00 08\n0016 00\n",
        // The addresses are hex, and the code is binary.
        "0000 0011 1000 0000 0000 0000 0111\n0003 0000 0000\n",
    ] {
        assert_refused_once(text, "the first column holds addresses");
    }
}

#[test]
fn binary_is_named() {
    for text in [
        "0011 1000 0000 0000 0000 0111 0000 0000\n",
        "00111000 00000000 00000111 ;print\n00000000 zz\n",
        "00111 000 0000000000000111\n",
    ] {
        assert_refused_once(text, "looks like binary");
    }
}

#[test]
fn a_listing_is_named_whole_or_in_part() {
    let sandbox = Sandbox::with("main: DECO n,d ;print / STOP / n: .WORD 7");
    sandbox.run("asm p.pep --listing p.pepl").exits(0);
    let listing = sandbox.read("p.pepl");
    let rows: Vec<&str> = listing.lines().filter(|it| it.starts_with("00")).collect();

    assert_refused_once(&listing, "this is an assembler listing");
    assert_refused_once(&rows.join("\n"), "this is an assembler listing");
}

#[test]
fn hex_in_groups_of_four_is_no_column_of_addresses() {
    for (text, output) in [
        ("3800 07\n3800 08\n00\n", "78"),
        ("3800 07\n3801 00\n", "7256"),
        ("3800 0738\n0008 0000\n", "78"),
        ("0000 0000\n", ""),
        ("0000 0000 0000 0000\n0000 0000\n", ""),
        ("10 11 10 11 10 11 10 11 00\n", ""),
    ] {
        assert_eq!(run_object(text).exits(0).out, output, "{text}");
    }
}
