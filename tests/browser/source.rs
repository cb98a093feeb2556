//! Source trees: opening, searching, reading, and attaching one to a listing.

use crate::audit::wait_until_saved;
use crate::support::{App, Browser, Kind, checkout};
use crate::trees::{archives, tar};

in_both_browsers!(
    a_search_of_the_sites_tree_outlasts_a_reload,
    each_kind_of_archive_opens,
    folders_and_loose_files_open,
    a_search_waits_for_its_tree,
    names_are_followed_by_mouse,
    files_are_found_and_outlined,
    names_are_followed_by_keyboard,
    a_drifted_listing_is_attached,
    attaching_asks_for_a_tree_and_keeps_marks,
);

fn a_search_of_the_sites_tree_outlasts_a_reload(kind: Kind) {
    let app = App::start(kind);
    app.search("ring_push");
    app.wait_for_status("5 of 5 lines");
    app.click(".line > .number", "20");
    app.wait_for_cursor("20");
    app.press("b");
    wait_until_saved(&app, "1 / 5");
    app.wait_until("location.hash.includes('row=')");
    app.reload();
    app.wait_for_cursor("20");
    app.wait_for_marks("- - - - bug");
    app.find_with_text(".source .cursor", "ring_push(&dev->tx");
}

fn each_kind_of_archive_opens(kind: Kind) {
    let app = App::start(kind);
    let names = [
        "t.tar.gz",
        "t.tar.xz",
        "t.tar.bz2",
        "t.tar.zst",
        "t.tar",
        "t.zip",
    ];
    for (index, name) in names.into_iter().enumerate() {
        let code = format!("{}int gate{index};\n", "\n".repeat(index));
        let files = [("t/a.c", code.as_bytes()), ("t/a.o", b"\0\0")];
        app.open_file(name, &archives(&files)[index]);
        app.search(&format!("gate{index}"));
        app.wait_for_lines(&(index + 1).to_string());
        app.find_with_text(".tree", name);
    }
    app.click("button", "1 skipped");
    app.find_with_text("dialog dd", "a.o");
    app.press("Escape");
}

fn folders_and_loose_files_open(kind: Kind) {
    let app = App::start(kind);
    let header = app.file("lock/include/bolt.h", "extern int bolt;\n");
    let code = app.file("lock/bolt.c", "/* The bolt. */\nint bolt;\n");
    let folder = code.parent().unwrap();
    app.upload("Open folder", &[folder]);
    app.search("bolt");
    app.wait_for_lines("2 1");
    app.search("full:bolt type:c -path:include");
    app.wait_for_lines("1 2");
    app.search("defs:(");
    app.find("[role=alert].fault");
    app.search("nowhere");
    app.wait_for_text("Nothing found");

    app.drop_files(&[&header, &code]);
    app.find_with_text(".tree", "2 source files");
    app.drop_files(&[folder]);
    app.find_with_text(".tree", "lock");
    app.search("bolt path:include/");
    app.wait_for_lines("1");
}

fn a_search_waits_for_its_tree(kind: Kind) {
    let app = App::start(kind);
    // Holding the page's messages back makes the search arrive before the tree has loaded.
    let paths = Vec::from_iter((0..3000).map(|index| format!("big/f{index}.c")));
    let code = format!("int latch;\n{}", "int other;\n".repeat(500));
    let files = Vec::from_iter(paths.iter().map(|path| (&**path, code.as_bytes())));
    app.hold_worker();
    app.open_file("big.tar", tar(&files));
    app.search("latch");
    app.release_worker();
    app.wait_for_status("3000 of 3000 lines");
}

#[track_caller]
pub fn wait_to_read(app: &Browser, text: &str) {
    app.find_with_text(".source .cursor", text);
}

pub fn start_on_ferry(kind: Kind) -> App {
    let app = App::start(kind);
    app.upload("Open folder", &[&checkout("tests/fixtures/ferry")]);
    app.wait_for_text("ready to search");
    app.dismiss_notices();
    app
}

