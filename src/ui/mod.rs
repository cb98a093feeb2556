//! The page. Components draw what they are given and report intent; the worker did the counting.
//!
//! Invariant: a user's text reaches the DOM only as text nodes and attribute values.

// The browser, the worker, and what components can ask of them.
mod action;
mod bridge;
mod browser;
mod first_screen;
mod intake;
mod library;
mod preferences;
mod saving;
mod state;

// Components, from the leaves up.
mod pane;
mod results;
mod shell;
mod widgets;

// The one place that changes the state.
mod app;

pub fn run() {
    std::panic::set_hook(Box::new(|panic| {
        browser::show_last_words(&panic.to_string())
    }));
    yew::Renderer::<app::App>::new().render();
}
