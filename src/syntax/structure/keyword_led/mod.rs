//! The rules that languages share whose declarations start with a keyword: `fn`, `let`, `def`.
//!
//! Each such language walks the tokens itself, calls these for its keywords, and leaves the rest to
//! [`read_punctuation`].

mod functions;
mod items;
mod patterns;
mod punctuation;
mod records;

pub use functions::{
    FunctionHead, FunctionRules, each_parameter, read_function, read_parameters, read_signature,
};
pub use items::{item_end, starts_item};
pub use patterns::{annotation, bind, binding_start, loop_variables, read_binding};
pub use punctuation::{is_field_of_literal, read_punctuation, read_targets};
pub use records::{read_field, read_member, read_type, starts_field};
