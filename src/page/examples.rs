//! The first screen's examples, which are searches of the sample tree.

use super::action::FileHandle;
use super::address;
use super::effect::{Effect, Target};
use super::state::State;
use crate::protocol::{Gesture, ListingKey, Motion, Origin, Request, TreeKey};
use crate::view_state::Change;

pub const SAMPLE_TREE: &str = "ferry.tar.gz";

pub struct Example {
    pub title: &'static str,
    pub query: &'static str,
    filter: &'static str,
    /// A review file of that search, to be merged into it.
    review: Option<&'static str>,
}

pub const EXAMPLES: [Example; 3] = [
    Example {
        title: "A field's writes",
        query: "refs:ferry_dev.state",
        filter: "access:store",
        review: None,
    },
    Example {
        title: "Callers through a table",
        query: "callers:ferry_close",
        filter: "",
        review: None,
    },
    Example {
        title: "A review in progress",
        query: "refs:link.backlog",
        filter: "",
        review: Some(include_str!("../../static/sample.review.json")),
    },
];

impl State {
    pub fn has_sample(&self) -> bool {
        self.archives().any(|seed| seed.name == SAMPLE_TREE)
    }

    /// Whether all that is in view came with refsift, and the user has opened nothing of their own.
    pub fn is_demo(&self) -> bool {
        let sample = Some(TreeKey::Site(SAMPLE_TREE.to_owned()));
        let is_given = |key: &ListingKey| {
            self.seed_position(key).is_some() || (key.is_search() && self.view.tree == sample)
        };
        !self.pending.has_opened_own
            && !self.seeds.is_empty()
            && [self.view.tree.clone(), self.open_tree()]
                .iter()
                .all(|tree| tree.is_none() || *tree == sample)
            && self.view.lens.keys().all(is_given)
    }

    pub fn shown_example(&self) -> Option<usize> {
        let query = self.view.lens.only()?.query()?;
        EXAMPLES.iter().position(|example| example.query == query)
    }
}

/// Finishes an example whose search is complete.
pub fn present(state: &mut State) {
    let Some(example) = state
        .pending
        .example
        .take()
        .filter(|&it| state.shown_example() == Some(it))
    else {
        return;
    };
    let Example { filter, review, .. } = EXAMPLES[example];
    if let Some(review) = review.filter(|_| state.shown().iter().all(|it| !it.has_review)) {
        let (key, file) = (
            ListingKey::file("The sample review"),
            FileHandle::new(review.to_owned()),
        );
        state.effects.push(Effect::SendParcel(
            [(
                Request::Open {
                    key,
                    origin: Origin::File,
                },
                vec![file],
            )]
            .into(),
        ));
    }
    state.view.apply(Change::Filter(filter.to_owned()));
    address::replace_address(state, &state.view.clone());
    address::show(state);
    state.send(Request::View(Gesture::Move {
        motion: Motion::Enter,
        extend: false,
    }));
    state.effects.push(Effect::Focus(Target::Results));
}
