//! Which paths git would not track.
//!
//! As for ripgrep, `.gitignore` counts only at or below a folder that holds `.git`, and a nested
//! checkout starts afresh. Only files within the tree count, since a browser can see no others.

use std::cell::OnceCell;

use foldhash::HashMap;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::tree::catalog::{SkipReason, Skipped};

const GITIGNORE: &str = ".gitignore";
pub(super) const EXCLUDE: &str = ".git/info/exclude";

/// Folders are named with their final slash, and the root by the empty string.
#[derive(Default)]
pub(super) struct Ignores {
    folders: HashMap<String, Folder>,
    has_checkout: bool,
}

#[derive(Default)]
struct Folder {
    is_checkout: bool,
    gitignore: Rules,
    exclude: Rules,
}

#[derive(Default)]
struct Rules {
    text: String,
    compiled: OnceCell<Gitignore>,
}

impl Rules {
    /// Whether the path is ignored, if a rule speaks of it.
    fn verdict(&self, path: &str, is_folder: bool) -> Option<bool> {
        if self.text.is_empty() {
            return None;
        }
        let compiled = self.compiled.get_or_init(|| {
            let mut builder = GitignoreBuilder::new(".");
            for line in self.text.lines() {
                // Git too passes over a malformed pattern.
                builder.add_line(None, line).ok();
            }
            builder.build().unwrap_or_else(|_| Gitignore::empty())
        });
        let found = compiled.matched(path, is_folder);
        (!found.is_none()).then(|| found.is_ignore())
    }
}

/// The folder that holds `path`, if `path` ends with the components of `name`.
fn folder_of<'a>(path: &'a str, name: &str) -> Option<&'a str> {
    path.strip_suffix(name)
        .filter(|folder| folder.is_empty() || folder.ends_with('/'))
}

/// The folders above `path`, from the root down.
pub(super) fn folders_above(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    let below_root = memchr::memchr_iter(b'/', path.as_bytes()).map(|slash| &path[..=slash]);
    std::iter::once("").chain(below_root)
}

/// The checkout whose `.git` is or holds `path`.
pub(super) fn checkout_of(path: &str) -> Option<&str> {
    folders_above(path).find(|folder| {
        let rest = &path[folder.len()..];
        rest == ".git" || rest.starts_with(".git/")
    })
}

impl Ignores {
    pub fn holds_rules(path: &str) -> bool {
        folder_of(path, GITIGNORE).is_some() || folder_of(path, EXCLUDE).is_some()
    }

    /// Learns of a checkout from any path in its `.git`.
    pub fn see(&mut self, path: &str) {
        if let Some(folder) = checkout_of(path) {
            self.folder(folder).is_checkout = true;
            self.has_checkout = true;
        }
    }

    pub fn add_rules(&mut self, path: &str, text: &str) {
        let rules = Rules {
            text: text.to_owned(),
            compiled: OnceCell::new(),
        };
        if let Some(folder) = folder_of(path, EXCLUDE) {
            self.folder(folder).exclude = rules;
        } else if let Some(folder) = folder_of(path, GITIGNORE) {
            self.folder(folder).gitignore = rules;
        }
    }

    fn folder(&mut self, path: &str) -> &mut Folder {
        self.folders.entry(path.to_owned()).or_default()
    }

    pub fn has_checkout(&self) -> bool {
        self.has_checkout
    }

    /// Judges one entry of a folder that is not itself skipped. A folder's path ends in `/`.
    pub fn judge(&self, entry: &str) -> Option<SkipReason> {
        if !self.has_checkout {
            return None;
        }
        let path = entry.trim_end_matches('/');
        if folder_of(path, ".git").is_some() {
            return Some(SkipReason::Git);
        }
        let is_folder = path.len() < entry.len();
        let mut verdict = None;
        for name in folders_above(path).rev() {
            let Some(folder) = self.folders.get(name) else {
                continue;
            };
            let rest = &path[name.len()..];
            verdict = verdict.or_else(|| folder.gitignore.verdict(rest, is_folder));
            if folder.is_checkout {
                let ignored = verdict.or_else(|| folder.exclude.verdict(rest, is_folder))?;
                return ignored.then_some(SkipReason::Ignored);
            }
        }
        None
    }

    /// A judge of whole paths, which names the outermost part that is skipped. It is quickest on
    /// sorted paths.
    pub fn path_judge(&self) -> impl FnMut(&str) -> Option<Skipped> {
        let mut cleared = String::new();
        let mut last: Option<Skipped> = None;
        move |path| {
            if !self.has_checkout {
                return None;
            }
            let covers = |last: &Skipped| last.path.ends_with('/') && path.starts_with(&last.path);
            if last.as_ref().is_some_and(covers) {
                return last.clone();
            }
            let mut judge = |entry: &str| {
                if entry.ends_with('/') && cleared.starts_with(entry) {
                    return None;
                }
                let reason = self.judge(entry);
                if reason.is_none() && entry.ends_with('/') {
                    entry.clone_into(&mut cleared);
                }
                reason.map(|reason| Skipped {
                    path: entry.to_owned(),
                    reason,
                })
            };
            last = (folders_above(path).skip(1).chain([path])).find_map(&mut judge);
            last.clone()
        }
    }
}
