//! Reads grep, git grep and ripgrep: `path:9:text` and its relatives.
//!
//! No rule on one line is always right, as paths hold colons and `-2-`. So the layout is decided
//! for the whole listing, and a line that reads two ways waits for its neighbours to decide.

mod headed;
mod layout;
mod message;
mod path;
mod prefixed;
mod row;
mod unnumbered;

pub use layout::{has_columns, numbered};
pub use message::read_tool_message;
pub use path::unquote;
pub use unnumbered::{Unnumbered, lacks_numbers};
