//! A line that is no hit takes a mark and a note, and from then on fares as any row does.

use std::fs;

use refsift::export::Format;
use refsift::model::{Mark, Verdict};
use refsift::protocol::{Edit, FileOf, GutterOf, ListingKey, Location, Request};

use crate::host::Host;
use crate::memory::Memory;

const CODE: &str = "void shut(void)\n{\n\tgate = 0;\n\tunlock();\n\tuse(gate);\n}\n\
    void other(void)\n{\n\tsleep();\n}\n";

fn searched(memory: &Memory, code: &str) -> Host {
    let mut host = Host::new(memory);
    host.open_tree("door", &[("a.c", code), ("b.c", "int spare;\n")]);
    host.search("gate");
    host
}

fn mark_line(host: &mut Host, path: &str, line: u32) {
    host.edit(Edit::MarkLine(
        Location::of_line(path, line),
        Some(Verdict::Bug),
    ));
}

/// With a bug at `unlock();`, between the two hits.
fn marked(memory: &Memory) -> Host {
    let mut host = searched(memory, CODE);
    mark_line(&mut host, "a.c", 4);
    host
}

#[test]
fn a_marked_line_stands_among_the_hits_until_it_is_undone() {
    let mut host = marked(&Memory::default());
    assert_eq!(host.screen(), "a.c=3 shut=3 3 4:bug 5");
    host.edit(Edit::Undo);
    assert_eq!(host.screen(), "a.c=2 shut=2 3 5");
    assert_eq!(host.info().coverage.total(), 2);
    host.edit(Edit::Redo);
    assert_eq!(host.screen(), "a.c=3 shut=3 3 4:bug 5");
}

#[test]
fn a_hit_is_marked_in_place_and_clearing_adds_nothing() {
    let mut host = searched(&Memory::default(), CODE);
    mark_line(&mut host, "a.c", 5);
    host.edit(Edit::MarkLine(Location::of_line("a.c", 9), None));
    assert_eq!(host.screen(), "a.c=2 shut=2 3 5:bug");
}

#[test]
fn the_gutter_tells_hits_from_marked_lines() {
    let mut host = marked(&Memory::default());
    let (path, lines, edition) = ("a.c".to_owned(), 0..20, 0);
    let gutter = host
        .ask(GutterOf {
            path,
            lines,
            edition,
        })
        .unwrap();
    assert_eq!(
        Vec::from_iter(
            gutter
                .iter()
                .map(|it| (it.line, it.is_listed, it.mark == Mark::None))
        ),
        [(3, true, true), (4, false, false), (5, true, true)]
    );
}

#[test]
fn it_is_in_every_report_with_its_note() {
    let mut host = marked(&Memory::default());
    let (text, seen) = ("Too early".to_owned(), String::new());
    host.edit(Edit::NoteLine {
        at: Location::of_line("a.c", 4),
        text,
        seen,
    });
    for format in [Format::Markdown, Format::Csv, Format::Jsonl] {
        let report = host.file(FileOf::View(format));
        assert!(
            report.contains("unlock();") && report.contains("Too early"),
            "{report}"
        );
    }
    assert_eq!(
        host.file(FileOf::View(Format::Jsonl))
            .matches("\"added\":true")
            .count(),
        1
    );
}

#[test]
fn it_comes_back_in_a_later_visit_and_a_second_one_joins_it() {
    let memory = Memory::default();
    marked(&memory);
    let mut host = searched(&memory, CODE);
    assert_eq!(host.marks(), ".b.");
    mark_line(&mut host, "b.c", 1);
    assert_eq!(searched(&memory, CODE).marks(), ".b.b");
}

#[test]
fn it_follows_its_line_through_edits() {
    for (edited, marks) in [
        (format!("\n\n{CODE}"), ".b."),
        (CODE.replace("sleep", "wake"), ".b."),
        (CODE.replace("\tuse(", "\tlock();\n\tuse("), ".s."),
        (CODE.replace("\tunlock();\n", ""), "..g"),
    ] {
        let memory = Memory::default();
        marked(&memory);
        assert_eq!(searched(&memory, &edited).marks(), marks, "{edited}");
    }
}

#[test]
fn a_colleagues_line_comes_with_their_review() {
    let theirs = marked(&Memory::default()).review_file();
    let mut host = searched(&Memory::default(), CODE);
    mark_line(&mut host, "a.c", 9);
    host.open("theirs.json", theirs.as_bytes());
    assert_eq!(host.screen(), "a.c=4 shut=3 3 4:bug 5 other=1 9:bug");
    host.open("theirs.json", theirs.as_bytes());
    assert_eq!(host.marks(), ".b.b", "a second merge adds nothing");

    let mut without_tree = Host::new(&Memory::default());
    without_tree.open("theirs.json", theirs.as_bytes());
    assert_eq!(without_tree.marks(), ".b.");
}

#[test]
fn two_tabs_each_add_a_line() {
    let memory = Memory::default();
    let (mut first, mut second) = (searched(&memory, CODE), searched(&memory, CODE));
    mark_line(&mut first, "a.c", 4);
    mark_line(&mut second, "a.c", 9);
    first.settle();
    second.settle();
    assert_eq!(searched(&memory, CODE).marks(), ".b.b");
}

#[test]
fn with_no_listing_the_tree_has_its_marked_lines() {
    let memory = Memory::default();
    let browsing = || {
        let mut host = Host::new(&memory);
        host.open_tree("door", &[("a.c", CODE)]);
        host
    };
    mark_line(&mut browsing(), "a.c", 9);
    let mut host = browsing();
    host.show_alone(&ListingKey::Marked.to_string());
    assert_eq!(host.screen(), "a.c=1 other=1 9:bug");
}

#[test]
fn an_attached_listing_takes_one_too() {
    let memory = Memory::default();
    let attached = || {
        let mut host = Host::new(&memory);
        host.open(
            "hits.txt",
            b"src/a.c:3:\tgate = 0;\nsrc/a.c:5:\tuse(gate);\n",
        );
        host.open_tree("door", &[("a.c", CODE)]);
        host.send(Request::Attach(host.lens.listings[0].clone()));
        host
    };
    let mut host = attached();
    mark_line(&mut host, "a.c", 4);
    assert!(
        host.exported().contains("src/a.c:4:"),
        "{}",
        host.exported()
    );
    assert_eq!(attached().marks(), ".b.");
}

#[test]
fn a_kept_listing_keeps_it() {
    let memory = Memory::default();
    let mut host = searched(&memory, CODE);
    host.mark("o.");
    host.keep(true);
    mark_line(&mut host, "a.c", 4);
    let mut later = Host::new(&memory);
    let kept = later.seen().workspace.listings.clone();
    assert_eq!(kept.len(), 1);
    later.show_alone(&kept[0].key.to_string());
    assert_eq!(later.marks(), "ob.");
}

#[test]
fn the_command_line_finds_it_again_and_gates_on_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut host = searched(&Memory::default(), CODE);
    host.mark("oo");
    mark_line(&mut host, "a.c", 9);
    fs::write(folder.path().join("audit.json"), host.review_file()).unwrap();
    fs::create_dir(folder.path().join("door")).unwrap();
    fs::write(folder.path().join("door/a.c"), format!("\n{CODE}")).unwrap();
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_refsift"))
        .args("search gate door --marks audit.json --check --filter mark:bug".split(' '))
        .current_dir(&folder)
        .output()
        .unwrap();
    let rows = String::from_utf8(output.stdout).unwrap();
    assert_eq!(
        (output.status.code(), &*rows),
        (Some(1), "a.c:10:\tsleep();  [bug]\n")
    );
}
