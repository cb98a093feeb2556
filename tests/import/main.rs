//! Listings in, rows out: the samples, hard cases for each format, bad input and properties.
#![cfg(not(target_arch = "wasm32"))]

mod bad_input;
mod check;
mod editors;
mod grep;
mod opengrok;
mod properties;
mod samples;
mod subject;
mod tools;
