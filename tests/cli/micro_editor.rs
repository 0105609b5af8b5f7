//! Microcode through `pep9 lsp`.

use serde_json::{Value, json};

use crate::micro::{HIGH, HIGH_WITHOUT_CARRY, LOW};
use crate::sandbox::Sandbox;
use crate::wire::{Wire, each};

const URI: &str = "file:///m.pepcpu";

struct Editor {
    wire: Wire,
    diagnostics: Value,
}

impl Editor {
    fn with(lines: &[&str]) -> Self {
        Self::under(json!({}), lines)
    }

    fn under(settings: Value, lines: &[&str]) -> Self {
        let mut wire = Wire::start(&Sandbox::new(), "lsp");
        wire.send(json!({ "id": 1, "method": "initialize", "params": { "initializationOptions": settings } }));
        let item = json!({ "uri": URI, "version": 1, "languageId": "pep9-microcode", "text": lines.join("\r\n") });
        wire.send(json!({ "method": "textDocument/didOpen", "params": { "textDocument": item } }));

        let mut notice = wire.wait_for(|it| it["method"] == "textDocument/publishDiagnostics");
        let diagnostics = notice["params"]["diagnostics"].take();
        Self { wire, diagnostics }
    }

    fn ask(&mut self, feature: &str, line: usize, character: usize) -> Value {
        let position = json!({ "line": line, "character": character });
        let params = json!({
            "textDocument": { "uri": URI },
            "position": position,
            "range": { "start": position, "end": position },
            "context": { "diagnostics": [] },
        });
        let method = format!("textDocument/{feature}");
        self.wire
            .send(json!({ "id": 2, "method": method, "params": params }));
        self.wire.wait_for(|it| it["id"] == 2)["result"].take()
    }
}

#[test]
fn mistakes_and_failed_tests_are_marked_and_the_counterexample_can_be_added() {
    let mut editor = Editor::with(&["// ADDSP n,i", "UnitPost: N=1", LOW, HIGH_WITHOUT_CARRY]);
    let codes = [
        "differs-from-instruction",
        "carry-not-passed",
        "failed-test",
    ];
    assert_eq!(each(&editor.diagnostics, "/code"), codes);
    assert_eq!(each(&editor.diagnostics, "/range/start/line"), [3, 3, 1]);

    let actions = editor.ask("codeAction", 3, 0);
    let added = actions[0]["edit"]["changes"][URI][0]["newText"]
        .as_str()
        .unwrap();
    assert!(
        added.starts_with("\r\n\r\n// UnitPre: IR=0x50"),
        "{added:?}"
    );
    assert_eq!(
        Editor::with(&["// ADDSP n,i", LOW, HIGH]).diagnostics,
        json!([])
    );
}

#[test]
fn hover_says_what_a_cycle_does_and_what_a_signal_is_for() {
    let mut editor = Editor::with(&[
        "oops",
        "A=3, B=23, AMux=1, ALU=1, CMux=1, C=11; LoadCk // why",
    ]);
    let expected = "Cycle 1\nT1 <- X(low) + 1\n\n\
        A names the cell of the bank, 0 to 31, that goes on the A bus.\nA=3 is X(low).";
    assert_eq!(editor.ask("hover", 1, 2)["contents"]["value"], expected);
    assert_eq!(editor.ask("hover", 1, 51), Value::Null);
    assert_eq!(editor.ask("hover", 0, 1), Value::Null);
}

#[test]
fn completion_offers_what_fits_the_place_and_the_bus() {
    let lines = [
        "MDRMux=1; NCk, Lo",
        "1. A=1, ALU = ",
        "UnitPre: N=1, ",
        "// Mem",
        "MDRMux=0",
    ];
    let mut editor = Editor::with(&lines);
    let mut offers = |line: usize| editor.ask("completion", line, lines[line].len());

    let clocks = ["ZCk", "VCk", "CCk", "SCk", "MARCk", "LoadCk", "MDRCk"];
    assert_eq!(each(&offers(0), "/label"), clocks);
    assert_eq!(offers(1)[2]["detail"], "a + b + carry");
    assert_eq!(offers(2)[0]["label"], "IR");
    assert_eq!(offers(3), json!([]));
}

#[test]
fn formatting_edits_the_lines_that_change_and_none_beside_an_error() {
    let edits = Editor::with(&[LOW, "b=2,a=1;marck"]).ask("formatting", 0, 0);
    assert_eq!(each(&edits, "/newText"), ["A=1, B=2; MARCk"]);
    assert_eq!(
        Editor::with(&["b=2", "A=99"]).ask("formatting", 0, 0),
        json!([])
    );
}

#[test]
fn the_settings_allow_a_kind_and_choose_the_bus_and_the_quirks() {
    let codes = |settings: Value, lines: &[&str]| {
        each(&Editor::under(settings, lines).diagnostics, "/code")
    };

    let wrong = ["// ADDSP n,i", LOW, HIGH_WITHOUT_CARRY];
    let allow = json!({ "allow": ["unreachable-code", "carry-not-passed"] });
    assert_eq!(codes(allow, &wrong), ["differs-from-instruction"]);

    let fits_both = ["A=1, B=2; MARCk"];
    assert!(codes(json!({}), &fits_both).is_empty());
    assert_eq!(codes(json!({ "bus": 2 }), &fits_both), ["missing-signal"]);

    let carries = ["UnitPost: S=1", "A=31, B=22, AMux=1, ALU=3; SCk"];
    assert!(codes(json!({}), &carries).is_empty());
    assert_eq!(codes(json!({ "quirks": true }), &carries), ["failed-test"]);
}

#[test]
fn signals_clocks_numbers_and_comments_have_their_colours() {
    let mut editor = Editor::with(&["UnitPre: N=1", "1. A=5, é; SCk // 😀"]);
    let answer = editor.ask("semanticTokens/full", 0, 0);
    let data: Vec<u32> = serde_json::from_value(answer["data"].clone()).unwrap();

    // Each has its line and column from the one before, its length, and its type in the legend.
    let tokens: Vec<&[u32]> = data.chunks(5).map(|token| &token[..4]).collect();
    let unit_line = [[0, 0, 7, 4], [0, 9, 1, 1], [0, 2, 1, 5]];
    let cycle = [
        [1, 0, 2, 8],
        [0, 3, 1, 3],
        [0, 2, 1, 5],
        [0, 6, 3, 0],
        [0, 4, 5, 8],
    ];
    assert_eq!(tokens, [&unit_line[..], &cycle[..]].concat());
}
