//! No file vanishes: each way that a folder comes in, and what is dropped or pasted together.
#![cfg(unix)]

use crate::support::{App, Browser, EP, Kind, Options, dist, file_url};
use crate::trees::{tar, zip};
use std::os::unix::fs::symlink;
use std::path::PathBuf;

in_both_browsers!(
    a_dropped_folder_is_whole,
    a_folder_is_dropped_on_the_single_file,
    a_subfolder_that_cannot_be_listed_is_skipped,
    the_file_input_gives_every_file_or_says_so,
    listing_a_folder_can_be_cancelled,
    safari_is_said_to_leave_out_hidden_files,
    a_listing_dropped_with_a_folder_opens_beside_it,
    the_second_of_two_archives_is_named,
    a_wrong_file_leaves_the_tree_open,
    a_paste_that_has_a_picture_too_is_text,
);

/// `gate` is on lines 1 to 3 of `aux.c`, `core/b.c` and `main.c`. Whichever way it is listed, some link to `core` comes first.
fn linked_folder(browser: &Browser) -> PathBuf {
    let folder = browser.file("lx/aux.c", "int gate;\n").with_file_name("");
    for name in ["a", "ldir", "z"] {
        symlink("core", folder.join(name)).unwrap();
    }
    browser.file("lx/core/b.c", "\nint gate;\n");
    browser.file("lx/main.c", "\n\nint gate;\n");
    folder.components().collect()
}

fn a_dropped_folder_is_whole(kind: Kind) {
    let app = App::start(kind);
    app.drop_files(&[&linked_folder(&app)]);
    app.search("gate");
    app.wait_for_lines("1 2 3");
    app.wait_for_all(".facts .link", &["Keep this tree"]);
}

fn a_folder_is_dropped_on_the_single_file(kind: Kind) {
    let browser = Browser::with(kind, Options::default());
    browser.visit(
        &format!("{}{EP}", file_url(&dist().join("refsift.html"))),
        "41 of 41 lines",
    );
    browser.drop_files(&[&linked_folder(&browser)]);
    browser.search("gate -path:aux");
    browser.wait_for_lines("2 3");
    if kind == Kind::Chromium {
        browser.click(".facts .link", "may lack odd names");
        browser.find_with_text("dialog", "aux.c");
    }
}

#[test]
fn chromium_picks_a_directory_handle() {
    let app = App::start(Kind::Chromium);
    // No driver can work the picker, so it gives the handle of a drop that the page has not seen.
    app.eval(
        "void addEventListener('drop', (event) => {
            const handle = event.dataTransfer.items[0].getAsFileSystemHandle();
            window.showDirectoryPicker = () => handle;
            event.preventDefault();
            event.stopImmediatePropagation();
        }, { capture: true, once: true })",
    );
    app.drop_files(&[&linked_folder(&app)]);
    app.choose("Open", "Folder");
    app.search("gate -path:aux");
    app.wait_for_lines("2 3");
    app.find_with_text(".facts .link", "may lack odd names");
}

/// Has the browser's reader of the folder `name` do this in place of reading.
fn spoil_folder(browser: &Browser, name: &str, instead: &str) {
    browser.eval(&format!(
        "((folders, create = folders.createReader) => void (folders.createReader = function () {{
            return this.name === '{name}' ? {{ readEntries: (_, fail) => {instead} }} : create.call(this);
        }}))(Object.getPrototypeOf(await new Promise((done) => window.webkitRequestFileSystem
            ? webkitRequestFileSystem(0, 0, (system) => done(system.root))
            : done(Object.create(FileSystemDirectoryEntry.prototype)))))"
    ));
}

fn a_subfolder_that_cannot_be_listed_is_skipped(kind: Kind) {
    let app = App::start(kind);
    spoil_folder(&app, "core", "fail(new DOMException('', 'SecurityError'))");
    app.drop_files(&[&linked_folder(&app)]);
    app.search("gate");
    app.wait_for_lines("1 3");
    app.click(".facts .link", "1 skipped");
    app.wait_for_all("dialog dd", &["core/"]);
}

