//! Loads a tar or a zip in small steps.
//!
//! An archive that is cut short or damaged gives an error and no tree, because a search of part
//! of it would pass for a search of the whole.

use std::io::{self, Read, Seek};

use foldhash::HashMap;

use super::builder::Builder;
use super::error::{LoadError, MAX_TREE_FILES};
use super::git_index::MAX_INDEX_BYTES;
use super::ignores::Ignores;
use super::input::{Input, ReadSeek};
use super::intake::{CHUNK_BYTES, Chunk, IntakeError, decode_owned, read_chunk};
use super::kind::ArchiveKind;
use super::members::{Member, MemberKind, Members};
use super::names::{checkout_of, clean_path};
use super::revision::{commit_id, is_ref_file};
use super::tar_members::Tar;
use super::top_folder::TopFolder;
use super::zip_members::Zip;
use crate::tree::catalog::Root;
use crate::tree::{Progress, SkipReason, Tree};

/// Source packs about ten to one, and the most repetitive of it a hundred to one.
const MAX_RATIO: u64 = 200;
/// This much may unpack from an archive of any size.
const FREE_BYTES: u64 = 512 << 20;
/// A member costs about as much time as this many bytes of data.
const MEMBER_COST: u64 = 2 << 10;

pub struct ArchiveLoader {
    input: Input,
    members: Box<dyn Members>,
    step_bytes: u64,
    builder: Builder,
    ignores: Ignores,
    top_folder: TopFolder,
    /// Where each path is in the builder, for hard links.
    places: HashMap<String, usize>,
    current: Option<Current>,
    last_path: String,
    member_count: usize,
    unpacked: u64,
    /// How far into the archive reading has reached. A zip may list its members in any order.
    furthest: u64,
}

struct Current {
    size: u64,
    left: u64,
    /// The path and the bytes so far, unless the data is being passed over.
    file: Option<(String, Vec<u8>)>,
}

impl ArchiveLoader {
    pub fn new(file: Box<dyn ReadSeek>) -> Result<Self, LoadError> {
        let failed = |error| explain(&error, "before its list of files".to_owned());
        let mut input = Input::new(file).map_err(failed)?;
        let mut head = Vec::new();
        let mut start = input.clone().take(ArchiveKind::HEAD_BYTES as u64);
        start.read_to_end(&mut head).map_err(failed)?;
        input.rewind().map_err(failed)?;
        let kind = ArchiveKind::of(&head)?.ok_or(LoadError::NotAnArchive)?;
        Ok(Self {
            members: match kind {
                ArchiveKind::Zip => Box::new(Zip::new(input.clone()).map_err(failed)?),
                _ => Box::new(Tar::new(input.clone(), kind.compression())),
            },
            input,
            step_bytes: match kind {
                ArchiveKind::Tar => 8 * CHUNK_BYTES,
                ArchiveKind::TarGz | ArchiveKind::TarZst | ArchiveKind::Zip => 4 * CHUNK_BYTES,
                ArchiveKind::TarXz => CHUNK_BYTES,
                ArchiveKind::TarBz2 => CHUNK_BYTES / 2,
            },
            builder: Builder::default(),
            ignores: Ignores::default(),
            top_folder: TopFolder::default(),
            places: HashMap::default(),
            current: None,
            last_path: String::new(),
            member_count: 0,
            unpacked: 0,
            furthest: 0,
        })
    }

    /// Works for a few milliseconds, and gives the tree once the archive has ended.
    pub fn step(&mut self) -> Result<Option<Tree>, LoadError> {
        let mut spent = 0;
        while spent < self.step_bytes {
            if let Some(current) = self.current.take() {
                spent += self.read_data(current)?;
            } else if let Some(member) = self.members.next().map_err(|error| self.fail(&error))? {
                spent += MEMBER_COST;
                self.begin(member)?;
            } else {
                return Ok(Some(self.finish()));
            }
            self.furthest = self.furthest.max(self.input.position());
            self.check_ratio(0, self.furthest)?;
        }
        Ok(None)
    }

    fn finish(&mut self) -> Tree {
        let mut builder = std::mem::take(&mut self.builder);
        builder.revision = self.members.comment().and_then(commit_id);
        builder.root =
            (std::mem::take(&mut self.top_folder).name()).map_or(Root::Unknown, Root::TopFolder);
        builder.caveats.extend(self.members.caveat());
        builder.finish(&self.ignores)
    }

    /// In bytes of the archive.
    pub fn progress(&self) -> Progress {
        Progress {
            done: self.furthest.min(self.input.length()),
            total: self.input.length(),
        }
    }

    /// The files met so far.
    pub fn file_count(&self) -> usize {
        self.member_count
    }

