//! Each way that a listing comes in, bad input, and several listings at once.

use crate::support::{App, Kind, checkout};
use std::fs;

in_both_browsers!(
    pastes_open_as_text,
    listings_are_shown_together,
    the_symbol_can_be_chosen,
    listings_are_reopened_and_closed,
    bad_input_is_explained_and_loses_nothing,
    odd_lines_are_listed_and_the_format_can_be_chosen,
);

const GATE: &str = "a.c:1:gate = open(key);\na.c:5:shut(gate, key);\nb.c:9:if (gate)\n";

fn pastes_open_as_text(kind: Kind) {
    let app = App::start(kind);
    let markup = "puts(\"<img src=x onerror=alert(1)>\", tag);";
    app.paste(&format!("a.c:1:{markup}\na.c:2:tag = 0;\n"));
    app.wait_for_status("2 of 2 lines");
    app.wait_for_all(".line .text code", &[markup, "tag = 0;"]);
    app.click(".line > .number", "1");
    app.wait_for_all(".pane .whole", &[markup]);
    app.wait_for_all("img", &[]);

    // Only the HTML of a copied OpenGrok page names the file.
    let html = fs::read_to_string(checkout("tests/fixtures/formats/og-lines-new.html")).unwrap();
    app.paste_flavours(&[("text/plain", "6 int slot"), ("text/html", &html)]);
    app.wait_for_status("6 of 6 lines");
    app.find_with_text(".group", "net-2-core.c");
}

fn listings_are_shown_together(kind: Kind) {
    let app = App::start(kind);
    app.drop_files(&[&app.file("gate.txt", GATE)]);
    app.wait_for_status("3 of 3 lines");
    app.open_file("latch.txt", "c.c:7:latch++;\r\nc.c:8:use(latch);\r\n");
    app.wait_for_status("2 of 2 lines");
    app.named("Show gate too").click();
    app.wait_for_status("5 of 5 lines");
    app.filter("access:write OR access:modify", "2 of 5 lines");
    app.wait_for_lines("7 1");
    app.named("Close latch").click();
    app.wait_for_status("1 of 3 lines");
    app.wait_for_all("[title^='latch ']", &[]);
}

fn the_symbol_can_be_chosen(kind: Kind) {
    let app = App::start(kind);
    app.open_file("gate.txt", GATE);
    app.wait_for_status("3 of 3 lines");
    app.named("Symbol").fill("key");
    app.press("Enter");
    app.wait_for_all(".line b", &["key", "key"]);
    app.back();
    app.wait_for_all(".line b", &["gate"; 3]);
}

fn listings_are_reopened_and_closed(kind: Kind) {
    let app = App::start(kind);
    app.open_file("gate.txt", GATE);
    app.wait_for_status("3 of 3 lines");
    app.reload();
    app.wait_for_text("Open gate.txt again");
    app.open_file("gate.txt", GATE);
    app.wait_for_status("3 of 3 lines");

    for symbol in ["gate", "ep", "r_xprt", "rep_msg", "mad_recv_wc", "cqe"] {
        app.named(&format!("Close {symbol}")).click();
    }
    app.wait_for_text("Nothing is open");
    app.click(".unopened .pick", "r_xprt");
    app.wait_for_status("42 of 42 lines");
}

fn bad_input_is_explained_and_loses_nothing(kind: Kind) {
    let app = App::start(kind);
    app.paste(GATE);
    app.wait_for_status("3 of 3 lines");
    app.press("j b");
    app.filter("path:a.c", "2 of 3 lines");
    let archive = fs::read(checkout("seeds/ferry.tar.gz")).unwrap();
    for (name, content, reason) in [
        ("empty.txt", &b""[..], "is empty"),
        ("prose.txt", b"Nothing to see here.\n", "Nothing to see"),
        ("noise.bin", &[0, 159, 146, 150, 0, 1], "binary"),
        ("cut.tar.gz", &archive[..archive.len() / 2], "truncated"),
        ("new.json", br#"{"refsift_review": 99}"#, "newer refsift"),
        ("cut.json", br#"{"refsift_review": 1,"#, "cannot be read"),
    ] {
        app.open_file(name, content);
        let alert = app.find_with_text("[role=alert]", name).text();
        assert!(alert.contains(reason), "{alert}");
        app.wait_for_status("2 of 3 lines");
        app.wait_for_marks("bug -");
    }
}

fn odd_lines_are_listed_and_the_format_can_be_chosen(kind: Kind) {
    let app = App::start(kind);
    app.open_file("odd.txt", format!("{GATE}what is this\n{GATE}"));
    app.wait_for_status("6 of 6 lines");
    app.click("button", "1 line not understood");
    app.wait_for_all("dialog dd", &["what is this"]);
    app.press("Escape");

    app.open_file("columns.txt", "a.c:1:5:int bolt;\na.c:2:1:bolt = 1;\n");
    app.wait_for_all(".line .text code", &["int bolt;", "bolt = 1;"]);
    app.select("Format", "grep");
    app.wait_for_all(".line .text code", &["5:int bolt;", "1:bolt = 1;"]);
    app.select("Format", "rg-json");
    app.find_with_text("[role=alert]", "cannot be read in that format");
    app.wait_for_lines("1 2");
    app.wait_until("document.querySelector('[aria-label=Format]').value === 'grep'");
}
