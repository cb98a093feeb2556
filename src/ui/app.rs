//! The root component: it owns the state, and is the one place that changes it.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use web_sys::Blob;
use yew::prelude::*;

use super::action::{Action, Commands, Intake};
use super::bridge::Bridge;
use super::first_screen::FirstScreen;
use super::library::Library;
use super::preferences::Preferences;
use super::state::State;
use super::{browser, saving, shell};
use crate::protocol::{
    Notice, Origin, Reply, Request, SEARCH_KEY, is_archive_name, seeds_opened_at_first,
};
use crate::site::{self, Seed};
use crate::view_state::{Change, SHARED_KEY, Steps, View};

pub struct App {
    state: State,
    commands: Commands,
    library: Library,
    first_screen: FirstScreen,
    steps: Steps,
    last_notice: u32,
    last_echo: u32,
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
            Action::ListingFolder => state.is_listing_folder = true,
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

    /// Opens the report that this file was saved with and the small seeds, the shown one first.
    fn start(&mut self, context: &Context<Self>, seeds: Vec<Seed>) {
        self.state.seeds = seeds.into();
        let mut fragment = browser::fragment();
        match site::embedded_report() {
            Ok(None) => {}
            Ok(Some(report)) => {
                report
                    .listings
                    .into_iter()
                    .for_each(|(key, file)| self.library.open_file(key, file, Origin::Bundled));
                if fragment.len() <= 1 {
                    fragment = report.fragment;
                }
            }
            Err(problem) => self.notify(Notice::Problem(problem)),
        }
        self.follow_address(context, &fragment);
        if let Some(replies) = site::first_screen().filter(|_| fragment.len() <= 1) {
            replies.into_iter().for_each(|reply| self.receive(reply));
            self.first_screen = FirstScreen::showing();
        }
        let seeds = self.state.seeds.clone();
        for seed in seeds_opened_at_first(&seeds, |seed| (&seed.name, seed.size)) {
            self.fetch_if_new(context, &seed.name);
        }
    }

    fn follow_address(&mut self, context: &Context<Self>, fragment: &str) {
        let mut view = View::from_fragment(fragment);
        if let Some(payload) = view.shared.clone() {
            if self.state.view.shared != view.shared || !self.library.has(SHARED_KEY) {
                self.library.open_shared(SHARED_KEY.to_owned(), payload);
            }
        } else {
            view.shared = self.state.view.shared.take();
        }
        if view.lens.listings.is_empty() {
            view.lens.listings.extend(
                self.state
                    .seeds
                    .iter()
                    .find(|seed| !is_archive_name(&seed.name))
                    .map(|seed| seed.name.clone()),
            );
        }
        // Going back must not swap the user's own tree for the site's.
        let tree = view
            .tree
            .as_ref()
            .filter(|_| self.state.workspace.tree.is_none());
        for name in view
            .lens
            .listings
            .iter()
            .chain(&view.lens.against)
            .chain(tree)
        {
            self.fetch_if_new(context, name);
        }
        (self.state.view, self.steps, self.address_timer) = (view, Steps::default(), None);
        self.show();
    }

    /// Only the site's own files can be named in an address.
    fn fetch_if_new(&mut self, context: &Context<Self>, name: &str) {
        let is_seed = self.state.seeds.iter().any(|seed| seed.name == name);
        if is_seed && !self.library.has(name) && self.state.workspace.listing(name).is_none() {
            self.fetch(context, name.to_owned(), Origin::Bundled);
        }
    }

    fn fetch(&mut self, context: &Context<Self>, name: String, origin: Origin) {
        if !self.state.fetching.contains(&name) {
            self.state.fetching.push(name.clone());
            context.link().send_future(async move {
                let file = site::seed(&name).await;
                Message::Fetched(name, origin, file)
            });
        }
    }

    fn fetched(&mut self, name: String, origin: Origin, file: Result<Blob, String>) {
        self.state.fetching.retain(|other| *other != name);
        match file {
            Ok(file) => self.library.open_file(name, file, origin),
            Err(problem) => self.notify(Notice::Problem(problem)),
        }
        if let Some(query) = self
            .pending_search
            .take_if(|_| self.state.fetching.is_empty())
        {
            self.send(&Request::Search(query));
        }
        self.await_engine();
    }

