//! `pep9 lsp`, as an editor meets it.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, project, text};
use crate::wire::{Wire, assert_has, each};

/// Not every editor escapes these characters.
const URI: &str = "file:///lab[1]/a^b é%20.pep";

struct Editor {
    wire: Wire,
    text: String,
}

fn at(line: u32, character: u32) -> Value {
    json!({ "position": { "line": line, "character": character } })
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

impl Editor {
    fn start(sandbox: &Sandbox, settings: Value) -> Self {
        let mut editor = Self {
            wire: Wire::start(sandbox, "lsp"),
            text: String::new(),
        };
        let root = format!(
            "file:///{}/lab[1]%20%C3%A9",
            sandbox.path("").to_str().unwrap().trim_matches('/')
        );
        let reply = editor.request(
            "initialize",
            json!({ "capabilities": {}, "rootUri": root, "initializationOptions": settings }),
        );
        assert_eq!(reply["result"]["serverInfo"]["name"], "pep9");
        editor
    }

    fn with(text: &str) -> (Self, Value) {
        let mut editor = Self::start(&Sandbox::new(), Value::Null);
        let diagnostics = editor.open(text);
        (editor, diagnostics)
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.wire
            .send(json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params }));
        self.wire.wait_for(|it| it["id"] == method)
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.wire
            .send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    fn notice(&mut self, method: &str) -> Value {
        self.wire.wait_for(|it| it["method"] == method)["params"].take()
    }

    fn diagnostics(&mut self) -> Value {
        self.notice("textDocument/publishDiagnostics")["diagnostics"].take()
    }

    fn open(&mut self, text: &str) -> Value {
        self.open_as(URI, text)
    }

    fn open_as(&mut self, uri: &str, text: &str) -> Value {
        self.text = text.into();
        let item = json!({ "uri": uri, "languageId": "pep9", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
        self.diagnostics()
    }

    fn change(&mut self, change: Value) -> Value {
        let params =
            json!({ "textDocument": { "uri": URI, "version": 2 }, "contentChanges": [change] });
        self.notify("textDocument/didChange", params);
        self.diagnostics()
    }

    /// The result, or else the error.
    fn ask(&mut self, feature: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": URI });
        let reply = self.request(&format!("textDocument/{feature}"), params);
        reply.get("result").unwrap_or(&reply["error"]).clone()
    }

    /// Applies edits as an editor would, counting UTF-16 units.
    fn edited(&self, edits: &Value) -> String {
        let mut units: Vec<u16> = self.text.encode_utf16().collect();
        let offset = |position: &Value| {
            let [line, character] =
                ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
            self.text
                .split_inclusive('\n')
                .take(line)
                .map(|it| it.encode_utf16().count())
                .sum::<usize>()
                + character
        };
        for edit in edits.as_array().unwrap().iter().rev() {
            let replaced = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
            units.splice(replaced, edit["newText"].as_str().unwrap().encode_utf16());
        }
        String::from_utf16(&units).unwrap()
    }
}

#[test]
fn diagnostics_follow_each_edit_and_go_when_the_file_is_closed() {
    let (mut editor, found) = Editor::with("a: STOP\r\na: STOP\r\n.END\r\n");
    assert_eq!(
        (each(&found, "/range"), each(&found, "/severity")),
        (vec![range(1, 0, 1)], vec![json!(1)])
    );
    assert_eq!(
        found[0]["relatedInformation"][0]["location"]["range"],
        range(0, 0, 1)
    );
    assert_eq!(
        editor.change(json!({ "range": range(1, 0, 7), "text": ";😀" })),
        json!([])
    );
    let found = editor.change(json!({ "text": "CALL f\nSTOP\nf: SUBSP 2,i\nRET\n.END" }));
    assert_eq!(each(&found, "/severity"), [2]);
    editor.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": URI } }),
    );
    assert_eq!(editor.diagnostics(), json!([]));
    assert_eq!(editor.ask("hover", at(0, 0))["code"], -32602);
}

#[test]
fn a_quick_fix_keeps_the_line_ends() {
    for (slip, line, mended) in [
        (
            "main: BR mian ;😀\r\n.END\r\n",
            0,
            "main: BR main ;😀\r\n.END\r\n",
        ),
        (
            "ASLA\r\nSTOP ;😀\r\n",
            1,
            "ASLA\r\nSTOP ;😀\r\n         .END\r\n",
        ),
    ] {
        let (mut editor, _) = Editor::with(slip);
        let lines = json!({ "start": { "line": line, "character": 0 }, "end": { "line": line + 1, "character": 0 } });
        let actions = editor.ask("codeAction", json!({ "range": lines }));
        assert_eq!(editor.edited(&actions[0]["edit"]["changes"][URI]), mended);
    }
}

#[test]
fn hover_explains_instructions_symbols_routines_and_numbers() {
    let (mut editor, _) = Editor::with(&text(project("asm/recursion.pep")).replace('\n', "\r\n"));
    for (place, words) in [
        (at(11, 10), "NZVC"),
        (at(7, 17), "formal parameter"),
        (at(14, 18), "return address"),
        (at(12, 18), "0xFFFC"),
    ] {
        assert_has(&editor.ask("hover", place)["contents"]["value"], words);
    }
    assert_eq!(editor.ask("hover", at(3, 0)), Value::Null);
}

#[test]
fn completion_works_on_half_typed_lines() {
    let (mut editor, _) =
        Editor::with("n: .EQUATE 0 ;#2d\r\nSTRO n,\r\nLDW\r\n.AS\r\nDECO \r\nSUBSP 2,i ;😀 #");
    assert_eq!(
        each(&editor.ask("completion", at(1, 7)), "/label"),
        ["d", "n", "s", "sf", "x"]
    );
    for (line, start, end, label) in [
        (2, 0, 3, "LDWA"),
        (3, 0, 3, ".ASCII"),
        (4, 5, 5, "n"),
        (5, 15, 15, "2d"),
    ] {
        let offered = editor.ask("completion", at(line, end));
        assert!(
            each(&offered, "/label").contains(&label.into()),
            "{offered}"
        );
        assert_eq!(offered[0]["textEdit"]["range"], range(line, start, end));
    }
}

#[test]
fn symbols_are_found_and_renamed_past_astral_characters() {
    let source =
        "\u{FEFF}n: .EQUATE 0 ;#2d\r\ngo: SUBSP 2,i ;😀😀 #n\r\nDECI n,s\r\nSTOP\r\n.END\r\n";
    let (mut editor, _) = Editor::with(source);
    let places = [range(0, 1, 2), range(1, 21, 22), range(2, 5, 6)];
    assert_eq!(editor.ask("definition", at(1, 21))["range"], places[0]);
    assert_eq!(each(&editor.ask("references", at(2, 5)), "/range"), places);
    assert_eq!(
        each(&editor.ask("documentHighlight", at(2, 5)), "/kind"),
        [3, 2, 2]
    );
    assert_eq!(editor.ask("prepareRename", at(1, 22)), places[1]);
    let mut rename = |name: &str| {
        editor.ask(
            "rename",
            json!({ "position": at(2, 5)["position"], "newName": name }),
        )
    };
    assert_has(&rename("go")["message"], "already");
    assert_has(&rename("9a")["message"], "cannot be a symbol");
    let edits = rename("k")["changes"][URI].take();
    assert_eq!(editor.edited(&edits), source.replace('n', "k"));
}

#[test]
fn a_file_has_an_outline_folds_hints_colours_and_a_format() {
    let (mut editor, _) =
        Editor::with("main: call f ;😀\r\nstop\r\nf: subsp 2,i\r\naddsp 2,i\r\nret\r\n.end\r\n");
    assert_eq!(
        each(&editor.ask("documentSymbol", json!({})), "/name"),
        ["main", "f"]
    );
    let folds = json!([{ "startLine": 0, "endLine": 1 }, { "startLine": 2, "endLine": 4 }]);
    assert_eq!(editor.ask("foldingRange", json!({})), folds);
    assert_eq!(
        each(
            &editor.ask("inlayHint", json!({ "range": range(3, 0, 9) })),
            "/label"
        ),
        ["0007: 500002, stack 2"]
    );
    assert_eq!(
        editor.ask("inlayHint", json!({ "range": range(0, 0, 9) }))[0]["position"],
        at(0, 16)["position"]
    );
    let tokens = editor.ask("semanticTokens/full", json!({}));
    let first = [
        0, 0, 4, 0, 1, 0, 6, 4, 3, 0, 0, 5, 1, 0, 0, 0, 2, 3, 8, 0, 1, 0, 4, 3, 0,
    ];
    assert_eq!(tokens["data"].as_array().unwrap()[..first.len()], first);
    let edits = editor.ask("formatting", json!({}));
    assert!(
        editor
            .edited(&edits)
            .starts_with("main:    CALL    f           ;😀\r\n         STOP\r\n")
    );
}

#[test]
fn settings_rename_traps_and_name_a_system() {
    let (sandbox, system) = (Sandbox::new(), text(project("asm/os.pep")));
    sandbox.write("lab[1] é/os.pep", &system);
    let mut editor = Editor::start(&sandbox, json!({ "os": "os.pep", "traps": ["NOP0=ASL2"] }));
    assert_eq!(editor.open(&system), json!([]));
    assert_eq!(
        editor.change(json!({ "text": "ASL2\nSTOP\n.END" })),
        json!([])
    );
    assert_eq!(editor.wire.unread, [Value::Null; 0]);
    editor.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "pep9": { "os": "gone.pep" } } }),
    );
    assert_has(&editor.notice("window/showMessage")["message"], "gone.pep");
    assert_has(&editor.diagnostics()[0]["message"], "ASL2");
}

