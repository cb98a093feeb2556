//! Runs searches that nobody sees. A browser optimises WebAssembly only once it has run for a
//! while, so the user's first searches would otherwise take twice as long as later ones.

use crate::protocol::Lens;
use crate::tree::{Search, Tree};
use crate::views::Viewer;

const STEPS: usize = 10;

pub fn rehearse(tree: &mut Tree) {
    // Among all names are members, whose owners take code and tables that no other name does.
    run(tree, "refs:*");
    if let Some(commonest) = tree.complete("", false, 1).names.pop() {
        run(tree, &commonest.name);
    }
}

fn run(tree: &mut Tree, query: &str) {
    let Ok(mut search) = Search::new(query) else {
        return;
    };
    let mut listing = search.listing();
    let _ = (0..STEPS).find(|_| search.step(tree, &mut listing).unwrap_or(true));
    let mut viewer = Viewer::default();
    viewer.show(Lens::default(), None);
    viewer.refresh(&listing);
    std::hint::black_box((viewer.page(&listing, &|_| None), viewer.summary(&listing)));
}
