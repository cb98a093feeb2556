//! Which paths git ignores: those that a rule matches, unless it tracks them.
//!
//! As for ripgrep, `.gitignore` counts only at or below a folder that holds `.git`, and a nested
//! checkout starts afresh. Only rules within the tree count, since a browser can see no others.

use std::cell::OnceCell;

use foldhash::HashMap;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::git_index::Tracked;
use super::intake::decode;
use super::names::{checkout_of, folders_above};
use super::revision::linked_git_folder;
use crate::tree::catalog::{Caveat, SkipReason, Skipped};

pub(super) const GITIGNORE: &str = ".gitignore";
pub(super) const EXCLUDE: &str = ".git/info/exclude";

/// Folders are named with their final slash, and the root by the empty string. All that bears on a path must be
/// added before it is judged.
#[derive(Default)]
pub(super) struct Ignores {
    folders: HashMap<String, Folder>,
    /// By the folder that the index lies in. `None` if it cannot be read.
    indexes: HashMap<String, Option<Tracked>>,
    has_checkout: bool,
}

#[derive(Default)]
struct Folder {
    is_checkout: bool,
    /// Where the index lies, if `.git` is a file. It is empty if that is outside the tree.
    linked_to: Option<String>,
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
    fn verdict(
        &self,
        path: &str,
        is_folder: bool,
        drops_catch_all: impl FnOnce() -> bool,
    ) -> Option<bool> {
        if self.text.is_empty() {
            return None;
        }
        let compiled = self.compiled.get_or_init(|| {
            let (mut builder, drops_catch_all) = (GitignoreBuilder::new("."), drops_catch_all());
            for line in self
                .text
                .lines()
                .filter(|line| !(drops_catch_all && is_catch_all(line)))
            {
                // Git too passes over a malformed pattern.
                builder.add_line(None, line).ok();
            }
            builder.build().unwrap_or_else(|_| Gitignore::empty())
        });
        let found = compiled.matched(path, is_folder);
        (!found.is_none()).then(|| found.is_ignore())
    }
}

fn is_catch_all(rule: &str) -> bool {
    matches!(rule.trim_end(), "*" | "/*" | "**" | "/**")
}

fn is_packaging(path: &str) -> bool {
    let top = path
        .trim_start_matches('/')
        .split('/')
        .next()
        .unwrap_or_default();
    top.starts_with('.') || top.trim_end() == "debian"
}

/// The folder that holds `path`, if `path` ends with the components of `name`.
fn folder_of<'a>(path: &'a str, name: &str) -> Option<&'a str> {
    path.strip_suffix(name)
        .filter(|folder| folder.is_empty() || folder.ends_with('/'))
}

/// Whether a file of this name, in a git folder, is an index or the shared part of one.
pub(super) fn is_index_name(name: &str) -> bool {
    name == "index" || name.starts_with("sharedindex.")
}

/// The git folder of a checkout or a submodule, if `path` is its index.
fn folder_of_index(path: &str) -> Option<&str> {
    let folder = folders_above(path).next_back()?;
    let within = folder[checkout_of(path)?.len()..].strip_prefix(".git/")?;
    let is_git_folder =
        within.is_empty() || (within.starts_with("modules/") && !within.contains("/refs/"));
    (is_git_folder && is_index_name(&path[folder.len()..])).then_some(folder)
}

/// The folder that a relative `link` leads to, if that is within the tree.
fn follow(from: &str, link: &str) -> Option<String> {
    let mut parts: Vec<_> = from.split_terminator('/').collect();
    for part in link.split('/') {
        match part {
            "" => return None,
            "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/") + "/")
}

impl Ignores {
    /// Whether [`Self::add`] has a use for a file.
    pub fn wants(path: &str) -> bool {
        [GITIGNORE, EXCLUDE, ".git"]
            .iter()
            .any(|name| folder_of(path, name).is_some())
            || Self::is_index(path)
    }

    pub fn is_index(path: &str) -> bool {
        path.contains("index") && folder_of_index(path).is_some()
    }

    /// Learns of a checkout from any path in its `.git`.
    pub fn see(&mut self, path: &str) {
        if let Some(folder) = checkout_of(path) {
            self.folder(folder).is_checkout = true;
            self.has_checkout = true;
        }
    }

    pub fn add(&mut self, path: &str, bytes: &[u8]) {
        if let Some(folder) = folder_of_index(path) {
            let tracked =
                (self.indexes.entry(folder.to_owned())).or_insert_with(|| Some(Tracked::default()));
            tracked.take_if(|tracked| !tracked.add(bytes));
            return;
        }
        let rules = Rules {
            text: decode(bytes)
                .map(|it| it.text.into_owned())
                .unwrap_or_default(),
            compiled: OnceCell::new(),
        };
        if let Some(folder) = folder_of(path, EXCLUDE) {
            self.folder(folder).exclude = rules;
        } else if let Some(folder) = folder_of(path, GITIGNORE) {
            self.folder(folder).gitignore = rules;
        } else if let Some(folder) = folder_of(path, ".git") {
            let target = linked_git_folder(&rules.text).and_then(|link| follow(folder, link));
            self.folder(folder).linked_to = Some(target.unwrap_or_default());
        }
    }

