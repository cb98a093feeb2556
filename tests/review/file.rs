use refsift::review::{FileError, is_review_file, read_file};

use super::*;

const VERSION_1: &str = include_str!("../fixtures/review/version-1.json");

#[test]
fn a_version_1_file_opens_and_is_written_back_unchanged() {
    let audit = Audit::read(VERSION_1.as_bytes());
    assert_eq!(audit.marks(), "cstg");
    assert_eq!(
        audit.note_of(2),
        Some("Check the \"slow\" path.\nAnd the fast one.")
    );
    assert_eq!(String::from_utf8(audit.file()).unwrap(), VERSION_1);
    assert_eq!(audit.carried_to(&plain()).marks(), "cbst");
}

#[test]
fn a_new_mark_changes_one_line() {
    let [before, after] = ["o...", "o.b."]
        .map(|marks| String::from_utf8(Audit::marked(&plain(), marks).file()).unwrap());
    assert_eq!(
        before
            .lines()
            .zip(after.lines())
            .filter(|(a, b)| a != b)
            .count(),
        1
    );
}

#[test]
fn a_newer_version_is_refused_whatever_follows() {
    let newer = br#"{ "refsift_review" : 2, "rows": 7"#;
    assert!(is_review_file(newer) && !is_review_file(br#"{"path":"refsift_review"}"#));
    assert_eq!(read_file(newer).err(), Some(FileError::Newer(2)));
}

#[test]
fn a_damaged_file_is_an_error_and_never_a_panic() {
    let file = VERSION_1.trim_end().as_bytes();
    for end in 0..file.len() {
        assert!(matches!(
            read_file(&file[..end]),
            Err(FileError::Damaged(_))
        ));
    }
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let mut bytes = file.to_vec();
        bytes[random.usize(..file.len())] = *random.choice(b"09\"[]{},x").unwrap();
        if let Ok((listing, review)) = read_file(&bytes) {
            assert!(is_review_file(&Audit { listing, review }.file()));
        }
    }
}