    fn check_ratio(&self, coming: u64, packed: u64) -> Result<(), LoadError> {
        let unpacked = (self.unpacked + self.members.overhead()).saturating_add(coming);
        if unpacked.saturating_sub(FREE_BYTES) / MAX_RATIO > packed {
            return Err(LoadError::Bomb);
        }
        Ok(())
    }

    fn begin(&mut self, Member { path, size, kind }: Member) -> Result<(), LoadError> {
        self.check_ratio(size, self.input.length())?;
        let mut file = None;
        match (kind, clean_path(&path)) {
            (MemberKind::Framing, _) => {}
            (MemberKind::Folder, path) => {
                let path = path.unwrap_or_default();
                self.top_folder.see(&path, true);
                self.ignores.see(&path);
            }
            (_, None) => self.skip(path, SkipReason::UnsafePath)?,
            (kind, Some(path)) => {
                self.last_path.clone_from(&path);
                self.top_folder.see(&path, false);
                self.ignores.see(&path);
                match kind {
                    MemberKind::Skipped(reason) => self.skip(path, reason)?,
                    MemberKind::HardLink(target) => self.link(path, &target)?,
                    _ if checkout_of(&path).is_some()
                        && !(Ignores::wants(&path) && size <= MAX_INDEX_BYTES)
                        && !is_ref_file(&path) =>
                    {
                        self.skip(path, SkipReason::Git)?;
                    }
                    _ => file = Some((path, Vec::new())),
                }
            }
        }
        self.current = Some(Current {
            size,
            left: size,
            file,
        });
        Ok(())
    }

    /// Takes one chunk of the current member, and says how long it was.
    fn read_data(&mut self, mut current: Current) -> Result<u64, LoadError> {
        let count = current.left.min(CHUNK_BYTES);
        current.left -= count;
        self.unpacked += count;
        if let Some((path, mut bytes)) = current.file.take() {
            let room = self.builder.room();
            match read_chunk(&mut self.members, &mut bytes, current.size, room) {
                Ok(Chunk::More) => current.file = Some((path, bytes)),
                Ok(Chunk::Binary) if Ignores::is_index(&path) => current.file = Some((path, bytes)),
                Ok(Chunk::Last) => self.add(path, bytes)?,
                Ok(Chunk::Binary) => self.skip(path, SkipReason::Binary)?,
                Err(IntakeError::Io(error)) => return Err(self.fail(&error)),
                Err(IntakeError::Refused(error)) => return Err(error),
            }
        } else {
            let skipped = self.members.skip(count);
            skipped.map_err(|error| self.fail(&error))?;
        }
        if current.left > 0 {
            self.current = Some(current);
        } else {
            let ended = self.members.end_member(current.size);
            ended.map_err(|error| self.fail(&error))?;
        }
        Ok(count)
    }

    fn link(&mut self, path: String, target: &str) -> Result<(), LoadError> {
        let place = clean_path(target).and_then(|target| self.places.get(&target));
        match place.map(|&place| self.builder.text_at(place)) {
            Some(Ok(text)) => {
                let bytes = text.as_bytes().to_vec();
                self.unpacked += bytes.len() as u64;
                self.add(path, bytes)
            }
            Some(Err(SkipReason::Binary)) => self.skip(path, SkipReason::Binary),
            _ => self.skip(path, SkipReason::Link),
        }
    }

    fn add(&mut self, path: String, bytes: Vec<u8>) -> Result<(), LoadError> {
        if Ignores::wants(&path) {
            self.ignores.add(&path, &bytes);
        }
        let Some(text) = decode_owned(bytes) else {
            return self.skip(path, SkipReason::Binary);
        };
        self.count(&path)?;
        self.builder.add(path, text.into())
    }

    fn skip(&mut self, path: String, reason: SkipReason) -> Result<(), LoadError> {
        self.count(&path)?;
        self.builder.skip(path, reason);
        Ok(())
    }

    fn count(&mut self, path: &str) -> Result<(), LoadError> {
        self.places.insert(path.to_owned(), self.member_count);
        self.member_count += 1;
        if self.member_count > MAX_TREE_FILES {
            return Err(LoadError::TooManyFiles);
        }
        Ok(())
    }

    fn fail(&self, error: &io::Error) -> LoadError {
        let place = match self.last_path.as_str() {
            "" => "before its first file".to_owned(),
            path => format!("at or after {path}"),
        };
        explain(error, place)
    }
}

fn explain(error: &io::Error, place: String) -> LoadError {
    if let Some(refusal) = error
        .get_ref()
        .and_then(|cause| cause.downcast_ref::<LoadError>())
    {
        return refusal.clone();
    }
    let cause = error.to_string().replace(char::is_control, " ");
    match error.kind() {
        io::ErrorKind::Unsupported => LoadError::Unsupported(cause),
        io::ErrorKind::UnexpectedEof => LoadError::Truncated { place },
        _ => LoadError::Damaged { place, cause },
    }
}
