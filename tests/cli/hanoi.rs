use crate::sandbox::{Sandbox, bytes, cases, text};

const HANOI: &str = include_str!("../../asm/hanoi.pep");

#[test]
fn the_assignments_example_runs_match_exactly() {
    for input in cases("fixtures/hanoi", ".in", 7) {
        let layout = input
            .file_name()
            .unwrap()
            .to_str()
            .unwrap()
            .split('-')
            .next()
            .unwrap();
        for options in ["", "--quirks", "--check"] {
            let ran = Sandbox::new()
                .feed(
                    &format!("hanoi --echo-input --layout {layout} {options}"),
                    bytes(&input),
                )
                .exits(0);
            assert_eq!(
                (ran.out, ran.err),
                (text(input.with_extension("txt")), String::new())
            );
        }
    }
}

#[test]
fn bad_answers_are_explained_and_asked_again() {
    let typed = "16 1 2\n65539\n-1\n2x\n\n \t2 \r\n0\n1\n1\n4\n3\nye\nnoo\nYES\n1.5\n65537\n";
    insta::assert_snapshot!(
        Sandbox::new()
            .feed("hanoi --echo-input", typed)
            .exits(0)
            .out
    );
}

#[test]
fn the_end_of_the_input_stops_it_at_any_question() {
    for typed in [
        "",
        "3",
        "3 1\n",
        "3 1 3 ",
        "3 1 3 y",
        "3 1 x",
        "3\0 1 3 y 0",
    ] {
        let out = Sandbox::new().feed("hanoi", typed).exits(0).out;
        assert!(out.ends_with(": \nNo more input.\n"), "{typed:?}: {out}");
    }
}

#[test]
fn solve_handles_the_legends_64_discs() {
    let sandbox = Sandbox::new();
    let discs = |range: std::ops::RangeInclusive<u32>| {
        range
            .rev()
            .map(|disc| format!(" {disc}"))
            .collect::<String>()
    };
    let after = |moves: u128| {
        sandbox
            .run(&format!(
                "hanoi solve --discs 64 --layout horizontal --after {moves}"
            ))
            .exits(0)
    };
    after(1 << 63).shows(&format!("Rod: 1\nRod: 2{}\nRod: 3 64\n", discs(1..=63)));
    after(u64::MAX.into()).shows(&format!("Rod: 3{}\n", discs(1..=64)));
    assert_eq!(after(1 << 64).out, "Total moves: 18446744073709551615\n");
    for bad in ["--discs 65", "--discs 2 --to 1", "--discs 2 --from 0"] {
        sandbox.run(&format!("hanoi solve {bad}")).exits(2);
    }
}

#[test]
fn the_game_can_be_won_lost_watched_and_left() {
    let play = |typed: &str| Sandbox::new().feed("hanoi play", typed).exits(0);
    insta::assert_snapshot!(
        play("7\n2\nmaybe\nplay\n1 2\n0 0\n0 3\nhint\n01\n0 1\n0,2\n1->2\n").out
    );
    let lost = play("2\np\n02\n21\n10\n").shows("lost").out;
    assert_eq!(lost.matches(" moved from ").count(), 3 + 3);
    assert_eq!(play("3\ns\n").out.matches(" moved from ").count(), 7);
    for typed in ["", "2\n", "2\np\n", "2\np\nquit\n01\n"] {
        assert!(!play(typed).shows("Goodbye").out.contains("moved"));
    }
}

#[test]
fn the_embedded_program_agrees_with_the_reference() {
    Sandbox::new()
        .run("hanoi verify")
        .exits(0)
        .shows("1056 cases");
}

fn verify_with(old: &str, new: &str, options: &str) -> crate::sandbox::Ran {
    assert_eq!(HANOI.matches(old).count(), 1, "{old}");
    let sandbox = Sandbox::new();
    sandbox.write("p.pep", HANOI.replace(old, &new.replace(" / ", "\n")));
    sandbox.run(&format!("hanoi verify p.pep {options}"))
}

#[test]
fn a_fault_for_one_rod_pair_is_caught() {
    let planted =
        "LDWA source,d / SUBA dest,d / CPWA 2,i / BRNE fine / STWA dest,d / fine: CALL solve";
    insta::assert_snapshot!(verify_with("CALL    solve", planted, "").exits(1).out);
}

#[test]
fn rods_shown_a_move_late_are_caught() {
    verify_with("STWA    showAt,d", "ADDA 1,i / STWA showAt,d", "")
        .exits(1)
        .shows("input 1 1 2 n 0\n")
        .shows("After move 1");
}

#[test]
fn a_fault_at_fifteen_discs_only_is_caught() {
    verify_with(
        "todoN:   .BLOCK  58          ;#2d29a",
        "todoN: .BLOCK 56",
        "",
    )
    .exits(1)
    .shows("input 15 1 2 n 0\n");
}

#[test]
fn a_crash_a_loop_and_an_early_stop_are_failures() {
    verify_with("CALL    solve", "spin: BR spin", "")
        .exits(1)
        .shows("step limit")
        .shows("p.pep:63");
    verify_with("CALL    solve", "DECI moves,d", "")
        .exits(1)
        .shows("DECI")
        .shows("p.pep:63");
    verify_with("CALL    askYesNo", "STOP", "")
        .exits(1)
        .shows("3 answers");
}

#[test]
fn spacing_and_layout_are_free_unless_exact() {
    let verify = |options: &str| verify_with("\"Total moves: ", "\"\\nTotal  moves:\\t", options);
    verify("-D vertical=0").exits(0);
    verify("--exact").exits(1);
}

#[test]
fn the_wrong_line_is_named_in_the_students_own_layout() {
    let short = |options: &str| {
        verify_with(
            "txtRods: ",
            "txtRods: .ASCII \"Rod 1\\n\\x00\" / old: ",
            options,
        )
        .exits(1)
    };
    short("")
        .shows("line 3 after")
        .shows("actual:   \"Rod 1\\n\"");
    verify_with(
        "drawFlat:SUBSP",
        "drawFlat: STRO one,d / RET / one: .ASCII \"Rod: 1\\nRod: 2\\nRod: 3\\n\\x00\" / old: SUBSP",
        "-D vertical=0",
    )
    .exits(1)
    .shows("line 3 after")
    .shows("expected: \"Rod: 2 1\\n\"\n  actual:   \"Rod: 2\\n\"");
    verify_with(
        "STRO    txtTotal,d",
        "STRO txtTotal,d / DECO moves,d / STOP",
        "--exact",
    )
    .exits(1)
    .shows("line 1 after")
    .shows("actual:   \"Total moves: 1\"");
    verify_with("STRO    txtTotal,d", "STRO txtTotal,d / DECO RODS,d", "")
        .exits(1)
        .shows("constant-as-address");
}

#[test]
fn the_game_has_undo_and_a_lost_one_is_not_called_solved() {
    let play = |typed: &str| Sandbox::new().feed("hanoi play", typed).exits(0);
    play("2\np\nundo\n02\nundo\n01\n02\n12\n")
        .shows("no move to undo")
        .shows("solved it in 3 moves");
    assert!(!play("1\np\n01\n").shows("lost").out.contains("Solved"));
}
