use crate::sandbox::{Sandbox, project};

const TWICE: &str = "DECI n,d / LDWA n,d / CALL twice / STWA n,d / DECO n,d / STOP / twice: ASLA / RET / n: .BLOCK 2";
const SPEC: &str = "max-steps = 2_000_000\nreference = 'p.pep'\n\
    [[case]]\nname = 'small'\ninput = '4'\n[[case]]\nname = 'zero'\ninput = '0'\npoints = 0.5\nhidden = true\n";

fn classroom() -> Sandbox {
    let sandbox = Sandbox::with(TWICE);
    sandbox.write("t.toml", SPEC);
    sandbox.program("class/a/right.PEP", TWICE);
    sandbox.program("class/constant.pep", "DECO 8,i");
    sandbox.program("class/faults.pep", "DECI 9,d / DECI 9,d");
    sandbox.program("class/floods.pep", "again: DECO -30000,i / BR again");
    sandbox.program("class/spins.pep", "NOP0 / spin: BR spin");
    sandbox.program("class/typo.pep", "STOP / ASL");
    sandbox.write("class/notes.txt", "");
    sandbox
}

#[test]
fn a_class_gets_a_table_in_a_fixed_order() {
    let sandbox = classroom();
    let ran = sandbox
        .run("test t.toml class --csv g.csv")
        .exits(1)
        .says("notes.txt");
    assert_eq!(ran.out, sandbox.run("test t.toml class --jobs 1").out);
    insta::assert_snapshot!((ran.out + &sandbox.read("g.csv")).replace('\\', "/"));
    sandbox.run("test t.toml class/a").exits(0);
}

#[test]
fn one_program_gets_a_diff_with_visible_white_space() {
    let sandbox = Sandbox::with("STRO text,d / STOP / text: .ASCII \"a\\nb \\nc\\t\\x1B\\x00\"");
    sandbox.write(
        "t.toml",
        "program = 'p.pep'\n[[case]]\ninput = \"1 2\\n\"\noutput = \"a\\nb\\nc\\n\"",
    );
    insta::assert_snapshot!(sandbox.run("test t.toml").exits(1).out);
}

fn verdict(program: &str, spec: &str) -> crate::sandbox::Ran {
    let sandbox = Sandbox::with(program);
    sandbox.write("specs/t.toml", spec.replace("; ", "\n"));
    sandbox.write("specs/crlf", "8\r\n");
    sandbox.write(
        "specs/os.pep",
        include_str!("../../asm/os.pep").replace(
            "doNOP0:  RETTR",
            "doNOP0: LDBA 'x',i\nSTBA charOut,d\nRETTR",
        ),
    );
    sandbox.run("test specs/t.toml p.pep")
}

#[test]
fn each_kind_of_match_accepts_and_refuses() {
    let program = "STRO text,d / STOP / text: .ASCII \"é  12\\n\\x00\"";
    for (matching, good, bad) in [
        ("exact", "é  12\\n", "é  12"),
        ("words", "é 12", "é 1 2"),
        ("contains", " 1", "13"),
        ("regex", "^é +1.\\n$", "^1"),
    ] {
        verdict(
            program,
            &format!("match = '{matching}'; [[case]]; output = \"{good}\""),
        )
        .exits(0);
        verdict(
            program,
            &format!("[[case]]; match = '{matching}'; output = \"{bad}\""),
        )
        .exits(1);
    }
    verdict(
        "DECI 99,d / DECO 99,d / LDBA '\\n',i / STBA charOut,d",
        "[[case]]; input-file = 'crlf'; output-file = 'crlf'",
    )
    .exits(0);
}

#[test]
fn requirements_see_what_output_cannot() {
    let recursive = "LDWA 1,i / CALL f / STOP / f: BREQ end / SUBA 1,i / CALL g / end: RET / g: CALL f / RET / idle: RET";
    let require = |program: &str, rule: &str| {
        verdict(
            program,
            &format!("[require]; {rule}; [[case]]; input = '1'"),
        )
    };
    require(
        recursive,
        "recursion = true; calls = ['f', 'g']; max-bytes = 22; clean = true",
    )
    .exits(0);
    require(recursive, "recursion = false")
        .exits(1)
        .shows("`f` is called while it is live (line 8)");
    require(TWICE, "recursion = true").exits(1);
    require(recursive, "calls = ['idle']")
        .exits(1)
        .shows("never was");
    require(recursive, "calls = ['none']")
        .exits(1)
        .shows("no such label");
    require(recursive, "max-bytes = 21")
        .exits(1)
        .shows("22 bytes");
    require("LDWA 0,s", "clean = true")
        .exits(1)
        .shows("uninitialized-read");
}

