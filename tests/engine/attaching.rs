//! What the page is told of each row of a listing that has a tree attached.

use refsift::protocol::{Item, Request, Whereabouts};

use crate::host::{Host, key};
use crate::tab::tar;

const CODE: &str = "void shut(void)\n{\n\t/* é */ gate = 0;\n\n\tgate++;\n}\n";

fn attached(listing: &str) -> Host {
    let mut host = Host::showing(listing);
    host.open_tree("lx", &[("a.c", CODE)]);
    host.send(Request::Attach(key("first")));
    host
}

#[test]
fn each_row_says_whether_it_is_in_place_moved_or_missing() {
    let host = attached(
        "a.c:3:\t/* é */ gate = 0;\na.c:4:\tgate++;\na.c:9:\tgate--;\nb.c:1:\tgate = 1;\n",
    );
    let rows = Vec::from_iter(
        host.seen()
            .page
            .items
            .iter()
            .filter_map(|item| match &**item {
                Item::Line(line) => line.whereabouts,
                _ => None,
            }),
    );
    use Whereabouts::*;
    assert_eq!(rows, [InPlace, Moved(5), TextChanged, FileMissing]);
}

#[test]
fn a_row_leads_to_its_hit_in_the_trees_line() {
    let mut host = attached("a.c shut 13 gate = 0;\na.c shut 15 gate++;\n");
    host.select(0);
    let detail = host.seen().detail.clone().unwrap();
    let at = detail.source.as_ref().unwrap();
    assert_eq!(
        (detail.line, at.line, at.column, detail.hits[0].column),
        (Some(13), 3, 11, 10)
    );
}

#[test]
fn two_matches_of_one_line_share_its_mark() {
    let open = |host: &mut Host| {
        host.open("first", b"b.c:1:gate\nb.c:1:gate\n");
        host.open_tree("lx", &[("b.c", "int f(void) { return gate = q->gate; }\n")]);
        host.send(Request::Attach(key("first")));
    };
    let mut host = Host::new(&Default::default());
    open(&mut host);
    host.mark("b");
    let mut later = Host::new(&host.memory);
    open(&mut later);
    assert_eq!([host.marks(), later.marks()], ["bb", "bb"]);
}

#[test]
fn marks_made_under_an_archives_top_folder_hold_without_it() {
    let mut host = Host::new(&Default::default());
    // These are the paths that the archive had, and so those of a stored review.
    host.open_tree("lx.tar", &[("lx/net/a.c", CODE)]);
    host.search("gate");
    host.mark("bo");
    let mut later = Host::new(&host.memory);
    later.open("lx.tar", &tar(&[("lx/net/a.c", CODE)]));
    later.search("gate");
    assert!(later.exported().starts_with("net/a.c:3:"));
    assert_eq!(later.marks(), "bo");
}
