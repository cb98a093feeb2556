//! What compilers and analysers print as text.

use refsift::import::Format;

use crate::check::read;
use crate::described::{check_rows, described};

#[test]
fn any_place_goes_with_any_wording() {
    let places = [
        "a.c:9:6: ",
        "a.c:9.6-8: ",
        "a.c(9,6): ",
        "a.c(9,6,9,8) : ",
        "a.c:[9,6] ",
        "\"a.c\", line 9 (col. 6): ",
    ];
    let wordings = [
        ("warning: lost [-Wlost]", "warning[-Wlost]"),
        ("error: lost [-Werror=lost]", "error[-Wlost]"),
        ("error: lost [-Werror,-Wlost]", "error[-Wlost]"),
        ("fatal error C1083: lost", "error[C1083]"),
        ("Warning:  #177-D: lost", "warning[#177-D]"),
        ("warning #179-D: lost", "warning[#179-D]"),
        ("warning (dcc:1516): lost", "warning[dcc:1516]"),
        ("Remark[Pa082]: lost", "note[Pa082]"),
        ("Info 715: lost", "note[715]"),
        ("style: lost [unusedVariable]", "note[unusedVariable]"),
        ("W0520177:lost", "warning[W0520177]"),
        ("sparse: sparse: lost", "warning"),
    ];
    for place in places {
        for (wording, expected) in wordings {
            check_rows(
                &format!("{place}{wording}\n"),
                &[&format!("a.c:9:6 {expected} lost")],
            );
        }
    }
}

#[test]
fn other_places_are_read_too() {
    check_rows(
        "net/a.c:9 drain() warn: 'n' is lost\n",
        &["net/a.c:9 drain() warning 'n' is lost"],
    );
    check_rows(
        "[a.c:3] -> [a.c:9]: (warning, inconclusive) lost\n",
        &["a.c:9 warning lost <step a.c:3 >"],
    );
    check_rows(
        "::error file=a.c,line=9,title=leak::lost\n",
        &["a.c:9 error[leak] lost"],
    );
    check_rows(
        "*** WARNING C280 IN LINE 9 OF a.c: lost\n",
        &["a.c:9 warning[C280] lost"],
    );
    check_rows(
        "ctc W537: [\"a.c\" 9/6] lost\n",
        &["a.c:9:6 warning[W537] lost"],
    );
    check_rows(
        "nofile:0:0: information: lost [missingInclude]\n",
        &["- note[missingInclude] lost"],
    );
    check_rows(
        "./a.c:9:0-3: Unneeded semicolon\n",
        &["./a.c:9:0 warning Unneeded semicolon"],
    );
    check_rows("a.c|9 col 6 error| lost\n", &["a.c:9:6 error lost"]);
}

#[test]
fn a_logs_prefixes_change_nothing() {
    let log = "a.c: In function 'f':\na.c:9:6: warning: lost\n    9 | int n;\n      |     ^\na.h:2:1: note: here\n\
        b.c:3:1: error: gone\n int m;\n     ^\n";
    let expected = [
        "a.c:9:6 warning lost `int n;` <note a.h:2 here>",
        "b.c:3:1 error gone `int m;`",
    ];
    check_rows(log, &expected);
    for prefix in [
        "2027-01-04T14:05:48.1234567Z ",
        "[2027-01-04T14:05:48.123Z] ",
        "[14:05:48] [INFO] ",
        "14:05:48 ",
        "#12 3.456 ",
        "build\tRun make\t2027-01-04T14:05:48.1Z ",
        "[build] ",
        "2>",
        "2027-01-04 14:05:48,123 [main] ",
        "[  12.5] ",
        "14:05:48 INFO ",
        "2027-01-04 14:05:48,123 - INFO - ",
        "INFO: ",
    ] {
        check_rows(
            &String::from_iter(log.lines().map(|line| format!("{prefix}{line}\n"))),
            &expected,
        );
    }
    check_rows(
        &format!("{log}14:05:48\u{a0}c.c:1:1:\u{a0}error:\u{a0}last\n"),
        &[expected[0], expected[1], "c.c:1:1 error last"],
    );
    check_rows(
        "a.c:41:\u{a0}WARNING:\u{a0}a\u{a0}split\u{a0}string\nb.c:7: CHECK: blank\n",
        &["a.c:41 warning a split string", "b.c:7 note blank"],
    );
    check_rows(
        "[ERROR] /p/A.java:[9,6] lost\n",
        &["/p/A.java:9:6 error lost"],
    );
    check_rows(
        "cc-1  | a.c:9:6: warning: lost\n| b.c:1:1: error: gone\n",
        &["a.c:9:6 warning lost", "b.c:1:1 error gone"],
    );
}

