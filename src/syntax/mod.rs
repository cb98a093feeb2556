//! Says what code does with a name, from tokens alone: no build, no headers, no grammar.
//!
//! One analyser serves lone lines and whole files. It never fails or recurses on its input, takes
//! linear time, and says `unknown` where the text does not decide. `docs/accuracy.md` has the rules.
//!
//! ```
//! use refsift::model::Access;
//! use refsift::syntax::{Analyser, Fragments, Language, Macros, Scratch};
//!
//! // Lines of a listing.
//! Fragments::default().label("qhp->ep->state = 0;", Language::C, &[5..7], &mut |_, label| {
//!     assert_eq!(label.access, Some(Access::Write));
//!     assert_eq!((label.via, label.member), (Some("qhp"), Some("state")));
//! });
//!
//! // A file of a tree. Add every file to `Macros` before analysing any.
//! let text = "#define CLEAR(x) ((x) = 0)\nvoid reset(int n) { CLEAR(n); }";
//! let mut macros = Macros::default();
//! macros.add_file(0, "reset.c", text);
//! let outline = Analyser::default().file(text, Language::C, 0, &macros, &vec![text]);
//! let mut spans = Vec::new();
//! outline.occurrences_of(text, "n", &mut |span| spans.push(span));
//! let mut scratch = Scratch::default();
//! let label = outline.label(text, spans[1].clone(), &mut scratch);
//! assert_eq!((label.access, label.through), (Some(Access::Write), Some("CLEAR")));
//! assert_eq!(outline.scope_at(spans[1].start).map(|name| &text[name]), Some("reset"));
//! ```

// Text to tokens.
mod code;
mod interpolation;
mod keywords;
mod language;
mod lex;
mod open_comment;
mod scanner;
mod tag;
mod token;

// Tokens to brackets, declarations and functions.
mod brackets;
mod declarations;
mod head;
mod keyword_functions;
mod keyword_led;
mod operands;
mod parameters;
mod structure;
mod targets;

// What is done with each name.
mod chain;
mod derive;
mod effects;
mod headers;
mod links;
mod macros;

// What callers use.
mod analyser;
mod colour;
mod fragments;
mod outline;
mod shape;

pub use analyser::Analyser;
pub use colour::{Class, colour};
pub use fragments::Fragments;
pub use headers::Sources;
pub use language::Language;
pub use links::Scratch;
pub use macros::Macros;
pub use outline::{Definition, Outline};
pub use shape::shape;
pub use tag::Tag;
