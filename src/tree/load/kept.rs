//! A whole tree as one file, for a browser to keep: a line with the version, a line of JSON that says all that the
//! catalog does, and then each text in turn.

use std::io::{BufRead, BufReader, Read};

use serde::{Deserialize, Serialize};

use super::error::LoadError;
use crate::syntax::Globals;
use crate::tree::catalog::{Catalog, Caveat, Root, Skipped};
use crate::tree::texts::Texts;
use crate::tree::{FileId, Progress, Tree};

const FIRST_LINE: &[u8] = b"refsift tree 1\n";
const BYTES_IN_A_STEP: usize = 4 << 20;

/// Paths are as the archive had them, with any top folder.
#[derive(Serialize, Deserialize)]
struct Head {
    root: Option<String>,
    is_top_folder: bool,
    revision: Option<String>,
    /// Each path, the size of its text, and whether bytes were replaced in that.
    files: Vec<(String, u32, bool)>,
    skipped: Vec<Skipped>,
    caveats: Vec<Caveat>,
}

/// Appends the part that starts with file number `first`, and gives the number of the next part's. Every text must be
/// at hand.
pub fn write_kept(tree: &Tree, first: usize, out: &mut Vec<u8>) -> usize {
    if first == 0 {
        let catalog = tree.catalog();
        let whole = |path: &str| {
            catalog
                .top_folder()
                .map_or(path.to_owned(), |top| format!("{top}/{path}"))
        };
        let file = |id| {
            (
                whole(tree.path(id)),
                tree.bytes_of(id) as u32,
                catalog.is_lossy(id),
            )
        };
        let skipped = |it: &Skipped| Skipped {
            path: whole(&it.path),
            reason: it.reason,
        };
        let head = Head {
            root: catalog.root_name().map(str::to_owned),
            is_top_folder: catalog.top_folder().is_some(),
            revision: tree.revision().map(str::to_owned),
            files: tree.file_ids().map(file).collect(),
            skipped: tree.skipped().iter().map(skipped).collect(),
            caveats: catalog.caveats().to_vec(),
        };
        out.extend(FIRST_LINE);
        serde_json::to_writer(&mut *out, &head).expect("plain data always fits in a vector");
        out.push(b'\n');
    }
    let (mut next, full) = (first, out.len() + BYTES_IN_A_STEP);
    while next < tree.file_count() && out.len() < full {
        out.extend(tree.text(FileId(next as u32)).as_bytes());
        next += 1;
    }
    next
}

pub struct KeptLoader {
    reader: BufReader<Box<dyn Read>>,
    catalog: Catalog,
    texts: Vec<Option<Box<str>>>,
}

fn damaged<Cause>(_: Cause) -> LoadError {
    LoadError::Unreadable(
        "What this browser kept of it is damaged. Open it from the disk, and keep it again."
            .to_owned(),
    )
}

impl KeptLoader {
    pub fn new(input: Box<dyn Read>) -> Result<Self, LoadError> {
        let mut reader = BufReader::with_capacity(BYTES_IN_A_STEP, input);
        let mut lines = [Vec::new(), Vec::new()];
        for line in &mut lines {
            reader.read_until(b'\n', line).map_err(damaged)?;
        }
        if lines[0] != FIRST_LINE {
            return Err(LoadError::Unreadable(
                "A newer refsift kept it. Reload the page to update.".to_owned(),
            ));
        }
        let head: Head = serde_json::from_slice(&lines[1]).map_err(damaged)?;
        let root = head.root.map_or(
            Root::Unknown,
            if head.is_top_folder {
                Root::TopFolder
            } else {
                Root::Folder
            },
        );
        let mut catalog = Catalog::new(head.revision, root, head.files.len());
        for (path, bytes, is_lossy) in head.files {
            catalog.add(path, bytes, is_lossy);
        }
        for skipped in head.skipped {
            catalog.skip(skipped);
        }
        catalog.finish(head.caveats);
        Ok(Self {
            reader,
            texts: Vec::with_capacity(catalog.file_count()),
            catalog,
        })
    }

    /// Works for a few milliseconds, and gives the tree once it is whole.
    pub fn step(&mut self) -> Result<Option<Tree>, LoadError> {
        let mut read = 0;
        while self.texts.len() < self.catalog.file_count() {
            if read >= BYTES_IN_A_STEP {
                return Ok(None);
            }
            let (mut bytes, size) = (
                Vec::new(),
                self.catalog.bytes_of(FileId(self.texts.len() as u32)),
            );
            bytes
                .try_reserve_exact(size)
                .map_err(|_| LoadError::OutOfMemory)?;
            bytes.resize(size, 0);
            self.reader.read_exact(&mut bytes).map_err(damaged)?;
            self.texts
                .push(Some(String::from_utf8(bytes).map_err(damaged)?.into()));
            read += size;
        }
        let texts = Texts::new(std::mem::take(&mut self.texts));
        Ok(Some(Tree::new(
            std::mem::take(&mut self.catalog),
            texts,
            Globals::default(),
        )))
    }

    /// Counts files.
    pub fn progress(&self) -> Progress {
        Progress::of(self.texts.len(), self.catalog.file_count())
    }
}
