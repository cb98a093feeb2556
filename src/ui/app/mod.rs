//! The root component: it owns the state, and is the one place that changes it.

mod address;
mod opening;
mod replies;

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use web_sys::Blob;
use yew::prelude::*;

use super::action::{Action, Commands};
use super::bridge::Bridge;
use super::first_screen::FirstScreen;
use super::library::Library;
use super::preferences::Preferences;
use super::state::State;
use super::{browser, saving, shell};
use crate::protocol::{Notice, Origin, Request};
use crate::site;
use crate::view_state::{Steps, View};

pub struct App {
    state: State,
    commands: Commands,
    library: Library,
    first_screen: FirstScreen,
    steps: Steps,
    last_notice: u32,
    last_echo: u32,
    /// The user has opened something, which may be a tree.
    has_opened_own: bool,
    /// A search that waits for a tree that the engine has not heard of yet.
    pending_search: Option<String>,
    /// The listing to attach to the next tree that is opened.
    pending_attach: Option<String>,
    /// The latest listing to be opened, and the view to return to if it fails or is cancelled.
    before_opening: Option<(String, View)>,
    last_crash: Option<f64>,
    /// Writes the selected row in the address once the cursor rests.
    address_timer: Option<Timeout>,
    would_lose_work: Rc<Cell<bool>>,
    _listeners: Vec<EventListener>,
}

pub enum Message {
    Action(Action),
    Fetched(String, Origin, Result<Blob, String>),
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let act = context.link().callback(Message::Action);
        let bridge = Bridge::new(act.reform(Action::Replies), act.reform(Action::Crashed));
        bridge.restart();
        let commands = Commands {
            act,
            bridge: bridge.clone(),
        };
        let would_lose_work = Rc::<Cell<bool>>::default();
        let updated = commands.clone();
        site::on_update(move || updated.emit(Action::UpdateReady(true)));
        context.link().send_future(async {
            Message::Action(
                site::seeds()
                    .await
                    .map_or_else(|problem| Notice::Problem(problem).into(), Action::Seeds),
            )
        });
        Self {
            state: State {
                preferences: Preferences::load(),
                generation: 1,
                ..State::default()
            },
            _listeners: shell::listen(&commands, would_lose_work.clone()),
            commands,
            library: Library::new(bridge),
            first_screen: FirstScreen::default(),
            steps: Steps::default(),
            last_notice: 0,
            last_echo: 0,
            has_opened_own: false,
            pending_search: None,
            pending_attach: None,
            before_opening: None,
            last_crash: None,
            address_timer: None,
            would_lose_work,
        }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Action(Action::Send(request)) => {
                self.send(&request);
                return false;
            }
            Message::Action(action) => self.act(context, action),
            Message::Fetched(name, origin, file) => self.fetched(name, origin, file),
        }
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        html! {
            <ContextProvider<Commands> context={self.commands.clone()}>
                { shell::page(&self.state, &self.commands) }
            </ContextProvider<Commands>>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, is_first: bool) {
        let names: Vec<_> = self
            .state
            .shown()
            .iter()
            .map(|listing| listing.name())
            .chain(["refsift"])
            .collect();
        browser::set_title(&names.join(" · "));
        if is_first {
            browser::focus(browser::RESULTS);
        }
    }
}

impl App {
    fn act(&mut self, context: &Context<Self>, action: Action) {
        let state = &mut self.state;
        match action {
            Action::Change(change) => self.change(change),
            Action::Navigated => self.follow_address(context, &browser::fragment()),
            Action::Send(request) => self.send(&request),
            Action::Replies(replies) => {
                for reply in replies {
                    let is_awaiting = self.state.is_awaiting || !self.state.fetching.is_empty();
                    self.first_screen
                        .pass(reply, is_awaiting)
                        .into_iter()
                        .for_each(|reply| self.receive(reply));
                }
            }
            Action::Seeds(seeds) => self.start(context, seeds),
            Action::Open(intake) => self.open(intake),
            Action::ListingFolder(is_listing) => {
                state.is_listing_folder = is_listing;
                self.pending_search
                    .take_if(|_| !is_listing && state.fetching.is_empty());
            }
            Action::Refilter => self.show(),
            Action::OpenSeed(name) => self.fetch(context, name, Origin::File),
            Action::Search(query) => self.search(context, query),
            Action::Attach => match (&state.view.lens.listings[..], &state.workspace.tree) {
                ([key], Some(_)) => self.commands.emit(Request::Attach(key.clone())),
                (keys, _) => {
                    self.pending_attach = keys.first().cloned();
                    browser::click(browser::FOLDER_PICKER);
                }
            },
            Action::Close(key) => self.close(key),
            Action::Save(what) => {
                let (commands, view, workspace) = (
                    self.commands.clone(),
                    state.view.clone(),
                    state.workspace.clone(),
                );
                wasm_bindgen_futures::spawn_local(async move {
                    if let Err(problem) = saving::save(&commands, what, view, &workspace).await {
                        commands.emit(Notice::Problem(problem));
                    }
                });
            }
            Action::Dialog(dialog) => state.dialog = dialog,
            Action::Notify(notice) => self.notify(notice),
            Action::Dismiss(id) => state.notices.retain(|(other, _)| *other != id),
            Action::DeclineKeeping(key) => state.declined.push(key),
            Action::Prefer(preferences) => {
                preferences.store();
                state.preferences = preferences;
            }
            Action::Sidebar(is_open) => state.is_sidebar_open = is_open,
            Action::Dragging(is_dragging) => state.is_dragging = is_dragging,
            Action::UpdateReady(is_offered) => state.has_update = is_offered,
            Action::Crashed(reason) => self.recover(&reason),
        }
    }

    fn send(&self, request: &Request) {
        self.commands.bridge.send(request, &[]);
    }
}
