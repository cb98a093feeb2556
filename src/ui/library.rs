//! Hands files to the worker under unique keys, and remembers them, so that a new worker can be
//! given the same.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use web_sys::Blob;

use super::action::Intake;
use super::bridge::Bridge;
use super::browser::Pace;
use crate::protocol::{Origin, Request, Workspace, counted, unused_key};
use crate::syntax::Language;

pub const PASTE: &str = "paste";

type Messages = Rc<[(Request, Vec<Blob>)]>;

pub struct Library {
    bridge: Bridge,
    /// By the key of a listing or the name of a tree.
    inputs: BTreeMap<String, Messages>,
    /// Counts the folders sent. One that is still being sent stops when another begins.
    folders: Rc<Cell<u32>>,
}

impl Library {
    pub fn new(bridge: Bridge) -> Self {
        Self {
            bridge,
            inputs: BTreeMap::new(),
            folders: Rc::default(),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.inputs.contains_key(key)
    }

    pub fn open(&mut self, intake: Intake, workspace: &Workspace) {
        match intake {
            Intake::Paste(text) => {
                let key = free_key(PASTE, workspace, &[]);
                self.open_file(
                    key,
                    gloo::file::Blob::new(text.as_str()).into(),
                    Origin::Paste,
                );
            }
            Intake::Folder(name, files) => self.open_folder(name, files),
            Intake::Files(files) => {
                let (sources, others): (Vec<_>, Vec<_>) = files
                    .into_iter()
                    .partition(|(name, _)| Language::of_path(Some(name)) != Language::Text);
                let mut keys = Vec::new();
                for (name, file) in others {
                    let key = free_key(&name, workspace, &keys);
                    keys.push(key.clone());
                    self.open_file(key, file, Origin::File);
                }
                match &sources[..] {
                    [] => {}
                    [(name, _)] => self.open_folder(name.clone(), sources),
                    _ => self.open_folder(counted(sources.len(), "source file"), sources),
                }
            }
        }
    }

    pub fn open_file(&mut self, key: String, file: Blob, origin: Origin) {
        self.send(
            key.clone(),
            [(Request::Open { key, origin }, vec![file])].into(),
        );
    }

    pub fn open_shared(&mut self, key: String, payload: String) {
        self.send(
            key.clone(),
            [(Request::OpenShared { key, payload }, Vec::new())].into(),
        );
    }

    fn open_folder(&mut self, name: String, files: Vec<(String, Blob)>) {
        /// Posting a file makes the browser look at the disk, so a message must have few.
        const BATCH: usize = 50;
        let count = files.len().div_ceil(BATCH).max(1);
        let mut files = files.into_iter();
        let message = |index| {
            let (paths, blobs) = files.by_ref().take(BATCH).unzip();
            (
                Request::OpenFolder {
                    name: name.clone(),
                    paths,
                    is_first: index == 0,
                    is_last: index + 1 == count,
                },
                blobs,
            )
        };
        let messages = (0..count).map(message).collect();
        self.send(name, messages);
    }

    fn send(&mut self, key: String, messages: Messages) {
        self.inputs.insert(key, messages.clone());
        let (bridge, folders) = (self.bridge.clone(), self.folders.clone());
        let own = folders.get() + u32::from(matches!(messages[0].0, Request::OpenFolder { .. }));
        folders.set(own);
        // The first goes at once, so that whatever the user does next comes after it.
        bridge.send(&messages[0].0, &messages[0].1);
        wasm_bindgen_futures::spawn_local(async move {
            let mut pace = Pace::start();
            for (request, files) in &messages[1..] {
                pace.breathe().await;
                if folders.get() != own {
                    break;
                }
                bridge.send(request, files);
            }
        });
    }

    pub fn forget(&mut self, key: &str) {
        self.inputs.remove(key);
    }

    /// Opens again what had finished opening. What had not may be what stopped the worker.
    pub fn reopen(&mut self, workspace: &Workspace) {
        let listings = workspace
            .listings
            .iter()
            .filter(|listing| listing.is_complete)
            .map(|listing| &listing.key);
        let mut inputs = std::mem::take(&mut self.inputs);
        self.folders.set(self.folders.get() + 1);
        for key in listings.chain(workspace.tree.as_ref().map(|tree| &tree.name)) {
            match inputs.remove(key).as_deref() {
                Some([(Request::Open { origin, .. }, files)]) => {
                    let origin = if matches!(origin, Origin::Paste | Origin::PasteAgain) {
                        Origin::PasteAgain
                    } else {
                        Origin::Bundled
                    };
                    self.open_file(key.clone(), files[0].clone(), origin);
                }
                Some(messages) => self.send(key.clone(), messages.into()),
                None => {}
            }
        }
    }
}

/// A kept listing's key stays its own while it is closed.
fn free_key(name: &str, workspace: &Workspace, taken: &[String]) -> String {
    let is_kept = |key: &str| {
        name == PASTE
            && workspace
                .stored
                .iter()
                .any(|stored| stored.is_kept && stored.key == key)
    };
    unused_key(name, |key| {
        workspace.listing(key).is_some() || is_kept(key) || taken.iter().any(|other| other == key)
    })
}
