//! The state of the Paste dialog.

use std::rc::Rc;

/// What has come of the text in the Paste dialog.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Pasting {
    #[default]
    Editing,
    /// The dialog stays open until the engine has taken the text.
    Submitted(Option<Rc<str>>),
    /// Why, and the text, which the dialog may lack: a paste opens without entering its field.
    Refused(String, Option<Rc<str>>),
}

impl Pasting {
    pub(super) fn of(text: &str) -> Self {
        /// A text field takes seconds to show much more. The clipboard still has such a text.
        const MAX_BYTES: usize = 1 << 20;
        Self::Submitted((text.len() <= MAX_BYTES).then(|| text.into()))
    }

    pub fn is_submitted(&self) -> bool {
        matches!(self, Self::Submitted(_))
    }
}
