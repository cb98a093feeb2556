//! `refsift list` and `refsift diff`, run as a user runs them.
#![cfg(not(target_arch = "wasm32"))]

use std::fs;
use std::io::{Seek, Write};
use std::process::{Command, Stdio};

use refsift::model::LABELS;

const REVIEW: &str = "tests/fixtures/review/version-1.json";
const SYMBOL_GUESSED: &str = "The symbol is taken to be ep, from few rows.";
const MERGED: &str =
    "version-1.json was merged. The marks of 3 lines changed: 1 is stale, 1 is in conflict.";
const GONE_NOT_PRINTED: &str = "Not printed: 1 mark on deleted lines.";

fn command(arguments: &[&str], input: &[u8]) -> Command {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input).unwrap();
    file.rewind().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_refsift"));
    command.args(arguments).stdin(file);
    command
}

/// Standard error must have one line for each of `messages`, which holds it, and no other line.
#[track_caller]
fn check(arguments: &[&str], input: impl AsRef<[u8]>, status: i32, rows: &str, messages: &[&str]) {
    let output = command(arguments, input.as_ref()).output().unwrap();
    let [out, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(
        (output.status.code(), &*out),
        (Some(status), rows),
        "{errors}"
    );
    assert_eq!(errors.lines().count(), messages.len(), "{errors}");
    for (line, message) in errors.lines().zip(messages) {
        assert!(line.contains(message), "{message} is not in {line}");
    }
}

#[test]
fn opengrok_output_gives_an_opengrok_listing_back() {
    for seed in [
        "000_b592446c583f3688",
        "001_565107302ee0f3e0",
        "002_638c902eb00dfbb6",
        "003_34ac8508497d13a0",
        "004_504ffd1001ace475",
    ] {
        let path = format!("seeds/{seed}.txt");
        let text = fs::read_to_string(&path).unwrap();
        check(
            &["list", &path, "--format", "opengrok"],
            "",
            0,
            &(text + "\n"),
            &[],
        );
    }
}

#[test]
fn no_rows_is_success_and_bad_input_is_status_2() {
    let rows = "a.c:1:ep = 0;\na.c:2:f(ep);\n";
    check(
        &["list", "--filter", "-access:write"],
        rows,
        0,
        "a.c:2:f(ep);\n",
        &[SYMBOL_GUESSED],
    );
    check(
        &["list", "--filter", "absent"],
        rows,
        0,
        "",
        &[SYMBOL_GUESSED],
    );
    check(
        &["list"],
        "",
        0,
        "",
        &["This is empty, so there are no rows."],
    );
    check(
        &["list", "-"],
        "Dear reader,\nthis is prose.\n",
        2,
        "",
        &["No listing was recognised"],
    );
    check(&["list", "--filter", "/(/"], rows, 2, "", &["--filter"]);
    check(&["list", "absent.txt"], "", 2, "", &["absent.txt"]);
    check(&["diff", "-", "-"], rows, 2, "", &["only once"]);
    check(
        &["list"],
        r#"{"refsift_review": 9}"#,
        2,
        "",
        &["newer refsift"],
    );
}

#[test]
fn a_review_file_opens_however_it_was_saved() {
    let text = format!(
        "\u{feff}{}",
        fs::read_to_string(REVIEW).unwrap().replace('\n', "\r\n")
    );
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        check(
            &["list", "--filter", "mark:stale"],
            bytes,
            0,
            "a.c:30:ep->state = DEAD;  [stale] (was ok, but it may be another line with this text)\n",
            &[SYMBOL_GUESSED, GONE_NOT_PRINTED],
        );
    }
}

#[test]
fn marks_carry_to_a_later_search() {
    let later = "a.c:12:struct link *ep = find(id);\na.c:32:ep->state = DEAD;\n\
        a.c:42:release(&ep->lock);\na.c:50:free(ep);\n";
    check(
        &["list", "--marks", REVIEW, "--filter", "mark:none"],
        later,
        0,
        "a.c:50:free(ep);\n",
        &[MERGED, SYMBOL_GUESSED, GONE_NOT_PRINTED],
    );
    check(
        &["diff", REVIEW, "-", "--filter", "mark:none"],
        later,
        0,
        "+ a.c:50:free(ep);\n",
        &[MERGED, SYMBOL_GUESSED],
    );
}

