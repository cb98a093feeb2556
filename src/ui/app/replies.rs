//! Takes in what the engine says, and starts another if it stops.

use gloo::timers::callback::Timeout;

use super::App;
use crate::protocol::{Notice, Reply, SEARCH_KEY};
use crate::ui::action::Action;
use crate::ui::browser;
use crate::view_state::Change;

impl App {
    pub(super) fn receive(&mut self, reply: Reply) {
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
                self.before_opening = Some((key.clone(), state.view.clone()));
                state.is_sidebar_open = false;
                if !key.starts_with(SEARCH_KEY) {
                    browser::focus(browser::RESULTS);
                }
                let is_shown_already = generation == self.state.generation;
                if self.apply(Change::Listing(key)) && !is_shown_already {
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
                ..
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
    pub(super) fn notify(&mut self, notice: Notice) {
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

    pub(super) fn recover(&mut self, reason: &str) {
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
        let workspace = std::mem::take(&mut self.state.workspace);
        self.library.reopen(&workspace);
        let loss = if workspace.is_saving || workspace.storage_problem.is_some() {
            " The latest marks may not have been saved."
        } else {
            ""
        };
        self.show();
        self.await_engine();
        self.notify(Notice::Problem(format!(
            "The engine stopped, perhaps for lack of memory, and was restarted with what had finished opening.{loss} The browser said: {reason}"
        )));
    }
}
