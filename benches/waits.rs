//! What a user waits for, each beside something that it must keep up with: `cargo bench --bench waits`.

mod harness;

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use harness::{Job, medians, project, scratch};
use pep9::protocol::Core;
use serde_json::json;

fn file(name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    fs::write(scratch(name), content).unwrap();
    scratch(name)
}

fn compare(what: &str, aim: &str, rounds: usize, jobs: [Job; 2]) {
    let [slow, quick] = medians(rounds, jobs);
    println!(
        "{what:52}{:10.2}{:10.2}{:8.2}  {aim}",
        slow * 1e3,
        quick * 1e3,
        slow / quick
    );
}

/// Blocks of 16 bytes that branch and call all over one another, so that the analysis has no order to follow.
fn tangle(kilobytes: usize) -> Job {
    let blocks = kilobytes * 1000 / 16;
    let block = |index: usize| {
        let [far, other] = [7919, 104_729].map(|prime| (index * prime + 1) % blocks);
        format!(
            "b{index}: LDWA n,d\nASRA\nBREQ b{far}\nSTWA n,d\nBRLT b{other}\nCALL b{}\n",
            far / 32 * 32
        )
    };
    let source = (0..blocks).map(block).collect::<String>() + "RET\nn: .BLOCK 2\n.END\n";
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
    let input = file(
        &format!("blanks-{mebibytes}.in"),
        " ".repeat(mebibytes << 20) + "7\n",
    );
    Job::pep9(
        "debug",
        &file("deci.pep", "DECI n,d\nSTOP\nn: .BLOCK 2\n.END\n"),
    )
    .with("-i", input)
    .with("-e", "continue")
}

fn graded_loop(name: &str, instruction: &str) -> Job {
    let mut job = Job::pep9("test", &file("endless.toml", "[[case]]\noutput = 'x'\n")).exiting(1);
    job.command.arg(file(
        name,
        format!("l: {instruction}\nBR l\nempty: .WORD 0\n.END\n"),
    ));
    job
}

/// The median seconds from an editor's message to the server's diagnostics, without the pipe between them.
fn edit_to_diagnostics() -> f64 {
    let (mut server, uri) = (Core::default().language, "file:///hanoi.pep");
    let text = fs::read_to_string(project("asm/hanoi.pep")).unwrap();
    let item = json!({ "uri": uri, "languageId": "pep9", "version": 0, "text": text });
    server.handle(&json!({ "id": 1, "method": "initialize" }).to_string());
    server.handle(
        &json!({ "method": "textDocument/didOpen", "params": { "textDocument": item } })
            .to_string(),
    );
    let edit = |version: u32| {
        let changes = json!([{ "text": format!(";edit {version}\n{text}") }]);
        let params = json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": changes });
        let message = json!({ "method": "textDocument/didChange", "params": params }).to_string();
        let started = Instant::now();
        let replies = server.handle(&message);
        let time = started.elapsed().as_secs_f64();
        assert!(replies[0].contains("publishDiagnostics"), "{replies:?}");
        time
    };
    let mut times: Vec<f64> = (1..=201).map(edit).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn main() {
    println!(
        "{:52}{:>10}{:>10}{:>8}  aim",
        "", "first, ms", "other, ms", "ratio"
    );
    let check = Job::pep9("check", &project("asm/hanoi.pep"));
    compare(
        "check hanoi.pep, against asm",
        "at most 3",
        101,
        [check, Job::assembling()],
    );
    for size in [16, 32, 64] {
        compare(
            &format!("check {size} KB of tangled code, against half"),
            "2",
            5,
            [size, size / 2].map(tangle),
        );
    }
    compare(
        "rn 1000 at step 250,000, against rs 1000",
        "at most 10",
        5,
        ["rn 1000", "rs 1000"].map(going_back),
    );
    compare(
        "DECI over 16 MiB of blanks in debug, against half",
        "2",
        3,
        [16, 8].map(blanks),
    );
    let loops = [
        graded_loop("stro.pep", "STRO empty,d"),
        graded_loop("plain.pep", "ADDA empty,d"),
    ];
    compare(
        "endless empty STRO in test, against a plain loop",
        "at most 3",
        5,
        loops,
    );
    println!(
        "{:52}{:10.2}{:18}  under 5 ms",
        "an edit of hanoi.pep to its diagnostics",
        edit_to_diagnostics() * 1e3,
        ""
    );
}
