//! A run whose session has ended.

use serde_json::{Value, json};

use super::Client;
use crate::sandbox::Sandbox;
use crate::wire::assert_has;

const TWO_CALLS: &str = "CALL f / CALL f / STOP / f: DECO 7,i / RET";

fn reopen(client: &mut Client, step: u64) {
    client.ask("initialize", json!({}));
    client.ask("pep9/reopen", json!({ "to": "step", "step": step }));
    client.ask("configurationDone", Value::Null);
    client.event("stopped");
}

#[test]
fn it_still_has_a_profile_and_can_be_kept_and_debugged() {
    let mut client = Client::launch(Sandbox::with(TWO_CALLS), json!({ "noDebug": true }));
    client.event("terminated");

    let kept = client.ask("pep9/keep", json!({ "in": "existing", "text": "" }));
    assert_has(&kept["text"], "output = \"77\"");
    let profile = client.ask("pep9/profile", json!({ "treeFrom": 0 }));
    assert_eq!(profile["calls"][2]["start"], 4.0);

    reopen(&mut client, 4);
    let frames = client.frames();
    assert_eq!([&frames[0]["line"], &frames[1]["line"]], [4, 2]);
    assert_eq!(client.ask("pep9/view", json!({}))["furthest"], 7.0);
    client.break_at(json!([{ "line": 5 }]));
    client.goes("continue", "breakpoint", 5);
}

#[test]
fn it_leaves_its_breakpoints_behind() {
    let mut client = Client::at_entry(Sandbox::with(TWO_CALLS), "");
    client.break_at(json!([{ "line": 4 }]));
    client.goes("continue", "breakpoint", 4);
    client.ask("terminate", Value::Null);

    reopen(&mut client, 0);
    client.ask("continue", json!({ "threadId": 1 }));
    assert_eq!(client.event("stopped")["description"], "Halted");
}
