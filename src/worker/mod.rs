//! Hosts the engine in a Web Worker: messages, time slices, file reading and storage.
//!
//! The worker has no shared memory with the page, so it can hear of a newer request only by
//! returning to its event loop. It does that every few milliseconds.

mod blob;

mod download;
mod folder;
mod heap;
mod helpers;
mod host;
mod listener;
mod pieces;
mod store;

pub use heap::Counting;
pub use listener::run;
