//! How far a piece of long work has come.

use serde::{Deserialize, Serialize};

/// Each kind of work says what it counts: files, rows or bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

impl Progress {
    pub fn of(done: usize, total: usize) -> Self {
        Self {
            done: done as u64,
            total: total as u64,
        }
    }
}
