use refsift::label::{chosen_subject, label_all};
use refsift::model::{Access, Basis, Label, Listing, Place, Row};
use refsift::tree::{Search, SearchError, Tree};

use crate::support::*;

const FILES: &[(&str, &str)] = &[
    (
        "a.c",
        "int count;\r\n/* count */\r\nvoid f(int n)\r\n{\r\n\tcount = n << 31;\r\n\tputs(\"count\");\r\n}",
    ),
    (
        "inc/b.h",
        "extern int count;\n\nint Count, counter;\n#define ZERO(x) ((x) = 0)\n",
    ),
    ("notes.txt", "count them\nrecount\n"),
    ("z.py", "def count():\n    pass # count\n"),
];

#[track_caller]
fn check(query: &str, expected: &str) {
    let listing = search(&mut tree_of(FILES), query);
    let rows = listing.rows.ids().map(|row| listing.rows.get(row));
    let places: Vec<_> = rows
        .map(|row| format!("{}:{}", row.path.unwrap(), row.line.unwrap()))
        .collect();
    assert_eq!(places.join(" "), expected);
}

#[test]
fn refs_are_whole_names_outside_comments_and_strings() {
    check("refs:count", "a.c:1 a.c:5 inc/b.h:1 notes.txt:1 z.py:1");
    check("count", "a.c:1 a.c:5 inc/b.h:1 notes.txt:1 z.py:1");
    check("refs:Count", "inc/b.h:3");
    check("refs:void", "a.c:3");
    check("refs:f()", "a.c:3");
    check("count?*", "inc/b.h:3");
    check("refs:/.+count/", "notes.txt:2");
    check("refs:/[A-Z]+/", "inc/b.h:4");
}

#[test]
fn defs_leave_out_uses_and_declarations() {
    check("defs:count", "a.c:1 z.py:1");
    check("defs:* path:a.c", "a.c:1 a.c:3");
}

#[test]
fn full_is_any_text_with_smart_case() {
    check(
        "full:count type:c",
        "a.c:1 a.c:2 a.c:5 a.c:6 inc/b.h:1 inc/b.h:3",
    );
    check("full:Count", "inc/b.h:3");
    check("\"n << 31\"", "a.c:5");
    check("31", "a.c:5");
    check("puts(", "a.c:6");
    check("/;$/ path:a.c", "a.c:1 a.c:5 a.c:6");
    check("/^$/", "inc/b.h:2");
    check("/^int c.*r;/", "inc/b.h:3");
    check("/count$/", "notes.txt:2 z.py:2");
}

#[test]
fn the_expression_chooses_files_and_every_wanted_term_is_listed() {
    check("count puts", "a.c:1 a.c:5 a.c:6");
    check("count -puts -type:python -type:txt", "inc/b.h:1");
    check("count -defs:count", "inc/b.h:1 notes.txt:1");
    check("puts OR ZERO", "a.c:6 inc/b.h:4");
    check(
        "count AND (path:\"inc\" OR path:\"z.\")",
        "inc/b.h:1 z.py:1",
    );
    check("count type:h", "inc/b.h:1");
    check("puts ZERO", "");
}

#[test]
fn a_search_with_nothing_to_list_says_why() {
    let notices = |query| {
        search(&mut tree_of(FILES), query)
            .provenance
            .notices
            .concat()
    };
    check("type:c -puts", "inc/b.h:1");
    assert!(notices("path:inc").contains("first line of each"));
    assert!(notices("count path:nowhere").starts_with("No file"));
    assert_eq!(notices("missing"), "");
}

#[test]
fn a_bad_query_is_explained() {
    let error = |query| Search::new(query).err().unwrap().message;
    assert_eq!(
        error("refs:a+b"),
        "\"a+b\" is not one name; to find any text, use full:"
    );
    assert!(error(" ").starts_with("There is nothing"));
    assert!(error("full:\"\"").contains("not empty"));
    assert!(error("full:/(/").contains("not a regular expression"));
}

#[test]
fn rows_carry_scope_tag_and_labels() {
    let listing = search(&mut tree_of(FILES), "full:count n refs:count path:a.c");
    assert_eq!(listing.subject.basis, Basis::Search);
    let describe = |id| {
        let row = listing.rows.get(id);
        let labels = listing
            .hits
            .of(id)
            .map(|hit| (hit.label.place.unwrap(), hit.label.access));
        (row.text, row.scope, row.tag, labels.collect::<Vec<_>>())
    };
    let code = |access| (Place::Code, Some(access));
    assert_eq!(
        listing.rows.ids().map(describe).collect::<Vec<_>>(),
        [
            (
                "int count;",
                None,
                Some("variable"),
                vec![code(Access::Declare)]
            ),
            ("/* count */", None, None, vec![(Place::Comment, None)]),
            (
                "void f(int n)",
                Some("f"),
                Some("argument"),
                vec![code(Access::Declare)]
            ),
            (
                "\tcount = n << 31;",
                Some("f"),
                None,
                vec![code(Access::Write), code(Access::Read)]
            ),
            (
                "\tputs(\"count\");",
                Some("f"),
                None,
                vec![(Place::String, None)]
            ),
        ]
    );
}

