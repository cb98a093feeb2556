//! A result knows which tree or text it came from, through reloads, other trees and cancelling.

use refsift::model::Verdict;
use refsift::page::{Action, Intake};
use refsift::protocol::{Edit, Gesture, ListingKey, Motion, TreeKey};
use refsift::view_state::Change;

use crate::host::key;
use crate::memory::Memory;
use crate::tab::{SAMPLE, Tab, file, tar};

/// `gate` has this many lines in it.
pub fn tree(name: &str, lines: usize) -> Intake {
    let function = |index| format!("void f{index}(void) {{ gate = {index}; }}\n");
    file(
        name,
        &tar(&[(
            "a.c",
            &(String::from_iter((0..lines).map(function)) + "int last;\n"),
        )]),
    )
}

/// It takes several steps to load.
fn slow_tree(name: &str) -> Intake {
    let filler = "nothing to see here\n".repeat(1_000_000);
    file(name, &tar(&[("a.c", "int gate;\n"), ("b.txt", &filler)]))
}

fn searched(name: &str, lines: usize) -> Tab {
    let mut tab = Tab::new();
    tab.act(tree(name, lines));
    tab.search("gate");
    tab
}

pub fn mark_first_row(tab: &mut Tab) {
    let (motion, extend) = (Motion::Enter, false);
    tab.begin(Gesture::Move { motion, extend });
    tab.begin(Edit::Mark(Some(Verdict::Bug)));
}

pub fn reviewed(tab: &Tab) -> u32 {
    tab.state.shown()[0].coverage.reviewed()
}

#[test]
fn the_shown_search_runs_again_in_the_next_tree_and_the_earlier_result_keeps_its_marks() {
    let mut tab = searched("ext4.tar", 2);
    mark_first_row(&mut tab);
    tab.act(Change::Filter("gate".to_owned()));
    tab.act(tree("net.tar", 3));
    assert_eq!(tab.showing(), "search:gate in net.tar: 3");
    assert!(
        tab.address().ends_with("&local=net.tar"),
        "{}",
        tab.address()
    );
    tab.back();
    assert_eq!(
        (&*tab.showing(), reviewed(&tab)),
        ("gate (earlier) in ext4.tar: 2", 1)
    );
}

#[test]
fn marks_carry_into_the_same_tree_opened_again_past_one_where_nothing_was_found() {
    let mut tab = searched("net.tar", 2);
    mark_first_row(&mut tab);
    tab.act(tree("wrong.tar", 0));
    assert_eq!(tab.showing(), "search:gate in wrong.tar: 0");
    tab.act(tree("net.tar", 3));
    assert_eq!(
        (&*tab.showing(), reviewed(&tab)),
        ("search:gate in net.tar: 3", 1)
    );
    tab.act(Change::Listing(key("gate (earlier)")));
    assert_eq!(tab.showing(), "gate (earlier) in net.tar: 2");
}

#[test]
fn a_search_that_was_out_of_sight_keeps_its_trees_name_until_it_is_run_again() {
    let mut tab = searched("ext4.tar", 2);
    tab.act(Change::Listing(key("ep.txt")));
    tab.act(tree("net.tar", 3));
    tab.act(Change::Listing(key("search:gate")));
    assert_eq!(tab.showing(), "search:gate in ext4.tar: 2");
    assert_eq!(tab.address(), "#listing=search%3Agate&local=ext4.tar");
    tab.act(Action::SearchOpenTree("gate".to_owned()));
    assert_eq!(tab.showing(), "search:gate in net.tar: 3");
}

#[test]
fn after_a_reload_a_search_waits_for_the_users_tree_even_if_the_sample_has_its_name() {
    for name in ["net.tar", SAMPLE] {
        let mut tab = searched(name, 2).reloaded();
        for query in ["gate", "f1"] {
            tab.search(query);
            assert_eq!(tab.showing(), format!("search:{query} (not open): 0"));
            assert_eq!(tab.state.view.tree, Some(TreeKey::Local(name.to_owned())));
            assert_eq!(tab.state.open_tree(), None);
        }
        tab.act(tree(name, 2));
        assert_eq!(tab.showing(), format!("search:f1 in {name}: 1"));
    }
}

