//! Shows the screen that the packager worked out, until the engine has caught up with it.

use crate::protocol::Reply;

/// Holds back the engine's first replies, which describe a page with nothing open yet.
#[derive(Default)]
pub struct FirstScreen {
    held: Option<Vec<Reply>>,
}

impl FirstScreen {
    pub fn showing() -> Self {
        Self {
            held: Some(Vec::new()),
        }
    }

    /// The replies to act on, now that this one has come. `is_awaiting` says that the engine has
    /// yet to take up something that the page opened.
    pub fn pass(&mut self, reply: Reply, is_awaiting: bool) -> Vec<Reply> {
        let Some(held) = &mut self.held else {
            return vec![reply];
        };
        match &reply {
            Reply::Echo(_) | Reply::Pong => return vec![reply],
            Reply::Workspace(_) | Reply::Page { .. } => {}
            Reply::Summary(summary) if summary.total == 0 && (summary.busy || is_awaiting) => {}
            _ => return self.end().into_iter().chain([reply]).collect(),
        }
        held.push(reply);
        Vec::new()
    }

    pub fn end(&mut self) -> Vec<Reply> {
        self.held.take().unwrap_or_default()
    }
}
