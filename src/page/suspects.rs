//! Remembers what a worker was doing when it stopped, so that nothing runs it again unasked.

use crate::protocol::Lens;

#[derive(Default)]
pub struct Suspects {
    /// The search that was sent last, until it has ended.
    pub last_query: Option<String>,
    /// How many workers have stopped since the user last asked for anything.
    pub stops: u32,
    queries: Vec<String>,
    lenses: Vec<Lens>,
}

impl Suspects {
    pub fn accuse_query(&mut self, query: String) {
        self.queries.push(query);
    }

    pub fn acquit(&mut self, query: &str) {
        self.queries.retain(|other| other != query);
    }

    pub fn has_query(&self, query: &str) -> bool {
        self.queries.iter().any(|other| other == query)
    }

    pub fn accuse_lens(&mut self, lens: Lens) {
        self.lenses.push(lens);
    }

    pub fn has_lens(&self, lens: &Lens) -> bool {
        self.lenses.contains(lens)
    }
}
