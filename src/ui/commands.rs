//! The handle through which components report intent and ask questions.

use std::rc::Rc;

use futures_util::future::abortable;
use yew::prelude::*;

use super::bridge::Bridge;
use super::browser;
use crate::page::Action;
use crate::protocol::Question;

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

    /// As [`Self::with`], for a button that its own action removes. The focus would go with the
    /// button, and the marking keys would stop working.
    pub fn with_focus_back(
        &self,
        action: impl Into<Action> + Clone + 'static,
    ) -> Callback<MouseEvent> {
        self.on(move || {
            browser::focus_main();
            action.clone()
        })
    }

    // Not generic over the closure, to keep the page small.
    fn reform<Event: 'static>(&self, action: Box<dyn Fn() -> Action>) -> Callback<Event> {
        self.act.reform(move |_| action())
    }
}

#[hook]
pub fn use_commands() -> Commands {
    use_context().expect("the app provides the commands")
}

pub type Answered<Q> = Option<Rc<Result<<Q as Question>::Answer, String>>>;

/// The answer to the question, or to an earlier one while it is being worked out. A question that
/// is replaced, or whose component goes, is withdrawn.
#[hook]
pub fn use_answer<Q>(question: Option<Q>) -> Answered<Q>
where
    Q: Question,
{
    let bridge = use_commands().bridge;
    let answer = use_state(|| None);
    let setter = answer.setter();
    use_effect_with(question, move |question| {
        let question = question.clone();
        let (asking, handle) = abortable(async move {
            match question {
                Some(question) => setter.set(Some(Rc::new(bridge.ask(question).await))),
                None => setter.set(None),
            }
        });
        wasm_bindgen_futures::spawn_local(async { _ = asking.await });
        move || handle.abort()
    });
    (*answer).clone()
}

/// The start of a list, and a callback that asks for more of it. `ask` makes the question for a
/// number of entries, of which there are `page` at first.
#[hook]
pub fn use_list<Q>(ask: Box<dyn Fn(u32) -> Q>, page: u32) -> (Answered<Q>, Callback<MouseEvent>)
where
    Q: Question,
{
    let extended = use_state(|| None::<(Q, u32)>);
    let first = ask(page);
    let limit = extended
        .as_ref()
        .filter(|(other, _)| *other == first)
        .map_or(page, |it| it.1);
    let more = Callback::from(move |_| extended.set(Some((first.clone(), limit + page * 4))));
    (use_answer(Some(ask(limit))), more)
}
