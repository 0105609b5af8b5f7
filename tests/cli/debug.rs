use crate::sandbox::{Ran, Sandbox};

/// Adds up 1 to n by recursion.
const SUM: &str = "\
         BR      main
total:   .BLOCK  2           ;#2d
sum:     .EQUATE 4           ;#2d
n:       .EQUATE 2           ;#2d
add:     LDWA    n,s
         BREQ    give
         SUBA    1,i
         STWA    -4,s
         SUBSP   4,i         ;push #sum #n
         CALL    add
         ADDSP   4,i         ;pop #n #sum
         LDWA    -2,s
         ADDA    n,s
give:    STWA    sum,s
         RET
main:    DECI    -4,s
         SUBSP   4,i         ;push #sum #n
         CALL    add
         ADDSP   4,i         ;pop #n #sum
         LDWA    -2,s
         STWA    total,d
         DECO    total,d
         STOP";

/// Runs commands that are separated by `; `.
fn debug(sandbox: &Sandbox, arguments: &str, commands: &str, input: &str) -> Ran {
    sandbox.write("script", commands.replace("; ", "\n"));
    sandbox.feed(&format!("debug {arguments} -x script"), input)
}

fn session(program: &str, commands: &str) -> Ran {
    debug(&Sandbox::with(program), "p.pep", commands, "3\n")
}

#[test]
fn next_and_finish_are_right_under_recursion() {
    let commands = "break 10 if n == 3; c; delete 1; bt; next; p 2,s; reverse-next; step; frame; finish; until give; print n; c";
    insta::assert_snapshot!(session(SUM, commands).exits(0).out);
}

#[test]
fn a_name_means_the_running_frames_cell_while_its_namesake_is_pushed() {
    // On the recursive CALL, and after it has returned.
    session(SUM, "break 10; c; p n").shows("p n\nn = 3 ");
    session(SUM, "break 11; c; p n").shows("p n\nn = 1 ");
    session(SUM, "break 10; c; frame 0").shows("0,s  n (pushed)   2");
    // The main program has no `n` of its own.
    session(SUM, "break 18; c; p n").shows("p n\nn = 3 ");
}

#[test]
fn a_stop_at_an_overwritten_instruction_says_what_memory_holds() {
    session(
        "LDBA 0x70,i / STBA sum,d / sum: ADDA 4,i / STOP",
        "check off; step 2",
    )
    .shows("overwritten: memory holds SUBA");
}

#[test]
fn going_back_undoes_output_and_input() {
    let commands = "c; output; watch total; rc; output; p total; b add; info breakpoints; rc; p n; delete; rc; rs; c; restart; c";
    insta::assert_snapshot!(session(SUM, commands).exits(0).out);
}

#[test]
fn set_changes_the_future_and_going_back_undoes_it() {
    session(SUM, "until add; set n = 100; step 2; rs; c; p total").shows("total = 5050 (0x13BA)");
    session(SUM, "b add; c; set n = 100; step 2; rc; p n").shows("p n\nn = 100 ");
    session(SUM, "until add; set n = 100; rs; c; p total").shows("total = 6 (0x0006)");
    session(
        "SUBSP 2,i / DECO 0,s",
        "s; set *$sp = 5; set $c = 1; c; p $c",
    )
    .shows("\n5\nHalted")
    .shows("$c = 1 ");
}

#[test]
fn values_are_shown_by_their_tags() {
    let program = "SUBSP 9,i ;#row #box / LDWA 7,i / STWA row,s / STWA 7,s / STOP / tag: .EQUATE 0 ;#1c / size: .EQUATE 1 ;#2h / \
        box: .EQUATE 0 ;#tag #size / row: .EQUATE 3 ;#2d3a / crate: .BLOCK 3 ;#tag #size / plain: .WORD -2 / .WORD 9 / \
        note: .ASCII \"hi\\n\\x00\" / LIMIT: .EQUATE 10";
    let commands = "p row; c; frame; globals; p row; p row[1 + 1]; p box; p crate.tag; p &crate.size; p plain; p plain[1]; p note; \
        p *&plain; p 2 + LIMIT * -3; p plain == 0xFFFE && 'a' < 98; p $sp; display row[0]; rs 3; registers; x note 4; x charIn 2; \
        list 2; disassemble *0 3";
    insta::assert_snapshot!(session(program, commands).exits(0).out);
}

#[test]
fn the_heap_is_drawn_and_followed() {
    let sandbox = Sandbox::copying("fixtures/sound/heap.pep");
    insta::assert_snapshot!(
        debug(
            &sandbox,
            "p.pep",
            "until done; heap; p chain->link->load",
            ""
        )
        .exits(0)
        .out
    );
}

#[test]
fn bad_commands_are_explained_and_the_script_goes_on() {
    let commands = "stpe; re; print; print totl; print 1 +; print 1/0; p $q; break total; break 999; delete 7; step x; set 1 = 2; \
        finish now; help nothing; print 1";
    insta::assert_snapshot!(session(SUM, commands).exits(2).out);
    session(SUM, "finish; c; step; quit; nonsense").exits(0);
}

#[test]
fn a_finding_stops_the_run_unless_checks_are_off() {
    let program = "SUBSP 2,i / DECO 0,s / DECO 1,i / STOP";
    let stopped = session(program, "c; rs")
        .shows("warning[uninitialized-read]")
        .shows("Stepped back in (program) at p.pep:2");
    assert!(!stopped.out.contains("Halted"));
    assert!(
        !session(program, "check off; c")
            .shows("Halted")
            .out
            .contains("warning")
    );
}

#[test]
fn a_fault_can_be_stepped_back_from() {
    debug(&Sandbox::with(SUM), "p.pep", "c; rs; output", "x\n")
        .shows("Faulted")
        .shows("p.pep:16 (step 1)")
        .shows("Nothing has been printed");
}