#[test]
fn notes_stay_with_their_finding() {
    check_rows(
        "a.c: note: in included file (through b.h):\na.h:9:6: warning: wrong type\na.h:9:6:    expected int\n\
         a.h:9:6:    got long\na.c:3:9: warning: token N redefined\na.h:1:9: this was the original definition\n",
        &[
            "a.h:9:6 warning wrong type <note a.h:9 expected int> <note a.h:9 got long>",
            "a.c:3:9 warning token N redefined <note a.h:1 this was the original definition>",
        ],
    );
    check_rows(
        "a.cc:1:1: warning: one\na.cc: In instantiation of 'void f()':\na.cc:9:6:   required from here\n\
        a.cc:3:2: error: two\n",
        &[
            "a.cc:1:1 warning one",
            "a.cc:3:2 error two <note a.cc:9 required from here>",
        ],
    );
    check_rows(
        "error[E0382]: moved\n --> a.rs:4:5\n  |\n2 | let v = f();\n  |     - here\n\
        4 |     v\n  |     ^\n  = help: clone it\n\
         note: defined\n --> b.rs:1:1\n",
        &["a.rs:4:5 error[E0382] moved `v` <note - clone it> <note b.rs:1 defined>"],
    );
    check_rows(
        "a.c:9 f() warn: inconsistent\n  Locked on  : 4\n  Unlocked on: 7\n  CC      b.o\ncc1: warning: odd\n\
        a.c:1:1: note: here\nb.o: error: lost\n",
        &[
            "a.c:9 f() warning inconsistent <note - Locked on  : 4> <note - Unlocked on: 7>",
            "- warning odd <note a.c:1 here>",
            "b.o error lost",
            "?4",
        ],
    );
    check_rows(
        "a.c:9:2: warning: twice\n  'f': events 1-2\n    |\n    |    7 |  free(p);\n    |      |  ^~~~\n    \
        |      |  (1) freed\n    +--> 'g': event 2\n    |b.c:3:1:\n    |    3 |  free(p);\n    |      |  (2) again\n",
        &["a.c:9:2 warning twice <step a.c:7 freed> <step b.c:3 again>"],
    );
    check_rows("a.c:9:6: note: on its own\n", &["a.c:9:6 note on its own"]);
}

#[test]
fn a_wrapped_message_is_whole_and_the_code_above_it_is_not_the_last_findings() {
    check_rows(
        "  int n;\n      ^\n\"a.c\",9  Warning[Pe177]: \n          variable was declared\n          but never used\n\n\
         \x20 m = 1;\n  ^\n\"a.c\",12  Error[Pe020]: undefined\n",
        &[
            "a.c:9 warning[Pe177] variable was declared but never used",
            "a.c:12 error[Pe020] undefined",
        ],
    );
}

#[test]
fn checkpatch_counts_findings_without_a_place_and_quotes_only_a_lone_line() {
    check_rows(
        "WARNING: Possible unwrapped commit description\n#6: \nA long line\n\nCHECK: Alignment\n#30: FILE: a.c:9:\n\
        +\tf(a,\n+\tb);\n\n\
         ERROR: Missing Signed-off-by: line(s)\n\ntotal: 1 errors, 1 warnings, 1 checks, 8 lines checked\n",
        &[
            "- warning Possible unwrapped commit description <note - A long line>",
            "a.c:9 note Alignment",
            "- error Missing Signed-off-by: line(s)",
        ],
    );
}

#[test]
fn semgreps_boxes_give_one_finding_for_each_match() {
    check_rows(
        "┌─────┐\n│ 3 Code Findings │\n\
        └─────┘\n    src/a.c\n   ❯❯❱ rules.copy\n          ❰❰ Blocking ❱❱\n          copies too\n          \
         much\n\
             \n            9┆ memcpy(a,\n           10┆   b, n);\n            ⋮┆-----\n           \
             12┆ memcpy(c, d, n);\n\n    \
         src/b.c\n     ❱ rules.lock\n          locks\n\n            3┆ lock();\n",
        &[
            "src/a.c:9 error[rules.copy] copies too much `memcpy(a,`",
            "src/a.c:12 error[rules.copy] copies too much `memcpy(c, d, n);`",
            "src/b.c:3 note[rules.lock] locks `lock();`",
        ],
    );
}

#[test]
fn a_search_for_such_words_is_no_findings() {
    for input in [
        "a.c:9:error:\na.c:20:error: /* out */\n",
        "a.js:9:    error: function (e) {\na.js:20:    error: null,\n",
        "a.rst:9:Note: it is lost\nb.rst:2:Note: it is gone\n",
        "a.c:9:\tcheck(n);\na.c:20:\tWARN_ON(n);\n",
        "a.c:9: * prime+0x5d/0x4a0\na.c:10: * drain+0x1/0x4\n",
    ] {
        assert_eq!(
            read(input).provenance.format,
            Format::Grep.title(),
            "{input}"
        );
    }
}

#[test]
fn a_long_log_loses_no_finding_between_steps() {
    let log = String::from_iter(
        (1..=20_000).map(|line| format!("a.c:{line}:1: warning: lost\na.h:1:1: note: here\n")),
    );
    let rows = described(log);
    assert_eq!(rows.len(), 20_000);
    assert!(
        rows.iter()
            .all(|row| row.ends_with("lost <note a.h:1 here>"))
    );
}
