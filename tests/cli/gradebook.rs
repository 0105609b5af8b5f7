//! `pep9 grade`: the gradebook and the marks sheet, as systems and spreadsheets save them.

use crate::class::{LUCKY, RIGHT, SPEC, class, rows_to_note};
use crate::sandbox::{Ran, Sandbox, bytes};

const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (7),Lab 10 (8)\r\n\
    \x20   Points Possible,,,,,4.00,10.00\r\n\
    \"Ash, Zoë\",1,2,zash,\"A \"\"x\"\"\nB\",<1>,9.50\r\n\r\n,,,,,,\r\n\
    \"Birch, Bo\",2,1,bo,A,<2>,\r\n\
    \"Cedar, Cy\",3,,cy,A,2.00,";

fn canvas() -> Sandbox {
    class(&[("ashzoë_1_10_a.pep", RIGHT), ("birchbo_2_20_b.pep", LUCKY)])
}

pub fn fill(sandbox: &Sandbox, export: impl AsRef<[u8]>, column: &str, more: &[&str]) -> Ran {
    sandbox.write("e.csv", export);
    let words = [
        "grade",
        "s.toml",
        "c.zip",
        "--gradebook",
        "e.csv",
        "--filled",
        "f.csv",
        "--column",
        column,
    ];
    sandbox.run_words(&[&words, more].concat(), "")
}

pub fn with(template: &str, [first, second]: [&str; 2]) -> String {
    template.replace("<1>", first).replace("<2>", second)
}

#[test]
fn only_our_cells_change_in_any_encoding() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{FEFF}{text}").into(),
        |text| text.chars().map(|c| c as u8).collect(),
        |text| {
            format!("\u{FEFF}{}", text.replace(',', "\t"))
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
    ];
    for encode in encodings {
        let sandbox = canvas();
        let ran = fill(&sandbox, encode(&with(CANVAS, ["", "3"])), "lab 1", &[]).exits(0);
        ran.shows("in 2 of 3 rows")
            .shows("from 3 to 1")
            .shows("no submission: line 8: Cedar");
        assert_eq!(
            bytes(sandbox.path("f.csv")),
            encode(&with(CANVAS, ["4", "1"]))
        );
    }
}

#[test]
fn a_doubtful_column_is_refused() {
    let (sandbox, export) = (canvas(), with(CANVAS, ["", ""]));
    fill(&sandbox, &export, "Lab", &[])
        .exits(2)
        .says("could be `Lab 1 (7)`, `Lab 10 (8)`");
    fill(&sandbox, &export, "Quiz", &[])
        .exits(2)
        .says("no column's title starts with `Quiz`");
    fill(&sandbox, &export, "ID", &[])
        .exits(2)
        .says("does not take scores");
    fill(&sandbox, &export, "Lab 10", &[])
        .exits(2)
        .says("--out-of 10");
    sandbox
        .run("grade s.toml c.zip --csv e.csv")
        .exits(2)
        .says("it holds a gradebook");
    fill(&sandbox, "Student,ID,Lab\n\"Ash,1,\nBirch,2,\n", "Lab", &[])
        .exits(2)
        .says("e.csv:2: a quote is never closed");
    sandbox
        .run("grade s.toml c.zip --gradebook e.csv --column Lab --filled ./e.csv")
        .exits(2)
        .says("also an input");
    assert!(!sandbox.has("f.csv"));
}

#[test]
fn an_excused_student_and_a_namesake_are_left_alone() {
    let (sandbox, export) = (
        canvas(),
        with(CANVAS, ["EX", ""]).replace("Bo\",2,", "Bo\",22,"),
    );
    fill(&sandbox, &export, "Lab 1", &[])
        .exits(1)
        .shows("the cell holds `EX`")
        .shows("2 (birchbo): no row is theirs");
    assert_eq!(sandbox.read("f.csv"), export);
}

#[test]
fn each_systems_rows_are_found_and_its_maximum_is_heeded() {
    let systems = [
        (
            [
                "Ann Ash_11_assignsubmission_file/a.pep",
                "Ann Ash_12_assignsubmission_file/a.pep",
            ],
            "ID;Name;Bewertung;Bestwertung\nTeilnehmer/in12;Ann Ash;<2>;10,00\nTeilnehmer/in11;Ann Ash;<1>;10,00\n",
            ("Bewertung", "2,5"),
        ),
        (
            [
                "Lab_ann_attempt_2025-09-07-10-00-00_a.pep",
                "Lab_bo_attempt_2025-09-07-10-00-00_a.pep",
            ],
            "\"Last Name\",\"Username\",\"Lab [Total Pts: \
                10 Score] |5\"\n\"Bo\",\"ann\",\"<1>\"\n\"Ann\",\"bo\",\"<2>\"\n",
            ("Lab", "2.5"),
        ),
        (
            [
                "2-9 - aash Ann Ash - Sep 7, 2025 516 PM/a.pep",
                "1-9 - Bo Birch - Sep 7, 2025 516 PM/a.pep",
            ],
            "OrgDefinedId,Username,Last Name,First Name,Lab Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n\
             #1,#aash,Ash,Ann,<1>,#\n#2,#bb,Birch,Bo,<2>,#\n",
            ("Lab", "2.5"),
        ),
        (
            ["1/a.pep", "2/a.pep"],
            "My course\nQuiz,Student no,Lab (out of 10)\n2,1,<1>\n1,2,<2>\n",
            ("Lab", "2.5"),
        ),
    ];
    for ([first, second], template, (column, scaled)) in systems {
        let sandbox = class(&[(first, RIGHT), (second, LUCKY)]);
        fill(&sandbox, with(template, ["", ""]), column, &[])
            .exits(2)
            .says("is out of 10");
        fill(
            &sandbox,
            with(template, ["", ""]),
            column,
            &["--out-of", "10"],
        )
        .exits(0);
        assert_eq!(sandbox.read("f.csv"), with(template, ["10", scaled]));
    }
}

