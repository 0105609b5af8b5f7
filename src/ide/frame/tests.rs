use super::FrameRefusal;
use crate::diagnostic::Source;
use crate::ide::Document;
use crate::image::Setup;

const RENUMBER: &str = "Renumber";
const WRITE_TAGS: &str = "Write";

/// In `text`, ` / ` separates the lines and `$` marks the cursor's. Gives the
/// new text in the same form, or nothing if the action is not offered.
fn apply(action: &str, text: &str) -> Option<Result<String, FrameRefusal>> {
    let (before_cursor, _) = text.split_once('$').unwrap();
    let line = before_cursor.split(" / ").count() as u32;
    let mut text = text.replace('$', "").replace(" / ", "\n") + "\n.END";
    let document = Document::open(&Source::new("p.pep", &text), &Setup::default()).unwrap();

    let mut actions = document.frame_actions(line).into_iter();
    let edits = actions.find(|it| it.title.starts_with(action))?.edits;
    Some(edits.map(|edits| {
        for edit in edits.iter().rev() {
            text.replace_range(edit.span.range(), &edit.text);
        }
        let lines = text.lines().filter(|&line| line != ".END");
        let lines = lines.map(|line| Vec::from_iter(line.split_whitespace()).join(" "));
        Vec::from_iter(lines).join(" / ")
    }))
}

/// In `text`, `[old>new]` stands for what the action changes.
#[track_caller]
fn assert_edits(action: &str, text: &str) {
    let change = regex_lite::Regex::new(r"\[(.*?)>(.*?)\]").unwrap();
    let before = change.replace_all(text, "${1}");
    let after = change.replace_all(text, "${2}");
    assert_eq!(apply(action, &before), Some(Ok(after.replace('$', ""))));
    assert_eq!(apply(action, &after), None, "nothing is left to do");
}

#[track_caller]
fn assert_refuses(action: &str, text: &str, words: &str) {
    let reason = apply(action, text).unwrap().unwrap_err().to_string();
    assert!(reason.contains(words), "{reason}");
}

#[test]
fn a_new_local_moves_the_other_locals_and_the_parameters() {
    assert_edits(
        RENUMBER,
        "STWA -2,s / SUBSP 2,i ;#n / CALL f / ADDSP 2,i ;#n / STOP / \
         n: .EQUATE [4>7] ;#2d / sum: .EQUATE [0>3] ;#2d / $new: .EQUATE 0 ;#1c3a / \
         f: SUBSP [2>5],i ;push #sum #new / LDWA n,s / STWA sum,s / BREQ out / \
         ADDSP [2>5],i ;pop [#sum>#new #sum] first / RET / \
         out: ADDSP [2>5],i[> ;pop #new #sum] / RET",
    );
}

#[test]
fn a_removed_local_leaves_the_tags_of_the_pop_too() {
    assert_edits(
        RENUMBER,
        "a: .EQUATE [2>0] ;#2d / $SUBSP [4>2],i ;#a / MOVSPA / ADDA a,i / \
         ADDSP [4>2],i ;[#gone #a>#a] / STOP",
    );
}

/// A call of `f`, which gives `n` back and has just been given the parameter `new`.
fn call(stores: &str, tags: &str, result: &str, equates: [&str; 3], with_new: &str) -> String {
    let [ret, new, n] = equates;
    format!(
        "{stores} / SUBSP [4>6],i ;{tags} / CALL f / ADDSP [4>6],i ;{tags} / DECO {result},s / \
         STOP / ret: .EQUATE {ret} ;#2d / new: .EQUATE {new} ;#2d / n: .EQUATE {n} ;#2d / \
         $f: LDWA n,s / {with_new} / STWA ret,s / RET"
    )
}

#[test]
fn arguments_and_results_move_with_their_parameters() {
    let middle = ["[4>6]", "[0>4]", "2"];
    for with_new in ["NOP0", "ADDA new,s"] {
        let text = call("STWA [-4>-6],s", "#ret #new #n", "-2", middle, with_new);
        assert_edits(RENUMBER, &text);
    }

    let first = ["4", "[0>6]", "2"];
    let text = call("STWA [-4>-6],s", "#new #ret #n", "[-2>-4]", first, "NOP0");
    assert_edits(RENUMBER, &text);
}

#[test]
fn arguments_that_were_already_set_by_hand_stay() {
    let stores = "STWA -4,s / STWX -6,s";
    let equates = ["[4>6]", "[0>4]", "2"];
    let text = call(stores, "#ret #new #n", "-2", equates, "ADDA new,s");
    assert_edits(RENUMBER, &text);
}

#[test]
fn arguments_that_are_stored_after_the_push_move_too() {
    assert_edits(
        RENUMBER,
        "$SUBSP [2>4],i ;#n #new / STWA [0>2],s / CALL f / ADDSP [2>4],i ;#new #n / STOP / \
         n: .EQUATE [2>4] ;#2d / new: .EQUATE [0>2] ;#2d / f: DECO n,s / RET",
    );
}

