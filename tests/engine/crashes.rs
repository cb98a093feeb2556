//! What stopped a worker is not run again unless the user asks.

use refsift::page::Action;
use refsift::view_state::Change;

use crate::provenance::tree;
use crate::tab::Tab;

fn crash(tab: &mut Tab) {
    tab.act(Action::Crashed("out of memory".to_owned()));
}

fn searched() -> Tab {
    let mut tab = Tab::new();
    tab.act(tree("net.tar", 20_000));
    tab.search("f7");
    tab
}

#[test]
fn a_search_is_run_again_by_neither_the_new_worker_nor_the_address() {
    let mut tab = searched();
    tab.begin(Action::Search("gate".to_owned()));
    while !tab.address().contains("gate") {
        tab.step();
    }
    let address = tab.address().to_owned();
    crash(&mut tab);
    assert!(
        tab.problems()
            .contains("The search for gate was not run again.")
    );
    assert_eq!(
        (tab.address(), &*tab.showing()),
        ("#listing=ep.txt", "ep.txt: 41")
    );
    tab.act(Action::Navigated(address));
    assert_eq!(tab.showing(), "search:gate (not open): 0");
    assert_eq!(tab.searches, ["f7", "gate"]);
    tab.search("gate");
    assert_eq!(tab.showing(), "search:gate in net.tar: 20000");
}

#[test]
fn a_search_that_an_address_asked_for_leaves_the_address() {
    let mut tab = searched();
    tab.begin(Action::Navigated(
        "#listing=search:gate&local=net.tar".to_owned(),
    ));
    crash(&mut tab);
    assert_eq!((tab.address(), tab.searches.len()), ("#listing=ep.txt", 2));
}

#[test]
fn an_unfinished_filter_is_set_aside_and_a_finished_one_is_kept() {
    let mut tab = searched();
    tab.act(Change::Filter("nothing".to_owned()));
    crash(&mut tab);
    assert_eq!(tab.showing(), "search:f7 in net.tar: 0");

    tab.begin(Change::Filter("/fatal/".to_owned()));
    let address = tab.address().to_owned();
    crash(&mut tab);
    assert_eq!(tab.showing(), "search:f7 in net.tar: 1");
    tab.act(Action::Navigated(address));
    assert_eq!(tab.state.view.lens.filter, "");
}

#[test]
fn a_tree_that_was_being_analysed_is_not_opened_again() {
    let mut tab = Tab::new();
    tab.begin(tree("net.tar", 2));
    while tab.state.workspace.tree.is_none() || tab.state.is_busy() {
        tab.step();
    }
    assert!(!tab.state.workspace.tree.as_ref().unwrap().is_settled);
    crash(&mut tab);
    assert!(tab.problems().contains("net.tar was not opened again."));
    assert_eq!((tab.state.open_tree(), &*tab.showing()), (None, ": 0"));
}

#[test]
fn stops_that_nobody_asked_for_come_to_an_end_however_far_apart() {
    let mut tab = searched();
    let mut stop = || {
        crash(&mut tab);
        (
            tab.has_worker,
            tab.has_worker && tab.state.open_tree().is_some(),
        )
    };
    assert_eq!(
        [stop(), stop(), stop()],
        [(true, true), (true, false), (false, false)]
    );
}
