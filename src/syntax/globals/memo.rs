//! Remembers what any thread has worked out.

use std::hash::Hash;
use std::sync::{PoisonError, RwLock};

use foldhash::HashMap;

#[derive(Debug)]
pub struct Memo<Key, Value>(RwLock<HashMap<Key, Value>>);

impl<Key, Value> Default for Memo<Key, Value> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<Key: Hash + Eq, Value: Clone> Memo<Key, Value> {
    /// What `make` gives, which is called only if that is not known yet. It may ask for other keys.
    pub fn get(&self, key: Key, make: impl FnOnce() -> Value) -> Value {
        let known = self
            .0
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&key)
            .cloned();
        known.unwrap_or_else(|| {
            let value = make();
            self.0
                .write()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(key, value.clone());
            value
        })
    }
}
