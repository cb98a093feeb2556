//! Marking through the views.

use refsift::model::{Mark, RowId, Verdict};
use refsift::protocol::{Edit, FileOf, Gesture, Grouping, Motion, Request};

use crate::host::{Host, key};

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
fn a_mark_that_changes_nothing_is_no_step_and_a_typed_note_is_one() {
    let mut host = Host::showing(LISTING);
    for _ in 0..2 {
        host.go(1, false);
        mark(&mut host, Verdict::Ok);
        assert_eq!(host.seen().page.cursor, Some(2));
    }
    host.go(1, false);
    for text in ["l", "le", "le ", "le a"] {
        host.send(Request::Review(Edit::Note {
            key: key("first"),
            row: RowId(0),
            text: text.to_owned(),
            seen: String::new(),
        }));
    }
    let mut states = Vec::new();
    for edit in [Edit::Undo, Edit::Redo, Edit::Undo, Edit::Undo] {
        host.send(Request::Review(edit));
        let detail = host.seen().detail.clone().unwrap();
        states.push(format!(
            "{} {}",
            detail.marking.mark.word(),
            detail.marking.note.as_deref().unwrap_or_default()
        ));
    }
    assert_eq!(states, ["ok ", "ok le a", "ok ", "none "]);
    assert!(!host.seen().workspace.can_undo);
}

#[test]
fn marks_outlast_attaching_a_tree_and_an_undo_after_it() {
    let mut host =
        Host::showing("Lines Matching refs:ep\n2 ep = get(1);\n3 use(ep, 2);\n4 put(ep, 3);\n");
    host.go(0, false);
    mark(&mut host, Verdict::Bug);
    let text = "void f(void) {\n\tep = get(1);\n\tuse(ep, 2);\n\tput(ep, 3);\n}\n";
    host.open_tree("source", &[("a.c", text)]);
    host.send(Request::Attach(key("first")));
    host.send(Request::Review(Edit::Undo));
    assert_eq!(host.screen(), "a.c=3 f=3 2:bug 3 4");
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
        (lens.listings, lens.grouping) = (vec![key("other"), key("first")], Grouping::None)
    });
    host.filter("access:write");
    host.send(Request::Review(Edit::MarkShown(Some(Verdict::Bug))));
    assert_eq!(host.screen(), "7:bug 1:bug 4:bug");
    let bugs: Vec<_> = host
        .seen()
        .workspace
        .listings
        .iter()
        .map(|listing| listing.coverage.count(Mark::Bug))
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
        theirs.file(FileOf::Review(key("first"))).as_bytes(),
    );
    assert_eq!(ours.screen(), "a.c=3 1:conflict 2:bug 3:bug b.c=2 4 5");
    assert_eq!(ours.seen().workspace.listings.len(), 1);
}
