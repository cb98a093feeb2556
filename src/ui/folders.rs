//! Lists a folder, in each of the three ways that browsers have.
//!
//! | Way | Leaves out, besides symbolic links |
//! |---|---|
//! | A drop's entries | Nothing, but Chromium refuses them to a page that is opened from a disk |
//! | A directory handle | Names that Windows forbids, such as `aux.c`, on any system. Only Chromium has handles |
//! | The file input | In Chromium, a folder that a link leads to, if the link comes first |
//!
//! Safari leaves out hidden files too.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use gloo::utils::window;
use js_sys::{Array, IteratorNext, Promise, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, FileList, FileSystemDirectoryEntry, FileSystemDirectoryHandle, FileSystemEntry,
    FileSystemFileEntry, FileSystemFileHandle, FileSystemHandle, FileSystemHandleKind,
};

use super::browser::{self, Pace};
use crate::page::{FileHandle, Folder, Parcel};
use crate::protocol::Request;
use crate::tree::{BlindSpot, FolderFacts, FolderLoader};

const IN_FLIGHT: usize = 64;

/// Hears how many files have been found.
pub type OnProgress<'a> = &'a dyn Fn(usize);

type Files = Vec<(String, FileHandle)>;

pub fn file_handle(file: impl JsCast) -> FileHandle {
    FileHandle::new(file.unchecked_into::<Blob>())
}

fn text_property(of: &JsValue, name: &JsValue) -> String {
    let value = Reflect::get(of, name).ok();
    value
        .and_then(|value| value.as_string())
        .unwrap_or_default()
}

/// Nothing but its maker's name shows what a browser hides.
fn is_made_by(maker: &str) -> bool {
    text_property(&window().navigator(), &"vendor".into()).starts_with(maker)
}

fn folder(
    name: String,
    files: Files,
    blind_spot: Option<BlindSpot>,
    handle: Option<FileHandle>,
) -> Folder {
    let is_hidden = |(path, _): &(String, _)| path.starts_with('.') || path.contains("/.");
    let lacks_hidden = is_made_by("Apple") && !files.iter().any(is_hidden);
    Folder {
        facts: FolderFacts {
            changed: None,
            name: Some(name.clone()),
            blind_spot: lacks_hidden
                .then_some(BlindSpot::HiddenFiles)
                .or(blind_spot),
        },
        name,
        files,
        can_be_remembered: handle
            .as_ref()
            .is_some_and(|it| it.get::<FileSystemHandle>().is_some()),
        handle,
    }
}

/// The paths of a folder that is picked in a file input all start with its own name.
pub async fn of_input(files: FileList, on_progress: OnProgress<'_>) -> Folder {
    let (mut name, mut named) = (String::new(), Vec::new());
    let (mut pace, key) = (Pace::start(), JsValue::from("webkitRelativePath"));
    for file in (0..files.length()).filter_map(|index| files.get(index)) {
        let inner = text_property(&file, &key)
            .split_once('/')
            .map(|(folder, inner)| {
                folder.clone_into(&mut name);
                inner.to_owned()
            });
        named.push((inner.unwrap_or_else(|| file.name()), file_handle(file)));
        on_progress(named.len());
        pace.breathe().await;
    }
    folder(
        name,
        named,
        is_made_by("Google").then_some(BlindSpot::LinkedFolders),
        None,
    )
}

pub async fn of_handle(
    handle: FileSystemHandle,
    on_progress: OnProgress<'_>,
) -> Result<Folder, String> {
    let files = files_under(Node::Handle(handle.clone()), on_progress).await?;
    Ok(folder(
        handle.name(),
        files,
        Some(BlindSpot::OddNames),
        Some(FileHandle::new(handle)),
    ))
}

/// Falls back on the promised `handle`, if the entry cannot be listed.
pub async fn of_entry(
    entry: FileSystemEntry,
    handle: Option<JsFuture>,
    on_progress: OnProgress<'_>,
) -> Result<Folder, String> {
    match (
        files_under(Node::Entry(entry.clone()), on_progress).await,
        handle,
    ) {
        (Ok(files), _) => Ok(folder(
            entry.name(),
            files,
            None,
            Some(FileHandle::new(entry)),
        )),
        (Err(problem), None) => Err(problem),
        (Err(problem), Some(handle)) => match handle.await {
            Ok(handle) if handle.is_object() => {
                of_handle(handle.unchecked_into(), on_progress).await
            }
            _ => Err(problem),
        },
    }
}

/// Lists a folder again, through the [`Folder::handle`] that it had.
pub async fn again(handle: &FileHandle, on_progress: OnProgress<'_>) -> Result<Folder, String> {
    match (
        handle.get::<FileSystemHandle>(),
        handle.get::<FileSystemEntry>(),
    ) {
        (Some(handle), _) => of_handle(handle.clone(), on_progress).await,
        (_, Some(entry)) => of_entry(entry.clone(), None, on_progress).await,
        _ => Err("The folder must be picked again.".to_owned()),
    }
}

