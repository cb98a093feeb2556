//! The second pass: says what each bracket holds, and tags each name that is declared.
//!
//! There are two families of rules, and a language picks from one. They look ahead at their own
//! depth only, so nothing recurses. They know no macro's definition.

mod brackets;
pub mod c_family;
mod generics;
pub mod keyword_led;

pub use brackets::{callee, is_cast, named_cast, read_namespace};
pub use generics::pair_angles;
