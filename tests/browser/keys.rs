//! Keys on any layout, the clipboard, and what Safari does differently.

use serde_json::{Value, json};

use crate::support::{App, Kind};

in_both_browsers!(
    keys_work_on_any_layout_and_shortcuts_never_mark,
    the_enter_of_an_input_method_submits_nothing,
    selected_rows_are_copied_in_place_of_a_word,
    the_clipboard_is_asked_for_before_the_worker_answers,
    an_address_that_is_refused_is_written_later,
);

/// Drivers know only the US layout, and no input method.
fn imitate_key(app: &App, event: Value) {
    let init = format!("{{ bubbles: true, cancelable: true, ...{event} }}");
    app.eval(&format!(
        "document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {init}))"
    ));
}

fn keys_work_on_any_layout_and_shortcuts_never_mark(kind: Kind) {
    let app = App::start(kind);
    app.filter("func:post_terminate", "3 of 41 lines");
    app.press("Enter");
    app.wait_for_cursor("1089");
    for event in [
        json!({ "key": "b", "code": "KeyB", "altKey": true }),
        json!({ "key": "b", "code": "KeyB", "altKey": true, "metaKey": true }),
        json!({ "key": "f", "code": "KeyF", "altKey": true }),
        json!({ "key": "щ", "code": "KeyO" }),
        json!({ "key": "T", "code": "KeyT" }),
    ] {
        imitate_key(&app, event);
    }
    app.wait_for_marks("ok todo -");
    app.wait_for_all("dialog", &[]);
    imitate_key(&app, json!({ "key": "г", "code": "KeyU" }));
    app.wait_for_marks("ok - -");
}

fn the_enter_of_an_input_method_submits_nothing(kind: Kind) {
    let app = App::start(kind);
    app.click(".line > .number", "1089");
    for name in ["Note", "Filter"] {
        app.named(name).type_text("ep");
        imitate_key(
            &app,
            json!({ "key": "Enter", "code": "Enter", "keyCode": 229 }),
        );
        assert_eq!(app.focused().name(), name);
        app.press("Enter");
        app.wait_for_focus("Lines");
    }
}

fn selected_rows_are_copied_in_place_of_a_word(kind: Kind) {
    let app = App::start(kind);
    app.find(".line b").click_with(None, 2);
    app.wait_for_cursor("1089");
    app.wait_until("!getSelection().isCollapsed");
    app.find_with_text(".line > .number", "1100")
        .click_with(Some("Shift"), 1);
    app.wait_for_cursor("1100");
    app.press("Control+c");
    app.wait_for_text("Copied 3 lines.");
    assert!(app.clipboard().contains("qhp->ep->txq_idx"));
}

fn the_clipboard_is_asked_for_before_the_worker_answers(kind: Kind) {
    let app = App::start(kind);
    // With nothing selected, the clipboard keeps what it has.
    app.named("Filter").fill("ep");
    app.press("Control+a Control+c");
    app.named("Lines").type_text("");
    app.press("Control+c");
    assert_eq!(app.clipboard(), "ep");

    app.click(".line > .number", "1089");
    app.wait_for_cursor("1089");
    app.eval(
        "((write) => Clipboard.prototype.write = function (items) {
            window.wasAsked = true;
            return write.call(this, items);
        })(Clipboard.prototype.write) && true",
    );
    app.hold_worker();
    app.press("Control+c");
    app.wait_until("window.wasAsked");
    app.release_worker();
    app.wait_for_text("Copied 1 line.");
    assert!(app.clipboard().starts_with("1089:"));
}

fn an_address_that_is_refused_is_written_later(kind: Kind) {
    let app = App::start(kind);
    app.eval("void (history.pushState = history.replaceState = () => { throw new DOMException('', 'SecurityError'); })");
    app.filter("access:write", "7 of 41 lines");
    app.click("[role=tab]", "Calls");
    app.eval("delete history.pushState && delete history.replaceState");
    app.wait_until("location.hash.endsWith('filter=access%3Awrite&view=calls')");
    app.back();
    app.wait_for_lines("1423 1452 1467 1485 1506 1549 1550");
}