/// The paths, sorted, of the files that have come, gone, or another size or time than in an earlier listing.
pub async fn changed_since(earlier: &Parcel, now: &Folder) -> Vec<String> {
    let stamp = |file: &FileHandle| {
        let file = file.get::<Blob>()?.dyn_ref::<web_sys::File>()?;
        Some((file.size(), file.last_modified()))
    };
    let mut before = BTreeMap::new();
    for (request, files) in earlier.iter() {
        if let Request::OpenFolder { paths, .. } = request {
            before.extend(paths.iter().zip(files));
        }
    }
    let (mut changed, mut pace) = (BTreeSet::new(), Pace::start());
    for (path, file) in &now.files {
        if before.remove(path).map(stamp) != Some(stamp(file)) {
            changed.insert(path);
        }
        pace.breathe().await;
    }
    changed.extend(before.into_keys());
    changed.into_iter().cloned().collect()
}

/// Fails only if `root` itself cannot be listed.
async fn files_under(root: Node, on_progress: OnProgress<'_>) -> Result<Files, String> {
    let mut pending = root.children("").await.map_err(|error| {
        let (name, reason) = (root.name(), browser::reason(&error));
        format!("{name} could not be listed, so open an archive of it. The browser says: {reason}")
    })?;
    let (mut files, mut visits, mut pace) = (Vec::new(), FuturesUnordered::new(), Pace::start());
    loop {
        let first = pending.len().saturating_sub(IN_FLIGHT - visits.len());
        visits.extend(pending.drain(first..).map(|(path, node)| node.visit(path)));
        match visits.next().await {
            Some(Visited::File(path, file)) => files.push((path, file_handle(file))),
            Some(Visited::Folder(children)) => pending.extend(children),
            None => return Ok(files),
        }
        on_progress(files.len());
        pace.breathe().await;
    }
}

enum Node {
    Entry(FileSystemEntry),
    Handle(FileSystemHandle),
}

enum Visited {
    /// Null stands for what could not be had, which the worker then lists as skipped.
    File(String, JsValue),
    Folder(Vec<(String, Node)>),
}

impl Node {
    fn name(&self) -> String {
        match self {
            Self::Entry(entry) => entry.name(),
            Self::Handle(handle) => handle.name(),
        }
    }

    fn is_folder(&self) -> bool {
        match self {
            Self::Entry(entry) => entry.is_directory(),
            Self::Handle(handle) => handle.kind() == FileSystemHandleKind::Directory,
        }
    }

    async fn visit(self, path: String) -> Visited {
        // Chromium gives no name for one that is not UTF-8, and would then take the folder above for it.
        if self.name().is_empty() {
            return Visited::File(path, JsValue::NULL);
        }
        if !self.is_folder() {
            return Visited::File(
                path,
                JsFuture::from(self.file()).await.unwrap_or(JsValue::NULL),
            );
        }
        match self.children(&path).await {
            Ok(children) => Visited::Folder(children),
            Err(_) => Visited::File(path, JsValue::NULL),
        }
    }

    fn file(&self) -> Promise {
        match self {
            Self::Entry(entry) => Promise::new(&mut |resolve, reject| {
                (entry.unchecked_ref::<FileSystemFileEntry>())
                    .file_with_callback_and_callback(&resolve, &reject)
            }),
            Self::Handle(handle) => handle.unchecked_ref::<FileSystemFileHandle>().get_file(),
        }
    }

    /// Each with its path, which for a folder ends in `/`.
    async fn children(&self, path: &str) -> Result<Vec<(String, Self)>, JsValue> {
        let children = match self {
            _ if FolderLoader::passes_over(path) => Vec::new(),
            Self::Entry(entry) => entries_in(entry.unchecked_ref()).await?,
            Self::Handle(handle) => handles_in(handle.unchecked_ref()).await?,
        };
        let mut nameless = 0;
        let with_path = |child: Self| {
            let mut name = child.name();
            if name.is_empty() {
                nameless += 1;
                name = format!("(name {nameless} that is not UTF-8)");
            }
            (
                [path, &name, if child.is_folder() { "/" } else { "" }].concat(),
                child,
            )
        };
        Ok(children.into_iter().map(with_path).collect())
    }
}

/// A reader gives a hundred entries a call.
async fn entries_in(folder: &FileSystemDirectoryEntry) -> Result<Vec<Node>, JsValue> {
    let (reader, mut children) = (folder.create_reader(), Vec::new());
    loop {
        let read = Promise::new(&mut |resolve, reject| {
            if let Err(error) = reader.read_entries_with_callback_and_callback(&resolve, &reject) {
                let _ = reject.call1(&JsValue::NULL, &error);
            }
        });
        let batch: Array = JsFuture::from(read).await?.unchecked_into();
        if batch.length() == 0 {
            return Ok(children);
        }
        children.extend(
            batch
                .iter()
                .map(|entry| Node::Entry(entry.unchecked_into())),
        );
    }
}

async fn handles_in(folder: &FileSystemDirectoryHandle) -> Result<Vec<Node>, JsValue> {
    let (handles, mut children) = (folder.values(), Vec::new());
    loop {
        let next: IteratorNext = JsFuture::from(handles.next()?).await?.unchecked_into();
        if next.done() {
            return Ok(children);
        }
        children.push(Node::Handle(next.value().unchecked_into()));
    }
}
