//! What stays in the sidebar, and what a later visit comes back to.

use std::fs;
use std::path::Path;
use std::rc::Rc;

use refsift::page::{Action, EXAMPLES, Preferences};
use refsift::protocol::{FileOf, FoldersOf, ListingKey, Location, Request, SkippedFiles};
use refsift::view_state::Change;

use crate::host::{Host, key};
use crate::memory::Memory;
use crate::provenance::{mark_first_row, tree};
use crate::tab::{SAMPLE, Tab, tar};

fn searches(tab: &Tab) -> Vec<&str> {
    Vec::from_iter(
        tab.state
            .workspace
            .listings
            .iter()
            .filter_map(|it| it.key.query()),
    )
}

fn opened() -> Tab {
    let mut tab = Tab::new();
    tab.act(tree("net.tar", 4));
    tab
}

#[test]
fn opening_a_tree_shows_it() {
    let tab = opened();
    assert_eq!(tab.state.view.lens.listings, []);
    assert_eq!(tab.state.source().unwrap().path, "a.c");
}

#[test]
fn a_search_replaces_the_last_unless_that_is_marked_or_pinned() {
    let mut tab = opened();
    tab.search("f0");
    tab.search("f1");
    assert_eq!(searches(&tab), ["f1"]);
    tab.act(Action::Pin(key("search:f1"), true));
    tab.search("f2");
    mark_first_row(&mut tab);
    tab.search("f3");
    tab.search("defs:(");
    assert_eq!(
        searches(&tab),
        ["f1", "f2", "f3"],
        "a faulty search replaces nothing"
    );
    assert_eq!(tab.state.preferences.searches, ["f3", "f2", "f1", "f0"]);
}

#[test]
fn back_runs_a_replaced_search_again() {
    let mut tab = opened();
    tab.search("gate");
    tab.search("f1");
    tab.back();
    assert_eq!(tab.showing(), "search:gate in net.tar: 4");
}

#[test]
fn a_visit_with_no_address_returns_to_the_last_line() {
    let mut tab = Tab::new();
    tab.act(Action::OpenSeed(SAMPLE.to_owned()));
    tab.search("gate");
    let line = Location::of_line("sample.c", 1);
    tab.act(Change::Source(Some(line.clone())));
    let visit =
        |fragment| Tab::visit_with(&tab.host.memory, fragment, tab.state.preferences.clone());
    let later = visit("");
    assert_eq!(
        (&*later.showing(), later.state.source()),
        ("search:gate in sample.tar: 1", Some(line))
    );
    assert_eq!(
        visit("#listing=ep.txt").showing(),
        "ep.txt: 41",
        "a link wins"
    );

    tab.act(Request::CloseTree);
    assert!(matches!(
        tab.state.preferences,
        Preferences {
            last_view: None,
            ..
        }
    ));
}

fn open_kept(bytes: &[u8]) -> Host {
    let mut host = Host::new(&Memory::default());
    let copy = Rc::new(Rc::<[u8]>::from(bytes));
    host.engine
        .handle(Request::OpenKeptTree("lx.tar".to_owned()), Some(copy));
    host.settle();
    host
}

#[test]
fn a_kept_tree_opens_as_it_was_and_a_cut_one_is_refused() {
    let mut host = Host::new(&Memory::default());
    host.open(
        "lx.tar",
        &tar(&[
            ("lx/a.c", "int gate;\n"),
            ("lx/é/b.c", "gate();"),
            ("lx/a.o", "\0\0"),
        ]),
    );
    let copy = host.file(FileOf::Tree);
    let all = |host: &mut Host| {
        host.search("gate");
        let folders = host.ask(FoldersOf {
            open: vec!["é/".to_owned()],
        });
        (
            host.exported(),
            folders,
            host.ask(SkippedFiles { limit: 9 }),
        )
    };
    assert_eq!(all(&mut open_kept(copy.as_bytes())), all(&mut host));
    assert_eq!(host.info().coverage.total(), 2);
    let cut = open_kept(&copy.as_bytes()[..copy.len() - 1]);
    assert_eq!(
        (
            cut.seen().problems.len(),
            cut.seen().workspace.tree.is_some()
        ),
        (1, false)
    );
}

#[test]
fn a_tree_kept_in_version_1_opens() {
    let mut host = open_kept(include_bytes!("../fixtures/review/kept-tree-1"));
    host.search("gate");
    assert_eq!(host.exported(), "a.c:1:int gate;\nsub/b.c:1:gate();\n");
}

#[test]
fn the_sample_review_fits_the_sample_tree() {
    let mut host = Host::new(&Memory::default());
    host.open(
        "ferry.tar.gz",
        &fs::read(Path::new("seeds/ferry.tar.gz")).unwrap(),
    );
    host.search(EXAMPLES[2].query);
    host.open(
        "review.json",
        &fs::read("static/sample.review.json").unwrap(),
    );
    assert_eq!(
        host.lens.listings,
        [ListingKey::Search(EXAMPLES[2].query.to_owned())]
    );
    assert_eq!(host.filter("mark:stale"), 0);
    assert_eq!(host.info().gone, 0);
    assert!(host.filter("mark:none") > 0 && host.filter("mark:bug") > 0);
}
