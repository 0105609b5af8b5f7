//! Microcode through `pep9 dap`.

use serde_json::{Value, json};

use super::Client;
use crate::micro::{HIGH, HIGH_WITHOUT_CARRY, LOW, with_lines};
use crate::wire::{assert_has, each};

const CLAIM: &str = "// ADDSP n,i";
const PRE: &str = "UnitPre: IR=0x500004, SP=0xFB8B";
const POST: &str = "UnitPost: SP=0xFB8F";

impl Client {
    fn with_microcode(lines: &[&str]) -> Self {
        Self::start(with_lines(lines))
    }

    fn launch_microcode(mut self, mut arguments: Value) -> Self {
        arguments["program"] = "m.pepcpu".into();
        self.ask("launch", arguments);
        self.ask("configurationDone", Value::Null);
        self
    }

    fn at_first_cycle(lines: &[&str], mut arguments: Value) -> Self {
        arguments["stopOnEntry"] = true.into();
        let mut client = Self::with_microcode(lines).launch_microcode(arguments);
        assert_eq!(client.event("stopped")["reason"], "entry");
        client
    }

    fn break_at_cycles(&mut self, breakpoints: Value) -> Value {
        let source = json!({ "path": self.sandbox.path("m.pepcpu") });
        let arguments = json!({ "source": source, "breakpoints": breakpoints });
        self.ask("setBreakpoints", arguments)["breakpoints"].take()
    }

    /// Every variable of a scope, as `name = value`.
    fn listed(&mut self, index: usize) -> Vec<String> {
        let scope = self.scope(1, index);
        let variables = self.children(&scope);
        let line = |it: &Value| {
            let [name, value] = ["name", "value"].map(|key| it[key].as_str().unwrap());
            format!("{name} = {value}")
        };
        variables.as_array().unwrap().iter().map(line).collect()
    }
}

#[test]
fn it_steps_a_cycle_either_way_and_shows_every_wire() {
    let mut client = Client::at_first_cycle(&[PRE, POST, LOW, HIGH], json!({}));
    assert_has(
        &client.frames()[0]["name"],
        "cycle 1: SP(low) <- SP(low) + IR(low)",
    );

    let (in_use, others) = (client.listed(0), client.listed(3));
    assert!(
        in_use.contains(&"C bus -> bank = 0x8F".into()),
        "{in_use:?}"
    );
    assert!(
        others.contains(&"memory -> MDRMux = --".into()),
        "{others:?}"
    );
    assert_eq!(in_use.len() + others.len(), 31);

    client.goes("next", "step", 4);
    assert!(client.listed(1).contains(&"SP = 0xFB8F".into()));
    client.goes("stepBack", "entry", 3);
    assert_eq!(client.repl("SP"), "0xFB8B");

    client.goes("continue", "step", 4);
    assert!(client.told("console").contains("the test passes"));
    client.ask("continue", json!({}));
    assert_eq!(client.ending().0, 0);
}

#[test]
fn breakpoints_stop_both_ways_and_follow_an_edit_into_a_restart() {
    let mut client = Client::with_microcode(&[LOW, "// then", HIGH, "MemRead"]);
    let placed = client
        .break_at_cycles(json!([{ "line": 2 }, { "line": 9 }, { "line": 1, "condition": "N" }]));
    assert_eq!(each(&placed, "/verified"), [true, false, false]);
    assert_eq!(placed[0]["line"], 3);

    let mut client = client.launch_microcode(json!({}));
    assert_eq!(
        client.event("stopped")["hitBreakpointIds"],
        json!([placed[0]["id"]])
    );
    client.goes("next", "step", 4);
    client.goes("reverseContinue", "breakpoint", 3);

    let edited = ["MemRead", "MemRead", LOW, "// then", HIGH, "MemRead"];
    client.sandbox.write("m.pepcpu", edited.join("\n"));
    assert_eq!(client.frames()[0]["line"], 5);
    assert_has(&client.event("output")["output"], "out of date");

    client.goes("restart", "breakpoint", 5);
    assert_eq!(client.ask("pep9/cycle", json!({}))["position"], 3);
}

