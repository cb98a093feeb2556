use refsift::model::{Listing, RowId};
use refsift::query::Filter;
use refsift::tree::{ArchiveKind, LoadError, Search};
use tar::EntryType;

use crate::support::*;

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

#[test]
fn a_compressed_tar_may_be_several_streams_with_padding() {
    let tar = tar(&[("a.c", b"a"), ("b.c", b"b")]);
    for compress in [gzip, xz, bzip2, zstd] {
        let archive = [compress(&tar[..700]), compress(&tar[700..]), vec![0; 1000]].concat();
        assert_eq!(describe(&open(archive).unwrap()), "a.c, b.c");
    }
    let frame_to_skip = b"\x50\x2a\x4d\x18\x04\0\0\0size".to_vec();
    assert_eq!(
        describe(&open([frame_to_skip, zstd(&tar)].concat()).unwrap()),
        "a.c, b.c"
    );
}

#[test]
fn bzip2_gives_nothing_until_a_whole_block_is_read() {
    let mut random = fastrand::Rng::with_seed(1);
    let text: String = (0..3 * ArchiveKind::HEAD_BYTES)
        .map(|_| random.alphanumeric())
        .collect();
    assert_eq!(
        describe(&open(bzip2(&tar(&[("a.c", text.as_bytes())]))).unwrap()),
        "a.c"
    );
    assert_eq!(
        open(bzip2(text.as_bytes())).err(),
        Some(LoadError::NoTar("bzip2"))
    );
}

#[test]
fn a_tar_may_have_a_label_and_bytes_after_its_end() {
    // As `tar --label` writes it, with no size.
    let mut label = tar::Header::new_old();
    label.as_mut_bytes().fill(0);
    label.set_path("backup").unwrap();
    label.set_entry_type(EntryType::new(b'V'));
    label.set_cksum();
    let files = tar(&[("a.c", b"a")]);
    for trailer in [&b"signed"[..], &b"signed".repeat(300)] {
        let archive = [label.as_bytes(), &files[..], trailer].concat();
        for tree in [gzip(&archive), archive].map(|archive| open(archive).unwrap()) {
            assert_eq!(describe(&tree), "a.c");
            assert!(tree.notices()[0].starts_with("The archive's end is followed by "));
        }
    }
}

#[test]
fn a_blank_stretch_of_a_tar_is_not_taken_for_its_end() {
    let mut archive = tar(&[("a.c", b"a"), ("b.c", &[b'b'; 3000]), ("c.c", b"c")]);
    archive[1024..3072].fill(0);
    assert!(matches!(open(archive), Err(LoadError::Damaged { .. })));
}

#[test]
fn a_deflate64_zip_opens() {
    // 7-Zip made it of one text twice over, further apart than plain deflate can refer.
    let tree = open(std::fs::read(project_path("tests/fixtures/archives/deflate64.zip")).unwrap())
        .unwrap();
    let rows: String = (0..100)
        .map(|number| format!("int gate{};\n", number * 7919))
        .collect();
    assert_eq!(
        contents(&tree),
        [("far.c", &*format!("{rows}{}{rows}", "\n".repeat(40_000)))]
    );
}

#[test]
fn what_cannot_be_opened_is_named() {
    let listing = "a.c:1:int x;\n".repeat(99).into_bytes();
    let document = |marker| zip(&[(marker, b"x"), ("word/document.xml", b"<w:p/>")]);
    // A byte of a zip's directory, from the start of its only entry.
    let patched = |offset, byte| {
        let mut archive = zip(&[("a.c", b"a")]);
        let entry = archive
            .windows(4)
            .rposition(|it| it == b"PK\x01\x02")
            .unwrap();
        archive[entry + offset] = byte;
        archive
    };
    for (bytes, reason) in [
        (b"7z\xbc\xaf\x27\x1c\0\x04".to_vec(), "a 7z archive"),
        (b"Rar!\x1a\x07\x01\0".to_vec(), "a RAR archive"),
        (xz(&listing), "xz file holds no tar"),
        (xz(b"a.c:1:x"), "xz file holds no tar"),
        (zstd(&listing), "zstd file holds no tar"),
        (document("[Content_Types].xml"), "office document"),
        (document("mimetype"), "office document"),
        (patched(8, 1), "it is encrypted"),
        (patched(10, 98), "a.c is packed by a rare method"),
    ] {
        let error = open(bytes).err().unwrap().to_string();
        assert!(error.contains(reason), "{error}");
    }
    assert!(
        open(zip(&[
            ("[Content_Types].xml", b"x"),
            ("src/A.cs", b"class A {}")
        ]))
        .is_ok()
    );
    for bytes in [gzip(&listing), listing, vec![]] {
        assert_eq!(ArchiveKind::of(&bytes), Ok(None));
        assert_eq!(open(bytes).err(), Some(LoadError::NotAnArchive));
    }
}

