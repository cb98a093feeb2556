//! The tree that was open before stays, to compare searches with.

use refsift::protocol::{ListingKey, Request, SourceOf};

use crate::host::Host;

const OLD: &str =
    "void shut(void)\n{\n\tlock();\n\tgate = 0;\n}\nvoid test(void)\n{\n\tuse(gate);\n}\n";
const NEW: &str = "void shut(void)\n{\n\tgate = 0;\n}\n";

fn comparing() -> Host {
    let mut host = Host::new(&Default::default());
    host.open_tree("old", &[("a.c", OLD)]);
    host.open_tree("new", &[("a.c", NEW)]);
    host.search("gate");
    host.send(Request::SearchEarlier("gate".to_owned()));
    host.show(|lens| lens.against = Some(ListingKey::EarlierSearch("gate".to_owned())));
    host
}

/// The selected row's line in the earlier tree, and in the open one.
fn lines(host: &mut Host, row: usize) -> [Option<u32>; 2] {
    host.select(row);
    let detail = host.seen().detail.clone().unwrap();
    [
        detail.earlier.as_ref().map(|it| it.at.line),
        detail.source.as_ref().map(|it| it.line),
    ]
}

#[test]
fn each_side_has_its_source_and_a_changed_function_is_flagged() {
    let mut host = comparing();
    assert_eq!(
        [lines(&mut host, 0), lines(&mut host, 1)],
        [[Some(4), Some(3)], [Some(8), None]]
    );
    let source = host.ask(SourceOf {
        path: "a.c".to_owned(),
        lines: 0..20,
        sought: String::new(),
        is_earlier: true,
    });
    assert_eq!(source.unwrap().total, 9);
    assert_eq!(host.filter("around:changed change:same"), 1);
}

#[test]
fn closing_the_earlier_tree_keeps_the_comparison() {
    let mut host = comparing();
    host.send(Request::CloseEarlierTree);
    assert_eq!(lines(&mut host, 0), [None, Some(3)]);
    assert_eq!(host.filter("change:gone"), 1);
}

#[test]
fn a_third_tree_is_compared_with_the_second() {
    let mut host = comparing();
    host.open_tree("newest", &[("a.c", NEW)]);
    host.search("gate");
    host.send(Request::SearchEarlier("gate".to_owned()));
    host.show(|lens| lens.against = Some(ListingKey::EarlierSearch("gate".to_owned())));
    assert_eq!(lines(&mut host, 0), [Some(3), Some(3)]);
    assert_eq!(host.filter("-change:same OR around:changed"), 0);
}
