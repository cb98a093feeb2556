//! Nothing lost and nothing leaked: what the browser stores, and what happens when it cannot.

use crate::audit::{GATE, open_gate, select_line, wait_until_saved, write_note};
use crate::offline::wait_for_offline_copy;
use crate::support::{App, Browser, EP, Kind, Options, Quirk, Server, dist};
use serde_json::json;
use std::fs;

in_both_browsers!(
    a_paste_is_not_left_until_it_is_saved,
    code_is_stored_only_while_kept,
    a_review_is_erased,
    a_version_1_store_opens_whole,
    a_version_1_file_opens_whole,
    the_first_mark_asks_for_lasting_storage,
    marks_are_saved_again_after_the_browser_closes_the_database,
    refused_storage_is_said_at_once,
    full_storage_is_said_at_once_and_tried_again,
    marks_outlast_a_crash,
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

fn start_on_a_marked_paste(kind: Kind) -> App {
    let app = App::start(kind);
    app.paste(GATE);
    app.wait_for_status("5 of 5 lines");
    app.wait_for_leaving_to_ask(false);
    app.press("j b");
    select_line(&app, "20");
    write_note(&app, "20", "Check this");
    wait_for_stored(&app, "Check this", true);
    app
}

fn a_paste_is_not_left_until_it_is_saved(kind: Kind) {
    let app = start_on_a_marked_paste(kind);
    app.wait_for_leaving_to_ask(true);
    app.named("Close gate").click();
    app.answer_prompt("neither kept nor saved", false);
    app.export("Review file", ".review.json");
    app.wait_for_leaving_to_ask(false);
    app.find("[role=grid]").type_text("o");
    app.wait_for_marks("bug ok - - -");
    app.wait_for_leaving_to_ask(true);
}

fn code_is_stored_only_while_kept(kind: Kind) {
    let app = start_on_a_marked_paste(kind);
    for code in ["READY", "flags", "a.c"] {
        wait_for_stored(&app, code, false);
    }
    app.click(".toast button", "Keep");
    wait_for_stored(&app, "READY", true);
    app.wait_for_leaving_to_ask(false);
    app.reload();
    app.wait_for_marks("bug - - - -");
    app.click(".review input:checked", "");
    wait_for_stored(&app, "READY", false);
}

fn a_review_is_erased(kind: Kind) {
    let app = start_on_a_marked_paste(kind);
    app.choose("Open", "Stored in this browser");
    app.find_with_text("dialog tr", "1 / 5marks and notes");
    app.click("dialog td button", "Erase");
    app.answer_prompt("cannot be undone", true);
    app.wait_for_text("No review is stored.");
    app.wait_for_marks("- - - - -");
    app.wait_for_value(&in_store("(store) => store.count()"), json!(0));
}

fn wait_for_version_1_audit(browser: &Browser) {
    browser.wait_for_marks("conflict stale todo");
    browser.find_with_text(".line .note", "May be null.");
    browser.find_with_text(".line .note", "Check the \"slow\" path.");
    browser.click("button", "1 marked line gone");
    browser.find_with_text("dialog dd", "Leaks a reference.");
    browser.press("Escape");
}

fn a_version_1_store_opens_whole(kind: Kind) {
    let app = App {
        browser: Browser::start(kind),
        server: Server::start(&dist()),
    };
    // The app must not run before the store is there, so another site of its origin is visited.
    let blank = app.file("blank/index.html", "<link rel=icon href=data:,>");
    app.open(&app.server.deploy_at("/blank/", blank.parent().unwrap()));
    app.eval(&format!(
        "await new Promise((done) => {{
            const request = indexedDB.open('refsift:{}', 1);
            request.onupgradeneeded = () => {{
                const store = request.result.createObjectStore('records');
                for (const [key, record] of Object.entries({}))
                    store.put(Uint8Array.from(atob(record), (byte) => byte.charCodeAt(0)), key);
            }};
            request.onsuccess = () => done(request.result.close());
        }})",
        Server::SUB_PATH,
        include_str!("../fixtures/review/store-1.json"),
    ));
    // The first visit migrates the store, and the second reads what that wrote.
    for _ in 0..2 {
        app.visit(&app.server.url(EP), "41 of 41 lines");
        app.click("[title^='ep · 3 lines']", "");
        wait_for_version_1_audit(&app);
        app.find(".review input:checked");
        app.wait_for_leaving_to_ask(false);
    }

    app.choose("Open", "Stored in this browser");
    app.click("button", "Erase everything");
    app.answer_prompt("cannot be undone", true);
    app.wait_for_value(&in_store("(store) => store.count()"), json!(0));
}

