//! Runs the engine's storage tasks in IndexedDB, and hears of other tabs' changes.

use std::cell::RefCell;

use gloo::events::EventListener;
use wasm_bindgen::JsValue;
use web_sys::BroadcastChannel;

use crate::database::Database;
use crate::review::store::{Outcome, StoreError, Task};

pub struct Store {
    name: String,
    /// Absent before the first task, during each, and after the browser has closed it.
    database: RefCell<Option<Database>>,
    other_tabs: Option<(BroadcastChannel, EventListener)>,
}

impl Store {
    /// `on_change` runs when another tab has changed the store.
    pub fn new(name: &str, on_change: impl Fn() + 'static) -> Self {
        let other_tabs = BroadcastChannel::new(name).ok().map(|channel| {
            let listener = EventListener::new(&channel, "message", move |_| on_change());
            (channel, listener)
        });
        Self {
            name: name.to_owned(),
            database: RefCell::default(),
            other_tabs,
        }
    }

    /// Takes one task at a time.
    pub async fn run(&self, task: Task) -> Result<Outcome, StoreError> {
        let database = match self.database.take() {
            Some(database) => database,
            None => Database::open(&self.name).await?,
        };
        let records = database.begin()?;
        self.database.replace(Some(database));
        let work = task.run(&records).await;
        let outcome = records.end(work).await?;
        if let Some((channel, _)) = self.other_tabs.as_ref().filter(|_| task.changes_store()) {
            // A tab that misses this still loses nothing, and catches up with the next.
            let _ = channel.post_message(&JsValue::NULL);
        }
        Ok(outcome)
    }
}
