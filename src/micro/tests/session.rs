use super::program;
use crate::micro::{Quirks, Scenario, Session};

#[test]
fn a_breakpoint_follows_its_cycle_when_both_ends_of_the_file_are_edited() {
    let before = program("A=1 / A=2 / A=3");
    let mut session = Session::new(before, Scenario::Test(0), Quirks::all_if(false)).unwrap();
    session.breakpoints.insert(1);

    session.reload(program("A=0 / A=1 / A=2 / A=4"));
    assert_eq!(Vec::from_iter(session.breakpoints), [2]);
}
