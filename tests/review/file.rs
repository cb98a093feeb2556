//! The review file, as git, other tools and earlier versions leave it.

use std::fs;
use std::process::Command;

use refsift::review::{self, FileError};

use crate::audit::{Audit, SEED_000, edited, plain};

const VERSION_1: &str = include_str!("../fixtures/review/version-1.json");
const VERSION_2: &str = include_str!("../fixtures/review/version-2.json");

fn summary(audit: &Audit) -> Vec<String> {
    let marks = &audit.listing().marks;
    let markings = audit
        .listing()
        .rows
        .ids()
        .filter_map(|row| marks.marking(row));
    let opinions = markings
        .chain(marks.gone.iter().map(|it| &it.marking))
        .flat_map(|it| &it.opinions);
    let mut lines: Vec<_> = opinions
        .map(|it| {
            format!(
                "{} {:?} {}",
                it.headline(),
                it.standing,
                it.note.as_deref().unwrap_or("-")
            )
        })
        .collect();
    lines.sort();
    lines
}

#[test]
fn version_1_opens_whole_as_marks_without_source() {
    let mut audit = Audit::read(VERSION_1.as_bytes());
    for _ in 0..2 {
        assert_eq!(audit.marks(), "cstg");
        let expected = [
            "bug Unchecked Leaks a reference.",
            "bug Unchecked May be null.",
            "ok Stale(Place) -",
            "ok Unchecked -",
            "todo Unchecked Check the \"slow\" path.\nAnd the fast one.",
        ];
        assert_eq!(summary(&audit), expected);
        audit = Audit::read(&audit.file());
    }
    audit.mark(0, 'o');
    audit.mark(2, '.');
    audit.merge(&mut Audit::read(VERSION_1.as_bytes()));
    assert_eq!(audit.marks(), "os.g");
}

#[test]
fn version_2_opens_whole_and_its_hashes_still_fit_their_source() {
    let mut audit = Audit::read(VERSION_2.as_bytes());
    assert_eq!(
        (&*audit.marks(), &*audit.text_of_file()),
        ("osg", VERSION_2)
    );
    let source = include_str!("../fixtures/review/version-2.c");
    assert_eq!(
        Audit::search("ep", &[("a.c", source)])
            .after(&mut audit)
            .marks(),
        "obt"
    );
}

#[test]
fn a_listing_survives_with_its_labels_and_provenance() {
    let text = "a.c-1-lock();\na.c:2:q->ep->n = \"é\\t\";\n--\nWhat is this?\nb.c:9:f(1, &ep);\n";
    for text in [SEED_000, text] {
        let mut audit = Audit::marked(text, ".b");
        let mut read = Audit::read(&audit.file());
        assert_eq!(read.text_of_file(), audit.text_of_file());
        assert_eq!(read.listing().provenance, audit.listing().provenance);
    }
}

#[test]
fn sorted_keys_make_no_difference() {
    for file in [VERSION_1, VERSION_2] {
        let sorted = serde_json::from_str::<serde_json::Value>(file).unwrap();
        let sorted = serde_json::to_vec_pretty(&sorted).unwrap();
        assert!(sorted.starts_with(b"{\n  \"format\"") && review::is_review_file(&sorted[..64]));
        assert_eq!(
            Audit::read(&sorted).file(),
            Audit::read(file.as_bytes()).file()
        );
    }
}

/// Whether git merges the two cleanly, and what it leaves in the file.
fn merged_by_git(files: [Vec<u8>; 3], style: &str) -> (bool, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    let names = ["ours", "base", "theirs"];
    for (name, file) in names.into_iter().zip(files) {
        fs::write(folder.path().join(name), file).unwrap();
    }
    let mut git = Command::new("git");
    let output = git
        .current_dir(&folder)
        .args(["merge-file", "-p", style])
        .args(names)
        .output()
        .unwrap();
    (output.status.success(), output.stdout)
}

#[test]
fn git_merges_neighbouring_rows_and_its_conflicts_open_as_the_merge() {
    let mut base = Audit::marked(&plain(), "o..o");
    let mut ours = base.carried_to(&plain()).with("..b.");
    ours.mark(0, '.');
    let mut theirs = base.carried_to(&plain()).with(".t.b");
    let (is_clean, merged) = merged_by_git([ours.file(), base.file(), theirs.file()], "--no-diff3");
    assert_eq!((is_clean, &*Audit::read(&merged).marks()), (true, ".tbb"));

    theirs.mark(2, 'o');
    theirs.note(0, "Fine.");
    for style in ["--no-diff3", "--diff3"] {
        let (is_clean, merged) = merged_by_git([ours.file(), base.file(), theirs.file()], style);
        let mut audit = Audit::read(&merged);
        assert_eq!(
            (is_clean, &*audit.marks(), audit.note_of(0)),
            (false, ".tcb", Some("Fine."))
        );
        assert!(!audit.text_of_file().contains("conflict markers"));
    }
}

