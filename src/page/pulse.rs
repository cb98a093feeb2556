//! Notices a worker that no longer listens, and so cannot be told to cancel.

use super::effect::Effect;
use super::state::State;
use crate::protocol::Request;

/// Work comes in steps of milliseconds, but a slow regex on one huge file is a single step.
const PATIENCE_SECONDS: u32 = 4;

impl State {
    /// While this holds, `Action::Tick` is to come every second.
    pub fn is_waiting(&self) -> bool {
        self.line.silence.is_some()
            && (self.is_busy() || !self.workspace.jobs.is_empty() || self.unheard_edits() > 0)
    }

    pub fn is_stuck(&self) -> bool {
        self.line
            .silence
            .is_some_and(|seconds| seconds >= PATIENCE_SECONDS)
    }
}

pub fn tick(state: &mut State) {
    if let Some(seconds) = &mut state.line.silence {
        *seconds += 1;
        if *seconds == 1 {
            state.effects.push(Effect::Send(Request::Ping));
        }
    }
}