#[test]
fn step_enters_a_trap_handler_and_next_passes_over_it() {
    let sandbox = Sandbox::with("SUBSP 2,i / DECO 7,i / STOP");
    sandbox.write("os.pep", include_str!("../../asm/os.pep"));
    let run = |commands: &str| debug(&sandbox, "p.pep --os os.pep", commands, "").exits(0);
    run("s 2; bt; frame")
        .shows("#0  trap at os.pep")
        .shows("#1  (program) at p.pep:2")
        .shows("(opcode)");
    run("s; n; rn")
        .shows("7\nStepped in (program) at p.pep:3")
        .shows("Stepped back in (program) at p.pep:2");
}

#[test]
fn object_code_is_shown_disassembled() {
    let sandbox = Sandbox::with(SUM);
    sandbox.run("asm p.pep");
    debug(&sandbox, "p.pepo", "break *5; c; bt; list", "3\n")
        .exits(0)
        .shows("#0  sub0005")
        .shows("LDWA    2,s");
}

#[test]
fn a_whole_fifteen_disc_run_can_be_rewound() {
    let sandbox = Sandbox::copying("asm/hanoi.pep");
    let commands = "c; p moves; break moveDisc if moves == 1; rc; p moves; rc";
    debug(&sandbox, "p.pep", commands, "15 1 3 y 0\n")
        .shows("moves = 32767")
        .shows("moves = 1 ")
        .shows("the start of the program");
}

#[test]
fn history_reaches_back_ten_million_steps_and_says_where_it_ends() {
    let ran = debug(
        &Sandbox::with("spin: BR spin"),
        "p.pep --max-steps 14000000",
        "c; rs 10000000; rc",
        "",
    );
    ran.shows("Step limit")
        .shows("Stepped back in (program) at p.pep:1 (step 4000000)")
        .shows("no longer kept");
}

#[test]
fn commands_from_a_pipe_share_it_with_the_input_and_an_empty_line_repeats() {
    Sandbox::with(SUM)
        .feed("debug p.pep", "bogus\nstep\n\n4\nc\n")
        .exits(0)
        .shows("input> 4")
        .shows("\n10\nHalted");
}

#[test]
fn output_that_is_no_longer_kept_is_not_said_to_be_nothing() {
    let sandbox = Sandbox::with(
        "LDWX 0,i / more: STRO t,d / ADDX 1,i / CPWX 900,i / BRNE wait / STOP / wait: \
        LDWA 200,i / spin: SUBA 1,i / BRNE spin / BR more / t: .ASCII \"_\\x00\""
            .replace('_', &"x".repeat(7000))
            .as_str(),
    );
    let out = debug(&sandbox, "p.pep", "c; rs 200000; output; rc; output", "").out;
    assert!(
        out.contains("are no longer kept") && out.matches("Nothing has been printed").count() == 1
    );
}

#[test]
fn an_equate_is_shown_as_the_cell_that_the_instructions_use() {
    let untagged = "SUBSP 4,i / LDWA 99,i / STWA sum,s / STOP / sum: .EQUATE 2";
    session(
        untagged,
        "p sum; c; p sum; p sum,s; p *($sp + sum); p -2,s; frame",
    )
    .shows("sum = 2 (0x0002), the value of the .EQUATE")
    .shows("sum = 99 (0x0063), the stack cell at 2,s")
    .shows("sum,s = 99")
    .shows("sum) = 99")
    .shows("-2,s = 0")
    .shows("2,s  sum          99");
    let at_odds =
        "SUBSP 4,i ;#a #b / LDWA 7,i / STWA a,s / STOP / a: .EQUATE 0 ;#2d / b: .EQUATE 0 ;#2d";
    session(at_odds, "c; p a")
        .shows("a = 7 (0x0007), the cell at 0,s")
        .shows("tags disagree");
}

#[test]
fn addresses_bytes_and_whole_structs_can_be_seen() {
    session(SUM, "addresses on; list 5; x FC16 2; x 0005 1; set byte 4 = 7; p total; set *(char*)3 = 1; p total")
        .exits(0)
        .shows("0005 C30002  add:")
        .shows("FC16  00")
        .shows("0005  C3")
        .shows("total = 7 ")
        .shows("total = 263 ");
    debug(
        &Sandbox::copying("fixtures/sound/heap.pep"),
        "p.pep",
        "until done; p *chain",
        "",
    )
    .shows("*chain = {load = 1, link = 0x0055}");
    let sandbox = Sandbox::with("LDWA charOut,i / STOP");
    sandbox.run("asm p.pep");
    debug(&sandbox, "p.pepo", "list; s", "")
        .shows("0000 C0FC16")
        .shows("0xFC16,i")
        .shows("A 0 -> 0xFC16");
}

#[test]
fn the_debugger_and_the_checks_agree_on_the_heap() {
    let program = "LDWA 4,i / CALL malloc / STWA 0,x / STOP / malloc: LDWX top,d / ADDA top,d / \
        STWA top,d / RET / top: .ADDRSS pool / heap: .BLOCK 2 / pool: .BLOCK 1";
    assert!(
        !session(program, "c; heap")
            .shows("4 bytes from p.pep:2\n    0x0018")
            .out
            .contains("warning")
    );
}

#[test]
fn many_steps_back_over_calls_are_so_many_single_ones() {
    let position = |commands: &str| {
        session(SUM, commands)
            .out
            .rsplit_once("Stepped back")
            .unwrap()
            .1
            .lines()
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(
        position("c; rn 7"),
        position("c; rn; rn; rn; rn; rn; rn; rn")
    );
    assert_eq!(
        position("until give; rn 5"),
        position("until give; rn; rn; rn; rn; rn")
    );
}