fn the_file_input_gives_every_file_or_says_so(kind: Kind) {
    let app = App::start(kind);
    app.upload("Open folder", &[&linked_folder(&app)]);
    app.search("gate");
    if kind == Kind::Chromium {
        app.click(".facts .link", "may lack folders");
        app.find_with_text("dialog", "drop the folder");
    } else {
        app.wait_for_lines("1 2 3");
        app.wait_for_all(".facts .link", &["Keep this tree"]);
    }
}

fn listing_a_folder_can_be_cancelled(kind: Kind) {
    let app = App::start(kind);
    spoil_folder(&app, "core", "{}");
    app.drop_files(&[&linked_folder(&app)]);
    app.click(".job button", "Cancel");
    app.wait_for_all(".job, .tree", &[]);
    app.wait_for_status("41 of 41 lines");
}

fn safari_is_said_to_leave_out_hidden_files(kind: Kind) {
    let app = App::start(kind);
    app.eval("void Object.defineProperty(navigator, 'vendor', { value: 'Apple Computer, Inc.' })");
    app.drop_files(&[&linked_folder(&app)]);
    app.find_with_text(".toast", "no .gitignore applies");
    app.find_with_text(".facts .link", "no hidden files");
}

fn a_listing_dropped_with_a_folder_opens_beside_it(kind: Kind) {
    let app = App::start(kind);
    app.drop_files(&[
        &app.file("hits.txt", "core/b.c:2:int gate;\n"),
        &linked_folder(&app),
    ]);
    app.wait_for_status("1 of 1 lines");
    app.wait_for_all(".tree span", &["lx", "3 files"]);
}

fn the_second_of_two_archives_is_named(kind: Kind) {
    let app = App::start(kind);
    let archive = |name| app.file(name, tar(&[("a.c", b"int gate;")]));
    app.drop_files(&[&archive("one.tar"), &archive("two.tar")]);
    app.find_with_text(".tree", "one.tar");
    app.find_with_text("[role=alert]", "two.tar was not opened");
}

fn a_wrong_file_leaves_the_tree_open(kind: Kind) {
    let app = App::start(kind);
    app.open_file("gate.c", "int gate;\n");
    app.wait_for_text("ready to search");
    for (name, content, reason) in [
        (
            "plan.docx",
            zip(&[("[Content_Types].xml", b"<Types/>")]),
            "office document",
        ),
        ("a.c", Vec::new(), "is empty"),
        ("src.7z", b"7z\xbc\xaf\x27\x1c\0\x04".to_vec(), "7z archive"),
    ] {
        app.open_file(name, content);
        app.find_with_text("[role=alert]", reason);
    }
    app.open_file("hits.c", "a.c:1:int bolt;\na.c:2:bolt = 1;\n");
    app.wait_for_status("2 of 2 lines");
    app.wait_for_all(".tree span", &["gate.c", "1 file"]);
}

fn a_paste_that_has_a_picture_too_is_text(kind: Kind) {
    let app = App::start(kind);
    let is_left_to_the_field = |target: &str, text: &str| {
        app.eval(&format!(
            "((data, event = new Event('paste', {{ bubbles: true, cancelable: true }})) => {{
                data.setData('text/plain', '{text}');
                data.items.add(new File(['\\0'], 'image.png', {{ type: 'image/png' }}));
                return document.querySelector('{target}').dispatchEvent(Object.assign(event, {{ clipboardData: data }}));
            }})(new DataTransfer())"
        ))
    };
    assert_eq!(
        is_left_to_the_field("body", r"a.c:1:int bolt;\na.c:2:bolt = 1;"),
        false
    );
    app.wait_for_status("2 of 2 lines");
    app.press("j");
    app.find(".note-box");
    assert_eq!(is_left_to_the_field(".note-box", r"checked\ntwice"), true);
    app.wait_for_all("[role=alert]", &[]);
}