#[test]
fn a_kind_can_be_allowed_and_a_misspelt_one_is_reported() {
    let (mut editor, found) = Editor::with("CALL f\nSTOP\nf: SUBSP 2,i\nRET\n.END");
    let kind = &found[0]["code"];
    for allow in [json!([kind, "no-such-kind"]), kind.clone()] {
        editor.notify(
            "workspace/didChangeConfiguration",
            json!({ "settings": { "allow": allow } }),
        );
        assert_eq!(editor.diagnostics(), json!([]));
    }
    assert_has(
        &editor.notice("window/showMessage")["message"],
        "no-such-kind",
    );
}

#[test]
fn a_malformed_message_gets_an_error_and_the_server_goes_on() {
    let (mut editor, _) = Editor::with("STOP\n.END");
    for (bytes, code) in [
        (&b"Content-Length: 3\r\n\r\n{\"a"[..], -32700),
        (b"Content-Length: 2\r\n\r\n\xFF\xFE", -32700),
        (b"Content-Length: many\r\n\r\n", -32700),
        (b"content-length: 2\r\nContent-Type: json\r\n\r\n[]", -32600),
        (b"Content-Length: 1\r\n\r\n7", -32600),
    ] {
        editor.wire.send_bytes(bytes);
        assert_eq!(
            editor.wire.wait_for(|it| it["error"].is_object())["error"]["code"],
            code
        );
    }
    assert_eq!(editor.ask("hover", at(9, 0))["code"], -32602);
    assert_eq!(
        editor.ask("hover", json!({ "position": "here" }))["code"],
        -32602
    );
    assert_eq!(editor.ask("dance", json!({}))["code"], -32601);
    assert_has(
        &editor.ask("hover", at(0, 999))["contents"]["value"],
        "STOP",
    );
    assert_eq!(
        editor.request("shutdown", Value::Null).get("result"),
        Some(&Value::Null)
    );
    editor.notify("exit", Value::Null);
    assert_eq!(editor.wire.exit_code(), Some(0));
}

