use serde_json::{Value, json};

use crate::protocol::Core;
use crate::text::zipped;

const SPEC: &str = "[[case]]\noutput = '8'\npoints = 0.1\n[[check]]\nhanoi = 'either'";
const RIGHT: &str = "DECO 8,i\nSTOP\n.END\n";
const WRONG: &str = "DECO 9,i\nSTOP\n.END\n";

fn ask(core: &mut Core, request: Value) -> Value {
    let reply: Value = serde_json::from_str(&core.desk.handle(&request.to_string())).unwrap();
    assert_eq!(reply["ask"], request["ask"], "{reply}");
    reply["answer"].clone()
}

/// Bo's is the program that is given.
fn opened(program: &str) -> Core {
    let class = [
        ("ann_1_11_a.pep", RIGHT),
        ("bo_2_12_b.pep", program),
        ("cy_3_text.html", "Sorry"),
        ("di_4_14_d.pep", "DECO"),
    ];
    let mut core = Core::default();
    core.store("s.toml", Some(SPEC.into()));
    core.store("c.zip", Some(zipped(class).unwrap()));

    let inputs = json!({
        "specification": "s.toml", "zips": ["c.zip"], "earlier": [], "pattern": "", "outOf": "",
    });
    ask(&mut core, json!({"ask": "open", "inputs": inputs}));
    core
}

fn outcome(core: &mut Core) -> [Value; 3] {
    assert_eq!(ask(core, json!({"ask": "examine", "count": 4})), 0);
    let requests = [
        json!({"ask": "overview"}),
        json!({"ask": "write", "product": {"is": "sheet", "ownColumns": []}}),
        json!({"ask": "write", "product": {"is": "feedback"}}),
    ];
    requests.map(|request| ask(core, request))
}

#[test]
fn what_a_helper_has_graded_is_taken_whole_and_not_graded_again() {
    let help = ask(
        &mut opened(WRONG),
        json!({"ask": "help", "first": 1, "count": 3}),
    );
    // Only the helper has seen Bo's wrong program.
    let mut helped = opened(RIGHT);
    ask(&mut helped, json!({"ask": "takeHelp", "help": help}));

    assert_eq!(outcome(&mut helped), outcome(&mut opened(WRONG)));
}

#[test]
fn a_failed_hanoi_check_gives_the_input_to_debug() {
    let mut core = opened(RIGHT);
    outcome(&mut core);
    let work = ask(&mut core, json!({"ask": "work", "student": 0}));

    let check = &work["programs"][0]["verdicts"][1];
    let answers: Vec<&str> = check["input"].as_str().unwrap().lines().collect();
    let reason = check["reason"].as_str().unwrap();
    assert_eq!(answers.len(), 5);
    assert!(reason.ends_with(&answers.join(" ")), "{reason}");
}

#[test]
fn a_rehearsal_goes_through_a_pass_and_a_failure_and_leaves_the_class_alone() {
    let mut core = opened(WRONG);
    let rehearsed = ask(&mut core, json!({"ask": "rehearse"}));

    let rows = rehearsed["rows"].as_array().unwrap();
    let passes = |score| rows.iter().filter(|row| row["tested"] == score).count();
    assert_eq!([passes(3.0), passes(0.0)], [5, 5]);
    assert_eq!(outcome(&mut core), outcome(&mut opened(WRONG)));
}
