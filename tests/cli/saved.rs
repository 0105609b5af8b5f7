//! Files as people really save them give the right result, or a message that names the cause.

use crate::sandbox::{Sandbox, bytes, project};

const TWO: &str = "DECI n,d / DECO n,d / DECI n,d / DECO n,d / STOP / n: .BLOCK 2";
const ECHO: &str =
    "next: LDBA charIn,d / CPBA '\\n',i / BREQ end / STBA charOut,d / BR next / end: STOP";

pub fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

#[test]
fn a_backslash_before_a_bar_is_the_bar() {
    let sandbox = Sandbox::with("LDBA '\\|',i / .ASCII \"\\|\\x00\"");
    assert_eq!(sandbox.run("asm p.pep -o -").out, "D0 00 7C 7C 00 zz\n");
    sandbox
        .run("term asm -s p.pep -o p.pepo")
        .says("successfully");
}

#[test]
fn latin1_that_holds_one_valid_utf8_pair_is_still_latin1() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "p.pep",
        b"STRO t,d ;\xBBSpa\xDF\xAB\nSTOP\nt: .ASCII \"Gr\xF6\xDFe\\x00\"\n.END\n",
    );
    sandbox.run("fmt p.pep").exits(0);
    assert_eq!(sandbox.run("run p.pep").exits(0).out, "Größe");
}

#[test]
fn input_is_read_alike_from_a_file_and_a_pipe_however_it_was_saved() {
    let saved: [&[u8]; 6] = [
        b"21\r5\r",
        b"21\r5\n",
        b"21\r\n5",
        b"\xEF\xBB\xBF21\n5",
        &utf16("\u{FEFF}21\r5", u16::to_le_bytes),
        &utf16("\u{FEFF}21\r\n5", u16::to_be_bytes),
    ];
    let sandbox = Sandbox::with(&TWO.replace("DECO n,d / DECI", "DECO n,d / DECO 0,i / DECI"));
    for content in saved {
        sandbox.write("in", content);
        sandbox.write("t.toml", "[[case]]\ninput-file = 'in'\noutput = '2105'");
        assert_eq!(
            [
                sandbox.run("run p.pep -i in").out,
                sandbox.feed("run p.pep", content).out
            ],
            ["2105"; 2],
            "{content:?}"
        );
        sandbox.run("test t.toml p.pep").exits(0);
        sandbox.run("debug p.pep -i in -e c").shows("2105");
    }
    assert_eq!(
        Sandbox::with(ECHO).feed("run p.pep", b"Jos\xE9").out,
        "José"
    );
}

#[test]
fn input_output_and_scripts_that_are_not_text_are_named() {
    let sandbox = Sandbox::with(TWO);
    for (content, words) in [
        (utf16("21", u16::to_le_bytes), "UTF-16"),
        (utf16("21\n5\n", u16::to_be_bytes), "UTF-16"),
        (b"{\\rtf1 21}".into(), "RTF"),
        (b"\xFF\xFE\0\x002\0\0\0".into(), "UTF-32"),
    ] {
        sandbox.write("f", content);
        sandbox.write("in.toml", "[[case]]\ninput-file = 'f'\noutput = ''");
        sandbox.write("out.toml", "[[case]]\noutput-file = 'f'");
        for command in [
            "run p.pep -i f",
            "debug p.pep -i f -e c",
            "debug p.pep -x f",
            "test in.toml p.pep",
            "test out.toml p.pep",
            "test f p.pep",
        ] {
            sandbox.run(command).exits(2).says(words);
        }
    }
}

#[test]
fn a_specification_gives_the_same_scores_however_it_was_saved() {
    let (sandbox, spec) = (Sandbox::new(), include_str!("../../asm/hanoi.toml"));
    sandbox.write("hanoi.pep", bytes(project("asm/hanoi.pep")));
    for content in [
        spec.replace('\n', "\r\n").into_bytes(),
        spec.replace('\n', "\r").into(),
        utf16(
            &format!("\u{FEFF}{}", spec.replace('\n', "\r\n")),
            u16::to_le_bytes,
        ),
    ] {
        sandbox.write("t.toml", content);
        sandbox.run("test t.toml").exits(0).shows("8/8");
    }
    sandbox.program("p.pep", ECHO);
    sandbox.write("sub/name", b"Jos\xE9");
    sandbox.write(
        "t.toml",
        "[[case]]\ninput-file = 'sub/name'\noutput-file = 'sub\\name'",
    );
    sandbox.run("test t.toml p.pep").exits(0);
}

#[test]
fn a_look_alike_is_named() {
    let sandbox = Sandbox::with("DECO 1,i / STOP");
    for (line, code, words) in [
        ("output = “1”", 2, "curly quote"),
        ("output\u{A0}= '1'", 2, "no-break space"),
        ("output = \"1”", 2, "curly quote"),
        ("output = 'it’s'", 1, "curly quote"),
    ] {
        sandbox.write("t.toml", format!("[[case]]\n{line}"));
        sandbox
            .run("test t.toml p.pep")
            .exits(code)
            .says(words)
            .says("t.toml:2");
    }
    for (line, words) in [
        ("ASLA\u{200B}", "zero-width"),
        ("LD\u{AD}WA 1,i", "invisible"),
        ("LDWA 1，i", "full-width comma"),
        ("a： STOP", "full-width colon"),
        ("DECI, n,d / n: .BLOCK 2", "comma between DECI"),
    ] {
        Sandbox::with(line).run("asm p.pep").exits(1).says(words);
    }
    sandbox.write("p.pepo", "");
    sandbox.run("run p.pepo").exits(1).says("empty");
    sandbox.write("p.pepo", "00\u{200B} zz");
    sandbox.run("run p.pepo").exits(1).says("zero-width");
}

#[test]
fn mixed_line_ends_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("p.pep", "DECO 1,i ;one\rDECO 2,i\r.END\n");
    assert_eq!(
        sandbox
            .run("run p.pep")
            .exits(0)
            .says("carriage return")
            .out,
        "12"
    );
    sandbox.write("p.pep", "DECO 1,i ;one\rDECO 2,i\n.END\n");
    sandbox
        .run("run p.pep")
        .says("carriage return")
        .says("p.pep:1");
}

#[test]
fn a_trap_that_was_not_named_gets_help() {
    let sandbox = Sandbox::with("ASL2");
    sandbox.write("os.pep", include_str!("../../asm/os.pep"));
    sandbox
        .run("run p.pep --os os.pep")
        .exits(1)
        .says("--trap NOP0=ASL2");
    Sandbox::with("n: MULA n,d")
        .run("asm p.pep --trap NOP=MULA")
        .exits(1)
        .says(":MODES")
        .says("--trap NOP=MULA:i,d");
}

#[test]
fn wildcards_work_where_the_shell_leaves_them() {
    let sandbox = Sandbox::with("stop");
    sandbox.write("t.toml", "[[case]]\noutput = ''");
    for command in ["fmt *.pep", "check ?.pep", "test t.toml *.pep"] {
        sandbox.run(command).exits(0);
    }
    assert!(sandbox.read("p.pep").contains("STOP"));
    sandbox.run("fmt *.none").exits(2).says("*.none");
}
