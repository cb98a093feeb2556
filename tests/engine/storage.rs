//! Marks in the browser's storage: through reloads, failures, upgrades and other tabs.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use fastrand::Rng;
use refsift::protocol::{Edit, Gesture, Motion, Request};
use refsift::review::store::{Records, StoreError};

use crate::host::{Host, key};
use crate::memory::Memory;
use crate::reviewer::verdict;

const LISTING: &str = "a.c:10:struct link *ep = find(id);\na.c:20:hold(ep, flags);\n\
    a.c:30:ep->state = READY;\na.c:40:release(&ep->lock);\n";

fn tab(memory: &Memory) -> Host {
    let mut host = Host::new(memory);
    host.open("first", LISTING.as_bytes());
    host
}

#[test]
fn marks_return_after_a_reload_or_closing_and_no_code_is_stored() {
    let mut host = tab(&Memory::default());
    assert_eq!(host.memory.records().len(), 0);
    host.mark("ob.t");
    host.send(Request::Close(key("first")));
    assert!(!host.seen().workspace.stored[0].is_open && !host.seen().workspace.can_undo);
    assert_eq!(tab(&host.memory).marks(), "ob.t");
    assert!(!host.memory.holds("READY") && !host.memory.holds("a.c"));
}

#[test]
fn erasing_takes_one_audit_from_every_tab_and_leaves_the_others() {
    let mut host = tab(&Memory::default());
    host.mark("o...");
    let mut other_tab = tab(&host.memory);
    host.open("other", b"b.c:1:skb = 0;\nb.c:2:free(skb);\n");
    host.mark("b.");
    let audit = host.seen().workspace.stored[1].id;
    host.send(Request::Erase(Some(audit)));
    other_tab.settle();
    assert_eq!((&*other_tab.marks(), &*host.marks()), ("....", "b."));
    host.send(Request::Erase(None));
    assert_eq!((&*host.marks(), host.memory.records().len()), ("..", 0));
}

#[test]
fn a_change_that_is_refused_waits_and_is_saved_with_the_next() {
    let mut host = tab(&Memory::default());
    host.memory.fail(StoreError::Full, 1);
    host.mark("o...");
    assert!(host.seen().workspace.storage_problem.is_some() && host.info().is_at_risk);
    host.mark(".b..");
    assert_eq!(
        (
            &host.seen().workspace.storage_problem,
            &*tab(&host.memory).marks()
        ),
        (&None, "ob..")
    );
}

#[test]
fn without_any_storage_marks_last_as_long_as_the_tab() {
    let memory = Memory::default();
    memory.fail(StoreError::Refused("no".to_owned()), 1000);
    let mut host = tab(&memory);
    host.mark("ob..");
    host.send(Request::Close(key("first")));
    host.open("first", LISTING.as_bytes());
    assert_eq!((&*host.marks(), memory.records().len()), ("ob..", 0));
}

#[test]
fn after_the_browser_closes_and_empties_the_store_all_marks_are_saved_again() {
    let mut host = tab(&Memory::default());
    host.mark("ob..");
    host.memory.delete("").unwrap();
    host.memory.fail(StoreError::Closed, 1);
    host.mark("..t.");
    assert_eq!(
        (
            &host.seen().workspace.storage_problem,
            &*tab(&host.memory).marks()
        ),
        (&None, "obt.")
    );
}

#[test]
fn two_tabs_that_type_one_note_at_once_keep_both_texts() {
    let memory = Memory::default();
    let mut tabs = [tab(&memory), tab(&memory)];
    tabs[0].note(0, "Old.");
    for length in 1..=4 {
        for (tab, text) in tabs.iter_mut().zip(["Left", "Rite"]) {
            tab.settle();
            tab.edit(tab.note_edit(0, "Old.", &text[..length]));
        }
    }
    let note = tab(&memory).notes().remove(0);
    assert!(matches!(&*note, "Left\nRite" | "Rite\nLeft"), "{note}");
}

#[test]
fn a_long_log_is_folded_with_the_other_tabs_marks_in_it() {
    let memory = Memory::default();
    let (mut left, mut right) = (tab(&memory), tab(&memory));
    right.mark(".bt.");
    for turn in 0..300 {
        left.mark(["...o", "...t"][turn % 2]);
    }
    assert!(memory.records().len() < 100);
    assert_eq!(tab(&memory).marks(), ".btt");
}

