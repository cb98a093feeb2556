//! Nothing lost and nothing leaked: what the browser stores, and what happens when it cannot.

use crate::review::{GATE, open_gate, wait_until_saved, write_note};
use crate::support::{App, Browser, EP, Kind, Options, Server, dist};
use serde_json::json;
use std::fs;

in_both_browsers!(
    code_is_stored_only_while_kept,
    version_1_still_opens,
    refused_storage_is_said_at_once,
);

/// Runs `work`, a function of the object store that gives a request, and returns its result.
fn in_store(work: &str) -> String {
    format!(
        "await new Promise((done) => {{
            indexedDB.open('refsift:{}').onsuccess = ({{ target: {{ result: database }} }}) => {{
                const transaction = database.transaction('records', 'readwrite');
                const request = ({work})(transaction.objectStore('records'));
                transaction.oncomplete = () => (database.close(), done(request?.result));
            }};
        }})",
        Server::SUB_PATH
    )
}

#[track_caller]
fn wait_for_stored(browser: &Browser, text: &str, is_stored: bool) {
    let records = in_store("(store) => store.getAll()");
    browser.wait_for_value(
        &format!(
            "({records}).some((record) => new TextDecoder().decode(record).includes('{text}'))"
        ),
        json!(is_stored),
    );
}

fn code_is_stored_only_while_kept(kind: Kind) {
    let app = App::start(kind);
    app.paste(GATE);
    app.wait_for_status("5 of 5 lines");
    app.wait_for_leaving_to_ask(false);
    app.press("j b");
    write_note(&app, "20", "Check this");
    wait_for_stored(&app, "Check this", true);
    for code in ["READY", "flags", "a.c"] {
        wait_for_stored(&app, code, false);
    }
    app.wait_for_leaving_to_ask(true);
    app.named("Close gate").click();
    app.answer_prompt("neither kept nor saved", false);
    app.export("Review file", ".review.json");
    app.wait_for_leaving_to_ask(false);
    app.find("[role=grid]").type_text("o");
    app.wait_for_marks("bug ok - - -");
    app.wait_for_leaving_to_ask(true);

    app.click(".toast button", "Keep");
    wait_for_stored(&app, "READY", true);
    app.wait_for_leaving_to_ask(false);
    app.reload();
    app.wait_for_marks("bug ok - - -");
    app.click(".review input:checked", "");
    wait_for_stored(&app, "READY", false);

    app.choose("Open", "Stored in this browser");
    app.find_with_text("dialog tr", "2 / 5marks and notes");
    app.click("dialog td button", "Erase");
    app.answer_prompt("cannot be undone", true);
    app.wait_for_text("No review is stored.");
    app.wait_for_marks("- - - - -");
    app.wait_for_value(&in_store("(store) => store.count()"), json!(0));
}

fn version_1_still_opens(kind: Kind) {
    let app = App::start(kind);
    let records = include_str!("../fixtures/review/store-1.json");
    app.eval(&in_store(&format!(
        "(store) => Object.entries({records}).forEach(([key, record]) =>
            store.put(Uint8Array.from(atob(record), (byte) => byte.charCodeAt(0)), key))"
    )));
    app.reload();
    let check_audit = || {
        app.wait_for_marks("conflict stale todo");
        app.find_with_text(".line .note", "May be null.");
        app.find_with_text("button", "1 marked line gone");
    };
    app.click("[title^='ep · 3 lines']", "");
    check_audit();

    app.choose("Open", "Stored in this browser");
    app.click("button", "Erase everything");
    app.answer_prompt("cannot be undone", true);
    app.wait_for_value(&in_store("(store) => store.count()"), json!(0));
    app.visit(&app.server.url(EP), "41 of 41 lines");
    app.open_file(
        "old.json",
        include_str!("../fixtures/review/version-1.json"),
    );
    check_audit();
}

/// Makes a mark that cannot be stored, and saves it in a file instead.
fn rescue_a_mark(app: &App, problem: &str) {
    open_gate(app);
    app.press("j b");
    app.find_with_text("[role=alert]", problem);
    app.wait_for_marks("bug - - - -");
    app.wait_for_leaving_to_ask(true);
    app.click("button", "Download the review file");
    let file = fs::read_to_string(app.take_download(".review.json")).unwrap();
    assert!(file.contains(r#""verdict":"bug""#), "{file}");
    app.wait_for_leaving_to_ask(false);
}

fn refused_storage_is_said_at_once(kind: Kind) {
    let options = Options {
        refuse_storage: true,
        ..Options::default()
    };
    rescue_a_mark(&App::with(kind, options), "refuses storage");
}

#[test]
fn full_storage_is_said_at_once_and_tried_again() {
    let (browser, server) = (Browser::start(Kind::Chromium), Server::start(&dist()));
    let app = App { browser, server };
    let origin = app.server.url("").replace(Server::SUB_PATH, "");
    let limit = |quota| app.cdp("Storage.overrideQuotaForOrigin", quota);
    limit(json!({ "origin": origin, "quotaSize": 1 }));
    app.visit(&app.server.url(EP), "41 of 41 lines");
    rescue_a_mark(&app, "storage is full");

    limit(json!({ "origin": origin }));
    app.find("[role=grid]").type_text("o");
    app.wait_for_all("[role=alert]", &[]);
    wait_until_saved(&app, "2 / 5");
    app.reload();
    open_gate(&app);
    app.wait_for_marks("bug ok - - -");
}

#[test]
fn marks_outlast_a_killed_tab() {
    let app = App::start(Kind::Chromium);
    let doomed = app.new_tab("about:blank");
    let spare = app.switch_to(&doomed);
    app.press("j b t");
    wait_until_saved(&app, "2 / 41");
    let crash = json!({ "cmd": "Page.crash", "params": {} });
    let outcome = app.driver.send("POST", "/goog/cdp/execute", Some(crash));
    assert!(outcome.unwrap_err().contains("crashed"));

    app.driver.post("/window", json!({ "handle": spare }));
    let marked = format!("{EP}&filter=-mark%3Anone");
    app.visit(&app.server.url(&marked), "2 of 41 lines");
    app.wait_for_marks("bug todo");
}
