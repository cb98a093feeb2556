//! The page's state, and the one function that changes it. No browser.
//!
//! [`update`] takes an [`Action`] and gives the [`Effect`]s that `ui` is to carry out, so all that
//! the page decides can be tested natively.

mod action;
mod effect;
mod library;
mod places;
mod preferences;
mod state;
mod suspects;

mod address;
mod examples;
mod opening;
mod pasting;
mod problems;
mod pulse;
mod recovery;
mod replies;
mod returning;
mod reviewing;
mod searching;
mod sorting;
mod update;

pub use action::{
    Action, Dialog, FileHandle, Folder, Intake, RememberedTree, Report, Saving, Seed, Start,
};
pub use effect::{Effect, Parcel, Target};
pub use examples::{EXAMPLES, Example, SAMPLE_TREE};
pub use pasting::Pasting;
pub use places::{Columns, Inquiry, Navigation, Shift};
pub use preferences::{Preferences, Theme};
pub use sorting::{needs_identifying, sort};
pub use state::{ClosedSeed, State};
pub use update::update;
