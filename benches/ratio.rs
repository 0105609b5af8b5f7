//! Our speed beside `baseline.c`, and beside Pep9Term if `PEP9TERM` names it: `cargo bench --bench ratio`.

mod harness;

use std::fs;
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
    let compiler = std::env::var_os("CC").unwrap_or("cc".into());
    let built = Command::new(compiler)
        .arg("-O2")
        .arg("-o")
        .arg(scratch("baseline"))
        .arg(project("benches/baseline.c"))
        .status();
    assert!(
        built.is_ok_and(|status| status.success()),
        "the baseline needs a C compiler"
    );

    println!(
        "Speed as a multiple of the baseline's\n{:16}{:>12}{:>8}{:>8}{:>8}{:>8}",
        "program", "baseline", "run", "quirks", "check", "debug"
    );
    let mut product = 1.0;
    for name in PROGRAMS {
        let theirs = || baseline(&object_of(name), Some(program(name, "in")));
        let expected = theirs()
            .command
            .stdin(fs::File::open(program(name, "in")).unwrap())
            .output()
            .unwrap()
            .stdout;
        assert!(
            Job::running("run", name).command.output().unwrap().stdout == expected,
            "{name}: the outputs differ"
        );
        let [base, run, quirks] = medians(
            5,
            [
                theirs(),
                Job::running("run", name),
                Job::running("run --quirks", name),
            ],
        );
        let [again, check, debug] = medians(
            3,
            [
                theirs(),
                Job::running("run --check=deny", name),
                Job::debugging(name),
            ],
        );
        println!(
            "{name:16}{base:10.3} s{:8.2}{:8.2}{:8.2}{:8.2}",
            base / run,
            base / quirks,
            again / check,
            again / debug
        );
        product *= base / run;
    }
    println!(
        "{:28}{:8.2}",
        "geometric mean",
        product.powf(1.0 / PROGRAMS.len() as f64)
    );

    let stop = scratch("stop.pepo");
    fs::write(&stop, "00 zz\n").unwrap();
    let [base, run, asm] = medians(
        501,
        [
            baseline(&stop, None),
            Job::pep9("run", &stop),
            Job::assembling(),
        ],
    );
    println!(
        "\nTime as a multiple of the baseline's {:.2} ms for one instruction",
        base * 1e3
    );
    println!(
        "run, one instruction {:.2}\nasm hanoi.pep        {:.2}",
        run / base,
        asm / base
    );

    if let Some(official) = std::env::var_os("PEP9TERM") {
        println!("\nSpeed as a multiple of Pep9Term's, on small inputs");
        for (name, rounds) in PROGRAMS.into_iter().zip(SMALL_ROUNDS) {
            fs::write(scratch("small.in"), format!("{rounds}\n")).unwrap();
            let mut command = Command::new(&official);
            command
                .args(["run", "-m", "2000000000", "-s"])
                .arg(object_of(name));
            let jobs = [Job::new(command), Job::pep9("run", &object_of(name))];
            let [theirs, ours] = medians(
                3,
                jobs.map(|job| {
                    job.with("-i", scratch("small.in"))
                        .with("-o", scratch("small.out"))
                }),
            );
            println!("{name:16}{:8.1}", theirs / ours);
        }
    }
}