#[test]
fn renumbering_refuses_where_it_would_have_to_guess() {
    let locals = "a: .EQUATE 0 ;#2d / b: .EQUATE 0 ;#2d / $SUBSP 2,i ;#a #b / STWA a,s";
    for (rest, words) in [
        ("DECO 0,s / STOP", "line 5 reaches the stack"),
        ("MOVSPA / STOP", "MOVSPA on line 5"),
        (
            "LDWX a,i / STOP",
            "one value on line 4 and another on line 5",
        ),
        (
            "DECO c,s / STOP / c: .EQUATE 0",
            "`c`, which is in the tags of no",
        ),
        ("DECO a,sx / STOP", "more of `a`"),
        ("ADDSP 1,i / STOP", "ADDSP on line 5 does not pop"),
        (
            "ADDSP 2,i ;#a #b #c / STOP / c: .EQUATE 0 ;#2d",
            "pops `#c`",
        ),
        (
            "ADDSP k,i ;#a #b / STOP / k: .EQUATE 2",
            "line 5 is a symbol",
        ),
        ("SUBSP 2,i ;#c / STOP", "`#c` on line 5 needs an `.EQUATE`"),
        ("SUBSP 2,i ;#b #b / STOP", "stands twice"),
        ("ADDSP 2,s / STOP", "known only when it runs"),
        ("BREQ end / SUBSP 2,i / end: STOP", "paths to line 7"),
        (
            "CALL f / STOP / f: DECO 2,s / RET",
            "line 7 reaches the stack",
        ),
        ("CALL f / end: STOP / f: BREQ end / RET", "shares code"),
        ("LDWA 1", "has errors"),
        (
            "SUBSP 2,i / CALL f / STOP / f: LDWA 0,s / STWA 2,s / ADDSP 2,i / RET",
            "line 6 calls pops",
        ),
        (&format!("{}STOP", "NOP0 / ".repeat(4000)), "more than 4000"),
    ] {
        assert_refuses(RENUMBER, &format!("{locals} / {rest}"), words);
    }
}

#[test]
fn renumbering_refuses_calls_that_it_cannot_read() {
    let routine = "STOP / a: .EQUATE 4 ;#2d / b: .EQUATE 2 ;#2d / $f: LDWA a,s / SUBA b,s / RET";
    let call = |tags: &str| format!("SUBSP 4,i ;{tags} / CALL f / ADDSP 4,i ;{tags}");
    let stores = "STWA -2,s / STWX -4,s";
    for (calls, words) in [
        (format!("{stores} / {}", call("#b #a")), "near line 3"),
        (
            format!("{stores} / {} / {}", call("#a #b"), call("#b")),
            "line 7 lack `#a`",
        ),
        (
            format!("{} / {}", call("#a #b"), call("#b #a")),
            "`a` would need one value",
        ),
        (
            format!("{stores} / LDWA -2,s / {}", call("#b #a")),
            "line 3 reaches",
        ),
    ] {
        assert_refuses(RENUMBER, &format!("{calls} / {routine}"), words);
    }
}

#[test]
fn tags_are_written_from_the_uses_of_each_name() {
    assert_edits(
        WRITE_TAGS,
        "SUBSP 4,i[> ;push #ret #p] / CALL f / ADDSP 4,i ;done[> #p #ret] / STOP / \
         ret: .EQUATE 11[> ;returned value #2d] / p: .EQUATE 9[> ;formal parameter #2h] / \
         row: .EQUATE 1 ;the counts[> #2d3a] / ch: .EQUATE 0 ;#1d / \
         $f: SUBSP 7,i ;[#ch>#row #ch] / LDWA p,sf / STWA row,sx / STBA ch,s / STWA ret,s / \
         ADDSP 7,i[> ;pop #ch #row] / RET",
    );
}

#[test]
fn tags_are_not_made_up() {
    for (program, words) in [
        ("$SUBSP 2,i / STWA 0,s / STOP", "line 1 have no name"),
        (
            "$SUBSP 4,i / STWA a,s / STOP / a: .EQUATE 0",
            "line 1 have no name",
        ),
        (
            "$SUBSP 4,i / STWA a,sx / STBA a,sx / STOP / a: .EQUATE 0",
            "type of `a`",
        ),
        (
            "$SUBSP 2,i / STWA a_b,s / STOP / a_b: .EQUATE 0",
            "`a_b` cannot stand",
        ),
        (
            "$SUBSP 2,i ;#a #b / STWA a,s / STOP / a: .EQUATE 0 ;#2d",
            "renumber the frame",
        ),
    ] {
        assert_refuses(WRITE_TAGS, program, words);
    }
}