fn a_version_1_file_opens_whole(kind: Kind) {
    let app = App::start(kind);
    let file = include_str!("../fixtures/review/version-1.json");
    app.open_file("old.json", file);
    wait_for_version_1_audit(&app);
}

fn the_first_mark_asks_for_lasting_storage(kind: Kind) {
    let app = App::start(kind);
    app.eval("(window.asked = 0, void (StorageManager.prototype.persist = async () => ++window.asked > 0))");
    open_gate(&app);
    assert_eq!(app.eval("window.asked"), 0);
    app.press("j o b");
    wait_until_saved(&app, "2 / 5");
    assert_eq!(app.eval("window.asked"), 1);
}

fn marks_are_saved_again_after_the_browser_closes_the_database(kind: Kind) {
    let (browser, server) = (
        Browser::start(kind),
        Server::with_quirk(&dist(), Quirk::ClearsSiteData),
    );
    let app = App { browser, server };
    app.visit(&app.server.url(EP), "41 of 41 lines");
    open_gate(&app);
    app.press("j b");
    wait_until_saved(&app, "1 / 5");
    let clearer = app.file("clearer/all.clear", "");
    let clearer = app.server.deploy_at("/clearer/", clearer.parent().unwrap());
    app.eval(&format!("void await fetch('{clearer}all.clear')"));
    app.wait_until(&format!(
        "(await indexedDB.databases()).every(({{ name }}) => !name.endsWith('{}'))",
        Server::SUB_PATH
    ));
    app.press("o");
    wait_until_saved(&app, "2 / 5");
    app.wait_for_all("[role=alert]", &[]);
    app.reload();
    open_gate(&app);
    app.wait_for_marks("bug ok - - -");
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

fn full_storage_is_said_at_once_and_tried_again(kind: Kind) {
    let options = Options {
        firefox_quota_kilobytes: Some(1024),
        ..Options::default()
    };
    let (browser, server) = (Browser::with(kind, options), Server::start(&dist()));
    let app = App { browser, server };
    let origin = app.server.url("").replace(Server::SUB_PATH, "");
    let limit = |quota| app.cdp("Storage.overrideQuotaForOrigin", quota);
    if kind == Kind::Chromium {
        limit(json!({ "origin": origin, "quotaSize": 1 }));
    } else {
        // Another page of the origin takes all of the room.
        let other = app.file(
            "other/index.html",
            "<!doctype html><link rel=icon href=data:,>",
        );
        app.open(&app.server.deploy_at("/other/", other.parent().unwrap()));
        app.eval(
            "void await (async () => {
                const file = await (await navigator.storage.getDirectory()).getFileHandle('filler', { create: true });
                for (let size = 1 << 20; ; size -= 4096) {
                    const writer = await file.createWritable();
                    try { return await writer.write(new Uint8Array(size)), await writer.close(); } catch {}
                }
            })()",
        );
    }
    app.visit(&app.server.url(EP), "41 of 41 lines");
    rescue_a_mark(&app, "storage is full");

    match kind {
        Kind::Chromium => limit(json!({ "origin": origin })),
        Kind::Firefox => app.eval("(await navigator.storage.getDirectory()).removeEntry('filler')"),
    };
    app.find("[role=grid]").type_text("o");
    app.wait_for_all("[role=alert]", &[]);
    wait_until_saved(&app, "2 / 5");
    app.reload();
    open_gate(&app);
    app.wait_for_marks("bug ok - - -");
}

fn marks_outlast_a_crash(kind: Kind) {
    let profile = tempfile::tempdir().unwrap();
    let options = || Options {
        profile: Some(profile.path()),
        ..Options::default()
    };
    let mut app = App::with(kind, options());
    // Chromium logs an error of its own if the crash catches the service worker installing.
    wait_for_offline_copy(&app);
    let doomed = app.new_tab("about:blank");
    let spare = app.switch_to(&doomed);
    app.press("j b t");
    wait_until_saved(&app, "2 / 41");
    app.driver.crash();
    match kind {
        Kind::Chromium => _ = app.driver.post("/window", json!({ "handle": spare })),
        Kind::Firefox => app.browser = Browser::with(kind, options()),
    }
    let marked = format!("{EP}&filter=-mark%3Anone");
    app.visit(&app.server.url(&marked), "2 of 41 lines");
    app.wait_for_marks("bug todo");
}
