//! How reviews lie in a key-value store. Each [`Task`] is meant to run in one transaction.
//!
//! | Key | Record |
//! |---|---|
//! | `summary/ID` | What one version of a listing is, its progress and its sizes |
//! | `sketch/ID` | The hashes of its lines, paths and passages |
//! | `added/ID` | How many of those lines were added from the source, if any were |
//! | `log/ID/N` | Amendments to its ledger. Tabs only append, so neither overwrites the other |
//! | `code/ID` | Its review file without marks, only if the user keeps it |
//!
//! A record is a version byte and then postcard.

mod migration;
mod records;
mod summary;
mod tasks;

pub use records::{Records, StoreError};
pub use summary::{Caption, Joins, StoredVersion, Summary, Unsaved, Wanted};
pub use tasks::{Outcome, Task};
