//! `pep9 dap`, as an editor meets it.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, project, text};
use crate::wire::{Wire, assert_has, each};

mod edits;
mod ended;
mod microcode;
mod mistakes;

const UNBALANCED: &str = "CALL f / STOP / f: SUBSP 2,i / RET";

struct Client {
    wire: Wire,
    sandbox: Sandbox,
    sent: u32,
}

/// An example, as an editor on Windows would save it.
fn example(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "p.pep",
        text(project(&format!("asm/{name}.pep"))).replace('\n', " ;😀\r\n"),
    );
    sandbox
}

impl Client {
    fn start(sandbox: Sandbox) -> Self {
        let mut client = Self {
            wire: Wire::start(&sandbox, "dap"),
            sandbox,
            sent: 0,
        };
        let arguments = json!({ "adapterID": "pep9", "supportsInvalidatedEvent": true });
        assert_eq!(
            client.ask("initialize", arguments)["supportsStepBack"],
            true
        );
        client.event("initialized");
        client
    }

    fn launch(sandbox: Sandbox, mut arguments: Value) -> Self {
        let mut client = Self::start(sandbox);
        arguments["program"] = "p.pep".into();
        client.ask("launch", arguments);
        client.ask("configurationDone", Value::Null);
        client
    }

    fn at_entry(sandbox: Sandbox, input: &str) -> Self {
        let mut client = Self::launch(sandbox, json!({ "stopOnEntry": true, "input": input }));
        assert_eq!(client.event("stopped")["reason"], "entry");
        client
    }

    fn request(&mut self, command: &str, arguments: Value) -> Value {
        self.sent += 1;
        self.wire.send(json!({ "seq": self.sent, "type": "request", "command": command, "arguments": arguments }));
        self.wire
            .wait_for(|it| it["command"] == command && it["request_seq"] == self.sent)
    }

    #[track_caller]
    fn ask(&mut self, command: &str, arguments: Value) -> Value {
        let mut response = self.request(command, arguments);
        assert_eq!(response["success"], true, "{response}");
        response["body"].take()
    }

    #[track_caller]
    fn event(&mut self, name: &str) -> Value {
        self.wire.wait_for(|it| it["event"] == name)["body"].take()
    }

    fn frames(&mut self) -> Value {
        self.ask("stackTrace", json!({ "threadId": 1 }))["stackFrames"].take()
    }

    #[track_caller]
    fn goes(&mut self, motion: &str, reason: &str, line: u32) {
        self.ask(motion, json!({ "threadId": 1 }));
        assert_eq!(
            [&self.event("stopped")["reason"], &self.frames()[0]["line"]],
            [&json!(reason), &json!(line)]
        );
    }

    fn break_at(&mut self, breakpoints: Value) -> Value {
        let arguments =
            json!({ "source": { "path": self.sandbox.path("p.pep") }, "breakpoints": breakpoints });
        self.ask("setBreakpoints", arguments)["breakpoints"].take()
    }

    fn repl(&mut self, line: &str) -> Value {
        self.ask("evaluate", json!({ "expression": line, "context": "repl" }))["result"].take()
    }

    fn scope(&mut self, frame: u32, index: usize) -> Value {
        self.ask("scopes", json!({ "frameId": frame }))["scopes"][index].take()
    }

    fn children(&mut self, parent: &Value) -> Value {
        self.ask(
            "variables",
            json!({ "variablesReference": parent["variablesReference"] }),
        )["variables"]
            .take()
    }

    /// The text of the output events of one kind that have come and not been awaited.
    fn told(&self, category: &str) -> String {
        let bodies = self.wire.unread.iter().map(|message| &message["body"]);
        bodies
            .filter(|body| body["category"] == category)
            .map(|body| body["output"].as_str().unwrap())
            .collect()
    }

    /// Waits for the end, and gives the exit code with all that the program printed.
    fn ending(&mut self) -> (i64, String) {
        self.event("terminated");
        let code = self.event("exited")["exitCode"].as_i64().unwrap();
        (code, self.told("stdout"))
    }
}

