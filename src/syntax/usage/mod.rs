//! The third pass: what is done with a name, what holds it, and which call it is in.
//!
//! It asks a [`MacroLookup`] what a macro does, and never knows where the answer comes from.

mod chain;
mod effect;
mod known_macros;
mod links;
mod streams;
mod writers;

pub use chain::{Viewpoint, usage};
pub use effect::{Effect, Effects, MacroEffects, MacroLookup, OF_FUNCTION, effect_at, strength};
pub use known_macros::{KnownMacros, known_effects};
pub use links::{
    Holder, Lead, Neighbours, enclosing_call, holder, is_member_argument, is_offsetof, neighbours,
};
pub use writers::{changes_its_object, is_destination};
