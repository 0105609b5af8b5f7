//! `pep9 grade`: finding each student's program, and what is handed back.

use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;

use crate::sandbox::{Sandbox, bytes};

pub const RIGHT: &str = "DECI n,d\nLDWA n,d\nASLA\nSTWA n,d\nDECO n,d\nSTOP\nn: .BLOCK 2\n.END\n";
/// Passes the first case only.
pub const LUCKY: &str = "DECO 8,i\nSTOP\n.END\n";
pub const IDLE: &str = "STOP\n.END\n";
pub const SPEC: &str = "[[case]]\nname = 'small'\ninput = '4'\noutput = '8'\n\
    [[case]]\nname = 'secret'\ninput = '1234'\noutput = '2468'\npoints = 3\nhidden = true\n";

pub fn zipped(members: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Holds `s.toml` and `c.zip`.
pub fn class(members: &[(&str, impl AsRef<[u8]>)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", SPEC);
    sandbox.write("c.zip", zipped(members));
    sandbox
}

/// The rows of a sheet as far as `note`. The later cells must hold no comma.
pub fn rows_to_note(sheet: &str) -> Vec<&str> {
    let header = sheet.lines().next().unwrap_or_default();
    let later_columns = header.rsplit(',').take_while(|it| *it != "note").count();
    let rows = sheet.lines().skip(1);
    rows.map(|row| row.rsplitn(later_columns + 1, ',').last().unwrap())
        .collect()
}

#[track_caller]
pub fn assert_rows(sandbox: &Sandbox, arguments: &str, expected: &[&str]) {
    let ran = sandbox.run(&format!("grade s.toml {arguments} --csv -"));
    assert_eq!(rows_to_note(&ran.out), expected, "{}", ran.err);
}

#[test]
fn every_student_of_a_canvas_download_has_one_row() {
    let inner = zipped(&[
        ("lab/a.PEP", RIGHT),
        ("__MACOSX/lab/._a.PEP", "x"),
        ("lab/.git/b.pep", LUCKY),
    ]);
    let nested = zipped(&[("more.zip", &inner)]);
    let members: [(&str, &[u8]); 13] = [
        ("a_1_10_a.pep", RIGHT.as_bytes()),
        ("a_1_11_notes.txt", b"It doubles a number."),
        ("b_LATE_2_20_b.pep.txt", LUCKY.as_bytes()),
        ("c_3_30_c.zip", &inner),
        ("d_4_text.html", b"<p>STOP</p>"),
        ("e_5_50_one.pep", RIGHT.as_bytes()),
        ("e_5_51_two.txt", LUCKY.as_bytes()),
        ("f_6_99_f.pep", LUCKY.as_bytes()),
        ("f_6_100_f-1.pep", RIGHT.as_bytes()),
        ("g_7_70_g.pdf", b"%PDF-1.4"),
        ("h_8_80_h.pep", b"ASL\n.END\n"),
        ("i_9_90_i.zip", &nested),
        ("anon_x9Z_91_j.pep", b"{\\rtf1 STOP}"),
    ];
    let expected = [
        "1,a,,a.pep,4,4,1,3,",
        "2,b,yes,b.pep.txt,1,4,1,0,",
        "3,c,,c.zip/lab/a.PEP,4,4,1,3,",
        "4,d,,,,4,,,\"not graded: a text entry or a link, not a file\"",
        "5,e,,,,4,,,\"not graded: several files could be the program: one.pep, two.txt\"",
        "6,f,,f-1.pep,4,4,1,3,passed over f.pep",
        "7,g,,,,4,,,not graded: no Pep/9 source among g.pdf",
        "8,h,,h.pep,0,4,0,0,does not assemble: unknown mnemonic `ASL` (line 1)",
        "9,i,,,,4,,,not graded: no Pep/9 source among i.zip/more.zip (a zip in a zip)",
        "x9Z,,,,,4,,,\"not graded: j.pep: this is a word-processor file (RTF), not plain text\"",
    ];
    let sandbox = class(&members);
    assert_rows(&sandbox, "c.zip", &expected);
    members
        .iter()
        .for_each(|(name, content)| sandbox.write(&format!("folder/unzipped/{name}"), content));
    assert_rows(&sandbox, "folder", &expected);
    sandbox
        .run("grade s.toml c.zip")
        .exits(1)
        .shows("graded 5 of 10 students\n  4 passed small\n  3 passed secret\n");
}

#[test]
fn the_other_systems_are_known_and_the_latest_attempt_is_taken() {
    let sandbox = class(&[
        ("Ann Ash_11_assignsubmission_file/a.pep", RIGHT),
        (
            "Ann Ash_11_assignsubmission_onlinetext/onlinetext.html",
            "Done",
        ),
        ("Bo Birch_12_assignsubmission_file_/b.pep", LUCKY),
        ("Cy Cedar_13_assignsubmission_file_c.pep", RIGHT),
    ]);
    let moodle = [
        "11,Ann Ash,,a.pep,4,4,1,3,",
        "12,Bo Birch,,b.pep,1,4,1,0,",
        "13,Cy Cedar,,c.pep,4,4,1,3,",
    ];
    assert_rows(&sandbox, "c.zip", &moodle);
    let sandbox = class(&[
        ("Lab_1_s_ash_attempt_2025-09-07-10-00-00_old.pep", LUCKY),
        ("Lab_1_s_ash_attempt_2025-09-08-09-00-00_new.pep", RIGHT),
        (
            "Lab_1_s_ash_attempt_2025-09-08-09-00-00.txt",
            "Name: Ann Ash (s_ash)\nComments:\nSTOP\n.END\n",
        ),
        (
            "Lab_1_s_bo_attempt_2025-09-08-09-00-00.txt",
            "Name: Bo Birch (s_bo)\n",
        ),
    ]);
    let blackboard = [
        "s_ash,Ann Ash,,new.pep,4,4,1,3,the latest of 2 attempts",
        "s_bo,Bo Birch,,,,4,,,not graded: no file was handed in",
    ];
    assert_rows(&sandbox, "c.zip", &blackboard);
    let sandbox = class(&[
        ("7-99 - aash Ann Ash - Sep 7, 2025 1216 PM/a.pep", LUCKY),
        ("7-99 - aash Ann Ash - Sep 7, 2025 516 PM/a.pep", RIGHT),
        ("7-99 - aash Ann Ash - Aug 30, 2025 1159 PM/a.pep", LUCKY),
        ("index.html", ""),
    ]);
    assert_rows(
        &sandbox,
        "c.zip",
        &["7,Ann Ash,,a.pep,4,4,1,3,the latest of 3 attempts"],
    );
}

#[test]
fn file_and_student_serve_other_naming() {
    let sandbox = class(&[
        ("ann/twice.pep", RIGHT),
        ("ann/warmup.pep", LUCKY),
        ("bo.pep", LUCKY),
        ("=cy/x.pep", RIGHT),
    ]);
    sandbox.write("s.toml", format!("file = 'Tw*.pep'\n{SPEC}"));
    let expected = [
        "'=cy,,,,,4,,,not graded: no program named Tw*.pep among x.pep",
        "ann,,,twice.pep,4,4,1,3,",
        "bo,,,bo.pep,1,4,1,0,",
    ];
    assert_rows(&sandbox, "c.zip", &expected);
    let sandbox = class(&[("lab1-ann.pep", RIGHT), ("stray.pep", RIGHT)]);
    let expected = [
        "ann,,,lab1-ann.pep,4,4,1,3,",
        "stray.pep,,,,,4,,,not graded: --student does not match this name",
    ];
    assert_rows(&sandbox, r"c.zip --student=-(\w+)\.", &expected);
}

#[test]
fn students_are_found_inside_section_folders() {
    let sandbox = class(&[
        ("monday/ann/x.pep", RIGHT),
        ("monday/bo/x.pep", LUCKY),
        ("friday/cy/x.pep", RIGHT),
    ]);
    let expected = [
        "ann,,,monday/ann/x.pep,4,4,1,3,",
        "bo,,,monday/bo/x.pep,1,4,1,0,",
        "cy,,,friday/cy/x.pep,4,4,1,3,",
    ];
    assert_rows(&sandbox, "c.zip --student=^[^/]+/([^/]+)/", &expected);
}

#[test]
fn neither_of_two_members_with_one_name_is_graded() {
    let mut twins = zipped(&[("twice.pep", RIGHT), ("twicE.pep", LUCKY)]);
    while let Some(at) = twins.windows(5).position(|name| name == b"twicE") {
        twins[at + 4] = b'e';
    }
    let sandbox = class(&[("ann.zip", &twins[..]), ("bo.pep", RIGHT.as_bytes())]);
    sandbox
        .run("grade s.toml c.zip")
        .exits(1)
        .shows("the same name")
        .shows("graded 1 of 2");
    sandbox.write("c.zip", twins);
    sandbox
        .run("grade s.toml c.zip")
        .exits(2)
        .says("the same name");
}

#[test]
fn a_class_of_object_code_is_graded() {
    let sandbox = class(&[("ann.txt", "38 00 08 00 zz"), ("bo.pep", LUCKY)]);
    sandbox.write("s.toml", format!("submission = 'object'\n{SPEC}"));
    assert_rows(
        &sandbox,
        "c.zip",
        &[
            "ann,,,ann.txt,1,4,1,0,",
            "bo,,,,,4,,,not graded: no object code among bo.pep",
        ],
    );
}

#[test]
fn a_date_in_a_name_is_no_canvas_id() {
    let sandbox = class(&[("ash_2025_10_a.pep", LUCKY), ("birch_2025_11_a.pep", RIGHT)]);
    let rows = [
        "ash_2025_10_a,,,ash_2025_10_a.pep,1,4,1,0,",
        "birch_2025_11_a,,,birch_2025_11_a.pep,4,4,1,3,",
    ];
    assert_rows(&sandbox, "c.zip", &rows);
    class(&[("submissions.zip", zipped(&[("ann.pep", RIGHT)]))])
        .run("grade s.toml c.zip")
        .exits(2)
        .says("unzip it");
}

#[test]
fn a_starter_file_is_not_graded_in_silence() {
    let system = "STOP\n.BURN 0xFFFF\n.END";
    let sandbox = class(&[
        ("ann/final.rar", "Rar!"),
        ("ann/start.pep", LUCKY),
        ("bo/final.pep", ""),
        ("bo/start.pep", LUCKY),
        ("cy/os.pep", system),
        ("cy/p.pep", RIGHT),
    ]);
    let rows = [
        "ann,,,,,4,,,\"not graded: several files could be the program: final.rar, start.pep\"",
        "bo,,,start.pep,1,4,1,0,passed over final.pep (empty)",
        "cy,,,p.pep,4,4,1,3,",
    ];
    assert_rows(&sandbox, "c.zip", &rows);
}

#[test]
fn feedback_shows_a_call_but_nothing_that_a_hidden_case_read() {
    let program =
        "DECI n,d\nLDWX n,d\nLDBA v,x\nSTOP\nf: RET\nn: .BLOCK 2\nv: .BLOCK 9 ;#1c9a\n.END";
    let sandbox = class(&[("ann.pep", program)]);
    let more =
        "[[case]]\ncall = 'f'\nargs = [7, { ref = 'ab' }]\nreturns = 1\n[[check]]\nclean = true";
    sandbox.write("s.toml", format!("{SPEC}{more}"));
    sandbox.run("grade s.toml c.zip --feedback out").exits(0);
    let letter = sandbox.read("out/ann_feedback.txt");
    assert!(
        letter.contains("call: f(7, the address of \"ab\")"),
        "{letter}"
    );
    assert!(
        letter.contains("out-of-bounds in a hidden case") && !letter.contains("1234"),
        "{letter}"
    );
    sandbox.write("s.toml", "[[case]]\noutput = 'SECRET' oops");
    sandbox.run("test s.toml - --gradescope r.json").exits(2);
    assert!(!sandbox.read("r.json").contains("SECRET"));
}

#[cfg(unix)]
#[test]
fn an_empty_folder_and_a_link_get_notes() {
    let sandbox = class(&[("solution.pep", RIGHT)]);
    sandbox.write("solution.pep", RIGHT);
    ["c/ann", "c/bo"]
        .iter()
        .for_each(|name| std::fs::create_dir_all(sandbox.path(name)).unwrap());
    std::os::unix::fs::symlink(sandbox.path("solution.pep"), sandbox.path("c/bo/b.pep")).unwrap();
    let link =
        "bo,,,,,4,,,\"not graded: cannot read b.pep: it is a link, or not an ordinary file\"";
    assert_rows(
        &sandbox,
        "c",
        &["ann,,,,,4,,,not graded: no file was handed in", link],
    );
    sandbox
        .run("grade s.toml c --feedback c/ann/out")
        .exits(2)
        .says("among the students' files");
}

#[test]
fn a_file_past_the_limit_costs_only_its_own_row() {
    let sandbox = class(&[
        ("ann.pep", " ".repeat(9 << 20)),
        ("bo.pep", RIGHT.into()),
        ("cy.zip", "PK".into()),
    ]);
    sandbox
        .run("grade s.toml c.zip")
        .exits(1)
        .shows("limit of 8 MiB")
        .shows("4/4")
        .shows("cannot read cy.zip");
    sandbox
        .run("grade s.toml s.toml")
        .exits(2)
        .says("neither a folder nor a whole zip");
}

#[test]
fn feedback_keeps_the_prefix_and_withholds_hidden_cases() {
    let sandbox = class(&[
        ("../a_LATE_1_10_a.pep", "DECO -2,s\nSTOP\n.END\n"),
        ("b_2_text.html", ""),
    ]);
    for _ in 0..2 {
        sandbox.run("grade s.toml c.zip --feedback out").exits(1);
        sandbox
            .run("grade s.toml c.zip --feedback out.zip")
            .exits(1);
    }
    let (name, mut zipped_letter) = ("a_LATE_1_10_feedback.txt", String::new());
    let letter = sandbox.read(&format!("out/{name}"));
    for part in [
        "Score: 0/4",
        "FAIL  small (0/1): wrong output",
        "- 8",
        "DECO -2,s",
        "secret (0/3): the details are hidden",
    ] {
        assert!(letter.contains(part), "no `{part}` in {letter}");
    }
    assert!(!letter.contains("1234") && !letter.contains("2468"));
    assert!(
        sandbox
            .read("out/b_2_feedback.txt")
            .contains("Not graded: a text entry")
    );
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes(sandbox.path("out.zip")))).unwrap();
    zip.by_name(name)
        .unwrap()
        .read_to_string(&mut zipped_letter)
        .unwrap();
    assert_eq!(zipped_letter, letter);
    sandbox.write("other.zip", zipped(&[("a.pep", RIGHT)]));
    sandbox
        .run("grade s.toml c.zip --feedback other.zip")
        .exits(2)
        .says("would be lost");
    sandbox
        .run("grade s.toml c.zip --feedback c.zip")
        .exits(2)
        .says("also an input");
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn the_autograders_scripts_grade_a_right_a_wrong_and_an_empty_submission() {
    let sandbox = Sandbox::new();
    sandbox.write("solution.pep", RIGHT);
    sandbox.write("lab/in/4.txt", "4");
    sandbox.write(
        "lab/s.toml",
        "reference = '../solution.pep'\n[[case]]\ninput-file = 'in/4.txt'\n[[case]]\ninput = '5'",
    );
    sandbox
        .run("gradescope lab/s.toml -o a.zip --binary solution.pep")
        .exits(2)
        .says("not a program for Linux");
    // A build for a newer system than Gradescope's is refused, so it goes in with that need disguised.
    let mut binary = bytes(crate::sandbox::PEP9);
    let is_newer =
        |it: &[u8]| it.starts_with(b"GLIBC_2.") && it.len() == 10 && it > &b"GLIBC_2.35"[..];
    binary
        .split_mut(|&byte| byte == 0)
        .filter(|it| is_newer(it))
        .for_each(|it| it[0] = b'X');
    sandbox.write("old", &binary);
    sandbox.write("new", [&binary[..64], b"\0GLIBC_2.39\0"].concat());
    sandbox
        .run("gradescope lab/s.toml -o a.zip --binary new")
        .exits(2)
        .says("needs glibc 2.39");
    sandbox
        .run("gradescope lab/s.toml -o a.zip --binary old")
        .exits(0)
        .says("points to 2");
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes(sandbox.path("a.zip")))).unwrap();
    zip.extract(sandbox.path("root/source")).unwrap();
    if binary != bytes(crate::sandbox::PEP9) {
        std::fs::copy(crate::sandbox::PEP9, sandbox.path("root/source/pep9")).unwrap();
    }
    std::fs::remove_file(sandbox.path("solution.pep")).unwrap();
    let run = |script: &str| {
        let mut command = sandbox.command(sandbox.path("root/source").join(script));
        crate::sandbox::finish(command.env("AUTOGRADER_ROOT", sandbox.path("root")), b"").exits(0)
    };
    run("setup.sh");
    let results = || {
        run("run_autograder");
        serde_json::from_str::<serde_json::Value>(&sandbox.read("root/results/results.json"))
            .unwrap()
    };
    std::fs::create_dir(sandbox.path("root/submission")).unwrap();
    let empty = results();
    assert!(
        empty["score"] == 0.0
            && empty["output"]
                .as_str()
                .unwrap()
                .contains("no file was handed in"),
        "{empty}"
    );
    for (program, score) in [(RIGHT, 2.0), (LUCKY, 1.0)] {
        sandbox.write("root/submission/lab/Twice.pep.txt", program);
        assert_eq!(results()["score"], score);
    }
}