#[test]
fn a_program_runs_to_its_end_with_given_or_typed_input() {
    let ending = (0, "Add up to: The sum is 10\n".into());
    assert_eq!(
        Client::launch(example("recursion"), json!({ "input": "4" })).ending(),
        ending
    );
    let mut client = Client::launch(example("recursion"), json!({}));
    client.event("pep9/input");
    client.repl("4");
    assert_eq!(client.ending(), ending);
    client.ask("disconnect", json!({}));
    assert_eq!(client.wire.exit_code(), Some(0));
}

#[test]
fn launch_takes_the_machines_options() {
    let sandbox = Sandbox::with("n: .EQUATE 1 / IDLE / DECO n,i / STOP");
    let arguments = json!({ "defines": { "n": 7 }, "traps": ["NOP0=IDLE"] });
    assert_eq!(Client::launch(sandbox, arguments).ending(), (0, "7".into()));
    assert_eq!(
        Client::launch(
            Sandbox::with("l: BR l"),
            json!({ "maxSteps": 9, "noDebug": true })
        )
        .ending()
        .0,
        4
    );
}

#[test]
fn every_motion_goes_where_it_should() {
    let mut client = Client::at_entry(example("recursion"), "3");
    assert_eq!(
        each(
            &client.break_at(json!([{ "line": 22 }, { "line": 30 }])),
            "/line"
        ),
        [24, 30]
    );
    client.goes("continue", "breakpoint", 24);
    client.goes("continue", "breakpoint", 30);
    client.goes("next", "step", 31);
    client.goes("reverseContinue", "breakpoint", 30);
    client.goes("stepIn", "step", 8);
    client.goes("stepIn", "step", 9);
    client.goes("stepBack", "step", 8);
    client.goes("stepOut", "step", 31);
}

#[test]
fn breakpoints_have_conditions_hit_counts_labels_and_addresses() {
    let mut client = Client::at_entry(example("recursion"), "9");
    let refused = client.break_at(json!([{ "line": 8, "condition": "n ==" }, { "line": 999 }]));
    assert_eq!(each(&refused, "/verified"), [false, false]);
    client.break_at(json!([{ "line": 8, "hitCondition": "3" }]));
    client.goes("continue", "breakpoint", 8);
    assert_eq!(
        each(&client.frames(), "/name"),
        ["sum", "sum", "sum", "main"]
    );
    client.break_at(json!([{ "line": 8, "condition": "n == 2" }]));
    client.goes("continue", "breakpoint", 8);
    assert_eq!(client.repl("n"), "2");
    client.ask(
        "setFunctionBreakpoints",
        json!({ "breakpoints": [{ "name": "give" }] }),
    );
    client.goes("continue", "function breakpoint", 19);
    let here = client.frames()[0]["instructionPointerReference"].take();
    client.ask(
        "setInstructionBreakpoints",
        json!({ "breakpoints": [{ "instructionReference": here, "offset": 3 }] }),
    );
    client.goes("continue", "instruction breakpoint", 20);
}

#[test]
fn variables_can_be_opened_watched_and_set() {
    let mut client = Client::at_entry(example("list"), "5 6 0");
    client.break_at(json!([{ "line": 31 }]));
    client.goes("continue", "breakpoint", 31);
    let [locals, globals, heap, registers] = [0, 1, 2, 3].map(|index| client.scope(1, index));
    let variables = client.children(&locals);
    assert_eq!(each(&variables, "/name"), ["number", "at", "newest"]);
    let link = client.children(&variables[2]);
    assert_eq!([&link[0]["name"], &link[0]["value"]], ["value", "6"]);
    assert!(each(&client.children(&globals), "/name").contains(&"heap".into()));
    assert_ne!(client.children(&heap), json!([]));
    assert_eq!(each(&client.children(&registers), "/name")[..2], ["A", "X"]);
    let field = json!({ "variablesReference": variables[2]["variablesReference"], "name": "value", "value": "40 + 2" });
    assert_eq!(client.ask("setVariable", field)["value"], "42");
    assert_has(&client.repl("print newest->value"), "42");
    let at = json!({ "variablesReference": locals["variablesReference"], "name": "at" });
    let id = client.ask("dataBreakpointInfo", at)["dataId"].take();
    client.ask(
        "setDataBreakpoints",
        json!({ "breakpoints": [{ "dataId": id }] }),
    );
    client.goes("continue", "data breakpoint", 33);
    client.ask("setDataBreakpoints", json!({ "breakpoints": [] }));
    client.ask("continue", Value::Null);
    assert_eq!(client.ending().1, "Numbers, then 0: 42\n5\n");
}

