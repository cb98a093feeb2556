//! Groups, facets and the tables.

use refsift::model::Access;
use refsift::protocol::{Gesture, Grouping, Item, Request, Sort, Tab, Viewport};
use refsift::query::Field;

use crate::host::{Host, SEEDS};

const SPREAD: &str = "z/b.c f 9 ep->a = 1;\nz/b.c g 2 put(ep->a);\nz/b.c g 3 get(0, ep);\n\
    z/y/a.c f 5 ep->b.c = ep->d;\nz/y/a.c f 7 put(&ep->b);\nz/y/a.c f 8 ep->e = 2;\nx.c <global> 1 int ep;\n";

fn arranged(grouping: Grouping, sort: Option<Sort>) -> String {
    let mut host = Host::showing(SPREAD);
    host.show(|lens| (lens.grouping, lens.sort) = (grouping, sort));
    host.screen()
}

#[test]
fn rows_are_grouped_and_sorted() {
    assert_eq!(
        arranged(Grouping::Location, None),
        "z/b.c=3 f=1 9 g=2 2 3 z/y/a.c=3 f=3 5 7 8 x.c=1 1"
    );
    assert_eq!(
        arranged(Grouping::Location, Some(Sort::Path)),
        "x.c=1 1 z/b.c=3 g=2 2 3 f=1 9 z/y/a.c=3 f=3 5 7 8"
    );
    assert_eq!(arranged(Grouping::None, Some(Sort::Line)), "1 2 3 5 7 8 9");
    assert_eq!(
        arranged(Grouping::Access, None),
        "write=3 9 5 8 read=3 2 3 5 address=1 7 declare=1 1"
    );
    assert!(
        arranged(Grouping::Shape, None).starts_with("ep->_ = _;=3 "),
        "{}",
        arranged(Grouping::Shape, None)
    );
}

#[test]
fn a_closed_group_stays_closed_under_another_filter() {
    let mut host = Host::showing(SPREAD);
    host.go(4, false);
    host.send(Request::View(Gesture::Fold(Some(false))));
    host.filter("path:b.c");
    assert_eq!(host.screen(), "z/b.c=3 f=1 9 g=2");
}

#[test]
fn a_facet_keeps_offering_its_other_values() {
    let mut host = Host::showing(SEEDS[0]);
    host.filter("via:qhp access:write");
    let facet = host
        .seen()
        .summary
        .facets
        .iter()
        .find(|facet| facet.field == Field::Via)
        .cloned()
        .unwrap();
    let values: Vec<_> = facet
        .values
        .iter()
        .map(|value| (value.term.as_str(), value.count, value.added))
        .collect();
    assert_eq!(values, [("via:\"\"", 7, Some(4)), ("via:qhp", 3, None)]);
}

#[test]
fn a_member_is_only_written_if_nothing_in_the_listing_reaches_it_otherwise() {
    let mut host = Host::showing(SPREAD);
    host.show(|lens| {
        (lens.tab, lens.filter) = (Tab::Members, "access:write OR member:d".to_owned())
    });
    let only = |item: &std::rc::Rc<Item>| {
        if let Item::Member(member) = &**item {
            (member.name.clone(), member.only)
        } else {
            unreachable!()
        }
    };
    let members: Vec<_> = host.seen().page.items.iter().map(only).collect();
    assert_eq!(
        members,
        [
            ("a", None),
            ("b.c", None),
            ("d", Some(Access::Read)),
            ("e", Some(Access::Write))
        ]
        .map(|(name, only)| (name.to_owned(), only))
    );
}

/// What is claimed of the member `a`, after a first row that reads or writes it.
fn claim_after(first: &str, second: &str) -> Option<Access> {
    let mut host = Host::showing(&format!(
        "Lines Matching refs:conn\n1 {first}\n5 {second}\n"
    ));
    host.show(|lens| (lens.tab, lens.filter) = (Tab::Members, "member:a".to_owned()));
    let Item::Member(member) = &*host.seen().page.items[0].clone() else {
        unreachable!()
    };
    member.only
}

#[test]
fn nothing_is_claimed_of_a_member_that_may_be_used_another_way() {
    let (read, written) = ("n = conn->a;", "conn->a = 1;");
    for second in [
        "if (conn->a)",
        "hold(conn);",
        "conn = alloc(sizeof(*conn));",
        "struct c *conn;",
    ] {
        assert_eq!(claim_after(read, second), Some(Access::Read), "{second}");
    }
    for second in [
        "memcpy(conn->a, from, 3);",
        "fill(conn->a + 1);",
        "conn->a, 3);",
        "p = &conn->a;",
        "p = &conn->a.b;",
        "*conn = other;",
        "memset(conn, 0, size);",
    ] {
        assert_eq!(claim_after(read, second), None, "{second}");
    }
    assert_eq!(claim_after("n = conn.a;", "fill(&conn);"), None);
    assert_eq!(claim_after(written, "conn->a = 2;"), Some(Access::Write));
    for second in [
        "if (--conn->a)",
        "conn->a->b = 1;",
        "conn->a[0] = 1;",
        "*conn->a = 1;",
        "copy = *conn;",
    ] {
        assert_eq!(claim_after(written, second), None, "{second}");
    }
}

#[test]
fn without_scopes_stretches_stand_in_for_functions() {
    let mut host = Host::showing(SEEDS[3]);
    host.show(|lens| lens.tab = Tab::Functions);
    assert!(
        host.screen()
            .starts_with("lines 272–306=8 lines 318–326=4 "),
        "{}",
        host.screen()
    );
}

#[test]
fn only_a_screenful_is_sent_wherever_the_list_is_scrolled() {
    let mut host = Host::showing(
        &(1..=50_000)
            .map(|line| format!("a.c:{line}:ep++;\n"))
            .collect::<String>(),
    );
    let serial = host.seen().page.scroll.serial;
    host.send(Request::View(Gesture::Scroll(Viewport {
        top: u32::MAX,
        rows: 30,
        width: 80,
        serial,
    })));
    assert!(host.seen().page.items.len() < 60);
    assert!(host.screen().ends_with(" 49999 50000"));
}
