//! Unified diffs.

use crate::check::read;
use crate::described::{check_rows, described};

pub const MAIL: &str = "\
From 0123456789abcdef0123456789abcdef01234567 Mon Sep 17 00:00:00 2001
Subject: [PATCH] pump: stop the flow

 prime+0x5d/0x4a0 src/pump.c:41
---
 src/pump.c | 4 ++--

diff --git a/src/pump.c b/src/pump.c
index 1234567..89abcde 100644
--- a/src/pump.c
+++ b/src/pump.c
@@ -40,6 +50,6 @@ static void prime(struct pump *p)
 out:
--- flow;
+\tflow = 0; /* flow */
 }

-int seal;
+int drain(void)
 {
-- 
2.47.0
";

#[test]
fn a_patch_is_its_changed_lines_with_their_functions_and_labels() {
    let expected = [
        "src/pump.c:41 gone prime() -- flow; {flow modify}",
        "src/pump.c:51 new prime() flow = 0; /* flow */ {flow write}",
        "src/pump.c:44 gone int seal; {seal declare}",
        "src/pump.c:54 new drain() int drain(void) {drain declare}",
    ];
    check_rows(MAIL, &expected);
    assert_eq!(read(MAIL).provenance.notices, [""; 0]);
    for prefix in ["> ", "    "] {
        check_rows(
            &String::from_iter(MAIL.lines().map(|line| format!("{prefix}{line}\r\n"))),
            &expected,
        );
    }
}

#[test]
fn files_are_named_by_their_later_path() {
    for (old, new, expected) in [
        ("a/x.txt", "b/y.txt", "y.txt"),
        ("/dev/null", "b/src/x.txt", "src/x.txt"),
        ("a/src/x.txt", "/dev/null", "src/x.txt"),
        (
            "old/src/x.txt\t2027-01-04 14:05:48",
            "new/src/x.txt\t2027-01-04 14:05:49",
            "src/x.txt",
        ),
        ("src/x.txt.orig", "src/x.txt", "src/x.txt"),
        (
            r#""a/caf\303\251.txt""#,
            r#""b/caf\303\251.txt""#,
            "café.txt",
        ),
    ] {
        let patch =
            format!("--- {old}\n+++ {new}\n@@ -0,0 +1 @@\n+one\n\\ No newline at end of file\n");
        check_rows(&patch, &[&format!("{expected}:1 new one")]);
    }
}

#[test]
fn a_patch_says_what_it_does_not_show() {
    let patch = "diff --git a/x.png b/x.png\nBinary files a/x.png and b/x.png differ\ndiff --git a/a.c b/b.c\n\
        rename from a.c\n\
        rename to b.c\ndiff --git a/c.txt b/c.txt\n--- a/c.txt\n+++ b/c.txt\n@@ -1,3 +1,3 @@\n-one\nwhat is this\n";
    assert_eq!(described(patch), ["c.txt:1 gone one", "?11"]);
    let notices = read(patch).provenance.notices.join("\n");
    assert!(
        notices.contains("no lines for 2 files (the first: x.png)"),
        "{notices}"
    );
    assert!(
        notices.contains("lacks lines of 1 hunk (c.txt)"),
        "{notices}"
    );
}

#[test]
fn a_merge_shows_its_changes_against_its_first_parent() {
    check_rows(
        "diff --cc a.txt\n--- a/a.txt\n+++ b/a.txt\n@@@ -1,2 -1,2 +1,2 @@@\n  same\n- ours\n -theirs\n++both\n",
        &["a.txt:2 gone ours", "a.txt:2 new both"],
    );
}

#[test]
fn random_edits_come_back_with_their_numbers() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        let (mut body, mut expected, mut lines) = (String::new(), Vec::new(), [0, 0]);
        for _ in 0..random.usize(1..12) {
            let text = random
                .choice([
                    "",
                    "-- a",
                    "++ b",
                    "@@ -1 +1 @@",
                    "> c",
                    "diff --git x",
                    "```",
                ])
                .unwrap();
            let sign = random.choice([' ', '-', '+']).unwrap();
            lines = [
                lines[0] + usize::from(sign != '+'),
                lines[1] + usize::from(sign != '-'),
            ];
            body += &format!("{sign}{text}\n");
            expected.extend((sign == '-').then(|| format!("a.txt:{} gone {text}", lines[0])));
            expected.extend((sign == '+').then(|| format!("a.txt:{} new {text}", lines[1])));
        }
        let patch = format!(
            "--- a/a.txt\n+++ b/a.txt\n@@ -1,{} +1,{} @@\n{body}",
            lines[0], lines[1]
        );
        assert_eq!(described(&patch), expected, "{patch}");
    }
}
