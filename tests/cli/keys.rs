//! The keys of a specification that judge more than exact output.

use crate::sandbox::{Ran, Sandbox, project, text};

const ECHO: &str = "STRO ask,d / DECI n,d / STRO is,d / DECO n,d / STOP / n: .BLOCK 2 / ask: \
    .ASCII \"From 1 to 9: \\x00\" / is: .ASCII \"Got \\x00\"";

fn test(program: &str, spec: &str) -> Ran {
    let sandbox = Sandbox::with(program);
    sandbox.write("s.toml", spec);
    sandbox.write("sum.pep", text(project("asm/recursion.pep")));
    sandbox.program(
        "echo.pep",
        "STRO ask,d / DECI n,d / DECO n,d / STOP / n: .BLOCK 2 / ask: .ASCII \"n? \\x00\"",
    );
    sandbox.run("test s.toml p.pep")
}

/// `.` or `F` for each case and check.
fn marks(ran: Ran) -> String {
    let mark = |line: &str| {
        [("pass  ", '.'), ("FAIL  ", 'F')]
            .into_iter()
            .find(|(it, _)| line.starts_with(it))
    };
    assert!(ran.code <= 1, "{}", ran.err);
    ran.out
        .lines()
        .filter_map(mark)
        .map(|(_, mark)| mark)
        .collect()
}

fn tables(kind: &str, bodies: &[&str]) -> String {
    bodies
        .iter()
        .map(|body| format!("[[{kind}]]\n{}\n", body.replace(" / ", "\n")))
        .collect()
}

fn sum() -> String {
    text(project("asm/recursion.pep"))
}

#[test]
fn numbers_prompts_and_letter_case_can_be_told_apart_or_ignored() {
    let cases = [
        "input = '50' / match = 'numbers' / output = '1 9 50'",
        "input = '50' / match = 'numbers' / output = '1 9 5'",
        "input = '-5' / match = 'numbers' / output = '1 9 5'",
        "input = '5' / match = 'numbers' / output = '5'",
        "input = '5' / match = 'numbers' / output = '5' / ignore = ['prompts']",
        "input = '5' / output = 'got 5' / ignore = ['prompts']",
        "input = '5' / output = 'got 5' / ignore = ['prompts', 'case']",
        "input = '5' / outputs = ['5', 'Got 5'] / ignore = ['prompts']",
        "input = '5' / outputs = ['5', 'Got 6'] / ignore = ['prompts']",
    ];
    assert_eq!(marks(test(ECHO, &tables("case", &cases))), ".FFF.F..F");
}

#[test]
fn a_flood_of_prompts_fails_its_case() {
    let flood = "more: DECO 12345,i / ADDX 1,i / BRNE more / LDBA charIn,d / BR more";
    let spec = "ignore = ['prompts']\n[[case]]\ninput = 'abcdefghij'\noutput = '1'";
    assert_eq!(marks(test(flood, spec)), "F");
}

#[test]
fn random_inputs_are_judged_by_the_reference_and_share_the_points() {
    let spec = "reference = 'echo.pep'\nmatch = 'numbers'\nignore = \
        ['prompts']\n[[case]]\ninputs = '{0..255}'\nrepeat = 2\npoints = 4";
    test(ECHO, spec).exits(0).shows("score 4/4");
    // Seed 0 gives 175 and 244.
    test("DECI 100,d / DECO 175,i / STOP", spec)
        .exits(1)
        .shows("244")
        .shows("score 2/4");
    test(
        "DECI 100,d / DECO 175,i / STOP",
        &format!("{spec}\nseed = 1"),
    )
    .exits(1)
    .shows("score 0/4");
    test(ECHO, "[[case]]\ninputs = '{1..2}'")
        .exits(2)
        .says("need a `reference`");
    test(ECHO, "[[case]]\ninputs = '{2..1}'")
        .exits(2)
        .says("neither a range");
}

