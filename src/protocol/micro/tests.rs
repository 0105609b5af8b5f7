use serde_json::{Value, json};

use crate::protocol::Core;
use crate::text::LARGEST_FILE;

const LOW: &str = "A=5, B=10, AMux=1, ALU=1, CMux=1, C=5; SCk, LoadCk";
const HIGH: &str = "A=4, B=9, AMux=1, CSMux=1, ALU=2, CMux=1, C=4; LoadCk";
const HIGH_WITHOUT_CARRY: &str = "A=4, B=9, AMux=1, ALU=1, CMux=1, C=4; LoadCk";

fn ask(core: &Core, question: Value) -> Value {
    let mut answer: Value = serde_json::from_str(&core.ask(&question.to_string())).unwrap();
    answer["answer"].take()
}

fn report(lines: &[&str], bus: &str) -> Value {
    let text = lines.join("\n");
    let question = json!({ "ask": "microcode", "text": text, "bus": bus, "quirks": false });
    ask(&Core::default(), question)
}

fn moment(lines: &[&str], case: &Value, line: u32) -> Value {
    let at = json!({ "is": "line", "line": line });
    let question = json!({ "ask": "cycle", "text": lines.join("\n"), "case": case, "at": at });
    ask(&Core::default(), question)
}

fn first_case(lines: &[&str]) -> Value {
    report(lines, "oneByte")["runs"][0]["case"].take()
}

#[test]
fn a_counterexample_fails_until_the_mend() {
    let wrong = ["// ADDSP n,i", LOW, HIGH_WITHOUT_CARRY];
    let case = &report(&wrong, "oneByte")["comparison"]["counterexample"];
    assert_eq!(case["post"], "SP=0x0100");
    assert_eq!(
        moment(&wrong, case, 4)["ending"][0],
        "Finished after 2 cycles, and the test fails"
    );

    let mended = ["// ADDSP n,i", LOW, HIGH];
    assert_eq!(report(&mended, "oneByte")["comparison"]["agrees"], true);
    assert_eq!(moment(&mended, case, 4)["hasFailed"], false);
}

#[test]
fn a_case_keeps_a_word_of_memory_apart_from_a_byte() {
    let lines = [
        "UnitPre: Mem[0x0010]=0x000A, Mem[0x0020]=0xB",
        "UnitPost: Mem[0x0011]=0x0A, Mem[0x0020]=0x0B",
    ];
    let end = moment(&lines, &first_case(&lines), 1);
    assert_eq!(
        end["ending"],
        json!(["Finished after 0 cycles, and the test passes"])
    );
}

#[test]
fn a_run_goes_as_far_as_an_error_or_a_fault() {
    let with_error = [LOW, "A=4, B=", HIGH];
    let case = first_case(&with_error);
    assert_eq!(moment(&with_error, &case, 1)["line"], 1);
    assert_eq!(
        moment(&with_error, &case, 3)["ending"],
        json!(["Stopped at line 2, which has an error"])
    );

    let at_fault = moment(&[LOW, "C=4; LoadCk", HIGH], &case, 3);
    assert_eq!(at_fault["line"], 2);
    assert_eq!(at_fault["view"]["stops"][0]["missing"], "CMux");
}

#[test]
fn the_chosen_bus_holds_until_a_signal_settles_another() {
    assert_eq!(report(&[LOW], "twoByte")["bus"], "twoByte");

    let settled = report(&["MDRMux=0"], "twoByte");
    assert_eq!(settled["bus"], "oneByte");
    assert_eq!(settled["fitsBothBuses"], false);
}

#[test]
fn of_many_tests_a_late_failure_is_still_listed() {
    let mut lines = ["// UnitPre: N=1", "// UnitPost: N=1"].repeat(150);
    lines.extend(["// UnitPre: N=1", "// UnitPost: N=0", "MemRead"]);

    let report = report(&lines, "oneByte");
    assert_eq!(report["summary"], "150 of 151 tests passed, in 1 cycle.");
    assert_eq!(report["runs"].as_array().unwrap().len(), 101);
    assert_eq!(report["runs"][100]["case"]["title"], "test 151");
}

#[test]
fn text_past_the_limit_is_refused() {
    let comment = "/".repeat(LARGEST_FILE as usize + 1);
    assert_eq!(
        report(&[&comment], "oneByte"),
        "it is larger than the limit of 8 MiB"
    );
}

#[test]
fn a_failed_item_of_a_specification_gives_what_to_debug() {
    let spec = "submission = 'microcode'\nbus = 2\nquirks = true\n\
        [[case]]\npost = 'SP=0x0000'\n[[case]]\nname = 'carry'\npre = 'SP=0x00FF, IR=0x500001'\npost = 'SP=0x0100'\n\
        [[check]]\nimplements = 'ADDSP,i'\n[[check]]\nmax-cycles = 1\n";
    let core = Core::default();
    core.store("t.toml", Some(spec.into()));
    core.store(
        "m.pepcpu",
        Some(format!("{LOW}\n{HIGH_WITHOUT_CARRY}").into()),
    );

    let question = json!({ "ask": "test", "spec": "t.toml", "file": "m.pepcpu", "settings": {} });
    let results = ask(&core, question);
    let case = |index: usize| &results["items"][index]["microcode"];

    assert_eq!([case(0), case(3)], [&Value::Null; 2]);
    assert_eq!(
        case(1),
        &json!({ "title": "carry", "pre": "SP=0x00FF, IR=0x500001", "post": "SP=0x0100", "bus": "twoByte", "quirks": true })
    );
    assert_eq!(case(2)["post"], "SP=0x0100");
    assert_eq!(case(2)["quirks"], false);
}
