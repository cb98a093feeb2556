//! The user's place and typing are kept: by Back, by clicks, and however slow the worker is.

use serde_json::json;

use crate::source::{start_on_ferry, wait_to_read};
use crate::support::{App, Kind};

in_both_browsers!(
    back_returns_to_the_name_and_its_callers,
    a_definition_is_gone_to_again,
    back_returns_to_the_matrix_as_it_was,
    a_facet_keeps_the_focus_and_what_is_half_typed,
    callers_are_of_the_function_at_the_cursor,
    enter_finds_the_file_that_was_typed,
    a_refused_paste_stays_in_its_dialog,
    a_links_problem_goes_with_the_link,
    the_source_scrolls_sideways_to_a_hit,
    a_half_typed_search_outlasts_the_opening_of_a_tree,
);

/// Selects the definition of `ring_push`.
fn start_in_ring_push(kind: Kind) -> App {
    let app = start_on_ferry(kind);
    app.search("ring_push");
    app.wait_for_status("5 of 5 lines");
    app.click(".line > .number", "8");
    wait_to_read(&app, "int ring_push(");
    app
}

#[track_caller]
fn follow(app: &App, line: u32, name: &str, item: &str) {
    app.find_with_text(&format!("[data-line='{line}'] [data-column]"), name)
        .right_click();
    app.click("[role=menuitem]", item);
}

fn back_returns_to_the_name_and_its_callers(kind: Kind) {
    let app = start_in_ring_push(kind);
    app.click(".switch button", "Callers");
    app.named("Callers of ferry_tx_queue").click();
    app.find_with_text(".navigator li li", "ferry_send");
    follow(&app, 15, "ring_space", "Go to definition");
    wait_to_read(&app, "unsigned int ring_space(");
    app.back();
    app.wait_for_all(".source .cursor .same", &["ring_space"]);
    wait_to_read(&app, "if (!ring_space(ring))");
    app.find_with_text(".navigator li li", "ferry_send");

    follow(&app, 14, "latch_take", "Find references");
    app.find_with_text("h1", "latch_take");
    app.back();
    app.wait_for_cursor("8");
    app.wait_for_all(".source .cursor .same", &["latch_take"]);
    app.find_with_text(".navigator li li", "ferry_send");
}

fn a_definition_is_gone_to_again(kind: Kind) {
    let app = start_in_ring_push(kind);
    for _ in 0..2 {
        app.find("[data-line='15']");
        follow(&app, 15, "ring_space", "Go to definition");
        wait_to_read(&app, "unsigned int ring_space(");
        app.named("Source").type_text("jjjjjjjjjjjjj");
        wait_to_read(&app, "err = -ENOSPC;");
    }
    app.back();
    wait_to_read(&app, "if (!ring_space(ring))");
}

fn back_returns_to_the_matrix_as_it_was(kind: Kind) {
    let app = App::start(kind);
    let row = |index| format!("f{}.c:{index}:gate->bit{index} = 0;\n", index % 20);
    app.open_file("wide.txt", String::from_iter((1..=300).map(row)));
    app.wait_for_status("300 of 300 lines");
    app.press("3");
    app.named("Later columns").click();
    app.find("#results").scroll_by(2200);
    let place = "[document.querySelector('.pager').textContent, document.getElementById('results').scrollTop]";
    app.wait_until(&format!(
        "(([pager, top]) => !pager.startsWith('1–') && top === 2200)({place})"
    ));
    app.find_with_text(".member", "bit125");
    let before = app.eval(place);
    app.click(".member .name", "bit115");
    app.wait_for_lines("115");
    app.back();
    app.wait_for_value(place, before);
}

fn a_facet_keeps_the_focus_and_what_is_half_typed(kind: Kind) {
    let app = App::start(kind);
    app.filter("qhp \"ep =", "30 of 41 lines");
    app.find_with_text(".fault", "left out");
    app.find_with_text("[data-field=func] .pick", "post_terminate")
        .type_text("");
    app.press("Enter");
    app.wait_for_filter("qhp func:post_terminate \"ep =");
    app.wait_for_status("3 of 41 lines");
    app.wait_for_focus("post_terminate 3");
    app.press("Enter");
    app.wait_for_status("30 of 41 lines");
    app.wait_for_focus("post_terminate 3");
}

fn callers_are_of_the_function_at_the_cursor(kind: Kind) {
    let app = start_in_ring_push(kind);
    app.hold_worker();
    app.click("[data-line='5'] .number", "");
    app.click(".switch button", "Callers");
    app.release_worker();
    app.wait_for_all(".navigator h2", &["Callers of ring_space"]);
}

fn enter_finds_the_file_that_was_typed(kind: Kind) {
    let app = start_on_ferry(kind);
    app.click(".tree", "");
    app.find("dialog .pick");
    app.hold_worker();
    app.paste("net/tx.c");
    app.press("Enter");
    app.release_worker();
    app.wait_for_all(".breadcrumb .where", &["net/tx.c"]);
}

fn a_refused_paste_stays_in_its_dialog(kind: Kind) {
    let app = App::start(kind);
    app.choose("Open", "Paste");
    app.wait_for_focus("Listing");
    app.paste("Nothing to see here.");
    app.find_with_text("dialog [role=alert]", "No listing was recognised");
    assert_eq!(app.named("Listing").value(), "Nothing to see here.");
    app.press("Home");
    app.paste("a.c:1:// ");
    assert_eq!(
        app.named("Listing").value(),
        "a.c:1:// Nothing to see here."
    );
    app.click("dialog button", "Open listing");
    app.wait_for_status("1 of 1 lines");
    app.wait_for_all("dialog, [role=alert]", &[]);
}

fn a_links_problem_goes_with_the_link(kind: Kind) {
    let app = App::start(kind);
    app.open(&app.server.url("#data=cut"));
    app.find("[role=alert]");
    app.back();
    app.wait_for_status("41 of 41 lines");
    app.wait_for_all("[role=alert]", &[]);
}

fn the_source_scrolls_sideways_to_a_hit(kind: Kind) {
    let app = App::start(kind);
    let filler = "x + ".repeat(150);
    let code = format!("int a = {filler}latch;\nint latch;\n/* {filler}latch */\n");
    app.open_file("wide.c", code);
    app.search("full:latch");
    let is_in_view = "(({ left }, grid) => left > grid.left && left < grid.right - 50)(
        ...['.caret', '#source'].map((it) => document.querySelector(it).getBoundingClientRect()))";
    for (line, is_scrolled) in [("1", true), ("2", false), ("3", true)] {
        app.click(".line > .number", line);
        app.wait_for_all(".source .cursor .number", &[line]);
        app.wait_until(is_in_view);
        app.wait_for_value(
            "document.getElementById('source').scrollLeft > 0",
            json!(is_scrolled),
        );
    }
}

fn a_half_typed_search_outlasts_the_opening_of_a_tree(kind: Kind) {
    let app = App::start(kind);
    app.named("Search source").fill("refs:la");
    app.drop_files(&[&app.file("latch.c", "int other;\nint latch;\n")]);
    app.wait_until("document.querySelector('.search .scope').textContent.includes('latch.c')");
    app.type_text("tch");
    app.press("Enter");
    app.wait_for_lines("2");
}