#[test]
fn data_that_overflows_memory_is_an_error_and_no_crash() {
    for source in [
        "a: .BLOCK 65535\n.BLOCK 2\n.END",
        ".BLOCK 65535\n.BLOCK 65535\nSTOP\nheap .END",
    ] {
        assert!(each(&Editor::with(source).1, "/severity").contains(&json!(1)));
        Sandbox::new().feed("check -", source).exits(1);
    }
}

#[test]
fn a_files_language_is_the_one_that_the_commands_take_it_for() {
    let mut editor = Editor::start(&Sandbox::new(), json!({ "defines": ["n=1"] }));
    for (name, text, is_sound) in [
        ("lab1.2", "38 00 07 00 zz", true),
        ("prog.pepo.txt", "STOP\n.END", true),
        ("tests.toml", "[[case]]\ninput = \"1\"\n", true),
        ("a.pep", "38 00 07 00 zz", false),
        ("a.pepo", "XY", false),
    ] {
        let found = editor.open_as(&format!("file:///{name}"), text);
        assert_eq!(found == json!([]), is_sound, "{name}: {found}");
    }
}

fn suite(sandbox: &Sandbox, spec: &str, run: bool) -> Value {
    let params = json!({ "spec": sandbox.path(spec), "settings": {}, "run": run });
    Editor::start(sandbox, Value::Null).request("pep9/suite", params)["result"].take()
}

