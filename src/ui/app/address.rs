//! Keeps the view, the address and the engine in step.

use gloo::timers::callback::Timeout;
use yew::Context;

use super::App;
use crate::protocol::{Request, is_archive_name};
use crate::ui::browser;
use crate::ui::state::State;
use crate::view_state::{Change, SHARED_KEY, Steps, View};

impl App {
    pub(super) fn follow_address(&mut self, context: &Context<Self>, fragment: &str) {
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

    pub(super) fn change(&mut self, change: Change) {
        if self.apply(change) {
            self.show();
        }
    }

    /// Changes the view and the address. Returns whether the lens is another now.
    pub(super) fn apply(&mut self, change: Change) -> bool {
        /// Browsers limit how often the address may change, and a held key moves faster.
        const REST_MILLISECONDS: u32 = 120;
        let before = self.state.view.clone();
        let (is_new_step, follows_cursor) = (
            self.steps.begins_one(&change),
            matches!(change, Change::Row(_)),
        );
        self.state.view.apply(change);
        // A listing that is shown alone again has the symbol that was last chosen for it.
        let lens = &mut self.state.view.lens;
        if let ([key], None) = (&lens.listings[..], &lens.against)
            && (before.lens.listings != lens.listings || before.lens.against.is_some())
        {
            lens.symbol = self
                .state
                .workspace
                .listing(key)
                .and_then(|listing| listing.chosen_symbol.clone());
        }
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

    pub(super) fn show(&mut self) {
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
}
