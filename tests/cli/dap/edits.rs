//! The program is edited while it is being debugged.

use serde_json::{Value, json};

use super::Client;
use crate::sandbox::Sandbox;
use crate::wire::{assert_has, each};

const THREE: &str = "DECO 1,i / DECO 2,i / DECO 3,i / STOP";

fn edited_at_entry(new_text: &str) -> Client {
    let client = Client::at_entry(Sandbox::with(THREE), "");
    client.sandbox.program("p.pep", new_text);
    client
}

fn notices(client: &mut Client) -> usize {
    // The events of one request come before the response to the next.
    client.ask("threads", Value::Null);
    client.told("important").matches("out of date").count()
}

#[test]
fn a_restart_that_fails_shows_the_error_and_ends_the_session() {
    let mut client = edited_at_entry("ASLA / LDWA 1");
    let refusal = client.request("restart", json!({}));
    assert_has(&refusal["message"], "addressing mode");
    assert_eq!(refusal["body"]["error"]["showUser"], true);
    assert_eq!(refusal["body"]["firstMistake"]["line"], 2);

    client.event("terminated");
    assert_has(&client.request("next", json!({}))["message"], "no program");
}

#[test]
fn the_consoles_restart_keeps_the_session_when_it_fails() {
    let mut client = edited_at_entry("LDWA 1");
    let line = json!({ "expression": "restart", "context": "repl" });
    assert_has(
        &client.request("evaluate", line)["message"],
        "addressing mode",
    );
    assert_eq!(client.repl("$pc"), "0x0000");
}

#[test]
fn a_step_after_an_edit_says_once_that_the_run_is_out_of_date() {
    let mut client = Client::at_entry(Sandbox::with(THREE), "");
    client.goes("stepIn", "step", 2);
    assert_eq!(notices(&mut client), 0);

    client
        .sandbox
        .program("p.pep", &format!(";a / ;b / {THREE}"));
    client.goes("stepIn", "step", 5);
    client.goes("stepBack", "step", 4);
    assert_eq!(notices(&mut client), 1);

    client.goes("restart", "entry", 3);
    client.goes("stepIn", "step", 4);
    assert_eq!(notices(&mut client), 1);
    client.sandbox.program("p.pep", THREE);
    client.goes("stepIn", "step", 3);
    assert_eq!(notices(&mut client), 2);
}

#[test]
fn a_breakpoint_after_an_edit_is_on_the_instruction_that_the_user_sees() {
    let mut client = edited_at_entry(&format!("DECO 8,i / DECO 9,i / {THREE}"));
    let set = client.break_at(json!([{ "line": 2 }, { "line": 4 }]));
    assert_eq!(notices(&mut client), 1);
    assert_eq!(each(&set, "/verified"), [false, true]);
    assert_has(&set[0]["message"], "restart");
    assert_eq!(set[1]["line"], 4);

    client.goes("continue", "breakpoint", 4);
    assert_eq!(client.told("stdout"), "1");

    client.goes("restart", "entry", 1);
    client.goes("continue", "breakpoint", 2);
    client.goes("continue", "breakpoint", 4);
}

#[test]
fn an_edit_to_object_code_is_noticed_and_moves_no_line_of_its_disassembly() {
    let mut client = Client::start(Sandbox::new());
    client.sandbox.write("p.pepo", "0A 0A 00 zz");
    client.ask(
        "launch",
        json!({ "program": "p.pepo", "stopOnEntry": true }),
    );
    client.ask("configurationDone", Value::Null);
    client.event("stopped");
    let first = client.frames()[0]["line"].as_u64().unwrap() as u32;

    client.sandbox.write("p.pepo", "0A\n0A\n0A\n00 zz");
    client.goes("stepIn", "step", first + 1);
    assert_eq!(notices(&mut client), 1);
}
