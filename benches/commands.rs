//! The time of each command: `cargo bench --bench commands`.

mod harness;

use std::fs;

use divan::Bencher;
use harness::{Job, PROGRAMS, project, scratch};

fn main() {
    divan::main();
}

fn time(bencher: Bencher, mut job: Job) {
    bencher.bench_local(|| job.run());
}

#[divan::bench(args = PROGRAMS, sample_count = 5)]
fn run(bencher: Bencher, name: &str) {
    time(bencher, Job::running("run", name));
}

#[divan::bench(args = PROGRAMS, sample_count = 1)]
fn check(bencher: Bencher, name: &str) {
    time(bencher, Job::running("run --check=deny", name));
}

#[divan::bench(args = PROGRAMS, sample_count = 1)]
fn debug(bencher: Bencher, name: &str) {
    time(bencher, Job::debugging(name));
}

#[divan::bench(sample_count = 20)]
fn hanoi_15_discs(bencher: Bencher) {
    fs::write(scratch("hanoi.in"), "15 1 3 y 1000").unwrap();
    time(bencher, Job::pep9("hanoi -i", &scratch("hanoi.in")));
}

#[divan::bench(sample_count = 3)]
fn hanoi_verify(bencher: Bencher) {
    let job = Job::pep9("hanoi verify --exact", &project("asm/hanoi.pep"));
    time(bencher, job);
}

#[divan::bench]
fn assemble_hanoi(bencher: Bencher) {
    time(bencher, Job::assembling());
}

/// Each submission is `hanoi.pep`, with ten short cases and every kind of watching on.
#[divan::bench(args = [300, 3000], sample_count = 3)]
fn grade(bencher: Bencher, submissions: usize) {
    let class = scratch(&format!("class-{submissions}"));
    fs::create_dir_all(&class).unwrap();
    for number in 0..submissions {
        let submission = class.join(format!("{number}.pep"));
        fs::copy(project("asm/hanoi.pep"), submission).unwrap();
    }

    let mut spec = format!("reference = 'class-{submissions}/0.pep'\n");
    spec += "[require]\nrecursion = false\nclean = true\n";
    for after in 0..10 {
        spec += &format!("[[case]]\ninput = '3 1 3 y {after}'\n");
    }
    fs::write(scratch("class.toml"), spec).unwrap();

    let mut job = Job::pep9("test", &scratch("class.toml"));
    job.command.arg(class);
    time(bencher, job);
}
