//! Reads a folder's files, many at a time, into a tree.

use std::rc::Rc;

use futures_util::StreamExt;
use js_sys::Uint8Array;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use super::blob::File;
use super::host::Host;
use crate::engine::Input;
use crate::tree::{FolderLoader, LoadError, Tree};

const READS_IN_FLIGHT: usize = 32;

/// A folder comes in several messages.
#[derive(Default)]
pub struct Arrivals {
    job: u32,
    files: Vec<(String, Blob)>,
}

impl Arrivals {
    pub fn begin(&mut self, host: &Rc<Host>, name: String) {
        *self = Self {
            job: host.change(|engine| engine.begin_folder(name)),
            files: Vec::new(),
        };
    }

    pub fn add(
        &mut self,
        host: &Rc<Host>,
        files: impl Iterator<Item = (String, Blob)>,
        is_last: bool,
    ) {
        self.files.extend(files);
        if is_last {
            let (host, Self { job, files }) = (host.clone(), std::mem::take(self));
            wasm_bindgen_futures::spawn_local(async move {
                if let Some(tree) = read(&host, job, files).await.transpose() {
                    host.change(|engine| {
                        engine.end_folder(job, tree.map_err(|error| error.to_string()))
                    });
                }
            });
        }
    }
}

/// The page sends null for a file that it could not get hold of.
fn size(file: &Blob) -> u64 {
    if file.is_instance_of::<Blob>() {
        file.size() as u64
    } else {
        0
    }
}

async fn bytes(file: &Blob) -> Option<Vec<u8>> {
    let buffer = JsFuture::from(file.dyn_ref::<Blob>()?.array_buffer())
        .await
        .ok()?;
    Some(Uint8Array::new(&buffer).to_vec())
}

/// `None` if it was cancelled.
async fn read(
    host: &Rc<Host>,
    job: u32,
    files: Vec<(String, Blob)>,
) -> Result<Option<Tree>, LoadError> {
    /// Progress is reported after this many files, since each report wakes the engine.
    const FILES_PER_REPORT: usize = 64;
    let (paths, files): (Vec<_>, Vec<_>) = files.into_iter().unzip();
    let sizes: Vec<_> = files.iter().map(size).collect();
    let mut loader = FolderLoader::new(paths.into_iter().zip(sizes.iter().copied()));
    for index in loader.ignore_files() {
        loader.add_ignore_file(index, &bytes(&files[index]).await.unwrap_or_default());
    }
    let is_large = |index: usize| sizes[index] > FolderLoader::LARGE_FILE_BYTES;
    let reads = futures_util::stream::iter(loader.wanted()?).map(async |index| {
        (
            index,
            if is_large(index) {
                None
            } else {
                bytes(&files[index]).await
            },
        )
    });
    let mut reads = std::pin::pin!(reads.buffer_unordered(READS_IN_FLIGHT).enumerate());
    while let Some((count, (index, bytes))) = reads.next().await {
        match bytes {
            Some(bytes) => loader.add(index, bytes)?,
            None if is_large(index) => {
                loader.add_from(index, &mut File(files[index].clone()).reader())?
            }
            None => loader.add_unreadable(index),
        }
        if count % FILES_PER_REPORT == 0
            && !host.change(|engine| engine.folder_progress(job, loader.progress()))
        {
            return Ok(None);
        }
    }
    Ok(Some(loader.finish()))
}
