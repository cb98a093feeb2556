//! IndexedDB as plain records: text keys, values and transactions.

use js_sys::{Array, Promise, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    DomException, IdbDatabase, IdbFactory, IdbKeyRange, IdbObjectStore, IdbRequest, IdbTransaction,
    IdbTransactionMode,
};

use crate::review::store::{Records, StoreError};

/// Raised with the records' own, so that an older refsift in another tab stops writing.
const VERSION: u32 = 2;
const RECORDS: &str = "records";

type Result<T = ()> = std::result::Result<T, StoreError>;

fn problem(error: JsValue) -> StoreError {
    match error.dyn_ref().map(DomException::name).as_deref() {
        Some("QuotaExceededError") => StoreError::Full,
        Some("VersionError") => StoreError::Newer,
        name => StoreError::Refused(name.unwrap_or("no reason given").to_owned()),
    }
}

async fn outcome(request: &IdbRequest) -> Result<JsValue> {
    let settled = Promise::new(&mut |settle, _| {
        request.set_onsuccess(Some(&settle));
        request.set_onerror(Some(&settle));
    });
    JsFuture::from(settled).await.map_err(problem)?;
    match request.error().map_err(problem)? {
        Some(error) => Err(problem(error.into())),
        None => request.result().map_err(problem),
    }
}

pub struct Database {
    connection: IdbDatabase,
    _on_version_change: Closure<dyn Fn()>,
}

impl Database {
    pub async fn open(name: &str) -> Result<Self> {
        let factory = Reflect::get(&js_sys::global(), &"indexedDB".into()).map_err(problem)?;
        let factory: IdbFactory = factory.dyn_into().map_err(problem)?;
        let request = factory.open_with_u32(name, VERSION).map_err(problem)?;
        let upgrading = request.clone();
        let create = Closure::<dyn Fn()>::new(move || {
            // A failure here shows as the failure of the first transaction.
            let connection = upgrading
                .result()
                .map(JsValue::unchecked_into::<IdbDatabase>);
            if let Ok(connection) = connection
                && !connection.object_store_names().contains(RECORDS)
            {
                let _ = connection.create_object_store(RECORDS);
            }
        });
        request.set_onupgradeneeded(Some(create.as_ref().unchecked_ref()));
        let connection: IdbDatabase = outcome(&request).await?.unchecked_into();
        // An open connection would hold up a newer refsift in another tab for ever.
        let closing = connection.clone();
        let close = Closure::<dyn Fn()>::new(move || closing.close());
        connection.set_onversionchange(Some(close.as_ref().unchecked_ref()));
        Ok(Self {
            connection,
            _on_version_change: close,
        })
    }

    /// Any task may write, since the first one migrates an older store.
    pub fn begin(&self) -> Result<Transaction> {
        let inner = self
            .connection
            .transaction_with_str_and_mode(RECORDS, IdbTransactionMode::Readwrite)
            .map_err(|_| StoreError::Closed)?;
        let ended = Promise::new(&mut |end, _| {
            inner.set_oncomplete(Some(&end));
            inner.set_onabort(Some(&end));
        });
        let records = inner.object_store(RECORDS).map_err(problem)?;
        Ok(Transaction {
            inner,
            records,
            ended,
        })
    }
}

/// A transaction commits by itself as soon as anything but its own reads is awaited.
pub struct Transaction {
    inner: IdbTransaction,
    records: IdbObjectStore,
    ended: Promise,
}

impl Transaction {
    /// Of the keys that start with `prefix`, in their order.
    pub async fn values(&self, prefix: &str) -> Result<Array> {
        let request = self
            .records
            .get_all_with_key(&starting_with(prefix)?.into());
        Ok(outcome(&request.map_err(problem)?).await?.unchecked_into())
    }

    pub fn put_value(&self, key: &str, value: &JsValue) -> Result {
        self.records
            .put_with_key(value, &key.into())
            .map(drop)
            .map_err(problem)
    }

    /// Removes the record of one key, or all.
    pub fn remove(&self, key: Option<&str>) -> Result {
        key.map_or_else(
            || self.records.clear(),
            |key| self.records.delete(&key.into()),
        )
        .map(drop)
        .map_err(problem)
    }

    /// Waits until all is written or, if the work failed, until nothing is.
    pub async fn end<T>(self, work: Result<T>) -> Result<T> {
        if work.is_err() {
            // This fails only if the browser has aborted it already.
            let _ = self.inner.abort();
        }
        let event = JsFuture::from(self.ended).await.map_err(problem)?;
        let is_complete = event.unchecked_into::<web_sys::Event>().type_() == "complete";
        match self.inner.error() {
            Some(error) => Err(problem(error.into())),
            None if is_complete => work,
            None => work.and(Err(problem(JsValue::NULL))),
        }
    }
}

/// It stays open for as long as a transaction does.
impl Drop for Database {
    fn drop(&mut self) {
        self.connection.set_onversionchange(None);
        self.connection.close();
    }
}

fn starting_with(prefix: &str) -> Result<IdbKeyRange> {
    IdbKeyRange::bound(&prefix.into(), &format!("{prefix}\u{ffff}").into()).map_err(problem)
}

impl Records for Transaction {
    async fn read(&self, prefix: &str) -> Result<Vec<Vec<u8>>> {
        let records = self.values(prefix).await?;
        let bytes = |record: JsValue| {
            record
                .dyn_ref()
                .map(Uint8Array::to_vec)
                .ok_or(StoreError::Damaged)
        };
        records.iter().map(bytes).collect()
    }

    fn put(&self, key: &str, record: &[u8]) -> Result {
        self.put_value(key, &Uint8Array::from(record))
    }

    fn delete(&self, prefix: &str) -> Result {
        let keys = starting_with(prefix)?;
        self.records.delete(&keys).map(drop).map_err(problem)
    }
}
