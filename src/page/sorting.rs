//! Sorts what is dropped or picked together into one tree and the files that open by themselves.
//!
//! Invariant: each file joins the tree, opens by itself, or is named in a notice.

use super::action::{Action, FileHandle, Folder, Intake};
use crate::document::Holding;
use crate::protocol::Notice;
use crate::syntax::Language;
use crate::tree::FolderFacts;
use crate::wording::counted;

fn is_named_as_source(name: &str) -> bool {
    Language::of_path(Some(name)) != Language::Text
}

/// Whether [`sort`] must know what the files hold. One that comes alone and is not named as source just opens.
pub fn needs_identifying(files: &[(String, FileHandle)], has_folders: bool) -> bool {
    has_folders || files.len() > 1 || files.iter().any(|(name, _)| is_named_as_source(name))
}

/// The tree comes first, so that a search which waits for it finds it.
pub fn sort(folders: Vec<Folder>, files: Vec<(String, FileHandle, Holding)>) -> Vec<Action> {
    let has_folders = !folders.is_empty();
    let has_tree = has_folders
        || (files.iter()).any(|(name, _, it)| *it == Holding::Other && is_named_as_source(name));
    let (mut members, mut archives, mut alone) = (Vec::new(), Vec::new(), Vec::new());
    for (name, file, holding) in files {
        let may_join = has_folders || (has_tree && is_named_as_source(&name));
        let place = match holding {
            Holding::Other | Holding::Blank if may_join => &mut members,
            Holding::Archive => &mut archives,
            _ => &mut alone,
        };
        place.push((name, file));
    }
    let (mut actions, mut tree_name) = (Vec::new(), String::new());
    if has_tree {
        let tree = joined(folders, members);
        tree_name.clone_from(&tree.name);
        actions.push(Intake::Folder(tree).into());
    } else if !archives.is_empty() {
        alone.insert(0, archives.remove(0));
        tree_name.clone_from(&alone[0].0);
    }
    if !alone.is_empty() {
        actions.push(Intake::Files(alone).into());
    }
    if !archives.is_empty() {
        let names: Vec<_> = archives.into_iter().map(|(name, _)| name).collect();
        let (names, verb) = (
            names.join(", "),
            if names.len() > 1 { "were" } else { "was" },
        );
        let problem = format!(
            "{names} {verb} not opened. Only one tree is open at a time, and that is {tree_name}. \
             To search them together, unpack them and drop the folders."
        );
        actions.push(Notice::Problem(problem).into());
    }
    actions
}

/// One folder is the tree. Of several things, each keeps its name in the paths.
fn joined(mut folders: Vec<Folder>, mut files: Vec<(String, FileHandle)>) -> Folder {
    if folders.len() == 1 && files.is_empty() {
        return folders.remove(0);
    }
    let names =
        (folders.iter().map(|folder| &*folder.name)).chain(files.iter().map(|(name, _)| &**name));
    let name = match files.len() {
        2.. if folders.is_empty() => counted(files.len(), "source file"),
        _ => Vec::from_iter(names).join(", "),
    };
    let facts = FolderFacts {
        changed: None,
        name: None,
        blind_spot: folders.iter().find_map(|folder| folder.facts.blind_spot),
    };
    for folder in folders {
        files.extend(
            (folder.files.into_iter())
                .map(|(path, file)| (format!("{}/{path}", folder.name), file)),
        );
    }
    Folder {
        name,
        files,
        facts,
        handle: None,
        can_be_remembered: false,
    }
}
