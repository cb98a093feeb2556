//! Everything that can happen to the page, and the handle through which components make it happen.

use std::rc::Rc;

use web_sys::Blob;
use yew::prelude::*;

use super::bridge::Bridge;
use super::preferences::Preferences;
use crate::protocol::{Answer, Gesture, List, ListOf, Notice, Question, Reply, Request};
use crate::site::Seed;
use crate::view_state::Change;

pub enum Action {
    Change(Change),
    /// The address was changed from outside, as by Back.
    Navigated,
    Send(Request),
    Replies(Vec<Reply>),
    Open(Intake),
    /// Whether a folder is being listed, to be opened.
    ListingFolder(bool),
    OpenSeed(String),
    /// Filters again, which marking alone does not, so that rows do not jump.
    Refilter,
    Seeds(Vec<Seed>),
    Search(String),
    /// Ties the shown listing to the tree, asking for a folder if none is open.
    Attach,
    Close(String),
    Save(Saving),
    Dialog(Option<Dialog>),
    Notify(Notice),
    Dismiss(u32),
    DeclineKeeping(String),
    Prefer(Preferences),
    Sidebar(bool),
    Dragging(bool),
    UpdateReady(bool),
    Crashed(String),
}

pub enum Intake {
    Files(Vec<(String, Blob)>),
    /// Its name, and its files by their paths in it.
    Folder(String, Vec<(String, Blob)>),
    Paste(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Saving {
    View(crate::export::Format),
    Selection,
    Review,
    Report,
    Link,
    App,
}

#[derive(Clone, PartialEq)]
pub enum Dialog {
    Help,
    Paste,
    FindFile,
    Note,
    Storage,
    LinkTemplate,
    Link(String),
    List { title: String, of: ListOf },
}

#[derive(Clone)]
pub struct Commands {
    pub act: Callback<Action>,
    pub bridge: Bridge,
}

impl PartialEq for Commands {
    fn eq(&self, other: &Self) -> bool {
        self.act == other.act
    }
}

impl Commands {
    pub fn emit(&self, action: impl Into<Action>) {
        self.act.emit(action.into());
    }

    /// A listener that reports an action whatever the event.
    pub fn on<Event: 'static, A: Into<Action>>(
        &self,
        action: impl Fn() -> A + 'static,
    ) -> Callback<Event> {
        self.reform(Box::new(move || action().into()))
    }

    /// A listener that always reports the same.
    pub fn with<Event: 'static>(
        &self,
        action: impl Into<Action> + Clone + 'static,
    ) -> Callback<Event> {
        self.on(move || action.clone())
    }

    // Not generic over the closure, to keep the page small.
    fn reform<Event: 'static>(&self, action: Box<dyn Fn() -> Action>) -> Callback<Event> {
        self.act.reform(move |_| action())
    }
}

macro_rules! actions_from {
    ($($source:ty => $make:expr),+ $(,)?) => {$(
        impl From<$source> for Action {
            fn from(source: $source) -> Self {
                $make(source)
            }
        }
    )+};
}

actions_from! {
    Change => Action::Change,
    Request => Action::Send,
    Saving => Action::Save,
    Notice => Action::Notify,
    Intake => Action::Open,
    Dialog => |dialog| Action::Dialog(Some(dialog)),
    Gesture => |gesture| Action::Send(Request::View(gesture)),
    crate::protocol::Edit => |edit| Action::Send(Request::Review(edit)),
}

#[hook]
pub fn use_commands() -> Commands {
    use_context().expect("the app provides the commands")
}

/// The answer to the question, or to an earlier one while it is being worked out.
/// It is asked again when `revision` changes.
#[hook]
pub fn use_answer(question: Option<Question>, revision: u32) -> Option<Rc<Result<Answer, String>>> {
    let bridge = use_commands().bridge;
    let answer = use_state(|| None);
    let setter = answer.setter();
    use_effect_with((question, revision), move |(question, _)| {
        let is_wanted = Rc::new(std::cell::Cell::new(true));
        match question.clone() {
            None => setter.set(None),
            Some(question) => {
                let is_wanted = is_wanted.clone();
                wasm_bindgen_futures::spawn_local(async move {
                    let answer = bridge.ask(question).await;
                    if is_wanted.get() {
                        setter.set(Some(Rc::new(answer.map(|(answer, _)| answer))));
                    }
                });
            }
        }
        move || is_wanted.set(false)
    });
    (*answer).clone()
}

/// The start of a list, and a callback that asks for more of it.
#[hook]
pub fn use_list(of: &ListOf, page: u32) -> (Option<Result<List, String>>, Callback<MouseEvent>) {
    let extended = use_state(|| None::<(ListOf, u32)>);
    let limit = extended
        .as_ref()
        .filter(|(other, _)| other == of)
        .map_or(page, |(_, limit)| *limit);
    let answer = use_answer(
        Some(Question::List {
            of: of.clone(),
            limit,
        }),
        0,
    );
    let list = answer.and_then(|answer| match &*answer {
        Ok(Answer::List(list)) => Some(Ok(list.clone())),
        Ok(_) => None,
        Err(problem) => Some(Err(problem.clone())),
    });
    let of = of.clone();
    (
        list,
        Callback::from(move |_| extended.set(Some((of.clone(), limit + page * 4)))),
    )
}
