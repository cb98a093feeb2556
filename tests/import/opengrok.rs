//! OpenGrok's look-alike endings, fragments and markup.

use refsift::import::Format::{OpenGrokHtml, OpenGrokLines, OpenGrokRest, OpenGrokResults};

use crate::check::{check, marked, read};

#[test]
fn scope_and_tag_come_off_the_end_of_the_line() {
    for (input, expected) in [
        (
            "12 \tint n; /* in use() */  in drain()  local",
            "12|drain()|local|\tint n; /* in use() */",
        ),
        (
            "3 \tint n;  member in struct:ring",
            "3|member in struct:ring|\tint n;",
        ),
        (
            "3 void put() {  in put()  method in net::Ring",
            "3|put()|method in net::Ring|void put() {",
        ),
        (
            "3 \treturn a;  in operator ==()",
            "3|operator ==()|\treturn a;",
        ),
        (
            "3 \tfree(a);  in ~Ring()  someKind",
            "3|~Ring()|someKind|\tfree(a);",
        ),
        ("3 \tA_B,  enum constant", "3|enum constant|\tA_B,"),
        ("3 int n;  in global()  variable", "3|variable|int n;"),
        ("3 #define A_B 8  macro", "3|macro|#define A_B 8"),
        ("3 \tint  count", "3|\tint  count"),
        ("3 \t}  else", "3|\t}  else"),
        ("3 \t * it stays  local", "3|\t * it stays  local"),
        ("3 \tfor a_b in items()", "3|\tfor a_b in items()"),
        ("3 \ta_b = local", "3|\ta_b = local"),
        ("3 int n; in f() local", "3|f()|local|int n;"),
        ("3 int n; drain()  local", "3|drain()|local|int n;"),
        ("3 int n; drain() local", "3|drain()|local|int n;"),
        ("3 int drain()  function", "3|function|int drain()"),
        ("3 int n; member", "3|member|int n;"),
    ] {
        check(input, OpenGrokLines, &[expected]);
    }
}

#[test]
fn comments_in_a_listing_without_scopes_keep_their_endings() {
    check(
        "5 \tint slot;\n9 \t * picked  in take()\n12 \tslot = 1;\n",
        OpenGrokLines,
        &[
            "5|\tint slot;",
            "9|\t * picked  in take()",
            "12|\tslot = 1;",
        ],
    );
}

#[test]
fn no_break_spaces_in_one_row_are_blanks() {
    let rows = "1 a;\n2 b;\n3 c;\n4 d;\n5\u{a0}e;\u{a0}\u{a0}in\u{a0}f()\n";
    check(
        rows,
        OpenGrokLines,
        &["1|a;", "2|b;", "3|c;", "4|d;", "5|f()|e;"],
    );
}

#[test]
fn each_xref_line_names_the_rows_below_it() {
    check(
        "Lines Matching refs:a\nxref: /p/a.c (revision 1f)\n5 a;\n6\nxref: b.c\n2 a++;\n",
        OpenGrokLines,
        &["/p/a.c|5|a;", "/p/a.c|6|", "b.c|2|a++;"],
    );
}

#[test]
fn a_sentence_that_starts_with_a_number_is_no_row() {
    check(
        "2 places use it:\n```\n15 a = 1;\n19 a = 2;\n```\n3 more are in the tests\n",
        OpenGrokLines,
        &["15|a = 1;", "19|a = 2;", "?1", "?6"],
    );
}

#[test]
fn rows_of_bare_words_are_rows() {
    check(
        "```\n5 unsigned long flags,\n9 flags = 0;\n```\n",
        OpenGrokLines,
        &["5|unsigned long flags,", "9|flags = 0;"],
    );
    check(
        "3 import os\n40 return os.sep\n",
        OpenGrokLines,
        &["3|import os", "40|return os.sep"],
    );
}

#[test]
fn fragments_of_a_results_page_keep_what_they_show() {
    check(
        "9 if (a) in f()\nH A D my 2 nets.c 6 int a; member\n/p/lib/ - helpers\n8250.c\t4 a++; in g()\n1 2 3 >>\n",
        OpenGrokResults,
        &[
            "9|f()|if (a)",
            "my 2 nets.c|6|member|int a;",
            "/p/lib/8250.c|4|g()|a++;",
        ],
    );
    check(
        "H A D\ta.c\t3 typedef struct\n4 return local\n5 * stays local\n\
         6 struct a struct\n7 A = 1 enumerator\n8 x = local\n",
        OpenGrokResults,
        &[
            "a.c|3|typedef struct",
            "a.c|4|return local",
            "a.c|5|* stays local",
            "a.c|6|struct|struct a",
            "a.c|7|enumerator|A = 1",
            "a.c|8|x = local",
        ],
    );
}

