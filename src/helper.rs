//! What a helper does with each message from a [`Crew`](crate::crew::Crew).

use crate::crew::{Craft, Envelope};
use crate::label::LabellingHelper;
use crate::tree::SearchHelper;

#[derive(Default)]
pub struct Helper {
    labelling: LabellingHelper,
    search: Option<SearchHelper>,
}

impl Helper {
    /// `None` for a message that makes no sense, whose work its sender then does.
    pub fn answer(&mut self, message: &[u8]) -> Option<Vec<u8>> {
        let (envelope, content) = Envelope::open(message)?;
        Some(match envelope.craft {
            Craft::Labelling => envelope.seal(&self.labelling.label(content)?),
            Craft::Briefing => {
                // The last one's memory is free for the next.
                self.search = None;
                self.search = Some(SearchHelper::briefed(content)?);
                envelope.seal(&())
            }
            Craft::Searching => envelope.seal(&self.search.as_mut()?.search(content)),
        })
    }
}