    fn open(&mut self, intake: Intake) {
        let is_folder = matches!(intake, Intake::Folder(..));
        if is_folder && self.pending_attach.is_none() {
            browser::focus(browser::SEARCH);
        }
        self.library.open(intake, &self.state.workspace);
        if let Some(key) = self
            .pending_attach
            .take()
            .filter(|key| is_folder && self.state.view.lens.listings == [key.as_str()])
        {
            self.send(&Request::Attach(key));
        }
        if let Some(query) = self.pending_search.take() {
            self.send(&Request::Search(query));
        }
        (self.state.dialog, self.state.is_listing_folder) = (None, false);
        self.state.notices.clear();
        self.await_engine();
    }

    /// With no tree of the user's own, the site's first archive is searched.
    fn search(&mut self, context: &Context<Self>, query: String) {
        let state = &self.state;
        let has_tree = state.workspace.tree.is_some()
            || state.is_awaiting
            || state.workspace.jobs.iter().any(|job| job.loads_tree);
        let archive = state
            .archives()
            .find(|seed| state.fetching.contains(&seed.name))
            .or_else(|| state.archives().next().filter(|_| !has_tree));
        match archive.map(|seed| seed.name.clone()) {
            _ if state.is_listing_folder => self.pending_search = Some(query),
            Some(name) => {
                self.pending_search = Some(query);
                self.fetch(context, name, Origin::Bundled);
            }
            None => self.send(&Request::Search(query)),
        }
        self.state.search_error = None;
        self.state
            .notices
            .retain(|(_, notice)| matches!(notice, Notice::Problem(_)));
        self.await_engine();
    }

    /// The result counts as incomplete until the engine has seen all that was sent.
    fn await_engine(&mut self) {
        self.last_echo += 1;
        self.state.is_awaiting = true;
        self.send(&Request::Echo(self.last_echo));
    }

    fn close(&mut self, key: String) {
        let workspace = self.state.workspace.clone();
        let question =
            "This pasted listing has marks, and is neither kept nor saved. Close it anyway?";
        if workspace
            .listing(&key)
            .is_some_and(|listing| listing.is_at_risk)
            && gloo::utils::window().confirm_with_message(question) != Ok(true)
        {
            return;
        }
        self.library.forget(&key);
        let other = workspace
            .listings
            .iter()
            .rfind(|listing| listing.key != key)
            .filter(|_| self.state.view.lens.listings == [key.as_str()]);
        self.change(match other {
            Some(other) => Change::Listing(other.key.clone(), other.chosen_symbol.clone()),
            None => Change::Closed(key.clone()),
        });
        self.send(&Request::Close(key));
    }

    fn change(&mut self, change: Change) {
        if self.apply(change) {
            self.show();
        }
    }

    /// Changes the view and the address. Returns whether the lens is another now.
    fn apply(&mut self, change: Change) -> bool {
        /// Browsers limit how often the address may change, and a held key moves faster.
        const REST_MILLISECONDS: u32 = 120;
        let before = self.state.view.clone();
        let (is_new_step, follows_cursor) = (
            self.steps.begins_one(&change),
            matches!(change, Change::Row(_)),
        );
        self.state.view.apply(change);
        if self.state.view == before {
            return false;
        }
        let fragment = self.state.view.to_fragment();
        if follows_cursor {
            self.address_timer = Some(Timeout::new(REST_MILLISECONDS, move || {
                browser::set_fragment(&fragment, false)
            }));
            return false;
        }
        if self.address_timer.take().is_some() && is_new_step {
            browser::set_fragment(&before.to_fragment(), false);
        }
        browser::set_fragment(&fragment, is_new_step);
        self.state.view.lens != before.lens
    }

    fn show(&mut self) {
        let State {
            view, generation, ..
        } = &mut self.state;
        *generation += 1;
        let request = Request::Show {
            generation: *generation,
            lens: view.lens.clone(),
            row: view.row,
        };
        self.send(&request);
    }

