//! However a program is run, it does the same.

use std::ops::ControlFlow;
use std::sync::Arc;

use proptest::prelude::*;

use super::{obey, seeded};
use crate::check::{Attention, Checker};
use crate::console::Console;
use crate::debug::{Options, Session};
use crate::diagnostic::Source;
use crate::image::{Image, Setup};
use crate::isa::{Address, Compute, Register, decode};
use crate::machine::{Fault, Input, Machine, Registers, State, Stop, compute, has_quirk};

const STEPS: u64 = 3000;

/// Random instructions whose operands favour the program itself, the ports and the ends of memory.
pub fn program() -> impl Strategy<Value = Vec<u8>> {
    let opcode =
        prop_oneof![8 => 0x50..=0xFF_u8, 4 => 0x03..=0x25_u8, 1 => any::<u8>(), 1 => Just(0x01)];
    let specifier = prop_oneof![
        4 => (0..40_u16).prop_map(|n| 3 * n),
        2 => 0..200_u16,
        2 => 0xFC10..0xFC19_u16,
        1 => 0xFFF8..=0xFFFF_u16,
        1 => any::<u16>(),
    ];
    let encode = |(opcode, specifier): (u8, u16)| {
        // An immediate store would end most runs early.
        let opcode = if opcode >= 0xE0 && opcode % 8 == 0 && specifier % 16 != 1 {
            opcode + 1
        } else {
            opcode
        };
        let [high, low] = specifier.to_be_bytes();
        if decode(opcode).instruction.is_unary() {
            [opcode, 0x26, 0x27]
        } else {
            [opcode, high, low]
        }
    };
    let instructions = prop::collection::vec((opcode, specifier).prop_map(encode), 0..60);
    prop_oneof![6 => instructions.prop_map(|code| [code.concat(), vec![0x12, 0, 0]].concat()), 1 => any::<Vec<u8>>()]
}

fn image() -> impl Strategy<Value = Arc<Image>> {
    (program(), any::<bool>()).prop_map(|(bytes, quirks)| {
        Setup {
            quirks,
            ..Setup::default()
        }
        .object(bytes)
        .into()
    })
}

fn input() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(prop::sample::select(&b"0123456789  \n\n-x\0"[..]), 0..40)
}

fn whole(bytes: &[u8]) -> Input {
    let mut input = Input::default();
    input.feed(bytes);
    input.close();
    input
}

/// Runs for `STEPS` by calls of `run`, giving the input a byte at a time when it is asked for.
fn outcome(
    mut machine: Machine,
    input: &[u8],
    mut run: impl FnMut(&mut Machine, u64) -> Stop,
) -> (State, Vec<u8>) {
    let (mut output, mut input) = (Vec::new(), input.chunks(1));
    while machine.state.ending.is_none() && machine.state.steps < STEPS {
        let left = STEPS - machine.state.steps;
        if run(&mut machine, left) == Stop::NeedsInput {
            match input.next() {
                Some(byte) => machine.input.feed(byte),
                None => machine.input.close(),
            }
        }
        output.append(&mut machine.output);
    }
    (comparable(machine.state), output)
}

/// How much of a bad line a fault quotes depends on how much had arrived.
fn comparable(mut state: State) -> State {
    if let Some((Stop::Fault(fault), _)) = &mut state.ending
        && let Fault::NotANumber(quoted) = &mut **fault
    {
        quoted.truncate(1);
    }
    state
}

fn stepwise(machine: &mut Machine, left: u64) -> Stop {
    machine.run_observed(left, |_, _| ControlFlow::Break(()))
}

fn debugger_for(image: Arc<Image>, input: &[u8]) -> Session {
    let options = Options {
        input: whole(input),
        ..Options::default()
    };
    let mut debugger = Session::new(image, options);
    debugger.stops_at_findings = false;
    debugger
}

/// All that a user can see of one moment.
#[derive(PartialEq)]
struct Moment {
    state: State,
    output: Vec<u8>,
    /// These come from the checker, which goes back with the machine.
    stack_and_heap: [String; 2],
}

fn moment_of(debugger: &mut Session) -> Moment {
    let stack_and_heap = ["frame", "heap"].map(|view| {
        let reply = Console::default().execute(debugger, view);
        format!("{:?}", reply.unwrap())
    });
    Moment {
        state: debugger.state().clone(),
        output: debugger.output().1.to_vec(),
        stack_and_heap,
    }
}

/// Takes `steps` steps, or as many as there are before the end.
fn walk(debugger: &mut Session, steps: u64) {
    if steps > 0 && debugger.state().ending.is_none() {
        obey(&mut Console::default(), debugger, &format!("step {steps}")).unwrap();
    }
}

/// Goes forward, back and forward again.
fn assert_retraces(debugger: &mut Session, steps: u64) {
    let before = moment_of(debugger);
    walk(debugger, steps);
    let ahead = moment_of(debugger);
    let taken = ahead.state.steps - before.state.steps;
    assert!(taken == steps || ahead.state.ending.is_some());
    if taken == 0 {
        return;
    }

    let back = format!("reverse-step {taken}");
    obey(&mut Console::default(), debugger, &back).unwrap();
    assert!(moment_of(debugger) == before, "{back}");
    walk(debugger, steps);
    assert!(moment_of(debugger) == ahead, "{steps} steps again");
}

