//! The folder that a tree is published to.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::HashSet;
use serde::Serialize;

use crate::tree::published::pieces::PART_BYTES;
use crate::tree::published::{MANIFEST_FILE, Manifest, PIECES_FOLDER, Piece};

/// Compressing is a large part of the time, and higher levels save little.
const COMPRESSION_LEVEL: i32 = 6;

pub struct Output {
    pub folder: PathBuf,
    /// Of the pieces that the folder lacked.
    pub new_bytes: AtomicU64,
}

/// A reader sees the old file or the new one, and never a part.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.tempfile_in(path.parent().unwrap_or(path))?;
    file.write_all(bytes)?;
    Ok(file.persist(path).map(drop)?)
}

/// Stores a file in `folder` as one piece, as it is. Any earlier one goes once `announce` has succeeded.
pub fn publish_file(
    bytes: &[u8],
    folder: &Path,
    announce: impl FnOnce(Piece) -> io::Result<()>,
) -> io::Result<()> {
    let output = Output::new(folder)?;
    let piece = output.store(bytes)?;
    announce(piece)?;
    output.keep_only(&HashSet::from_iter([piece]))
}

impl Output {
    pub fn new(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder.join(PIECES_FOLDER))?;
        Ok(Self {
            folder: folder.to_owned(),
            new_bytes: AtomicU64::new(0),
        })
    }

    pub fn put(&self, value: &impl Serialize) -> io::Result<Piece> {
        self.put_bytes(&postcard::to_stdvec(value).map_err(io::Error::other)?)
    }

    pub fn put_bytes(&self, plain: &[u8]) -> io::Result<Piece> {
        self.store(&zstd::bulk::compress(plain, COMPRESSION_LEVEL)?)
    }

    fn store(&self, packed: &[u8]) -> io::Result<Piece> {
        let piece = Piece::of(packed);
        // A damaged one is written again.
        if piece.read(&self.folder).is_err() {
            for (file, part) in piece.files().zip(packed.chunks(PART_BYTES)) {
                replace_file(&self.folder.join(PIECES_FOLDER).join(file), part)?;
            }
            self.new_bytes.fetch_add(piece.bytes(), Relaxed);
        }
        Ok(piece)
    }

    /// Makes `root` the published version, and removes every piece but those given.
    pub fn finish(&self, root: Piece, pieces: &HashSet<Piece>) -> io::Result<()> {
        replace_file(
            &self.folder.join(MANIFEST_FILE),
            &Manifest { root }.to_json(),
        )?;
        self.keep_only(pieces)
    }

    fn keep_only(&self, pieces: &HashSet<Piece>) -> io::Result<()> {
        let kept: HashSet<_> = pieces.iter().flat_map(|piece| piece.files()).collect();
        for entry in fs::read_dir(self.folder.join(PIECES_FOLDER))? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_ours = name.starts_with(".tmp") || Piece::of_file(&name).is_some();
            if is_ours && !kept.contains(&name) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}
