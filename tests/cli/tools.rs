use crate::sandbox::{PEP9, Sandbox, bytes, cases, finish};

#[test]
fn fmt_keeps_the_object_code_and_is_idempotent() {
    for case in cases("fixtures/conformance/assemble", ".pep", 18) {
        let sandbox = Sandbox::copying(&case);
        sandbox.run("fmt p.pep").exits(0);
        sandbox.run("fmt --check p.pep").exits(0);
        assert_eq!(
            sandbox.run("asm p.pep -o -").bytes,
            bytes(case.with_extension("pepo")),
            "{case:?}"
        );
    }
}

#[test]
fn fmt_keeps_comments_line_ends_the_encoding_and_what_follows_end() {
    let before = b"  ;caf\xE9 \r\nx:ldwa +05 , I;c\r\n\t\r\nbr x,i\r\n.end\r\n  notes  ";
    let after = b";caf\xE9\r\nx:       LDWA    5,i         ;c\r\n\r\n         BR      x\r\n         .END\r\n  notes  ";
    assert_eq!(Sandbox::new().feed("fmt -", before).exits(0).bytes, after);
    let utf16 = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect::<Vec<u8>>()
    };
    assert_eq!(
        Sandbox::new()
            .feed("fmt -", utf16("\u{FEFF}stop\r.end"))
            .bytes,
        utf16("\u{FEFF}         STOP\r         .END")
    );
}

#[test]
fn fmt_leaves_a_file_that_it_cannot_keep_whole_and_goes_on() {
    let sandbox = Sandbox::with("stop");
    let spoiled: [(&str, &[u8]); 3] = [
        ("mixed.pep", b";hi\rstop\n.end\r\n"),
        ("bad.pep", b"stop\nLDWA\n"),
        ("damaged.pep", b"\xEF\xBB\xBFstop ;\xC3\xA9 \xFF\n.END\n"),
    ];
    spoiled
        .iter()
        .for_each(|(name, content)| sandbox.write(name, content));
    sandbox.run("fmt --check p.pep").exits(1).says("p.pep");
    assert_eq!(sandbox.read("p.pep"), "stop\n.END\n");
    sandbox
        .run("fmt mixed.pep bad.pep damaged.pep p.pep")
        .exits(1)
        .says("bad.pep:2")
        .says("damaged.pep:1");
    spoiled
        .iter()
        .for_each(|(name, content)| assert_eq!(bytes(sandbox.path(name)), *content));
    assert_eq!(sandbox.read("p.pep"), "         STOP\n         .END\n");
}

#[test]
fn disasm_names_targets_and_data() {
    let sandbox = Sandbox::with(
        "BR main / n: .WORD 7 / ways: .ADDRSS end / main: STRO hi,d / CALL f / BR ways,x / f: LDWA n,d / LDBA 'a',i / \
         STBA charOut,d / RET / ADDA 1,i / end: STOP / hi: .ASCII \"Hi\\n\\x00\" / .BLOCK 5",
    );
    sandbox.run("asm p.pep");
    insta::assert_snapshot!(sandbox.run("disasm p.pepo").exits(0).out);
}

#[test]
fn every_example_is_listed_and_assembles() {
    let sandbox = Sandbox::new();
    for (name, option) in [
        ("hello", ""),
        ("recursion", ""),
        ("list", ""),
        ("switch", ""),
        ("hanoi", ""),
        ("os", "--rom"),
    ] {
        sandbox.run("example").shows(name);
        let source = sandbox.run(&format!("example {name}")).out;
        assert_eq!(
            sandbox
                .feed(&format!("asm - {option}"), source)
                .exits(0)
                .err,
            ""
        );
    }
    sandbox.run("example none").exits(2);
}

#[test]
fn the_manual_page_and_completions_cover_the_commands() {
    let sandbox = Sandbox::new();
    sandbox
        .run("man")
        .exits(0)
        .shows(".TH pep9")
        .shows("PEP9 HANOI SOLVE")
        .shows("gradescope");
    for shell in ["bash", "zsh", "fish", "powershell"] {
        sandbox
            .run(&format!("completions {shell}"))
            .exits(0)
            .shows("echo-input");
    }
    for (topic, words) in [
        ("cpba", "opcode: B0"),
        ("D1", "LDBA in mode d"),
        ("sfx", "[SP + S] + X"),
        (".block", "zero bytes"),
        ("#2d6a", "array of 6"),
        ("2d", "a word"),
    ] {
        sandbox
            .run(&format!("explain {topic}"))
            .exits(0)
            .shows(words);
    }
    sandbox
        .run("explain out-of-bound")
        .exits(2)
        .says("did you mean `out-of-bounds`");
}

#[test]
fn colour_follows_the_environment() {
    let sandbox = Sandbox::with("oops");
    let has_colour = |variables: &[&str]| {
        let variables = variables.iter().map(|name| (name, "1"));
        finish(
            sandbox.command(PEP9).args(["asm", "p.pep"]).envs(variables),
            b"",
        )
        .err
        .contains('\u{1B}')
    };
    assert!(has_colour(&["CLICOLOR_FORCE"]));
    assert!(!has_colour(&["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(!has_colour(&[]));
}

#[test]
fn the_short_examples_do_what_they_say() {
    for (name, input, output) in [
        ("recursion", "100", "5050\n"),
        ("list", "4 5 0", "5\n4\n"),
        ("switch", "2", "summer\n"),
        ("switch", "4", "no such season\n"),
    ] {
        let ran = Sandbox::copying(format!("asm/{name}.pep"))
            .feed("run p.pep --check=deny", input)
            .exits(0);
        assert!(ran.out.ends_with(output), "{ran:?}");
    }
}

#[test]
fn the_manuals_table_of_instructions_is_what_explain_says() {
    let table = include_str!("../../docs/pep9.md")
        .split("| Mnemonic |")
        .nth(1)
        .unwrap()
        .lines()
        .skip(2);
    let rows: Vec<Vec<&str>> = table
        .take_while(|line| !line.is_empty())
        .map(|line| line.split('|').map(str::trim).collect())
        .collect();
    assert_eq!(rows.len(), 57);
    for row in rows {
        let modes = row[2]
            .replace("all but i", "d, n, s, sf, x, sx, sfx")
            .replace("all", "i, d, n, s, sf, x, sx, sfx");
        let text = Sandbox::new()
            .run(&format!("explain {}", row[1]))
            .out
            .to_lowercase();
        let [modes, flags] = [
            (modes.as_str(), "none: it takes no operand"),
            (row[3], "none"),
        ]
        .map(|(cell, blank)| if cell.is_empty() { blank } else { cell });
        assert!(
            text.starts_with(&format!("{}: {}\n", row[1], row[4]).to_lowercase()),
            "{text}"
        );
        assert!(
            text.ends_with(&format!("modes:  {modes}\nflags:  {flags}\n").to_lowercase()),
            "{text}"
        );
    }
}
