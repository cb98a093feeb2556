//! Hands files to the worker under unique keys, and remembers them, so that a new worker can be
//! given the same.

use std::collections::BTreeMap;
use std::rc::Rc;

use web_sys::Blob;

use super::action::Intake;
use super::bridge::Bridge;
use super::browser::Pace;
use crate::protocol::{Origin, Request, Workspace, counted};
use crate::syntax::Language;

type Messages = Rc<[(Request, Vec<Blob>)]>;

pub struct Library {
    bridge: Bridge,
    /// By the key of a listing or the name of a tree.
    inputs: BTreeMap<String, Messages>,
}

impl Library {
    pub fn new(bridge: Bridge) -> Self {
        Self {
            bridge,
            inputs: BTreeMap::new(),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.inputs.contains_key(key)
    }

    pub fn open(&mut self, intake: Intake, workspace: &Workspace) {
        match intake {
            Intake::Paste(text) => {
                let key = unused_key("paste", workspace, &[]);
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
                    let key = unused_key(&name, workspace, &keys);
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
        let bridge = self.bridge.clone();
        // The first goes at once, so that whatever the user does next comes after it.
        bridge.send(&messages[0].0, &messages[0].1);
        wasm_bindgen_futures::spawn_local(async move {
            let mut pace = Pace::start();
            for (request, files) in &messages[1..] {
                pace.breathe().await;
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
        for key in listings.chain(workspace.tree.as_ref().map(|tree| &tree.name)) {
            match inputs.remove(key).as_deref() {
                Some([(Request::Open { origin, .. }, files)]) => {
                    let origin = if *origin == Origin::Paste {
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

fn unused_key(name: &str, workspace: &Workspace, taken: &[String]) -> String {
    let key = |number| {
        if number == 1 {
            name.to_owned()
        } else {
            format!("{name} ({number})")
        }
    };
    (1..)
        .map(key)
        .find(|key| workspace.listing(key).is_none() && !taken.contains(key))
        .unwrap_or_default()
}
