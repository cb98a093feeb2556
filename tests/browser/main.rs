//! Drives the built site in real Chromium and Firefox. `docs/development.md` says how to run it.

#[macro_use]
pub mod support;

mod harness;
mod offline;
