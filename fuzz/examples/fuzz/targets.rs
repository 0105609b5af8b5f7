//! What one round does with its input.

use fastrand::Rng;
use pep9::protocol::Core;
use serde_json::{Value, json};

use crate::corpus::Corpus;
use crate::mutate::{self, pick};

const STEPS: u64 = 3000;

#[rustfmt::skip]
const FEATURES: &[&str] = &[
    "hover", "completion", "definition", "references", "documentHighlight", "documentSymbol", "prepareRename", "rename",
    "codeAction", "formatting", "foldingRange", "inlayHint", "semanticTokens/full", "pep9/margins",
];

#[rustfmt::skip]
const REQUESTS: &[&str] = &[
    "continue", "next", "stepIn", "stepOut", "stepBack", "reverseContinue", "pause", "restart", "stackTrace", "scopes",
    "variables", "setVariable", "setExpression", "dataBreakpointInfo", "completions", "exceptionInfo", "source",
    "readMemory", "writeMemory", "disassemble", "setBreakpoints", "setInstructionBreakpoints", "setFunctionBreakpoints",
    "setDataBreakpoints", "pep9/view", "pep9/travel", "pep9/input", "pep9/cycle",
];

#[rustfmt::skip]
const COMMANDS: &[&str] = &[
    "step 20", "next 3", "finish", "until NAME", "rs 5", "rn 2", "rc", "break NAME if $a > 2", "break *0x0003",
    "watch NAME", "watch $x", "delete 1", "info locals", "info args", "info frame", "print NAME", "print *NAME",
    "print NAME[1] + -(2 * $x) / 3 % 2", "print NAME->NAME", "print NAME.NAME", "print &NAME", "print NAME,sfx",
    "print *(char*)$sp == 'a' && !$z", "set NAME = 7", "set $sp = 65535", "set $pc = 1", "set byte 3 = 255",
    "display NAME", "x NAME 40", "x/16 FC16", "list 3", "addresses on", "disassemble NAME 9", "backtrace", "frame",
    "frame 1", "globals", "heap", "output", "registers", "check off", "help x",
];

#[rustfmt::skip]
const MICROCODE_COMMANDS: &[&str] = &[
    "step 3", "rs 2", "c", "rc", "restart", "run", "break 4", "watch NAME", "delete", "wires", "registers",
    "print NAME", "NAME", "list", "test 2", "counterexample", "counterexample SUBSP,sfx",
];

const MICROCODE_SPEC: &str = "submission = 'microcode'\n[[case]]\npre = 'IR=0x500004, Mem[0xFFFF]=0x0102'\n\
    post = 'SP=0x0004'\n[[check]]\nimplements = 'ADDSP,sfx'\nmax-cycles = 9\n";

struct Round<'c> {
    corpus: &'c Corpus,
    rng: Rng,
    core: Core,
    is_verbose: bool,
}

pub fn round(corpus: &Corpus, seed: u64, is_verbose: bool) {
    let mut round = Round {
        corpus,
        rng: Rng::with_seed(seed),
        core: Core::default(),
        is_verbose,
    };
    if round.rng.u8(..6) == 0 {
        return round.microcode();
    }

    let is_object = round.rng.u8(..8) == 0;
    let (name, samples) = if is_object {
        ("p.pepo", &corpus.objects)
    } else {
        ("p.pep", &corpus.sources)
    };
    let text = round.store(name, samples);
    if let Ok(program) = pep9::assemble(&text) {
        program.listing();
        program.run(b"3 4 x", STEPS);
    }
    round.edit("file:///p.pep", &text);
    round.debug(name, &text);
    round.grade(name);
}

