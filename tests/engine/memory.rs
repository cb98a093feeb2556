//! A browser's storage and clock, shared by its tabs: a map in place of IndexedDB.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::pin::pin;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::task::{Context, Poll, Waker};

use refsift::review::store::{Outcome, Records, StoreError, Task};

#[derive(Clone, Default)]
pub struct Memory(Rc<Shared>);

#[derive(Default)]
struct Shared {
    records: RefCell<BTreeMap<String, Vec<u8>>>,
    changes: Cell<u32>,
    milliseconds: Cell<f64>,
    /// What the next tasks fail with, the last first.
    failures: RefCell<Vec<StoreError>>,
}

impl Records for Memory {
    async fn read(&self, prefix: &str) -> Result<Vec<Vec<u8>>, StoreError> {
        let records = self.0.records.borrow();
        let found = records.iter().filter(|(key, _)| key.starts_with(prefix));
        Ok(found.map(|(_, record)| record.clone()).collect())
    }

    fn put(&self, key: &str, record: &[u8]) -> Result<(), StoreError> {
        self.0
            .records
            .borrow_mut()
            .insert(key.to_owned(), record.to_vec());
        Ok(())
    }

    fn delete(&self, prefix: &str) -> Result<(), StoreError> {
        self.0
            .records
            .borrow_mut()
            .retain(|key, _| !key.starts_with(prefix));
        Ok(())
    }
}

impl Memory {
    /// As one transaction.
    pub fn run(&self, task: &Task) -> Result<Outcome, StoreError> {
        if let Some(failure) = self.0.failures.borrow_mut().pop() {
            return Err(failure);
        }
        let before = self.records();
        let Poll::Ready(outcome) =
            pin!(task.run(self)).poll(&mut Context::from_waker(Waker::noop()))
        else {
            panic!("a map never waits");
        };
        match outcome {
            Ok(_) => self
                .0
                .changes
                .set(self.changes() + u32::from(task.changes_store())),
            Err(_) => _ = self.0.records.replace(before),
        }
        outcome
    }

    pub fn records(&self) -> BTreeMap<String, Vec<u8>> {
        self.0.records.borrow().clone()
    }

    pub fn holds(&self, text: &str) -> bool {
        self.records()
            .values()
            .any(|record| String::from_utf8_lossy(record).contains(text))
    }

    pub fn fail(&self, failure: StoreError, times: usize) {
        self.0.failures.replace(vec![failure; times]);
    }

    pub fn changes(&self) -> u32 {
        self.0.changes.get()
    }

    /// Advances the clock, which starts in January 2027, and reads it.
    pub fn tick(&self, milliseconds: f64) -> f64 {
        self.0
            .milliseconds
            .set(self.0.milliseconds.get() + milliseconds);
        1.8e12 + self.0.milliseconds.get()
    }

    pub fn fresh_seed(&self) -> u64 {
        static LAST: AtomicU64 = AtomicU64::new(1);
        LAST.fetch_add(1, Ordering::Relaxed)
    }
}
