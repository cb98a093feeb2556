//! Marks and notes on one listing, and that none is lost or replaced unasked.

use crate::audit::{
    keep, open_gate, select_line, sign, start_on_gate, wait_for_notes, wait_until_saved, write_note,
};
use crate::support::Kind;

in_both_browsers!(
    marks_and_notes_are_undone_and_redone,
    marks_return_with_their_listing,
    two_tabs_share_their_marks,
    rows_stay_while_they_are_marked,
    a_note_after_a_bug_goes_on_that_row,
    ok_on_a_heading_spares_findings,
    a_note_on_a_heading_keeps_other_notes,
    escape_keeps_a_note_on_a_heading,
    the_name_is_asked_for_once,
);

fn marks_and_notes_are_undone_and_redone(kind: Kind) {
    let app = start_on_gate(kind);
    app.press("j o b k");
    write_note(&app, "20", "Leaks a reference");
    app.press("] t");
    app.wait_for_marks("ok bug todo - -");
    app.press("u");
    app.wait_for_marks("ok bug - - -");
    app.press("u");
    app.wait_for_all(".line .note", &[]);
    app.press("Shift+U Shift+U");
    app.wait_for_marks("ok bug todo - -");
    app.wait_for_all(".line .note", &["Leaks a reference"]);
}

fn marks_return_with_their_listing(kind: Kind) {
    let app = start_on_gate(kind);
    app.press("j o b k");
    write_note(&app, "20", "Leaks a reference");
    wait_until_saved(&app, "2 / 5");
    app.reload();
    app.find_with_text(".to-reopen", "2 / 5 reviewed. To go on, reopen gate.txt");
    open_gate(&app);
    app.wait_for_marks("ok bug - - -");
    app.wait_for_all(".line .note", &["Leaks a reference"]);
}

fn two_tabs_share_their_marks(kind: Kind) {
    let app = start_on_gate(kind);
    app.press("j b");
    keep(&app);
    let first = app.new_tab(&app.server.url("#listing=gate.txt"));
    app.wait_for_marks("bug - - - -");
    app.press("End o");
    app.wait_for_marks("bug - - - ok");
    let second = app.switch_to(&first);
    app.wait_for_marks("bug - - - ok");
    select_line(&app, "10");
    app.press("x");
    app.wait_for_marks("- - - - ok");
    app.switch_to(&second);
    app.wait_for_marks("- - - - ok");
}

fn rows_stay_while_they_are_marked(kind: Kind) {
    let app = start_on_gate(kind);
    app.press("j o o o o");
    app.wait_for_marks("ok ok ok ok -");
    app.filter("mark:none", "1 of 5 lines");
    app.press("Enter t");
    app.wait_for_marks("todo");
    app.press("x");
    app.wait_for_marks("-");
}

fn a_note_after_a_bug_goes_on_that_row(kind: Kind) {
    let app = start_on_gate(kind);
    app.press("j j b");
    app.wait_for_cursor("30");
    app.press("n");
    app.type_text("Leaks");
    app.press("Enter");
    wait_for_notes(&app, &["", "Leaks", "", "", ""]);
    app.wait_for_marks("- bug - - -");
    app.wait_for_focus("Lines");
}

fn ok_on_a_heading_spares_findings(kind: Kind) {
    let app = start_on_gate(kind);
    app.press("j b t Home o");
    app.wait_for_marks("bug todo ok ok ok");
    app.find_with_text(".toast", "2 findings were left as they were.");
    app.click(".toast button", "Mark them ok too");
    app.wait_for_marks("ok ok ok ok ok");
    app.wait_for_focus("Lines");
}

fn a_note_on_a_heading_keeps_other_notes(kind: Kind) {
    let app = start_on_gate(kind);
    app.press("j");
    write_note(&app, "10", "May be null");
    app.press("Home n");
    app.wait_for_focus("Note for every selected line");
    app.type_text("to check");
    app.press("Enter");
    app.wait_for_focus("Lines");
    app.wait_until(
        "[...document.querySelectorAll('.line')].every((x) => x.textContent.includes('to check'))",
    );
    app.find_with_text(".line .note", "May be null");
    app.wait_for_marks("- - - - -");
}

fn escape_keeps_a_note_on_a_heading(kind: Kind) {
    let app = start_on_gate(kind);
    app.press("Home n");
    app.wait_for_focus("Note for every selected line");
    app.type_text("to check");
    app.press("Escape");
    wait_for_notes(&app, &["to check"; 5]);
    app.wait_for_focus("Lines");
}

fn the_name_is_asked_for_once(kind: Kind) {
    let app = start_on_gate(kind);
    app.wait_for_all(".author", &[]);
    app.press("j b");
    sign(&app, "Ann");
    wait_until_saved(&app, "1 / 5");

    app.reload();
    open_gate(&app);
    app.wait_for_marks("bug - - - -");
    select_line(&app, "10");
    app.find_with_text(".opinions", "bug by Ann");
    app.press("j o k");
    app.find_with_text(".opinions", "ok by Ann");
    app.wait_for_all(".author", &[]);
    app.choose("Mark", "Your name");
    assert_eq!(app.named("Your name").value(), "Ann");
}
