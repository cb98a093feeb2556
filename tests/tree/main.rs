//! Source trees through their public interface.
#![cfg(not(target_arch = "wasm32"))]

mod archives;
mod attach;
mod checkouts;
mod command;
mod load;
mod misread;
mod navigate;
mod published;
mod revision;
mod search;
mod support;
mod waiting;
