//! Resolves a name of C or C++ to its declaration, and a member to the type that declares it.
//!
//! Nothing is resolved until it is asked for. Only the expression, the declarations and the macros that
//! an answer needs are parsed, and only what was parsed is remembered, so no answer depends on earlier
//! ones. Every `#if` branch counts, so a name may have several meanings. With none, it is unknown.

// Each file uses only those above it.
mod macros;
mod piece;
mod positions;
mod written;

mod declared;
mod library;
mod own_file;

mod lookup;
mod type_set;

mod standard;

mod evaluate;
mod initialisers;
mod members;

mod classes;
mod slots;
mod through;

mod binder;
mod screen;

pub use binder::{Binder, Binding};
pub use declared::Target;
pub use library::Declarations;
pub use members::{Member, members_of};
pub use own_file::{Lines, OwnFile};
pub use screen::Screen;
pub use slots::Slot;
pub use through::{Carried, Carriers, Deed};
