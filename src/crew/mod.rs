//! Shares long work with helpers, which are workers or threads that have no memory in common with it.
//!
//! Invariant: no result depends on how many helpers there are, or on whether they answer. Work is cut
//! into parts that are finished in order, and a part that has not come back by its turn is done on the spot.

mod relay;
mod roster;

pub use relay::Relay;
pub use roster::{Briefing, Craft, Crew, Envelope, Ticket};
