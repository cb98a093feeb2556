//! Saves reviews in IndexedDB, from the worker, and hears of other tabs' changes.
//!
//! Invariant: a change that was given to [`Store::save`] is stored, or waits in order for the next
//! save. No call holds a borrow of its caller's across an await.
//!
//! ```ignore
//! let store = Store::new(&database_name, move || { /* find again for each open listing */ });
//!
//! // When a listing is complete, a review file is opened, or the callback runs:
//! let found = store.find(|| Some(engine.borrow().review.wanted(&listing))).await?;
//! review.absorb(&mut listing, found); // With no await between these two.
//!
//! // After every call that changes a review, and after `read_file`:
//! let saving = store.save(review.take_unsaved(&listing, &title, now));
//! if let Err(error) = saving.await { /* show it, and offer the review file */ }
//! // The callback runs for other tabs only, so find again for this tab's other listings.
//!
//! // To keep a listing with its code, and to bring it back after a reload:
//! store.save(review.keep(&listing, &title, now)).await?;
//! for stored in store.list().await? {
//!     if let Some(&id) = stored.kept.first() && let Some(file) = store.kept(id).await? {
//!         let (listing, review) = review::read_file(&file)?; // Then find its marks, as above.
//!     } // Otherwise name it, with `stored.progress`, and ask for it to be reopened.
//! }
//! ```
//!
//! After [`Store::erase`] or [`Store::erase_all`], find again: the marks then leave open listings.

mod database;

use std::cell::RefCell;
use std::rc::Rc;

use futures_util::lock::Mutex;
use gloo::events::EventListener;
use wasm_bindgen::JsValue;
use web_sys::BroadcastChannel;
use web_sys::IdbTransactionMode::{self, Readonly, Readwrite};

use crate::review::shelf::{self, Records};
use crate::review::{Found, ListingId, StoreError, StoredReview, Unsaved, Wanted};
use database::{Database, Transaction};

type Result<T = ()> = std::result::Result<T, StoreError>;

/// Clones share one connection and one queue.
#[derive(Clone)]
pub struct Store(Rc<Shared>);

struct Shared {
    name: String,
    /// Locked for each transaction, so that the queue and the database never both hold a change.
    /// It is never reopened: storage that was cleared meanwhile would read as having no marks.
    database: Mutex<Option<Database>>,
    queue: RefCell<Vec<Rc<Unsaved>>>,
    other_tabs: Option<(BroadcastChannel, EventListener)>,
}

impl Store {
    /// `on_change` runs when another tab has changed the store.
    pub fn new(name: &str, on_change: impl Fn() + 'static) -> Self {
        let other_tabs = BroadcastChannel::new(name).ok().map(|channel| {
            let listener = EventListener::new(&channel, "message", move |_| on_change());
            (channel, listener)
        });
        Self(Rc::new(Shared {
            name: name.to_owned(),
            database: Mutex::new(None),
            queue: RefCell::default(),
            other_tabs,
        }))
    }

    /// Queues the changes at once. The future writes them, after any that failed before.
    pub fn save(&self, unsaved: Unsaved) -> impl Future<Output = Result> + use<> {
        if !unsaved.is_empty() {
            self.0.queue.borrow_mut().push(Rc::new(unsaved));
        }
        let store = self.clone();
        async move {
            let mut database = store.0.database.lock().await;
            let waiting = store.0.queue.borrow().clone();
            if waiting.is_empty() {
                return Ok(());
            }
            let records = store.begin(&mut database, Readwrite).await?;
            let mut work = Ok(());
            for unsaved in &waiting {
                if work.is_ok() {
                    work = shelf::save(&records, unsaved).await;
                }
            }
            store.commit(records, work).await?;
            store.0.queue.borrow_mut().drain(..waiting.len());
            Ok(())
        }
    }

    /// `wanted` is called when the store is ready, and gives none if the listing has been closed.
    ///
    /// Where storage is refused from the start, this finds the changes made in this tab.
    pub async fn find(&self, wanted: impl FnOnce() -> Option<Wanted>) -> Result<Found> {
        let mut database = self.0.database.lock().await;
        let records = self.begin(&mut database, Readonly).await;
        let mut found = match (records, wanted()) {
            (Ok(records), Some(wanted)) => shelf::find(&records, &wanted).await?,
            (Err(StoreError::Refused(_)), _) if database.is_none() => Found::default(),
            (records, _) => records.map(|_| Found::default())?,
        };
        for unsaved in self.0.queue.borrow().iter() {
            found.add(unsaved);
        }
        Ok(found)
    }

    /// The latest first.
    pub async fn list(&self) -> Result<Vec<StoredReview>> {
        let mut database = self.0.database.lock().await;
        shelf::list(&self.begin(&mut database, Readonly).await?).await
    }

    /// The review file of a kept listing. It has no marks: `find` has them.
    pub async fn kept(&self, id: ListingId) -> Result<Option<Vec<u8>>> {
        let mut database = self.0.database.lock().await;
        shelf::kept(&self.begin(&mut database, Readonly).await?, id).await
    }

    /// Erases a listing's code and leaves its marks.
    pub async fn unkeep(&self, id: ListingId) -> Result {
        let mut database = self.0.database.lock().await;
        self.revise_queue(|unsaved| unsaved.forget_code(id));
        let records = self.begin(&mut database, Readwrite).await?;
        let work = shelf::unkeep(&records, id).await;
        self.commit(records, work).await
    }

    /// Takes the `ids` of a [`StoredReview`].
    pub async fn erase(&self, ids: &[ListingId]) -> Result {
        let mut database = self.0.database.lock().await;
        let records = self.begin(&mut database, Readwrite).await?;
        let work = shelf::erase(&records, ids);
        self.commit(records, work).await?;
        self.revise_queue(|unsaved| unsaved.forget(ids));
        Ok(())
    }

    pub async fn erase_all(&self) -> Result {
        let mut database = self.0.database.lock().await;
        let records = self.begin(&mut database, Readwrite).await?;
        let work = records.delete("");
        self.commit(records, work).await?;
        self.0.queue.borrow_mut().clear();
        Ok(())
    }

    fn revise_queue(&self, revise: impl Fn(&mut Unsaved)) {
        let mut queue = self.0.queue.borrow_mut();
        queue.iter_mut().map(Rc::make_mut).for_each(revise);
        queue.retain(|unsaved| !unsaved.is_empty());
    }

    async fn begin(
        &self,
        database: &mut Option<Database>,
        mode: IdbTransactionMode,
    ) -> Result<Transaction> {
        match database {
            Some(database) => database.begin(mode),
            None => database
                .insert(Database::open(&self.0.name).await?)
                .begin(mode),
        }
    }

    async fn commit(&self, records: Transaction, work: Result) -> Result {
        records.end(work).await?;
        if let Some((channel, _)) = &self.0.other_tabs {
            // A tab that misses this still loses nothing, and catches up with the next.
            let _ = channel.post_message(&JsValue::NULL);
        }
        Ok(())
    }
}
