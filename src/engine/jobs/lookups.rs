//! The jobs for questions that may take all of the tree to answer.

use super::job::{Bench, Finished, Job, Step};
use crate::protocol::{CalleesAt, CallersOf, DefinitionsAt, Portion, Question, QuestionId};
use crate::tree::{Callees, Callers, Definitions};

pub struct FindDefinitions {
    pub id: QuestionId,
    pub limit: u32,
    /// Absent if no name was asked about.
    pub definitions: Option<Definitions>,
}

impl Job for FindDefinitions {
    fn step(&mut self, bench: &mut Bench) -> Result<Step, String> {
        let tree = bench.desk.tree()?;
        if let Some(definitions) = &mut self.definitions
            && !definitions.step(tree)
        {
            return Ok(Step::More(definitions.progress(tree)));
        }
        let found = self.definitions.take().map(|it| it.sites(tree));
        let answer = Portion::first(self.limit, found.unwrap_or_default().into_iter());
        Ok(Step::Done(Finished::Answer(
            self.id,
            DefinitionsAt::encode(&answer),
        )))
    }
}

pub struct FindCallers {
    pub id: QuestionId,
    pub limit: u32,
    pub callers: Callers,
}

impl Job for FindCallers {
    fn step(&mut self, bench: &mut Bench) -> Result<Step, String> {
        let tree = bench.desk.tree()?;
        if !self.callers.step(tree) {
            return Ok(Step::More(self.callers.progress(tree)));
        }
        let answer = Portion::first(self.limit, self.callers.found().iter().cloned());
        Ok(Step::Done(Finished::Answer(
            self.id,
            CallersOf::encode(&answer),
        )))
    }
}

pub struct FindCallees {
    pub id: QuestionId,
    pub limit: u32,
    /// Absent if no name was asked about.
    pub callees: Option<Callees>,
}

impl Job for FindCallees {
    fn step(&mut self, bench: &mut Bench) -> Result<Step, String> {
        let tree = bench.desk.tree()?;
        if let Some(callees) = &mut self.callees
            && !callees.step(tree)
        {
            return Ok(Step::More(callees.progress(tree)));
        }
        let found = self.callees.as_ref().map_or(&[][..], Callees::found);
        let answer = Portion::first(self.limit, found.iter().cloned());
        Ok(Step::Done(Finished::Answer(
            self.id,
            CalleesAt::encode(&answer),
        )))
    }
}
