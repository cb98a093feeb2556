use refsift::review::Progress;

use super::*;

#[test]
fn undo_and_redo_cover_verdicts_notes_and_merges() {
    let mut audit = Audit::new(&plain());
    let rows: Vec<_> = audit.listing.rows.ids().rev().collect();
    audit
        .review
        .set_verdict(&mut audit.listing, &rows, Some(Verdict::Ok));
    audit.note(1, "Why?");
    audit.merge(&Audit::marked(&plain(), "..b."));
    let states = [("oooo", Some("Why?")), ("oooo", None), ("....", None)];
    for (marks, note) in states {
        assert!(audit.review.undo(&mut audit.listing).is_some());
        assert_eq!((&*audit.marks(), audit.note_of(1)), (marks, note));
    }
    assert_eq!(audit.review.action_count(), 0);
    while audit.review.redo(&mut audit.listing).is_some() {}
    assert_eq!((&*audit.marks(), audit.note_of(1)), ("ooco", Some("Why?")));
    let progress = Progress::of(&audit.listing);
    assert_eq!((progress.reviewed(), progress.total()), (3, 4));
}

#[test]
fn a_merge_drops_neither_side_and_is_idempotent() {
    let (mut ours, mut theirs) = (
        Audit::marked(&plain(), "oo.."),
        Audit::marked(&edited("0:", "1:"), "obt."),
    );
    ours.note(1, "Held by the caller.");
    theirs.note(1, "Not on the error path.");
    let theirs = Audit::read(&theirs.file());
    ours.merge(&theirs);
    assert_eq!(ours.marks(), "oct.");
    let sides: Vec<_> = ours.review.opinions(&ours.listing, RowId(1));
    let sides: Vec<_> = sides
        .iter()
        .map(|side| (side.verdict.unwrap().word(), side.note.as_deref().unwrap()))
        .collect();
    assert_eq!(
        sides,
        [
            ("ok", "Held by the caller."),
            ("bug", "Not on the error path.")
        ]
    );

    let once = ours.file();
    ours.merge(&theirs);
    ours.merge(&Audit::read(&once));
    assert_eq!(ours.file(), once);
    ours.mark(1, 'b');
    assert_eq!(
        (&*ours.marks(), ours.note_of(1)),
        ("obt.", Some("Held by the caller.\nNot on the error path."))
    );
}

#[test]
fn a_note_does_not_settle_a_stale_mark() {
    let mut audit = Audit::marked(&plain(), "oooo").carried_to(&edited("READY", "DEAD"));
    audit.note(2, "Look again.");
    assert_eq!(audit.marks(), "ooso");
    audit.mark(2, '.');
    assert_eq!(
        (&*audit.marks(), audit.note_of(2)),
        ("oo.o", Some("Look again."))
    );
}

#[test]
fn repeats_share_a_mark_and_context_takes_none() {
    assert_eq!(
        Audit::marked(
            "a.c:1:1:ep = q->ep;\na.c:1:9:ep = q->ep;\na.c:2:3:f(ep);\n",
            ".b"
        )
        .marks(),
        "bb."
    );
    assert_eq!(
        Audit::marked("a.c-1-lock();\na.c:2:f(ep);\na.c-3-unlock();\n", "ooo").marks(),
        ".o."
    );
}

#[test]
fn removing_a_gone_mark_can_be_undone() {
    let mut audit = Audit::marked(&plain(), "oobb").carried_to(&in_file("a.c", &LINES[..2]));
    audit.review.remove_gone(&mut audit.listing, 0..1);
    assert_eq!(audit.carried_to(&plain()).marks(), "oo.b");
    audit.review.undo(&mut audit.listing);
    assert_eq!(audit.marks(), "oogg");
}
