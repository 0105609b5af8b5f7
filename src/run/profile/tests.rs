use std::sync::Arc;

use super::Profile;
use super::tree::{MOST_CHILDREN, MOST_NODES};
use crate::diagnostic::Source;
use crate::image::{Image, Setup, System};
use crate::isa::{Address, Mnemonics};
use crate::machine::Input;

/// `ways(n)` is 1 below 2, and else `ways(n-1) + ways(n-2)`. It has no trace tags.
const WAYS: &str = "
    main: SUBSP 4,i / DECI 0,s / CALL ways / DECO 2,s / ADDSP 4,i / STOP
    ways: LDWA 2,s / CPWA 2,i / BRGE more / LDWA 1,i / STWA 4,s / RET
    more: SUBA 1,i / SUBSP 4,i / STWA 0,s / CALL ways / LDWA 2,s / STWA 8,s
    LDWA 6,s / SUBA 2,i / STWA 0,s / CALL ways / LDWA 2,s / ADDA 8,s / STWA 8,s
    ADDSP 4,i / RET";

fn image_under(setup: Setup, program: &str) -> Arc<Image> {
    let text = program.replace(" / ", "\n") + "\n.END";
    let (image, _) = setup.assemble(&Source::new("p.pep", &text)).unwrap();
    Arc::new(image)
}

fn given(text: &str) -> Input {
    let mut input = Input::default();
    input.feed(text.as_bytes());
    input.close();
    input
}

fn profile(program: &str, input: &str, from: u64) -> Profile {
    let mut profile = Profile::new(&image_under(Setup::default(), program), from);
    assert!(profile.catch_up(&given(input), u64::MAX, u64::MAX));
    profile
}

/// A line for each node, indented by its level.
fn outline(profile: &Profile) -> Vec<String> {
    let nodes = profile.tree.nodes().iter();
    let lines = nodes.map(|node| {
        let result = node.result.as_ref().map(|it| format!(" -> {it}"));
        let indent = " ".repeat(node.level);
        format!("{indent}{}{}", node.title, result.unwrap_or_default())
    });
    lines.collect()
}

fn calls_in(profile: &Profile) -> u64 {
    let nodes = profile.tree.nodes();
    nodes.iter().map(|node| 1 + node.hidden).sum::<u64>() - 1
}

const WAYS_OF_3: [&str; 6] = [
    "main",
    " ways(3) -> 3",
    "  ways(2) -> 2",
    "   ways(1) -> 1",
    "   ways(0) -> 1",
    "  ways(1) -> 1",
];

#[test]
fn each_call_has_its_arguments_and_its_result() {
    assert_eq!(outline(&profile(WAYS, "3", 0)), WAYS_OF_3);
}

#[test]
fn tags_give_arguments_their_types_in_the_order_of_c() {
    let program = "
        main: LDBA 'q',i / STBA -1,s / LDWA -7,i / STWA -3,s / SUBSP 3,i ;push #letter #times
        CALL show / ADDSP 3,i ;pop #times #letter
        STOP / letter: .EQUATE 4 ;#1c / times: .EQUATE 2 ;#2d
        show: DECO times,s / LDBA letter,s / STBA charOut,d / RET";

    assert_eq!(
        outline(&profile(program, "", 0)),
        ["main", " show('q', -7)"]
    );
}

#[test]
fn registers_are_arguments_and_results_where_they_are_used_so() {
    let program = "
        main: LDWA 21,i / CALL twice / STWA n,d / CALL greet / STOP
        twice: ASLA / RET / greet: LDWA 1,i / RET / n: .BLOCK 2";

    let expected = ["main", " twice(A=21) -> A=42", " greet"];
    assert_eq!(outline(&profile(program, "", 0)), expected);
}