#[test]
fn memory_is_read_written_and_disassembled() {
    let mut client = Client::at_entry(Sandbox::with("go: DECO 1,i / STOP"), "");
    assert_eq!(
        client.ask(
            "readMemory",
            json!({ "memoryReference": "0x0000", "count": 3 })
        )["data"],
        "OAAB"
    );
    assert_eq!(
        client.ask(
            "readMemory",
            json!({ "memoryReference": "0xFFFF", "count": 3 })
        )["unreadableBytes"],
        2
    );
    client.ask(
        "writeMemory",
        json!({ "memoryReference": "0x0000", "offset": 2, "data": "CQ==" }),
    );
    let around =
        json!({ "memoryReference": "0x0003", "instructionOffset": -2, "instructionCount": 3 });
    let rows = client.ask("disassemble", around);
    assert_eq!(
        each(&rows["instructions"], "/instructionBytes"),
        [Value::Null, "38 00 09".into(), "00".into()]
    );
    assert_eq!(
        client.request(
            "writeMemory",
            json!({ "memoryReference": "0xFFFF", "data": "CQ==" })
        )["success"],
        false
    );
}

#[test]
fn the_client_is_told_when_a_change_by_hand_moves_the_frames() {
    let mut client = Client::at_entry(Sandbox::with("ASLA / ASLA / STOP"), "");
    client.repl("set $pc = 1");
    assert_eq!(
        client.event("invalidated")["areas"],
        json!(["stacks", "variables"])
    );
    client.ask(
        "setExpression",
        json!({ "expression": "$pc", "value": "2" }),
    );
    assert_eq!(
        client.event("invalidated")["areas"],
        json!(["stacks", "variables"])
    );
    assert_eq!(client.frames()[0]["line"], 3);
}

#[test]
fn an_endless_loop_can_be_paused() {
    let mut client = Client::launch(
        Sandbox::with("l: ADDA 1,i / BR l"),
        json!({ "checks": false }),
    );
    client.ask("pause", json!({ "threadId": 1 }));
    assert_eq!(client.event("stopped")["reason"], "pause");
}

#[test]
fn a_finding_stops_as_an_exception() {
    let mut client = Client::launch(Sandbox::with(UNBALANCED), json!({}));
    assert_eq!(client.event("stopped")["reason"], "exception");
    assert_has(
        &client.ask("exceptionInfo", json!({}))["details"]["message"],
        "p.pep:4",
    );
    assert_eq!(client.frames()[0]["line"], 4);
}

#[test]
fn restart_reads_the_file_again_and_keeps_the_breakpoints() {
    let mut client = Client::at_entry(Sandbox::with("DECO 1,i / STOP"), "");
    client.break_at(json!([{ "line": 2 }]));
    client.sandbox.program("p.pep", ";new / DECO 2,i / STOP");
    client.goes("restart", "entry", 2);
    client.goes("continue", "breakpoint", 3);
    assert_has(&client.repl("output"), "2");
}