#[test]
fn a_routine_is_called_alone_and_must_keep_to_its_cells() {
    let call = "[[case]]\ncall = 'sum'\nargs = [4]\nreturns = 10";
    test(&sum(), call).exits(0);
    test(&sum(), &call.replace("10", "11"))
        .exits(1)
        .shows("`sum` returns 10, but should return 11");
    test("STOP / sum: RET", call)
        .exits(1)
        .shows("stores no result");
    test("STOP / sum: STOP", call)
        .exits(1)
        .shows("does not return to its caller");
    test("STOP", call).exits(1).shows("no routine `sum`");
    test("STOP / sum: LDWA 10,i / STWA 4,s / STWA 6,s / RET", call)
        .exits(1)
        .shows("writes above its own cells");
    test(
        "STOP / sum: LDWA 10,i / STWA 4,s / LDWA 0,s / ADDSP 2,i / STWA 0,s / RET",
        call,
    )
    .exits(1)
    .shows("SP moved");
}

#[test]
fn arguments_registers_and_globals_set_the_scene() {
    let program = "STOP / n: .BLOCK 2 / put: LDBA 2,s / STBA charOut,d / RET / add: ADDA n,d / \
        STWA n,d / RET / zero: LDWA 0,i / LDWX 2,i / STWA 2,sfx / RET";
    let cases = [
        "call = 'put' / args = [{ byte = 'c' }] / output = 'c'",
        "call = 'put' / args = [{ byte = 'c' }] / output = 'd'",
        "call = 'add' / registers = { a = 5 } / globals = { n = 3 } / expect = { n = 8, '$a' = 8 }",
        "call = 'add' / registers = { a = 5 } / expect = { n = 8 }",
        "call = 'zero' / args = [{ ref = [3, 1, 2], then = [3, 0, 2] }]",
        "call = 'zero' / args = [{ ref = [3, 1, 2], then = [0, 1, 2] }]",
        "call = 'zero' / args = [{ ref = 'abcd', then = 'ab' }]",
        "call = 'zero' / args = [{ ref = 7 }]",
    ];
    assert_eq!(marks(test(program, &tables("case", &cases))), ".F.F.F.F");
}

#[test]
fn a_check_is_judged_once_over_all_the_cases() {
    let cases = tables("case", &["input = '0'", "input = '3'"]);
    let checks = [
        "recursive = 'sum'",
        "recursive = 'main'",
        "recursive = true",
        "recursive = false",
        "calls = ['sum']",
        "calls = ['sum', 'main']",
        "uses = ['SUBA', ',s']",
        "uses = [',sfx']",
        "forbid = ['ASLA']",
        "forbid = ['DECO']",
        "max-bytes = 200",
        "max-bytes = 20",
        "clean = true / lint = true",
        "hanoi = 'either'",
    ];
    let spec = format!("reference = 'sum.pep'\n{cases}{}", tables("check", &checks));
    assert_eq!(marks(test(&sum(), &spec)), format!("..{}", ".F".repeat(7)));
    let spec = format!(
        "[[case]]\noutput = ''\n{}",
        tables("check", &["clean = true", "lint = true"])
    );
    assert_eq!(
        marks(test("CALL f / STOP / f: SUBSP 2,i / RET", &spec))[1..],
        *"FF"
    );
}

#[test]
fn a_bonus_adds_to_the_score_but_not_the_maximum() {
    let spec = |output| {
        tables(
            "case",
            &[
                "output = '1'",
                &format!("output = '{output}' / bonus = true / points = 2"),
            ],
        )
    };
    test("DECO 1,i / STOP", &spec(1))
        .exits(0)
        .shows("score 3/1");
    test("DECO 1,i / STOP", &spec(2))
        .exits(0)
        .shows("score 1/1");
}

#[test]
fn gradescope_is_told_each_visibility() {
    let sandbox = Sandbox::with("STOP");
    let cases = [
        "output = ''",
        "output = '' / hidden = true",
        "output = '' / visibility = 'after_published'",
    ];
    sandbox.write(
        "s.toml",
        format!("visibility = 'after_due_date'\n{}", tables("case", &cases)),
    );
    let results: serde_json::Value =
        serde_json::from_str(&sandbox.run("test s.toml p.pep --gradescope -").out).unwrap();
    let told = [0, 1, 2].map(|at| results["tests"][at]["visibility"].as_str().unwrap());
    assert_eq!(told, ["after_due_date", "hidden", "after_published"]);
}

