use refsift::document::Loader;
use refsift::model::{Access, Finder, Hit, Label, Listing, Pattern, Row, RowId};
use refsift::tree::{Attach, Attached, FolderFacts, Tree};

use crate::support::*;

/// Rows about `name`, each a path (empty if unknown), a line and a text.
fn listing(name: &str, rows: &[(&str, u32, &str)]) -> Listing {
    let mut listing = Listing::default();
    let pattern = Pattern::Name(name.to_owned());
    let finder = Finder::new(&pattern).unwrap();
    listing.subject.patterns.push(pattern);
    for &(path, line, text) in rows {
        let path = Some(path).filter(|path| !path.is_empty());
        listing.rows.push(Row {
            path,
            line: Some(line),
            text,
            ..Row::default()
        });
        for span in finder.find_all(text) {
            listing.hits.push(Hit {
                span,
                label: Label::default(),
            });
        }
        listing.hits.end_row();
    }
    listing
}

fn attach(tree: &mut Tree, listing: &Listing) -> Attached {
    let mut attach = Attach::new(tree, listing).unwrap();
    loop {
        if let Some(attached) = attach.step(tree, listing) {
            return attached;
        }
    }
}

#[track_caller]
fn check(rows: &[(&str, u32, &str)], expected: &str) {
    let mut tree = tree_of(&[
        ("main.c", "int top;\n"),
        ("src/a/util.c", "int x = 1;\nint same;\n"),
        ("src/b/util.c", "int x = 2;\nint same;\n"),
        ("src/io.c", "int x = 3;\n\nint x2 = x;\n"),
    ]);
    assert_eq!(places(&mut tree, &listing("x", rows)), expected);
}

fn places(tree: &mut Tree, listing: &Listing) -> String {
    let places = attach(tree, listing)
        .locations
        .into_iter()
        .map(|location| match location {
            Some(it) => format!("{}:{} {:?}", tree.path(it.file), it.line, it.drift),
            None => "?".to_owned(),
        });
    places.collect::<Vec<_>>().join(", ")
}

fn imported(text: &str) -> Listing {
    let mut loader = Loader::new(
        Box::new(std::io::Cursor::new(text.to_owned())),
        Default::default(),
    );
    let mut listing = Listing::default();
    while !loader.step(&mut listing, &mut Default::default()).unwrap() {}
    listing
}

fn folder(name: &str, files: &[(&str, &str)]) -> Tree {
    let facts = FolderFacts {
        changed: None,
        name: Some(name.to_owned()),
        blind_spot: None,
    };
    dropped_as(
        facts,
        &Vec::from_iter(files.iter().map(|&(path, text)| (path, text.as_bytes()))),
    )
}

#[test]
fn prefixes_may_differ_either_way() {
    for path in [
        "src/io.c",
        "./io.c",
        "../io.c",
        "/home/u/p/src/io.c",
        r"C:\p\src\io.c",
        "v6.1:src/io.c",
    ] {
        check(&[(path, 1, "int x = 3;")], "src/io.c:1 Same");
        check(&[(path, 1, "int x = 4;")], "src/io.c:1 Changed");
    }
    check(&[("/project/main.c", 1, "int top;")], "main.c:1 Same");
    check(&[("old/io.c", 1, "int x = 3;")], "?");
}

const RAW: &str = "void fail(void)\n{\n\terr = 1;\n}\n";

#[test]
fn a_sibling_folder_does_not_answer_for_another() {
    let (own, sibling) = (
        "net/ipv4/raw.c:3:\terr = 1;\n",
        "net/ipv6/raw.c:9:\terr = 1;\n",
    );
    let both = imported(&format!("{own}{sibling}"));
    for name in ["ipv4", "copy"] {
        assert_eq!(
            places(&mut folder(name, &[("raw.c", RAW)]), &both),
            "raw.c:3 Same, ?"
        );
    }
    assert_eq!(
        places(&mut tree_of(&[("raw.c", RAW)]), &both),
        "raw.c:3 Same, ?"
    );
    assert_eq!(
        places(&mut folder("net", &[("ipv4/raw.c", RAW)]), &both),
        "ipv4/raw.c:3 Same, ?"
    );
    let twins = imported("a/raw.c:3:\terr = 1;\nb/raw.c:3:\terr = 1;\n");
    assert_eq!(
        places(&mut folder("b", &[("raw.c", RAW)]), &twins),
        "?, raw.c:3 Same"
    );
    assert_eq!(places(&mut folder("c", &[("raw.c", RAW)]), &twins), "?, ?");

    let mut ipv4 = folder("ipv4", &[("raw.c", RAW)]);
    assert_eq!(
        attach(&mut ipv4, &imported(sibling)).summary,
        "Rows: 1 whose file was not found. The listing's net/ipv6/ seems to be another folder than ipv4."
    );
    assert_eq!(
        places(
            &mut ipv4,
            &imported("net/ipv6/raw.c:3:2: warning: unused\n")
        ),
        "?"
    );
    assert_eq!(
        places(
            &mut ipv4,
            &imported("net/ipv4/raw.c:3:2: warning: unused\n")
        ),
        "raw.c:3 Unchecked"
    );
}

