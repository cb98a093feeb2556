//! The page. Components draw what they are given and report intent; the worker did the counting,
//! and `page` the deciding.
//!
//! Invariant: a user's text reaches the DOM only as text nodes and attribute values.

// The browser, the worker, and what components can ask of them.
mod bridge;
mod browser;
mod clipboard;
mod commands;
mod folders;
mod intake;
mod keyboard;
mod preferences;
mod saving;
mod trees;

// Components, from the leaves up.
mod pane;
mod reader;
mod results;
mod shell;
mod widgets;

mod address_bar;
mod app;

pub use app::run;
