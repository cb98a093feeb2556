//! Marking through the views.

use refsift::model::Verdict;
use refsift::protocol::{Edit, FileOf, Gesture, Grouping, Motion, Request};

use crate::host::Host;

const LISTING: &str =
    "a.c:1:ep = get();\na.c:2:use(ep, 1);\na.c:3:put(ep);\nb.c:4:ep->on = 0;\nb.c:5:return !ep;\n";

fn mark(host: &mut Host, verdict: Verdict) {
    host.send(Request::Review(Edit::Mark(Some(verdict))));
}

#[test]
fn a_mark_moves_on_and_rows_stay_put() {
    let mut host = Host::showing(LISTING);
    host.filter("mark:none");
    host.go(2, false);
    [Verdict::Ok, Verdict::Bug, Verdict::Todo]
        .into_iter()
        .for_each(|verdict| mark(&mut host, verdict));
    assert_eq!(host.screen(), "a.c=3 1 2:ok 3:bug b.c=2 4:todo 5");
    assert_eq!(host.filter("mark:none"), 2);
}

#[test]
fn a_heading_stands_for_its_group_and_undo_takes_it_all_back() {
    let mut host = Host::showing(LISTING);
    host.go(0, false);
    mark(&mut host, Verdict::Ok);
    assert_eq!(
        (host.screen().as_str(), host.seen().page.cursor),
        ("a.c=3 1:ok 2:ok 3:ok b.c=2 4 5", Some(4))
    );
    host.send(Request::Review(Edit::Undo));
    assert_eq!(host.screen(), "a.c=3 1 2 3 b.c=2 4 5");
    host.send(Request::Review(Edit::Redo));
    host.send(Request::View(Gesture::Move {
        motion: Motion::NextUnreviewed,
        extend: false,
    }));
    assert_eq!(host.seen().detail.as_ref().unwrap().line, Some(4));
}

#[test]
fn a_selection_is_copied_and_marked_across_groups() {
    let mut host = Host::showing(LISTING);
    host.go(3, false);
    host.go(5, true);
    assert_eq!(
        host.file(FileOf::Selection),
        "a.c:3:put(ep);\nb.c:4:ep->on = 0;\n"
    );
    mark(&mut host, Verdict::Todo);
    assert_eq!(host.screen(), "a.c=3 1 2 3:todo b.c=2 4:todo 5");
}

#[test]
fn marks_made_on_listings_shown_together_go_to_each() {
    let mut host = Host::showing(LISTING);
    host.open("other", b"c.c:7:skb = 0;\nc.c:8:free(skb);\n");
    host.show(|lens| {
        (lens.listings, lens.grouping) =
            (vec!["other".to_owned(), "first".to_owned()], Grouping::None)
    });
    host.filter("access:write");
    host.send(Request::Review(Edit::MarkShown(Some(Verdict::Bug))));
    assert_eq!(host.screen(), "7:bug 1:bug 4:bug");
    let bugs: Vec<_> = host
        .seen()
        .workspace
        .listings
        .iter()
        .map(|listing| listing.progress.bug)
        .collect();
    assert_eq!(bugs, [2, 1]);
}

#[test]
fn a_colleagues_review_file_is_merged_and_conflicts_show() {
    let (mut ours, mut theirs) = (Host::showing(LISTING), Host::showing(LISTING));
    ours.go(1, false);
    mark(&mut ours, Verdict::Ok);
    theirs.go(0, false);
    mark(&mut theirs, Verdict::Bug);
    ours.open(
        "theirs.json",
        theirs.file(FileOf::Review("first".to_owned())).as_bytes(),
    );
    assert_eq!(ours.screen(), "a.c=3 1:conflict 2:bug 3:bug b.c=2 4 5");
    assert_eq!(ours.seen().workspace.listings.len(), 1);
}
