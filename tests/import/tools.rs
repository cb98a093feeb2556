//! Index tools, compilers and editors, beyond their samples.

use refsift::import::Format::{
    Compiler, Cscope, Ctags, Global, Grep, GrepColumns, Jsonl, NotepadPlusPlus, Quickfix,
    VisualStudio, VsCode,
};

use crate::check::{check, marked, read};

#[test]
fn cscope_fields_are_scopes_only_where_they_name_the_function() {
    check(
        "a.c put 6 int put(int n)\na.c get 9 int get(int n)\n",
        Cscope,
        &["a.c|6|put()|int put(int n)", "a.c|9|get()|int get(int n)"],
    );
    check(
        "a.c put 6 put(1);\na.c get 9 get(2);\n",
        Cscope,
        &["a.c|6|put(1);", "a.c|9|get(2);"],
    );
    check(
        "my old 2 a.c f 6 n = 1;\nb.c <unknown> 9 \tn 2 3\n",
        Cscope,
        &["my old 2 a.c|6|f()|n = 1;", "b.c|9|\tn 2 3"],
    );
}

#[test]
fn files_that_cscope_found_by_name_are_no_rows() {
    let input = "a.c <unknown> 1 <unknown>\nlib/b.c <unknown> 1 <unknown>\n";
    check(input, Cscope, &[]);
    let listing = read(input);
    assert_eq!(listing.subject.name(), None);
    assert!(listing.provenance.notices[0].contains("2 files (the first: a.c) by name"));
}

#[test]
fn padded_paths_end_where_their_padding_starts() {
    check(
        "all                 3 Makefile         all: a.o\nall              12345 a/very/long/path/name.c   all();\n",
        Global,
        &[
            "Makefile|3|all: a.o",
            "a/very/long/path/name.c|12345|  all();",
        ],
    );
    check(
        "operator ==      function      3 a.cc             bool operator ==(A a)\n",
        Ctags,
        &["a.cc|3|function|bool operator ==(A a)"],
    );
}

#[test]
fn diagnostics_are_prose_in_every_dialect() {
    for (input, expected) in [
        (
            "  CC a.o\nIn file included from a.c:1:\na.h:9:6: error: no x\n    9 | x;\n      | ^\n1 error generated.\n",
            &["a.h|9|error: no x", "?1"][..],
        ),
        (
            "2>C:\\p (x86)\\a.c(9,6): warning C4101: unused\n",
            &["C:\\p (x86)\\a.c|9|warning C4101: unused"],
        ),
        (
            "error[E0425]: no x\n --> src/a.rs:2:5\n  |\n2 |     x\nerror: aborting\n",
            &["src/a.rs|2|error[E0425]: no x", "?5"],
        ),
        (
            "a.py:3:80: E501 line too long\na.py:9:1: F401 unused\n",
            &["a.py|3|E501 line too long", "a.py|9|F401 unused"],
        ),
    ] {
        check(input, Compiler, expected);
        assert!(read(input).provenance.is_prose);
    }
}

#[test]
fn indented_source_is_no_diagnostic() {
    check(
        "a.f:3:2: call x\na.f:4:6: x = call\n",
        GrepColumns,
        &["a.f|3| call x", "a.f|4| x = call"],
    );
    check(
        "a.c:3: error: x;\na.c:4:\tgoto error;\na.c:9:\tgoto error;\n",
        Grep,
        &[
            "a.c|3| error: x;",
            "a.c|4|\tgoto error;",
            "a.c|9|\tgoto error;",
        ],
    );
}

#[test]
fn a_diagnostic_far_down_a_build_log_is_found() {
    let log = "  CC      drivers/net/some_object.o\n".repeat(5000) + "a.c:3:1: warning: unused\n";
    let listing = read(log);
    assert_eq!(
        (listing.rows.len(), listing.provenance.skipped.len()),
        (1, 5000)
    );
}

#[test]
fn vim_lists_hold_source_or_messages() {
    check(
        "a.c|9 col 6-8| a || b;\nb.c|2| c;\n|| make: done\n",
        Quickfix,
        &["a.c|9|a || b;", "b.c|2|c;", "?3"],
    );
    assert!(!read("a.c|9 col 6| a;\n").provenance.is_prose);
    assert!(read("a.c|9 col 6 error| no a\n").provenance.is_prose);
}

#[test]
fn editors_are_read_without_their_headers_or_in_other_languages() {
    check(
        "  C:\\src\\a.c(9):a;\n",
        VisualStudio,
        &["C:\\src\\a.c|9|a;"],
    );
    check(
        "2 Ergebnisse - 1 Datei\n\nroot • a.c:\n  9: a;\n  10  b;\n",
        VsCode,
        &["root • a.c|9|a;", "root • a.c|10|context|b;"],
    );
    check(
        "Suche nach \"a\" (2 Treffer in 1 Dateien)\n  neu 1 (2 Treffer)\n\tZeile 3: a = a;\n",
        NotepadPlusPlus,
        &["neu 1|3|a = a;"],
    );
}

#[test]
fn own_rows_keep_their_hits_and_ignore_other_keys() {
    let line = concat!(
        r#"{"path":null,"line":4,"role":"match","scope":"f","tag":null,"text":"é ep","#,
        r#""hits":[{"column":4,"symbol":"ep","access":"read"},{"column":2,"symbol":"x"}],"mark":"ok"}"#,
    );
    check(line, Jsonl, &["4|f()|é ep"]);
    assert_eq!(marked(&read(line)), ["ep"]);
}
