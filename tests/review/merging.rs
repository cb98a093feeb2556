//! Merging knows history, and its order makes no difference.

use fastrand::Rng;

use crate::audit::{Audit, edited, plain};

#[test]
fn a_conflict_is_two_independent_changes_and_shows_who_said_what() {
    let mut ann = Audit::new(&plain()).by("Ann").with("oo..");
    let mut bob = Audit::new(&edited("0:", "1:")).by("Bob").with("obt.");
    ann.note(1, "Held by the caller.");
    bob.note(1, "Not on the error path.");
    let mut ann = ann.after(&mut bob);
    assert_eq!(ann.marks(), "oct.");
    let sides = ann.marking(1).opinions.into_iter();
    let mut sides: Vec<_> = sides
        .map(|it| format!("{}: {}", it.headline(), it.note.unwrap()))
        .collect();
    sides.sort();
    let expected = [
        "bug by Bob on 2027-01-15: Not on the error path.",
        "ok by Ann on 2027-01-15: Held by the caller.",
    ];
    assert_eq!(sides, expected);
    ann.mark(1, 'b');
    assert_eq!(
        (&*ann.marks(), ann.note_of(1).unwrap().lines().count()),
        ("obt.", 2)
    );
}

#[test]
fn a_later_verdict_or_clearing_replaces_what_it_knew_of() {
    let mut ann = Audit::new(&plain()).by("Ann").with("ooo.");
    let mut bob = Audit::new(&plain()).by("Bob").with("b...").after(&mut ann);
    let mut old_file = Audit::read(&ann.file());
    bob.mark(0, 't');
    bob.mark(1, 'b');
    ann.mark(2, '.');
    let mut ann = ann.after(&mut bob);
    let bob = bob.after(&mut ann);
    assert_eq!((&*ann.marks(), &*bob.marks()), ("tb..", "tb.."));
    assert!(!ann.merge(&mut old_file).unwrap().is_any());
    assert_eq!(ann.marks(), "tb..");
}

#[test]
fn clearing_what_another_changed_is_a_conflict_but_an_undo_is_not() {
    let mut base = Audit::marked(&plain(), "ooo.");
    let (mut ann, mut bob) = (
        base.carried_to(&plain()),
        base.carried_to(&plain()).with("bb.b"),
    );
    ann.mark(0, '.');
    for row in [1, 2, 3] {
        ann.mark(row, 't');
    }
    let mut sent_early = Audit::read(&ann.file());
    for _ in 0..3 {
        ann.undo();
    }
    assert_eq!(ann.marks(), ".oo.");
    assert_eq!(ann.after(&mut sent_early).after(&mut bob).marks(), "cbob");
}

#[test]
fn undoing_a_merge_lets_go_of_its_marks_without_contradicting_them() {
    let mut bob = Audit::marked(&plain(), "bb..");
    let mut ann = Audit::marked(&plain(), "o...").after(&mut bob);
    ann.mark(1, 't');
    ann.undo();
    ann.undo();
    assert_eq!(ann.marks(), "o...");
    assert_eq!(bob.carried_to(&plain()).after(&mut ann).marks(), "cb..");
    assert_eq!(ann.after(&mut bob).marks(), "cb..");
}

/// Three people work on three versions of some code, and now and then send each other a file.
fn files_with_history(random: &mut Rng, versions: &[&dyn Fn() -> Audit]) -> [Vec<u8>; 3] {
    let mut people = ["Ann", "Bob", "Cy"].map(|name| random.choice(versions).unwrap()().by(name));
    for _ in 0..random.usize(1..40) {
        let file = people[random.usize(..3)].file();
        let person = &mut people[random.usize(..3)];
        let row = random.u32(..person.listing().rows.len() as u32);
        match random.u8(..10) {
            0..4 => person.mark(
                row,
                random.choice("otb.".chars().collect::<Vec<_>>()).unwrap(),
            ),
            4 => person.note(row, random.choice(["", "One.", "Two."]).unwrap()),
            5 => _ = person.undo(),
            6 => _ = person.redo(),
            _ => _ = person.merge(&mut Audit::read(&file)),
        }
    }
    people.map(|mut person| person.file())
}

fn check_laws(versions: &[&dyn Fn() -> Audit]) {
    let mut conflicts = 0;
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let [a, b, c] = files_with_history(random, versions);
        let target = random.choice(versions).unwrap();
        let merged = |files: &[&Vec<u8>]| {
            let take = |audit: Audit, file: &&Vec<u8>| audit.after(&mut Audit::read(file));
            files.iter().fold(target(), take)
        };
        let mut all = merged(&[&a, &b, &c]);
        let others = [
            ("commutative", merged(&[&c, &a, &b])),
            ("commutative", merged(&[&b, &c, &a])),
            ("associative", merged(&[&a, &merged(&[&b, &c]).file()])),
            ("associative", merged(&[&merged(&[&a, &b]).file(), &c])),
            ("idempotent", merged(&[&a, &b, &c, &b, &all.file()])),
        ];
        for (law, other) in others {
            assert_eq!(
                other.listing().marks,
                all.listing().marks,
                "{law}, seed {seed}"
            );
        }
        conflicts += all.marks().matches('c').count();
    }
    assert!(conflicts > 50, "only {conflicts} conflicts were tried");
}

#[test]
fn merging_one_listing_is_commutative_associative_and_idempotent() {
    check_laws(&[&|| Audit::new(&plain())]);
}

#[test]
fn so_is_merging_shifted_and_edited_listings() {
    let shifted = || Audit::new(&edited("0:", "3:"));
    check_laws(&[&|| Audit::new(&plain()), &shifted, &|| {
        Audit::new(&edited("READY", "DEAD"))
    }]);
}

#[test]
fn and_so_is_merging_searches_of_three_branches() {
    let search = |f: &str, g: &str| {
        let text = format!(
            "int f(void)\n{{\n\t{f}\n\tgo(ep);\n\tstop(ep);\n}}\nint g(void)\n{{\n\t{g}\n\tput(ep);\n}}\n"
        );
        Audit::search("ep", &[("a.c", text)])
    };
    check_laws(&[&|| search("", ""), &|| search("lock();", ""), &|| {
        search("lock();", "wait();")
    }]);
}