#[test]
fn a_closed_pipe_is_quiet() {
    let rows: String = (1..50_000)
        .map(|line| format!("a.c:{line}:return ep;\n"))
        .collect();
    let mut command = command(&["list"], rows.as_bytes());
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn jsonl_opens_again_with_the_labels_that_a_tree_gave_it() {
    let search = [
        "search",
        "full:desc",
        "seeds/ferry.tar.gz",
        "--format",
        "jsonl",
    ];
    let rows = String::from_utf8(command(&search, b"").output().unwrap().stdout).unwrap();
    assert!(rows.contains(r#""through":"ring_for_each""#));
    check(&["list", "--format", "jsonl"], &rows, 0, &rows, &[]);
}

#[test]
fn an_empty_answer_says_what_may_have_been_misunderstood() {
    check(
        &["list", "--filter", "access:write"],
        "a.c:3:len = buf_size;\n",
        0,
        "",
        &["each holds buf_size, len", "Name it with --symbol."],
    );
    check(
        &["search", "desc member:flags", "seeds/ferry.tar.gz"],
        "",
        0,
        "",
        &["belong in the filter"],
    );
}

#[test]
fn a_hit_that_reaches_opengroks_cut_is_unknown() {
    let rows = "Lines Matching refs:slot\n3 a = b->slot…\n9 f(slot, a, b…\n";
    check(
        &["list", "--filter", "access:unknown"],
        rows,
        0,
        "3:a = b->slot…\n",
        &[],
    );
}

#[test]
fn git_grep_layouts_keep_their_paths() {
    check(
        &["list"],
        "HEAD:Makefile\n1:slot = 1\n\nHEAD:a.c\n2:int slot;\n",
        0,
        "HEAD:Makefile:1:slot = 1\nHEAD:a.c:2:int slot;\n",
        &[],
    );
    check(
        &["list"],
        "n/b.c=out:\nn/b.c:\tslot++;\nn/b.c:\tf(slot);\n",
        0,
        "n/b.c-out:\nn/b.c:\tslot++;\nn/b.c:\tf(slot);\n",
        &[],
    );
}

#[test]
fn rows_stay_apart_from_another_listings_files_and_context() {
    let folder = tempfile::tempdir().unwrap();
    let first = folder.path().join("first.txt");
    fs::write(
        &first,
        "a.c-1-int a;\na.c:2:ep = 0;\n--\nb.c:1:return ep;\n",
    )
    .unwrap();
    let first = first.to_str().unwrap();
    check(
        &["diff", first, "-"],
        "a.c:2:ep = 0;\nz.c:90:return ep;\n",
        0,
        "  a.c:2:ep = 0;\n- b.c:1:return ep;\n+ z.c:90:return ep;\n",
        &[],
    );
    let together = "xref: a.c\n1 int a;\n2 ep = 0;\nxref: b.c\n1 return ep;\nxref: (unknown)\n3 ep = 1;  in f()\n";
    check(
        &["list", first, "-", "--format", "opengrok"],
        "3 ep = 1;  in f()\n",
        0,
        together,
        &[],
    );
}

#[test]
fn help_and_the_manual_name_every_label_that_a_filter_can_test() {
    let help = command(&["list", "--help"], b"").output().unwrap().stdout;
    let help = String::from_utf8(help).unwrap();
    let manual = fs::read_to_string("docs/filter.md").unwrap();
    for word in LABELS.iter().filter_map(|label| label.filter_word) {
        assert!(help.contains(&format!(" {word}: ")), "--help lacks {word}:");
        assert!(
            manual.contains(&format!("| `{word}:` |")),
            "docs/filter.md lacks {word}:"
        );
    }
}

#[test]
fn every_label_survives_a_review_file() {
    let search = |format| {
        let arguments = [
            "search",
            "full:desc",
            "seeds/ferry.tar.gz",
            "--format",
            format,
        ];
        String::from_utf8(command(&arguments, b"").output().unwrap().stdout).unwrap()
    };
    let rows = search("jsonl");
    assert!(rows.contains(r#""through":"ring_for_each""#));
    check(
        &["list", "--format", "jsonl"],
        search("review"),
        0,
        &rows,
        &[],
    );
}
