//! What leaves the page at the user's word: files and links.

use crate::audit::{GATE, open_gate, select_line, sign, start_on_gate, write_note};
use crate::support::{App, Browser, EP, Kind, dist, file_url};
use std::fs;

in_both_browsers!(
    the_view_leaves_as_files,
    the_menu_says_what_would_leave,
    a_report_holds_no_unrelated_listing,
    lines_link_to_an_editor,
    a_link_opens_to_the_same_view,
    a_newer_link_replaces_an_older_ones_marks,
    a_link_outlasts_punctuation_but_not_a_cut,
    a_link_from_a_local_file_warns_and_can_be_pasted,
);

/// Shows only the second of two marked lines, which has a note.
fn start_on_a_bug(kind: Kind) -> App {
    let app = start_on_gate(kind);
    app.press("j o b k");
    write_note(&app, "20", "=1+1");
    app.filter("mark:bug", "1 of 5 lines");
    app
}

fn share(browser: &Browser) -> String {
    browser.choose("Export", "Share as a link");
    let link = browser.named("Link").value();
    browser.press("Escape");
    browser.wait_for_all("dialog", &[]);
    link
}

fn the_view_leaves_as_files(kind: Kind) {
    let app = start_on_a_bug(kind);
    for (item, name, row) in [
        ("Quickfix", "gate.quickfix.txt", "a.c:20:6:"),
        ("Text", "gate.txt", "a.c:20:hold(gate, flags);"),
        ("OpenGrok", "gate.opengrok.txt", "20 hold(gate, flags);"),
        ("JSON Lines", "gate.jsonl", r#""callee":"hold""#),
        ("CSV", "gate.csv", "'=1+1"),
        ("Markdown", "gate.md", "hold(gate, flags);"),
    ] {
        let text = fs::read_to_string(app.export(item, name)).unwrap();
        assert!(text.contains(row) && !text.contains("READY"), "{text}");
        assert_eq!(text.starts_with('\u{feff}'), item == "CSV", "{item}");
    }
}

fn the_menu_says_what_would_leave(kind: Kind) {
    let app = start_on_a_bug(kind);
    sign(&app, "Ann");
    app.click("[aria-haspopup=menu]", "Export");
    app.wait_for_all(
        "[role=menu] .caption .contents",
        &[
            "1 line of code, 1 mark and 1 note, by Ann",
            "5 lines of code, 2 marks and 1 note, by Ann",
        ],
    );
}

fn a_report_holds_no_unrelated_listing(kind: Kind) {
    let app = App::start(kind);
    app.open_file("client.txt", "b.c:10:bolt = 1;\nb.c:20:use(bolt);\n");
    app.wait_for_status("2 of 2 lines");
    app.press("j b");
    app.wait_for_marks("bug -");
    open_gate(&app);
    app.press("j o");
    app.wait_for_marks("ok - - - -");
    let report = app.export("Save as HTML", ".html");

    let reader = Browser::start(kind);
    reader.visit(&file_url(&report), "5 of 5 lines");
    reader.wait_for_marks("ok - - - -");
    let listings = ["ep", "r_xprt", "rep_msg", "mad_recv_wc", "cqe", "gate"];
    reader.wait_for_all(".item .pick code", &listings);
}

fn lines_link_to_an_editor(kind: Kind) {
    let app = start_on_gate(kind);
    app.choose("Export", "Link lines to an editor");
    let template = app.named("Link template");
    template.fill("javascript://x/{path}");
    app.find_with_text("dialog [role=alert]", "Start the link with");
    app.find("dialog button:disabled");
    template.fill(&app.server.url("index.html#{path}:{line}:{column}"));
    app.press("Enter");
    select_line(&app, "20");
    let link = app.find("a#row-link").attribute("href");
    assert_eq!(link.unwrap(), app.server.url("index.html#a.c:20:6"));
    app.press("e");
    app.wait_for_tabs(2);
}

fn a_link_opens_to_the_same_view(kind: Kind) {
    let app = start_on_a_bug(kind);
    app.choose("Export", "Share as a link");
    app.wait_for_text("This link contains the whole listing: 5 lines of code, 2 marks and 1 note.");
    app.wait_for_all("dialog .remark", &[]);
    let link = app.named("Link").value();
    app.click("button", "Copy the link");
    app.wait_for_text("Copied the link.");
    assert_eq!(app.clipboard(), link);

    let reader = Browser::start(kind);
    reader.visit(&link, "1 of 5 lines");
    reader.wait_for_all(".line .note", &["=1+1"]);
    reader.filter("", "5 of 5 lines");
    reader.press("Enter Home j t");
    reader.wait_for_marks("todo bug - - -");
    reader.wait_for_leaving_to_ask(false);
    // The link's own marks do not come back to conflict with the reader's.
    reader.reload();
    reader.wait_for_marks("todo bug - - -");
}

fn a_newer_link_replaces_an_older_ones_marks(kind: Kind) {
    let app = start_on_gate(kind);
    app.press("j o o");
    app.wait_for_marks("ok ok - - -");
    let older = share(&app);
    select_line(&app, "10");
    app.press("x");
    select_line(&app, "20");
    app.press("b");
    app.wait_for_marks("- bug - - -");
    let newer = share(&app);

    let reader = Browser::start(kind);
    reader.visit(&older, "5 of 5 lines");
    reader.wait_for_marks("ok ok - - -");
    select_line(&reader, "50");
    reader.press("t");
    reader.wait_for_marks("ok ok - - todo");
    reader.wait_for_leaving_to_ask(false);
    for link in [newer, older] {
        reader.visit(&link, "5 of 5 lines");
        reader.wait_for_marks("- bug - - todo");
    }
}

fn a_link_outlasts_punctuation_but_not_a_cut(kind: Kind) {
    let app = App::start(kind);
    app.paste(GATE);
    app.wait_for_status("5 of 5 lines");
    let link = share(&app);
    for ending in [".", ")", ")."] {
        app.visit(&format!("{link}{ending}"), "5 of 5 lines");
    }
    app.open("about:blank");
    app.open(&link[..link.len() - 20]);
    app.find_with_text("[role=alert]", "cut short or damaged");
}

fn a_link_from_a_local_file_warns_and_can_be_pasted(kind: Kind) {
    let author = Browser::start(kind);
    let page = file_url(&dist().join("refsift.html"));
    author.visit(&format!("{page}{EP}"), "41 of 41 lines");
    open_gate(&author);
    author.press("j b");
    author.wait_for_marks("bug - - - -");
    author.choose("Export", "Share as a link");
    author.find_with_text("dialog .remark", "opens it only on this machine");
    let link = author.named("Link").value();
    assert!(link.starts_with(&page), "{link}");
    drop(author);

    let reader = App::start(kind);
    reader.paste(&link);
    reader.wait_for_status("5 of 5 lines");
    reader.wait_for_marks("bug - - - -");
}
