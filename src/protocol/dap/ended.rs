//! The run of a session that has ended. It is kept until the next launch, so that
//! a client can ask for its profile, keep it as a test, or go back into it.

use super::error::RequestError;
use super::wire::replies::Reply;
use super::{Answer, DebugAdapter, Debuggee, Travel};

impl DebugAdapter {
    /// Returns whether there was a run to end.
    pub(super) fn set_run_aside(&mut self) -> bool {
        let Some(mut debuggee) = self.debuggee.take() else {
            return false;
        };

        debuggee.session.pause();
        // The next session brings its own.
        debuggee.session.breakpoints.delete(|_| true);
        debuggee.is_waiting_for_input = false;
        self.ended = Some(debuggee);
        true
    }

    pub(super) fn latest_run(&mut self) -> Result<&mut Debuggee, RequestError> {
        let latest = self.debuggee.as_mut().or(self.ended.as_mut());
        latest.ok_or(RequestError::NoProgram)
    }

    /// In the place of a launch: debugs the ended run from one of its moments, with all its history.
    pub(super) fn reopen(&mut self, moment: Travel) -> Answer {
        let mut debuggee = self.ended.take().ok_or(RequestError::NoProgram)?;
        debuggee.launch.no_debug = false;
        debuggee.launch.stop_at_end = true;
        debuggee.launch.reopens_at = Some(moment);
        self.debuggee = Some(debuggee);

        for requested in &mut self.breakpoints {
            requested.number = None;
        }
        self.install_breakpoints();
        self.begin();
        Ok(Reply::Done)
    }
}
