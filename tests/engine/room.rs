//! The engine stays within its memory: it puts old results away, and refuses what cannot fit.

use refsift::protocol::{Edit, Request};
use refsift::view_state::Change;

use crate::heap;
use crate::host::key;
use crate::provenance::{mark_first_row, reviewed, tree};
use crate::tab::{Tab, file, tar};

const QUERIES: [&str; 3] = ["full:gate", "full:void", "full:="];

/// With the first query's result shown, and how much memory that took.
fn searched() -> (Tab, i64) {
    let mut tab = Tab::new();
    let function =
        "void f(void) { gate = 1; } /* A comment, so that the rows outweigh their view. */";
    let code = format!("{function}{}\n", " ".repeat(300)).repeat(200);
    let paths = Vec::from_iter((0..60).map(|index| format!("{index}.c")));
    tab.act(file(
        "net.tar",
        &tar(&Vec::from_iter(paths.iter().map(|it| (&**it, &*code)))),
    ));
    let before = heap::used();
    tab.search(QUERIES[0]);
    (tab, heap::used() - before)
}

fn put_away(tab: &Tab) -> Vec<String> {
    let all = tab.state.workspace.put_away.iter();
    all.map(|it| format!("{} {}", it.key.label(), it.lines))
        .collect()
}

#[test]
fn an_old_result_makes_way_and_comes_back_with_its_marks() {
    let (mut tab, bytes) = searched();
    mark_first_row(&mut tab);
    tab.search(QUERIES[1]);
    tab.act(Request::Close(key("ep.txt")));
    heap::leave_free(bytes * 3 / 4);
    tab.search(QUERIES[2]);
    assert_eq!(tab.showing(), "search:full:= in net.tar: 12000");
    assert_eq!(
        put_away(&tab),
        ["full:void 12000"],
        "the unmarked one goes first"
    );

    heap::leave_free(bytes * 3 / 4);
    tab.act(Change::Listing(key("search:full:void")));
    mark_first_row(&mut tab);
    heap::leave_free(-bytes);
    tab.search("full:comment");
    assert!(put_away(&tab).contains(&"full:gate 12000".to_owned()));

    heap::leave_free(4 * bytes);
    tab.act(Change::Listing(key("search:full:gate")));
    assert_eq!(
        (&*tab.showing(), reviewed(&tab)),
        ("search:full:gate in net.tar: 12000", 1)
    );
}

#[test]
fn what_cannot_fit_is_refused_and_all_that_cannot_be_made_again_stays() {
    let (mut tab, bytes) = searched();
    tab.act(Request::CloseTree);
    tab.act(tree("other.tar", 40_000));
    tab.act(Change::Listing(key("ep.txt")));
    tab.act(Request::Close(key("search:full:gate")));
    let listing = String::from_iter((1..40_000).map(|line| format!("a.c:{line}:gate = {line};\n")));
    let (listing, archive) = (
        file("big.txt", listing.as_bytes()),
        tree("third.tar", 40_000),
    );
    let open = tab.state.workspace.listings.clone();
    heap::leave_free(bytes / 4);
    tab.search("gate");
    assert!(
        tab.problems()
            .starts_with("The search for gate was stopped. There is not enough memory")
    );
    for (intake, name) in [(listing, "big.txt"), (archive, "third.tar")] {
        heap::leave_free(0);
        tab.act(intake);
        assert!(tab.problems().starts_with(&format!(
            "{name} was not opened. There is not enough memory"
        )));
    }
    assert_eq!(
        (&tab.state.workspace.listings, &*tab.showing()),
        (&open, "ep.txt: 41")
    );
    assert_eq!(tab.state.open_tree().unwrap().name(), "other.tar");
}

#[test]
fn marking_comparing_and_keeping_ask_for_their_memory_first() {
    let mut tab = Tab::new();
    let listing =
        String::from_iter((1..=40_000).map(|line| format!("a.c:{line}:gate = {line};\n")));
    tab.act(file("big.txt", listing.as_bytes()));
    heap::leave_free(2 << 20);
    tab.act(Edit::MarkShown(crate::reviewer::verdict('o')));
    tab.act(Change::Against(Some(key("ep.txt"))));
    let (key, keep) = (key("big.txt"), true);
    tab.act(Request::Keep { key, keep });
    for refusal in [
        "got ready for marks. There is not",
        "were not made",
        "cannot be shown. There is not",
    ] {
        assert!(
            tab.problems().contains(refusal),
            "{refusal}: {}",
            tab.problems()
        );
    }
    assert_eq!((&*tab.showing(), reviewed(&tab)), ("big.txt: 40000", 0));
    assert!(!tab.state.shown()[0].is_kept && !tab.state.would_lose_work());
}