#[test]
fn a_large_tree_keeps_its_upper_levels_and_counts_the_rest() {
    let whole = profile(WAYS, "18", 0);

    // `ways(n)` makes twice as many calls as its result, less one.
    assert_eq!(outline(&whole)[1], " ways(18) -> 4181");
    assert_eq!(calls_in(&whole), 2 * 4181 - 1);
    assert!((MOST_NODES / 2..=MOST_NODES).contains(&whole.tree.nodes().len()));

    let folded = whole.tree.nodes().last().unwrap();
    let inner = profile(WAYS, "18", folded.hidden_from);
    assert_eq!(inner.tree.nodes()[0].title, folded.title);
    assert_eq!(inner.tree.nodes()[0].result, folded.result);
    assert_eq!(calls_in(&inner), folded.hidden);

    let outer = profile(WAYS, "18", inner.tree.outer_from().unwrap());
    let starts = outer.tree.nodes().iter().filter(|node| node.level == 1);
    assert_eq!(starts.map(|node| node.start).max(), Some(folded.start));
}

#[test]
fn the_calls_of_a_long_loop_are_shown_a_few_at_a_time() {
    let program = "
        main: LDWX 0,i / again: CALL show / ADDX 1,i / CPWX 1000,i / BRLT again / STOP
        show: STWX n,d / RET / n: .BLOCK 2";

    let first = profile(program, "", 0);
    let main = &first.tree.nodes()[0];
    assert_eq!(main.hidden, 1000 - MOST_CHILDREN as u64);
    assert_eq!(first.tree.outer_from(), None);

    let next = profile(program, "", main.hidden_from);
    assert_eq!(outline(&next)[1], format!(" show(X={MOST_CHILDREN})"));
    assert_eq!(next.tree.outer_from(), Some(0));
}

#[test]
fn an_endless_recursion_and_a_routine_that_never_returns_stay_bounded() {
    for program in ["f: CALL f", "top: CALL f / f: ADDSP 2,i / BR top"] {
        let mut profile = Profile::new(&image_under(Setup::default(), program), 0);
        assert!(profile.catch_up(&given(""), 20_000, u64::MAX));

        assert!(profile.tree.nodes().len() <= MOST_NODES, "{program}");
        assert_eq!(calls_in(&profile), profile.times_run(Address::ZERO));
    }
}

#[test]
fn a_profile_in_pieces_with_late_input_equals_one_made_at_once() {
    let mut pieces = Profile::new(&image_under(Setup::default(), WAYS), 0);
    assert!(pieces.catch_up(&Input::default(), u64::MAX, 100));
    assert_eq!(pieces.steps(), 1);
    while !pieces.catch_up(&given("3"), u64::MAX, 7) {}

    assert_eq!(outline(&pieces), WAYS_OF_3);
    assert_eq!(pieces.steps(), profile(WAYS, "3", 0).steps());
}

#[test]
fn an_operating_systems_routines_are_left_out() {
    let source = Source::new("os.pep", include_str!("../../../asm/os.pep"));
    let system = System::assemble(&source, &Mnemonics::default()).unwrap();
    let setup = Setup {
        system: Some(Arc::new(system)),
        ..Setup::default()
    };

    let mut profile = Profile::new(&image_under(setup, WAYS), 0);
    profile.catch_up(&given("3"), u64::MAX, u64::MAX);
    assert_eq!(outline(&profile), WAYS_OF_3);
}

#[test]
fn instructions_are_counted_by_address_mnemonic_and_mode() {
    let program = "LDWX 3,i / again: SUBX one,d / BRNE again / STOP / NOTA / one: .WORD 1";
    let profile = profile(program, "", 0);

    let by_address = [0, 3, 6, 9, 10].map(|address| profile.times_run(Address(address)));
    assert_eq!(by_address, [1, 3, 3, 1, 0]);
    assert_eq!(
        profile.statistics.by_mnemonic(&Mnemonics::default()),
        [("BRNE", 3), ("SUBX", 3), ("LDWX", 1), ("STOP", 1)]
    );
    assert_eq!(profile.statistics.by_mode(), [("i", 4), ("d", 3)]);
}