/// A path that ends in `/` is a folder.
fn tar_of(paths: &str) -> Vec<u8> {
    let mut builder = tar_builder(&[]);
    for path in paths.split(' ') {
        let (kind, text) = match path.ends_with('/') {
            true => (EntryType::Directory, ""),
            false => (
                EntryType::Regular,
                if path.contains("._") { "\0" } else { "int x;" },
            ),
        };
        builder
            .append_data(&mut header(kind, text.len() as u64), path, text.as_bytes())
            .unwrap();
    }
    builder.into_inner().unwrap()
}

#[test]
fn an_archive_of_one_folder_has_the_paths_of_that_folder() {
    for (members, expected) in [
        ("lx/ lx/net/ lx/net/a.c", "net/a.c"),
        ("lx/a.c lx/net/b.c", "a.c, net/b.c"),
        (
            "._lx lx/ lx/a.c lx/._a.c __MACOSX/ __MACOSX/lx/._a.c",
            "a.c, -._a.c (binary), -._lx (binary), -__MACOSX/lx/._a.c (binary)",
        ),
        ("lx/ lx/a.c b.c", "b.c, lx/a.c"),
        ("lx/ lx/a.c empty/", "lx/a.c"),
        ("./ src/ src/a.c", "src/a.c"),
        ("drivers/net/ drivers/net/a.c", "drivers/net/a.c"),
    ] {
        assert_eq!(
            describe(&open(tar_of(members)).unwrap()),
            expected,
            "{members}"
        );
    }
}

#[test]
fn a_link_made_for_the_folder_or_for_the_archives_own_paths_finds_the_same() {
    let mut tree = open(tar_of("lx/ lx/include/lx.h lx/mm/a.c lx/net/a.c")).unwrap();
    assert_eq!(tree.file("lx/net/a.c"), tree.file("net/a.c"));
    let all = search(&mut tree, "x");
    for (term, expected) in [
        ("path:^net/", &["net/a.c"][..]),
        ("path:^lx/net/", &["net/a.c"]),
        ("path:\"lx/net/a.c\"", &["net/a.c"]),
        (r"path:/^lx\/net/", &["net/a.c"]),
        ("-path:^lx/net/ -path:lx/include", &["mm/a.c"]),
        ("path:lx", &["include/lx.h"]),
        (
            "-path:^l -path:*/mm/",
            &["include/lx.h", "mm/a.c", "net/a.c"],
        ),
    ] {
        let paths = |listing: &Listing, rows: Vec<RowId>| {
            Vec::from_iter(
                rows.into_iter()
                    .map(|row| listing.rows.get(row).path.unwrap().to_owned()),
            )
        };
        let query = format!("x {term}");
        for found in [
            search(&mut tree, &query),
            Search::new(&query).unwrap().run(&mut tree).unwrap(),
        ] {
            assert_eq!(
                paths(&found, found.rows.ids().collect()),
                expected,
                "{term}"
            );
        }
        assert_eq!(
            paths(&all, Filter::new(term).unwrap().select(&all).rows),
            expected,
            "{term}"
        );
    }
}

fn noisy_archives() -> [Vec<u8>; 6] {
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
        let is_plain = ArchiveKind::of(&archive) == Ok(Some(ArchiveKind::Tar));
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
                Ok(_) if ArchiveKind::of(&archive) == Ok(Some(ArchiveKind::Tar)) => {}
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
