//! Findings, traces, patches and two trees on the command line.
#![cfg(not(target_arch = "wasm32"))]

#[path = "support/folder.rs"]
mod folder;

use folder::Folder;
use serde_json::Value;

const PUMP: &str = "int flow;\n\nvoid prime(void)\n{\n\tflow = 0;\n\tlock();\n}\n\nint level(void)\n{\n\
    \treturn flow;\n}\n";
const LOG: &str = "src/pump.c:5:2: warning: lost, see line 11 [-Wlost]\nsrc/pump.c:1:5: note: declared\n\
    src/pump.c:5:2: error: racy [-Wracy]\nsrc/pump.c:11:9: warning: stale [-Wlost]\n";

/// The values of some keys of each `jsonl` row.
fn columns(folder: &Folder, arguments: &str, keys: &[&str]) -> Vec<String> {
    let (status, out, errors) = folder.run(&format!("{arguments} --format jsonl"));
    assert_eq!(status, 0, "{errors}");
    let row = |line| {
        let row: Value = serde_json::from_str(line).unwrap();
        let value = |key: &&str| {
            row.pointer(&format!("/{key}"))
                .map_or("-".to_owned(), |it| {
                    it.as_str().map_or(it.to_string(), str::to_owned)
                })
        };
        Vec::from_iter(keys.iter().map(value)).join("|")
    };
    out.lines().map(row).collect()
}

