//! Hands files to the worker under unique keys, and remembers them, so that a new worker can be
//! given the same.

use std::collections::BTreeMap;

use super::action::{FileHandle, Folder, Intake};
use super::effect::{Effect, Parcel};
use crate::hashing::short_hash;
use crate::protocol::{ListingKey, Origin, Request, Workspace};
use crate::view_state::View;

#[derive(Default)]
pub struct Library {
    /// A tree is here under its name, as a file is.
    parcels: BTreeMap<ListingKey, Parcel>,
    /// Each with whether the browser can store it.
    folder_handles: BTreeMap<String, (FileHandle, bool)>,
    /// The hash of each paste's text.
    pastes: BTreeMap<ListingKey, u32>,
}

impl Library {
    pub fn has(&self, key: &ListingKey) -> bool {
        self.parcels.contains_key(key)
    }

    pub fn hash_of_paste(&self, key: &ListingKey) -> Option<u32> {
        self.pastes.get(key).copied()
    }

    pub fn folder_handle(&self, name: &str) -> Option<&(FileHandle, bool)> {
        self.folder_handles.get(name)
    }

    pub fn parcel_of_tree(&self, name: &str) -> Option<&Parcel> {
        self.parcels.get(&ListingKey::file(name))
    }

    pub fn is_from_kept_copy(&self, name: &str) -> bool {
        self.parcel_of_tree(name)
            .is_some_and(|parcel| matches!(parcel[0].0, Request::OpenKeptTree(_)))
    }

    pub fn open(&mut self, intake: Intake, workspace: &Workspace, view: &View) -> Vec<Effect> {
        match intake {
            Intake::Paste(text) => {
                // A kept paste's key stays its own while it is closed.
                let is_kept = |key: &_| {
                    workspace
                        .stored
                        .iter()
                        .any(|it| it.is_kept && it.key == *key)
                };
                let is_free = |key: &_| workspace.listing(key).is_none() && !is_kept(key);
                // The view is for one text, and another must not inherit its filter and symbol.
                let hash = short_hash(text.as_bytes());
                let awaited =
                    (view.paste()).filter(|key| view.pasted == Some(hash) && is_free(key));
                let is_taken = |key: &_| !is_free(key) || view.lens.keys().any(|it| it == key);
                let key = awaited
                    .cloned()
                    .unwrap_or_else(|| ListingKey::Paste(1).unused(is_taken));
                self.pastes.insert(key.clone(), hash);
                vec![self.open_file(key, FileHandle::new(text), Origin::Paste)]
            }
            Intake::Folder(folder) => vec![self.open_folder(folder)],
            Intake::Kept(name, file) => {
                self.folder_handles.remove(&name);
                vec![self.send(
                    ListingKey::file(&name),
                    [(Request::OpenKeptTree(name), vec![file])].into(),
                )]
            }
            Intake::Files(files) => {
                let (mut keys, mut effects) = (Vec::new(), Vec::new());
                for (name, file) in files {
                    let key = ListingKey::file(&name)
                        .unused(|key| workspace.listing(key).is_some() || keys.contains(key));
                    keys.push(key.clone());
                    effects.push(self.open_file(key, file, Origin::File));
                }
                effects
            }
        }
    }

    pub fn open_file(&mut self, key: ListingKey, file: FileHandle, origin: Origin) -> Effect {
        self.send(
            key.clone(),
            [(Request::Open { key, origin }, vec![file])].into(),
        )
    }

    pub fn open_site_tree(&mut self, name: &str, file: FileHandle) -> Effect {
        let request = Request::OpenSiteTree(name.to_owned());
        self.send(ListingKey::file(name), [(request, vec![file])].into())
    }

    pub fn open_shared(&mut self, payload: String) -> Effect {
        self.send(
            ListingKey::SharedLink,
            [(Request::OpenShared(payload), Vec::new())].into(),
        )
    }

    fn open_folder(
        &mut self,
        Folder {
            name,
            files,
            mut facts,
            handle,
            can_be_remembered,
        }: Folder,
    ) -> Effect {
        /// Posting a file makes the browser look at the disk, so a message must have few.
        const BATCH: usize = 50;
        let count = files.len().div_ceil(BATCH).max(1);
        let mut files = files.into_iter();
        let message = |index| {
            let (paths, files) = files.by_ref().take(BATCH).unzip();
            let request = Request::OpenFolder {
                name: name.clone(),
                facts: std::mem::take(&mut facts),
                paths,
                is_first: index == 0,
                is_last: index + 1 == count,
            };
            (request, files)
        };
        let parcel = (0..count).map(message).collect();
        self.folder_handles.remove(&name);
        self.folder_handles
            .extend(handle.map(|handle| (name.clone(), (handle, can_be_remembered))));
        self.send(ListingKey::file(&name), parcel)
    }

    fn send(&mut self, key: ListingKey, parcel: Parcel) -> Effect {
        self.parcels.insert(key, parcel.clone());
        Effect::SendParcel(parcel)
    }

    pub fn forget(&mut self, key: &ListingKey) {
        self.parcels.remove(key);
    }

    /// Opens again what had finished opening. What had not may be what stopped the worker.
    pub fn reopen(&mut self, workspace: &Workspace) -> Vec<Effect> {
        let listings = workspace
            .listings
            .iter()
            .filter(|listing| listing.is_complete);
        let tree = workspace
            .tree
            .as_ref()
            .map(|tree| ListingKey::file(&tree.name));
        let mut parcels = std::mem::take(&mut self.parcels);
        let reopen = |key: ListingKey| {
            let parcel = parcels.remove(&key)?;
            Some(match &*parcel {
                [(Request::Open { origin, .. }, files)] => {
                    let origin = match origin {
                        Origin::Paste | Origin::PasteAgain => Origin::PasteAgain,
                        _ => Origin::Bundled,
                    };
                    self.open_file(key, files[0].clone(), origin)
                }
                _ => self.send(key, parcel),
            })
        };
        let keys = listings.map(|listing| listing.key.clone()).chain(tree);
        keys.filter_map(reopen).collect()
    }
}
