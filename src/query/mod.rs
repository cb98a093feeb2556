//! The grammar that the filter and the search share, and the filter itself.
//!
//! ```
//! # let listing = refsift::model::Listing::default();
//! let filter = refsift::query::Filter::new("via:qhp access:write")?;
//! for row in filter.select(&listing).rows {
//!     println!("{}", listing.rows.text(row));
//! }
//! # Ok::<(), refsift::query::QueryError>(())
//! ```

mod column;
mod context;
pub mod edit;
mod expression;
mod field;
mod filter;
mod grammar;
mod picks;
mod screening;
mod top_folder;
mod values;

pub use column::Column;
pub use context::WithContext;
pub use expression::{Expr, QueryError, Term, Value};
pub use field::{Dialect, Field, fixed_words};
pub use filter::{Filter, Offer, Selection, Sifted, rows_of};
pub use grammar::{parse, parse_opengrok_title};
pub use screening::Screening;
pub use top_folder::UnderTopFolder;
pub use values::{ANY_WRITE, NameMatcher, path_matcher};
