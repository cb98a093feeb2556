//! Takes a stretch to a helper, and its hits back.

use super::reader::Reader;
use super::stretch::Transcript;
use crate::crew::{Craft, Crew, Ticket};
use crate::model::{Hits, Subject};

/// A stretch of very long lines is not worth its copies.
const MOST_BYTES: usize = 4 << 20;

// These two stay out of line, so that a starter can leave them out.
#[inline(never)]
pub(super) fn give(crew: &mut Crew, subject: &Subject, transcript: &Transcript) -> Option<Ticket> {
    (transcript.text.len() <= MOST_BYTES).then_some(())?;
    crew.assign(Craft::Labelling, None, &(subject, transcript))
}

/// Says whether there was an answer to add.
#[inline(never)]
pub(super) fn take_back(ticket: &Ticket, hits: &mut Hits) -> bool {
    ticket.answer().map(|more| hits.append(&more)).is_some()
}

#[derive(Default)]
pub struct LabellingHelper(Reader);

impl LabellingHelper {
    pub fn label(&mut self, assignment: &[u8]) -> Option<Hits> {
        let (subject, transcript): (Subject, Transcript) = postcard::from_bytes(assignment).ok()?;
        let (mut hits, rows) = (Hits::default(), transcript.kinds.len());
        hits.reserve(rows, rows + rows / 2);
        self.0.adopt(subject);
        self.0.label(&transcript, &mut hits);
        Some(hits)
    }
}
