use refsift::model::{Access, Finder, Hit, Label, Listing, Pattern, Row, RowId};
use refsift::tree::{Attach, Attached, Tree};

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
    let mut attach = Attach::new(tree, listing);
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
    let locations = attach(&mut tree, &listing("x", rows)).locations.into_iter();
    let places = locations.map(|location| match location {
        Some(it) => format!("{}:{} {:?}", tree.path(it.file), it.line, it.drift),
        None => "?".to_owned(),
    });
    assert_eq!(places.collect::<Vec<_>>().join(", "), expected);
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
    check(&[("old/io.c", 1, "int x = 3;")], "src/io.c:1 Same");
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
