//! What a user waits for, each beside something that it must keep up with: `cargo bench --bench
//! waits`.

mod harness;

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use harness::{Job, median, medians, project, scratch};
use pep9::protocol::Core;
use serde_json::json;

fn file(name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    fs::write(scratch(name), content).unwrap();
    scratch(name)
}

/// Prints a row of the table: the time of each job, their ratio, and what that should be.
fn compare(what: &str, aim: &str, rounds: usize, jobs: [Job; 2]) {
    let [slow, quick] = medians(rounds, jobs);
    println!(
        "{what:52}{:10.2}{:10.2}{:8.2}  {aim}",
        slow * 1e3,
        quick * 1e3,
        slow / quick
    );
}

/// Blocks of 16 bytes that branch and call all over one another, so that the analysis has no order
/// to follow.
fn tangle(kilobytes: usize) -> Job {
    let blocks = kilobytes * 1000 / 16;
    let mut source = String::new();
    for index in 0..blocks {
        // Large primes scatter the targets. Only every 32nd block is called.
        let [far, other] = [7919, 104_729].map(|prime| (index * prime + 1) % blocks);
        let routine = far / 32 * 32;
        source += &format!("b{index}: LDWA n,d\nASRA\nBREQ b{far}\n");
        source += &format!("STWA n,d\nBRLT b{other}\nCALL b{routine}\n");
    }
    source += "RET\nn: .BLOCK 2\n.END\n";

    let path = file(&format!("tangle-{kilobytes}.pep"), source);
    // The exit code of `check` would not tell a finding from a source that was never analysed.
    Job::pep9("asm", &path).with("-o", "-").run();
    Job::pep9("check", &path).exiting(1)
}

fn going_back(command: &str) -> Job {
    Job::pep9("debug", &file("loop.pep", "l: ADDA 1,i\nBR l\n.END\n"))
        .with("-e", "check off")
        .with("-e", "step 250000")
        .with("-e", command)
}

fn blanks(mebibytes: usize) -> Job {
    let text = " ".repeat(mebibytes << 20) + "7\n";
    let input = file(&format!("blanks-{mebibytes}.in"), text);
    let program = file("deci.pep", "DECI n,d\nSTOP\nn: .BLOCK 2\n.END\n");
    Job::pep9("debug", &program)
        .with("-i", input)
        .with("-e", "continue")
}

/// Grades a program that repeats `instruction` until the step limit.
fn graded_loop(name: &str, instruction: &str) -> Job {
    let spec = file("endless.toml", "[[case]]\noutput = 'x'\n");
    let source = format!("l: {instruction}\nBR l\nempty: .WORD 0\n.END\n");

    let mut job = Job::pep9("test", &spec).exiting(1);
    job.command.arg(file(name, source));
    job
}

/// Right microcode, which is run on every state, padded to 30 cycles with work in a scratch cell.
fn microcode_of_30_cycles() -> PathBuf {
    let right = fs::read_to_string(project("fixtures/micro/right/bus1-subsp-sfx.pepcpu")).unwrap();
    let scratch_work = "A=21, B=23, AMux=1, ALU=1, CMux=1, C=21; SCk, LoadCk\n".repeat(7);
    file("thirty.pepcpu", right + &scratch_work)
}

/// The median seconds from an editor's message to the server's diagnostics, without the pipe
/// between them.
fn edit_to_diagnostics() -> f64 {
    let uri = "file:///hanoi.pep";
    let text = fs::read_to_string(project("asm/hanoi.pep")).unwrap();
    let item = json!({ "uri": uri, "languageId": "pep9", "version": 0, "text": text });
    let open = json!({ "method": "textDocument/didOpen", "params": { "textDocument": item } });

    let mut server = Core::default().language;
    server.handle(&json!({ "id": 1, "method": "initialize" }).to_string());
    server.handle(&open.to_string());

    let mut times = Vec::new();
    for version in 1..=201 {
        let params = json!({
            "textDocument": { "uri": uri, "version": version },
            "contentChanges": [{ "text": format!(";edit {version}\n{text}") }],
        });
        let edit = json!({ "method": "textDocument/didChange", "params": params }).to_string();

        let started = Instant::now();
        let replies = server.handle(&edit);
        times.push(started.elapsed().as_secs_f64());
        assert!(replies[0].contains("publishDiagnostics"), "{replies:?}");
    }
    median(times)
}

fn main() {
    println!(
        "{:52}{:>10}{:>10}{:>8}  aim",
        "", "first, ms", "other, ms", "ratio"
    );

    let check = Job::pep9("check", &project("asm/hanoi.pep"));
    let jobs = [check, Job::assembling()];
    compare("check hanoi.pep, against asm", "at most 3", 101, jobs);

    for size in [16, 32, 64] {
        let what = format!("check {size} KB of tangled code, against half");
        compare(&what, "2", 5, [tangle(size), tangle(size / 2)]);
    }

    let what = "rn 1000 at step 250,000, against rs 1000";
    let jobs = [going_back("rn 1000"), going_back("rs 1000")];
    compare(what, "at most 10", 5, jobs);

    let what = "DECI over 16 MiB of blanks in debug, against half";
    compare(what, "2", 3, [blanks(16), blanks(8)]);

    let what = "endless empty STRO in test, against a plain loop";
    let strings = graded_loop("stro.pep", "STRO empty,d");
    let sums = graded_loop("plain.pep", "ADDA empty,d");
    compare(what, "at most 3", 5, [strings, sums]);

    let what = "check --implements of 30 cycles, against run";
    let microcode = microcode_of_30_cycles();
    let jobs = ["check --implements SUBSP,sfx", "run"].map(|words| Job::pep9(words, &microcode));
    compare(what, "at most 50 ms", 21, jobs);

    let what = "an edit of hanoi.pep to its diagnostics";
    let milliseconds = edit_to_diagnostics() * 1e3;
    println!("{what:52}{milliseconds:10.2}{:18}  under 5 ms", "");
}
