//! What the page and the engine say to each other: plain data, a screenful at most.
//!
//! The page sends [`Request`]s, and the engine sends a [`Reply`] whenever something that is shown
//! has changed. A [`Question`] changes nothing, and gets one answer unless it is withdrawn.

mod gesture;
mod key;
mod lens;
mod question;
mod reply;
mod request;
mod screen;
mod seeds;
mod source;
mod workspace;

pub use gesture::*;
pub use key::*;
pub use lens::*;
pub use question::*;
pub use reply::*;
pub use request::*;
pub use screen::*;
pub use seeds::*;
pub use source::*;
pub use workspace::*;
