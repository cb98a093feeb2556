//! Review files that pass between two people.

use crate::audit::{LATER_GATE, mark_all_ok, select_line, sign, start_on_gate, write_note};
use crate::support::{App, Browser, Kind};
use std::fs;

in_both_browsers!(
    a_verdict_changed_by_a_colleague_is_no_conflict,
    a_conflict_says_who_said_what,
    a_review_of_other_code_opens_by_itself,
);

fn review_file(browser: &Browser) -> Vec<u8> {
    fs::read(browser.export("Review file", ".review.json")).unwrap()
}

fn a_verdict_changed_by_a_colleague_is_no_conflict(kind: Kind) {
    let app = start_on_gate(kind);
    app.press("j o b k");
    write_note(&app, "20", "Leaks a reference");

    let colleague = App::start(kind);
    colleague.open_file("mine.json", review_file(&app));
    colleague.wait_for_marks("ok bug - - -");
    colleague.wait_for_all(".line .note", &["Leaks a reference"]);
    colleague.press("j b k");
    write_note(&colleague, "10", "May be null");
    colleague.press("] o");
    colleague.wait_for_marks("bug bug ok - -");

    app.open_file("theirs.json", review_file(&colleague));
    app.wait_for_text("theirs.json was merged");
    app.wait_for_marks("bug bug ok - -");
    app.wait_for_all(".line .note", &["May be null", "Leaks a reference"]);
    app.click(".toast button", "Undo");
    app.wait_for_marks("ok bug - - -");
    app.wait_for_all(".line .note", &["Leaks a reference"]);
}

fn a_conflict_says_who_said_what(kind: Kind) {
    let bob = start_on_gate(kind);
    bob.press("j b k");
    write_note(&bob, "10", "May be null");
    sign(&bob, "Bob");
    let theirs = review_file(&bob);
    drop(bob);

    let ann = start_on_gate(kind);
    ann.press("j o o");
    sign(&ann, "Ann");
    ann.open_file("theirs.json", theirs);
    ann.wait_for_marks("conflict ok - - -");
    select_line(&ann, "10");
    ann.find_with_text(".doubted", "Conflict");
    let anns = ann.find_with_text(".opinions li", "ok by Ann").text();
    let bobs = ann.find_with_text(".opinions li", "bug by Bob").text();
    assert!(bobs.contains("May be null"), "{bobs}");
    assert!(!anns.contains("May be null"), "{anns}");
    ann.press("b");
    ann.wait_for_marks("bug ok - - -");
}

fn a_review_of_other_code_opens_by_itself(kind: Kind) {
    let colleague = start_on_gate(kind);
    mark_all_ok(&colleague, 5);
    let theirs = review_file(&colleague);
    drop(colleague);

    let app = App::start(kind);
    app.open_file("later.txt", LATER_GATE);
    app.wait_for_lines("15 25 26 35 55");
    app.open_file("theirs.json", theirs);
    app.wait_for_lines("10 20 30 40 50");
    app.wait_for_marks("ok ok ok ok ok");
    app.click(".toast button", "Merge them there");
    app.wait_for_lines("15 25 26 35 55");
    app.wait_for_marks("ok ok - stale stale");
}
