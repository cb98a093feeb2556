//! Bounds the memory that the patterns of one filter, search or symbol take together.

use super::Finder;

const MAX_COMPILED_BYTES: usize = 128 << 20;

#[derive(Clone, Debug, Default)]
pub struct PatternBudget {
    spent: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("These patterns need over {} MiB; use fewer or simpler ones", MAX_COMPILED_BYTES >> 20)]
pub struct OverBudget;

impl PatternBudget {
    pub fn admit(&mut self, finder: &Finder) -> Result<(), OverBudget> {
        self.spent += finder.compiled_bytes();
        (self.spent <= MAX_COMPILED_BYTES)
            .then_some(())
            .ok_or(OverBudget)
    }
}
