//! An audit from its first mark to its merge, and on to later versions of the code.

use crate::support::{App, Browser, Kind};
use std::fs;

in_both_browsers!(a_whole_audit, marks_follow_the_code);

pub const GATE: &str = "\
a.c:10:struct link *gate = find(id);
a.c:20:hold(gate, flags);
a.c:30:gate->state = READY;
a.c:40:release(&gate->lock);
a.c:50:return gate->count;
";

/// Opens [`GATE`] from a file.
pub fn open_gate(browser: &Browser) {
    browser.open_file("gate.txt", GATE);
    browser.wait_for_status("5 of 5 lines");
    browser.wait_for_focus("Lines");
}

pub fn write_note(browser: &Browser, line: &str, note: &str) {
    browser.wait_for_cursor(line);
    browser.press("n");
    browser.type_text(note);
    browser.press("Enter");
    browser.find_with_text(".line.cursor .note", note);
}

pub fn wait_until_saved(browser: &Browser, progress: &str) {
    browser.wait_for_all(".review h2 .count", &[progress]);
    browser.wait_for_leaving_to_ask(false);
}

fn a_whole_audit(kind: Kind) {
    let app = App::start(kind);
    open_gate(&app);
    app.press("j o b k");
    write_note(&app, "20", "Leaks a reference");
    app.press("] t");
    app.wait_for_marks("ok bug todo - -");
    app.press("u");
    app.wait_for_marks("ok bug - - -");
    app.press("u");
    app.wait_for_all(".line .note", &[]);
    app.press("U U");
    app.wait_for_marks("ok bug todo - -");
    wait_until_saved(&app, "3 / 5");

    app.reload();
    app.find_with_text(".to-reopen", "3 / 5 reviewed. To go on, reopen gate.txt");
    open_gate(&app);
    app.wait_for_marks("ok bug todo - -");
    app.wait_for_all(".line .note", &["Leaks a reference"]);
    app.named("Keep the code in this browser").click();
    app.find(".review input:checked");

    let first = app.new_tab(&app.server.url("#listing=gate.txt"));
    app.wait_for_marks("ok bug todo - -");
    app.press("End o");
    app.wait_for_marks("ok bug todo - ok");
    let second = app.switch_to(&first);
    app.wait_for_marks("ok bug todo - ok");

    // Rows stay while they are marked, although they no longer pass the filter.
    app.filter("mark:none", "1 of 5 lines");
    app.press("Enter t");
    app.wait_for_marks("todo");
    app.press("x");
    app.wait_for_marks("-");
    app.switch_to(&second);
    app.wait_for_marks("ok bug todo - ok");
    app.close_tab();
    let mine = app.export("Review file", ".review.json");

    let colleague = App::start(kind);
    colleague.upload("Open files", &[&mine]);
    colleague.wait_for_marks("ok bug todo - ok");
    colleague.wait_for_all(".line .note", &["Leaks a reference"]);
    colleague.press("j b k");
    write_note(&colleague, "10", "May be null");
    colleague.press("] o");
    colleague.wait_for_marks("bug bug todo ok ok");
    let theirs = fs::read(colleague.export("Review file", ".review.json")).unwrap();
    drop(colleague);

    app.open_file("theirs.json", theirs);
    app.wait_for_text("theirs.json was merged");
    app.filter("", "5 of 5 lines");
    app.wait_for_marks("conflict bug todo ok ok");
    app.wait_for_all(".line .note", &["May be null", "Leaks a reference"]);
    app.filter("mark:conflict", "1 of 5 lines");
    app.press("Enter");
    app.wait_for_text("it is marked ok and bug");
    app.press("b");
    app.wait_for_marks("bug");
    app.filter("mark:todo", "1 of 5 lines");
    app.choose("Mark", "Mark 1 shown line ok");
    app.filter("", "5 of 5 lines");
    app.wait_for_marks("bug bug ok ok ok");
}

fn marks_follow_the_code(kind: Kind) {
    let app = App::start(kind);
    open_gate(&app);
    app.press("Home o");
    app.wait_for_marks("ok ok ok ok ok");
    app.press("Home j j j");
    write_note(&app, "30", "Under the lock");
    wait_until_saved(&app, "5 / 5");

    app.open_file(
        "later.txt",
        "src/a.c:15:  struct link *gate = find(id);\nsrc/a.c:25:  hold(gate, flags);\n\
         src/a.c:26:  trace(gate);\nsrc/a.c:35:  gate->state = DEAD;\nsrc/a.c:55:  return gate->count;\n",
    );
    app.wait_for_marks("ok ok - stale ok");
    app.wait_for_all(".line:has(.stale) .note", &["Under the lock"]);
    app.click("button", "1 marked line gone");
    app.find_with_text("dialog dl", "40");
    app.press("Escape");
    app.filter("mark:stale", "1 of 5 lines");
    app.filter("", "5 of 5 lines");

    app.named("Compare with gate as the earlier").click();
    app.wait_for_all(".line .sign", &["", "", "+", "~", "−", ""]);
    app.wait_for_all(".line .edited", &["DEAD"]);
    app.filter("change:gone", "1 of 6 lines");
    app.wait_for_lines("40");
    app.click("button", "Swap");
    app.wait_for_lines("26");
    app.filter("", "6 of 6 lines");
    app.click("button", "Stop comparing");
    app.wait_for_marks("ok ok ok ok ok");

    app.open_file("unrelated.txt", "b.c:10:bolt = 1;\nb.c:20:use(bolt);\n");
    app.wait_for_status("2 of 2 lines");
    app.wait_for_marks("- -");
    app.press("Home n");
    app.wait_for_focus("Note for every selected line");
    app.type_text("to check");
    app.press("Enter");
    app.wait_for_all(".line .note", &["to check"; 2]);
    app.wait_for_marks("- -");
    app.wait_for_focus("Lines");
}
