//! refsift sifts code cross-reference listings. Many formats come in, one table sits in the
//! middle, and small pages go out to thin views. `docs/architecture.md` has the map.
//!
//! Each module uses only those declared above it.

pub mod wording;

mod compact_sort;

pub mod crew;

pub mod model;

mod hashing;

mod compression;

mod unicode;

pub mod syntax;

pub mod query;

pub mod import;

pub mod label;

pub mod tree;

pub mod helper;

pub mod site_list;

pub mod survey;

pub mod review;

pub mod export;

pub mod document;

pub mod protocol;

pub mod views;

pub mod engine;

pub mod view_state;

pub mod page;

#[cfg(target_arch = "wasm32")]
pub mod site;

#[cfg(target_arch = "wasm32")]
mod wire;

#[cfg(target_arch = "wasm32")]
mod database;

#[cfg(target_arch = "wasm32")]
pub mod worker;

#[cfg(target_arch = "wasm32")]
pub mod ui;

#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
