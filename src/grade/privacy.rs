//! Keeps the teacher's files out of what a student is told. A run joins the
//! student's program to the teacher's operating system, or the other way round.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Source};
use crate::image::Image;
use crate::isa::Address;
use crate::machine::State;

/// Where a run ended.
#[derive(Clone, Copy, Default)]
pub struct LastPlace {
    pub address: Address,
    /// The trap instruction whose handler was running.
    pub trap_site: Option<Address>,
}

impl LastPlace {
    pub fn of(state: &State) -> Self {
        let trap = state.calls.live().iter().find(|call| call.is_trap());
        Self {
            address: state.location(),
            trap_site: trap.map(|call| call.site),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Privacy<'p> {
    pub image: &'p Image,
    /// Whether the student wrote the operating system.
    pub is_system: bool,
}

impl Privacy<'_> {
    fn teachers_source(&self) -> Option<&Arc<Source>> {
        if self.is_system {
            Some(&self.image.program.as_ref()?.source)
        } else {
            Some(&self.image.setup.system.as_ref()?.program.source)
        }
    }

    fn is_teachers(&self, address: Address) -> bool {
        let is_in_system =
            self.image.setup.system.is_some() && address >= self.image.setup.map().rom_start;
        is_in_system != self.is_system
    }

    /// Without the places and the backtrace that lie in the teacher's file.
    pub fn withhold(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let Some(teachers) = self.teachers_source() else {
            return diagnostic;
        };

        let place = format!(" {}:", teachers.name);
        diagnostic
            .labels
            .retain(|label| !Arc::ptr_eq(&label.source, teachers));
        diagnostic.notes.retain(|note| !note.contains(&place));
        diagnostic
    }

    /// A run that ended in the teacher's code is traced back to the student's.
    pub fn crash(&self, crash: Diagnostic, last: LastPlace) -> Diagnostic {
        if !self.is_teachers(last.address) {
            return self.withhold(crash);
        }

        let mut crash = Diagnostic {
            labels: Vec::new(),
            notes: Vec::new(),
            ..crash
        };
        if self.is_system {
            let start = "the test program did not end under this operating system";
            crash.message = format!("{start}: {}", crash.message);
            return crash;
        }

        let site = last.trap_site.filter(|&site| !self.is_teachers(site));
        let label = site.and_then(|site| self.image.label(site, "stopped in this trap"));
        crash.labels.extend(label);
        crash.note("the operating system was running")
    }
}
