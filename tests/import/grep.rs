//! The grep family's ambiguous shapes.

use refsift::import::Format::{Grep, GrepColumns, GrepUnnumbered, Paths, RipgrepJson};

use crate::check::{check, marked, read, read_as, render};

#[test]
fn numbered_files_are_not_context_of_each_other() {
    check(
        "t-1-a.c:5:x;\nt-2-a.c:7:y;\nt-2-a.c:9:z;\n",
        Grep,
        &["t-1-a.c|5|x;", "t-2-a.c|7|y;", "t-2-a.c|9|z;"],
    );
    check("a:1:x;\na-2-b.c:7:y;\n", Grep, &["a|1|x;", "a-2-b.c|7|y;"]);
    check("v1.x-2-rc/my a.c:3:x;\n", Grep, &["v1.x-2-rc/my a.c|3|x;"]);
}

#[test]
fn context_that_passes_for_a_match_stays_context() {
    check(
        "Makefile-7-old.c:7:3:\nMakefile-8-b.c:1:\nMakefile:9:x\nMakefile-10-c.c:2:\n",
        Grep,
        &[
            "Makefile|7|context|old.c:7:3:",
            "Makefile|8|context|b.c:1:",
            "Makefile|9|x",
            "Makefile|10|context|c.c:2:",
        ],
    );
}

#[test]
fn a_group_that_was_cut_keeps_its_context() {
    check(
        "a-1-b.c-7-see x.c:1:\n--\nb.c:3:y;\n--\nc.c-4-z;\n",
        Grep,
        &[
            "a-1-b.c|7|context|see x.c:1:",
            "b.c|3|y;",
            "c.c|4|context|z;",
        ],
    );
}

#[test]
fn the_times_in_a_mail_are_no_rows() {
    check(
        "Date: Mon, 4 Jan 12:30:45\nOn Monday at 9:15:10 you wrote:\n> a.c:3:x;\n> a.c:4:y;\n",
        Grep,
        &["a.c|3|x;", "a.c|4|y;", "?1", "?2"],
    );
}

#[test]
fn a_heading_may_start_with_a_number_and_a_prompt_is_none() {
    check(
        "a.c\n3:x;\n[id]/{b}.c\n9:y;\n",
        Grep,
        &["a.c|3|x;", "[id]/{b}.c|9|y;"],
    );
    check(
        "2024-notes.txt\n3:x;\n\n7-up.c\n1-a.b\n2:y;\n",
        Grep,
        &["2024-notes.txt|3|x;", "7-up.c|1|context|a.b", "7-up.c|2|y;"],
    );
    check(
        "$ grep -n x a.c\n3:x;\n9:x++;\n",
        Grep,
        &["3|x;", "9|x++;", "?1"],
    );
}

#[test]
fn rows_under_an_unread_heading_do_not_take_the_path_above() {
    check(
        "a.c\n8:x;\n9:x;\n\nand elsewhere:\n2:y;\n",
        Grep,
        &["a.c|8|x;", "a.c|9|x;", "2|y;", "?5"],
    );
}

#[test]
fn nul_and_tab_layouts() {
    check(
        "7-1/a.c\x009:x;\n10:y;\n12:z;\n",
        Grep,
        &["7-1/a.c|9|x;", "7-1/a.c|10|y;", "7-1/a.c|12|z;"],
    );
    check(
        "a-1-b.c\x009\0x;\na-1-b.c\x0010\0y;\n",
        Grep,
        &["a-1-b.c|9|x;", "a-1-b.c|10|y;"],
    );
    check(
        "a.c:  9:\t\tx;\na.c- 10-\ty;\n",
        Grep,
        &["a.c|9|\tx;", "a.c|10|context|y;"],
    );
    check("  9:\t\tx;\n 10:\ty;\n", Grep, &["9|\tx;", "10|y;"]);
}

#[test]
fn columns_are_of_all_rows_or_none_and_can_be_overridden() {
    check(
        "a.c:2:3:x y\na.c:4:1:y\n",
        GrepColumns,
        &["a.c|2|x y", "a.c|4|y"],
    );
    check(
        "a.c:2:30:x y\na.c:4:1:y\n",
        Grep,
        &["a.c|2|30:x y", "a.c|4|1:y"],
    );
    check(
        "a.log:2:12:30:45 the slot is full\n",
        Grep,
        &["a.log|2|12:30:45 the slot is full"],
    );
    assert_eq!(
        render(&read_as(Some(Grep), "a.c:2:3:x y\n").unwrap()),
        ["a.c|2|3:x y"]
    );
}

