//! `cargo run --manifest-path fuzz/Cargo.toml --example class -- PEP9 ROUNDS`
//!
//! The class reader belongs to the command, so this mutates a class's names and sheets on disk and runs `PEP9 grade`.
//! It stops at the first crash, and leaves that class where it is.

#[allow(dead_code, reason = "this uses a part")]
#[path = "fuzz/mutate.rs"]
mod mutate;

use std::error::Error;
use std::fs;
use std::process::Command;

const NAMES: [&str; 5] = [
    "ashann_LATE_101_9001_a.pep",
    "Bo Birch_102_assignsubmission_file/a.pep.txt",
    "Lab_cyc_attempt_2025-09-07-17-16-00_a.pep",
    "104-55 - did Di Dale - Sep 7, 2025 516 PM/a.pep",
    "105/a.zip",
];
const EXPORTS: [&str; 2] = [
    "Student,ID,Username,Lab (55)\nPoints Possible,,,2\n\"Ash, Ann\",101,#did,\n\"Cedar, Cy\",105,cyc,EX\n",
    "sep=;\r\nIdentifier;Full name;Lab;Maximum Grade\r\nParticipant 102;Bo Birch;1,5;2,00\r\n;;;\r\n",
];
const MARKS: [&str; 2] = [
    "student,style\n101,1\n102,\"0,5\"\n",
    "student;style\r\n101;0,5\r\n\r\ncyc;\r\n",
];
const SPEC: &str = "[[case]]\noutput = '1'\n[[manual]]\nname = 'style'\npoints = 1\n";
const GRADE: &str = "grade spec.toml class --marks marks.csv --gradebook export.csv --column Lab --filled out.csv \
                     --feedback feedback";

fn main() -> Result<(), Box<dyn Error>> {
    let [_, pep9, rounds] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: class PEP9 ROUNDS".into());
    };
    let (pep9, home) = (
        fs::canonicalize(pep9)?,
        std::env::temp_dir().join(format!("pep9-{}", std::process::id())),
    );
    let mut exits = [0; 3];
    for seed in 0..rounds.parse()? {
        let rng = &mut fastrand::Rng::with_seed(seed);
        fs::create_dir_all(home.join("class"))?;
        for _ in 0..4 {
            let name = mutate::text(rng, &NAMES, 2).replace("..", ".");
            let path = home.join("class").join(name.trim_start_matches('/'));
            // Some names are not ones that a file can have.
            _ = fs::create_dir_all(path.parent().unwrap_or(&home))
                .and_then(|()| fs::write(&path, "DECO 1,i\nSTOP\n.END\n"));
        }
        fs::write(home.join("spec.toml"), SPEC)?;
        fs::write(home.join("export.csv"), mutate::bytes(rng, &EXPORTS, 3))?;
        fs::write(home.join("marks.csv"), mutate::bytes(rng, &MARKS, 1))?;
        let ran = Command::new(&pep9)
            .args(GRADE.split(' '))
            .current_dir(&home)
            .output()?;
        let Some(count) = ran
            .status
            .code()
            .and_then(|code| exits.get_mut(code as usize))
        else {
            return Err(format!(
                "seed {seed}, in {}: {}",
                home.display(),
                String::from_utf8_lossy(&ran.stderr)
            )
            .into());
        };
        *count += 1;
        fs::remove_dir_all(&home)?;
    }
    println!("no crash; rounds that exited with 0, 1 and 2: {exits:?}");
    Ok(())
}