#[test]
fn only_the_kind_of_submission_that_is_asked_for_is_taken() {
    let sandbox = Sandbox::with("DECO 1,i / STOP");
    sandbox.write("p.pepo", "38 00 01 00 zz\n");
    for (kind, taken, refused) in [("source", "p.pep", "p.pepo"), ("object", "p.pepo", "p.pep")] {
        sandbox.write(
            "s.toml",
            format!("submission = '{kind}'\n[[case]]\noutput = '1'"),
        );
        sandbox.run(&format!("test s.toml {taken}")).exits(0);
        sandbox
            .run(&format!("test s.toml {refused}"))
            .exits(1)
            .shows("is asked for");
    }
}

#[test]
fn a_submitted_system_runs_under_each_cases_program() {
    let sandbox = Sandbox::with("DECO -7,i / STOP");
    let system = text(project("asm/os.pep"));
    sandbox.program("q.pep", "DECO 7,i / STOP");
    sandbox.write("os.pep", &system);
    sandbox.write("wrong.pep", system.replace("'-'", "'~'"));
    sandbox
        .write("s.toml", "submission = 'os'\nos = 'os.pep'\nprogram = 'p.pep'\n[[case]]\n[[case]]\nprogram = 'q.pep'");
    assert_eq!(marks(sandbox.run("test s.toml os.pep")), "..");
    assert_eq!(marks(sandbox.run("test s.toml wrong.pep")), "F.");
}

#[test]
fn doing_nothing_earns_no_points_from_checks() {
    let checks = [
        "forbid = ['ADDA']",
        "max-bytes = 40",
        "clean = true",
        "lint = true",
        "recursive = false",
    ];
    let spec = tables("case", &["output = '1'", "output = '2'"]) + &tables("check", &checks);
    test("STOP", &spec)
        .shows("score 0/7")
        .shows("only once a case passes");
    assert_eq!(marks(test("DECO 1,i / STOP", &spec)), ".F.....");
    assert_eq!(marks(test("STOP", &tables("check", &checks[..2]))), "..");
}

#[test]
fn lint_cannot_be_dodged_by_object_code_or_a_comment() {
    let sandbox = Sandbox::with("DECI n,d ;allow width-mismatch / STOP / n: .BLOCK 1");
    sandbox.write(
        "s.toml",
        "[[case]]\ninput = '1'\noutput = ''\n[[check]]\nlint = true",
    );
    sandbox.run("check p.pep").exits(0);
    sandbox
        .run("test s.toml p.pep")
        .exits(1)
        .shows("FAIL  check 1: width-mismatch");

    sandbox.write("p.pepo", "31 00 04 00 00 zz\n");
    sandbox
        .run("test s.toml p.pepo")
        .exits(1)
        .shows("there is no source");
}

#[test]
fn a_program_for_systems_that_does_not_assemble_is_the_teachers_mistake() {
    let sandbox = Sandbox::with("ASL2 / STOP");
    sandbox.write("class/ann.pep", text(project("asm/os.pep")));
    let spec = "submission = 'os'\nprogram = 'p.pep'\n[[case]]\noutput = ''";
    sandbox.write("s.toml", spec);
    sandbox
        .run("grade s.toml class")
        .exits(2)
        .says("s.toml:2")
        .says("ASL2");

    sandbox.write("s.toml", format!("traps = ['NOP0=ASL2']\n{spec}"));
    sandbox.run("grade s.toml class").exits(0).shows("1/1");
}

#[test]
fn a_folder_is_searched_for_the_names_that_source_goes_by() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "[[case]]\noutput = ''");
    for name in ["a.PEP", "b.pep.txt", "c.txt", "d.pepo.txt"] {
        sandbox.program(&format!("class/{name}"), "STOP");
    }
    sandbox
        .run("test s.toml class")
        .exits(0)
        .shows("b.pep.txt")
        .shows("2 of 2");
}