    fn folder(&mut self, path: &str) -> &mut Folder {
        self.folders.entry(path.to_owned()).or_default()
    }

    pub fn has_checkout(&self) -> bool {
        self.has_checkout
    }

    /// The nearest checkout above a path.
    fn checkout_above<'a>(&self, path: &'a str) -> Option<&'a str> {
        let is_checkout = |name: &&str| {
            self.folders
                .get(*name)
                .is_some_and(|folder| folder.is_checkout)
        };
        folders_above(path).rev().find(is_checkout)
    }

    /// `None` if the checkout has no index, and `Some(None)` if it has one that cannot be had or read.
    fn index_of(&self, checkout: &str) -> Option<Option<&Tracked>> {
        match &self.folders[checkout].linked_to {
            Some(folder) => Some(self.indexes.get(folder).and_then(Option::as_ref)),
            None => self
                .indexes
                .get(&format!("{checkout}.git/"))
                .map(Option::as_ref),
        }
    }

    /// Whether a checkout's own rules and index would leave nothing of it but dot files and `debian/`. Debian keeps
    /// only the packaging in git, and the source beside it is what anyone would search.
    fn ignores_its_source(&self, checkout: &str) -> bool {
        let rules = &self.folders[checkout].gitignore.text;
        let later_rules = rules.lines().rev().take_while(|rule| !is_catch_all(rule));
        rules.lines().any(is_catch_all)
            && later_rules
                .filter_map(|rule| rule.strip_prefix('!'))
                .all(is_packaging)
            && (self.index_of(checkout).flatten())
                .is_none_or(|tracked| tracked.paths().all(is_packaging))
    }

    /// Whether the rules ignore this very entry, whatever they say of the folders above it.
    fn is_matched(&self, checkout: &str, entry: &str) -> bool {
        let path = entry.trim_end_matches('/');
        let is_folder = path.len() < entry.len();
        let verdict = |name: &str| {
            let drops_catch_all = || name == checkout && self.ignores_its_source(checkout);
            (self.folders.get(name)?.gitignore).verdict(
                &path[name.len()..],
                is_folder,
                drops_catch_all,
            )
        };
        let mut folders = folders_above(path)
            .rev()
            .take_while(|name| name.len() >= checkout.len());
        let excluded = || {
            (self.folders[checkout].exclude).verdict(&path[checkout.len()..], is_folder, || false)
        };
        folders.find_map(verdict).or_else(excluded) == Some(true)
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
        let checkout = self.checkout_above(path)?;
        let tracked = self.index_of(checkout).flatten();
        let is_tracked = |path: &str| {
            tracked.is_some_and(|it| it.has(path[checkout.len()..].trim_end_matches('/')))
        };
        // An ignored folder is entered for its tracked files, and the rest of it stays ignored.
        let entered = folders_above(path)
            .filter(|folder| folder.len() > checkout.len() && is_tracked(folder));
        let is_ignored = !is_tracked(path)
            && entered
                .chain([entry])
                .any(|entry| self.is_matched(checkout, entry));
        is_ignored.then_some(SkipReason::Ignored)
    }

    /// Each file that an index says is on disk.
    pub fn expected_files(&self) -> impl Iterator<Item = String> {
        let checkouts = self.folders.iter().filter(|(_, folder)| folder.is_checkout);
        let indexes = checkouts.filter_map(|(name, _)| Some((name, self.index_of(name)??)));
        indexes.flat_map(|(name, tracked)| {
            tracked
                .expected_files()
                .map(move |path| [name, path].concat())
        })
    }

    /// Says where the tree is not what git would search.
    pub fn caveats(&self, skipped: &[Skipped]) -> impl Iterator<Item = Caveat> {
        let ignored = skipped.iter().filter(|it| it.reason == SkipReason::Ignored);
        let lacks_index = ignored
            .filter_map(|it| self.checkout_above(it.path.trim_end_matches('/')))
            .any(|checkout| matches!(self.index_of(checkout), Some(None)));
        let is_skipped = |folder: &str| {
            skipped
                .iter()
                .any(|it| it.path.ends_with('/') && folder.starts_with(&it.path))
        };
        let drops_catch_all = (self.folders.iter()).any(|(name, folder)| {
            folder.is_checkout && self.ignores_its_source(name) && !is_skipped(name)
        });
        let caveats = [
            (
                lacks_index,
                "may lack tracked files",
                "Git's index is outside the tree or cannot be read, so ignored files are skipped even if tracked.",
            ),
            (
                drops_catch_all,
                "one ignore rule unused",
                "A .gitignore rule that would ignore all of the source was passed over.",
            ),
        ];
        (caveats.into_iter().filter(|caveat| caveat.0))
            .map(|(_, label, sentence)| Caveat::new(label, sentence))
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
