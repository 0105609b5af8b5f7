//! `pep9 grade --feedback`: what a student is told, and under which name.

use crate::class::{LUCKY, RIGHT, class};
use crate::sandbox::{Sandbox, project, text};

fn letter_to_ann(sandbox: &Sandbox) -> String {
    sandbox.run("grade s.toml class --feedback out").exits(0);
    sandbox.read("out/ann_feedback.txt")
}

#[test]
fn a_run_that_ends_in_the_teachers_system_is_placed_at_the_students_trap() {
    let sandbox = Sandbox::new();
    sandbox.write("model.pep", text(project("asm/os.pep")));
    sandbox.program("class/ann.pep", "NOP0 / l: DECO 1,i / BR l");
    sandbox.write(
        "s.toml",
        "os = 'model.pep'\nmax-steps = 1000\n[[case]]\noutput = '1'",
    );

    let letter = letter_to_ann(&sandbox);
    assert!(
        letter.contains("(line 2)") && letter.contains("l: DECO 1,i"),
        "{letter}"
    );
    assert!(!letter.contains("model.pep"), "{letter}");
}

#[test]
fn the_teachers_test_program_is_not_quoted_to_the_author_of_a_system() {
    let sandbox = Sandbox::new();
    let restarts = "doNOP0: LDWA 0,i\nSTWA savedPC,s\nRETTR";
    sandbox.write(
        "class/ann.pep",
        text(project("asm/os.pep")).replace("doNOP0:  RETTR", restarts),
    );
    sandbox.program("driver.pep", "secret: NOP0 / STOP");

    // The run ends in the system or in the test program, as the limit falls.
    let mut letters = Vec::new();
    for steps in 100..108 {
        let keys = format!("submission = 'os'\nprogram = 'driver.pep'\nmax-steps = {steps}");
        sandbox.write("s.toml", format!("{keys}\n[[case]]\noutput = ''"));
        letters.push(letter_to_ann(&sandbox));
    }
    let all = letters.concat();
    assert!(
        !all.contains("driver.pep") && !all.contains("secret"),
        "{all}"
    );
    assert!(all.contains("did not end under this operating system") && all.contains("ann.pep:"));
}

#[test]
fn feedback_answers_the_graded_file_and_the_rest_is_listed() {
    let sandbox = class(&[
        ("birchbo_12_902_a.pep", RIGHT),
        ("birchbo_12_903_report.pdf", "%PDF-"),
        ("roeann_11_text.html", ""),
    ]);
    sandbox
        .run("grade s.toml c.zip --feedback out")
        .shows("would ignore it:\n  roeann_11_feedback.txt\n");
    assert!(
        sandbox.has("out/birchbo_12_902_feedback.txt") && sandbox.has("out/roeann_11_feedback.txt")
    );
}

#[test]
fn earlier_feedback_that_is_left_over_is_listed() {
    let sandbox = class(&[("roeann_11_901_a.pep", LUCKY)]);
    sandbox.run("grade s.toml c.zip --feedback out").exits(0);
    sandbox.write("out/my_feedback.txt", "Notes to myself");
    sandbox.write("class/roeann_LATE_11_950_a-1.pep", RIGHT);

    let ran = sandbox.run("grade s.toml class --feedback out").exits(0);
    assert!(
        ran.out
            .ends_with("did not write:\n  roeann_11_901_feedback.txt\n"),
        "{}",
        ran.out
    );
    assert!(sandbox.has("out/my_feedback.txt"));
}

/// One report's file is a pipe, which holds the writing up until it is read.
#[cfg(unix)]
#[test]
fn ctrl_c_leaves_no_old_report_among_the_new() {
    use std::process::Stdio;

    let sandbox = class(&[
        ("ann.pep", RIGHT),
        ("bo.pep", RIGHT),
        ("cy.pep", RIGHT),
        ("di.pep", RIGHT),
    ]);
    sandbox.write("out/di_feedback.txt", "old");
    let pipes = ["out/bo_feedback.txt", "out/cy_feedback.txt"];
    assert!(
        sandbox
            .command("mkfifo")
            .args(pipes)
            .status()
            .unwrap()
            .success()
    );

    let mut command = sandbox.command(crate::sandbox::PEP9);
    command
        .args("grade s.toml c.zip --feedback out".split(' '))
        .stdout(Stdio::null());
    let mut child = command.spawn().unwrap();
    assert!(sandbox.read(pipes[0]).contains("4/4"));

    let interrupt = format!("kill -INT {}", child.id());
    assert!(
        sandbox
            .command("sh")
            .args(["-c", &interrupt])
            .status()
            .unwrap()
            .success()
    );
    // Opened both ways, a pipe waits for nobody.
    let mut options = std::fs::File::options();
    let _reader = options
        .read(true)
        .write(true)
        .open(sandbox.path(pipes[1]))
        .unwrap();

    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(sandbox.read("out/di_feedback.txt").contains("4/4"));
    assert_eq!(std::fs::read_dir(sandbox.path("out")).unwrap().count(), 4);
}
