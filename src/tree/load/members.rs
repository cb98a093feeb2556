//! The members of a tar or a zip, one after another, behind one interface.
//!
//! The libraries parse the headers, but their entries borrow the archive and so cannot be kept
//! between steps. A member's data is therefore read by [`Members`] itself.

use std::io::{self, Read};

use crate::tree::{Caveat, SkipReason};

pub(super) struct Member {
    pub path: String,
    /// Bytes of data, unpacked.
    pub size: u64,
    pub kind: MemberKind,
}

pub(super) enum MemberKind {
    File,
    Folder,
    HardLink(String),
    Skipped(SkipReason),
    /// Padding, or a header about the archive itself.
    Framing,
}

/// Reading gives the current member's data, which the caller must not read past.
pub(super) trait Members: Read {
    fn next(&mut self) -> io::Result<Option<Member>>;

    /// Passes over the member's next bytes.
    fn skip(&mut self, count: u64) -> io::Result<()>;

    /// Checks a member whose data has all been read or skipped.
    fn end_member(&mut self, size: u64) -> io::Result<()>;

    /// How many bytes have been decompressed besides the members' data.
    fn overhead(&self) -> u64;

    /// The archive's own comment, in which `git archive` names the commit.
    fn comment(&self) -> Option<&str>;

    /// What there is to say of an archive that has ended.
    fn caveat(&self) -> Option<Caveat> {
        None
    }
}
