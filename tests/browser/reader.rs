//! Reading code: browsing, the card of a name, finding, addresses, the gutter and the split.

use std::fs;

use serde_json::json;

use crate::audit::wait_until_saved;
use crate::source::{start_on_ferry, wait_to_read};
use crate::support::{App, Kind};

in_both_browsers!(
    an_archive_is_shown_and_takes_the_keys,
    a_function_is_found_in_the_outline,
    folders_are_browsed_by_mouse,
    folders_are_browsed_by_keyboard,
    a_card_tells_of_a_member_and_lights_its_uses,
    a_call_is_followed_through_its_table,
    an_include_is_a_link,
    find_searches_the_whole_file,
    a_range_has_an_address_and_back_retraces_jumps,
    a_line_beside_a_hit_is_marked,
    the_split_is_remembered,
    each_kind_of_name_has_a_colour,
);

/// `place` is typed into Find file.
pub fn read(app: &App, place: &str) {
    app.click(".tree", "");
    app.wait_for_focus("File name");
    app.type_text(place);
    app.press("Enter");
    app.wait_for_focus("Source");
}

pub fn name_on(line: u32) -> String {
    format!(".source [data-line='{line}'] [data-column]")
}

#[track_caller]
pub fn wait_for_place(app: &App, path: &str, line: &str) {
    app.wait_for_all(".breadcrumb .where", &[path]);
    app.wait_for_all(".source .cursor .gutter .number", &[line]);
}

fn an_archive_is_shown_and_takes_the_keys(kind: Kind) {
    let app = App::start(kind);
    let archive = crate::trees::tar(&[("a.c", b"int first;\nint second;\n")]);
    app.upload("Open files", &[&app.file("lx.tar", archive)]);
    app.wait_for_focus("Source");
    app.wait_for_text("int second;");
    app.press("j");
    wait_for_place(&app, "a.c", "2");
}

fn a_function_is_found_in_the_outline(kind: Kind) {
    let app = start_on_ferry(kind);
    read(&app, "core/ring.c:1");
    app.press("Shift+O");
    app.wait_for_focus("Name in this file");
    app.type_text("PUSH");
    app.wait_for_all(".navigator .target code", &["ring_push"]);
    app.press("Enter");
    wait_for_place(&app, "core/ring.c", "8");
    app.wait_for_focus("Source");
    app.press("Shift+O");
    app.wait_for_focus("Name in this file");
    app.press("Escape");
    app.wait_for_all(".navigator", &[]);
}

fn folders_are_browsed_by_mouse(kind: Kind) {
    let app = start_on_ferry(kind);
    app.wait_for_all(".line", &[]);
    app.click(".files .name", "stack");
    app.click(".files .name", "link.c");
    app.click(".source [data-line='13'] .number", "");
    wait_for_place(&app, "stack/link.c", "13");
    app.wait_for_all(".breadcrumb .scope", &["link_up()"]);
}

fn folders_are_browsed_by_keyboard(kind: Kind) {
    let app = start_on_ferry(kind);
    app.find("#files").type_text("");
    app.press("Home ArrowRight");
    app.find_with_text(".files .name", "irq.c");
    app.press("ArrowDown ArrowDown Enter");
    app.wait_for_focus("Source");
    wait_for_place(&app, "core/irq.c", "1");
}

fn a_card_tells_of_a_member_and_lights_its_uses(kind: Kind) {
    let app = start_on_ferry(kind);
    read(&app, "stack/link.c:13");
    app.find_with_text(&name_on(24), "backlog").hover();
    app.wait_for_all(
        ".card > code, .card > p",
        &["unsigned int backlog", "how many packets are in @queue"],
    );
    app.find_with_text(".card .leads", "member of link");
    app.find("[data-line='13'] .same.written");
    app.find("[data-line='24'] .same:not(.written)");
    app.click(".card .link", "include/link.h:31");
    wait_for_place(&app, "include/link.h", "31");
    app.back();
    wait_for_place(&app, "stack/link.c", "24");
}

