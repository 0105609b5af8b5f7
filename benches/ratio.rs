//! Our speed beside `baseline.c`, and beside Pep9Term if `PEP9TERM` names it: `cargo bench --bench
//! ratio`.

mod harness;

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use harness::{Job, PROGRAMS, medians, program, project, scratch};

/// Pep9Term is too slow for the full inputs, so it and we both get this many rounds.
const SMALL_ROUNDS: [u32; 4] = [30, 60, 60, 10];

fn baseline(object: &Path, stdin: Option<PathBuf>) -> Job {
    let mut command = Command::new(scratch("baseline"));
    command.arg(object);
    Job {
        stdin,
        ..Job::new(command)
    }
}

fn object_of(name: &str) -> PathBuf {
    let object = scratch(&format!("{name}.pepo"));
    Job::pep9("asm", &program(name, "pep"))
        .with("-o", &object)
        .run();
    object
}

fn main() {
    build_baseline();
    compare_speed();
    compare_start_up();
    if let Some(official) = std::env::var_os("PEP9TERM") {
        compare_with_pep9term(&official);
    }
}

fn build_baseline() {
    let compiler = std::env::var_os("CC").unwrap_or("cc".into());
    let status = Command::new(compiler)
        .args(["-O2", "-o"])
        .arg(scratch("baseline"))
        .arg(project("benches/baseline.c"))
        .status();

    let is_built = status.is_ok_and(|status| status.success());
    assert!(is_built, "the baseline needs a C compiler");
}

fn compare_speed() {
    println!("Speed as a multiple of the baseline's");
    println!(
        "{:16}{:>12}{:>8}{:>8}{:>8}{:>8}",
        "program", "baseline", "run", "quirks", "check", "debug"
    );

    let mut products = [1.0; 4];
    for name in PROGRAMS {
        assert_same_output(name);
        let theirs = || baseline(&object_of(name), Some(program(name, "in")));

        let plain = Job::running("run", name);
        let with_quirks = Job::running("run --quirks", name);
        let [base, run, quirks] = medians(5, [theirs(), plain, with_quirks]);

        // These are slower, so they get fewer rounds, and a baseline that takes turns with them.
        let checked = Job::running("run --check=deny", name);
        let [again, check, debug] = medians(3, [theirs(), checked, Job::debugging(name)]);

        let ratios = [base / run, base / quirks, again / check, again / debug];
        println!("{name:16}{base:10.3} s{}", columns(ratios));
        for (product, ratio) in products.iter_mut().zip(ratios) {
            *product *= ratio;
        }
    }

    let means = products.map(|product| product.powf(1.0 / PROGRAMS.len() as f64));
    println!("{:28}{}", "geometric mean", columns(means));
}

fn columns(ratios: [f64; 4]) -> String {
    ratios.map(|ratio| format!("{ratio:8.2}")).concat()
}

/// A ratio means nothing unless both did the same work.
fn assert_same_output(name: &str) {
    let input = File::open(program(name, "in")).unwrap();
    let mut theirs = baseline(&object_of(name), None).command;
    let mut ours = Job::running("run", name).command;

    let expected = theirs.stdin(input).output().unwrap().stdout;
    let actual = ours.output().unwrap().stdout;
    assert!(actual == expected, "{name}: the outputs differ");
}

fn compare_start_up() {
    let stop = scratch("stop.pepo");
    fs::write(&stop, "00 zz\n").unwrap();
    let jobs = [
        baseline(&stop, None),
        Job::pep9("run", &stop),
        Job::assembling(),
    ];
    let [base, run, asm] = medians(501, jobs);

    let milliseconds = base * 1e3;
    println!("\nTime as a multiple of the baseline's {milliseconds:.2} ms for one instruction");
    println!("run, one instruction {:.2}", run / base);
    println!("asm hanoi.pep        {:.2}", asm / base);
}

fn compare_with_pep9term(official: &OsStr) {
    println!("\nSpeed as a multiple of Pep9Term's, on small inputs");
    let input = scratch("small.in");
    let with_files = |job: Job| job.with("-i", &input).with("-o", scratch("small.out"));

    for (name, rounds) in PROGRAMS.into_iter().zip(SMALL_ROUNDS) {
        fs::write(&input, format!("{rounds}\n")).unwrap();
        let object = object_of(name);
        let mut command = Command::new(official);
        command.args(["run", "-m", "2000000000", "-s"]).arg(&object);

        let jobs = [Job::new(command), Job::pep9("run", &object)];
        let [theirs, ours] = medians(3, jobs.map(with_files));
        println!("{name:16}{:8.1}", theirs / ours);
    }
}
