//! `pep9 grade`: a score reaches its own student, or nobody.

use crate::class::{LUCKY, RIGHT, assert_rows, class};
use crate::gradebook::fill;
use crate::sandbox::Ran;

fn brightspace(name: &str) -> String {
    format!("31-7 - {name} - Sep 7, 2025 516 PM/a.pep")
}

/// Fills the last column of `export`, and checks what each row has there.
#[track_caller]
fn assert_scores(members: &[(&str, &str)], export: &str, expected: &[&str]) -> Ran {
    let sandbox = class(members);
    let ran = fill(&sandbox, export, "Lab", &[]);
    assert!(ran.code <= 1, "{}", ran.err);

    let filled = sandbox.read("f.csv");
    let scores = filled
        .lines()
        .skip(1)
        .map(|row| row.rsplit(',').next().unwrap());
    assert_eq!(scores.collect::<Vec<_>>(), expected, "{}", ran.out);
    ran
}

#[test]
fn a_first_word_is_a_user_name_only_if_the_rest_is_that_rows_name() {
    let collins = brightspace("Ann Marie Collins");
    let members = [(collins.as_str(), RIGHT)];
    let export = "Username,Last Name,First Name,Lab\n#amc,Collins,Ann Marie,\n#ann,Lin,Ann,\n";
    assert_scores(&members, export, &["4", ""]).exits(0);

    let both_fit = export.replace("Lin,Ann", "Collins,Marie");
    assert_scores(&members, &both_fit, &["", ""])
        .exits(1)
        .shows("in doubt: line 3");
    assert_scores(&members, "Username,Lab\n#amc,\n#ann,\n", &["", ""])
        .exits(1)
        .shows("export the gradebook with both");
}

#[test]
fn with_no_user_names_the_whole_name_is_tried_too() {
    let roe = brightspace("ann marie Roe");
    let members = [(roe.as_str(), RIGHT)];
    assert_scores(
        &members,
        "Last Name,First Name,Lab\nRoe,ann marie,\nRoe,Marie,\n",
        &["", ""],
    );
    assert_scores(&members, "Last Name,First Name,Lab\nRoe,Marie,\n", &[""]);
    assert_scores(
        &members,
        "Last Name,First Name,Lab\nRoe,ann marie,\n",
        &["4"],
    );

    let with_user = brightspace("mroe Marie Roe");
    assert_scores(
        &[(&with_user, RIGHT)],
        "Last Name,First Name,Lab\nRoe,Marie,\n",
        &["4"],
    );
}

#[test]
fn two_names_under_one_id_are_not_attempts() {
    let members = [
        ("31-7 - Ann Roe - Sep 7, 2025 516 PM/a.pep", RIGHT),
        ("31-7 - Bo Birch - Sep 8, 2025 516 PM/a.pep", LUCKY),
    ];
    assert_scores(
        &members,
        "Last Name,First Name,Lab\nRoe,Ann,\nBirch,Bo,\n",
        &["4", "1"],
    )
    .shows("another name has the id 31 too");
}

#[test]
fn a_moodle_groups_id_is_no_participants() {
    let export = "Identifier,Full name,Group,Lab\nParticipant 12,Ann Roe,Team B,\n\
        Participant 40,Bo Birch,Team A,\nParticipant 41,Cy Cedar,Team A,\n";
    let scores = |top: &str, export: &str, expected: [&str; 3]| {
        let path = format!("{top}_assignsubmission_file/a.pep");
        assert_scores(&[(&path, RIGHT)], export, &expected)
    };

    scores("Team A_12", export, ["", "4", "4"])
        .exits(0)
        .shows("found by group");
    scores(
        "Team A_12",
        &export.replace("Full name,Group", "Nom complet,Groupe"),
        ["", "4", "4"],
    );
    scores("Team C_12", export, ["", "", ""])
        .exits(1)
        .shows("has another name");
    scores("Participant_12", export, ["4", "", ""]);
    scores("Team A-Bo Birch_40", export, ["", "4", ""]);
    scores("Roe Ann_12", export, ["4", "", ""]);
}

#[test]
fn a_number_in_a_canvas_groups_name_is_no_user() {
    let team = ("team_1_11_901_a.pep", RIGHT);
    let export = "Student,ID,Lab\n\"Roe, Ann\",11,\n\"Ash, Al\",1,\n\"Birch, Bo\",12,\n";
    assert_scores(&[team], export, &["", "", ""])
        .exits(1)
        .shows("1 or 11");
    assert_scores(&[team], &export.replace(",1,", ",2,"), &["4", "", ""]);
    assert_scores(&[team], &export.replace(",11,", ",2,"), &["", "", ""]);
    assert_scores(
        &[team, ("birchbo_12_902_a.pep", LUCKY)],
        export,
        &["4", "", "1"],
    );
    assert_scores(
        &[team, ("team_2_12_902_a.pep", LUCKY)],
        export,
        &["4", "", "1"],
    );

    let numbered_file = [("roeann_11_901_3_a.pep", RIGHT)];
    assert_rows(
        &class(&numbered_file),
        "c.zip",
        &["11,roeann,,3_a.pep,4,4,1,3,"],
    );
    assert_scores(
        &numbered_file,
        &export.replace(",1,", ",901,"),
        &["4", "", ""],
    );
}

#[test]
fn a_courses_number_is_no_canvas_id() {
    let sandbox = class(&[
        ("cs_230_1001_twice.pep", LUCKY),
        ("cs_230_1002_twice.pep", LUCKY),
        ("cs_230_1003_twice.pep", RIGHT),
    ]);
    sandbox
        .run("grade s.toml c.zip")
        .shows("graded 3 of 3")
        .shows("cs_230_1001_twice    1/4");
}

#[test]
fn a_teachers_copy_puts_only_its_own_student_in_doubt() {
    let members = [
        ("roeann_11_901_a.pep", RIGHT),
        ("cedarcy_13_903_a.pep", RIGHT),
        ("old_cedarcy_13_903_a.pep", LUCKY),
    ];
    assert_scores(
        &members,
        "Student,ID,Lab\n\"Roe, Ann\",11,\n\"Cedar, Cy\",13,\n",
        &["4", ""],
    )
    .exits(1)
    .shows("several names in front: cedarcy, old_cedarcy");
}

#[test]
fn a_blackboard_name_with_no_receipt_may_be_either_of_two_users() {
    let ann = ("Lab_1_ann_attempt_2025-09-07-10-00-00_a.pep", RIGHT);
    let bo = ("Lab_1_bo_attempt_2025-09-07-10-00-00_a.pep", LUCKY);
    let export = "Username,Lab\nann,\n1_ann,\nbo,\n";
    assert_scores(&[ann], export, &["", "", ""]);
    assert_scores(&[ann, bo], export, &["4", "", "1"]);
}
