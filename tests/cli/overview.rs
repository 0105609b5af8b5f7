//! `pep9 grade`: what went wrong in a class, and which programs look alike.

use crate::class::{IDLE, LUCKY, RIGHT, SPEC, class};
use crate::sandbox::{Sandbox, project, text};

#[test]
fn those_who_failed_are_grouped_by_cause_with_the_largest_first() {
    let sandbox = class(&[
        ("al.pep", LUCKY),
        ("bo.pep", "ASL\n.END\n"),
        ("cy.pep", "STOP\nASL\n.END\n"),
        ("di.pep", "\n\nASL\n.END\n"),
        ("ed.pep", "l: BR l\n.END\n"),
        ("fay.pep", LUCKY),
        ("gus.pep", "DECO -2,s\nSTOP\n.END\n"),
        ("hal.pep", RIGHT),
    ]);
    sandbox.write("s.toml", format!("max-steps = 999\n{SPEC}"));
    let ran = sandbox
        .run("grade s.toml c.zip")
        .shows(
            "what went wrong:\n  3 does not assemble: unknown mnemonic `ASL`\n      such as bo: ",
        )
        .shows("  2 prints \"8\" in `secret`\n      such as al\n  1 the mistake ")
        .shows("  1 the step limit\n      such as ed: ");
    assert_eq!(
        sandbox.run("grade s.toml c.zip --feedback out").out,
        ran.out
    );
}

#[test]
fn a_long_output_is_known_by_its_first_line_that_differs() {
    let opening = "Here is a line that is right, and too long to be shown whole";
    let printing =
        |end: &str| format!("STRO t,d\nSTOP\nt: .ASCII \"{opening}\\n{end}\\x00\"\n.END\n");
    let sandbox = class(&[
        ("al.pep", printing("Total 9\\nBye")),
        ("bo.pep", printing("Total 9\\nBye")),
        ("cy.pep", printing("Total 9\\nHello")),
    ]);
    let case = format!("[[case]]\nname = 'sum'\noutput = \"{opening}\\nTotal 8\\nBye\"");
    sandbox.write("s.toml", case);

    sandbox
        .run("grade s.toml c.zip")
        .shows("  2 prints \"Total 9\" as line 2 in `sum`\n      such as al\n  1 prints");
}

#[test]
fn a_near_miss_is_told_which_key_would_pass_it() {
    let program = |prompt: &str, words: &str| {
        format!(
            "STRO ask,d\nDECI n,d\nSTRO is,d\nDECO n,d\nSTOP\nn: .BLOCK 2\n\
             ask: .ASCII \"{prompt}\\x00\"\nis: .ASCII \"{words}\\x00\"\n.END\n"
        )
    };
    for (prompt, words, keys) in [
        ("n? ", "Got  ", "match = \"words\""),
        ("n? ", "Got", "match = \"numbers\""),
        ("n? ", "GOT ", "ignore = [\"case\"]"),
        ("Number: ", "Got ", "ignore = [\"prompts\"]"),
        ("Number: ", "got ", "ignore = [\"prompts\", \"case\"]"),
    ] {
        let sandbox = class(&[
            ("ann.pep", program(prompt, words)),
            ("bo.pep", program("n? ", "Not ")),
        ]);
        sandbox.write("model.pep", program("n? ", "Got "));
        let spec = "reference = 'model.pep'\n[[case]]\ninput = '5'";
        sandbox.write("s.toml", spec);
        sandbox
            .run("grade s.toml c.zip")
            .shows(&format!("1 the output would pass with `{keys}`\n"));

        sandbox.write("s.toml", format!("{keys}\n{spec}"));
        sandbox.run("grade s.toml c.zip").shows("ann        1/1");
    }
}

#[test]
fn the_starter_gives_way_to_any_other_program() {
    let sandbox = class(&[
        ("ann/start.pep", IDLE),
        ("ann/mine.pep", RIGHT),
        ("bo/start.pep", IDLE),
    ]);
    sandbox.write("start.pep", IDLE.replace('\n', "\r\n"));
    sandbox.write("s.toml", format!("starter = 'start.pep'\n{SPEC}"));
    sandbox
        .run("grade s.toml c.zip")
        .exits(0)
        .shows("4/4")
        .shows("0/4");
}

