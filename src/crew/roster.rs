//! The helpers that there are, and what each of them owes. A host carries the messages.

use std::sync::{Arc, OnceLock, Weak};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// How many assignments a helper has at once. They must last while the host is busy with a read.
pub(super) const DEPTH: usize = 6;
/// The most that the copies of one briefing may come to.
const BRIEFING_BYTES: usize = 96 << 20;
/// Sending a briefing takes about six times its size in memory, which the tab of a very large tree cannot spare.
const LARGEST_BRIEFING: usize = 48 << 20;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Craft {
    Labelling,
    /// What a helper must know before it can search.
    Briefing,
    Searching,
}

/// Starts each message to a helper, and starts its answer too.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Envelope {
    serial: u32,
    pub craft: Craft,
}

impl Envelope {
    pub fn seal(self, content: &impl Serialize) -> Vec<u8> {
        postcard::to_stdvec(&(self, content)).expect("messages are plain data")
    }

    /// Also gives the content.
    pub fn open(message: &[u8]) -> Option<(Self, &[u8])> {
        postcard::take_from_bytes(message).ok()
    }
}

/// Where an assignment's answer will be. The answer to a ticket that was dropped is dropped too.
pub struct Ticket(Arc<OnceLock<Vec<u8>>>);

impl Ticket {
    pub(super) fn has_come(&self) -> bool {
        self.0.get().is_some()
    }

    pub fn answer<Answer: DeserializeOwned>(&self) -> Option<Answer> {
        postcard::from_bytes(Envelope::open(self.0.get()?)?.1).ok()
    }
}

/// Stands for what some helpers were told. They are told nothing else until it is dropped.
pub struct Briefing(Arc<usize>);

impl Briefing {
    /// For content of about this size.
    pub fn new(bytes: usize) -> Self {
        Self(Arc::new(bytes))
    }

    /// How many helpers may have a copy.
    pub fn most_told(&self) -> usize {
        match *self.0 {
            bytes @ ..=LARGEST_BRIEFING => BRIEFING_BYTES / bytes.max(1),
            _ => 0,
        }
    }
}

#[derive(Default)]
struct Member {
    owed: Vec<(Envelope, Weak<OnceLock<Vec<u8>>>)>,
    briefing: Weak<usize>,
}

impl Member {
    fn has(&self, briefing: &Briefing) -> bool {
        self.briefing.as_ptr() == Arc::as_ptr(&briefing.0)
    }

    fn has_room(&self, briefing: Option<&Briefing>) -> bool {
        let is_briefing = |(it, _): &(Envelope, _)| matches!(it.craft, Craft::Briefing);
        self.owed.len() < DEPTH
            && !self.owed.iter().any(is_briefing)
            && briefing.is_none_or(|it| self.has(it))
    }
}

/// The default has no helper.
#[derive(Default)]
pub struct Crew {
    members: Vec<Member>,
    is_called: bool,
    last_serial: u32,
    outgoing: Vec<(usize, Vec<u8>)>,
}

impl Crew {
    /// Says that there is enough work to be worth starting helpers.
    pub fn call(&mut self) {
        self.is_called = true;
    }

    pub fn is_called(&self) -> bool {
        self.is_called
    }

    /// A helper has started, and goes by the number that this gives.
    pub fn enlist(&mut self) -> usize {
        self.members.push(Member::default());
        self.members.len() - 1
    }

    /// The messages to send, each with the number of its helper.
    pub fn take_outgoing(&mut self) -> Vec<(usize, Vec<u8>)> {
        std::mem::take(&mut self.outgoing)
    }

    pub fn receive(&mut self, helper: usize, answer: Vec<u8>) {
        if let Some((Envelope { serial, .. }, _)) = Envelope::open(&answer)
            && let Some(Member { owed, .. }) = self.members.get_mut(helper)
            && let Some(at) = owed.iter().position(|(it, _)| it.serial == serial)
            && let Some(slot) = owed.remove(at).1.upgrade()
        {
            let _ = slot.set(answer);
        }
    }

    /// Whether a helper would take an assignment now, and has had the briefing if one is given.
    pub fn has_room(&self, briefing: Option<&Briefing>) -> bool {
        self.members.iter().any(|it| it.has_room(briefing))
    }

    /// Tells `content` to the helpers that are free for it, as far as memory allows.
    pub fn brief(&mut self, briefing: &Briefing, content: &impl Serialize) {
        let told = self.members.iter().filter(|it| it.has(briefing)).count();
        let is_free = |&helper: &usize| self.members[helper].briefing.strong_count() == 0;
        let free = (0..self.members.len()).filter(is_free);
        let free = Vec::from_iter(free.take(briefing.most_told() - told));
        if free.is_empty() {
            return;
        }
        let (envelope, message) = self.seal(Craft::Briefing, content);
        let copies = vec![message; free.len()];
        for (helper, message) in free.into_iter().zip(copies) {
            self.members[helper].briefing = Arc::downgrade(&briefing.0);
            self.send(helper, envelope, message);
        }
    }

    /// Gives work to the least busy helper that has room.
    pub fn assign(
        &mut self,
        craft: Craft,
        briefing: Option<&Briefing>,
        content: &impl Serialize,
    ) -> Option<Ticket> {
        let able = (self.members.iter().enumerate()).filter(|(_, it)| it.has_room(briefing));
        let (helper, _) = able.min_by_key(|(_, it)| it.owed.len())?;
        let (envelope, message) = self.seal(craft, content);
        Some(self.send(helper, envelope, message))
    }

    fn seal(&mut self, craft: Craft, content: &impl Serialize) -> (Envelope, Vec<u8>) {
        self.last_serial += 1;
        let serial = self.last_serial;
        let envelope = Envelope { serial, craft };
        (envelope, envelope.seal(content))
    }

    fn send(&mut self, helper: usize, envelope: Envelope, message: Vec<u8>) -> Ticket {
        let slot = Arc::default();
        (self.members[helper].owed).push((envelope, Arc::downgrade(&slot)));
        self.outgoing.push((helper, message));
        Ticket(slot)
    }
}
