use tar::EntryType;

use crate::support::*;

const ID: &str = "0123456789abcdef0123456789abcdef01234567";
const OTHER_ID: &str = "fedcba9876543210fedcba9876543210fedcba98";
const ON_MAIN: &[u8] = b"ref: refs/heads/main\n";

/// Loads the files in every way.
#[track_caller]
fn check(files: Files, expected: Option<&str>) {
    let files = [files, &[("a.c", b"")]].concat();
    let mut trees = vec![dropped(&files), from_disk(written(&files).path())];
    trees.extend(archives(&files).map(|archive| open(archive).unwrap()));
    for tree in trees {
        assert_eq!(tree.revision(), expected);
        assert_eq!(tree.file_count(), 1);
        assert_eq!(tree.notices(), ["Skipped .git: .git/."]);
    }
}

#[test]
fn head_is_followed_to_a_loose_or_a_packed_ref() {
    let loose = format!("{ID}\n");
    let packed =
        format!("# pack-refs with: peeled\n{ID} refs/heads/main2\n{OTHER_ID} refs/heads/main\n");
    let head = (".git/HEAD", ON_MAIN);
    let packed = (".git/packed-refs", packed.as_bytes());
    check(&[(".git/HEAD", loose.as_bytes())], Some(ID));
    check(&[head, packed], Some(OTHER_ID));
    check(
        &[head, packed, (".git/refs/heads/main", loose.as_bytes())],
        Some(ID),
    );
}

#[test]
fn only_a_whole_hexadecimal_id_is_a_revision() {
    check(&[(".git/HEAD", ON_MAIN)], None);
    check(&[(".git/HEAD", b"0123abc\n")], None);
    check(&[(".git/HEAD", ID.replace('a', "<").as_bytes())], None);
    check(
        &[(".git/HEAD", ON_MAIN), (".git/refs/heads/main", ON_MAIN)],
        None,
    );
    check(
        &[
            (".git/HEAD", b"ref: refs/../id"),
            (".git/refs/x", b""),
            (".git/id", ID.as_bytes()),
        ],
        None,
    );
}

#[test]
fn a_checkout_counts_only_if_it_holds_the_whole_tree() {
    let files: Files = &[
        ("repo/.git/HEAD", ID.as_bytes()),
        ("repo/a.c", b""),
        ("z.c", b""),
    ];
    assert_eq!(dropped(&files[..2]).revision(), Some(ID));
    assert_eq!(open(tar(&files[..2])).unwrap().revision(), Some(ID));
    assert_eq!(dropped(files).revision(), None);
}

#[test]
fn on_disk_a_parent_folder_and_a_worktree_count() {
    let folder = written(&[
        ("main/.git/HEAD", ON_MAIN),
        ("main/.git/refs/heads/main", ID.as_bytes()),
        ("main/.git/refs/heads/side", OTHER_ID.as_bytes()),
        ("main/.git/worktrees/side/HEAD", b"ref: refs/heads/side\n"),
        ("main/.git/worktrees/side/commondir", b"../..\n"),
        ("main/src/a.c", b""),
        ("side/.git", b"gitdir: ../main/.git/worktrees/side\n"),
    ]);
    assert_eq!(
        from_disk(&folder.path().join("main/src")).revision(),
        Some(ID)
    );
    assert_eq!(
        from_disk(&folder.path().join("side")).revision(),
        Some(OTHER_ID)
    );
}

#[test]
fn git_archive_names_the_commit_in_a_comment() {
    for (comment, expected) in [(ID, Some(ID)), (&"x".repeat(40), None)] {
        let record = format!("52 comment={comment}\n");
        let mut builder = tar_builder(&[]);
        let mut global = header(EntryType::XGlobalHeader, record.len() as u64);
        builder
            .append_data(&mut global, "pax_global_header", record.as_bytes())
            .unwrap();
        builder
            .append_data(&mut header(EntryType::Regular, 1), "a.c", &b"a"[..])
            .unwrap();
        let mut writer = zip_writer(&[("a.c", b"a")]);
        writer.set_comment(comment).unwrap();
        for archive in [
            builder.into_inner().unwrap(),
            writer.finish().unwrap().into_inner(),
        ] {
            let tree = open(archive).unwrap();
            assert_eq!(tree.revision(), expected);
            assert_eq!(tree.file_count(), 1);
        }
    }
}