#[test]
fn restart_obeys_new_arguments_and_works_after_the_end() {
    let mut client = Client::launch(
        Sandbox::with("SUBSP 2,i / DECO 0,s / ADDSP 2,i / STOP"),
        json!({}),
    );
    assert_eq!(client.event("stopped")["reason"], "exception");
    client.ask(
        "restart",
        json!({ "arguments": { "program": "p.pep", "checks": false } }),
    );
    assert_eq!(
        client
            .wire
            .wait_for(|it| it["event"] == "stopped" || it["event"] == "terminated")["event"],
        "terminated"
    );
    client.ask(
        "restart",
        json!({ "arguments": { "program": "p.pep", "stopOnEntry": true } }),
    );
    assert_eq!(client.event("stopped")["reason"], "entry");
    client.break_at(json!([{ "line": 2 }]));
    client.ask(
        "restart",
        json!({ "arguments": { "program": "p.pep", "noDebug": true } }),
    );
    assert_eq!(
        client
            .wire
            .wait_for(|it| it["event"] == "stopped" || it["event"] == "terminated")["event"],
        "terminated"
    );
}

#[test]
fn a_bad_request_is_refused_and_the_adapter_goes_on() {
    let mut client = Client::start(Sandbox::with("LDWA 1"));
    for body in ["{", "[]", "7", "{\"command\":3}"] {
        client.wire.send(body);
        assert_eq!(
            client.wire.wait_for(|it| it["type"] == "response")["success"],
            false
        );
    }
    for (command, arguments, words) in [
        ("next", json!({}), "no program"),
        ("dance", json!({}), "not supported"),
        ("launch", json!({}), "program"),
        ("launch", json!({ "program": "gone.pep" }), "gone.pep"),
        ("launch", json!({ "program": "p.pep" }), "addressing mode"),
    ] {
        assert_has(&client.request(command, arguments)["message"], words);
    }
    assert_eq!(
        each(&client.ask("threads", Value::Null)["threads"], "/id"),
        [1]
    );
}

#[test]
fn a_file_is_known_by_where_it_is_and_not_by_its_name() {
    let mut client = Client::start(Sandbox::with("ASLA / STOP"));
    client.sandbox.program("other/p.pep", "ASLA / STOP");
    client.break_at(json!([{ "line": 2 }]));
    client.ask("launch", json!({ "program": "other/../p.pep" }));
    client.goes("configurationDone", "breakpoint", 2);
    assert!(
        std::path::Path::new(client.frames()[0]["source"]["path"].as_str().unwrap()).is_absolute()
    );
    let namesake = json!({ "source": { "path": client.sandbox.path("other/p.pep") }, "breakpoints": [{ "line": 1 }] });
    assert_eq!(
        client.ask("setBreakpoints", namesake)["breakpoints"][0]["verified"],
        false
    );
}

#[test]
fn object_code_takes_breakpoints_on_its_disassembly() {
    let mut client = Client::start(Sandbox::new());
    client.sandbox.write("p.pepo", "0A 0A 00 zz");
    client.ask(
        "launch",
        json!({ "program": "p.pepo", "stopOnEntry": true }),
    );
    client.ask("configurationDone", Value::Null);
    client.event("stopped");
    let frame = client.frames()[0].take();
    let line = frame["line"].as_u64().unwrap() as u32 + 1;
    assert_eq!(frame["source"]["name"], "p.pepo.pep");
    client.ask(
        "setBreakpoints",
        json!({ "source": frame["source"], "breakpoints": [{ "line": line }] }),
    );
    client.goes("continue", "breakpoint", line);
}

#[test]
fn a_data_breakpoint_follows_its_global_through_an_edit() {
    let mut client = Client::at_entry(Sandbox::with("STWA n,d / STOP / n: .BLOCK 2"), "");
    let id = client.ask("dataBreakpointInfo", json!({ "name": "n" }))["dataId"].take();
    client.ask(
        "setDataBreakpoints",
        json!({ "breakpoints": [{ "dataId": id }] }),
    );
    client
        .sandbox
        .program("p.pep", "LDWA 1,i / STWA n,d / STOP / n: .BLOCK 2");
    client.goes("restart", "entry", 1);
    client.goes("continue", "data breakpoint", 3);
}