#[test]
fn a_folder_of_the_same_name_is_not_the_listings_if_its_rows_are_not_there() {
    let rows = String::from_iter(
        (1..7).map(|line| format!("arch/arm64/mm/raw.c:{line}:\terr = {line};\n")),
    );
    assert_eq!(
        places(&mut folder("mm", &[("raw.c", RAW)]), &imported(&rows)),
        "?, ?, ?, ?, ?, ?"
    );
}

#[test]
fn a_folder_may_have_another_version_or_name_than_in_the_listing() {
    let moved = imported("/src/linux-6.1/raw.c:9:\terr = 1;\n");
    assert_eq!(
        places(&mut folder("linux-6.2", &[("raw.c", RAW)]), &moved),
        "raw.c:3 Moved"
    );
    let moved = imported("/src/linux/net/raw.c:9:\terr = 1;\n");
    assert_eq!(
        places(&mut folder("kernel", &[("net/raw.c", RAW)]), &moved),
        "net/raw.c:3 Moved"
    );
}

#[test]
fn the_listings_other_paths_show_where_it_was_made() {
    let files = [
        ("Makefile", "all: err\n"),
        ("lib/raw.c", RAW),
        ("tools/lib/gone.c", RAW),
        ("tools/x/raw.c", RAW),
    ];
    let mut tree = folder("net", &files);
    let at_the_top =
        imported("Makefile:1:all: err\nlib/raw.c:3:\terr = 1;\nlib/gone.c:3:\terr = 1;\n");
    assert_eq!(
        places(&mut tree, &at_the_top),
        "Makefile:1 Same, lib/raw.c:3 Same, ?"
    );
    let above =
        imported("Makefile:7:all: err\nnet/Makefile:1:all: err\nnet/lib/raw.c:3:\terr = 1;\n");
    assert_eq!(
        places(&mut tree, &above),
        "?, Makefile:1 Same, lib/raw.c:3 Same"
    );
    let spelled_twice =
        imported("./lib/raw.c:3:\terr = 1;\n/home/u/net/tools/x/raw.c:3:\terr = 1;\n");
    assert_eq!(
        places(&mut tree, &spelled_twice),
        "lib/raw.c:3 Same, tools/x/raw.c:3 Same"
    );
}

#[test]
fn names_that_are_not_utf8_are_told_apart_by_their_rows() {
    let mut tree = tree_of(&[("caf%E8.c", "int other;\n"), ("caf%E9.c", RAW)]);
    assert_eq!(
        places(
            &mut tree,
            &listing("err", &[("caf\u{fffd}.c", 3, "err = 1;")])
        ),
        "caf%E9.c:3 Same"
    );
}

fn accesses(listing: &Listing) -> Vec<Option<Access>> {
    let hits = listing.rows.ids().flat_map(|row| listing.hits.of(row));
    hits.map(|hit| hit.label.access).collect()
}

#[test]
fn rows_that_are_only_the_match_are_found_within_their_lines() {
    let code = "void f(void)\n{\n\tstep(); ep = q->ep;\n\tep++;\n}\n";
    let rows = imported("a.c:3:ep\na.c:3:ep\na.c:4:ep\n");
    let mut tree = tree_of(&[("a.c", code)]);
    assert_eq!(
        places(&mut tree, &rows),
        "a.c:3 Same, a.c:3 Same, a.c:4 Same"
    );
    let attached = attach(&mut tree, &rows);
    assert_eq!(
        accesses(&attached.listing),
        [Access::Write, Access::Read, Access::Modify].map(Some)
    );
    assert_eq!(
        attached.locations[1]
            .unwrap()
            .text_before(&tree, "ep", &(0..2)),
        Some("\tstep(); ep = q->")
    );

    let mut shifted = tree_of(&[("a.c", &format!("\n{code}"))]);
    assert_eq!(
        places(&mut shifted, &rows),
        "a.c:4 Moved, a.c:4 Moved, a.c:5 Moved"
    );
    let mut cut = tree_of(&[("a.c", &code.replace("ep++", "n++"))]);
    assert_eq!(
        places(&mut cut, &rows),
        "a.c:3 Same, a.c:3 Same, a.c:4 Changed"
    );
}

#[test]
fn a_line_that_has_grown_is_not_taken_for_a_match_within_it() {
    let mut tree = tree_of(&[("a.c", "static int ep;\nint *p = &ep;\n\tif (p) ep++;\n")]);
    assert_eq!(
        places(&mut tree, &imported("a.c:1:int ep;\n")),
        "a.c:1 Changed"
    );
    assert_eq!(
        places(&mut tree, &imported("a.c:1:int ep;\na.c:2:int *p = &ep;\n")),
        "a.c:1 Changed, a.c:2 Same"
    );
    assert_eq!(
        places(&mut tree, &imported("a.c:3:\tep++;\n")),
        "a.c:3 Changed"
    );
}

