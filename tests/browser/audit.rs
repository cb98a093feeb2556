//! A small listing and a small tree to review, and the steps that tests of reviewing share.

use crate::support::{App, Browser, Kind};

pub const GATE: &str = "\
a.c:10:struct link *gate = find(id);
a.c:20:hold(gate, flags);
a.c:30:gate->state = READY;
a.c:40:release(&gate->lock);
a.c:50:return gate->count;
";

/// A later [`GATE`]: every line has moved, one is new, one is edited and one is gone.
pub const LATER_GATE: &str = "\
src/a.c:15:  struct link *gate = find(id);
src/a.c:25:  hold(gate, flags);
src/a.c:26:  trace(gate);
src/a.c:35:  gate->state = DEAD;
src/a.c:55:  return gate->count;
";

/// `fetch` is called on lines 4, 6 and 12.
pub const DOOR: &str = "\
int read_door(struct door *door, char *from)
{
\tlock(door);
\tfetch(door->name, from,
\t      sizeof(door->name));
\tfetch(door->code, from, 4);
\tunlock(door);
\treturn 0;
}
int read_key(struct key *key, char *from)
{
\treturn fetch(key->bits, from, 8);
}
";

/// [`DOOR`] with another length on line 5, and without the call of `unlock`.
pub fn edited_door() -> String {
    DOOR.replace("sizeof(door->name)", "65536")
        .replace("\tunlock(door);\n", "")
}

/// Starts the app, and opens [`GATE`].
pub fn start_on_gate(kind: Kind) -> App {
    let app = App::start(kind);
    open_gate(&app);
    app
}

/// Opens [`GATE`] from a file.
pub fn open_gate(browser: &Browser) {
    browser.open_file("gate.txt", GATE);
    browser.wait_for_status("5 of 5 lines");
    browser.wait_for_focus("Lines");
}

/// Opens a folder that has this code, always under one name, and searches it for `fetch`.
pub fn search_door(browser: &Browser, code: &str) {
    let file = browser.file("house/door.c", code);
    browser.dismiss_notices();
    browser.upload("Open folder", &[file.parent().unwrap()]);
    browser.search("fetch");
    browser.wait_for_status("3 of 3 lines");
}

pub fn mark_all_ok(browser: &Browser, count: usize) {
    browser.choose("Mark", &format!("Mark {count} shown lines ok"));
    wait_until_saved(browser, &format!("{count} / {count}"));
}

pub fn select_line(browser: &Browser, line: &str) {
    browser.click(".line > .number", line);
    browser.wait_for_cursor(line);
}

pub fn write_note(browser: &Browser, line: &str, note: &str) {
    browser.wait_for_cursor(line);
    browser.press("n");
    browser.type_text(note);
    browser.press("Enter");
    browser.find_with_text(".line.cursor .note", note);
}

/// Answers the sidebar's question, which the first mark brings up.
pub fn sign(browser: &Browser, name: &str) {
    browser.named("Your name").fill(name);
    browser.press("Enter");
    browser.wait_for_all(".author", &[]);
}

pub fn keep(browser: &Browser) {
    browser.named("Keep the code in this browser").click();
    browser.find(".review input:checked");
}

pub fn wait_until_saved(browser: &Browser, progress: &str) {
    browser.wait_for_all(".review h2 .count", &[progress]);
    browser.wait_for_leaving_to_ask(false);
}

/// Waits until the rows have these notes, with `""` for none.
#[track_caller]
pub fn wait_for_notes(browser: &Browser, notes: &[&str]) {
    browser.wait_for_value(
        "[...document.querySelectorAll('.line')].map((x) => x.querySelector('.note')?.textContent ?? '')",
        serde_json::json!(notes),
    );
}