#[test]
fn a_name_that_two_rows_have_matches_neither() {
    let sandbox = class(&[("Ann Ash/a.pep", RIGHT), ("Bo Birch/a.pep", LUCKY)]);
    let template = "First,Last,Lab\nAnn,Ash,\nAnn,Ash,\nBo,Birch";
    fill(&sandbox, template, "Lab", &[])
        .exits(1)
        .shows("Ann Ash: several rows could be theirs");
    assert_eq!(sandbox.read("f.csv"), format!("{template},1"));
}

#[test]
fn manual_marks_come_back_from_a_spreadsheet() {
    let sandbox = class(&[("007.pep", RIGHT), ("=bo.pep", LUCKY), ("cy.pep", RIGHT)]);
    sandbox.write(
        "s.toml",
        format!("{SPEC}[[manual]]\nname = 'Style'\npoints = 6"),
    );
    sandbox.run("grade s.toml c.zip --csv m.csv").exits(0);
    let sheet = sandbox.read("m.csv");
    assert!(sheet.contains("secret,Style,note,"), "{sheet}");
    assert_eq!(
        rows_to_note(&sheet)[0],
        "007,,,007.pep,,10,1,3,,no mark for Style"
    );

    let marked = |rows: &str| {
        sandbox.write("m.csv", format!("student;score;Style\r\n{rows}"));
        sandbox.run("grade s.toml c.zip --marks m.csv --csv -")
    };
    marked("cy;;6,5")
        .exits(2)
        .says("m.csv:2: the mark for `Style` is `6,5`, but must be a number from 0 to 6");
    marked("cy;;1\r\ncy;;2")
        .exits(2)
        .says("m.csv:3: `cy` already has a row");
    marked("cy;;1\r\ndi;;1").exits(2).says("not in the class");
    let ran = marked("'=bo;;0\r\n;;\r\n7;;4,5\r\ncy;;\r\n").exits(0);
    let rows = [
        "007,,,007.pep,8.5,10,1,3,4.5,",
        "'=bo,,,'=bo.pep,1,10,1,0,0,",
        "cy,,,cy.pep,,10,1,3,,no mark for Style",
    ];
    assert_eq!(rows_to_note(&ran.out), rows);
    sandbox
        .run("grade s.toml c.zip --csv m.csv")
        .exits(2)
        .says("its marks would be lost");
}

#[test]
fn whatever_was_typed_into_the_sheet_is_kept_from_a_second_run() {
    let sandbox = class(&[("ann.pep", RIGHT), ("bo.pdf", "%PDF-")]);
    sandbox.run("grade s.toml c.zip --csv m.csv").exits(1);
    let sheet = sandbox.read("m.csv");
    sandbox.run("grade s.toml c.zip --csv m.csv").exits(1);
    for (old, new) in [
        ("ann.pep,4,", "ann.pep,3,"),
        ("bo,,,,,", "bo,,,,2,"),
        ("1,3,", "1,3,Seen in person"),
    ] {
        sandbox.write("m.csv", sheet.replace(old, new));
        sandbox
            .run("grade s.toml c.zip --csv m.csv")
            .exits(2)
            .says("its marks would be lost");
    }
    sandbox.write(
        "s.toml",
        format!("{SPEC}[[manual]]\nname = 'Style'\npoints = 6"),
    );
    sandbox.write("old.csv", "student,score,Style\nann,,1\nbo,2,\n");
    sandbox.write("m.csv", "student,score,Style\nann,,2\n");
    sandbox
        .run("grade s.toml c.zip --marks old.csv --csv m.csv")
        .exits(2)
        .says("`Style` on line 2");
    sandbox
        .run("grade s.toml c.zip --marks old.csv")
        .shows("the marks sheet's score is not used");
    sandbox.write("old.csv", "student,Style,note\nann,1,5,\n");
    sandbox
        .run("grade s.toml c.zip --marks old.csv")
        .exits(2)
        .says("decimal comma");
}

#[test]
fn a_row_is_not_given_to_someone_with_a_like_name() {
    let folder = |name: &str| format!("{}-9 - {name} - Sep 7, 2025 516 PM/a.pep", name.len());
    let names = [
        "van Dam, Eva",
        "James  Martin",
        "Jose\u{301} Ash",
        "Bbirch Bo Birch",
    ]
    .map(folder);
    let sandbox = class(&names.each_ref().map(|name| (name.as_str(), RIGHT)));
    let template = "Username,Last Name,First Name,Lab\n#van,Nguyen,Van,\n#ed,van Dam,Eva,<1>\n#mj,James,Martin,\n\
        #ja,Ash,José,<1>\n#Bbirch,Birch,Bo,<1>\n";
    let ran = fill(&sandbox, with(template, ["", ""]), "Lab", &[]).exits(1);
    ran.shows("Martin): no row is theirs")
        .shows("found by name alone: 12 (van Dam, Eva): line 3");
    assert_eq!(sandbox.read("f.csv"), with(template, ["4", ""]));
}

#[test]
fn a_maximum_is_found_wherever_and_however_it_is_written() {
    for export in [
        "ID,Student,Lab\n1,\"Ash, Zoë\",\n,Puntos posibles,10\n",
        "Student,ID,Lab\nPoints\u{A0}Possible,,\"1,000.00\"\n",
        "Student,ID,Lab [Gesamtpunktzahl: 10 Punkte] |5\n",
    ] {
        fill(&canvas(), export, "Lab", &[])
            .exits(2)
            .says("is out of 10");
    }
}
