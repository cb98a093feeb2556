//! What is dropped goes where it belongs, and a wrong file replaces nothing.

use std::io::{Cursor, Write};
use std::rc::Rc;

use refsift::document::Holding;
use refsift::page::{Action, FileHandle, Folder, Intake, sort};

use crate::host::{Host, SEEDS};
use crate::tab::tar;

const ROWS: &[u8] = b"a.c:1:int gate;\na.c:2:gate = 1;\n";

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files {
        writer
            .start_file(*path, zip::write::SimpleFileOptions::default())
            .unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn holding(name: &str, bytes: &[u8]) -> Holding {
    Holding::of(name, &Rc::<[u8]>::from(bytes))
}

/// What comes of a drop. Each folder has an `a.c`.
fn sorted(folders: &[&str], files: &[(&str, &[u8])]) -> String {
    let handle = || FileHandle::new(());
    let folder = |name: &&str| Folder {
        name: name.to_string(),
        files: vec![("a.c".to_owned(), handle())],
        ..Folder::default()
    };
    let files = files
        .iter()
        .map(|&(name, bytes)| (name.to_owned(), handle(), holding(name, bytes)));
    let names =
        |files: Vec<(String, _)>| Vec::from_iter(files.into_iter().map(|file| file.0)).join(" ");
    let describe = |action| match action {
        Action::Open(Intake::Folder(tree)) => format!("tree {}: {}", tree.name, names(tree.files)),
        Action::Open(Intake::Files(files)) => format!("open {}", names(files)),
        Action::Notify(notice) => notice.text().split(". ").next().unwrap().to_owned(),
        _ => unreachable!(),
    };
    let actions = sort(folders.iter().map(folder).collect(), files.collect());
    Vec::from_iter(actions.into_iter().map(describe)).join("; ")
}

#[test]
fn a_file_is_what_it_holds_whatever_its_name() {
    let source = tar(&[("a.c", "int gate;")]);
    for (name, bytes, expected) in [
        ("hits.c", ROWS, Holding::Listing),
        ("hits.c", SEEDS[0].as_bytes(), Holding::Listing),
        (
            "hits.c",
            b"a.c:int gate;\nb.c:\tgate = 1;\n",
            Holding::Listing,
        ),
        ("a.c", &source, Holding::Archive),
        ("a.c", b" \n", Holding::Blank),
        (
            "a.S",
            b"1:\tmov r0, r1;\n\tnop\n2:\tmov r0, r2;\n",
            Holding::Other,
        ),
        (
            "a.c",
            b"/*\na.c:3:1: warning: unused\n*/\nint gate;\n",
            Holding::Other,
        ),
        ("Makefile", b"a.c: gen.py;\nb.c: gen.py;\n", Holding::Other),
        ("README", b"Read me.\n", Holding::Other),
    ] {
        assert_eq!(
            holding(name, bytes),
            expected,
            "{name}: {}",
            String::from_utf8_lossy(bytes)
        );
    }
}

#[test]
fn all_that_comes_together_is_accounted_for() {
    let (archive, code) = (tar(&[("a.c", "int gate;")]), &b"int gate;"[..]);
    assert_eq!(
        sorted(&["net"], &[("hits.txt", ROWS)]),
        "tree net: a.c; open hits.txt"
    );
    assert_eq!(
        sorted(
            &["mm", "net"],
            &[("README", b"Read me."), ("x.tar", &archive)]
        ),
        "tree mm, net, README: README mm/a.c net/a.c; x.tar was not opened"
    );
    assert_eq!(
        sorted(
            &[],
            &[("hits.c", ROWS), ("x.tar", &archive), ("y.tar", &archive)]
        ),
        "open x.tar hits.c; y.tar was not opened"
    );
    assert_eq!(
        sorted(&[], &[("a.c", code), ("b.c", b""), ("hits.c", ROWS)]),
        "tree 2 source files: a.c b.c; open hits.c"
    );
    assert_eq!(sorted(&[], &[("b.c", b"")]), "open b.c");
}

#[test]
fn a_wrong_file_leaves_the_tree_open() {
    let mut host = Host::showing(SEEDS[0]);
    host.open_tree("lx", &[("a.c", "int gate;")]);
    let jar = zip(&[
        ("META-INF/MANIFEST.MF", "Manifest-Version: 1.0"),
        ("A.class", "\0"),
    ]);
    host.open("plan.docx", &zip(&[("[Content_Types].xml", "<Types/>")]));
    host.open("a.jar", &jar);
    host.open_tree("empty", &[("a.c", "")]);
    let problems = host.seen().problems.join("\n");
    for reason in ["office document", "close lx first", "no text file"] {
        assert!(problems.contains(reason), "{problems}");
    }
    let open = |host: &Host| host.seen().workspace.tree.clone().unwrap().name;
    assert_eq!(open(&host), "lx");

    host.open("rtl.zip", &zip(&[("top.v", "module top;")]));
    assert_eq!(open(&host), "rtl.zip");
}