#[test]
fn opening_the_sample_does_not_answer_for_the_users_tree_unless_asked() {
    for mut tab in [searched("net.tar", 2), searched("net.tar", 2).reloaded()] {
        let before = tab.showing();
        tab.act(Action::OpenSeed(SAMPLE.to_owned()));
        assert_eq!(tab.showing(), before);
        tab.search("gate");
        assert_eq!(tab.showing(), "search:gate in sample.tar: 1");
    }
}

#[test]
fn released_links_keep_working() {
    let visit = |fragment| Tab::visit(&Memory::default(), fragment);
    let tab = visit("#listing=search%3Agate&tree=sample.tar");
    assert_eq!(tab.reloaded().showing(), "search:gate in sample.tar: 1");

    let mut tab = visit("#listing=search%3Agate&filter=f1");
    tab.search("gate");
    assert_eq!(tab.showing(), "search:gate (not open): 0");
    tab.act(tree("net.tar", 2));
    assert_eq!(tab.showing(), "search:gate in net.tar: 1");
}

#[test]
fn a_link_into_the_sites_tree_is_not_answered_from_the_users() {
    let mut tab = searched("net.tar", 2);
    tab.act(Action::Navigated(
        "#tree=sample.tar&listing=search:full:gate".to_owned(),
    ));
    assert_eq!(tab.showing(), "search:full:gate (not open): 0");
    tab.act(Action::OpenSeed(SAMPLE.to_owned()));
    assert_eq!(tab.showing(), "search:full:gate in sample.tar: 1");
}

#[test]
fn a_search_outlasts_a_cancelled_load_whether_it_was_typed_during_or_after() {
    for (has_sample, is_during) in [(false, true), (false, false), (true, true), (true, false)] {
        let mut tab = Tab::new();
        if has_sample {
            tab.search("ring");
        }
        tab.begin(slow_tree("net.tar"));
        let cancel = tab.until_job("Opening net.tar");
        if is_during {
            tab.begin(Action::Search("gate".to_owned()));
        }
        tab.act(cancel);
        if !is_during {
            tab.search("gate");
        }
        assert_eq!(tab.showing(), "search:gate (not open): 0");
        assert_eq!(tab.address(), "#listing=search%3Agate&local=net.tar");
        tab.act(tree("net.tar", 2));
        assert_eq!(tab.showing(), "search:gate in net.tar: 2");
    }
}

#[test]
fn repeating_a_search_and_cancelling_that_leaves_the_finished_result() {
    let mut tab = searched("net.tar", 2);
    tab.search("gate");
    assert_eq!(tab.state.workspace.listings.len(), 2);

    tab.begin(tree("big.tar", 40_000));
    tab.until_job("Searching");
    tab.step();
    tab.cancel("Searching");
    assert_eq!(tab.showing(), "search:gate in net.tar: 2");
    tab.begin(Action::Search("gate".to_owned()));
    tab.cancel("Searching");
    assert_eq!(tab.showing(), "search:gate in net.tar: 2");
    tab.search("gate");
    assert_eq!(tab.showing(), "search:gate in big.tar: 40000");
}

#[test]
fn after_a_reload_only_the_same_paste_gets_its_view_back() {
    let paste = |name| Intake::Paste(format!("a.c:1:{name} = 1;\na.c:2:put({name}, x);\n"));
    let mut tab = Tab::new();
    tab.act(paste("bolt"));
    tab.act(Change::Symbol(Some("x".to_owned())));
    tab.act(Change::Filter("callee:put".to_owned()));

    let mut other = tab.reloaded();
    other.act(paste("latch"));
    assert_eq!(
        (other.state.summary.shown, &other.state.view.lens.symbol),
        (2, &None)
    );
    other.back();
    assert_eq!(other.showing(), "paste (not open): 0");
    other.act(paste("bolt"));
    assert_eq!(
        (&*other.showing(), other.address()),
        ("paste: 1", tab.address())
    );
}

#[test]
fn a_closed_seed_keeps_its_name() {
    let mut tab = Tab::new();
    tab.act(Action::Close(key("ep.txt")));
    let closed = &tab.state.closed_seeds[&ListingKey::file("ep.txt")];
    assert_eq!((&*closed.name, closed.lines), ("ep", 41));
}
