//! The first visit, the searches that stay, and coming back to a tree.

use std::fs;

use crate::reader::{read, wait_for_place};
use crate::support::{App, Kind};
use crate::trees::tar;

in_both_browsers!(
    the_first_screen_has_three_examples,
    a_search_replaces_the_last_and_the_box_recalls_it,
    facets_stay_in_view,
    a_kept_tree_comes_back_until_it_is_erased,
    changed_files_are_read_again,
);

fn the_first_screen_has_three_examples(kind: Kind) {
    let app = App::start(kind);
    app.find_with_text(".legend", "address");
    app.click(".examples button", "A field's writes");
    app.find_with_text("h1", "ferry_dev.state");
    app.wait_for_filter("access:store");
    app.click(".examples button", "Callers through a table");
    app.find_with_text(".line", "link->ops->close(");
    app.click(".examples button", "A review in progress");
    app.find(".line > .mark[aria-label=bug]");
    app.find(".line .note");
    app.named("Hide this introduction").click();
    app.reload();
    app.find(".line > .mark[aria-label=bug]");
    app.wait_for_all(".welcome", &[]);
}

fn a_search_replaces_the_last_and_the_box_recalls_it(kind: Kind) {
    let app = App::start(kind);
    for name in ["ring_pop", "ring_space", "ring_push"] {
        app.search(name);
        app.find_with_text("h1", name);
        if name == "ring_pop" {
            app.named("Pin ring_pop").click();
        }
    }
    app.wait_for_all("[aria-label='Close ring_space']", &[]);
    app.named("Unpin ring_pop");
    app.named("Show earlier searches").click();
    app.wait_for_all(
        "[role=option] code",
        &["ring_push", "ring_space", "ring_pop"],
    );
    app.click("[role=option]", "ring_space");
    app.find_with_text("h1", "ring_space");
}

fn facets_stay_in_view(kind: Kind) {
    let app = App::start(kind);
    let listing = |index| {
        app.file(
            &format!("{index}.txt"),
            format!("a.c:1:gate{index} = 0;\nb.c:1:f(gate{index});\n"),
        )
    };
    let files = Vec::from_iter((0..40).map(listing));
    app.upload(
        "Open files",
        &Vec::from_iter(files.iter().map(|it| it.as_path())),
    );
    app.named("Close gate39");
    app.wait_until(
        "document.querySelector('.facet')?.getBoundingClientRect().bottom < innerHeight",
    );
}

fn a_kept_tree_comes_back_until_it_is_erased(kind: Kind) {
    let app = App::start(kind);
    app.open_file(
        "lx.tar",
        tar(&[("a.c", b"int gate;\n"), ("b.c", b"\nint gate;\nint b;\n")]),
    );
    app.search("gate");
    app.wait_for_lines("1 2");
    read(&app, "b.c:3");
    app.click(".facts .link", "Keep this tree");
    app.find_with_text(".facts", "kept in this browser");
    app.visit(&app.server.url(""), "2 of 2 lines");
    wait_for_place(&app, "b.c", "3");
    app.click(".facts .link", "Erase");
    app.find_with_text(".facts .link", "Keep this tree");
    app.reload();
    app.wait_for_text("The source is not open");
}

fn changed_files_are_read_again(kind: Kind) {
    let app = App::start(kind);
    let code = app.file("lx/a.c", "int gate;\n");
    let gone = app.file("lx/b.c", "\nint gate;\n");
    app.file("lx/c.c", "\n\nint gate;\n");
    app.drop_files(&[code.parent().unwrap()]);
    app.search("gate");
    app.wait_for_lines("1 2 3");
    fs::write(&code, "\n\n\n\nint gate;\n").unwrap();
    fs::remove_file(gone).unwrap();
    app.file("lx/d.c", "\n\n\nint gate;\n");
    app.refresh_dropped(&[code.parent().unwrap()]);
    app.named("Lines").type_text("");
    app.press("Shift+R");
    app.wait_for_lines("5 3 4");
}

#[test]
fn a_folders_handle_brings_it_back_and_stores_no_code() {
    let app = App::start(Kind::Chromium);
    // No driver can answer the browser's request for leave, and the site's private folder needs none.
    app.eval(
        "await (async () => {
            const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle('lx', { create: true });
            const file = await (await folder.getFileHandle('a.c', { create: true })).createWritable();
            await file.write('int gate;\\nint last;\\n');
            await file.close();
            window.showDirectoryPicker = async () => folder;
        })()",
    );
    app.choose("Open", "Folder");
    app.search("gate");
    app.wait_for_lines("1");
    read(&app, "a.c:2");
    app.wait_until("![...document.querySelectorAll('.facts .link')].some((it) => /Keep|Erase/.test(it.textContent))");
    app.visit(&app.server.url(""), "1 of 1 lines");
    wait_for_place(&app, "a.c", "2");
}
