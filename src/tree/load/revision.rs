//! Finds the git commit that a tree is at, from git's own files or an archive's comment.
//!
//! Only the commit is known: files may have been edited since it was checked out.

#[cfg(not(target_arch = "wasm32"))]
use std::path::{Path, PathBuf};

use super::names::checkout_of;

/// The length of a SHA-1 and of a SHA-256 id.
const ID_LENGTHS: [usize; 2] = [40, 64];
/// As in git, a ref may name another, but only so many times.
const MAX_REF_DEPTH: usize = 5;

/// `text`, if it is a commit's whole id in hexadecimal.
pub(super) fn commit_id(text: &str) -> Option<String> {
    let id = text.trim();
    let is_id = ID_LENGTHS.contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_id.then(|| id.to_ascii_lowercase())
}

/// Whether `path` is a file in a `.git` that [`resolve_head`] may ask for.
pub(super) fn is_ref_file(path: &str) -> bool {
    let within =
        checkout_of(path).and_then(|checkout| path[checkout.len()..].strip_prefix(".git/"));
    within.is_some_and(|name| {
        matches!(name, "HEAD" | "packed-refs") || name.starts_with("refs/heads/")
    })
}

/// In a worktree or a submodule, `.git` is a file that says `gitdir: PATH`.
pub(super) fn linked_git_folder(link: &str) -> Option<&str> {
    link.strip_prefix("gitdir:").map(str::trim)
}

/// Follows `HEAD` to a commit. `read` gives a file by its path within `.git`.
pub(super) fn resolve_head(read: impl Fn(&str) -> Option<String>) -> Option<String> {
    let mut name = "HEAD".to_owned();
    for _ in 0..MAX_REF_DEPTH {
        let Some(content) = read(&name) else {
            let packed = read("packed-refs")?;
            let mut refs = packed.lines().filter_map(|line| line.split_once(' '));
            return commit_id(refs.find(|(_, packed_name)| *packed_name == name)?.0);
        };
        let Some(target) = content.strip_prefix("ref:").map(str::trim) else {
            return commit_id(&content);
        };
        // Git allows no `..` in a ref's name, and on disk it would lead out of `.git`.
        if !target.starts_with("refs/") || target.contains("..") {
            return None;
        }
        name = target.to_owned();
    }
    None
}

#[cfg(not(target_arch = "wasm32"))]
fn read(place: PathBuf) -> Option<String> {
    place
        .is_file()
        .then(|| std::fs::read_to_string(place).ok())?
}

/// Where a checkout on disk keeps its `HEAD` and its index.
#[cfg(not(target_arch = "wasm32"))]
pub(super) fn git_folder(checkout: &Path) -> Option<PathBuf> {
    Some(match read(checkout.join(".git")) {
        Some(link) => checkout.join(linked_git_folder(&link)?),
        None => checkout.join(".git"),
    })
}

/// The commit of the checkout that is or holds the folder `root`.
#[cfg(not(target_arch = "wasm32"))]
pub(super) fn of_folder(root: &Path) -> Option<String> {
    let root = root.canonicalize().ok()?;
    let own = git_folder(
        root.ancestors()
            .find(|folder| folder.join(".git").exists())?,
    )?;
    // A worktree has a `HEAD` of its own, and shares the branches.
    let shared = read(own.join("commondir")).map_or(own.clone(), |path| own.join(path.trim()));
    resolve_head(|name| read(if name == "HEAD" { &own } else { &shared }.join(name)))
}
