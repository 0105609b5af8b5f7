//! `pep9 grade` against `pep9 test` on the same programs, and `--similar` against grading alone, in one run:
//! `cargo bench --bench class`. `PEP9_STUDENTS` sets the smaller class, and the larger is ten times that.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use zip::write::SimpleFileOptions;

const HANOI: &str = include_str!("../asm/hanoi.pep");
const ROUNDS: usize = 5;
const STUDENTS: usize = 300;
/// One student in this many has the program of the one before.
const COPY_EVERY: usize = 20;

/// A few lines that differ from student to student, so that `--similar` has rare phrases to weigh and pairs to find.
fn own_lines(id: usize) -> String {
    let author = if id.is_multiple_of(COPY_EVERY) {
        id - 1
    } else {
        id
    };
    let line = |step: usize| format!("LDWA {},i\nCPWA own,d\nBREQ main\n", author * 10 + step);
    let lines: String = (0..10).map(line).collect();
    format!("{lines}BR main\nown: .BLOCK 2")
}

/// Ten cases. Every third student has a wrong word, and so gets diffs and a second run under the checks.
fn prepare(folder: &Path, students: usize) {
    fs::create_dir_all(folder.join("programs")).unwrap();
    let cases: String = (0..10)
        .map(|after| format!("[[case]]\ninput = '3 1 3 y {after}'\n"))
        .collect();
    fs::write(
        folder.join("lab.toml"),
        format!("reference = 'hanoi.pep'\n{cases}"),
    )
    .unwrap();
    fs::write(folder.join("hanoi.pep"), HANOI).unwrap();
    let mut zip = zip::ZipWriter::new(File::create(folder.join("class.zip")).unwrap());
    let mut export = String::from(
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab (1)\nPoints Possible,,,,,10\n",
    );
    for id in 1..=students {
        let program = if id % 3 == 0 {
            HANOI.replace("After move", "after move")
        } else {
            HANOI.into()
        };
        let program = program.replace("BR      main", &own_lines(id));

        let name = format!("student_{id}_{id}_hanoi.pep");
        fs::write(folder.join("programs").join(&name), &program).unwrap();
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(program.as_bytes()).unwrap();
        export += &format!("\"Student, No {id}\",{id},,s{id},A,\n");
    }
    zip.finish().unwrap();
    fs::write(folder.join("export.csv"), export).unwrap();
}

fn start(folder: &Path, words: &str) -> std::process::Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pep9"));
    command
        .args(words.split(' '))
        .current_dir(folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

/// A refusal must not pass for a fast run.
fn seconds(folder: &Path, words: &str, code: i32) -> f64 {
    let started = Instant::now();
    assert_eq!(
        start(folder, words).wait().unwrap().code(),
        Some(code),
        "{words}"
    );
    started.elapsed().as_secs_f64()
}

/// As Linux last reported it before the process ended.
fn peak_memory(folder: &Path, words: &str) -> String {
    let (mut child, mut peak) = (start(folder, words), String::from("unknown"));
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        peak = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:"))
            .map_or(peak, |it| it.trim().into());
        std::thread::sleep(Duration::from_millis(1));
    }
    peak
}

fn main() {
    let grade = "grade lab.toml class.zip --csv marks.csv --gradebook export.csv --column Lab --filled filled.csv \
                 --feedback feedback.zip";
    let few_students = std::env::var("PEP9_STUDENTS").map_or(STUDENTS, |it| it.parse().unwrap());
    let many_students = 10 * few_students;
    let [small, large] = [few_students, many_students].map(|students| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("download-{students}"));
        prepare(&folder, students);
        folder
    });

    let alone = "grade lab.toml class.zip";
    let with_similar = format!("{alone} --similar pairs.csv");
    let jobs = [
        (&small, "test lab.toml programs --csv test.csv", 1),
        (&small, grade, 0),
        (&large, grade, 0),
        (&large, alone, 0),
        (&large, &with_similar, 0),
    ];
    let rounds =
        (0..ROUNDS).map(|_| jobs.map(|(folder, words, code)| seconds(folder, words, code)));
    let [test, few, many, scores, similar] = rounds
        .reduce(|best, round| std::array::from_fn(|at| best[at].min(round[at])))
        .unwrap();

    println!("test, {few_students} programs:   {test:.3} s");
    println!(
        "grade, {few_students} students:  {few:.3} s, {:.2} times test",
        few / test
    );
    println!(
        "grade, {many_students} students: {many:.3} s, {:.1} times {few_students}, peak {}",
        many / few,
        peak_memory(&large, grade)
    );

    let pairs = fs::read_to_string(large.join("pairs.csv")).unwrap();
    assert!(pairs.lines().count() > 1, "the copies were not found");
    println!(
        "with --similar:       {similar:.3} s, {:.2} times the {scores:.3} s of the scores alone, {} pairs",
        similar / scores,
        pairs.lines().count() - 1
    );
}
