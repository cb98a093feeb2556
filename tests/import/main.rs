//! Listings in, rows out: the samples, hard cases for each format, bad input and properties.
#![cfg(not(target_arch = "wasm32"))]

mod bad_input;
mod check;
mod described;
mod editors;
mod findings;
mod grep;
mod listings;
mod opengrok;
mod patches;
mod properties;
mod samples;
mod sarif;
mod subject;
mod tools;
mod traces;
