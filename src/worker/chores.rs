//! Does the engine's chores in IndexedDB. The store takes them in the order that they start.

use std::rc::Rc;

use super::host::Host;
use crate::engine::{Chore, Done};
use crate::review::{StoreError, StoredReview};
use crate::store::Store;

pub fn connect(host: &Rc<Host>, name: &str) {
    let told = host.clone();
    host.store
        .get_or_init(|| Store::new(name, move || told.change(|engine| engine.storage_changed())));
}

pub fn start(host: &Rc<Host>, chores: Vec<Chore>) {
    let Some(store) = host.store.get() else {
        return;
    };
    for chore in chores {
        let (host, store) = (host.clone(), store.clone());
        match chore {
            Chore::Start => spawn(host.clone(), Done::Start, async move {
                reopen_kept(&host, &store).await
            }),
            // The store queues it now, before anything that is waiting can read the store.
            Chore::Save(unsaved) => spawn(host, Done::Save, store.save(unsaved)),
            Chore::Unkeep(id) => spawn(host, Done::Other, async move { store.unkeep(id).await }),
            Chore::Erase(ids) => spawn(host, Done::Other, async move { store.erase(&ids).await }),
            Chore::EraseAll => spawn(host, Done::Other, async move { store.erase_all().await }),
            Chore::List => spawn(host, Done::Other, async { Ok(()) }),
            Chore::Find(id) => wasm_bindgen_futures::spawn_local(async move {
                let found = store.find(|| host.engine.borrow_mut().wanted(id)).await;
                host.change(|engine| engine.absorb(id, found));
            }),
        }
    }
}

fn spawn(host: Rc<Host>, done: Done, work: impl Future<Output = Result<(), StoreError>> + 'static) {
    wasm_bindgen_futures::spawn_local(async move {
        let outcome = work.await;
        let reviews = list(&host).await;
        host.change(|engine| engine.stored(done, outcome, reviews));
    });
}

async fn list(host: &Host) -> Option<Vec<StoredReview>> {
    host.store.get()?.list().await.ok()
}

async fn reopen_kept(host: &Rc<Host>, store: &Store) -> Result<(), StoreError> {
    for stored in store.list().await? {
        if let Some(&id) = stored.kept.first()
            && let Some(file) = store.kept(id).await?
        {
            host.change(|engine| engine.reopen_kept(&stored, &file));
        }
    }
    Ok(())
}
