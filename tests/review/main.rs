//! Comparing, marking, carrying and the review file, through their public interface.
#![cfg(not(target_arch = "wasm32"))]

mod audit;
mod carrying;
mod comparing;
mod file;
mod marking;
mod merging;
mod simulation;
mod with_source;