#[test]
fn cscope_drops_comments() {
    let code = "void f(void)\n{\n\t/* ep */ ep = 1; // one\n\tput(\"/*\", /* it */ &ep); /* and\n\tso on */ ep++;\n}\n";
    let rows = imported("a.c f 3 ep = 1;\na.c f 4 put(\"/*\", &ep);\na.c f 5 ep++;\n");
    let mut tree = tree_of(&[("a.c", code)]);
    assert_eq!(
        places(&mut tree, &rows),
        "a.c:3 Same, a.c:4 Same, a.c:5 Same"
    );
    assert_eq!(
        accesses(&attach(&mut tree, &rows).listing),
        [Access::Write, Access::Address, Access::Modify].map(Some)
    );
}

#[test]
fn an_ambiguous_path_is_decided_by_the_rows_or_not_at_all() {
    check(&[("util.c", 1, "int x = 2;")], "src/b/util.c:1 Same");
    check(&[("util.c", 2, "int same;")], "?");
    check(&[("a/util.c", 2, "int same;")], "src/a/util.c:2 Same");
    check(&[("tools/main.c", 1, "int other;")], "?");
    check(&[("gone.c", 1, "int x = 3;")], "?");
}

#[test]
fn rows_without_a_path_find_their_files() {
    check(
        &[
            ("", 11, "int x=3;"),
            ("", 13, "int x2 = x;"),
            ("", 14, "x++;"),
            ("", 1, "int x = 1;"),
        ],
        "src/io.c:1 Moved, src/io.c:3 Moved, src/io.c:3 Changed, src/a/util.c:1 Same",
    );
    check(&[("", 1, "int top;")], "main.c:1 Same");
    check(&[("", 2, "int same;")], "?");
    check(
        &[("", 1, "int x = 3;"), ("", 2, "x--;"), ("", 3, "x++;")],
        "?, ?, ?",
    );
}

#[test]
fn a_repeated_row_has_one_place() {
    check(
        &[("io.c", 2, "int x2 = x;"); 2],
        "src/io.c:3 Moved, src/io.c:3 Moved",
    );
}

#[test]
fn a_squeezed_and_shifted_listing_gains_all_that_a_search_gives() {
    let mut tree = sample();
    let found = search(&mut tree, "refs:desc path:core/ring.c");
    let squeeze = |row| {
        found
            .rows
            .text(row)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    let texts: Vec<_> = found
        .rows
        .ids()
        .map(|row| (found.rows.line(row).unwrap(), squeeze(row)))
        .collect();
    let rows: Vec<_> = texts
        .iter()
        .map(|(line, text)| ("", line + 7, &text[..]))
        .collect();
    let Attached {
        listing,
        locations,
        summary,
    } = attach(&mut tree, &listing("desc", &rows));
    assert_eq!(
        summary,
        format!("Found core/ring.c by its rows. Rows: {} moved.", rows.len())
    );
    for (id, (_, line, text)) in found.rows.ids().zip(rows) {
        let expected = found.rows.get(id);
        assert_eq!(
            listing.rows.get(id),
            Row {
                line: Some(line),
                text,
                ..expected
            }
        );
        assert_eq!(locations[id.index()].map(|it| it.line), expected.line);
        let labels = |listing| {
            Listing::clone(listing)
                .hits
                .of(id)
                .map(|hit| format!("{:?}", hit.label))
                .collect::<Vec<_>>()
        };
        assert_eq!(labels(&listing), labels(&found));
    }
}

#[test]
fn a_changed_row_gains_nothing() {
    let mut tree = tree_of(&[("a.c", "void f(void)\n{\nx = 1;\nx = 2;\n}")]);
    let rows = listing("x", &[("a.c", 3, "x = 1;"), ("a.c", 4, "x = 9;")]);
    let listing = attach(&mut tree, &rows).listing;
    let gained = |row| {
        (
            listing.rows.get(row).scope,
            listing.hits.of(row).next().unwrap().label.access,
        )
    };
    assert_eq!(
        [RowId(0), RowId(1)].map(gained),
        [(Some("f"), Some(Access::Write)), (None, None)]
    );
}

#[test]
fn a_listing_past_the_limits_is_not_copied() {
    let (mut listing, text) = (Listing::default(), "x".repeat(1 << 20));
    while listing.rows.all_text().len() <= refsift::model::MAX_TEXT_BYTES {
        listing.rows.push(Row {
            text: &text,
            ..Row::default()
        });
    }
    assert_eq!(
        Attach::new(&sample(), &listing).err(),
        Some(refsift::tree::TooLarge)
    );
}