/// Random programs end too soon to pass a checkpoint, and have no tags.
#[test]
fn steps_forward_and_as_many_back_give_the_same_machine_across_checkpoints() {
    let text = "loop: CALL f / BR loop / n: .EQUATE 0 ;#2d / f: SUBSP 2,i ;#n / \
        LDBA charIn,d / STBA charOut,d / LDWX count,d / ADDX 1,i / STWX count,d / STWX n,s / \
        ANDX 0x0FFF,i / BRNE done / LDWA 2,i / CALL malloc ;#n / done: ADDSP 2,i ;#n / RET / \
        malloc: LDWX hpPtr,d / ADDA hpPtr,d / STWA hpPtr,d / RET / \
        count: .WORD 0 / hpPtr: .ADDRSS heap / heap: .BLOCK 1 / .END";
    let source = Source::new("p.pep", &text.replace(" / ", "\n"));
    let (image, _) = Setup::default().assemble(&source).unwrap();
    let mut debugger = debugger_for(image.into(), &b"abcdefg".repeat(10_000));

    for steps in [1, 5, 9_001, 122_000, 70, 1, 140_003, 3, 270_001, 2] {
        assert_retraces(&mut debugger, steps);
    }
    assert!(debugger.state().ending.is_none());
    assert!(debugger.scope().allocations.objects().len() > 5);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_run_is_the_same_plain_cut_up_observed_checked_and_debugged(
        image in image(), input in input(), cut in 1..40_u64,
    ) {
        let mut ready = image.machine();
        ready.input = whole(&input);
        let plain = outcome(ready, &[], Machine::run);
        prop_assert!(plain == outcome(image.machine(), &input, |machine, left| machine.run(left.min(cut))));
        prop_assert!(plain == outcome(image.machine(), &input, stepwise));

        let mut checker = Checker::new(&image, &[]);
        let checked = outcome(image.machine(), &input, |machine, left| {
            checker.run(machine, left, &Attention::default(), &mut |sight| {
                sight.finding.inspect(|finding| _ = finding.explain(&image));
                ControlFlow::Continue(())
            })
        });
        prop_assert!(plain == checked);

        let options = Options { input: whole(&input), max_steps: Some(STEPS), ..Options::default() };
        let mut debugger = Session::new(image.clone(), options);
        for command in ["check off", "continue", "frame", "backtrace"] {
            obey(&mut Console::default(), &mut debugger, command).unwrap();
        }
        let (lost, kept) = debugger.output();
        prop_assert!(plain.0 == comparable(debugger.state().clone()) && plain.1[lost as usize..] == *kept);
    }

    #[test]
    fn any_memory_runs_the_same_fast_and_observed(
        pattern in prop::collection::vec(1..=255_u8, 1..300), pc: u16, sp: u16,
    ) {
        let bytes: Vec<u8> = pattern.into_iter().cycle().take(Address::COUNT).collect();
        let mut machine = Machine::overwriting_rom(&bytes);
        (machine.state.cpu.pc, machine.state.cpu.sp) = (Address(pc), Address(sp));
        prop_assert!(outcome(machine.clone(), b"1 2", Machine::run) == outcome(machine, b"1 2", stepwise));
    }

    #[test]
    fn steps_forward_and_as_many_back_give_the_same_machine(
        image in image(), input in input(), first in 0..40_u64, more in 1..200_u64,
    ) {
        let mut debugger = debugger_for(image, &input);
        walk(&mut debugger, first);
        assert_retraces(&mut debugger, more);
    }

    #[test]
    fn the_alu_equals_wide_arithmetic(random: [u16; 4]) {
        let values = [0, 1, 0x7FFF, 0x8000, 0x8001, 0xFFFF].into_iter().chain(random);
        for (left, right) in values.clone().flat_map(|left| values.clone().map(move |right| (left, right))) {
            let (signed, unsigned) = ([left, right].map(|it| i32::from(it as i16)), [left, right].map(i32::from));
            let cases = [
                (Compute::Add, signed[0] + signed[1], unsigned[0] + unsigned[1] > 0xFFFF),
                (Compute::Subtract, signed[0] - signed[1], unsigned[0] >= unsigned[1]),
                (Compute::CompareWord, signed[0] - signed[1], unsigned[0] >= unsigned[1]),
                (Compute::ShiftLeft, signed[0] * 2, unsigned[0] * 2 > 0xFFFF),
                (Compute::ShiftRight, signed[0].div_euclid(2), unsigned[0] % 2 == 1),
                (Compute::Negate, -signed[0], false),
            ];
            for (operation, exact, carry) in cases {
                let start = Registers { a: random[0], x: left, ..Registers::default() };
                let [cpu, official] = [false, true].map(|quirks| {
                    let mut cpu = start;
                    compute(&mut cpu, operation, Register::X, right, quirks);
                    cpu
                });
                let is_comparison = operation == Compute::CompareWord;
                let result = if is_comparison { left } else { exact as u16 };
                let negative = if is_comparison { exact < 0 } else { (exact as i16) < 0 };
                let flags = [cpu.flags.n(), cpu.flags.z(), cpu.flags.v, cpu.flags.c];
                let wanted = [negative, exact as u16 == 0, i16::try_from(exact).is_err(), carry];
                prop_assert_eq!((cpu.x, flags), (result, wanted));
                prop_assert!(cpu == official || has_quirk(&start, operation, Register::X, right));
            }
        }
    }
}
