//! A result says which tree it is from, and what is not open says how to get it back.

use crate::support::{App, Kind};
use crate::trees::tar;

in_both_browsers!(
    a_search_follows_its_tree,
    a_paste_and_a_closed_seed_come_back
);

fn open_tree(app: &App, name: &str, code: &str) {
    app.open_file(name, tar(&[("a.c", code.as_bytes())]));
    app.find_with_text(".tree", name);
}

fn a_search_follows_its_tree(kind: Kind) {
    let app = App::start(kind);
    open_tree(&app, "ext4.tar", "int gate;\nint bolt;\n");
    app.search("bolt");
    app.wait_for_lines("2");
    app.named("Pin bolt").click();
    app.search("gate");
    app.wait_for_lines("1");
    open_tree(&app, "net.tar", "\n\nint gate;\nint bolt;\n");
    app.wait_for_lines("3");
    app.find_with_text("h1", "in net.tar");
    app.wait_for_all(".item .badge", &["ext4.tar", "ext4.tar"]);
    app.dismiss_notices();

    app.click(".item .pick", "bolt");
    app.find_with_text(".outdated", "from ext4.tar, not from net.tar");
    app.click("button", "Search net.tar");
    app.wait_for_lines("4");

    app.reload();
    app.search("gate");
    app.find_with_text(".empty", "Open net.tar, and gate is searched for there.");
    open_tree(&app, "net.tar", "\nint gate;\n");
    app.wait_for_lines("2");
}

fn a_paste_and_a_closed_seed_come_back(kind: Kind) {
    let app = App::start(kind);
    let text = "a.c:1:bolt = 1;\nb.c:2:use(bolt);\n";
    app.paste(text);
    app.wait_for_status("2 of 2 lines");
    app.filter("path:b.c", "1 of 2 lines");
    app.reload();
    app.click(".empty button", "Paste…");
    app.find("dialog textarea");
    app.press("Escape");
    app.paste(text);
    app.wait_for_status("1 of 2 lines");

    app.named("Close ep").click();
    app.find_with_text(".item.unopened", "ep");
    app.wait_for_all(".item.unopened code", &["ep"]);
}