/// Each hit, as its path, its line and its text.
fn hit_places(listing: &Listing) -> Vec<String> {
    let of_row = |id| {
        let Row {
            path, line, text, ..
        } = listing.rows.get(id);
        (listing.hits.of(id))
            .map(move |hit| format!("{}:{}:{}", path.unwrap(), line.unwrap(), &text[hit.span]))
    };
    listing.rows.ids().flat_map(of_row).collect()
}

fn search_without_labels(tree: &mut Tree, query: &str) -> Listing {
    let mut search = Search::new(query).unwrap();
    search.skip_labels();
    search.run(tree).unwrap()
}

#[test]
fn a_text_search_can_skip_labels_and_leaves_the_tree_as_it_was() {
    let mut tree = tree_of(FILES);
    let bare = search_without_labels(&mut tree, "full:count type:c");
    let labelled = search(&mut tree, "full:count type:c");
    assert_eq!(hit_places(&bare), hit_places(&labelled));
    assert_eq!(bare.rows.len(), 6);
    assert!(!bare.rows.scopes.names().has_any());
    assert!(
        bare.rows
            .ids()
            .flat_map(|row| bare.hits.of(row))
            .all(|hit| hit.label == Label::default())
    );
    assert_eq!(
        dump(&labelled),
        dump(&search(&mut tree_of(FILES), "full:count type:c"))
    );
}

#[test]
fn a_text_search_of_a_folder_lists_its_rows_in_order_and_holds_no_text() {
    let folder = project_path("tests/fixtures/ferry");
    for query in [
        "full:flags",
        "full:/^$/ path:net/",
        "full:state -full:PUBLISH",
        "type:c",
    ] {
        let mut once = Search::new(query).unwrap();
        once.skip_labels();
        let mut tree = once.read_folder(&folder).unwrap();
        let expected = dump(&search_without_labels(&mut sample(), query));
        assert!(!expected.is_empty(), "{query}");
        assert_eq!(dump(&once.run(&mut tree).unwrap()), expected, "{query}");
        assert!(tree.file_ids().all(|file| !tree.request(file)));
    }
}

#[test]
fn a_name_is_told_from_comments_even_if_labels_are_not_wanted() {
    let bare = search_without_labels(&mut tree_of(FILES), "refs:count full:puts");
    assert_eq!(
        hit_places(&bare),
        ["a.c:1:count", "a.c:5:count", "a.c:6:puts"]
    );
}

#[test]
fn searches_and_listings_agree_on_what_a_name_is() {
    let files = [
        ("a.js", "let $box = 1;\n$el = 2;\n"),
        ("b.py", "café = 1\n"),
        ("c.sh", "echo $el\n"),
        ("d.txt", "见 el，café\n"),
    ];
    let mut tree = tree_of(&files);
    let mut lines = search(&mut tree, "full:/./");
    for (names, expected) in [
        ("$b* OR caf*", "a.js:1:$box b.py:1:café d.txt:1:café"),
        ("el", "c.sh:1:el d.txt:1:el"),
        ("$el", "a.js:2:$el c.sh:1:$el"),
        ("caf OR box", ""),
    ] {
        assert_eq!(hit_places(&search(&mut tree, names)).join(" "), expected);
        lines.subject = chosen_subject(names).unwrap();
        label_all(&mut lines);
        assert_eq!(hit_places(&lines).join(" "), expected);
    }
}

#[test]
fn writes_are_seen_through_the_macros_of_other_files() {
    let listing = search(&mut sample(), "refs:errors path:net/");
    let writes = listing.rows.ids().flat_map(|row| listing.hits.of(row));
    let through: Vec<_> = writes
        .filter_map(|hit| Some((hit.label.access?, hit.label.through?)))
        .collect();
    assert_eq!(through, [(Access::Modify, "COUNT_ONE"); 2]);
}

#[test]
fn the_first_rows_come_before_the_rest() {
    let text = "int x;\n".repeat(30_000);
    let mut tree = tree_of(&[("a.c", &text), ("b.c", &text)]);
    let mut steps = Search::new("x").unwrap();
    let mut listing = steps.listing();
    while listing.rows.is_empty() {
        assert_eq!(steps.step(&mut tree, &mut listing), Ok(false));
    }
    assert!(listing.rows.len() < 30_000);
    assert_eq!(search(&mut tree, "x").rows.len(), 60_000);
}