#[test]
fn a_conflict_between_two_versions_of_the_code_opens_too() {
    let mut base = Audit::marked(&plain(), "o...");
    let mut ours = base.carried_to(&edited("0:", "2:")).with(".b..");
    let mut theirs = base.carried_to(&edited("0:", "5:")).with("..t.");
    let (is_clean, merged) = merged_by_git([ours.file(), base.file(), theirs.file()], "--no-diff3");
    assert_eq!((is_clean, &*Audit::read(&merged).marks()), (false, "obt."));
}

#[test]
fn a_newer_or_damaged_file_is_refused() {
    let error = |text: &str| review::read_file(text.as_bytes()).err();
    assert_eq!(
        error(r#"{"refsift_review": 3, "rows": 7}"#),
        Some(FileError::Newer(3))
    );
    let damages = [
        ("\"bytes\":[", "\"bytes\":[9"),
        ("\"print\":\"", "\"print\":\"A"),
        ("\"id\":\"", "\"id\":\"z"),
        ("\"ok\"", "\"fine\""),
    ];
    for (from, to) in damages {
        assert!(
            matches!(
                error(&VERSION_2.replacen(from, to, 1)),
                Some(FileError::Damaged(_))
            ),
            "{to}"
        );
    }
    for length in 0..VERSION_2.trim_end().len() {
        assert!(
            matches!(error(&VERSION_2[..length]), Some(FileError::Damaged(_))),
            "{length}"
        );
    }
}

#[test]
fn a_file_reads_alike_however_it_is_cut_into_pieces() {
    let mut base = Audit::marked(&plain(), "o..o");
    let (mut ours, mut theirs) = (
        base.carried_to(&plain()).with("..b."),
        base.carried_to(&plain()).with("..t."),
    );
    let (_, conflicted) = merged_by_git([ours.file(), base.file(), theirs.file()], "--diff3");
    let one_line = serde_json::from_str::<serde_json::Value>(VERSION_2)
        .unwrap()
        .to_string();
    let damaged = VERSION_2.replacen("\"bytes\":[", "\"bytes\":[true,", 1);
    let newer = r#"{"rows": [{"text": 1}, []], "refsift_review": 30}"#;
    let read = |text: &[u8], size| {
        let mut reader = review::FileReader::default();
        text.chunks(size)
            .for_each(|piece| reader.feed(piece, false));
        reader.feed(b"", true);
        let ((listing, review), mut file) = (reader.finish()?, Vec::new());
        review::write_file(&listing, &review, &mut file);
        Ok(String::from_utf8(file).unwrap())
    };
    let line = VERSION_2
        .lines()
        .position(|it| it.contains("\"bytes\""))
        .unwrap()
        + 1;
    let fault = format!("invalid type: boolean `true`, expected usize at line {line}");
    for (text, expected) in [
        (VERSION_2.as_bytes(), Ok(VERSION_2.to_owned())),
        (one_line.as_bytes(), Ok(VERSION_2.to_owned())),
        (&conflicted, Ok(Audit::read(&conflicted).text_of_file())),
        (damaged.as_bytes(), Err(FileError::Damaged(fault))),
        (newer.as_bytes(), Err(FileError::Newer(30))),
    ] {
        for size in [1, 2, 3, 7, 8, 100, 10_000] {
            assert_eq!(read(text, size), expected, "{size}");
        }
    }
}

#[test]
fn a_damaged_byte_is_an_error_or_a_review_that_can_be_used_and_never_a_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut opened = 0;
    for file in [VERSION_1, VERSION_2].repeat(1500) {
        let mut bytes = file.as_bytes().to_vec();
        bytes[random.usize(..file.len())] = *random.choice(b"09\"[]{},x").unwrap();
        if review::read_file(&bytes).is_ok() {
            let mut audit = Audit::read(file.as_bytes()).after(&mut Audit::read(&bytes));
            opened += usize::from(review::is_review_file(&audit.file()));
        }
    }
    assert!(opened > 300, "{opened}");
}

#[test]
fn version_1_gains_its_known_writers() {
    let stores = |file: &str| {
        let (listing, _) = review::read_file(file.as_bytes()).unwrap();
        let hits = listing.rows.ids().flat_map(|row| listing.hits.of(row));
        Vec::from_iter(hits.filter_map(|hit| hit.label.writer.map(str::to_owned)))
    };
    assert_eq!(stores(VERSION_1), [""; 0]);
    assert_eq!(
        stores(
            &VERSION_1
                .replace("release", "set_bit")
                .replace("\"argument\":1", "\"argument\":2")
        ),
        ["set_bit"]
    );
}