/// Ann and Bo have one program, and Cy has that of Old, from an earlier class.
fn class_with_copies() -> Sandbox {
    let task = std::fs::read_dir(project("fixtures/similar"))
        .unwrap()
        .map(|it| it.unwrap().path());
    let task = task.filter(|path| path.is_dir()).min().unwrap();
    let mut solutions: Vec<_> = std::fs::read_dir(task)
        .unwrap()
        .map(|it| it.unwrap().path())
        .collect();
    solutions.retain(|path| path.extension().is_some_and(|it| it == "pep"));
    solutions.sort();

    let sandbox = Sandbox::new();
    for (student, solution) in [
        ("ann", 0),
        ("bo", 0),
        ("cy", 1),
        ("di", 2),
        ("ed", 3),
        ("fay", 4),
    ] {
        sandbox.write(
            &format!("class/{student}/a.pep"),
            text(&solutions[solution]),
        );
    }
    sandbox.write("old/old.pep", text(&solutions[1]));
    sandbox.write("s.toml", format!("max-steps = 99\n{SPEC}"));
    sandbox
}

fn pairs(sandbox: &Sandbox, more: &str) -> Vec<String> {
    let sheet = sandbox
        .run(&format!("grade s.toml class --similar - {more}"))
        .exits(0)
        .out;
    assert!(sheet.starts_with("student,other,share,lines,other_lines\n"));
    let rows = sheet.lines().skip(1);
    rows.map(|row| row.split(',').take(3).collect::<Vec<_>>().join(","))
        .collect()
}

#[test]
fn programs_that_look_alike_are_listed_but_not_for_the_starter() {
    let sandbox = class_with_copies();
    assert_eq!(pairs(&sandbox, ""), ["ann,bo,1"]);
    assert_eq!(
        pairs(&sandbox, "--earlier old"),
        ["ann,bo,1", "cy,earlier: old,1"]
    );

    sandbox.write("start.pep", sandbox.read("class/ann/a.pep"));
    sandbox.write(
        "s.toml",
        format!("starter = 'start.pep'\nmax-steps = 99\n{SPEC}"),
    );
    assert_eq!(pairs(&sandbox, "--earlier old"), ["cy,earlier: old,1"]);
}

/// A student's program is outlined from its grading, and an earlier one from its text.
#[test]
fn a_copy_is_found_whatever_the_grading_made_of_it() {
    let sandbox = class_with_copies();
    let program = sandbox.read("class/cy/a.pep");
    let with_size = format!("BR start\nsize: .EQUATE 5\nstart: DECO size,i\n{program}");
    sandbox.write("class/cy/a.pep", &with_size);
    sandbox.write("old/old.pep", &with_size);
    sandbox.write(
        "class/bo/a.pep",
        format!("LDWA\n{}", sandbox.read("class/ann/a.pep")),
    );

    for defines in ["[]", "['size=9']"] {
        sandbox.write(
            "s.toml",
            format!("defines = {defines}\nmax-steps = 99\n{SPEC}"),
        );
        assert_eq!(
            pairs(&sandbox, "--earlier old"),
            ["ann,bo,1", "cy,earlier: old,1"]
        );
    }
}

#[test]
fn likeness_changes_no_score_and_no_letter() {
    let sandbox = class_with_copies();
    let products = |more: &str| {
        let sheet = sandbox
            .run(&format!("grade s.toml class --csv - --feedback out {more}"))
            .out;
        [sheet, sandbox.read("out/ann_feedback.txt")]
    };
    assert_eq!(products(""), products("--similar pairs.csv"));

    class(&[("ann.pep", RIGHT), ("bo.pep", RIGHT)])
        .run("grade s.toml c.zip --similar pairs.csv")
        .shows("too small to tell");
}
