//! Reads listings of any known format into the one row table.
//!
//! Invariant: every non-blank line becomes a row, known framing or a skipped line; none vanishes.
//! The format is decided once, from the head of the text, so how the input arrives never matters.
//!
//! ```
//! use refsift::import::{self, Options};
//!
//! let text = "a.c:3:\tslot = 0;\nb.c:9:\treturn slot;\n";
//! let listing = import::read(Box::new(text.as_bytes()), Options::default()).unwrap();
//! assert_eq!(listing.rows.len(), 2);
//! assert_eq!(listing.subject.name().unwrap(), "slot");
//! ```
//!
//! [`Importer`] does the same in short steps. Both fill `rows`, `provenance` and `subject`, and
//! leave `hits` to the labeller. [`decoded`] is the way from bytes to text on its own.

mod colour;
mod decode;
mod detect;
mod error;
mod feed;
mod findings;
mod format;
mod grep;
mod heading;
mod held;
mod importer;
mod json;
mod language;
mod line;
mod log_prefix;
mod notices;
mod opengrok;
mod parser;
mod patch;
mod sarif;
mod scan;
mod sink;
mod splitter;
mod subject;
mod tools;
mod trace;

pub use decode::{Decoded, decoded};
pub use error::ImportError;
pub use feed::Step;
pub use format::Format;
pub use importer::{Importer, Options, read};
pub use scan::UNKNOWN_PATH;