#[test]
fn expectations_look_at_variables_and_registers() {
    let program = "start: LDWX -1,i / STOP / n: .WORD 7 / v: .WORD 1 / .WORD 2 / b: \
        .BYTE -1 / c: .BYTE 'q' ;#1c / s: .ASCII \"hi\\x00\"";
    let expect = |values: &str| verdict(program, &format!("[[case]]; expect = {{ {values} }}"));
    expect("n = 7, v = [1, 2], b = -1, c = 'q', s = 'hi', '$x' = 0xFFFF, X = -1, '$n' = true")
        .exits(0);
    for wrong in [
        "n = 8",
        "v = [1, 3]",
        "s = 'h'",
        "c = 'r'",
        "A = 1",
        "none = 0",
        "start = 0",
    ] {
        expect(wrong).exits(1);
    }
}

#[test]
fn the_machine_can_be_set_up() {
    let spec = "os = 'os.pep'; traps = ['NOP0=MARK']; quirks = true; defines = { n = 2 }; [[case]]; output = 'x4'";
    verdict(
        "n: .EQUATE 1 / MARK / LDWA n,i / ROLX / STWX 99,d / DECO 99,d",
        spec,
    )
    .exits(0);
    verdict("STOP", spec).exits(1).shows("no `.EQUATE`");
}

#[test]
fn a_mistake_in_the_specification_is_a_located_error() {
    let cases = [
        ("[[case]]; outptu = ''", "2:1"),
        ("[[case]]; output-file = 'none'", "2:15"),
        ("[[case]]; match = 'regex'; output = '('", "3:10"),
        ("[[case]]; output = ''; points = -1", "3:10"),
        ("[[case]]; output = ''; output-file = 'crlf'", "3:15"),
        ("[[case]]; expect = { 'a b' = 1 }", "2:12"),
        ("[[case]]; input = '1'", "1:1"),
        (
            "[[case]]; name = 'a'; output = ''; [[case]]; name = 'a'; output = ''",
            "5:8",
        ),
        ("reference = '../p.pep'; [[case]]; input = 'x'", "2:1"),
        ("reference = 'crlf'; [[case]]", "1:13"),
        ("max-steps = 0; [[case]]; output = ''", "1:13"),
        ("traps = ['ADDA=X']; [[case]]; output = ''", "1:9"),
        ("match = 'exact'", "1:1"),
    ];
    for (spec, place) in cases {
        assert_eq!(
            verdict(TWICE, spec)
                .exits(2)
                .says(&format!("t.toml:{place}"))
                .out,
            ""
        );
    }
}

#[test]
fn gradescope_gets_results_whatever_was_submitted() {
    let sandbox = classroom();
    sandbox.write("empty/x.txt", "");
    let results = |path: &str, code: i32| {
        sandbox.write("r.json", "");
        sandbox
            .run(&format!("test t.toml {path} --gradescope r.json"))
            .exits(code);
        serde_json::from_str::<serde_json::Value>(&sandbox.read("r.json")).unwrap()
    };
    insta::assert_snapshot!(format!("{:#}", results("class/constant.pep", 1)));
    for (path, code, words) in [
        ("class/typo.pep", 1, "ASL"),
        ("empty", 2, "no .pep file"),
        ("class", 2, "6 .pep files"),
    ] {
        let json = results(path, code);
        assert!(
            json["output"].as_str().unwrap().contains(words)
                && json["tests"][1]["status"] == "failed",
            "{json}"
        );
    }
}

#[cfg(unix)]
#[test]
fn what_students_write_stays_text() {
    let sandbox = classroom();
    let name = "=cmd,\"<b>&\u{1B}[2J.pep";
    sandbox.program(
        name,
        "STRO text,d / STOP / text: .ASCII \"]]></failure>\\x1B\\x9B\\x00\"",
    );
    std::os::unix::fs::symlink("../p.pep", sandbox.path("class/cheat.pep")).unwrap();
    let ran = sandbox
        .run_words(
            &[
                "test", "t.toml", name, "class", "--csv", "g.csv", "--junit", "j.xml",
            ],
            "",
        )
        .says("cheat.pep: it is a link");
    let (csv, xml) = (sandbox.read("g.csv"), sandbox.read("j.xml"));
    assert!(csv.contains("\n\"'=cmd,\"\"<b>"), "{csv}");
    assert!(
        xml.contains("]]&gt;&lt;/failure&gt;") && !xml.contains("<b>"),
        "{xml}"
    );
    assert_eq!(
        (
            xml.matches("<testsuite ").count(),
            xml.matches("<testcase ").count()
        ),
        (7, 14)
    );
    assert!(![ran.out, csv, xml].concat().contains(['\u{1B}', '\u{9B}']));
}

#[test]
fn coverage_shows_unrun_lines_and_one_way_branches() {
    let sandbox = Sandbox::with("DECI 99,d / BREQ zero / BRLT minus / zero: STOP / minus: STOP");
    sandbox.write(
        "t.toml",
        "[[case]]\ninput = '0'\noutput = ''\n[[case]]\ninput = '1'\noutput = ''",
    );
    let ran = sandbox
        .run("test t.toml p.pep --coverage")
        .shows("4 of 5 lines ran, 1 of 2 branches");
    ran.shows("p.pep:3: never taken")
        .shows("p.pep:5: never ran");
}

