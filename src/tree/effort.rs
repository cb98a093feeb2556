//! Sizes a step without a clock, from rough costs in nanoseconds.

const STEP: u64 = 4_000_000;

pub(super) struct Effort {
    left: u64,
}

impl Effort {
    pub fn one_step() -> Self {
        Self { left: STEP }
    }

    pub fn unlimited() -> Self {
        Self { left: u64::MAX }
    }

    pub fn remains(&self) -> bool {
        self.left > 0
    }

    fn spend(&mut self, cost: u64) {
        self.left = self.left.saturating_sub(cost);
    }

    /// A search of one file's text.
    pub fn scan(&mut self, bytes: usize) {
        self.spend(200 + bytes as u64 / 4);
    }

    /// A pass that looks at every byte or name.
    pub fn read(&mut self, bytes: usize) {
        self.spend(200 + bytes as u64 * 3);
    }

    /// A regular expression's search. Most are far quicker, but one that is not must be cancellable.
    pub fn run_regex(&mut self, bytes: usize) {
        self.spend(200 + bytes as u64 * 50);
    }

    pub fn analyse(&mut self, bytes: usize) {
        self.spend(2000 + bytes as u64 * 10);
    }

    /// Labelling the hits of one row or file.
    pub fn label(&mut self, hits: usize) {
        self.spend(50 + hits as u64 * 250);
    }

    /// Finding one member's owner.
    pub fn resolve(&mut self) {
        self.spend(3000);
    }

    /// Adding one row and its hits to a listing.
    pub fn append(&mut self, hits: usize) {
        self.spend(50 + hits as u64 * 150);
    }
}
