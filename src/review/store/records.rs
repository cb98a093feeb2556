//! Keys, and records as bytes.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::review::sketch::VersionId;

pub const VERSION: u8 = 2;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum StoreError {
    #[error(
        "This browser refuses storage ({0}), so marks last only as long as this tab. \
         Save the review file."
    )]
    Refused(String),
    #[error(
        "This browser's storage is full, so the latest changes are not saved. \
         Save the review file, or erase stored reviews."
    )]
    Full,
    #[error(
        "A newer refsift wrote this browser's storage, which was left as it is. \
         Save the review file, then reload to update."
    )]
    Newer,
    #[error(
        "This browser's storage holds a damaged review. \
         Save the review file, then erase the stored reviews."
    )]
    Damaged,
    /// The next task finds it open again, but perhaps empty.
    #[error("The browser closed its storage, so the latest changes are not saved yet.")]
    Closed,
}

pub type Result<T = ()> = std::result::Result<T, StoreError>;

/// A transaction over records with text keys. It sees its own writes.
pub trait Records {
    /// The records whose keys start with `prefix`, in order of key.
    fn read(&self, prefix: &str) -> impl Future<Output = Result<Vec<Vec<u8>>>>;
    fn put(&self, key: &str, record: &[u8]) -> Result;
    fn delete(&self, prefix: &str) -> Result;
}

pub fn key(kind: &str, id: VersionId) -> String {
    format!("{kind}/{:016x}", id.0)
}

/// Gives the record's size.
pub fn put(records: &impl Records, key: &str, value: &impl Serialize) -> Result<u64> {
    let record = postcard::to_extend(value, vec![VERSION]).map_err(|_| StoreError::Damaged)?;
    records.put(key, &record)?;
    Ok(record.len() as u64)
}

pub fn put_code(records: &impl Records, id: VersionId, code: &[u8]) -> Result<u64> {
    records.put(&key("code", id), &[&[VERSION], code].concat())?;
    Ok(code.len() as u64)
}

/// What follows a record's version byte, which must be `version`.
pub fn contents(record: &[u8], version: u8) -> Result<&[u8]> {
    match record.split_first() {
        Some((&own, contents)) if own == version => Ok(contents),
        Some((&own, _)) if own > VERSION => Err(StoreError::Newer),
        _ => Err(StoreError::Damaged),
    }
}

pub fn decode<T: DeserializeOwned>(record: &[u8], version: u8) -> Result<T> {
    postcard::from_bytes(contents(record, version)?).map_err(|_| StoreError::Damaged)
}

pub async fn read<T: DeserializeOwned>(
    records: &impl Records,
    prefix: &str,
    version: u8,
) -> Result<Vec<T>> {
    let all = records.read(prefix).await?;
    all.iter().map(|record| decode(record, version)).collect()
}

pub fn erase(records: &impl Records, id: VersionId) -> Result {
    for kind in ["summary", "sketch", "added", "log", "code"] {
        records.delete(&key(kind, id))?;
    }
    Ok(())
}
