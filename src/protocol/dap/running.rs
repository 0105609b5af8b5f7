//! Motions, and the input and output on the way.

use super::error::RequestError;
use super::wire::events::{Category, Event};
use super::wire::replies::Reply;
use super::{Answer, DebugAdapter, Travel};
use crate::debug::{self, Motion, MotionError, Origin};
use crate::inspect::CpuPart;
use crate::isa::{Address, Extent};
use crate::machine::Typed;
use crate::protocol::view;
use crate::text::{latin1_to_string, string_to_latin1};

/// The steps of one tick: a few milliseconds' worth, so that `pause` is answered at once.
const SLICE: u64 = 1 << 18;
/// What to type in a console to end the input.
pub const END_OF_INPUT: &str = "^D";

impl DebugAdapter {
    pub fn is_busy(&self) -> bool {
        self.debuggee
            .as_ref()
            .is_some_and(|debuggee| debuggee.session.is_moving() && !debuggee.is_waiting_for_input)
    }

    /// Takes the motion a slice further.
    pub fn tick(&mut self) -> Vec<String> {
        let Some(debuggee) = &mut self.debuggee else {
            return Vec::new();
        };
        if debuggee.is_waiting_for_input {
            return Vec::new();
        }

        let progress = debuggee.session.poll(SLICE);
        let printed = debuggee.session.take_fresh_output();
        let is_quiet = debuggee.launch.quiet;
        if !printed.is_empty() && !is_quiet {
            self.outbox.send(Event::Output {
                category: Category::Stdout,
                output: latin1_to_string(&printed).into(),
            });
        }

        match progress {
            debug::Event::Stopped(arrival) => self.arrive(arrival),
            debug::Event::NeedsInput => {
                debuggee.is_waiting_for_input = true;
                if !is_quiet {
                    self.outbox.say(&format!(
                        "The program is waiting for input: \
                         type a line here, or {END_OF_INPUT} to end it."
                    ));
                }
                self.outbox.send(Event::NeedsInput {});
            }
            debug::Event::Idle | debug::Event::Running => {}
        }
        self.outbox.take()
    }

    /// Going on from the end ends the session, unless the client wants it kept.
    pub(super) fn resume(&mut self, motion: Motion) -> Answer {
        self.notice_edits();

        let debuggee = self.debuggee()?;
        let started = if debuggee.is_at_step_limit() && motion.is_forward() {
            Err(MotionError::Ended)
        } else {
            debuggee.session.start(motion)
        };

        match started {
            Ok(()) => debuggee.depart(),
            Err(MotionError::Ended) if !debuggee.launch.stop_at_end => self.exit(),
            Err(error) => return Err(error.into()),
        }
        Ok(Reply::Done)
    }

    pub(super) fn run_on(&mut self) -> Answer {
        self.resume(Motion::Continue)?;
        Ok(Reply::Continued {
            all_threads_continued: true,
        })
    }

    /// The main program has nowhere to return to, so it runs on.
    pub(super) fn step_out(&mut self) -> Answer {
        let is_in_call = self.debuggee()?.session.state().calls.depth() > 0;
        if is_in_call {
            self.resume(Motion::Out)
        } else {
            self.resume(Motion::Continue)
        }
    }

    pub(super) fn travel(&mut self, travel: Travel) -> Answer {
        let motion = match travel {
            Travel::BackOver => Motion::BackOver(1),
            Travel::Step { step } => Motion::Seek(step as u64),
            Travel::Move { moves } => {
                let session = &mut self.debuggee()?.session;
                Motion::Seek(view::step_of_move(session, moves.into()))
            }
            Travel::Memory { address, size } => {
                let extent = Extent::new(Address(address), size.max(1));
                Motion::BackToWrite(Origin::Memory(extent))
            }
            Travel::Register { name } => {
                let part = CpuPart::named(&name).ok_or(RequestError::NoRegister)?;
                Motion::BackToWrite(Origin::Cpu(part))
            }
            Travel::Output { index } => Motion::BackToWrite(Origin::Output(index as u64)),
        };

        self.resume(motion)?;
        // The client cannot know that a request of our own moves the program.
        self.outbox.send(Event::CONTINUED);
        Ok(Reply::Done)
    }

    pub(super) fn pause(&mut self) -> Answer {
        if let Some(arrival) = self.debuggee()?.session.pause() {
            self.arrive(arrival);
        }
        Ok(Reply::Done)
    }

    /// With no text, the input ends.
    pub(super) fn give_input(&mut self, text: Option<String>) -> Answer {
        let typed = match text {
            Some(text) => Typed::Bytes(string_to_latin1(&text)),
            None => Typed::End,
        };

        let debuggee = self.debuggee()?;
        debuggee.session.give(typed);
        debuggee.is_waiting_for_input = false;
        Ok(Reply::Done)
    }
}
