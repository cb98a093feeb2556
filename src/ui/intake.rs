//! Turns what is picked, dropped or pasted into named files.

use futures_util::future::join_all;
use js_sys::{Array, Promise};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, ClipboardEvent, DataTransfer, File, FileList, FileSystemDirectoryEntry, FileSystemEntry,
    FileSystemFileEntry,
};

use super::browser;
use crate::page::{FileHandle, Intake};

fn each(files: &FileList) -> impl Iterator<Item = File> {
    (0..files.length()).filter_map(|index| files.get(index))
}

fn handle(file: impl JsCast) -> FileHandle {
    FileHandle::new(file.unchecked_into::<Blob>())
}

pub fn picked_files(files: &FileList) -> Intake {
    Intake::Files(
        each(files)
            .map(|file| (file.name(), handle(file)))
            .collect(),
    )
}

/// A picked folder's paths all start with its own name.
pub async fn picked_folder(files: FileList) -> Intake {
    let mut pace = browser::Pace::start();
    let (mut name, mut named, key) = (
        String::new(),
        Vec::new(),
        JsValue::from("webkitRelativePath"),
    );
    for file in each(&files) {
        let path = js_sys::Reflect::get(&file, &key)
            .ok()
            .and_then(|path| path.as_string())
            .unwrap_or_default();
        let inner = path.split_once('/').map(|(folder, inner)| {
            folder.clone_into(&mut name);
            inner.to_owned()
        });
        named.push((inner.unwrap_or_else(|| file.name()), handle(file)));
        pace.breathe().await;
    }
    Intake::Folder(name, named)
}

/// `None` leaves the paste to the text field that it was meant for.
pub fn pasted(event: &ClipboardEvent) -> Option<Intake> {
    let data = event.clipboard_data()?;
    if let Some(files) = data.files().filter(|files| files.length() > 0) {
        return Some(picked_files(&files));
    }
    let text = text_of(&data)?;
    let is_for_a_field = browser::target_within(event, ".note-box").is_some()
        || (browser::target_within(event, "input").is_some() && !text.trim().contains('\n'));
    (!is_for_a_field).then_some(Intake::Paste(text))
}

/// OpenGrok's markup has the path and the exact hits, which its text lacks.
fn text_of(data: &DataTransfer) -> Option<String> {
    let markup = data.get_data("text/html").ok().filter(|html| {
        html.contains("/xref/") && html.contains("class=\"l\"") && html.contains("class=\"s\"")
    });
    markup
        .or_else(|| data.get_data("text/plain").ok())
        .filter(|text| !text.is_empty())
}

/// The entries must be taken while the event lasts; only their contents can wait.
pub fn dropped(
    data: &DataTransfer,
) -> impl Future<Output = Result<Option<Intake>, String>> + use<> {
    let items = data.items();
    let entries: Vec<_> = (0..items.length())
        .filter_map(|index| items.get(index)?.webkit_get_as_entry().ok()?)
        .collect();
    let files = data.files().filter(|files| files.length() > 0);
    let plain = files
        .map(|files| picked_files(&files))
        .or_else(|| text_of(data).map(Intake::Paste));
    async move {
        if !entries.iter().any(FileSystemEntry::is_directory) {
            return Ok(plain);
        }
        let names: Vec<_> = entries.iter().map(FileSystemEntry::name).collect();
        let root = if let [only] = &entries[..] {
            only.full_path()
        } else {
            String::new()
        };
        let files = files_under(entries, root.len() + 1).await;
        let files = files.map_err(|error| {
            format!(
                "The folder could not be listed: {}",
                browser::reason(&error)
            )
        })?;
        Ok(Some(Intake::Folder(names.join(", "), files)))
    }
}

async fn files_under(
    mut pending: Vec<FileSystemEntry>,
    root_length: usize,
) -> Result<Vec<(String, FileHandle)>, JsValue> {
    const IN_FLIGHT: usize = 64;
    let mut files = Vec::new();
    while !pending.is_empty() {
        let batch = pending.split_off(pending.len().saturating_sub(IN_FLIGHT));
        let (folders, leaves): (Vec<_>, Vec<_>) =
            batch.into_iter().partition(FileSystemEntry::is_directory);
        let contents = join_all(leaves.iter().map(|leaf| {
            let leaf: &FileSystemFileEntry = leaf.unchecked_ref();
            JsFuture::from(Promise::new(&mut |resolve, reject| {
                leaf.file_with_callback_and_callback(&resolve, &reject)
            }))
        }));
        for (leaf, file) in leaves.iter().zip(contents.await) {
            // What is no blob fails to be read in the worker, which then lists it as skipped.
            files.push((
                leaf.full_path()[root_length..].to_owned(),
                handle(file.unwrap_or(JsValue::NULL)),
            ));
        }
        for children in join_all(
            folders
                .iter()
                .map(|folder| children_of(folder.unchecked_ref())),
        )
        .await
        {
            pending.extend(children?);
        }
    }
    Ok(files)
}

/// A reader gives a hundred entries a call.
async fn children_of(folder: &FileSystemDirectoryEntry) -> Result<Vec<FileSystemEntry>, JsValue> {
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
        children.extend(batch.iter().map(JsCast::unchecked_into));
    }
}
