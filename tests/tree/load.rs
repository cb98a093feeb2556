use refsift::tree::{ArchiveKind, FolderLoader, LoadError, MAX_TREE_FILES, Tree};
use tar::EntryType;

use crate::support::*;

fn describe(tree: &Tree) -> String {
    let kept = tree.file_ids().map(|file| tree.path(file).to_owned());
    let skipped = (tree.skipped().iter()).map(|it| format!("-{} ({})", it.path, it.reason.word()));
    kept.chain(skipped).collect::<Vec<_>>().join(", ")
}

fn contents(tree: &Tree) -> Vec<(&str, &str)> {
    (tree
        .file_ids()
        .map(|file| (tree.path(file), tree.text(file))))
    .collect()
}

/// Loads the files in every way, and gives one of the trees, which must all be alike.
#[track_caller]
fn check(files: Files, expected: &str) -> Tree {
    let tree = dropped(files);
    assert_eq!(describe(&tree), expected);
    let unpacked = archives(files).map(|archive| open(archive).unwrap());
    for other in unpacked.iter().chain([&from_disk(written(files).path())]) {
        assert_eq!(describe(other), expected);
        assert_eq!(contents(other), contents(&tree));
        assert_eq!(other.notices(), tree.notices());
    }
    tree
}

#[test]
fn files_come_in_the_order_of_a_sorted_walk() {
    let long = format!("{}/é.c", "deep".repeat(50));
    let paths = ["a.c", &long, "a-b/x", "a/z", "B", ".hidden", "a/b/c"];
    check(
        &paths.map(|path| (path, &b""[..])),
        &format!(".hidden, B, a/b/c, a/z, a-b/x, a.c, {long}"),
    );
}

#[test]
fn text_is_decoded_and_binaries_are_skipped() {
    let large = "int x;\n".repeat(200_000);
    let late_zero = format!("{large}\0{large}");
    let tree = check(
        &[
            ("bom.c", b"\xef\xbb\xbfint a;"),
            ("large.c", large.as_bytes()),
            ("late.c", late_zero.as_bytes()),
            ("latin.c", b"caf\xe9"),
            ("logo.gif", b"GIF\0"),
            ("wide.c", b"\xff\xfeh\0i\0"),
        ],
        "bom.c, large.c, latin.c, wide.c, -late.c (binary), -logo.gif (binary)",
    );
    let texts: Vec<_> = tree.file_ids().map(|file| tree.text(file)).collect();
    assert!(texts == ["int a;", &large, "caf\u{fffd}", "hi"]);
    assert_eq!(
        tree.notices(),
        [
            "Skipped binary: late.c and 1 more.",
            "Bytes that are not UTF-8 were replaced in latin.c."
        ]
    );
}

#[test]
fn gitignore_counts_only_inside_a_checkout() {
    check(&[("a.c", b""), (".gitignore", b"*\n")], ".gitignore, a.c");
    check(
        &[
            (".gitignore", b"*.c\n"),
            ("repo/a.c", b""),
            ("repo/a.o", b""),
            ("repo/.gitignore", b"*.o\n"),
            ("repo/.git", b"gitdir: elsewhere"),
        ],
        ".gitignore, repo/.gitignore, repo/a.c, -repo/.git (.git), -repo/a.o (ignored)",
    );
}

#[test]
fn the_nearest_rule_wins_wherever_it_comes_in_the_archive() {
    check(
        &[
            ("build/deep/kept.log", b""),
            ("build/x.c", b""),
            ("local", b""),
            ("nested/a.log", b""),
            ("nested/.git/HEAD", b""),
            ("src/a.log", b""),
            ("src/kept.log", b""),
            ("src/top", b""),
            ("top", b""),
            ("src/.gitignore", b"!kept.log\r\n"),
            (".gitignore", b"\xef\xbb\xbf*.log\nbuild/\n/top\n[bad\n"),
            (".git/info/exclude", b"local\n"),
        ],
        ".gitignore, nested/a.log, src/.gitignore, src/kept.log, src/top, -.git/ (.git), \
         -build/ (ignored), -local (ignored), -nested/.git/ (.git), -src/a.log (ignored), \
         -top (ignored)",
    );
}

