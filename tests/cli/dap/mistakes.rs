//! Runs in which the checks find something.

use serde_json::{Value, json};

use super::Client;
use crate::sandbox::Sandbox;
use crate::wire::each;

const LEAK: &str = "CALL f / STOP / k: .EQUATE 0 ;#2d / f: SUBSP 2,i ;push #k / RET";
const UNSET: &str = "SUBSP 2,i / DECO 0,s / DECO 7,i / STOP";

#[test]
fn a_finding_shows_the_stack_that_it_speaks_of() {
    let mut client = Client::launch(Sandbox::with(LEAK), json!({}));
    assert_eq!(client.event("stopped")["reason"], "exception");
    assert_eq!(each(&client.frames(), "/name"), ["f", "(program)"]);
    assert_eq!(each(&client.frames(), "/line"), [5, 1]);

    let locals = client.scope(1, 0);
    assert_eq!(client.children(&locals)[0]["name"], "k");
    let view = client.ask("pep9/view", json!({}));
    assert_eq!(view["picture"]["frames"][0]["cells"][0]["name"], "k");
}

#[test]
fn going_on_passes_a_finding_and_coming_back_meets_it_again() {
    let mut client = Client::at_entry(Sandbox::with(UNSET), "");
    client.break_at(json!([{ "line": 3 }]));
    client.goes("continue", "exception", 2);
    client.goes("continue", "breakpoint", 3);

    client.goes("reverseContinue", "entry", 1);
    client.goes("continue", "exception", 2);
    client.goes("restart", "entry", 1);
    client.goes("continue", "exception", 2);
    client.goes("stepIn", "breakpoint", 3);
    assert_eq!(client.told("stdout"), "00", "one from each run");
}

#[test]
fn a_run_without_debugging_tells_its_findings_and_does_not_stop() {
    let mut client = Client::launch(Sandbox::with(UNSET), json!({ "noDebug": true }));
    assert_eq!(client.ending(), (0, "07".into()));
    assert_eq!(
        client.told("stderr").matches("uninitialized-read]").count(),
        1
    );
    assert!(!client.wire.unread.iter().any(|it| it["event"] == "stopped"));

    let unchecked = json!({ "noDebug": true, "checks": false });
    let mut client = Client::launch(Sandbox::with(UNSET), unchecked);
    client.ending();
    assert_eq!(client.told("stderr"), "");
}

#[test]
fn a_fault_after_a_finding_is_told_too() {
    let program = "SUBSP 2,i / DECO 0,s / DECI 0,s / STOP";
    let arguments = json!({ "noDebug": true, "input": "x" });
    let mut client = Client::launch(Sandbox::with(program), arguments);
    assert_eq!(client.ending().0, 3);
    let told = client.told("stderr");
    assert!(
        told.contains("p.pep:2") && told.contains("p.pep:3"),
        "{told}"
    );
}

#[test]
fn a_restart_takes_the_exception_away_before_the_new_run_waits() {
    let program = "DECI n,d / SUBSP 2,i / DECO 0,s / STOP / n: .BLOCK 2";
    let mut client = Client::launch(Sandbox::with(program), json!({}));
    client.event("pep9/input");
    client.repl("1");
    assert_eq!(client.event("stopped")["reason"], "exception");

    client.ask("restart", Value::Null);
    client.event("pep9/input");
    assert!(
        client
            .wire
            .unread
            .iter()
            .any(|it| it["event"] == "continued")
    );
}