fn names_are_followed_by_mouse(kind: Kind) {
    let app = start_on_ferry(kind);
    app.named("Search source").fill("ring_pu");
    app.click("[role=option]", "ring_push");
    app.press("Enter");
    app.wait_for_status("5 of 5 lines");
    app.dismiss_notices();

    app.click(".line > .number", "20");
    wait_to_read(&app, "ring_push(&dev->tx");
    app.find_with_text(".source .cursor [data-column]", "ring_push")
        .right_click();
    app.click("[role=menuitem]", "Go to definition");
    wait_to_read(&app, "int ring_push(");
    app.find_with_text(".breadcrumb", "core/ring.c");
    app.back();
    wait_to_read(&app, "ring_push(&dev->tx");

    app.find_with_text(".source .cursor [data-column]", "ring_push")
        .right_click();
    app.click("[role=menuitem]", "Show callers");
    app.named("Callers of ferry_tx_queue").click();
    app.click(".navigator li li .target", "ferry_send");
    wait_to_read(&app, "ferry_tx_queue(dev, packet);");
}

fn files_are_found_and_outlined(kind: Kind) {
    let app = start_on_ferry(kind);
    app.named("Source").type_text("f");
    app.wait_for_focus("File name");
    app.type_text("irq");
    app.wait_for_all("dialog .pick", &["core/irq.c"]);
    app.press("Enter");
    app.wait_for_focus("Source");
    app.click(".switch button", "Outline");
    app.click(".navigator .target", "ferry_fault");
    wait_to_read(&app, "static void ferry_fault(");
    app.named("Source").type_text("r");
    app.wait_for_lines("5 26");
}

fn names_are_followed_by_keyboard(kind: Kind) {
    let app = start_on_ferry(kind);
    app.search("refs:state path:irq.c");
    app.wait_for_lines("10 22");
    app.find_with_text(".line:has(.write) .reason", "PUBLISH");
    app.press("Escape j");
    wait_to_read(&app, "PUBLISH(dev->state");
    app.press("Enter ArrowLeft ArrowLeft d");
    wait_to_read(&app, "#define PUBLISH(");
    app.named("Back to the selected line").click();
    wait_to_read(&app, "PUBLISH(dev->state");
}

fn a_drifted_listing_is_attached(kind: Kind) {
    let app = start_on_ferry(kind);
    // No file is named, the numbers have drifted, and one line was edited since.
    app.open_file(
        "old.txt",
        "121 \tdesc->address = packet->bus_address;\n122 \tdesc->length = packet->length;\n\
         123 \tdesc->checksum = 7;\n127 \tPUBLISH(desc->flags, flags | DESC_OWNED);\n",
    );
    app.wait_for_status("4 of 4 lines");
    app.click("button", "Attach tree");
    app.find_with_text(".group", "core/ring.c");
    app.find_with_text(".group", "ring_push()");
    app.wait_for_all(".line > .access", &["W"; 4]);
    app.wait_for_all(
        ".line .badge[title]",
        &[
            "moved to 21",
            "moved to 22",
            "differs in tree",
            "moved to 27",
        ],
    );
    app.click(".line .text", "bus_address");
    wait_to_read(&app, "desc->address = packet->bus_address;");
    app.click("[aria-label='Close ferry']", "");
    app.wait_for_all(".source", &[]);
}

fn attaching_asks_for_a_tree_and_keeps_marks(kind: Kind) {
    let app = App::start(kind);
    app.open_file(
        "pop.txt",
        "ring.c:45:\tring->packets[ring->tail] = NULL;\n\
         ring.c:5:\treturn (ring->tail + RING_SLOTS - ring->head - 1) % RING_SLOTS;\n",
    );
    app.wait_for_status("2 of 2 lines");
    app.press("j b");
    app.wait_for_marks("bug -");
    app.eval("addEventListener('click', (event) => event.target.type === 'file' && event.preventDefault())");
    app.click("button", "Attach tree");
    app.upload("Open folder", &[&checkout("tests/fixtures/ferry")]);
    app.find_with_text(".group", "ring_pop()");
    app.wait_for_marks("bug -");
}
