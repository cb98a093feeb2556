//! Says what code does with a name, from tokens alone: no build, no headers, no grammar.
//!
//! One analyser serves lone lines and whole files. It never fails or recurses on its input, takes
//! linear time, and says `unknown` where the text does not decide. `docs/analyser.md` has its
//! passes, and `docs/accuracy.md` its rules.
//!
//! ```
//! use refsift::model::Access;
//! use refsift::syntax::{Analyser, Fragments, Globals, Language, Scratch, Survey};
//!
//! // Lines of a listing.
//! Fragments::default().label("qhp->ep->state = 0;", Language::C, &[5..7], &mut |_, label| {
//!     assert_eq!(label.access, Some(Access::Write));
//!     assert_eq!((label.via, label.member), (Some("qhp"), Some("state")));
//! });
//!
//! // A file of a tree. Survey every file before analysing any.
//! let text = "#define CLEAR(x) ((x) = 0)\nvoid reset(int n) { CLEAR(n); }";
//! let globals = Globals::from_iter([Survey::of("reset.c", Language::C, text)]);
//! let (outline, facts) = Analyser::default().file(text, Language::C, 0, &globals);
//! let mut spans = Vec::new();
//! outline.occurrences_of(text, "n", &mut |span| spans.push(span));
//! let mut scratch = Scratch::default();
//! let label = outline.label(text, spans[1].clone(), &mut scratch);
//! assert_eq!((label.access, label.through), (Some(Access::Write), Some("CLEAR")));
//! assert_eq!(outline.scope_at(spans[1].start).map(|name| &text[name]), Some("reset"));
//! let n = facts.declarations(text).last().unwrap();
//! assert_eq!(n.written_type.map(|span| &text[span]), Some("int"));
//! ```

// Each folder uses only those above it.
mod tag;

mod conventions;

mod tokens;

mod structure;

mod languages;

mod usage;

mod globals;

mod outline;

mod types;

mod display;

pub use conventions::CONFIG_PREFIX;
pub use display::{Class, colour, shape};
pub use globals::{Globals, Nearness, SeenMacros, Survey, is_compiled, nearness};
pub use languages::Language;
pub use outline::{Analyser, Declaration, Definition, Facts, Fragments, Outline, Scratch, Storage};
pub use tag::Tag;
pub use types::{
    Binder, Binding, Carried, Carriers, Declarations, Deed, Lines, Member, OwnFile, Screen, Slot,
    Target, members_of,
};
pub use usage::{Lead, Neighbours, is_destination};