/// Cold, settled, with no room to cache, in parallel from a folder read for one search, and with
/// texts that must be waited for.
#[track_caller]
fn check_alike(make: impl Fn() -> Tree, folder: &std::path::Path, queries: &[&str]) {
    let (mut settled, mut starved) = (make(), make());
    while !settled.idle_step() {}
    starved.set_cache_budget(0);
    let site = published(&mut make());
    for query in queries {
        let expected = dump(&search(&mut make(), query));
        assert_eq!(dump(&search(&mut settled, query)), expected, "{query}");
        assert_eq!(dump(&search(&mut starved, query)), expected, "{query}");
        let mut remote = without_texts(&mut settled);
        let mut waiting = Search::new(query).unwrap();
        let mut listing = waiting.listing();
        while !waiting.step(&mut remote, &mut listing).unwrap() {
            supply_awaited(&mut remote, &settled);
        }
        assert_eq!(dump(&listing), expected, "{query}");
        let found = Search::new(query)
            .unwrap()
            .run_published(&mut open_published(site.path()), site.path());
        assert_eq!(dump(&found.unwrap()), expected, "{query}");
        let mut once = Search::new(query).unwrap();
        let mut tree = once.read_folder(folder).unwrap();
        assert_eq!(dump(&once.run(&mut tree).unwrap()), expected, "{query}");
    }
}

#[test]
fn results_do_not_depend_on_the_cache() {
    let queries = [
        "desc",
        "refs:* path:net/",
        "defs:ferry_*",
        "full:flags -latch",
        "state -full:PUBLISH",
    ];
    check_alike(sample, &project_path("tests/fixtures/ferry"), &queries);
}

#[test]
fn headers_that_cannot_match_still_have_their_say() {
    let files: Files = &[
        ("a.bin", b"\0"),
        (
            "a/use.c",
            b"#include \"all.h\"\nvoid f(int n) { PUT(n); MAYBE(n); }\n",
        ),
        ("b/put.h", b"#define PUT(x) use(x)\n"),
        ("c/all.h", b"#include \"put.h\"\n"),
        ("c/put.h", b"#define PUT(x) ((x) = 0)\n"),
        (
            "include/maybe.h",
            b"#if A\n#define MAYBE(x) (x)++\n#else\nstatic void MAYBE(int x) {}\n#endif\n",
        ),
    ];
    check_alike(|| dropped(files), written(files).path(), &["n"]);
}

#[test]
fn odd_text_gives_the_same_rows_in_every_way() {
    let pieces = [
        "a",
        "a",
        "M",
        "é",
        "$",
        "1",
        " ",
        "\n",
        "\r\n",
        "\\\n",
        "(",
        ")",
        "{",
        "}",
        ";",
        "=",
        "/*",
        "*/",
        "//",
        "\"",
        "\n#define M(a) ",
        "M(a)",
        "a = 1",
        "int ",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..150 {
        let files = ["a.c", "b.h", "c.txt", "d.py", "e.S"].map(|path| {
            let text: String = (0..random.usize(..40))
                .map(|_| random.choice(pieces).unwrap())
                .collect();
            (path, text)
        });
        let files: Vec<_> = files
            .iter()
            .map(|(path, text)| (*path, text.as_bytes()))
            .collect();
        let queries = [
            "a",
            "a path:a.c",
            "é",
            "a* -M",
            "defs:a",
            "/a*/",
            "\"a \" OR M",
            "-a",
        ];
        check_alike(|| dropped(&files), written(&files).path(), &queries);
    }
}

fn hit_counts(listing: &Listing) -> Vec<usize> {
    Vec::from_iter(listing.rows.ids().map(|row| listing.hits.of(row).count()))
}

/// Each of these took minutes while a line was read again for every hit in it.
#[test]
fn a_regex_finds_all_hits_of_a_very_long_line() {
    let text = format!("ep\n{}\nfoo ep zzz foo\n", "ep.foo(1);".repeat(200_000));
    let mut tree = tree_of(&[("min.txt", &text)]);
    assert_eq!(hit_counts(&search(&mut tree, "/e[p]/")), [1, 200_000, 1]);
    assert_eq!(
        hit_counts(&search(&mut tree, "/ep.*zzz|foo/")),
        [200_000, 3]
    );
}

#[test]
fn a_file_with_many_hits_is_listed_in_many_steps_and_whole_lines() {
    let mut tree = tree_of(&[("a.txt", &"ep ep ep\r\n".repeat(30_000))]);
    let mut search = Search::new("full:ep").unwrap();
    let (mut listing, mut steps) = (search.listing(), 1);
    while !search.step(&mut tree, &mut listing).unwrap() {
        steps += 1;
    }
    assert_eq!(hit_counts(&listing), [3; 30_000]);
    assert!(steps > 5, "{steps}");
}

#[test]
fn a_file_with_too_many_hits_is_named_unless_it_is_left_out() {
    let crowded = format!("{}\n", "x".repeat(1000)).repeat(10_001);
    let mut tree = tree_of(&[("a.txt", "x y\n"), ("blob.txt", &crowded)]);
    let error = Search::new("full:x").unwrap().run(&mut tree).unwrap_err();
    assert_eq!(error, SearchError::CrowdedFile("blob.txt".to_owned()));
    assert_eq!(hit_counts(&search(&mut tree, "full:x -path:blob")), [1]);
}

#[test]
fn a_searchs_patterns_share_one_budget() {
    for term in [r"/\w{150}/", r"path:/\w{150}/"] {
        let error = Search::new(&[term; 100].join(" OR ")).err().unwrap();
        assert!(error.message.contains("need over 128 MiB"), "{error}");
    }
}
