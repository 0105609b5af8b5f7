//! `pep9 grade`: which of a student's files and attempts is the program.

use crate::class::{IDLE, LUCKY, RIGHT, SPEC, class};
use crate::sandbox::Ran;

const EARLIER: &str = "31-7 - Ann Roe - Sep 7, 2025 516 PM";
const LATER: &str = "31-7 - Ann Roe - Sep 8, 2025 516 PM";

fn graded(members: &[(&str, &str)]) -> Ran {
    class(members).run("grade s.toml c.zip")
}

fn receipt(field: &str) -> String {
    format!("Name: Ann Roe (aroe)\r\n\r\nSubmission Field:\r\n{field}\r\n\r\nComments:\r\nNone\r\n")
}

#[test]
fn a_program_that_passes_nothing_may_be_only_the_starter() {
    let rtf = format!("{{\\rtf1 {}}}", RIGHT.replace('\n', "\\par "));
    let html = RIGHT.replace('\n', "<br>").replace(' ', "&nbsp;");
    let starter = ("Ann_1_assignsubmission_file/starter.pep", IDLE);
    for (name, text) in [
        ("file/twice.rtf", rtf.as_str()),
        ("file/twice", RIGHT),
        ("file/twice.docx", "PK"),
        ("file/twice.pepo", "38 00 08 00 zz"),
        ("onlinetext/onlinetext.html", &html),
    ] {
        let rival = format!("Ann_1_assignsubmission_{name}");
        let (_, shown) = name.split_once('/').unwrap();
        graded(&[starter, (&rival, text)]).exits(1).shows(&format!(
            "starter.pep passes no case, and the work may be in {shown}"
        ));
        graded(&[(starter.0, LUCKY), (&rival, text)])
            .exits(0)
            .shows("1/4  .F\n");
    }

    let excuse = ("Ann_1_assignsubmission_file/notes.md", "I had to stop.");
    graded(&[starter, excuse]).exits(0).shows("0/4");
}

#[test]
fn the_latest_upload_that_holds_a_program_counts() {
    let program = format!("{EARLIER}/a.pep");
    let with_later =
        |name: &str, text: &str| graded(&[(&program, RIGHT), (&format!("{LATER}/{name}"), text)]);
    let note = "4/4  ..     attempt 1 of 2 (2025-09-07 17:16) is the latest that holds a program";

    with_later("report.pdf", "%PDF-").exits(0).shows(note);
    let readme = "To double, I use\nLDWA n,d\nASLA\nSTWA n,d\n";
    with_later("README.txt", readme).exits(0).shows(note);
    with_later("a.txt", LUCKY).exits(0).shows("1/4");
    with_later("a.asm", LUCKY)
        .exits(1)
        .shows("the work may be in the later a.asm");

    graded(&[
        ("ann/a.pep", RIGHT),
        ("ann/README.txt", readme),
        ("bo.txt", readme),
    ])
    .exits(0)
    .shows("4/4")
    .shows("does not assemble");
}

#[test]
fn a_name_that_canvas_gave_a_uuid_is_still_the_one_asked_for() {
    let sandbox = class(&[
        ("roeann_11_900_twice.pep", LUCKY),
        (
            "roeann_11_901_twice-3f2b8c1e-7a4d-4e6f-9b10-5c2d8e7f6a01.pep",
            RIGHT,
        ),
    ]);
    sandbox.write("s.toml", format!("file = 'twice.pep'\n{SPEC}"));
    sandbox.run("grade s.toml c.zip").exits(0).shows("4/4");
}

#[test]
fn brightspaces_dates_are_put_in_order_unless_they_are_ambiguous() {
    let with_dates = |earlier: &str, later: &str| {
        let [earlier, later] = [earlier, later].map(|it| format!("31-7 - Ann Roe - {it}/a.pep"));
        graded(&[(&earlier, LUCKY), (&later, RIGHT)])
    };
    for (earlier, later) in [
        ("7 September, 2025 516 PM", "12 September, 2025 905 AM"),
        ("7 September 2025 916", "7 September 2025 1716"),
        ("Sep 7, 2025 1716", "Oct 1, 2025 005"),
        ("2025-09-07 1716", "2025-09-12 0905"),
        ("Sept. 7, 2025 1205 a.m.", "Sept. 7, 2025 105 a.m."),
    ] {
        with_dates(earlier, later)
            .exits(0)
            .shows("4/4  ..     the latest of 2 attempts");
    }
    with_dates("7-9-2025 1716", "8-9-2025 1716")
        .exits(1)
        .shows("order is not known");
}

#[test]
fn a_blackboard_receipt_may_hold_a_text_entry() {
    let name = "Lab_aroe_attempt_2025-09-07-17-16-00.txt";
    graded(&[(name, &receipt(RIGHT))]).shows(&format!(
        "a text entry or a link, not a file: it is in {name}"
    ));
    let stock = receipt("There is no student submission text data for this assignment.");
    graded(&[(name, &stock)]).shows("no file was handed in");

    let earlier = ("Lab_aroe_attempt_2025-09-06-17-16-00_a.pep", RIGHT);
    graded(&[earlier, (name, &receipt("Sorry that it is late"))])
        .exits(0)
        .shows("4/4  ..     attempt 1 of 2");
    graded(&[earlier, (name, &receipt(RIGHT))])
        .exits(1)
        .shows("may be in the later");
}
