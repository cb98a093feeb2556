//! Writes chosen rows of a listing in each output format, for the page and the command line alike.
//!
//! Output is UTF-8 with line feeds. A row's text stays text in every format.
//!
//! ```
//! use refsift::export::{Export, Format};
//! use refsift::model::{Listing, Row};
//!
//! let mut listing = Listing::default();
//! let row = listing.rows.push(Row { path: Some("a.c"), line: Some(7), text: "ep = 0;", ..Row::default() });
//! listing.hits.end_row();
//!
//! let rows = [row];
//! let export = Export::new(Format::Text, &listing, &rows);
//! let mut bytes = Vec::new();
//! // Or `export.write_to(&mut file)`. An `Export` holds no state, so the worker can yield between
//! // parts and make a new one for the next.
//! for part in 0..export.part_count() {
//!     export.write_part(part, &mut bytes);
//! }
//! assert_eq!(bytes, b"a.c:7:ep = 0;\n");
//! ```
//!
//! [`LinkTemplate`] links a row to an editor or a code host, and [`share`] packs a listing into a link.

mod contents;
mod csv;
mod job;
mod jsonl;
mod link;
mod markdown;
mod markup;
mod opengrok;
mod parts;
mod plain;
mod quickfix;
mod sarif;
pub mod share;
mod text;

pub use contents::Contents;
use job::Part;
pub use job::{Export, Format};
pub use link::{LinkError, LinkTemplate};
pub use plain::harmless;

use crate::import::UNKNOWN_PATH;
