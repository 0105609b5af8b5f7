//! `cargo run --manifest-path fuzz/Cargo.toml --example class -- PEP9 ROUNDS`
//!
//! Each round writes a sound class from one learning system, with its gradebook and a sheet of marks, changes a
//! little of it, and runs `PEP9 grade`. It stops at the first crash, and leaves that class where it is.

#[allow(dead_code, reason = "this uses a part")]
#[path = "fuzz/mutate.rs"]
mod mutate;

use std::error::Error;
use std::fs;
use std::io;
use std::path::Path;
use std::process::{Command, Output};

use fastrand::Rng;

struct Sample {
    paths: &'static [&'static str],
    export: &'static str,
    marks: &'static str,
}

const SAMPLES: [Sample; 5] = [
    Sample {
        paths: &[
            "ashann_LATE_101_9001_a.pep",
            "ashann_LATE_101_9004_a-1.pep",
            "team_1_102_9002_3_a.pep",
            "cedarcy_103_text.html",
        ],
        export: "Student,ID,SIS Login ID,Lab (55)\nPoints Possible,,,2\n\"Ash, Ann\",101,ann,1\n\
                 \"Birch, Bo\",102,bo,\n\"Cedar, Cy\",103,cy,EX\n\"Dale, Di\",1,di,\n",
        marks: "student,override\n101,\"0,5\"\n",
    },
    Sample {
        paths: &[
            "Bo Birch_102_assignsubmission_file/a.pep.txt",
            "Team A_102_assignsubmission_file_a.pep",
            "Zoë Ash_101_assignsubmission_onlinetext/onlinetext.html",
            "Participant_105_assignsubmission_file/a.pep",
        ],
        export: "sep=;\r\nIdentifier;Full name;Group;Lab;Maximum Grade\r\nParticipant 101;Zoë Ash;;;2,00\r\n\
                 Participant 102;Bo Birch;;1,5;2,00\r\nParticipant 103;Cy Cedar;Team A;;2,00\r\n\
                 Participant 105;Di Dale;;;2,00\r\n;;;;\r\n",
        marks: "student;override\r\n101;0,5\r\n\r\n105;\r\n",
    },
    Sample {
        paths: &[
            "Lab_1_s_cy_attempt_2025-09-07-17-16-00_a.pep",
            "Lab_1_s_cy_attempt_2025-09-08-17-16-00.txt",
            "Lab_1_bo_attempt_2025-09-07-17-16-00_a.txt",
        ],
        export: "\"Last Name\",\"First Name\",\"Username\",\"Lab [Total Pts: 2 Score] |5\"\n\
                 \"Cedar\",\"Cy\",\"s_cy\",\"Needs Grading\"\n\"Birch\",\"Bo\",\"bo\",\"\"\n",
        marks: "student\toverride\nbo\t1\n",
    },
    Sample {
        paths: &[
            "104-55 - did Di Dale - Sep 7, 2025 516 PM/a.pep",
            "104-55 - did Di Dale - 8 September 2025 1716/report.pdf",
            "105-55 - Ann Marie van Dam - 2025-09-07 1716/a.pep",
            "index.html",
        ],
        export: "Username,Last Name,First Name,Lab Points Grade <Numeric MaxPoints:2>,End-of-Line Indicator\n\
                 #did,Dale,Di,,#\n#amd,van Dam,Ann Marie,,#\n#ann,Lin,Ann,,#\n",
        marks: "student,score,override\n104,1,2\n",
    },
    Sample {
        paths: &["007/a.pep", "Bo Birch/lab/a.PEP", "cy.pep", "di/a.zip"],
        export: "My course\nNo,Name,Lab (out of 2)\n7,\"Ash, Ann\",\n8,Bo Birch,-\ncy,Cy Cedar,2\n",
        marks: "student,override\n7,1\n",
    },
];

const SPEC: &str = "[[case]]\noutput = '1'\npoints = 2\n";
const CONTENTS: [&str; 4] = [
    "DECO 1,i\nSTOP\n.END\n",
    "DECO 1,i\nSTOP\n.END\n",
    "STOP\n.END\n",
    "Name: Cy Cedar (s_cy)\n\nSubmission Field:\nSorry\n",
];
const GRADE: &str = "grade spec.toml class --gradebook export.csv --column Lab --filled out.csv \
                     --csv sheet.csv --feedback feedback";

/// How far the rounds got.
#[derive(Debug, Default)]
struct Reach {
    refused: u64,
    matched: u64,
    filled_a_row: u64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, pep9, rounds] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: class PEP9 ROUNDS".into());
    };
    let pep9 = fs::canonicalize(pep9)?;
    let home = std::env::temp_dir().join(format!("pep9-{}", std::process::id()));

    let mut reach = Reach::default();
    for seed in 0..rounds.parse()? {
        let ran = round(&mut Rng::with_seed(seed), &pep9, &home)?;
        let summary = String::from_utf8_lossy(&ran.stdout);
        match ran.status.code() {
            Some(2) => reach.refused += 1,
            Some(0 | 1) => {
                reach.matched += 1;
                reach.filled_a_row += u64::from(!summary.contains("` in 0 of "));
            }
            _ => {
                let cause = String::from_utf8_lossy(&ran.stderr);
                return Err(format!("seed {seed}, in {}: {cause}", home.display()).into());
            }
        }
        fs::remove_dir_all(&home)?;
    }

    println!("no crash; {reach:?}");
    if reach.refused > reach.matched {
        return Err("most rounds were refused, so they tried little".into());
    }
    Ok(())
}

fn round(rng: &mut Rng, pep9: &Path, home: &Path) -> io::Result<Output> {
    let sample = mutate::pick(rng, &SAMPLES);
    let class = home.join("class");
    fs::create_dir_all(&class)?;
    for path in sample.paths {
        let most_changes = usize::from(rng.bool());
        let path = mutate::text(rng, &[path], 2 * most_changes).replace("..", ".");
        let path = class.join(path.trim_start_matches('/'));
        // Some names are not ones that a file can have.
        _ = fs::create_dir_all(path.parent().unwrap_or(&class));
        _ = fs::write(&path, mutate::pick(rng, &CONTENTS));
    }

    // A changed header is mostly refused, so it is mostly left alone.
    let (header, rows) = sample.export.split_at(end_of_header(sample.export));
    let header_changes = usize::from(rng.u8(..8) == 0);
    let header = mutate::bytes(rng, &[header], header_changes);
    fs::write(
        home.join("export.csv"),
        [header, mutate::bytes(rng, &[rows], 2)].concat(),
    )?;
    fs::write(home.join("spec.toml"), SPEC)?;

    let mut command = Command::new(pep9);
    command.args(GRADE.split(' ')).current_dir(home);
    if rng.u8(..4) == 0 {
        fs::write(
            home.join("marks.csv"),
            mutate::bytes(rng, &[sample.marks], 1),
        )?;
        command.args(["--marks", "marks.csv"]);
    }
    command.output()
}

fn end_of_header(export: &str) -> usize {
    let title = export.find("Lab").expect("each sample has that column");
    title + export[title..].find('\n').expect("rows follow") + 1
}
