//! `refsift publish`, and `refsift search` on what it wrote.
#![cfg(not(target_arch = "wasm32"))]

use std::fs;
use std::path::Path;
use std::process::Command;

use refsift::site_list::SiteList;

const FERRY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/seeds/ferry.tar.gz");

/// Gives standard output, or else standard error.
fn refsift(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let output = Command::new(env!("CARGO_BIN_EXE_refsift"))
        .current_dir(folder)
        .args(arguments)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    match output.status.code() {
        Some(0) => Ok(text(output.stdout)),
        Some(2) => Err(text(output.stderr)),
        other => panic!("{other:?}: {}", text(output.stderr)),
    }
}

fn names(folder: &Path) -> Vec<String> {
    let list = SiteList::parse(&fs::read(folder.join("site/trees/index.json")).unwrap()).unwrap();
    list.entries.into_iter().map(|entry| entry.name).collect()
}

#[test]
fn a_published_tree_prints_what_its_archive_does_and_takes_the_same_marks() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| refsift(folder.path(), arguments).unwrap();
    run(&["publish", FERRY, "site", "--name", "ferry"]);
    fs::write(
        folder.path().join("marks.json"),
        run(&[
            "search",
            "desc",
            FERRY,
            "--set-mark",
            "ok",
            "--format",
            "review",
        ]),
    )
    .unwrap();
    for options in [
        &["--format", "jsonl"][..],
        &["--format", "jsonl", "--targets"],
        &["--format", "quickfix"],
        &["--marks", "marks.json", "--check"],
    ] {
        let [expected, found] = [FERRY, "site/trees/ferry"]
            .map(|tree| run(&[&["search", "desc", tree], options].concat()));
        assert!(expected.lines().count() > 10);
        assert_eq!(found, expected, "{options:?}");
    }
}

#[test]
fn a_site_holds_several_trees_and_listings_and_refuses_what_would_harm_it() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| refsift(folder.path(), arguments);
    fs::create_dir(folder.path().join("empty")).unwrap();
    fs::write(folder.path().join("audit.txt"), "a.c:1:int n;\n").unwrap();
    fs::write(folder.path().join("blank.txt"), "").unwrap();
    for arguments in [
        &[FERRY, "site", "--name", "v2"][..],
        &[FERRY, "site", "--name", "v1"],
        &["audit.txt", "site"],
    ] {
        run(&[&["publish"], arguments].concat()).unwrap();
    }
    for (tree, name, problem) in [
        (FERRY, "../up", "will not do"),
        (FERRY, "index.json", "the site's list"),
        (FERRY, "V1", "differs only in case"),
        ("audit.txt", "v1", "The site has a tree"),
        ("site/trees/v1", "v3", "published already"),
        ("empty", "v1", "no text file"),
        ("blank.txt", "blank", "no rows"),
        (".", "all", "The site lies within it"),
    ] {
        let said = run(&["publish", tree, "site", "--name", name]).unwrap_err();
        assert!(said.contains(problem), "{said}");
    }
    assert_eq!(names(folder.path()), ["audit.txt", "v1", "v2"]);

    fs::remove_file(folder.path().join("site/trees/v1/refsift-tree.json")).unwrap();
    assert!(
        run(&["search", "desc", "site/trees/v1"])
            .unwrap_err()
            .contains("did not finish")
    );
    fs::write(
        folder.path().join("site/trees/v2/refsift-tree.json"),
        r#"{"format":99}"#,
    )
    .unwrap();
    assert!(
        run(&["search", "desc", "site/trees/v2"])
            .unwrap_err()
            .contains("Publish it again")
    );
}
