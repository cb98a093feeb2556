//! Checkouts that git itself makes, with git as the judge of what they hold.

use std::path::Path;
use std::process::Command;

use refsift::tree::{BlindSpot, FolderFacts, Tree};

use crate::support::*;

fn git(folder: &Path, arguments: &str) -> String {
    let mut command = Command::new("git");
    command
        .env_clear()
        .envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    let settings = "-c user.name=a -c user.email=a@example.org -c protocol.file.allow=always";
    command.args(settings.split(' ')).args(arguments.split(' '));
    let output = command.current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn files_in(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(folder)
        .into_iter()
        .map(Result::unwrap);
    let read = |entry: walkdir::DirEntry| {
        let path = entry
            .path()
            .strip_prefix(folder)
            .unwrap()
            .to_str()
            .unwrap()
            .replace('\\', "/");
        (path, std::fs::read(entry.path()).unwrap())
    };
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(read)
        .collect()
}

/// As the command line, the page and an archive have it.
fn trees_of(folder: &Path) -> [Tree; 3] {
    let files = files_in(folder);
    let files: Vec<_> = files
        .iter()
        .map(|(path, bytes)| (&**path, &**bytes))
        .collect();
    [
        from_disk(folder),
        dropped(&files),
        open(tar(&files)).unwrap(),
    ]
}

fn paths(tree: &Tree) -> Vec<&str> {
    let mut paths: Vec<_> = tree.file_ids().map(|file| tree.path(file)).collect();
    paths.sort_unstable();
    paths
}

fn checkout(options: &str) -> tempfile::TempDir {
    let long = format!("build/{}.c", "long".repeat(40));
    let folder = written(&[
        (".gitignore", b"*.gen\nbuild/\n!wanted.c\n"),
        ("a.gen", b""),
        ("b.gen", b""),
        ("build/deep/kept.c", b""),
        ("build/deep/wanted.c", b""),
        (&long, b""),
        ("build/made/out.c", b""),
        ("later.gen", b""),
        ("new.c", b""),
    ]);
    git(folder.path(), &format!("init -q{options}"));
    git(
        folder.path(),
        &format!("add -f .gitignore a.gen build/deep/kept.c {long}"),
    );
    git(folder.path(), "commit -qm first");
    git(folder.path(), "add -fN later.gen");
    folder
}

#[test]
fn tracked_files_are_searched_whatever_ignores_them() {
    for (options, change) in [
        ("", "rm -q --cached later.gen"),
        ("", "update-index --index-version 3"),
        ("", "update-index --index-version 4"),
        ("", "update-index --split-index"),
        (" --object-format=sha256", "status"),
        (" --object-format=sha256", "update-index --index-version 4"),
    ] {
        let folder = checkout(options);
        git(folder.path(), change);
        let listed = git(
            folder.path(),
            "ls-files --cached --others --exclude-standard",
        );
        let mut expected: Vec<_> = listed.lines().collect();
        expected.sort_unstable();
        for tree in trees_of(folder.path()) {
            assert_eq!(paths(&tree), expected, "{options} {change}");
            assert!(describe(&tree).contains(
                "-b.gen (ignored), -build/deep/wanted.c (ignored), -build/made/ (ignored)"
            ));
            assert_eq!(tree.catalog().caveats(), []);
        }
    }
}

#[test]
fn a_submodule_has_an_index_of_its_own() {
    let (library, folder) = (checkout(""), written(&[(".gitignore", b"vendor/\n")]));
    git(folder.path(), "init -q");
    git(
        folder.path(),
        &format!(
            "submodule -q add -f {} vendor/lib",
            library.path().display()
        ),
    );
    for tree in trees_of(folder.path()) {
        assert!(
            paths(&tree).contains(&"vendor/lib/a.gen"),
            "{}",
            describe(&tree)
        );
    }
}

#[test]
fn an_index_that_is_out_of_reach_or_damaged_is_said_to_be() {
    let main = checkout("");
    git(main.path(), "worktree add -q side");
    let outcome = |tree: Tree| {
        (
            tree.file("a.gen").is_some(),
            tree.notices().join(" ").contains("Git's index"),
        )
    };
    let [disk, page, archive] = trees_of(&main.path().join("side")).map(outcome);
    assert_eq!(
        [disk, page, archive],
        [(true, false), (false, true), (false, true)]
    );

    let index = main.path().join(".git/index");
    let bytes = std::fs::read(&index).unwrap();
    std::fs::remove_dir_all(main.path().join("side")).unwrap();
    std::fs::write(index, &bytes[..100]).unwrap();
    assert_eq!(trees_of(main.path()).map(outcome), [(false, true); 3]);
}

#[test]
fn a_rule_that_would_leave_only_the_packaging_is_passed_over() {
    let check = |rules: &str, added: &str, expected: &[&str], is_passed_over| {
        let folder = written(&[
            (".gitignore", rules.as_bytes()),
            ("debian/rules", b""),
            ("mm/a.c", b""),
            ("net/a.c", b""),
            ("net/a.o", b""),
        ]);
        git(folder.path(), "init -q");
        git(folder.path(), &format!("add -f {added}"));
        for tree in trees_of(folder.path()) {
            assert_eq!(paths(&tree), expected);
            assert_eq!(
                tree.notices().join(" ").contains("was passed over"),
                is_passed_over
            );
        }
    };
    let debian = "*.o\n!.gitignore\n/*\n!/debian/\n";
    check(
        debian,
        "debian",
        &[".gitignore", "debian/rules", "mm/a.c", "net/a.c"],
        true,
    );
    check(debian, "net/a.c", &["debian/rules", "net/a.c"], false);
    check(
        "/*\n!/mm/\n",
        ".gitignore",
        &[".gitignore", "mm/a.c"],
        false,
    );
}

#[cfg(unix)]
#[test]
fn the_index_names_the_files_that_a_browser_hid() {
    let folder = written(&[("a.c", b""), ("aux.c", b""), ("sparse.c", b"")]);
    std::os::unix::fs::symlink("a.c", folder.path().join("link.c")).unwrap();
    for command in ["init -q", "add .", "update-index --skip-worktree sparse.c"] {
        git(folder.path(), command);
    }
    let files = files_in(folder.path());
    let shown = files
        .iter()
        .filter(|(path, _)| !["aux.c", "sparse.c"].contains(&&**path));
    let shown: Vec<_> = shown.map(|(path, bytes)| (&**path, &**bytes)).collect();
    let facts = FolderFacts {
        changed: None,
        name: None,
        blind_spot: Some(BlindSpot::OddNames),
    };
    assert_eq!(
        describe(&dropped_as(facts, &shown)),
        "a.c, -.git/ (.git), -aux.c (hidden or deleted)"
    );
}
