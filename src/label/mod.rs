//! Finds the hits in an imported listing's rows, and labels them from the rows' own text.
//!
//! Rows with consecutive numbers are read together, since a statement often spans several.
//! Invariant: the labels do not depend on how the rows arrived, or on who labelled them.

mod chosen;
mod handover;
mod labeller;
mod reader;
mod stretch;

pub use chosen::chosen_subject;
pub use handover::LabellingHelper;
pub use labeller::{Arrival, Labeller, label_all};