#[test]
fn odd_members_of_a_tar_are_accounted_for() {
    let mut builder = tar_builder(&[("./a.c", b"old"), ("a.c", b"new")]);
    for (kind, path, target) in [
        (EntryType::Link, "hard.c", "./a.c"),
        (EntryType::Link, "lost.c", "/etc/hosts"),
        (EntryType::Symlink, "soft.c", "a.c"),
        (EntryType::Fifo, "pipe", "unused"),
    ] {
        (builder.append_link(&mut header(kind, 0), path, target)).unwrap();
    }
    for path in ["../up.c", "/abs.c", "line\nfeed.c"] {
        let mut header = header(EntryType::Regular, 1);
        header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
        header.set_cksum();
        builder.append(&header, &b"x"[..]).unwrap();
    }
    (builder.append_pax_extensions([("path", &b"pax.c"[..])])).unwrap();
    (builder.append_data(&mut header(EntryType::Regular, 1), "short", &b"p"[..])).unwrap();
    let tree = open(builder.into_inner().unwrap()).unwrap();
    assert_eq!(
        contents(&tree),
        [
            ("a.c", "new"),
            ("abs.c", "x"),
            ("hard.c", "new"),
            ("pax.c", "p")
        ]
    );
    assert_eq!(
        describe(&tree).split_once(", -").unwrap().1,
        "../up.c (unsafe path), -a.c (duplicate), -line\u{fffd}feed.c (unsafe path), \
         -lost.c (link), -pipe (special file), -soft.c (link)"
    );
}

#[test]
fn a_zip_may_hold_links_and_backslashes() {
    let mut writer = zip_writer(&[("src\\a.c", b"a"), ("..\\up.c", b"")]);
    let options = zip::write::SimpleFileOptions::default();
    writer.add_symlink("link.c", "src/a.c", options).unwrap();
    writer.add_directory("empty", options).unwrap();
    assert_eq!(
        describe(&open(writer.finish().unwrap().into_inner()).unwrap()),
        "src/a.c, -../up.c (unsafe path), -link.c (link)"
    );
}

#[cfg(unix)]
#[test]
fn links_on_disk_are_not_followed() {
    let folder = written(&[("outside/secret.c", b"x"), ("tree/a.c", b"")]);
    let place = |path| folder.path().join(path);
    std::os::unix::fs::symlink(place("outside"), place("tree/folder")).unwrap();
    std::os::unix::fs::symlink(place("outside/secret.c"), place("tree/file.c")).unwrap();
    assert_eq!(
        describe(&from_disk(&place("tree"))),
        "a.c, -file.c (link), -folder (link)"
    );
}

#[test]
fn gzip_may_have_several_members_and_padding() {
    let tar = tar(&[("a.c", b"a"), ("b.c", b"b")]);
    let archive = [gzip(&tar[..700]), gzip(&tar[700..]), vec![0; 999]].concat();
    assert_eq!(describe(&open(archive).unwrap()), "a.c, b.c");
}

#[test]
fn a_compressed_listing_is_not_an_archive() {
    let listing = "a.c:1:int x;\n".repeat(99).into_bytes();
    for bytes in [
        gzip(&listing),
        xz(&listing),
        xz(b"a.c:1:x"),
        listing,
        vec![],
    ] {
        assert_eq!(ArchiveKind::of(&bytes), None);
        assert_eq!(open(bytes).err(), Some(LoadError::NotAnArchive));
    }
}

fn noisy_archives() -> [Vec<u8>; 4] {
    let mut random = fastrand::Rng::with_seed(7);
    let text: String = (0..3000).map(|_| random.alphanumeric()).collect();
    let binary = format!("\0{text}");
    archives(&[
        ("a.c", text.as_bytes()),
        ("b.o", binary.as_bytes()),
        ("c.c", b"c"),
    ])
}

#[test]
fn an_archive_cut_anywhere_says_so() {
    for archive in noisy_archives() {
        let is_plain = ArchiveKind::of(&archive) == Some(ArchiveKind::Tar);
        // A plain tar ends in two blocks of zeros, of which one is proof enough.
        let end = archive.len() - if is_plain { 512 } else { 0 };
        for length in (512..end).step_by(64).chain([end - 1]) {
            let error = open(archive[..length].to_vec()).err();
            assert!(
                matches!(error, Some(LoadError::Truncated { .. })),
                "{:?} at {length}: {error:?}",
                ArchiveKind::of(&archive)
            );
        }
    }
}

