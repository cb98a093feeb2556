use std::path::Path;
use std::process::Command;

use crate::support::*;

/// The exit status, standard output and standard error.
fn run(query: &str, tree: &Path, options: &[&str]) -> (Option<i32>, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_refsift"));
    let output = command
        .args(["search", query])
        .arg(tree)
        .args(options)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (
        output.status.code(),
        text(output.stdout),
        text(output.stderr),
    )
}

#[test]
fn a_folder_and_its_archive_give_the_same_rows() {
    let options = ["--filter", "access:write", "--format", "jsonl"];
    let outcome = |tree| run("state path:core/", &project_path(tree), &options);
    let (status, rows, notices) = outcome("seeds/ferry.tar.gz");
    let scope = |row| serde_json::from_str::<serde_json::Value>(row).unwrap()["scope"].take();
    let scopes: Vec<_> = rows.lines().map(scope).collect();
    assert_eq!(scopes, ["ferry_open", "ferry_close", "ferry_fault"]);
    assert_eq!((status, &notices[..]), (Some(0), ""));
    assert_eq!(outcome("tests/fixtures/ferry"), (status, rows, notices));
}

#[test]
fn skips_are_told_and_no_rows_is_success() {
    let folder = written(&[("a.c", b"int x;"), ("a.o", b"x\0")]);
    assert_eq!(
        run("-x y", folder.path(), &[]),
        (
            Some(0),
            String::new(),
            "refsift: Skipped binary: a.o.\n".to_owned()
        )
    );
}

#[test]
fn errors_name_their_cause() {
    let archive = tar(&[("a.c", b"int x;"), ("b.c", b"int x;")]);
    let folder = written(&[("cut.tar", &archive[..1200]), ("a.c", b"int x;")]);
    for (query, tree, cause) in [
        ("x", "cut.tar", "truncated"),
        ("x", "a.c", "neither a folder"),
        ("x", "missing", "missing: "),
        ("x refs:a+b", ".", "at “refs:a+b”"),
    ] {
        let (status, rows, message) = run(query, &folder.path().join(tree), &[]);
        assert_eq!((status, &rows[..]), (Some(2), ""));
        assert!(message.contains(cause), "{message}");
    }
}
