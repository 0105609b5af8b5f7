use std::sync::Arc;

use super::{Arrival, Cause, Event, Motion, Options, Origin, Session};
use crate::diagnostic::Source;
use crate::examples::HANOI;
use crate::image::{Image, Setup};
use crate::inspect::{CpuPart, Storage, Value};
use crate::machine::Typed;
use crate::run::Ending;

fn image(text: &str) -> Arc<Image> {
    Arc::new(
        Setup::default()
            .assemble(&Source::new(
                "p.pep",
                &(text.replace(" / ", "\n") + "\n.END"),
            ))
            .unwrap()
            .0,
    )
}

fn go(session: &mut Session, motion: Motion) -> Arrival {
    session.start(motion).unwrap();
    loop {
        match session.poll(5000) {
            Event::Stopped(arrival) => return arrival,
            event => assert!(matches!(event, Event::Running), "{event:?}"),
        }
        session.take_fresh_output();
    }
}

fn cells(session: &Session, frame: usize) -> Vec<(String, Storage, i32)> {
    let scope = session.scope();
    let cells = scope
        .cells(&scope.frames().nth(frame).unwrap())
        .into_iter()
        .filter(|cell| cell.storage != Storage::ReturnAddress);
    cells
        .map(|cell| {
            (
                cell.name,
                cell.storage,
                scope.as_number(&Value::Variable(cell.variable)).unwrap(),
            )
        })
        .collect()
}

#[test]
fn a_whole_session_of_hanoi_needs_no_console() {
    let mut session = Session::new(image(HANOI.text), Options::default());
    let program = session.image().program.clone().unwrap();
    let number = session.breakpoints.add(
        program.address_of("pushTask").unwrap(),
        None,
        Some(super::HitCount::Exactly(2)),
    );
    session.start(Motion::Continue).unwrap();
    let mut answers = ["3\n", "1\n", "3\n", "y\n", "0\n"].into_iter();
    let arrival = loop {
        match session.poll(100) {
            Event::NeedsInput => session.give(Typed::Bytes(answers.next().unwrap().into())),
            Event::Stopped(arrival) => break arrival,
            _ => {}
        }
    };
    assert_eq!((arrival.breakpoint, answers.len()), (Some(number), 0));
    let parameter = |name: &str, value| (name.to_owned(), Storage::Parameter, value);
    assert_eq!(
        cells(&session, 0),
        [
            parameter("newTo", 3),
            parameter("newFrom", 2),
            parameter("newN", 2)
        ]
    );
    assert_eq!(
        cells(&session, 1),
        [("spare".to_owned(), Storage::Local, 2)]
    );

    let there = session.state().clone();
    assert_eq!(
        go(&mut session, Motion::Continue).cause,
        Some(Cause::Ended(Ending::Halted))
    );
    let (end, output) = (session.state().clone(), session.output().1.to_vec());
    assert!(output.ends_with(b"Total moves: 7\n"));
    go(
        &mut session,
        Motion::BackToWrite(Origin::Output(output.len() as u64 - 2)),
    );
    assert_eq!(
        program.text_of(session.place().unwrap().statement),
        "DECO moves,d"
    );
    assert_eq!(go(&mut session, Motion::RunBack).breakpoint, Some(number));
    assert!(*session.state() == there);
    go(&mut session, Motion::BackToWrite(Origin::Cpu(CpuPart::A)));
    assert_eq!(
        program.text_of(session.place().unwrap().statement),
        "LDWA to,d"
    );
    go(&mut session, Motion::Seek(end.steps));
    assert!(*session.state() == end && session.output().1 == output);
}

#[test]
fn parameters_are_the_callees_however_they_are_pushed_and_popped() {
    let routine = "STOP / a: .EQUATE 4 / b: .EQUATE 2 / f: LDWA a,s / ADDA b,s / RET";
    for call in [
        "SUBSP 2,i / STWA 0,s / SUBSP 2,i / STWA 0,s / CALL f / ADDSP 4,i",
        "STWA -2,s / STWA -4,s / SUBSP 4,i / CALL f / DECO 1,i / ADDSP 4,i",
    ] {
        let mut session = Session::new(
            image(&format!(
                "SUBSP 2,i / LDWA 7,i / {call} / ADDSP 2,i / {routine}"
            )),
            Options::default(),
        );
        let entry = session
            .image()
            .program
            .as_ref()
            .unwrap()
            .address_of("f")
            .unwrap();
        go(&mut session, Motion::Until(entry));
        assert_eq!(
            cells(&session, 0),
            [
                ("b".into(), Storage::Parameter, 7),
                ("a".into(), Storage::Parameter, 7)
            ],
            "{call}"
        );
        assert_eq!(cells(&session, 1).len(), 1);
    }
}

#[test]
fn a_long_way_back_yields_and_can_be_paused() {
    let mut session = Session::new(image("spin: ADDA 1,i / BR spin"), Options::default());
    go(&mut session, Motion::Step(3_000_000));
    session.start(Motion::RunBack).unwrap();
    assert!(matches!(session.poll(1000), Event::Running));
    assert_eq!(session.pause().unwrap().cause, Some(Cause::Paused));
    assert!((2_800_000..3_000_000).contains(&session.state().steps));
    assert_eq!(
        session.state().cpu.a,
        session.state().steps.div_ceil(2) as u16
    );
}

#[test]
fn an_expression_is_evaluated_in_the_frame_that_is_asked_for() {
    let program = "LDWA 2,i / CALL f / STOP / n: .EQUATE 0 / f: SUBSP 2,i / STWA n,s / \
        BREQ end / SUBA 1,i / CALL f / end: ADDSP 2,i / RET";
    let mut session = Session::new(image(program), Options::default());
    let end = session
        .image()
        .program
        .as_ref()
        .unwrap()
        .address_of("end")
        .unwrap();
    go(&mut session, Motion::Until(end));
    for text in ["n", "n,s"] {
        assert_eq!(
            [0, 1, 2].map(|frame| session
                .scope_in(frame)
                .number(&text.parse().unwrap())
                .unwrap()),
            [0, 1, 2]
        );
    }
}

#[test]
fn breakpoints_follow_their_instructions_through_an_edit() {
    let mut session = Session::new(
        image("DECO 1,i / DECO 2,i / DECO 3,i / STOP"),
        Options::default(),
    );
    session.breakpoints.add(crate::isa::Address(6), None, None);
    session.reload(image(
        "DECO 9,i / ASLA / DECO 1,i / DECO 2,i / DECO 3,i / STOP",
    ));
    go(&mut session, Motion::Continue);
    assert_eq!(session.output().1, b"912");
}
