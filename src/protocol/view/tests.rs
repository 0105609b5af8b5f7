use std::sync::Arc;

use super::towers::Culprit;
use super::{Status, View, Wanted, Writer};
use crate::debug::{Event, Motion, Options, Origin, Session};
use crate::diagnostic::Source;
use crate::examples::HANOI;
use crate::image::Setup;
use crate::inspect::CpuPart;
use crate::isa::{Address, Extent};

fn session_of(text: &str, input: &str) -> Session {
    let source = Source::new("p.pep", text);
    let (image, _) = Setup::default().assemble(&source).unwrap();
    let mut options = Options::default();
    options.input.echo = true;
    options.input.feed(input.as_bytes());
    options.input.close();

    let mut session = Session::new(Arc::new(image), options);
    super::watch_discs(&mut session);
    session
}

/// `/` separates the lines.
fn small(program: &str) -> Session {
    session_of(&(program.replace(" / ", "\n") + "\n.END"), "")
}

fn go(session: &mut Session, motion: Motion) -> View {
    session.start(motion).unwrap();
    loop {
        if let Event::Stopped(arrival) = session.poll(100_000) {
            let wanted = Wanted {
                towers: true,
                ..Wanted::default()
            };
            return super::of(
                session,
                Some(&arrival),
                false,
                &wanted,
                &mut Default::default(),
            );
        }
    }
}

fn who_wrote(session: &mut Session, address: u16) -> View {
    let byte = Extent::new(Address(address), 1);
    go(session, Motion::BackToWrite(Origin::Memory(byte)))
}

fn set(session: &mut Session, name: &str, value: i32) {
    let target = session.assignable(name, 0).unwrap();
    session.set(name, &target, value).unwrap();
}

const STORES_TWICE: &str =
    "BR main / n: .BLOCK 2 / main: LDWA 1,i / STWA n,d / NOP0 / STWA n,d / STOP";

#[test]
fn a_value_set_by_hand_is_the_users_until_an_instruction_writes_it() {
    let mut session = small(STORES_TWICE);
    go(&mut session, Motion::Step(3));
    set(&mut session, "n", 9);
    set(&mut session, "$x", 7);
    go(&mut session, Motion::Step(1));

    let view = who_wrote(&mut session, 4);
    assert!(matches!(view.writer, Some(Writer::User { step: 3.0 })));
    assert_eq!(view.step, 4.0);
    let view = go(&mut session, Motion::BackToWrite(Origin::Cpu(CpuPart::X)));
    assert!(matches!(view.writer, Some(Writer::User { step: 3.0 })));

    go(&mut session, Motion::Step(1));
    let view = who_wrote(&mut session, 4);
    assert!(matches!(view.writer, Some(Writer::Instruction)));
    assert_eq!(view.step, 4.0);
}

#[test]
fn going_back_past_a_value_set_by_hand_forgets_it() {
    let mut session = small(STORES_TWICE);
    go(&mut session, Motion::Step(4));
    set(&mut session, "n", 9);
    go(&mut session, Motion::Back(1));
    go(&mut session, Motion::Step(1));

    let view = who_wrote(&mut session, 4);
    assert!(matches!(view.writer, Some(Writer::Instruction)));
}

#[test]
fn a_finished_run_still_says_who_wrote_a_byte() {
    let mut session = small(STORES_TWICE);
    go(&mut session, Motion::Continue);

    let view = who_wrote(&mut session, 0);
    assert!(matches!(view.status, Status::Ended));
    assert!(matches!(view.writer, Some(Writer::Nobody)));
}

#[test]
fn a_fault_is_shown_when_the_timeline_is_dragged_to_it() {
    let mut session = small("DECI n,d / STOP / n: .BLOCK 2");
    let end = go(&mut session, Motion::Continue).step as u64;
    go(&mut session, Motion::Seek(0));

    assert!(go(&mut session, Motion::Seek(end)).trouble.is_some());
}

#[test]
fn an_instruction_that_was_overwritten_is_given_as_memory_has_it() {
    let mut session = small("LDBA 0x70,i / STBA sum,d / sum: ADDA 4,i / STOP");
    assert!(go(&mut session, Motion::Step(1)).rewritten.is_empty());

    let view = go(&mut session, Motion::Step(1));
    let [rewritten] = &view.rewritten[..] else {
        panic!("one instruction has changed");
    };
    assert_eq!(rewritten.place.line, 3);
    assert!(rewritten.text.starts_with("SUBA"), "{}", rewritten.text);
}

#[test]
fn a_long_array_is_folded_with_every_element() {
    let mut session = small("LDWX 78,i / STWX v,x / STOP / v: .BLOCK 80 ;#2d40a");
    let view = go(&mut session, Motion::Step(2));

    let elements = view.picture.globals[0].cells[0].elements.as_ref().unwrap();
    assert_eq!(elements.values.len(), 40);
    assert_eq!(elements.values[39], "78");
    assert_eq!(elements.changed, [39]);
}

#[test]
fn with_moves_hidden_every_disc_is_somewhere_at_every_step() {
    let mut session = session_of(HANOI.text, "3 1 3 n 0\n");
    let mut was_lifted = false;
    let mut has_begun = false;

    while session.state().ending.is_none() {
        let view = go(&mut session, Motion::Step(1));
        has_begun |= view.towers.is_some();
        if !has_begun {
            continue;
        }

        let towers = view.towers.unwrap();
        let mut discs = towers.rods.concat();
        discs.extend(towers.lifted);
        discs.sort_unstable();
        assert_eq!(discs, [1, 2, 3], "at step {}", view.step);
        assert!(towers.illegal.is_none());
        was_lifted |= towers.lifted.is_some();
    }
    assert!(was_lifted);
}

#[test]
fn a_disc_on_a_smaller_one_is_pointed_out_with_moves_hidden_as_with_moves_shown() {
    // The smaller discs go to the destination first, where the largest then lands on them.
    let wrong = HANOI.text.replace(
        "LDWA    spare,s\n         STWA    -6,s",
        "LDWA    to,d\n         STWA    -6,s",
    );
    let verdict = |input: &str| {
        let mut session = session_of(&wrong, input);
        session.stops_at_findings = false;
        let towers = go(&mut session, Motion::Step(5000)).towers.unwrap();
        (session, towers.moves, towers.illegal.unwrap())
    };

    let (_, moves_shown, shown) = verdict("2 1 3 y 0\n");
    let (mut session, moves_hidden, hidden) = verdict("2 1 3 n 0\n");
    assert_eq!(
        hidden.reason,
        "disc 2 cannot go on the smaller disc 1, on rod 3"
    );
    assert_eq!((hidden.reason, moves_hidden), (shown.reason, moves_shown));

    let Culprit::Step { step } = hidden.culprit else {
        panic!("nothing was printed");
    };
    let before = go(&mut session, Motion::Seek(step as u64));
    assert_eq!(before.routine, "putDisc");
    assert!(before.towers.unwrap().illegal.is_none());
}

#[test]
fn a_long_output_mostly_changes_only_at_its_end() {
    let mut session = small("again: DECO 12345,i / BR again");
    go(&mut session, Motion::Step(10_000));
    let views: Vec<View> = (0..300)
        .map(|_| go(&mut session, Motion::Step(2)))
        .collect();

    let starts = views.chunk_by(|one, next| one.skipped == next.skipped);
    assert!((2..=3).contains(&starts.count()));
    for (printed, view) in (5001..).zip(&views) {
        assert!(view.output.len() >= super::SHOWN_OUTPUT);
        assert_eq!(view.skipped as usize + view.output.len(), 5 * printed);
    }
}
