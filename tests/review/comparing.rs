//! Which lines are new, changed and gone.

use refsift::export::{Export, Format};
use refsift::model::Change;
use refsift::review::compare;

use crate::audit::{open, plain};

#[track_caller]
fn check(old: &str, new: &str, expected: &str) {
    let comparison = compare(&open(old), &open(new)).unwrap();
    let rows: Vec<_> = comparison.rows.ids().collect();
    let mut text = Vec::new();
    Export::new(Format::Text, &comparison, &rows)
        .write_to(&mut text)
        .unwrap();
    assert_eq!(String::from_utf8(text).unwrap(), expected);
}

#[test]
fn rows_are_same_new_changed_or_gone_where_they_were() {
    check(
        &plain(),
        "src/a.c:11:  struct link * ep = find(id);\nsrc/a.c:29:ep->state = DEAD;\n\
         src/a.c:39:release(&ep->lock);\nsrc/a.c:44:free(ep);\n",
        "  src/a.c:11:  struct link * ep = find(id);\n- src/a.c:20:hold(ep, flags);\n\
         ~ src/a.c:29:ep->state = [-READY-]{+DEAD+};\n  src/a.c:39:release(&ep->lock);\n+ src/a.c:44:free(ep);\n",
    );
}

#[test]
fn the_order_of_files_does_not_matter() {
    check(
        "a.c:1:f(ep);\nb.c:1:g(ep);\nc.c:1:h(ep);\n",
        "c.c:1:h(ep);\na.c:1:f(ep);\n",
        "  c.c:1:h(ep);\n  a.c:1:f(ep);\n- b.c:1:g(ep);\n",
    );
}

#[test]
fn a_line_that_left_one_function_for_another_is_gone_and_new() {
    check(
        "1 put(ep);  in f()\n5 ep = 0;  in f()\n9 get(ep);  in g()\n",
        "5 ep = 0;  in f()\n9 get(ep);  in g()\n12 put(ep);  in g()\n",
        "- 1:put(ep);\n  5:ep = 0;\n  9:get(ep);\n+ 12:put(ep);\n",
    );
}

#[test]
fn one_more_among_many_identical_lines_is_one_new_row() {
    let lines = |count| {
        (1..=count)
            .map(|number| format!("a.c:{number}:put(ep);\n"))
            .collect::<String>()
    };
    let comparison = compare(&open(&lines(20_000)), &open(&lines(20_001))).unwrap();
    let kinds = comparison.changes.unwrap().kinds;
    let changes: Vec<_> = kinds
        .into_iter()
        .filter(|&kind| kind != Change::Same)
        .collect();
    assert_eq!(changes, [Change::New]);
}
