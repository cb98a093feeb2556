//! Source trees through their public interface.
#![cfg(not(target_arch = "wasm32"))]

mod load;
mod support;