impl Round<'_> {
    fn store(&mut self, name: &str, samples: &[Vec<u8>]) -> String {
        let bytes = mutate::bytes(&mut self.rng, samples, 3);
        let text = String::from_utf8_lossy(&bytes).into_owned();
        if self.is_verbose {
            println!("{name}: {}", bytes.escape_ascii());
        }
        self.core.store(name, Some(bytes));
        text
    }

    fn wire(&mut self, mut message: Value) -> String {
        if self.rng.u8(..5) == 0 {
            mutate::json(&mut self.rng, &mut message);
        }
        if self.is_verbose {
            println!("{message}");
        }
        message.to_string()
    }

    fn tell_server(&mut self, message: Value) {
        let message = self.wire(message);
        self.core.language.handle(&message);
    }

    fn tell_adapter(&mut self, command: &str, arguments: Value) {
        let message = self.wire(json!({ "command": command, "arguments": arguments }));
        assert!(
            !self.core.debugger.handle(&message).is_empty(),
            "a request got no response"
        );
        self.core.debugger.tick();
    }

    fn edit(&mut self, uri: &str, text: &str) {
        self.tell_server(json!({ "id": 1, "method": "initialize" }));
        let item = json!({ "uri": uri, "languageId": "pep9", "version": 1, "text": text });
        self.tell_server(
            json!({ "method": "textDocument/didOpen", "params": { "textDocument": item } }),
        );
        let (lines, document) = (text.lines().count(), json!({ "uri": uri, "version": 2 }));
        for feature in FEATURES.iter().chain(&FEATURES[..2].repeat(8)) {
            let [start, end] = [(); 2].map(
                |()| json!({ "line": self.rng.usize(..=lines), "character": self.rng.u8(..40) }),
            );
            let range = json!({ "start": start, "end": end });
            let params = json!({ "textDocument": document, "position": start, "range": range, "newName": "k" });
            self.tell_server(
                json!({ "id": 2, "method": format!("textDocument/{feature}"), "params": params }),
            );
            if self.rng.u8(..12) == 0 {
                let change =
                    json!({ "range": range, "text": mutate::text(&mut self.rng, &[" "], 3) });
                let params = json!({ "textDocument": document, "contentChanges": [change] });
                self.tell_server(json!({ "method": "textDocument/didChange", "params": params }));
            }
        }
    }

    fn microcode(&mut self) {
        let text = self.store("p.pepcpu", &self.corpus.microcode);
        self.edit("file:///p.pepcpu", &text);

        self.store("p.toml", &[MICROCODE_SPEC.into()]);
        let question =
            json!({ "ask": "test", "file": "p.pepcpu", "spec": "p.toml", "settings": {} });
        let question = self.wire(question);
        self.core.ask(&question);

        self.draw_datapath(&text);
        let launch = match self.rng.u8(..3) {
            0 => json!({ "program": "p.pepcpu", "stopOnEntry": true, "test": self.rng.u8(..3) }),
            1 => json!({ "program": "p.pepcpu", "stopOnEntry": true, "implements": "ADDSP,i" }),
            _ => json!({ "program": "p.pepcpu", "bus": 2, "noDebug": self.rng.bool() }),
        };
        self.drive_adapter(launch, &["SP", "S", "Mem[0xFFFF]"], MICROCODE_COMMANDS);
    }

    fn draw_datapath(&mut self, text: &str) {
        let rng = &mut self.rng;
        let (bus, quirks) = (*pick(rng, &["oneByte", "twoByte"]), rng.bool());
        let pre = mutate::text(rng, &["SP=0x00FF, S=1, Mem[0xFFFF]=0x0102"], 1);
        let case = json!({ "title": "t", "pre": pre, "post": "N=1", "bus": bus, "quirks": quirks });
        let at = json!({ "is": pick(rng, &["line", "after"]), "line": rng.u8(..40), "cycles": rng.u8(..40) });

        for ask in ["microcode", "cycle"] {
            let question = json!({ "ask": ask, "text": text, "bus": bus, "quirks": quirks, "case": case, "at": at });
            let question = self.wire(question);
            self.core.ask(&question);
        }
    }

    fn debug(&mut self, file: &str, text: &str) {
        let labels = text
            .lines()
            .filter_map(|line| Some(line.split_once(':')?.0.trim()));
        let names: Vec<&str> = labels.chain(["$a"]).collect();
        let launch = json!({ "program": file, "input": "3 4 0", "maxSteps": STEPS, "stopOnEntry": true, "stopAtEnd": true });
        self.drive_adapter(launch, &names, COMMANDS);
    }

    fn drive_adapter(&mut self, launch: Value, names: &[&str], commands: &[&str]) {
        let file = launch["program"].clone();
        self.tell_adapter("launch", launch);
        self.tell_adapter("configurationDone", Value::Null);
        for _ in 0..30 {
            let rng = &mut self.rng;
            let (name, command) = (*pick(rng, names), *pick(rng, REQUESTS));
            let line = mutate::text(rng, commands, 1).replace("NAME", name);
            let address = format!("0x{:04X}", *pick(rng, &[0, 3, 20, 0xFB8D, 0xFC15, 0xFFFF]));
            let point = json!({
                "line": rng.u8(..40), "name": name, "instructionReference": address, "offset": 1,
                "dataId": format!("{address}/2"), "condition": pick(rng, &["", name]), "hitCondition": pick(rng, &["", "2"]),
            });
            let arguments = json!({
                "source": { "path": file }, "breakpoints": [point], "frameId": rng.u8(..3), "name": name, "value": "9",
                "variablesReference": rng.u8(..6), "start": 0, "count": 9, "text": line, "column": rng.u8(..12),
                "memoryReference": address, "offset": 0, "data": "AAEC", "instructionOffset": -3, "instructionCount": 6,
                "to": pick(rng, &["backOver", "step", "move", "memory", "register", "output"]), "step": rng.u8(..),
                "moves": 1, "address": rng.u16(..), "size": 2, "index": 1,
            });
            self.tell_adapter(command, arguments);
            self.tell_adapter("evaluate", json!({ "expression": line, "context": "repl" }));
        }
    }

    fn grade(&mut self, file: &str) {
        for (name, bytes) in &self.corpus.companions {
            self.core.store(name, Some(bytes.clone()));
        }
        // A case may otherwise take ten million steps.
        let bounded = |spec: &Vec<u8>| {
            let lines = spec
                .split_inclusive(|&byte| byte == b'\n')
                .filter(|line| !line.starts_with(b"max-steps"));
            format!("max-steps = {STEPS}\n")
                .bytes()
                .chain(lines.flatten().copied())
                .collect()
        };
        self.store(
            "p.toml",
            &self.corpus.specs.iter().map(bounded).collect::<Vec<_>>(),
        );
        for ask in ["build", "disassemble", "test"] {
            let question =
                self.wire(json!({ "ask": ask, "file": file, "spec": "p.toml", "settings": {} }));
            let answer = self.core.ask(&question);
            if self.is_verbose {
                println!("{answer}");
            }
        }
    }
}