#[test]
fn one_page_of_several_says_so() {
    let page = read(
        "Searched path:a (Results 1 – 2 of 80) sorted by path\n/p/\nH A D\ta.c\t\nH A D\ta.h\n",
    );
    assert_eq!(
        page.provenance.notices,
        [
            "This listing is incomplete: it holds one page of results, files 1 to 2 of 80.",
            "No lines are listed for 2 files (the first: /p/a.c) that matched."
        ]
    );
}

#[test]
fn clipboard_html_carries_paths_and_hits() {
    let html = "<meta charset='utf-8'><a class=\"s\" href=\"http://xref/src/xref/p/a%20b.c?r=1#5\" \
        style=\"color: red\">\
        <span class=\"l\" style=\"x\">5</span><span>\u{a0}</span>step-&gt;<b style=\"y\">ep</b>;</a>\
        <span>&nbsp;</span><i> member in struct:s </i><br>\
        <a class=\"s\" href=\"/xref/p/c.c#7\">of <b>ep";
    check(
        html,
        OpenGrokHtml,
        &["/p/a b.c|5|member in struct:s|step->ep;", "/p/c.c|7|of ep"],
    );
    assert_eq!(marked(&read(html)), ["ep", "ep"]);
}

#[test]
fn html_text_among_the_rows_is_reported_and_scripts_are_not_read() {
    check(
        "<script>'<a class=\"s\" href=\"#1\">x'</script><p>Home</p>\n\
         <pre><a class=\"s\" href=\"#2\"><span class=\"l\">2</span> <b>a</b></a><br>\nFile not found</pre>",
        OpenGrokHtml,
        &["2|a", "?3"],
    );
}

#[test]
fn rest_replies_may_follow_each_other() {
    let page = |path: &str| {
        format!(
            r#"{{"resultCount":1,"results":{{"{path}":[{{"line":"<html>a<<b>n</b> &amp;lt;","lineNumber":"4"}}]}}}}"#
        )
    };
    check(
        format!("$ curl\n{}{}\ndone\n", page("/z.c"), page("/a.c")),
        OpenGrokRest,
        &["/z.c|4|a<n &lt;", "/a.c|4|a<n &lt;", "?1", "?3"],
    );
}

#[test]
fn the_old_renderers_two_italics_are_a_scope_and_a_tag() {
    let row = |scope: &str| {
        format!(
            "<a class=\"s\" href=\"/xref/a.c#5\"><span class=\"l\">5</span> int <b>n</b>;</a> \
             <i>{scope}()</i> <i> local </i><br/>"
        )
    };
    check(
        row("drain") + &row("inflate") + &row("global"),
        OpenGrokHtml,
        &[
            "/a.c|5|drain()|local|int n;",
            "/a.c|5|inflate()|local|int n;",
            "/a.c|5|local|int n;",
        ],
    );
}

/// The notices of a complete reply. Its first files have these lines, and the rest one hit each.
fn notices_of_reply(file_count: usize, first_files: &[&[&str]]) -> String {
    let file = |index: usize| {
        let lines = first_files.get(index).copied().unwrap_or(&["<b>n</b>;"]);
        let hit = |line| serde_json::json!({ "line": line, "lineNumber": "1" });
        (format!("/{index}.c"), lines.iter().map(hit).collect())
    };
    let results: serde_json::Map<_, _> = (0..file_count).map(file).collect();
    let reply = serde_json::json!({ "resultCount": file_count, "results": results });
    read(reply.to_string()).provenance.notices.concat()
}

#[test]
fn a_reply_that_its_server_cut_short_says_so() {
    let ten = ["<b>n</b>;"; 10];
    let ten_in_five = ["<b>n</b> = <b>n</b>;"; 5];
    let ten_and_a_definition = [&ten[..], &["<html>int <b>n</b>;"]].concat();
    for lines in [&ten[..], &ten_in_five, &ten_and_a_definition] {
        assert!(notices_of_reply(101, &[lines]).contains("exactly 10 in 1 file (/0.c)"));
    }
    assert!(notices_of_reply(125, &[]).contains("exactly 125 files"));
    assert_eq!(notices_of_reply(100, &[&ten]), "");
    assert_eq!(notices_of_reply(101, &[&ten[1..]]), "");
    assert_eq!(notices_of_reply(126, &[&ten, &["<b>n</b>;"; 11]]), "");
}
