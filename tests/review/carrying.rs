//! Without source, a verdict is kept only on strong evidence.

use refsift::model::{Doubt, Mark};

use crate::audit::{Audit, LINES, SEED_000, edited, in_file, plain};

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
    assert_eq!(
        new.marking(2).explanation().unwrap(),
        "was ok, but the line changed"
    );
    assert!(new.marking(3).is_unchecked);
}

#[test]
fn whitespace_in_a_string_is_an_edit() {
    let listing = |path| plain() + &format!("a.c:50:run(ep, \"rm -rf {path}\");\n");
    let new = Audit::marked(&listing("/a/b"), "ooooo").carried_to(&listing("/ a/b"));
    assert_eq!(
        (&*new.marks(), new.marking(4).doubt),
        ("oooos", Some(Doubt::Line))
    );
}

#[test]
fn a_gone_mark_is_kept_and_comes_back_stale() {
    let mut without =
        Audit::marked(&plain(), "ooob").carried_to(&edited("a.c:20:hold(ep, flags);\n", ""));
    assert_eq!(without.marks(), "oobg");
    let gone = &without.listing().marks.gone[0];
    let known = (gone.path.as_deref(), gone.line, gone.text.as_deref());
    assert_eq!(known, (Some("a.c"), Some(20), Some("hold(ep, flags);")));
    assert_eq!(without.carried_to(&plain()).marks(), "osob");
}

#[test]
fn the_same_line_in_another_function_further_on_is_not_ok() {
    let [a, b, c, d] = LINES.map(|(_, text)| text);
    check(
        &plain(),
        "oooo",
        &in_file("a.c", &[(10, a), (20, b), (30, c), (340, d)]),
        "ooos",
    );
    let old = in_file(
        "a.c",
        &[(10, a), (20, b), (30, c), (400, d), (410, "put(ep);")],
    );
    check(&old, "ooooo", &old.replace(":30:", ":330:"), "oosoo");
    check("a.c:10:put(ep);\n", "o", "a.c:310:put(ep);\n", "s");
}

#[test]
fn a_sibling_driver_is_not_reviewed_but_a_renamed_file_is() {
    let [a, b, c, d] = LINES.map(|(_, text)| text);
    let sibling = in_file("two/a.c", &[(10, a), (20, b), (33, c), (43, d)]);
    check(&in_file("one/a.c", &LINES), "oooo", &sibling, "ssss");
    check(
        "drivers/usb/core.c:10:kfree(buf);\n",
        "o",
        "fs/ntfs/core.c:10:kfree(buf);\n",
        ".",
    );
    check(&plain(), "obo.", &in_file("b.c", &LINES), "obo.");
}

#[test]
fn each_branch_keeps_its_own_verdict() {
    let mut on_fixed =
        Audit::marked(&plain(), "..b.").carried_to(&edited("30:", "32:").replace("40:", "42:"));
    assert_eq!(on_fixed.marks(), "..b.");
    on_fixed.mark(2, 'o');
    assert_eq!(on_fixed.carried_to(&plain()).marks(), "..b.");

    let lone = |number| format!("a.c:{number}:put(ep);\n");
    let mut on_fixed = Audit::marked(&lone(10), "b")
        .carried_to(&lone(90))
        .with("o");
    assert_eq!(on_fixed.carried_to(&lone(10)).marks(), "b");
}

#[test]
fn identical_lines_are_told_apart_by_their_neighbours() {
    let marks_at = |audit: &Audit, numbers: [u32; 3]| {
        let rows = &audit.listing().rows;
        numbers.map(|number| {
            let row = rows.ids().find(|&row| rows.line(row) == Some(number));
            row.map(|row| audit.listing().marks.get(row))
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
fn a_narrower_listing_takes_nothing_of_other_files() {
    let mut wide = Audit::marked(&(plain() + &in_file("b.c", &LINES)), "ooootttt");
    let mut narrow = Audit::new(&in_file("b.c", &LINES));
    assert_eq!(narrow.merge(&mut wide).unwrap().left_behind, 4);
    narrow.mark(0, 'b');
    assert_eq!((&*narrow.marks(), &*wide.marks()), ("bttt", "ooootttt"));
    assert_eq!(wide.after(&mut narrow).marks(), "oooobttt");
}

#[test]
fn a_reverted_edit_is_stale_once_its_file_has_gone_through_other_text() {
    let mut later = Audit::marked(&plain(), "oooo").carried_to(&edited("READY", "DEAD"));
    later.mark(2, 'b');
    assert_eq!(later.marks(), "oobo");
    assert_eq!(later.carried_to(&plain()).marks(), "ooso");
}

#[test]
fn a_narrower_search_keeps_its_marks_whichever_symbol_is_guessed() {
    let narrow = "a.c:1:queue->ep = queue->next;\na.c:2:wake(queue, queue->ep);\n";
    let wide = format!("{narrow}a.c:3:put(ep);\na.c:4:ep = 0;\na.c:5:return ep;\n");
    check(&wide, "ob...", narrow, "ob");
    check(narrow, "ob", &wide, "ob...");
}
