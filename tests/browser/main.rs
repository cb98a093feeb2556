//! Drives the built site in real Chromium and Firefox. `docs/development.md` says how to run it.

#[macro_use]
pub mod support;
#[path = "../tree/support.rs"]
pub mod trees;

mod accessibility;
mod export;
mod harness;
mod offline;
mod opening;
mod review;
mod scale;
mod source;
mod storage;
mod viewing;
mod views;
