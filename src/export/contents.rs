//! What an export will hold, to be said before it is made.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::{GoneMark, Listing, Mark, Marking, RowId};
use crate::wording::counted;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contents {
    pub lines: usize,
    pub marks: usize,
    pub notes: usize,
    /// Marks whose line was deleted.
    pub gone: usize,
    pub authors: BTreeSet<String>,
}

impl Contents {
    pub fn add(&mut self, listing: &Listing, rows: impl Iterator<Item = RowId>, gone: &[GoneMark]) {
        let mut last = None;
        for row in rows {
            self.lines += 1;
            if let Some(marking) = listing.marks.marking(row) {
                self.marks += usize::from(marking.mark != Mark::None);
                self.notes += note_count(marking);
                if last.replace(std::sync::Arc::as_ptr(marking)) != last {
                    self.add_authors(marking);
                }
            }
        }
        for mark in gone {
            self.gone += 1;
            self.notes += note_count(&mark.marking);
            self.add_authors(&mark.marking);
        }
    }

    fn add_authors(&mut self, marking: &Marking) {
        let authors = marking
            .opinions
            .iter()
            .filter_map(|it| it.author.as_deref());
        self.authors.extend(authors.map(str::to_owned));
    }
}

/// Each person's note on a row is one.
fn note_count(marking: &Marking) -> usize {
    let signed = marking.opinions.iter().filter(|it| it.note.is_some());
    signed.count().max(usize::from(marking.note.is_some()))
}

/// `41 lines of code, 9 marks and 2 notes, by Ann and Bob`
impl fmt::Display for Contents {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut parts = vec![format!("{} of code", counted(self.lines, "line"))];
        parts.extend((self.marks > 0).then(|| counted(self.marks, "mark")));
        parts.extend(
            (self.gone > 0).then(|| format!("{} on deleted lines", counted(self.gone, "mark"))),
        );
        parts.extend((self.notes > 0).then(|| counted(self.notes, "note")));
        write!(out, "{}", listed(parts))?;
        if !self.authors.is_empty() {
            write!(
                out,
                ", by {}",
                listed(self.authors.iter().cloned().collect())
            )?;
        }
        Ok(())
    }
}

fn listed(mut parts: Vec<String>) -> String {
    let last = parts.pop().unwrap_or_default();
    if parts.is_empty() {
        last
    } else {
        format!("{} and {last}", parts.join(", "))
    }
}
