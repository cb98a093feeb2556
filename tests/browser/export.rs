//! What leaves the page at the user's word: files and links.

use crate::review::{open_gate, write_note};
use crate::support::{App, Browser, Kind};
use std::fs;

in_both_browsers!(the_view_leaves_as_files_and_links);

fn the_view_leaves_as_files_and_links(kind: Kind) {
    let app = App::start(kind);
    open_gate(&app);
    app.press("j o b k");
    write_note(&app, "20", "=1+1");
    app.filter("mark:bug", "1 of 5 lines");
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
    }

    app.choose("Export", "Link lines to an editor");
    let template = app.named("Link template");
    template.fill("javascript://x/{path}");
    app.find_with_text("dialog [role=alert]", "Start the link with");
    app.find("dialog button:disabled");
    template.fill(&app.server.url("index.html#{path}:{line}:{column}"));
    app.press("Enter");
    app.click(".line > .number", "20");
    let link = app.find("a#row-link").attribute("href");
    assert_eq!(link.unwrap(), app.server.url("index.html#a.c:20:6"));
    app.press("e");
    app.wait_for_tabs(2);

    app.choose("Export", "Share as a link");
    app.wait_for_text("This link contains the listing's code");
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
    reader.open("about:blank");
    reader.open(&link[..link.len() - 20]);
    reader.find_with_text("[role=alert]", "cut short or damaged");
}