    fn receive(&mut self, reply: Reply) {
        let state = &mut self.state;
        match reply {
            Reply::Workspace(workspace) => {
                let is_unsaved = workspace.is_saving
                    || workspace.listings.iter().any(|listing| listing.is_at_risk);
                self.would_lose_work.set(is_unsaved);
                let tree = workspace.tree.as_ref().map(|tree| tree.name.clone());
                let before = std::mem::replace(&mut state.workspace, workspace);
                if tree.as_ref() != before.tree.as_ref().map(|tree| &tree.name) {
                    before
                        .tree
                        .iter()
                        .for_each(|tree| self.library.forget(&tree.name));
                    let own = tree.filter(|name| state.archives().any(|seed| seed.name == *name));
                    self.change(Change::Tree(own));
                }
            }
            Reply::Opened { key, generation } => {
                let symbol = state
                    .workspace
                    .listing(&key)
                    .and_then(|listing| listing.chosen_symbol.clone());
                self.before_opening = Some((key.clone(), state.view.clone()));
                state.is_sidebar_open = false;
                if !key.starts_with(SEARCH_KEY) {
                    browser::focus(browser::RESULTS);
                }
                let is_shown_already = generation == self.state.generation;
                if self.apply(Change::Listing(key, symbol)) && !is_shown_already {
                    self.show();
                }
            }
            Reply::Failed(key) => {
                self.library.forget(&key);
                if let Some((_, view)) = self.before_opening.take_if(|(opened, _)| {
                    *opened == key && self.state.view.lens.listings == [key.as_str()]
                }) {
                    browser::set_fragment(&view.to_fragment(), false);
                    self.state.view = view;
                    self.show();
                }
            }
            Reply::Echo(number) => state.is_awaiting = number != self.last_echo,
            Reply::Summary(summary) => state.summary = summary,
            Reply::Page {
                generation,
                page,
                detail,
            } => {
                state.page = page;
                let had_detail = std::mem::replace(&mut state.detail, detail).is_some();
                if generation == state.generation && (state.detail.is_some() || had_detail) {
                    let row = state.detail.as_ref().map(|detail| detail.row);
                    self.change(Change::Row(row));
                }
            }
            Reply::BadSearch(error) => state.search_error = Some(error),
            Reply::Notice(notice) => self.notify(notice),
            Reply::Answer(..) => {}
        }
    }

    /// A problem stays until it is dismissed; other news fades.
    fn notify(&mut self, notice: Notice) {
        const SHOWN_MILLISECONDS: u32 = 6000;
        self.first_screen
            .end()
            .into_iter()
            .for_each(|reply| self.receive(reply));
        self.last_notice += 1;
        let (id, commands) = (self.last_notice, self.commands.clone());
        if matches!(notice, Notice::Done(_)) {
            self.state
                .notices
                .retain(|(_, other)| !matches!(other, Notice::Done(_)));
            Timeout::new(SHOWN_MILLISECONDS, move || {
                commands.emit(Action::Dismiss(id))
            })
            .forget();
        }
        self.state.notices.retain(|(_, other)| *other != notice);
        self.state.notices.push((id, notice));
    }

    fn recover(&mut self, reason: &str) {
        /// A second stop this soon would only repeat for ever.
        const TOO_SOON_MILLISECONDS: f64 = 3000.0;
        let now = js_sys::Date::now();
        if self
            .last_crash
            .replace(now)
            .is_some_and(|last| now - last < TOO_SOON_MILLISECONDS)
        {
            self.commands.bridge.stop();
            return self.notify(Notice::Problem(format!(
                "The engine stopped again: {reason}. Reload the page; saved marks are safe."
            )));
        }
        self.commands.bridge.restart();
        self.library.reopen(&self.state.workspace);
        self.show();
        self.await_engine();
        self.notify(Notice::Problem(format!(
            "The engine stopped, perhaps for lack of memory, and was restarted with what had finished opening. The browser said: {reason}"
        )));
    }
}
