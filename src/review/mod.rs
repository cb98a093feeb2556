//! Marks, and how the rows of one listing correspond to those of another.
//!
//! Invariants: `ok` shows only on the text that was reviewed, and when in doubt a mark is stale;
//! opening, narrowing or merging never drops a mark; what is stored holds no code unless kept.
//!
//! Keep one [`Review`] beside each complete listing. It costs nothing until it is used.
//!
//! ```
//! use refsift::model::{Change, Mark, RowId, Verdict};
//! use refsift::review::{self, Review};
//! # let open = |text: &'static str| {
//! #     let mut listing = refsift::import::read(Box::new(text.as_bytes()), Default::default()).unwrap();
//! #     refsift::label::label_all(&mut listing);
//! #     listing
//! # };
//!
//! let mut old = open("a.c:1:ep = get();\na.c:5:put(ep, 0);\n");
//! let mut review = Review::default();
//! review.set_verdict(&mut old, &[RowId(0), RowId(1)], Some(Verdict::Ok));
//! review.set_note(&mut old, &[RowId(1)], "Balanced.");
//!
//! let mut bytes = Vec::new();
//! review::write_file(&old, &review, &mut bytes);
//! assert!(review::is_review_file(&bytes));
//! let (_, saved) = review::read_file(&bytes)?;
//!
//! let mut new = open("a.c:3:ep = get();\na.c:7:put(ep, 1);\n");
//! let mut review = Review::default();
//! assert!(review.is_same_audit(&new, &saved));
//! review.merge(&mut new, &saved);
//! assert_eq!([new.marks.get(RowId(0)), new.marks.get(RowId(1))], [Mark::Ok, Mark::Stale]);
//!
//! let comparison = review::compare(&old, &new)?;
//! assert_eq!(comparison.changes.unwrap().kinds, [Change::Same, Change::Changed]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Call |
//! |---|---|
//! | Mark | [`Review::set_verdict`], [`Review::set_note`], [`Review::undo`], [`Review::redo`] |
//! | Show a row's mark | `listing.marks`, and [`Review::opinions`] for a stale mark or a conflict |
//! | Show progress | [`Progress::of`] |
//! | List gone marks | [`Review::gone_count`], [`Review::gone`], [`Review::remove_gone`]; [`Review::recall`] with each other open listing adds their text |
//! | Open a review file | [`read_file`]; then [`Review::merge`] it into an open listing for which [`Review::is_same_audit`], or else show it with its own review |
//! | Show an edit | [`changed_words`] |
//! | Save and find marks | The `store` module, which has the sequence |

mod compare;
mod diff;
mod edit;
mod entry;
mod file;
mod file_rows;
mod gone;
mod identity;
mod layer;
mod marking;
mod matching;
pub mod shelf;
mod sketch;
mod stored;
mod words;

pub use compare::{TooLarge, compare};
pub use entry::Opinion;
pub use file::{FileError, is_review_file, read_file, write_file};
pub use gone::GoneMark;
pub use marking::{Progress, Review};
pub use shelf::{StoreError, StoredReview};
pub use sketch::ListingId;
pub use stored::{Found, Import, Unsaved, Wanted};
pub use words::{WordEdit, changed_words};