#[test]
fn findings_gain_their_code_and_keep_their_columns() {
    let folder = Folder::with(&[("tree/src/pump.c", PUMP), ("log", LOG)]);
    assert_eq!(
        columns(
            &folder,
            "list log --tree tree",
            &["scope", "text", "rule", "hits/0/access"]
        ),
        [
            "prime|\tflow = 0;|-Wlost|write",
            "prime|\tflow = 0;|-Wracy|write",
            "level|\treturn flow;|-Wlost|-"
        ]
    );
    for (filter, count) in [
        ("severity:error", 1),
        ("rule:-Wlost", 2),
        ("racy", 1),
        ("declared", 1),
        ("return", 1),
        ("message:STALE", 0),
        ("message:tal", 1),
    ] {
        assert_eq!(
            columns(
                &folder,
                &format!("list log --tree tree --filter {filter}"),
                &["line"]
            )
            .len(),
            count,
            "{filter}"
        );
    }
    let (_, out, errors) = folder.run("list log --tree tree --filter line:11 --format quickfix");
    assert_eq!(out, "src/pump.c:11:9: warning: stale [-Wlost]\n");
    assert!(
        errors.contains("Rows: 3 in place. For 3 the tool quotes no code"),
        "{errors}"
    );
    folder.write("text", &folder.run("list log --tree tree").1);
    assert_eq!(
        columns(&folder, "list text", &["quote", "notes/0/message"])[0],
        "flow = 0;|declared"
    );
    assert!(
        folder
            .run("list log --format csv")
            .1
            .contains(r#""error","'-Wracy","racy","2""#)
    );
    assert!(
        folder
            .run("list log --tree tree --format markdown")
            .1
            .contains("5: \tflow = 0;\n    error: racy")
    );
}

#[test]
fn quoted_code_shows_that_a_finding_has_moved_or_is_gone() {
    let log = "src/pump.c:3:2: warning: a\n    3 | flow = 0;\nsrc/pump.c:6:2: warning: b\n    6 | unlock();\n\
        src/pump.c:99:1: warning: c\n";
    let folder = Folder::with(&[("tree/src/pump.c", PUMP), ("log", log)]);
    assert!(
        folder
            .run("list log --tree tree")
            .2
            .contains("Rows: 1 moved, 2 no longer matching.")
    );
    assert_eq!(
        columns(&folder, "list log --tree tree", &["text"]),
        ["\tflow = 0;", "warning: b", "warning: c"]
    );
    folder.write("other/b.c", PUMP);
    assert_eq!(folder.run("list log --tree other").0, 2);
}

#[test]
fn a_triage_survives_a_rebase_and_gates_what_is_new_or_changed() {
    let folder = Folder::with(&[("tree/src/pump.c", PUMP), ("log", LOG)]);
    folder.save(
        "half.json",
        "list log --tree tree --filter rule:-Wlost --set-mark ok --note fine",
    );
    assert_eq!(
        columns(&folder, "list half.json", &["mark", "message"]),
        ["ok|lost, see line 11", "-|racy", "ok|stale"]
    );
    folder.save("again.json", "list half.json");
    assert_eq!(
        folder.run("list again.json --format jsonl").1,
        folder
            .run("list log --tree tree --marks half.json --format jsonl")
            .1
    );
    assert_eq!(
        columns(&folder, "list log --marks half.json", &["mark"]),
        ["ok", "-", "ok"]
    );
    folder.save("all.json", "list half.json --filter racy --set-mark bug");

    folder.write("tree/src/pump.c", &format!("\n\n{PUMP}"));
    assert_eq!(
        columns(&folder, "list all.json --tree tree", &["mark"]),
        ["ok", "bug", "ok"]
    );
    folder.write("log", &LOG.replace(":5:2", ":7:2").replace("11", "13"));
    let gate = "list log --tree tree --marks all.json";
    assert_eq!(
        folder
            .run(&format!("{gate} --filter severity:warning --check"))
            .0,
        0
    );
    assert_eq!(folder.run(&format!("{gate} --check")).0, 1);
    let statuses = || {
        let log: Value =
            serde_json::from_str(&folder.run(&format!("{gate} --format sarif")).1).unwrap();
        let results = log["runs"][0]["results"].as_array().unwrap();
        Vec::from_iter(
            results
                .iter()
                .map(|it| it["suppressions"][0]["status"].as_str().unwrap_or("-")),
        )
        .join(" ")
    };
    assert_eq!(statuses(), "accepted rejected accepted");

    folder.write(
        "tree/src/pump.c",
        &format!("\n\n{}", PUMP.replace("lock()", "wait()")),
    );
    assert_eq!(statuses(), "underReview underReview accepted");
    folder.write("log", "src/pump.c:13:9: warning: another [-Wlost]\n");
    assert_eq!(folder.run(&format!("{gate} --check")).0, 1);
}

#[test]
fn a_frame_without_a_path_finds_its_function_unless_that_is_a_guess() {
    let twin = "static void\ntwin(int a,\n\tint b)\n{\n}\n";
    let trace = "twin+0x1/0x9\nlevel+0x1/0x9\n__x64_sys_pour+0x1/0x9\nlost+0x1/0x9\ntwin+0x1/0x9\n\
        prime+0x1/0x9 src/pump.c:11\n";
    let folder = Folder::with(&[
        ("tree/src/pump.c", &format!("{PUMP}{twin}")),
        (
            "tree/b.c",
            &format!("int level(void);\n{twin}SYSCALL_DEFINE1(pour, int, n)\n{{\n}}\n"),
        ),
        ("trace", trace),
    ]);
    assert_eq!(
        columns(&folder, "list trace --tree tree", &["path", "line", "text"]),
        [
            "src/pump.c|14|twin(int a,",
            "src/pump.c|9|int level(void)",
            "b.c|7|SYSCALL_DEFINE1(pour, int, n)",
            "null|null|lost+0x1/0x9",
            "null|null|twin+0x1/0x9",
            "src/pump.c|11|prime+0x1/0x9 src/pump.c:11",
        ]
    );
    assert_eq!(
        columns(
            &folder,
            "list trace --tree tree",
            &["notes/0/path", "notes/1/path"]
        )[4],
        "b.c|src/pump.c"
    );
    assert_eq!(folder.run("publish tree site --name pump").0, 0);
    let [of_folder, of_site] = ["tree", "site/trees/pump"].map(|tree| {
        folder
            .run(&format!("list trace --tree {tree} --format jsonl"))
            .1
    });
    assert_eq!(of_site, of_folder);
}

#[test]
fn a_patch_attaches_to_the_tree_before_it_and_to_the_tree_after_it() {
    let patch = "--- a/pump.c\n+++ b/pump.c\n@@ -5 +5 @@\n-\tflow = 0;\n+\tflow++;\n";
    let after = PUMP.replace("flow = 0", "flow++");
    let folder = Folder::with(&[
        ("old/pump.c", PUMP),
        ("new/pump.c", &after),
        ("patch", patch),
    ]);
    assert_eq!(
        columns(&folder, "list patch --tree old", &["change", "scope"]),
        ["gone|prime", "new|null"]
    );
    assert_eq!(
        columns(&folder, "list patch --tree new", &["change", "scope"]),
        ["gone|null", "new|prime"]
    );
    assert!(
        folder
            .run("list patch --tree new")
            .2
            .contains("1 in place, 1 on the other side of the patch.")
    );
    assert_eq!(
        columns(
            &folder,
            "list patch --symbol flow --filter access:modify",
            &["change"]
        ),
        ["new"]
    );
    folder.save("review.json", "list patch --set-mark ok");
    assert_eq!(
        columns(&folder, "list review.json", &["change", "mark"]),
        ["gone|-", "new|ok"]
    );
}

#[test]
fn one_search_of_two_trees_is_compared() {
    let after = format!(
        "\n{}",
        PUMP.replace("lock()", "wait()")
            .replace("return flow", "return flow++")
    );
    let folder = Folder::with(&[("old/pump.c", PUMP), ("new/pump.c", &after)]);
    let diff = |filter: &str| {
        columns(
            &folder,
            &format!("diff old new --search flow --filter {filter}"),
            &["line", "change", "around"],
        )
    };
    assert_eq!(diff("flow"), ["2|same|-", "6|same|changed", "12|changed|-"]);
    assert_eq!(diff("around:changed"), ["6|same|changed"]);
    assert_eq!(
        [diff("access:read"), diff("access:modify")],
        [["12|changed|-"]; 2]
    );
    assert_eq!(folder.run("diff old lost --search flow").0, 2);
}
