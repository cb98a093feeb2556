//! The store's records, over a map in place of IndexedDB.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use refsift::review::StoreError;
use refsift::review::shelf::{self, Records};

use super::*;

#[derive(Default)]
struct Memory(RefCell<BTreeMap<String, Vec<u8>>>);

impl Records for Memory {
    async fn read(&self, prefix: &str) -> Result<Vec<Vec<u8>>, StoreError> {
        let mut records = self.0.borrow().clone();
        records.retain(|key, _| key.starts_with(prefix));
        Ok(records.into_values().collect())
    }

    fn put(&self, key: &str, record: &[u8]) -> Result<(), StoreError> {
        self.0.borrow_mut().insert(key.to_owned(), record.to_vec());
        Ok(())
    }

    fn delete(&self, prefix: &str) -> Result<(), StoreError> {
        self.0
            .borrow_mut()
            .retain(|key, _| !key.starts_with(prefix));
        Ok(())
    }
}

fn now<T>(future: impl Future<Output = T>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => value,
        Poll::Pending => panic!("a map never waits"),
    }
}

impl Memory {
    fn save(&self, audit: &mut Audit) {
        let time = self.0.borrow().len() as u64;
        now(shelf::save(
            self,
            &audit.review.take_unsaved(&audit.listing, "title", time),
        ))
        .unwrap();
    }

    fn refresh(&self, audit: &mut Audit) {
        let found = now(shelf::find(self, &audit.review.wanted(&audit.listing))).unwrap();
        audit.review.absorb(&mut audit.listing, found);
    }

    fn open(&self, text: &str) -> Audit {
        let mut audit = Audit::new(text);
        self.refresh(&mut audit);
        audit
    }

    fn holds(&self, text: &str) -> bool {
        self.0
            .borrow()
            .values()
            .any(|record| String::from_utf8_lossy(record).contains(text))
    }
}

#[test]
fn a_rerun_is_the_same_stored_review_and_other_code_is_not() {
    let store = Memory::default();
    store.save(&mut Audit::marked(&plain(), "ob.."));
    let mut rerun = store.open(&edited("0:", "5:"));
    rerun.mark(1, 't');
    store.save(&mut rerun);
    assert_eq!(store.open(&plain()).marks(), "ot..");
    let mut other = store.open(&in_file("b.c", &LINES));
    other.mark(3, 'b');
    assert_eq!(other.marks(), "...b");
    store.save(&mut other);

    let stored = now(shelf::list(&store)).unwrap();
    let sizes: Vec<_> = stored
        .iter()
        .map(|review| (review.ids.len(), review.progress.reviewed()))
        .collect();
    assert_eq!(sizes, [(1, 1), (2, 2)]);
    shelf::erase(&store, &stored[1].ids).unwrap();
    store.refresh(&mut rerun);
    assert_eq!(rerun.marks(), "....");
}

#[test]
fn two_tabs_overwrite_nothing_even_through_compaction() {
    let store = Memory::default();
    let (mut left, mut right) = (
        Audit::marked(&plain(), "oo.."),
        Audit::marked(&plain(), ".bt."),
    );
    right.note(0, "From the right.");
    store.save(&mut right);
    for turn in 0..600 {
        left.mark(3, ['o', 't'][turn % 2]);
        store.save(&mut left);
    }
    assert!(store.0.borrow().len() < 300);
    for tab in [&mut left, &mut right] {
        store.refresh(tab);
        assert_eq!(
            (&*tab.marks(), tab.note_of(0)),
            ("octt", Some("From the right."))
        );
    }
}

#[test]
fn marks_not_yet_saved_survive_a_refresh() {
    let store = Memory::default();
    store.save(&mut Audit::marked(&plain(), "o..."));
    let mut audit = Audit::marked(&plain(), "...b");
    store.refresh(&mut audit);
    assert_eq!(audit.marks(), "o..b");
}

#[test]
fn code_is_stored_only_while_the_listing_is_kept() {
    let (store, mut audit) = (Memory::default(), Audit::marked(&plain(), "o..."));
    let holds_code = || ["READY", "a.c"].map(|text| store.holds(text));
    store.save(&mut audit);
    assert_eq!(holds_code(), [false; 2]);
    now(shelf::save(
        &store,
        &audit.review.keep(&audit.listing, "title", 9),
    ))
    .unwrap();
    assert_eq!(holds_code(), [true; 2]);
    now(shelf::unkeep(&store, audit.review.id(&audit.listing))).unwrap();
    assert_eq!(holds_code(), [false; 2]);
    assert_eq!(store.open(&plain()).marks(), "o...");
}

#[test]
fn a_version_1_store_opens_and_a_newer_one_is_refused() {
    let store = Memory::default();
    let records: BTreeMap<String, String> =
        serde_json::from_str(include_str!("../fixtures/review/store-1.json")).unwrap();
    for (key, record) in records {
        store.put(&key, &STANDARD.decode(record).unwrap()).unwrap();
    }
    let id = now(shelf::list(&store)).unwrap()[0].kept[0];
    let mut kept = Audit::read(&now(shelf::kept(&store, id)).unwrap().unwrap());
    store.refresh(&mut kept);
    assert_eq!(
        (kept.review.id(&kept.listing), &*kept.marks()),
        (id, "cstg")
    );
    assert_eq!(store.open(&plain()).marks(), "cbot");

    store
        .0
        .borrow_mut()
        .values_mut()
        .for_each(|record| record[0] = 2);
    assert_eq!(now(shelf::list(&store)), Err(StoreError::Newer));
}
