//! What each stop says: why it stopped, where, and what changed on the way.

use super::breakpoints::Watchpoint;
use super::motion::{Arrival, Cause, Goal};
use super::{Debugger, Host};
use crate::asm::Shape;
use crate::image::Interruption;
use crate::inspect::{Scope, Variable};
use crate::isa::{Address, Extent};
use crate::machine::Stop;
use crate::text::visible;

const MOST_CHANGES: usize = 8;

impl Debugger<'_> {
    /// Says where the program stands before it has run.
    pub fn greet(&self, host: &mut dyn Host) {
        host.say(&visible(&self.position_lines("Ready").join("\n")));
    }

    pub(super) fn report(&mut self, arrival: &Arrival, backward: bool, host: &mut dyn Host) {
        if let Some(finding) = arrival.finding {
            host.diagnose(&finding.explain(self.image).note("`reverse-step` goes back to before it happened"));
        }
        let fault = match &self.state().ending {
            Some((Stop::Fault(fault), _)) => Some(self.image.explain(self.state(), Interruption::Fault(fault))),
            _ => None,
        };
        fault.iter().for_each(|fault| host.diagnose(fault));
        let mut lines: Vec<String> = arrival.watches.iter().map(|watch| self.watch_line(watch, backward)).collect();
        let why = match (arrival.cause, arrival.breakpoint) {
            (Some(Cause::Ended), _) if fault.is_some() => "Faulted".into(),
            (Some(Cause::Ended), _) => "Halted".into(),
            (_, Some(number)) => {
                lines.extend(self.condition_problem(number));
                format!("Breakpoint {number}")
            }
            _ if arrival.finding.is_some() => "Stopped after the mistake".into(),
            (Some(Cause::Goal(Goal::Return)), _) => "Returned".into(),
            (Some(Cause::Goal(Goal::Address(_))), _) => "Arrived".into(),
            (Some(Cause::Goal(_)), _) if !backward => "Stepped".into(),
            (Some(Cause::Goal(_)), _) if self.timeline.now() > 0 => "Stepped back".into(),
            (Some(Cause::Goal(_) | Cause::NoMoreHistory), _) => {
                let earlier = if self.timeline.now() == 0 {
                    "the start of the program"
                } else {
                    "earlier steps are no longer kept"
                };
                lines.push(format!("Reached the start of history: {earlier}."));
                "Stopped".into()
            }
            (Some(Cause::Interrupted), _) => "Interrupted".into(),
            (Some(Cause::StepLimit), _) => "Step limit reached".into(),
            (None, _) => "Stopped".to_owned(),
        };
        lines.extend(self.position_lines(&why));
        lines.extend(self.changes());
        lines.extend(self.display_lines());
        host.say(&visible(&lines.join("\n")));
    }

    fn position_lines(&self, why: &str) -> [String; 2] {
        let (state, address) = (self.state(), self.state().location());
        let routine = self.image.routine_name(state, 0);
        let line = match self.place().filter(|place| place.statement.address() == address) {
            Some(place) => {
                format!("{:5}  {}", place.statement.line, place.program.source.line(place.statement.line).trim_end())
            }
            None => format!("{address}  {}", self.image.instruction_at(&state.memory, address)),
        };
        [format!("{why} in {routine} at {} (step {})", self.image.position(address), state.steps), line]
    }

    fn condition_problem(&self, number: u32) -> Option<String> {
        let (text, condition) =
            self.breakpoints.breaks.iter().find(|point| point.number == number)?.condition.as_ref()?;
        Some(format!("The condition `{text}` has no value: {}.", self.scope().number(condition).err()?))
    }

    /// Looks at the moment on the other side of the write, and comes back.
    fn watch_line(&mut self, watch: &Watchpoint, backward: bool) -> String {
        let now = self.timeline.now();
        let here = self.scope().show(&watch.target);
        let (old, new, undone) = if backward {
            self.timeline.replay(now + 1, |_, _| {});
            let new = self.scope().show(&watch.target);
            self.timeline.seek(now);
            (here, new, ", with this write undone")
        } else {
            self.timeline.seek(now - 1);
            let old = self.scope().show(&watch.target);
            self.timeline.replay(now, |_, _| {});
            (old, here, "")
        };
        format!("Watchpoint {}: {}{undone}\n  old = {old}\n  new = {new}", watch.number, watch.text)
    }

    fn changes(&self) -> Option<String> {
        let (old, new) = (&self.previous.cpu, &self.state().cpu);
        let registers = [
            ("A", [old, new].map(|cpu| (cpu.a as i16).to_string())),
            ("X", [old, new].map(|cpu| (cpu.x as i16).to_string())),
            ("SP", [old, new].map(|cpu| cpu.sp.to_string())),
            ("NZVC", [old, new].map(|cpu| format!("{:04b}", cpu.flags.bits()))),
        ];
        let changed = registers.into_iter().filter(|(_, [old, new])| old != new);
        let mut changes: Vec<String> = changed.map(|(name, [old, new])| format!("{name} {old} -> {new}")).collect();
        changes.extend(self.memory_changes(MOST_CHANGES + 1 - changes.len()));
        if changes.len() > MOST_CHANGES {
            changes[MOST_CHANGES] = "...".into();
        }
        (!changes.is_empty()).then(|| format!("changed: {}", changes.join(", ")))
    }

    fn memory_changes(&self, most: usize) -> Vec<String> {
        let (now, then) = (self.scope(), Scope { state: &self.previous, ..self.scope() });
        let mut changes = Vec::new();
        let mut named = std::collections::HashSet::new();
        let mut unseen = (0..now.state.memory.map.ram_end().0).map(Address);
        let is_single_step = now.state.steps.abs_diff(then.state.steps) == 1;
        while let Some(address) = unseen.find(|&at| now.state.memory.byte(at) != then.state.memory.byte(at)) {
            // After a long run, dead frames are only noise.
            let Some((name, cell)) = self.cell_at(address, is_single_step) else { continue };
            // Of a recursive routine's variables, only the innermost goes by its name.
            if named.insert(name.clone()) {
                changes.push(format!("{name} {} -> {}", then.brief(&cell), now.brief(&cell)));
            }
            if changes.len() == most {
                break;
            }
            (1..cell.extent().end().above(address)).for_each(|_| _ = unseen.next());
        }
        changes
    }

    /// The smallest named cell that holds `address`.
    fn cell_at(&self, address: Address, or_nameless: bool) -> Option<(String, Variable)> {
        let scope = self.scope();
        let local = || {
            let slot = scope.allocations.slot_at(address)?;
            scope
                .allocations
                .field_of(slot)
                .map(|field| (field.name.clone(), Variable::new(slot.extent.start, field.ty.clone())))
        };
        let return_address = || {
            let call = self.state().calls.live().last().filter(|_| or_nameless)?;
            Some(("(return)".to_owned(), Variable::raw(Extent::new(call.slot, 2))))
        };
        let global = || {
            let place = self.image.locate(address).filter(|place| !place.statement.is_instruction())?;
            Some((
                place.program.label_of(place.statement)?.to_owned(),
                Variable::global(place.program, place.statement),
            ))
        };
        let Some((mut name, mut variable)) =
            local().or_else(global).or_else(return_address).filter(|(_, it)| it.extent().contains(address))
        else {
            let cell = Variable::raw(Extent::new(address, 1));
            let is_shown = or_nameless || self.image.locate(address).is_some();
            return is_shown.then(|| (format!("[{address}]"), cell));
        };
        while !matches!(variable.ty.shape, Shape::Scalar(_)) {
            let (suffix, part) = scope.parts(&variable).find(|(_, part)| part.extent().contains(address))?;
            (name, variable) = (name + &suffix, part);
        }
        Some((name, variable))
    }
}
