//! The parts of one piece of work that lie ahead, in order, of which helpers have some.

use std::collections::VecDeque;

use super::roster::{Briefing, Crew, DEPTH, Ticket};

const LONGEST_LEAD: usize = 32;
/// With more parts than this ahead, the first is finished before any other is added.
const MOST_PARTS: usize = 96;

/// A part is a few milliseconds of work.
pub struct Relay<Part> {
    parts: VecDeque<(Part, Option<Ticket>)>,
    /// How many of them no helper has.
    own: usize,
    /// How many own parts are to come before one that is given away, so that it is back by its turn.
    lead: usize,
}

impl<Part> Default for Relay<Part> {
    fn default() -> Self {
        Self {
            parts: VecDeque::new(),
            own: 0,
            lead: DEPTH,
        }
    }
}

impl<Part> Relay<Part> {
    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub fn first(&self) -> Option<&Part> {
        self.parts.front().map(|(part, _)| part)
    }

    pub fn last(&self) -> Option<&Part> {
        self.parts.back().map(|(part, _)| part)
    }

    /// Whether adding parts would give a helper something to do.
    pub fn wants_parts(&self, crew: &Crew, briefing: Option<&Briefing>) -> bool {
        self.own <= self.lead && self.parts.len() < MOST_PARTS && crew.has_room(briefing)
    }

    /// `give` is called if the part is far enough ahead, and may decline.
    pub fn push(&mut self, part: Part, give: impl FnOnce(&Part) -> Option<Ticket>) {
        let ticket = (self.own >= self.lead).then(|| give(&part)).flatten();
        self.own += usize::from(ticket.is_none());
        self.parts.push_back((part, ticket));
    }

    pub fn is_first_answered(&self) -> bool {
        matches!(self.parts.front(), Some((_, Some(ticket))) if ticket.has_come())
    }

    /// The part whose turn it is, with its ticket if a helper has answered.
    pub fn pop(&mut self) -> Option<(Part, Option<Ticket>)> {
        let (part, ticket) = self.parts.pop_front()?;
        match &ticket {
            None => self.own -= 1,
            Some(ticket) if !ticket.has_come() => self.lead = LONGEST_LEAD.min(self.lead + 1),
            Some(_) => {}
        }
        Some((part, ticket.filter(Ticket::has_come)))
    }
}
