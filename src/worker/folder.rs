//! Reads a folder's files, many at a time, into a tree.

use std::rc::Rc;

use futures_util::StreamExt;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use super::blob::File;
use super::host::Host;
use crate::engine::Input;
use crate::tree::{FolderLoader, LoadError, Tree};

const READS_IN_FLIGHT: usize = 8;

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

async fn contents(file: &Blob) -> Option<Uint8Array> {
    let buffer = JsFuture::from(file.dyn_ref::<Blob>()?.array_buffer())
        .await
        .ok()?;
    Some(Uint8Array::new(&buffer))
}

/// Some files that are read together, and their bytes end to end.
struct Batch<'a> {
    indices: &'a [usize],
    bytes: Option<Uint8Array>,
}

/// Each read is several round trips to the browser's own process, so small files are joined into
/// one blob, which that process reads in one go.
async fn read_batch<'a>(indices: &'a [usize], files: &[Blob], sizes: &[u64]) -> Batch<'a> {
    let size: u64 = indices.iter().map(|&index| sizes[index]).sum();
    let parts: Array = indices.iter().map(|&index| &files[index]).collect();
    let bytes = match Blob::new_with_blob_sequence(&parts) {
        Ok(joined) if size <= FolderLoader::LARGE_FILE_BYTES => contents(&joined).await,
        _ => None,
    };
    Batch {
        indices,
        bytes: bytes.filter(|bytes| u64::from(bytes.length()) == size),
    }
}

/// A file that is too large to join any other stands alone.
fn batches<'a>(mut wanted: &'a [usize], sizes: &'a [u64]) -> impl Iterator<Item = &'a [usize]> {
    const MOST_FILES: usize = 128;
    std::iter::from_fn(move || {
        let mut total = 0;
        let fits = |&&index: &&usize| {
            total += sizes[index];
            total <= FolderLoader::LARGE_FILE_BYTES
        };
        let count = wanted
            .iter()
            .take(MOST_FILES)
            .take_while(fits)
            .count()
            .max(1);
        wanted.split_off(..count)
    })
}

/// `None` if it was cancelled.
async fn read(
    host: &Rc<Host>,
    job: u32,
    files: Vec<(String, Blob)>,
) -> Result<Option<Tree>, LoadError> {
    let (paths, files): (Vec<_>, Vec<_>) = files.into_iter().unzip();
    let sizes: Vec<_> = files.iter().map(size).collect();
    let mut loader = FolderLoader::new(paths.into_iter().zip(sizes.iter().copied()));
    for index in loader.ignore_files() {
        let bytes = contents(&files[index]).await.map(|bytes| bytes.to_vec());
        loader.add_ignore_file(index, &bytes.unwrap_or_default());
    }
    let wanted = loader.wanted()?;
    let reads = futures_util::stream::iter(batches(&wanted, &sizes))
        .map(|indices| read_batch(indices, &files, &sizes));
    let mut reads = std::pin::pin!(reads.buffer_unordered(READS_IN_FLIGHT));
    while let Some(Batch { indices, bytes }) = reads.next().await {
        let mut start = 0;
        for &index in indices {
            match &bytes {
                Some(bytes) => {
                    let end = start + sizes[index] as u32;
                    loader.add(index, bytes.subarray(start, end).to_vec())?;
                    start = end;
                }
                // One that cannot be read spoils its batch, so each is tried alone.
                None if files[index].is_instance_of::<Blob>() => {
                    loader.add_from(index, &mut File(files[index].clone()).reader())?
                }
                None => loader.add_unreadable(index),
            }
        }
        if !host.change(|engine| engine.folder_progress(job, loader.progress())) {
            return Ok(None);
        }
    }
    Ok(Some(loader.finish()))
}