#[test]
fn without_numbers_context_revisions_and_drives_still_read() {
    check(
        "a-b.c-out: x\na-b.c:y;\na-b.c-z;\n--\nMakefile-all: y\nMakefile:y:\n--\nb.c:y\n",
        GrepUnnumbered,
        &[
            "a-b.c|context|out: x",
            "a-b.c|y;",
            "a-b.c|context|z;",
            "Makefile|context|all: y",
            "Makefile|y:",
            "b.c|y",
        ],
    );
    check(
        "HEAD:a.c:x;\nHEAD:b.c:y;\n",
        GrepUnnumbered,
        &["HEAD:a.c|x;", "HEAD:b.c|y;"],
    );
    check(
        "C:\\a.c:x;\nC:\\b.c:y;\n",
        GrepUnnumbered,
        &["C:\\a.c|x;", "C:\\b.c|y;"],
    );
    check(
        "a.c:x;\na.c:7:y;\n",
        GrepUnnumbered,
        &["a.c|x;", "a.c|7:y;"],
    );
}

#[test]
fn a_row_that_quotes_a_notice_is_a_row() {
    check(
        "a.c:x;\nb.md:says: No such file (os error 2)\nb.md:b: binary file matches\n",
        GrepUnnumbered,
        &[
            "a.c|x;",
            "b.md|says: No such file (os error 2)",
            "b.md|b: binary file matches",
        ],
    );
}

#[test]
fn colour_delimits_the_path_and_the_hits() {
    let listing = read(
        "\x1b[0m\x1b[35ma:1:b.c\x1b[0m:\x1b[0m\x1b[32m4\x1b[0m:é \x1b[0m\x1b[1m\x1b[31mep\x1b[0m;\n",
    );
    assert_eq!(
        (render(&listing), marked(&listing)),
        (vec!["a:1:b.c|4|é ep;".to_owned()], vec!["ep"])
    );
    check(
        "\x1b]8;;file:///a.c\x1b\\a.c\x1b]8;;\x1b\\:4:x;\n",
        Grep,
        &["a.c|4|x;"],
    );
}

#[test]
fn shapes_that_come_after_the_head_are_read_or_skipped() {
    let head: String = (1..5000)
        .map(|line| format!("src/plain.c:{line}:x = {line};\n"))
        .collect();
    let tail = "n-2-c.c-8-old.c:7:3:\nn-2-c.c:9:x\n\x1b[35mb.c\x1b[m:\x1b[32m1\x1b[m:\x1b[31mx\x1b[m\nb.c\n4:x\n";
    assert_eq!(
        render(&read(head + tail))[4999..],
        [
            "n-2-c.c|8|context|old.c:7:3:",
            "n-2-c.c|9|x",
            "b.c|1|x",
            "?5003",
            "?5004"
        ]
    );
}

#[test]
fn paths_alone_have_no_rows() {
    for input in ["a.c:3\nb.c:0\n", "a.c\0b.c\0", "src/a.c\nMakefile\n"] {
        check(input, Paths, &[]);
        assert!(read(input).provenance.notices[0].contains("paths alone, of 2 files"));
    }
}

#[test]
fn json_offsets_follow_their_bytes() {
    let record = |lines: &str, start: u32, end: u32| {
        let hit = format!(r#"{{"start":{start},"end":{end}}}"#);
        let data = format!(r#""path":{{"text":"a.c"}},"lines":{lines},"line_number":null"#);
        format!(r#"{{"type":"match","data":{{{data},"submatches":[{hit}]}}}}"#)
    };
    // The bytes are "\xe9\xe9 ep\n".
    assert_eq!(
        marked(&read(record(r#"{"bytes":"6ekgZXAK"}"#, 3, 5))),
        ["ep"]
    );
    assert_eq!(marked(&read(record(r#"{"text":"a━b\n"}"#, 2, 3))), ["━"]);
    assert_eq!(marked(&read(record(r#"{"text":"ab\r\n"}"#, 1, 900))), ["b"]);
    check(
        record(r#"{"text":"ab\r\n"}"#, 0, 1),
        RipgrepJson,
        &["a.c|ab"],
    );
}

#[test]
fn json_that_jq_spread_over_lines_reads_the_same() {
    let compact = crate::check::sample("rg-json.jsonl");
    let records = serde_json::Deserializer::from_slice(&compact).into_iter();
    let records: Vec<serde_json::Value> = records.map(Result::unwrap).collect();
    let pretty: String = records
        .iter()
        .map(|record| format!("{record:#}\n"))
        .collect();
    let array = serde_json::Value::from(records);
    for form in [pretty, format!("{array:#}"), array.to_string()] {
        assert_eq!(render(&read(form)), render(&read(&compact)));
    }
}
