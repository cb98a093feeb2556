//! What one line of a listing became in another.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    Sure,
    /// The text is equal, but it may be another line with that text.
    Doubtful,
    Edited,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub to: u32,
    pub kind: Likeness,
}
