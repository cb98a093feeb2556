use refsift::tree::{BlindSpot, FolderFacts, FolderLoader, LoadError, MAX_TREE_FILES, Tree};

use crate::support::*;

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

#[cfg(target_os = "linux")]
#[test]
fn names_that_differ_only_in_bytes_that_are_not_utf8_stay_apart() {
    use std::os::unix::ffi::OsStrExt;
    let (folder, mut builder) = (written(&[]), tar_builder(&[]));
    for name in [b"caf\xe9.c", b"caf\xe8.c"].map(|name| std::ffi::OsStr::from_bytes(name)) {
        std::fs::write(folder.path().join(name), "x").unwrap();
        builder
            .append_data(&mut header(tar::EntryType::Regular, 1), name, &b"x"[..])
            .unwrap();
    }
    for tree in [
        from_disk(folder.path()),
        open(builder.into_inner().unwrap()).unwrap(),
    ] {
        assert_eq!(describe(&tree), "caf%E8.c, caf%E9.c");
    }
}

#[test]
fn what_a_browser_cannot_show_is_said() {
    let facts = FolderFacts {
        changed: None,
        name: None,
        blind_spot: Some(BlindSpot::HiddenFiles),
    };
    let tree = dropped_as(facts, &[("a.c", b""), ("locked/", b"")]);
    assert_eq!(describe(&tree), "a.c, -locked/ (unreadable)");
    assert!(tree.notices()[1].contains("leaves out hidden files"));
}

#[test]
fn a_huge_generated_file_is_searched_as_plain_text_and_said_to_be() {
    let header = |megabytes: usize| format!("int logo;\n/*{}*/", " ".repeat(megabytes * 1_000_000));
    let (real, generated) = (header(25), header(34));
    let files: Files = &[("mask.h", real.as_bytes()), ("xxd.h", generated.as_bytes())];
    for mut tree in [dropped(files), from_disk(written(files).path())] {
        let found = search(&mut tree, "logo type:c");
        let tags = Vec::from_iter(found.rows.ids().map(|row| found.rows.get(row).tag));
        assert_eq!(tags, [Some("variable"), None]);
        assert_eq!(
            tree.notices(),
            ["Read as plain text, with no labels or definitions, for being over 32 MiB: xxd.h."]
        );
    }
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
