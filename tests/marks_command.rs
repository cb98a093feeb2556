//! `--set-mark`, `--format review` and `--check`, as a script or CI runs them.
#![cfg(not(target_arch = "wasm32"))]

#[path = "support/folder.rs"]
mod folder;

use folder::Folder;

const SOURCE: &str = "int get(void)\n{\n\tlock();\n\treturn copy_in(a, 4);\n}\n\n\
    int put(void)\n{\n\treturn copy_in(b, 8);\n}\n";
const LISTING: &str = "a.c:1:ep = get();\na.c:2:use(ep, 1);\na.c:3:put(ep);\n";

#[test]
fn a_gate_passes_until_a_function_changes() {
    let folder = Folder::with(&[("tree/io.c", SOURCE)]);
    assert_eq!(folder.run("search copy_in tree --check").0, 1);
    folder.save(
        "audit.json",
        "search copy_in tree --set-mark ok --author Ann",
    );
    folder.write("tree/io.c", &format!("/* A licence. */\n{SOURCE}"));
    assert_eq!(
        folder
            .run("search copy_in tree --marks audit.json --check")
            .0,
        0
    );

    folder.write("tree/io.c", &SOURCE.replace("\tlock();\n", ""));
    let (status, rows, errors) =
        folder.run("search copy_in tree --marks audit.json --check --format jsonl");
    assert!(
        rows.contains(r#""mark":"stale","verdict":"ok","stale":"function","author":"Ann"}"#),
        "{rows}"
    );
    assert!(
        status == 1 && errors.ends_with("--check failed. Of 2 lines: 1 stale.\n"),
        "{errors}"
    );
    assert_eq!(
        folder
            .run("search copy_in tree --marks audit.json --check --filter func:put")
            .0,
        0
    );
}

#[test]
fn a_check_of_no_rows_at_all_is_an_error_but_an_empty_filter_result_is_not() {
    let folder = Folder::with(&[("tree/io.c", SOURCE), ("empty.txt", "")]);
    assert_eq!(folder.run("search copy_on tree --check").0, 2);
    assert_eq!(folder.run("list empty.txt --check").0, 2);
    assert_eq!(
        folder.run("search copy_in tree --check --filter absent").0,
        0
    );
}

#[test]
fn a_verdict_goes_to_the_rows_that_pass_and_the_review_file_has_them_all() {
    let folder = Folder::with(&[("hits.txt", LISTING)]);
    folder.save("1.json", "list hits.txt --set-mark ok");
    folder.save(
        "2.json",
        "list hits.txt --marks 1.json --filter use --set-mark bug --note Leaks.",
    );
    folder.save("3.json", "list 2.json --filter put --set-mark none");
    let expected = "a.c:1:ep = get();  [ok]\na.c:2:use(ep, 1);  [bug | Leaks.]\na.c:3:put(ep);\n";
    assert_eq!(folder.run("list 3.json").1, expected);
    assert_eq!(
        folder.run("list 1.json --marks 3.json --marks 2.json").1,
        expected
    );
    let report = folder.run("list 3.json --format markdown").1;
    assert!(
        report.contains("For 2 verdicts in this report the surroundings were not checked"),
        "{report}"
    );
    for wrong in [
        "list hits.txt --note x",
        "list hits.txt --set-mark fine",
        "list 1.json 2.json --format review",
    ] {
        assert_eq!(folder.run(wrong).0, 2, "{wrong}");
    }
}

#[test]
fn a_diff_sets_marks_on_the_later_listing_and_takes_none_from_other_code() {
    let later = LISTING
        .replace("ep, 1", "ep, 2")
        .replace("a.c:3:put(ep);\n", "");
    let other = "b.c:7:ep = get();\nb.c:9:close(ep);\n";
    let folder = Folder::with(&[
        ("old.txt", LISTING),
        ("new.txt", &later),
        ("other.txt", other),
    ]);
    folder.save("old.json", "list old.txt --set-mark ok");
    assert_eq!(folder.run("diff old.json new.txt --check").0, 1);
    assert_eq!(
        folder
            .run("diff old.json new.txt --filter change:changed --set-mark ok --check")
            .0,
        0
    );
    folder.save(
        "new.json",
        "diff old.json new.txt --filter change:changed --set-mark todo",
    );
    assert_eq!(
        folder.run("list new.json").1,
        "a.c:1:ep = get();  [ok]\na.c:2:use(ep, 2);  [todo]\n"
    );
    let (_, rows, errors) = folder.run("diff old.json other.txt --filter -change:gone");
    assert!(
        !rows.contains('[') && errors.contains("no mark was carried"),
        "{rows}{errors}"
    );
}

#[test]
fn a_report_names_the_tree_and_its_revision_but_not_where_it_lies() {
    let commit = "0123456789abcdef0123456789abcdef01234567";
    let folder = Folder::with(&[("work/tree/io.c", SOURCE), ("work/tree/.git/HEAD", commit)]);
    folder.save("audit.json", "search copy_in work/tree --set-mark ok");
    let report = folder.run("list audit.json --format markdown").1;
    assert!(
        report.contains(&format!("Tree: `tree`, checked out at `{commit}`")),
        "{report}"
    );
    assert!(
        !report.contains("work") && !report.contains("not checked"),
        "{report}"
    );
}
