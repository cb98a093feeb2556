//! Marks, and how the rows of one listing correspond to those of another.
//!
//! Invariants: a verdict is a fact that never changes, and what a row shows is derived from the
//! facts about its line; a verdict counts only where the code is the same; each version of a
//! listing has facts of its own, copied from others and never moved; what is stored holds no code
//! unless the user keeps it.
//!
//! Keep one [`Review`] beside each complete listing. It costs nothing until it is used.
//!
//! ```
//! use refsift::model::{Change, Mark, RowId, Verdict};
//! use refsift::review::{self, Review, Signature};
//! # let open = |text: &'static str| {
//! #     let reader = Box::new(text.as_bytes());
//! #     let mut listing = refsift::import::read(reader, Default::default()).unwrap();
//! #     refsift::label::label_all(&mut listing);
//! #     listing
//! # };
//!
//! let mut old = open("a.c:1:ep = get();\na.c:5:put(ep, 0);\na.c:6:return ep;\n");
//! let mut review = Review::default();
//! let signature = Signature { author: Some("Ann".into()), time: 1_800_000_000, nonce: 7 };
//! review.set_verdict(&mut old, &[RowId(0), RowId(1)], Some(Verdict::Ok), &signature);
//!
//! let mut bytes = Vec::new();
//! review::write_file(&old, &review, &mut bytes);
//! let (old, mut saved) = review::read_file(&bytes)?;
//!
//! let mut new = open("a.c:3:ep = get();\na.c:7:put(ep, 1);\na.c:8:return ep;\n");
//! let mut review = Review::default();
//! let merge = review.plan_merge(&new, &mut saved, &old).expect("they are related");
//! review.merge(&mut new, merge);
//! assert_eq!([new.marks.get(RowId(0)), new.marks.get(RowId(1))], [Mark::Ok, Mark::Stale]);
//!
//! let comparison = review::compare(&old, &new)?;
//! assert_eq!(comparison.changes.unwrap().kinds, [Change::Same, Change::Changed, Change::Same]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// A listing as hashes, and which line of one is which line of another.
mod compare;
mod diff;
mod line;
mod matching;
mod passage_diff;
mod sketch;
mod words;

// Facts, and what a row shows of them.
mod entry;
mod fact;
mod ledger;
mod pen;
mod reading;
mod version_1;

// The review of an open listing, and the ways in and out of it.
mod additions;
mod carry;
mod file;
mod marking;
mod merge;
mod relatives;
mod sheet;
pub mod store;

pub use additions::Additions;
pub use carry::Kinship;
pub use compare::{Comparer, TooLarge, compare, rows_of_later};
pub use file::{FileError, FileReader, FileWriter, is_review_file, read_file, write_file};
pub use marking::{Replacing, Review};
pub use merge::{Merge, News};
pub use passage_diff::PassageDiff;
pub use pen::Signature;
pub use relatives::{Loan, Offer, Relatives, could_share_marks};
pub use sketch::{Sketcher, VersionId};
pub use words::{WordEdit, changed_words};
