//! Works out the first screen of a first visit, so that it need not wait for the engine's download.

use crate::inputs::Seed;
use anyhow::Result;
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use refsift::engine::{Effect, Engine, Port};
use refsift::protocol::{
    Lens, ListingKey, Origin, Reply, Request, is_archive_name, seeds_opened_at_first,
};
use std::cell::RefCell;
use std::rc::Rc;

struct Recorder(Rc<RefCell<Vec<Reply>>>);

impl Port for Recorder {
    fn emit(&mut self, effect: Effect) {
        let Effect::Reply(reply) = effect else {
            return;
        };
        let mut replies = self.0.borrow_mut();
        replies.retain(|earlier| std::mem::discriminant(earlier) != std::mem::discriminant(&reply));
        replies.push(reply);
    }

    /// Time stands still, so that a build gives the same bytes every time.
    fn now(&self) -> f64 {
        0.0
    }
}

/// What the engine will say once the page has opened its seeds, if the first is a small listing.
pub fn replies(seeds: &[Seed]) -> Result<Option<String>> {
    let replies = Rc::default();
    let mut engine = Engine::new(Box::new(Recorder(Rc::clone(&replies))));
    for seed in seeds_opened_at_first(seeds, |seed| (&seed.name, seed.asset.bytes.len() as u64)) {
        let file = Rc::new(Rc::<[u8]>::from(&seed.asset.bytes[..]));
        engine.handle(
            Request::Open {
                key: ListingKey::file(&seed.name),
                origin: Origin::Bundled,
            },
            Some(file),
        );
    }
    while engine.work() {}
    let first = seeds.iter().find(|seed| !is_archive_name(&seed.name));
    let lens = Lens {
        listings: Vec::from_iter(first.map(|seed| ListingKey::file(&seed.name))),
        ..Lens::default()
    };
    engine.handle(
        Request::Show {
            generation: 0,
            lens,
            row: None,
        },
        None,
    );
    while engine.work() {}
    let mut replies = replies.take();
    replies.retain(|reply| {
        matches!(
            reply,
            Reply::Workspace(_) | Reply::Page { .. } | Reply::Summary(_)
        )
    });
    let has_rows = replies
        .iter()
        .any(|reply| matches!(reply, Reply::Summary(summary) if summary.total > 0));
    Ok(has_rows.then_some(BASE64_STANDARD.encode(postcard::to_stdvec(&replies)?)))
}
