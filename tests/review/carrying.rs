use super::*;

#[track_caller]
fn check(old: &str, marks: &str, new: &str, expected: &str) {
    assert_eq!(Audit::marked(old, marks).carried_to(new).marks(), expected);
}

#[test]
fn marks_follow_shifts_indentation_prefixes_and_formats() {
    check(&plain(), "otb.", &edited("0:", "7:\t\t "), "otb.");
    check(&plain(), "otb.", &in_file("/src/linux/a.c", &LINES), "otb.");
    check(
        &in_file("v1/a.c", &LINES),
        "otb.",
        &in_file(r"C:\v2\a.c", &LINES),
        "otb.",
    );
    let opengrok = "Lines Matching refs:ep\n".to_owned() + &edited("a.c:", "").replace(':', " ");
    check(&plain(), "otb.", &opengrok, "otb.");
    check(
        &opengrok,
        "otb.",
        &("b.c:1:free(ep);\n".to_owned() + &plain()),
        ".otb.",
    );
}

#[test]
fn an_edited_line_is_stale_and_keeps_its_note() {
    let mut old = Audit::marked(&plain(), "oooo");
    old.note(2, "Set under the lock.");
    let new = old.carried_to(&edited("READY", "DEAD"));
    assert_eq!(new.marks(), "ooso");
    assert_eq!(new.note_of(2), Some("Set under the lock."));
    let opinions = new.review.opinions(&new.listing, RowId(2));
    assert_eq!(
        (opinions[0].verdict, opinions[0].is_stale),
        (Some(Verdict::Ok), true)
    );
}

#[test]
fn a_gone_mark_is_kept_and_comes_back() {
    let without =
        Audit::marked(&plain(), "obo.").carried_to(&edited("a.c:20:hold(ep, flags);\n", ""));
    assert_eq!(without.marks(), "oo.g");
    let gone = without.review.gone(&without.listing, 0).unwrap();
    assert_eq!((gone.path.as_deref(), gone.line), (Some("a.c"), Some(20)));
    assert_eq!(without.carried_to(&plain()).marks(), "obo.");
    assert_eq!(
        Audit::read(&without.file()).carried_to(&plain()).marks(),
        "obo."
    );
}

#[test]
fn identical_lines_are_told_apart_by_their_neighbours() {
    let marks_at = |audit: &Audit, numbers: [u32; 3]| {
        let rows = &audit.listing.rows;
        numbers.map(|number| {
            let row = rows.ids().find(|&row| rows.line(row) == Some(number));
            row.map(|row| audit.listing.marks.get(row))
        })
    };
    let mut old = Audit::new(SEED_000);
    for (row, line) in (0..).zip(SEED_000.lines()) {
        match &line[..4] {
            "1452" => old.mark(row, 'o'),
            "1467" => old.mark(row, 'b'),
            "1485" => old.mark(row, 't'),
            _ => {}
        }
    }
    let without = |number| -> String {
        SEED_000
            .split_inclusive('\n')
            .filter(|line| !line.starts_with(number))
            .collect()
    };
    let [ok, bug, todo] = [Mark::Ok, Mark::Bug, Mark::Todo].map(Some);
    let numbers = [1452, 1467, 1485];
    assert_eq!(
        marks_at(&old.carried_to(&without("1452")), numbers),
        [None, bug, todo]
    );
    assert_eq!(
        marks_at(&old.carried_to(&without("1467")), numbers),
        [ok, None, todo]
    );
}

#[test]
fn a_new_duplicate_never_inherits_ok() {
    let hold = "a.c:20:hold(ep, flags);\n";
    check(
        &plain(),
        "oooo",
        &edited(hold, &format!("{hold}a.c:21:hold(ep, flags);\n")),
        "os.oo",
    );
    check(
        &plain(),
        "oooo",
        &(plain() + "a.c:50:hold(ep, flags);\n"),
        "oooo.",
    );
}

#[test]
fn a_moved_block_keeps_its_marks_and_a_lone_moved_line_is_stale() {
    let [a, b, c, d] = LINES.map(|(_, text)| text);
    check(
        &plain(),
        "otbo",
        &in_file("a.c", &[(5, c), (15, d), (50, a), (60, b)]),
        "boot",
    );
    check(
        &plain(),
        "oooo",
        &in_file("a.c", &[(10, a), (30, c), (40, d), (45, "x(ep);")]),
        "ooo.g",
    );
    check(
        &plain(),
        "oooo",
        &in_file("a.c", &[(20, b), (30, c), (40, d), (45, a)]),
        "ooos",
    );
}

#[test]
fn unrelated_listings_share_no_marks() {
    check(&plain(), "oooo", &in_file("b.c", &LINES), "....");
    let other = [
        (3, "int ep = socket();"),
        (9, "hold(ep, flags);"),
        (14, "poll_wait(ep, 1);"),
        (33, "close(ep);"),
    ];
    check(&plain(), "oooo", &in_file("a.c", &other), "....");
    check("x/a.c:1:return err;\n", "o", "y/a.c:9:return err;\n", ".");
    let about =
        |name, rows| format!("Lines Matching refs:{name}\n1 a = b;\n2 a += b;\n3 f(a, b);\n{rows}");
    check(
        &about("a", "4 a++;\n5 g(a);\n"),
        "ooooo",
        &about("b", "6 b--;\n"),
        "....",
    );
}

#[test]
fn a_narrower_search_loses_nothing() {
    let wide = plain() + &in_file("b.c", &LINES);
    let mut narrow = Audit::marked(&wide, "ooootttt").carried_to(&in_file("b.c", &LINES[..2]));
    assert_eq!(narrow.marks(), "ttgggggg");
    narrow.mark(0, 'b');
    assert_eq!(narrow.carried_to(&wide).marks(), "oooobttt");
    assert_eq!(
        Audit::read(&narrow.file()).carried_to(&wide).marks(),
        "oooobttt"
    );
}

#[test]
fn a_reverted_edit_gets_its_own_mark_back() {
    let mut later = Audit::marked(&plain(), "oooo").carried_to(&edited("READY", "DEAD"));
    later.mark(2, 'b');
    assert_eq!(later.marks(), "oobo");
    assert_eq!(later.carried_to(&plain()).marks(), "oooo");
}

#[test]
fn a_narrower_search_keeps_its_marks_whichever_symbol_is_guessed() {
    let narrow = "a.c:1:queue->ep = queue->next;\na.c:2:wake(queue, queue->ep);\n";
    let wide = format!("{narrow}a.c:3:put(ep);\na.c:4:ep = 0;\na.c:5:return ep;\n");
    check(&wide, "ob...", narrow, "ob");
    check(narrow, "ob", &wide, "ob...");
}