#[test]
fn the_hanoi_specification_runs_every_line_of_the_vertical_layout() {
    let report = Sandbox::new()
        .run_words(
            &[
                "test",
                project("asm/hanoi.toml").to_str().unwrap(),
                "--coverage",
            ],
            "",
        )
        .exits(0)
        .out;
    let source: Vec<&str> = include_str!("../../asm/hanoi.pep").lines().collect();
    let line_of = |start: &str| {
        source
            .iter()
            .position(|line| line.starts_with(start))
            .unwrap()
            + 1
    };
    let horizontal = [
        line_of("flat:")..line_of(";******* discAt"),
        line_of("drawFlat:")..line_of(";******* spaces"),
    ];
    let unrun: Vec<usize> = report
        .lines()
        .filter_map(|line| {
            line.split_once(": never ran")?
                .0
                .rsplit_once(':')?
                .1
                .parse()
                .ok()
        })
        .collect();
    assert!(
        !unrun.is_empty()
            && unrun
                .iter()
                .all(|line| horizontal.iter().any(|lines| lines.contains(line))),
        "{report}"
    );
}

#[test]
fn the_reference_runs_on_the_specifications_own_system() {
    let (sandbox, os) = (
        Sandbox::with("NOP0 / STOP"),
        include_str!("../../asm/os.pep"),
    );
    sandbox.write("untouched.pep", os);
    sandbox.write(
        "model.pep",
        os.replace(
            "doNOP0:  RETTR",
            "doNOP0: LDBA 'x',i\nSTBA charOut,d\nRETTR",
        ),
    );
    sandbox.write(
        "t.toml",
        "os = 'model.pep'\nprogram = 'p.pep'\nreference = 'p.pep'\n[[case]]",
    );
    sandbox.run("test t.toml --os model.pep").exits(0);
    sandbox.run("test t.toml --os untouched.pep").exits(1);
    sandbox.program("broken.pep", "oops");
    sandbox
        .run("test t.toml --os broken.pep --gradescope r.json")
        .exits(1);
    assert!(sandbox.read("r.json").contains("unknown mnemonic `oops`"));
}

#[test]
fn a_field_lies_at_its_equate_whatever_the_order_of_the_tags() {
    let program = "LDWA 5,i / STWA pt,d / STOP / x: .EQUATE 0 ;#2d / y: .EQUATE 2 ;#2d / pt: .BLOCK 4 ;#y #x / ptr: .ADDRSS pt";
    verdict(
        program,
        "[[case]]; expect = { pt = { x = 5, y = 0 }, 'ptr->x' = 5 }",
    )
    .exits(0);
}

#[test]
fn a_finding_comes_before_the_fault_that_it_leads_to() {
    let program = "ask: DECI n,d / CALL f / STOP / f: SUBSP 2,i / RET / n: .BLOCK 2";
    verdict(program, "[require]; clean = true; [[case]]; input = '1'")
        .exits(1)
        .shows("case 1: unbalanced-stack: RET finds")
        .shows("; DECI expected");
}

#[test]
fn the_assemblers_warning_goes_with_a_failure_into_every_report() {
    let sandbox = Sandbox::with("STRO t,d / STOP / t: .ASCII \"It’s\\x00\"");
    sandbox.write("t.toml", "[[case]]\noutput = \"It's\"");
    let [single, table] = ["p.pep --junit j.xml --gradescope r.json", "."]
        .map(|rest| sandbox.run(&format!("test t.toml {rest}")).exits(1).out);
    for report in [single, table, sandbox.read("j.xml"), sandbox.read("r.json")] {
        assert!(report.contains("not a Latin-1 character"), "{report}");
    }
}

#[test]
fn a_reference_that_breaks_the_rules_draws_a_warning() {
    verdict(
        TWICE,
        "reference = '../p.pep'; [require]; recursion = true; [[case]]; name = 'base'; input = '1'",
    )
    .says("the reference itself fails `base`");
}

#[test]
fn other_programs_can_read_the_reports() {
    let sandbox = classroom();
    sandbox.run("test t.toml class/constant.pep --junit j.xml --csv g.csv");
    let xml = sandbox.read("j.xml");
    assert!(
        xml.contains("classname=\"class/constant_pep\"") && xml.contains("\">wrong output\n"),
        "{xml}"
    );
    assert_eq!(xml.matches(" time=\"").count(), 4);
    assert!(sandbox.read("g.csv").starts_with("submission,"));
    for name in ["José.pep", "a;=1+1;.pep"] {
        sandbox.program(name, TWICE);
    }
    sandbox.write("t.toml", SPEC.replace("'zero'", "'b;=2'"));
    sandbox.run("test t.toml José.pep a;=1+1;.pep --csv g.csv");
    assert_eq!(
        sandbox.read("g.csv"),
        "\u{FEFF}submission,score,max_score,small,\"b;'=2\"\nJosé.pep,1.5,1.5,1,0.5\n\"a;=1+1;.pep\",1.5,1.5,1,0.5\n"
    );
}
