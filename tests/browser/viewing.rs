//! Filtering and moving about in a seed, by mouse and by keyboard.

use crate::support::{App, EP, Kind};
use serde_json::json;

in_both_browsers!(
    a_first_visit_has_the_seeds_open,
    the_filter_narrows_explains_and_completes,
    facets_are_steps_in_history,
    keys_move_copy_fold_and_filter,
    keys_reach_views_menus_and_dialogs,
    the_theme_is_remembered,
);

fn a_first_visit_has_the_seeds_open(kind: Kind) {
    let app = App::start(kind);
    app.visit(&app.server.url(""), "41 of 41 lines");
    app.wait_for_all("h1", &["ep · 41 lines · 5 functions"]);
    let seeds = ["r_xprt", "rep_msg", "mad_recv_wc", "cqe", "ep"];
    app.wait_for_all(
        ".item .pick code",
        &["ep", "r_xprt", "rep_msg", "mad_recv_wc", "cqe"],
    );
    for (symbol, rows) in seeds.into_iter().zip([42, 52, 74, 79, 41]) {
        app.click(&format!(".item .pick[title^='{symbol} ']"), "");
        app.wait_for_status(&format!("{rows} of {rows} lines"));
    }

    app.wait_for_leaving_to_ask(false);
}

fn the_filter_narrows_explains_and_completes(kind: Kind) {
    let app = App::start(kind);
    app.filter("func:c4iw_modify_qp", "23 of 41 lines");
    app.filter("tag:argument", "1 of 41 lines");
    app.wait_for_lines("1203");
    app.wait_for_all(".line .badge", &["argument"]);
    app.filter("wait_event", "1 of 41 lines");
    app.wait_for_all(".line mark", &["wait_event"]);

    // A bad expression is explained, and left out.
    app.paste(" /(/");
    app.find("[role=alert].fault");
    app.find("[aria-label=Filter][aria-invalid=true]");
    app.wait_for_lines("1599");

    app.named("Filter").fill("acc");
    app.click("[role=option]", "access:");
    app.type_text("wr");
    app.wait_for_all("[role=option] code", &["access:write"]);
    app.press("ArrowDown Enter");
    app.wait_for_lines("1423 1452 1467 1485 1506 1549 1550");
}

fn facets_are_steps_in_history(kind: Kind) {
    let app = App::start(kind);
    app.filter("nowhere", "0 of 41 lines");
    app.click("button", "Clear the filter");
    app.click("[data-field=func] .pick", "rdma_fini");
    app.wait_for_status("6 of 41 lines");
    app.click("[data-field=func] .pick", "post_terminate");
    app.wait_for_status("9 of 41 lines");
    app.named("Exclude argument").click();
    app.wait_for_status("8 of 41 lines");
    let filter = app.named("Filter").value();

    app.reload();
    app.wait_for_status("8 of 41 lines");
    app.wait_for_filter(filter.trim());
    for status in ["9 of 41 lines", "6 of 41 lines", "41 of 41 lines"] {
        app.back();
        app.wait_for_status(status);
    }
    app.forward();
    app.wait_for_status("6 of 41 lines");
    app.click("[data-field=func] [aria-pressed=true]", "rdma_fini");
    app.wait_for_status("41 of 41 lines");

    let link = format!("{EP}&filter=via%3Aqhp+access%3Awrite");
    app.visit(&app.server.url(&link), "3 of 41 lines");
    app.wait_for_lines("1423 1506 1550");
}

fn keys_move_copy_fold_and_filter(kind: Kind) {
    let app = App::start(kind);
    app.wait_for_focus("Lines");
    for (keys, line) in [
        ("j", "1089"),
        ("ArrowDown ArrowDown k", "1094"),
        ("End", "1599"),
        ("Home j", "1089"),
    ] {
        app.press(keys);
        app.wait_for_cursor(line);
    }

    app.press("Shift+ArrowDown Control+c");
    app.wait_for_text("Copied 2 lines.");
    let copied = app.clipboard();
    assert!(
        copied.contains("1089") && copied.contains("qhp->ep->txq_idx") && !copied.contains("1100"),
        "{copied}"
    );

    app.press("-");
    app.wait_for_all(".line", &[]);
    app.press("Home ArrowRight");
    app.wait_for_lines("1089 1094 1100");
    app.press(".");
    app.wait_for_status("3 of 41 lines");

    app.press("/");
    app.wait_for_focus("Filter");
    app.press("Control+a");
    app.type_text("callee:c4iw_get_ep");
    app.press("Enter =");
    app.wait_for_focus("Lines");
    app.wait_for_lines("1432 1456 1469 1486");
}

fn keys_reach_views_menus_and_dialogs(kind: Kind) {
    let app = App::start(kind);
    app.wait_for_focus("Lines");
    for (key, view) in [
        ("2", "Functions"),
        ("3", "Members"),
        ("4", "Calls"),
        ("1", "Lines"),
    ] {
        app.press(key);
        app.wait_for_focus(view);
    }
    app.press("?");
    app.find("dialog[open]");
    app.press("Escape");
    app.wait_for_all("dialog", &[]);
    app.wait_for_focus("Lines");

    app.named("Open").type_text("");
    app.press("Enter ArrowDown ArrowDown Enter");
    app.wait_for_focus("Listing");
    app.type_text("a.c:1:gate = 1;");
    app.press("Tab Enter");
    app.wait_for_status("1 of 1 lines");
    app.wait_for_focus("Lines");
}

fn the_theme_is_remembered(kind: Kind) {
    let app = App::start(kind);
    let scheme = "getComputedStyle(document.documentElement).colorScheme";
    app.named("Theme: system").click();
    app.wait_for_value(scheme, json!("dark"));
    app.reload();
    app.wait_for_value(scheme, json!("dark"));
}
