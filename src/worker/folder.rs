//! Reads a folder's files into a tree.
//!
//! Each read is several round trips to the browser's own process, so small files are joined into
//! one blob, which that process reads in one go. The first reads start while the page is still
//! sending the rest of the folder.

use std::rc::Rc;

use futures_util::StreamExt;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use super::blob::File;
use super::host::Host;
use crate::document::Input;
use crate::engine::Event;
use crate::protocol::JobId;
use crate::tree::{FolderFacts, FolderLoader, LoadError, Tree};

const READS_IN_FLIGHT: usize = 8;
const FILES_IN_A_READ: usize = 128;
/// How much is read before it is known which files are ignored.
const EARLY_BYTES: u64 = 192 << 20;

/// A folder comes in several messages.
#[derive(Default)]
pub struct Arrivals {
    job: Option<JobId>,
    facts: FolderFacts,
    paths: Vec<String>,
    files: Files,
    early: Vec<Read>,
    early_bytes: u64,
}

#[derive(Default)]
struct Files {
    /// The page sends null for a file that it could not get hold of, and for a folder that it could not list.
    contents: Vec<Option<File>>,
    sizes: Vec<u64>,
}

/// Some files, and their bytes end to end.
struct Read {
    indices: Vec<usize>,
    bytes: Option<JsFuture>,
}

impl Files {
    fn size(&self, indices: &[usize]) -> u64 {
        indices.iter().map(|&index| self.sizes[index]).sum()
    }

    async fn read_whole(&self, index: usize) -> Option<Vec<u8>> {
        let buffer = match self.contents[index].as_ref()? {
            File::Blob(blob) => JsFuture::from(blob.array_buffer()).await.ok()?,
            File::Bytes(bytes) => return Some(bytes.to_vec()),
        };
        Some(Uint8Array::new(&buffer).to_vec())
    }

    /// A file that is too large to join any other stands alone, and is read in pieces later.
    fn reads<'a>(&'a self, mut indices: &'a [usize]) -> impl Iterator<Item = Read> {
        std::iter::from_fn(move || {
            let mut total = 0;
            let fits = |&&index: &&usize| {
                total += self.sizes[index];
                total <= FolderLoader::LARGE_FILE_BYTES
            };
            let count = indices
                .iter()
                .take(FILES_IN_A_READ)
                .take_while(fits)
                .count();
            let own = indices.split_off(..count.max(1))?;
            let parts: Option<Array> = own
                .iter()
                .map(|&index| self.contents[index].as_ref()?.blob())
                .collect();
            let joined = parts
                .filter(|_| count > 0)
                .and_then(|parts| Blob::new_with_blob_sequence(&parts).ok());
            Some(Read {
                indices: own.to_vec(),
                bytes: joined.map(|joined| joined.array_buffer().into()),
            })
        })
    }
}

impl Read {
    async fn finish(self) -> (Vec<usize>, Option<Uint8Array>) {
        let buffer = async { self.bytes?.await.ok() }.await;
        (self.indices, buffer.map(|buffer| Uint8Array::new(&buffer)))
    }
}

impl Arrivals {
    pub fn begin(&mut self, host: &Host, facts: FolderFacts) {
        *self = Self {
            job: host.folder.get(),
            facts,
            ..Self::default()
        };
    }

    pub fn add(
        &mut self,
        host: &Rc<Host>,
        files: impl Iterator<Item = (String, JsValue)>,
        is_last: bool,
    ) {
        let mut likely = Vec::new();
        for (path, sent) in files {
            let file = File::from_page(sent);
            let size = file.as_ref().map_or(0, File::size);
            if size <= FolderLoader::LARGE_FILE_BYTES
                && self.early_bytes + size <= EARLY_BYTES
                && !path.contains(".git/")
                && self.facts.changed.is_none()
            {
                self.early_bytes += size;
                likely.push(self.paths.len());
            }
            self.paths.push(path);
            self.files.contents.push(file);
            self.files.sizes.push(size);
        }
        self.early.extend(self.files.reads(&likely));
        if is_last {
            let (host, folder) = (host.clone(), std::mem::take(self));
            wasm_bindgen_futures::spawn_local(async move {
                let job = folder.job;
                if let Some((job, tree)) = job.zip(folder.load(&host).await.transpose()) {
                    let tree = tree.map(Box::new).map_err(|error| error.to_string());
                    host.resume(Event::FolderRead(job, tree));
                }
            });
        }
    }

    /// `None` if it was cancelled.
    async fn load(self, host: &Rc<Host>) -> Result<Option<Tree>, LoadError> {
        let Self {
            job,
            facts,
            paths,
            files,
            early,
            ..
        } = self;
        let changed = facts.changed.clone();
        let mut loader = FolderLoader::new(paths.iter().cloned().zip(files.sizes.iter().copied()));
        loader.learn(facts);
        for index in loader.ignore_files() {
            loader.add_ignore_file(index, &files.read_whole(index).await.unwrap_or_default());
        }
        let mut late = loader.wanted()?;
        if let Some(changed) = changed {
            // What the open tree has of an unchanged file is taken from there.
            for (count, index) in std::mem::take(&mut late).into_iter().enumerate() {
                let known = changed
                    .binary_search(&paths[index])
                    .is_err()
                    .then(|| host.file_of_tree(&paths[index]));
                match known.flatten() {
                    Some(bytes) => loader.add(index, bytes)?,
                    None => late.push(index),
                }
                if count % FILES_IN_A_READ == 0 && !report(host, job, &loader) {
                    return Ok(None);
                }
            }
        }
        let mut is_wanted = vec![false; files.sizes.len()];
        for &index in &late {
            is_wanted[index] = true;
        }
        let mut is_early = vec![false; files.sizes.len()];
        for &index in early.iter().flat_map(|read| &read.indices) {
            is_early[index] = true;
        }
        late.retain(|&index| !is_early[index]);

        let reads = futures_util::stream::iter(early.into_iter().chain(files.reads(&late)));
        let mut reads = std::pin::pin!(reads.map(Read::finish).buffer_unordered(READS_IN_FLIGHT));
        while let Some((indices, bytes)) = reads.next().await {
            let bytes = bytes.filter(|bytes| u64::from(bytes.length()) == files.size(&indices));
            let mut end = 0;
            for index in indices {
                let start = end;
                end += files.sizes[index];
                match (&bytes, &files.contents[index]) {
                    _ if !is_wanted[index] => {}
                    (Some(bytes), _) => {
                        loader.add(index, bytes.subarray(start as u32, end as u32).to_vec())?
                    }
                    // One file that cannot be read spoils its read, so each is tried alone.
                    (None, Some(file)) => loader.add_from(index, &mut file.reader())?,
                    (None, None) => loader.add_unreadable(index),
                }
            }
            if !report(host, job, &loader) {
                return Ok(None);
            }
        }
        Ok(Some(loader.finish()))
    }
}

/// Tells the engine how far the reading has come, and says whether it is still wanted.
fn report(host: &Host, job: Option<JobId>, loader: &FolderLoader) -> bool {
    let wanted = job.filter(|_| host.folder.get() == job);
    wanted
        .map(|job| host.resume(Event::FolderProgress(job, loader.progress())))
        .is_some()
}
