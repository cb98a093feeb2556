//! Drives the built site in real Chromium and Firefox. `docs/development.md` says how to run it.

#[macro_use]
pub mod support;
#[path = "../tree/support.rs"]
pub mod trees;

mod accessibility;
mod audit;
mod carrying;
mod download;
mod export;
mod findings;
mod folders;
mod harness;
mod keys;
#[allow(dead_code, reason = "the packager uses the rest")]
#[path = "../../src/packager/linear_tables.rs"]
mod linear_tables;
mod marking;
mod merging;
mod offline;
mod opening;
mod places;
mod provenance;
mod published;
mod reader;
mod returning;
mod scale;
mod source;
mod storage;
mod types;
mod viewing;
mod views;
mod webkit;