#[test]
fn the_console_moves_it_and_its_breakpoints_reach_the_editor() {
    let mut client = Client::at_first_cycle(&[PRE, LOW, HIGH], json!({}));
    client.repl("break 3");
    let news = client.event("breakpoint");
    assert_eq!(
        [&news["reason"], &news["breakpoint"]["line"]],
        [&json!("new"), &json!(3)]
    );

    assert_has(&client.repl("c"), "Breakpoint");
    client.event("stopped");
    assert_eq!(client.frames()[0]["line"], 3);

    client.repl("delete");
    assert_eq!(client.event("breakpoint")["reason"], "removed");
}

#[test]
fn a_data_breakpoint_stops_after_the_change() {
    let mut client = Client::at_first_cycle(&[PRE, "MemRead", LOW, HIGH], json!({}));
    let id = client.ask("dataBreakpointInfo", json!({ "name": "SP" }))["dataId"].take();
    client.ask(
        "setDataBreakpoints",
        json!({ "breakpoints": [{ "dataId": id }] }),
    );
    client.goes("continue", "data breakpoint", 4);
}

#[test]
fn a_counterexample_stays_through_the_restart_that_mends_it() {
    let wrong = [CLAIM, LOW, HIGH_WITHOUT_CARRY];
    let mut client = Client::at_first_cycle(&wrong, json!({ "counterexample": true }));
    client.goes("continue", "step", 3);
    assert_eq!(client.ask("pep9/cycle", json!({}))["hasFailed"], true);

    client
        .sandbox
        .write("m.pepcpu", [CLAIM, LOW, HIGH].join("\n"));
    client.goes("restart", "entry", 2);
    client.goes("continue", "step", 3);
    assert_eq!(client.repl("SP"), "0x0100");
}

#[test]
fn a_launch_chooses_a_test_and_a_bus_or_says_why_not() {
    let lines = [
        PRE,
        POST,
        "// UnitPre: SP=0x1234",
        "// UnitPost: SP=0x1234",
        LOW,
        HIGH,
    ];
    let mut client = Client::at_first_cycle(&lines, json!({ "test": 2, "bus": 2 }));
    assert_eq!(client.repl("SP"), "0x1234");
    assert!(client.listed(1).contains(&"MDRE = 0x00".into()));

    let refusals = [
        (json!({ "test": 3 }), "there is no test 3; the last is 2"),
        (
            json!({ "counterexample": true }),
            "give one as `implements`",
        ),
        (json!({ "implements": "ADDSP,i" }), "agrees with ADDSP,i"),
        (json!({ "test": 1, "counterexample": true }), "only one of"),
        (json!({ "bus": 3 }), "the bus has 1 or 2 bytes"),
    ];
    for (mut arguments, words) in refusals {
        arguments["program"] = "m.pepcpu".into();
        assert_has(&client.request("launch", arguments)["message"], words);
    }
}

#[test]
fn an_error_refuses_the_launch_and_a_fault_stops_the_run() {
    let mut client = Client::with_microcode(&[LOW, "A=99"]);
    let refusal = client.request("launch", json!({ "program": "m.pepcpu" }));
    assert_eq!(refusal["body"]["firstMistake"]["line"], 2);

    let mut client = Client::at_first_cycle(&[LOW, "C=4; LoadCk"], json!({}));
    client.goes("continue", "exception", 2);
    assert_has(
        &client.ask("exceptionInfo", json!({}))["description"],
        "CMux is missing",
    );
    client.goes("stepBack", "entry", 1);
}

#[test]
fn without_debugging_it_runs_every_test() {
    let lines = [PRE, POST, "// UnitPre: N=0", "// UnitPost: N=1", LOW, HIGH];
    let mut client = Client::with_microcode(&lines).launch_microcode(json!({ "noDebug": true }));

    let (code, printed) = client.ending();
    assert_eq!(code, 1);
    assert!(
        printed.starts_with("pass  test 1, line 1\nFAIL  test 2, line 3\n"),
        "{printed}"
    );
}
