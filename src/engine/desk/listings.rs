//! The open listings, in the order of the sidebar.

use super::opened::{Opened, OpenedId, Stage};
use crate::document::Document;
use crate::protocol::{ListingKey, Origin};

#[derive(Default)]
pub struct Listings {
    all: Vec<Opened>,
    last_id: u32,
}

impl Listings {
    /// It starts hidden, beside any listing that has its key already.
    pub fn add(&mut self, key: ListingKey, origin: Origin, document: Document) -> OpenedId {
        self.last_id += 1;
        let id = OpenedId(self.last_id);
        self.all.push(Opened::new(id, key, origin, document));
        id
    }

    pub fn remove(&mut self, id: OpenedId) {
        self.all.retain(|opened| opened.id != id);
    }

    /// Gives one listing another's place in the order.
    pub fn swap(&mut self, a: OpenedId, b: OpenedId) {
        if let (Some(a), Some(b)) = (self.position(a), self.position(b)) {
            self.all.swap(a, b);
        }
    }

    fn position(&self, id: OpenedId) -> Option<usize> {
        self.all.iter().position(|opened| opened.id == id)
    }

    pub fn get(&self, id: OpenedId) -> Option<&Opened> {
        self.iter().find(|opened| opened.id == id)
    }

    pub fn get_mut(&mut self, id: OpenedId) -> Option<&mut Opened> {
        self.iter_mut().find(|opened| opened.id == id)
    }

    /// `None` if they are the same.
    pub fn get_two(&mut self, a: OpenedId, b: OpenedId) -> Option<[&mut Opened; 2]> {
        let positions = [self.position(a)?, self.position(b)?];
        self.all.get_disjoint_mut(positions).ok()
    }

    /// The one that the page knows by this key.
    pub fn find(&self, key: &ListingKey) -> Option<&Opened> {
        self.revealed().find(|opened| opened.key == *key)
    }

    pub fn find_mut(&mut self, key: &ListingKey) -> Option<&mut Opened> {
        self.get_mut(self.id_of(key)?)
    }

    pub fn id_of(&self, key: &ListingKey) -> Option<OpenedId> {
        Some(self.find(key)?.id)
    }

    /// Whether any has this key, even one that is still hidden.
    pub fn has(&self, key: &ListingKey) -> bool {
        self.iter().any(|opened| opened.key == *key)
    }

    pub fn revealed(&self) -> impl DoubleEndedIterator<Item = &Opened> {
        self.iter().filter(|opened| opened.stage() != Stage::Hidden)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Opened> {
        self.all.iter()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Opened> {
        self.all.iter_mut()
    }
}