fn a_call_is_followed_through_its_table(kind: Kind) {
    let app = start_on_ferry(kind);
    read(&app, "stack/link.c:22");
    wait_to_read(&app, "link->ops->close(");
    app.press("ArrowRight ArrowRight ArrowRight");
    app.find_with_text(".card", "member of ferry_ops");
    app.press("i");
    app.find_with_text(".line", "ferry_close");
    app.find_with_text(".line", "loop");
}

fn an_include_is_a_link(kind: Kind) {
    let app = start_on_ferry(kind);
    read(&app, "stack/link.c");
    app.click(&name_on(3), "link.h");
    wait_for_place(&app, "include/link.h", "1");
}

fn find_searches_the_whole_file(kind: Kind) {
    let app = App::start(kind);
    app.open_file(
        "long.c",
        format!("int latch;\n{}int Latch;\n", "int x;\n".repeat(5000)),
    );
    app.named("Source").type_text("");
    app.press("Control+f");
    app.wait_for_focus("Find in file");
    app.type_text("latch");
    app.wait_for_all(".find-bar .count", &["1 of 2"]);
    app.press("Enter");
    wait_for_place(&app, "long.c", "5002");
    app.press("Escape");
    app.wait_for_focus("Source");
}

fn a_range_has_an_address_and_back_retraces_jumps(kind: Kind) {
    let app = App::start(kind);
    app.click(".unopened .pick", "ferry");
    read(&app, "core/ring.c:8");
    wait_for_place(&app, "core/ring.c", "8");
    app.type_text(":");
    app.wait_for_focus("Go to line");
    app.type_text("20-22");
    app.press("Enter");
    let selected = ".source [aria-selected=true] .gutter .number";
    app.wait_for_all(selected, &["20", "21", "22"]);
    app.click(&name_on(15), "ring_space");
    wait_for_place(&app, "core/ring.c", "3");
    app.back();
    wait_for_place(&app, "core/ring.c", "15");
    app.forward();
    wait_for_place(&app, "core/ring.c", "3");
    app.named("Source").type_text(":");
    app.wait_for_focus("Go to line");
    app.type_text("34-35");
    app.press("Enter");
    app.wait_until("location.hash.includes('to=')");
    app.reload();
    app.wait_for_all(selected, &["34", "35"]);
}

fn a_line_beside_a_hit_is_marked(kind: Kind) {
    let app = App::start(kind);
    app.search("ring_space path:ring.c");
    app.wait_for_lines("3 15");
    app.click(".line > .number", "15");
    app.wait_for_all(".source .listed .gutter .number", &["3", "15"]);
    app.click(".source [data-line='16'] .number", "");
    app.press("b n");
    app.wait_for_focus("Note on this line");
    app.type_text("Never logged");
    app.press("Enter");
    app.find_with_text("[data-line='16']:has(.mark.bug) .note", "Never logged");
    wait_until_saved(&app, "1 / 3");
    app.reload();
    app.wait_for_lines("3 15 16");
    let report = fs::read_to_string(app.export("Markdown", ".md")).unwrap();
    assert!(
        report.contains("ENOSPC") && report.contains("Never logged"),
        "{report}"
    );
}

fn the_split_is_remembered(kind: Kind) {
    let app = App::start(kind);
    app.search("ring_push");
    app.wait_for_status("5 of 5 lines");
    app.click(".line > .number", "20");
    let width = "Math.round(document.querySelector('.with-source .sifting')?.getBoundingClientRect().width)";
    app.find(".source .cursor");
    let before = app.eval(width);
    app.find(".split").drag_by(120);
    app.wait_until(&format!("{width} > {before} + 100"));
    let after = app.eval(width);
    app.wait_until("location.hash.includes('row=')");
    app.reload();
    app.wait_for_value(width, after);
}

fn each_kind_of_name_has_a_colour(kind: Kind) {
    let app = start_on_ferry(kind);
    read(&app, "core/ring.c:8");
    app.wait_for_value(
        "new Set(['type', 'function', 'macro', 'member', 'local'].map((kind) =>
            getComputedStyle(document.querySelector(`.source code .${kind}`)).color)).size",
        json!(5),
    );
}