/// Requests, time slices, storage tasks and the tabs' news of each other come in any order.
#[test]
fn two_engines_interleaved_over_one_store_agree_and_lose_nothing() {
    let mut conflicts = 0;
    for seed in 0..300 {
        let (random, memory) = (&mut Rng::with_seed(seed), Memory::default());
        let mut tabs = [tab(&memory), tab(&memory)];
        let mut last_own = ['.'; 2];
        for _ in 0..random.usize(..80) {
            let side = random.usize(..2);
            let (tab, letter) = (
                &mut tabs[side],
                random.choice(['o', 't', 'b', '.']).unwrap(),
            );
            // Each tab has one row to itself, and they share the other two.
            let row = random.choice([side as u32, 2, 3]).unwrap();
            match random.u8(..8) {
                0..3 => {
                    let select = Gesture::Move {
                        motion: Motion::To(row + 1),
                        extend: false,
                    };
                    tab.engine.handle(Request::View(select), None);
                    tab.engine
                        .handle(Request::Review(Edit::Mark(verdict(letter))), None);
                    last_own[side] = if row < 2 { letter } else { last_own[side] };
                }
                3 => tab.engine.handle(
                    Request::Review(tab.note_edit(row, "", &format!("From {side}."))),
                    None,
                ),
                4 => _ = tab.engine.work(),
                5 => _ = tab.hear_other_tabs(),
                _ => _ = tab.run_task(),
            }
        }
        for side in [0, 1, 0] {
            tabs[side].settle();
        }
        let [left, right] = &mut tabs;
        let (mut fresh, file) = (tab(&memory), left.review_file());
        assert_eq!(
            [right.review_file(), fresh.review_file()],
            [&*file, &*file],
            "seed {seed}"
        );
        assert!(
            fresh.marks().starts_with(&String::from_iter(last_own)),
            "seed {seed}"
        );
        fresh.open("again.json", file.as_bytes());
        assert_eq!(fresh.review_file(), file, "seed {seed}");
        conflicts += fresh.marks().matches('c').count();
    }
    assert!(conflicts > 30, "only {conflicts} conflicts were tried");
}

fn store_of_version_1() -> Memory {
    let memory = Memory::default();
    let records = serde_json::from_str::<BTreeMap<String, String>>(include_str!(
        "../fixtures/review/store-1.json"
    ));
    for (key, record) in records.unwrap() {
        memory
            .put(&key, &BASE64_STANDARD.decode(record).unwrap())
            .unwrap();
    }
    memory
}

#[test]
fn a_store_of_version_1_opens_whole() {
    let memory = store_of_version_1();
    for _ in 0..2 {
        let mut host = Host::new(&memory);
        host.show_alone("ep");
        assert_eq!((&*host.marks(), host.info().is_kept), ("cstg", true));
        assert_eq!(
            host.notes(),
            [
                "May be null.",
                "",
                "Check the \"slow\" path.\nAnd the fast one."
            ]
        );
        assert_eq!(host.seen().workspace.stored.len(), 1);
        assert!(host.report().contains("Leaks a reference."));
        host.open("first", LISTING.as_bytes());
        assert_eq!(
            (&*host.marks(), &*host.notes()[1]),
            ("cbot", "Leaks a reference.")
        );
    }
    assert!(memory.records().values().all(|record| record[0] == 2));
}

#[test]
fn a_newer_or_damaged_store_is_left_as_it_is() {
    for (byte, value, problem) in [(0, 3, "A newer refsift"), (1, 0xff, "damaged")] {
        let memory = store_of_version_1();
        for (key, mut record) in memory
            .records()
            .into_iter()
            .filter(|it| it.0.starts_with("s"))
        {
            record[byte] = value;
            record.truncate(12);
            memory.put(&key, &record).unwrap();
        }
        let before = memory.records();
        let mut host = tab(&memory);
        host.mark("o...");
        assert!(
            host.seen()
                .workspace
                .storage_problem
                .as_ref()
                .unwrap()
                .contains(problem)
        );
        assert_eq!((&*host.marks(), memory.records()), ("o...", before));
    }
}