#[test]
fn a_cut_zip_is_not_taken_for_one_inside_it() {
    let inner = zip(&[("inner.c", b"x")]);
    let outer = zip(&[("a.c", b"a"), ("lib.jar", &inner)]);
    let error = open(outer[..outer.len() - 40].to_vec()).err();
    assert!(matches!(error, Some(LoadError::Truncated { .. })));
}

#[test]
fn damage_to_compressed_text_is_never_shown_as_text() {
    let mut random = fastrand::Rng::with_seed(8);
    for archive in noisy_archives() {
        let sound = open(archive.clone()).unwrap();
        let mut refused = 0;
        for _ in 0..300 {
            let mut damaged = archive.clone();
            damaged[random.usize(..archive.len())] ^= random.u8(1..);
            match open(damaged) {
                Err(_) => refused += 1,
                // A plain tar has a checksum for its headers alone.
                Ok(_) if ArchiveKind::of(&archive) == Some(ArchiveKind::Tar) => {}
                Ok(tree) => {
                    let is_sound = |text| contents(&sound).iter().any(|file| file.1 == text);
                    assert!(contents(&tree).iter().all(|file| is_sound(file.1)));
                }
            }
        }
        assert!(refused > 20, "{:?}: {refused}", ArchiveKind::of(&archive));
    }
}

#[test]
fn a_bomb_is_refused_whatever_it_holds() {
    const MIB: usize = 1 << 20;
    let start = |path, size| {
        let mut header = header(EntryType::Regular, size);
        header.set_path(path).unwrap();
        header.set_cksum();
        gzip(header.as_bytes())
    };
    for (path, byte) in [("a.c", b'a'), ("a.o", 0), (".git/pack", b'a')] {
        let data = gzip(&vec![byte; MIB]).repeat(3000);
        let bomb = [start(path, 3000 * MIB as u64), data].concat();
        assert_eq!(open(bomb).err(), Some(LoadError::Bomb));
    }
    let member = [
        start("a.o", 64 * MIB as u64),
        gzip(&vec![0; MIB]).repeat(64),
    ]
    .concat();
    assert_eq!(open(member.repeat(99)).err(), Some(LoadError::Bomb));
}

#[test]
fn a_folder_past_the_limits_is_refused_before_it_is_read() {
    let wanted = |count: usize, extension: &str, size| {
        let files = (0..count).map(|number| (format!("{number}.{extension}"), size));
        FolderLoader::new(files).wanted().map(|wanted| wanted.len())
    };
    assert_eq!(wanted(3, "c", 1 << 30), Err(LoadError::TooMuchText));
    assert_eq!(wanted(3, "iso", 1 << 30), Ok(3));
    assert_eq!(
        wanted(MAX_TREE_FILES + 1, "c", 1),
        Err(LoadError::TooManyFiles)
    );
}

#[test]
fn a_large_file_is_judged_by_its_start() {
    let names = ["disk.img", "gone.c", "huge.dat", "never.c"];
    let mut loader = FolderLoader::new(names.map(|name| (name.to_owned(), 1 << 30)));
    loader.add_from(0, &mut std::io::repeat(0)).unwrap();
    loader.add_from(1, &mut std::io::empty()).unwrap();
    loader.add_unreadable(2);
    assert_eq!(
        describe(&loader.finish()),
        "-disk.img (binary), -gone.c (unreadable), -huge.dat (unreadable), -never.c (unreadable)"
    );
    let mut loader = FolderLoader::new([("huge.dat".to_owned(), 3 << 30)]);
    let refused = loader.add_from(0, &mut std::io::repeat(b'a'));
    assert_eq!(refused, Err(LoadError::TooMuchText));
}

#[test]
fn the_sample_archive_holds_its_sources() {
    assert_eq!(
        contents(&sample()),
        contents(&from_disk(&project_path("tests/fixtures/ferry"))),
        "run: tar -C tests/fixtures/ferry -czf seeds/ferry.tar.gz ."
    );
}
