//! Opens, searches and closes: the site's own files, and the user's.

use web_sys::Blob;
use yew::Context;

use super::{App, Message};
use crate::protocol::{Notice, Origin, Request, seeds_opened_at_first};
use crate::site::{self, Seed};
use crate::ui::action::Intake;
use crate::ui::browser;
use crate::ui::first_screen::FirstScreen;
use crate::view_state::Change;

impl App {
    /// Opens the report that this file was saved with and the small seeds, the shown one first.
    pub(super) fn start(&mut self, context: &Context<Self>, seeds: Vec<Seed>) {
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
        let seeds = self.state.seeds.clone();
        for seed in seeds_opened_at_first(&seeds, |seed| (&seed.name, seed.size)) {
            self.fetch_if_new(context, &seed.name);
        }
        if let Some(replies) = site::first_screen().filter(|_| fragment.len() <= 1) {
            replies.into_iter().for_each(|reply| self.receive(reply));
            self.first_screen = FirstScreen::showing();
        }
    }

    /// Only the site's own files can be named in an address.
    pub(super) fn fetch_if_new(&mut self, context: &Context<Self>, name: &str) {
        let is_seed = self.state.seeds.iter().any(|seed| seed.name == name);
        if is_seed && !self.library.has(name) && self.state.workspace.listing(name).is_none() {
            self.fetch(context, name.to_owned(), Origin::Bundled);
        }
    }

    pub(super) fn fetch(&mut self, context: &Context<Self>, name: String, origin: Origin) {
        if !self.state.fetching.contains(&name) {
            self.state.fetching.push(name.clone());
            context.link().send_future(async move {
                let file = site::seed(&name).await;
                Message::Fetched(name, origin, file)
            });
        }
    }

    pub(super) fn fetched(&mut self, name: String, origin: Origin, file: Result<Blob, String>) {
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

    pub(super) fn open(&mut self, intake: Intake) {
        browser::close_dialog();
        self.has_opened_own = true;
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
        self.state.is_listing_folder = false;
        self.state.notices.clear();
        self.await_engine();
    }

    /// With no tree of the user's own, the site's first archive is searched.
    pub(super) fn search(&mut self, context: &Context<Self>, query: String) {
        let state = &self.state;
        let has_tree = state.workspace.tree.is_some()
            || (state.is_awaiting && self.has_opened_own)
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
    pub(super) fn await_engine(&mut self) {
        self.last_echo += 1;
        self.state.is_awaiting = true;
        self.send(&Request::Echo(self.last_echo));
    }

    pub(super) fn close(&mut self, key: String) {
        let workspace = self.state.workspace.clone();
        let question = "This listing has marks that would be lost: it is neither kept nor saved. Close it anyway?";
        if workspace
            .listing(&key)
            .is_some_and(|listing| listing.is_at_risk)
            && !browser::confirm(question)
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
            Some(other) => Change::Listing(other.key.clone()),
            None => Change::Closed(key.clone()),
        });
        self.send(&Request::Close(key));
    }
}
