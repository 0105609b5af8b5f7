//! `pep9 test --transcript`: the report that a student hands in.

use crate::sandbox::Sandbox;

/// Counts down from the number that it reads. Its complaint about a negative one is never tried.
const COUNTDOWN: &str = "main: STRO ask,d / DECI n,d / BRLT bad / LDWX n,d \
    / again: STWX n,d / DECO n,d / LDBA '\\n',i / STBA charOut,d / SUBX 1,i / BRGT again / STOP \
    / bad: HEXO n,d / STOP / ask: .ASCII \"From: \\x00\" / n: .BLOCK 2";

fn with_spec(spec: &str) -> Sandbox {
    let sandbox = Sandbox::with(COUNTDOWN);
    sandbox.write("p.toml", format!("program = 'p.pep'\n{spec}"));
    sandbox
}

#[test]
fn a_transcript_has_the_listing_each_run_and_the_lines_that_never_ran() {
    let sandbox = with_spec(
        "[[case]]\nname = 'two'\ninput = '2'\noutput = \"From: 2\\n1\\n\"\n\
         [[case]]\nname = 'zero'\ninput = '0'\noutput = 'From: '\n\
         [[check]]\nname = 'has a loop'\nuses = ['BRGT']",
    );

    // The second run replaces the first one's report.
    for _ in 0..2 {
        let ran = sandbox.run("test p.toml --transcript report.txt");
        ran.exits(1).shows("2 of 3 items passed");
    }
    insta::assert_snapshot!(sandbox.read("report.txt"));
}

#[test]
fn a_long_run_keeps_its_start_and_its_end() {
    let sandbox = with_spec("[[case]]\ninput = '1000'\nmatch = 'contains'\noutput = '1'");

    let ran = sandbox.run("test p.toml p.pep --transcript -").exits(0);
    ran.shows("| From: 1000\n| 1000\n| 999\n")
        .shows("| 882\n| [841 lines left out]\n| 40\n")
        .shows("| 2\n| 1\n\nLines that no run reached");
}

#[test]
fn a_transcript_needs_one_program_that_assembles_and_never_replaces_it() {
    let sandbox = with_spec("[[case]]\noutput = ''");
    sandbox.write("bad.pep", "LDWA\n.END");

    let ran = sandbox.run("test p.toml p.pep bad.pep --transcript r.txt");
    ran.exits(2).says("takes one program");
    let ran = sandbox.run("test p.toml bad.pep --transcript r.txt");
    ran.exits(1).says("until the program assembles");
    assert!(!sandbox.has("r.txt"));

    let source = sandbox.read("p.pep");
    assert_ne!(sandbox.run("test p.toml --transcript p.pep").code, 0);
    assert_eq!(sandbox.read("p.pep"), source);
}

#[test]
fn a_large_array_takes_two_rows_of_the_listing() {
    let sandbox = Sandbox::with("STOP / table: .BLOCK 3001 / last: .WORD 0xFACE");
    sandbox.write("p.toml", "[[case]]\noutput = ''");

    let ran = sandbox.run("test p.toml p.pep --transcript -").exits(0);
    ran.shows("\n      [2998 more bytes]\n0BBA  FACE");
}

#[test]
fn a_report_of_machine_language_has_the_bytes_before_their_meaning() {
    let sandbox = Sandbox::new();
    sandbox.write("p.pepo", "38 00 07 00 zz");
    sandbox.write("p.toml", "[[case]]\noutput = '7'");

    let ran = sandbox.run("test p.toml p.pepo --transcript -").exits(0);
    ran.shows("38 00 07 00 zz\n\n").shows("DECO");
}

#[test]
fn a_report_ends_with_the_operating_system_that_the_tests_ran_on() {
    let sandbox = Sandbox::with("NOP0 / STOP");
    sandbox.write("os.pep", sandbox.run("example os").out);
    sandbox.write("p.toml", "os = 'os.pep'\n[[case]]\noutput = ''");

    let ran = sandbox.run("test p.toml p.pep --transcript -").exits(0);
    let (_, system) = ran
        .out
        .split_once("Listing of the operating system")
        .unwrap();
    assert!(system.contains("doNOP0:"), "{system}");
}
