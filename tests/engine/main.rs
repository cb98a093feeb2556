//! Drives the engine as its worker does, and reads what the page would be sent.
#![cfg(not(target_arch = "wasm32"))]

mod adding;
mod attaching;
mod audits;
mod counts;
mod crashes;
mod filter;
mod heap;
mod helping;
mod host;
mod intake;
mod long_work;
mod memory;
mod opening;
mod provenance;
mod published;
mod questions;
mod reading;
mod returning;
mod reviewer;
mod reviewing;
mod room;
mod storage;
mod tab;
mod two_trees;
mod views;