#[test]
fn a_search_that_finds_no_writer_keeps_a_value_that_was_set() {
    let mut client = Client::at_entry(Sandbox::with("ASLA / ASLA / ASLA / STOP"), "");
    client.goes("stepIn", "step", 2);
    client.repl("set $x = 9");
    client.goes("stepIn", "step", 3);
    client.ask(
        "pep9/travel",
        json!({ "to": "memory", "address": 999, "size": 1 }),
    );
    client.event("stopped");
    assert_eq!(client.frames()[0]["line"], 3);
    assert_has(&client.repl("$x"), "9");
}

#[test]
fn going_on_at_the_step_limit_ends_the_run() {
    let mut client = Client::launch(Sandbox::with("l: ASLA / BR l"), json!({ "maxSteps": 9 }));
    assert_eq!(client.event("stopped")["reason"], "exception");
    client.ask("continue", Value::Null);
    assert_eq!(client.ending().0, 4);
}

#[test]
fn the_console_and_the_client_share_their_breakpoints() {
    let mut client = Client::at_entry(Sandbox::with("NOP0 / NOP0 / NOP0 / STOP"), "");
    client.repl("break 2");
    let added =
        client.wire.wait_for(|it| it["body"]["reason"] == "new")["body"]["breakpoint"].take();
    assert_eq!(
        (&added["line"], &added["source"]["name"]),
        (&json!(2), &json!("p.pep"))
    );
    let sent = client.break_at(json!([{ "line": 2 }, { "line": 3 }]));
    client.repl("delete 1");
    assert_eq!(
        client.wire.wait_for(|it| it["body"]["reason"] == "removed")["body"]["breakpoint"]["id"],
        sent[0]["id"]
    );
    client.goes("continue", "breakpoint", 3);
}

#[test]
fn output_is_sent_once_however_often_its_step_is_taken() {
    let mut client = Client::at_entry(Sandbox::with("DECO 7,i / DECO 8,i / DECO 9,i / STOP"), "");
    client.goes("stepIn", "step", 2);
    client.goes("stepBack", "step", 1);
    client.goes("stepIn", "step", 2);
    client.goes("stepIn", "step", 3);
    client.goes("reverseContinue", "entry", 1);
    client.ask("continue", Value::Null);
    assert_eq!(client.ending().1, "789");
}

#[test]
fn output_after_a_change_by_hand_is_new() {
    let mut client = Client::at_entry(Sandbox::with("DECO n,d / STOP / n: .WORD 7"), "");
    client.goes("stepIn", "step", 2);
    client.goes("stepBack", "step", 1);
    client.repl("set n = 8");
    client.ask("continue", Value::Null);
    assert_eq!(client.ending().1, "78");
}

#[test]
fn a_completion_says_only_how_much_it_replaces() {
    let mut client = Client::at_entry(Sandbox::with("STOP / total: .WORD 1"), "");
    for (text, column, label, length) in [
        ("print to", 9, "total", 2),
        ("print to + 1", 9, "total", 2),
        ("print '😀' + to", 16, "total", 2),
        ("tot", 4, "total", 3),
        ("1+t", 4, "total", 1),
        ("backt", 6, "backtrace", 5),
    ] {
        let reply = client.ask("completions", json!({ "text": text, "column": column }));
        assert_eq!(
            reply["targets"],
            json!([{ "label": label, "length": length }]),
            "{text}"
        );
    }
}

#[test]
fn the_manuals_template_for_helix_gives_a_program_its_input() {
    let manual = text(project("docs/editors.md"));
    let (_, from_block) = manual.split_once("```toml").unwrap();
    let (block, _) = from_block.split_once("```").unwrap();
    let block = block.replace("{0}", "p.pep").replace("{1}", "in.txt");
    let settings: Value = toml::from_str(&block).unwrap();
    let template = &settings["language"][0]["debugger"]["templates"][1];
    assert_eq!(template["completion"].as_array().unwrap().len(), 2);

    let sandbox = example("recursion");
    sandbox.write("in.txt", "4\n");
    let mut client = Client::start(sandbox);
    client.ask("launch", template["args"].clone());
    client.ask("configurationDone", Value::Null);
    assert_eq!(client.ending().1, "Add up to: The sum is 10\n");
}
