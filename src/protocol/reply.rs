//! What the engine tells the page.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::key::{ListingKey, TreeKey};
use super::lens::Lens;
use super::question::QuestionId;
use super::request::Edit;
use super::screen::{Page, Summary};
use super::workspace::{Detail, Workspace};
use crate::query::QueryError;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Workspace(Rc<Workspace>),
    /// A listing that the user asked for has its first rows. The engine shows it alone, in place of
    /// the lens of this generation.
    Opened {
        key: ListingKey,
        generation: u32,
    },
    /// What was opened under this key failed or was cancelled. It comes before the workspace loses it.
    Failed(ListingKey),
    Echo(u32),
    Pong,
    /// The work for the lens of this generation was cancelled or refused, and this one is shown instead.
    FellBack {
        generation: u32,
        lens: Lens,
    },
    Page {
        generation: u32,
        /// How many requests that may move the cursor the engine has seen.
        moves: u32,
        page: Rc<Page>,
        detail: Option<Rc<Detail>>,
    },
    Summary(Rc<Summary>),
    BadSearch(QueryError),
    /// The tree that this search waited for did not open, or there was none.
    Unanswered {
        query: String,
        tree: Option<TreeKey>,
    },
    Notice(Notice),
    /// The encoded answer, which the question's own type reads back, or a message for the user.
    Answer(QuestionId, Result<Vec<u8>, String>),
    /// The file that answers a question comes with this message, before the answer itself.
    File(QuestionId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Notice {
    Done(String),
    Problem(String),
    /// News with a button, which is good only until the next edit.
    Choice {
        text: String,
        label: String,
        edit: Edit,
    },
}

impl Notice {
    pub fn text(&self) -> &str {
        let (Self::Done(text) | Self::Problem(text) | Self::Choice { text, .. }) = self;
        text
    }
}
