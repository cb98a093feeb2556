//! Owners, targets, searches by meaning and calls through tables, from source to rows.
#![cfg(not(target_arch = "wasm32"))]

mod calls;
mod checks;
mod classes;
mod navigation;
mod owners;
mod properties;
mod searches;
#[allow(dead_code, reason = "the tests of trees use the rest")]
#[path = "../tree/support.rs"]
mod support;
mod targets;
