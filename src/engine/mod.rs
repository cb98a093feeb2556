//! Owns all that is open, and turns the page's requests into replies. It has no DOM, disk or clock.
//!
//! Its host gives it each request with [`Engine::handle`], and calls [`Engine::work`] for as long as
//! that says there is more. Results are worked out only there, so a newer request overtakes an older
//! one. All I/O leaves as an [`Effect`] through the host's [`Port`], and comes back through
//! [`Engine::resume`].

// The parts, each with state of its own.
mod desk;
mod history;
mod jobs;
mod persistence;
mod port;
mod presenter;
mod scheduler;
mod shown;

// What is done with several parts at once.
mod adding;
mod answers;
mod backlog;
mod closing;
mod marker;
mod opening;
mod outcomes;
mod parts;
mod rehearsal;
mod room;
mod router;
mod showing;
mod workspace;

pub use port::{Effect, Event, Order, Port};
pub use router::Engine;