#[test]
fn a_specifications_cases_are_listed_and_judged() {
    let sandbox = Sandbox::with("DECI n,d / DECO n,d / STOP / n: .BLOCK 2");
    sandbox.write("t/a/in.txt", "1");
    sandbox.write("t/b/in.txt", "2");
    sandbox.write(
        "t/p.toml",
        "program = '..\\p.pep'\n\
         [[case]]\nname = 'one'\ninput-file = 'a/in.txt'\noutput = '1'\n\
         [[case]]\nname = 'two'\ninput-file = 'b/in.txt'\noutput = '4'\n\
         [[check]]\nname = 'small'\nmax-bytes = 99\n",
    );

    let listed = suite(&sandbox, "t/p.toml", false)["cases"].take();
    assert_eq!(each(&listed, "/name"), ["one", "two", "small"]);
    assert_eq!(each(&listed, "/line"), [2, 6, 10]);
    assert_eq!(
        each(&listed, "/input"),
        [json!("1"), json!("2"), Value::Null]
    );
    assert_eq!(listed[0]["verdict"], Value::Null);

    let judged = suite(&sandbox, "t/p.toml", true);
    assert_eq!(
        each(&judged["cases"], "/verdict/passed"),
        [true, false, true]
    );
    let outputs = json!({ "expected": "4", "printed": "2" });
    assert_eq!(judged["cases"][1]["verdict"]["outputs"], outputs);
    assert_eq!(judged["files"].as_array().unwrap().len(), 4);
}

#[test]
fn a_broken_specification_says_why_and_another_tools_toml_says_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("other.toml", "[package]\nname = 'x'\n");
    let other = suite(&sandbox, "other.toml", true);
    assert_eq!(
        (&other["problem"], &other["cases"]),
        (&Value::Null, &json!([]))
    );

    for (text, words) in [
        ("[[case]]\noutput = ", "bad.toml:2"),
        ("[[case]]\noutput-file = 'gone.txt'", "gone.txt"),
        ("[[case]]\noutput = '1'", "no `program`"),
    ] {
        sandbox.write("bad.toml", text);
        assert_has(&suite(&sandbox, "bad.toml", true)["problem"], words);
    }
}

#[test]
fn a_frame_is_renumbered_in_one_edit_or_refused_with_a_reason() {
    let source = "a: .EQUATE 0 ;😀 #2d\r\nb: .EQUATE 0 ;#2d\r\nSUBSP 2,i ;😀 #a #b\r\n\
        DECI a,s\r\nADDSP 2,i ;😀 #a\r\nSTOP\r\n.END\r\n";
    let (mut editor, _) = Editor::with(source);
    let asked = json!({ "range": range(2, 0, 0), "context": { "only": ["refactor"] } });
    let actions = editor.ask("codeAction", asked.clone());
    assert_has(&actions[0]["title"], "Renumber");
    assert_eq!(
        editor.edited(&actions[0]["edit"]["changes"][URI]),
        "a: .EQUATE 2 ;😀 #2d\r\nb: .EQUATE 0 ;#2d\r\nSUBSP 4,i ;😀 #a #b\r\n\
        DECI a,s\r\nADDSP 4,i ;😀 #b #a\r\nSTOP\r\n.END\r\n"
    );

    editor.open(&source.replace("DECI a", "DECI 0"));
    let refused = editor.ask("codeAction", asked)[0].take();
    assert_has(&refused["disabled"]["reason"], "line 4");
    assert_eq!(refused["edit"], Value::Null);
    let unasked = editor.ask("codeAction", json!({ "range": range(2, 0, 0) }));
    assert!(!each(&unasked, "/title").contains(&refused["title"]));
}

#[test]
fn a_frame_is_renumbered_by_name_from_any_line_and_as_the_fix_for_its_tags() {
    let source = "a: .EQUATE 0 ;#2d\nb: .EQUATE 0 ;#2d\nSUBSP 2,i ;#a #b\n\
        DECI a,s\nADDSP 2,i ;#a\nSTOP\n.END\n";
    let (mut editor, _) = Editor::with(source);
    let asking = |line, kind| json!({ "range": range(line, 0, 0), "context": { "only": [kind] } });

    let by_name = editor.ask("codeAction", asking(3, "refactor.rewrite.frame"));
    let as_fix = editor.ask("codeAction", asking(2, "quickfix"));
    assert_eq!(each(&by_name, "/edit"), each(&as_fix, "/edit"));
    assert_eq!(as_fix[0]["diagnostics"][0]["code"], "tag-size");

    let renumbered = editor.edited(&by_name[0]["edit"]["changes"][URI]);
    editor.open(&renumbered);
    let again = editor.ask("codeAction", asking(3, "refactor"));
    assert_has(&again[0]["disabled"]["reason"], "agree");
    assert_has(&again[1]["disabled"]["reason"], "no trace tag is missing");
    let outside = editor.ask("codeAction", asking(6, "refactor"));
    assert_has(&outside[0]["disabled"]["reason"], "the cursor is not in");
}
