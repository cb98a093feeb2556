//! How closely two versions of a listing are related, which decides who may join them.

use crate::review::sketch::Identity;

/// Listings about different symbols are related only if this many percent of their lines agree.
const NEARLY_ALL: u64 = 80;

/// In rising order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kinship {
    /// No mark is carried, even on request.
    Unrelated,
    /// Perhaps a sibling driver or another client's fork. Marks are carried only on request.
    Resembling,
    /// The same search of the same project. A version that has no marks yet takes them unasked.
    Successor,
    /// The same listing, or the same lines of the same tree. They always share their marks.
    Same,
}

/// The part of the test that needs no lines. It is true of any two related versions.
pub fn could_be_related(subjects: [&[u64]; 2], line_counts: [usize; 2]) -> bool {
    // Repeated rows count as one line, so a count of rows may be well above it.
    let fewer = line_counts[0].min(line_counts[1]);
    let more = line_counts[0].max(line_counts[1]);
    share_a_name(subjects[0], subjects[1]) || are_nearly_as_many(fewer * 2, more)
}

/// `agreeing` lines have the same text in both.
pub fn is_same_subject(old: &Identity, new: &Identity, agreeing: usize) -> bool {
    share_a_name(&old.subject, &new.subject)
        || are_nearly_as_many(agreeing, old.line_count.max(new.line_count))
}

/// Both are sorted. A listing whose subject is unknown could be about anything.
fn share_a_name(a: &[u64], b: &[u64]) -> bool {
    a.is_empty() || b.is_empty() || a.iter().any(|name| b.binary_search(name).is_ok())
}

fn are_nearly_as_many(part: usize, whole: usize) -> bool {
    part as u64 * 100 >= whole as u64 * NEARLY_ALL
}
