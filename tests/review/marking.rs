//! Verdicts, notes and undoing them, on one listing.

use crate::audit::{Audit, LINES, edited, in_file, plain};

#[test]
fn undo_and_redo_cover_verdicts_notes_and_merges() {
    let mut audit = Audit::new(&plain());
    audit.mark_rows(&Vec::from_iter(audit.listing().rows.ids().rev()), 'o');
    audit.note(1, "Why?");
    audit.mark(1, 't');
    audit.merge(&mut Audit::marked(&plain(), "..b."));
    for _ in 0..2 {
        let states = [
            ("otoo", Some("Why?")),
            ("oooo", Some("Why?")),
            ("oooo", None),
            ("....", None),
        ];
        for (marks, note) in states {
            assert!(audit.undo().is_some());
            assert_eq!((&*audit.marks(), audit.note_of(1)), (marks, note));
        }
        assert_eq!(audit.undo(), None);
        while audit.redo().is_some() {}
        assert_eq!((&*audit.marks(), audit.note_of(1)), ("otco", Some("Why?")));
    }
    let coverage = audit.listing().coverage();
    assert_eq!((coverage.reviewed(), coverage.total()), (3, 4));
}

#[test]
fn undoing_a_verdict_on_a_stale_row_makes_it_stale_again() {
    let mut audit = Audit::marked(&plain(), "oobo")
        .carried_to(&edited("READY", "DEAD"))
        .with("..o.");
    audit.undo();
    assert_eq!(
        audit.marking(2).explanation().unwrap(),
        "was bug, but the line changed"
    );
}

#[test]
fn a_name_given_later_goes_on_ones_own_marks_alone() {
    let mut audit = Audit::marked(&plain(), "o...")
        .carried_to(&plain())
        .with(".b..");
    let mut unsigned = Audit::read(&audit.file());
    audit
        .document
        .review
        .sign(&mut audit.document.listing, &"Ann".into());
    audit.merge(&mut unsigned);
    assert_eq!(
        [0, 1].map(|row| audit.marking(row).authors().join("")),
        ["", "Ann"]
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
fn forgetting_gone_marks_can_be_undone_and_leaves_no_text_in_the_file() {
    let mut old = Audit::marked(&plain(), "oobb");
    old.note(3, "Secret.");
    let mut audit = old.carried_to(&in_file("a.c", &LINES[..2]));
    let signature = audit.signature();
    audit
        .document
        .review
        .forget_gone(&mut audit.document.listing, &signature);
    assert_eq!(audit.carried_to(&plain()).marks(), "oo..");
    assert!(
        !["Secret", "release"]
            .iter()
            .any(|text| audit.text_of_file().contains(text))
    );
    audit.undo();
    assert_eq!(audit.marks(), "oogg");
}
