//! The members of a tar, or of several that follow one another.

use std::io::{self, Read};

use tar::EntryType;

use super::error::LoadError;
use super::input::Input;
use super::kind::{TAR_BLOCK, is_tar_header};
use super::members::{Member, MemberKind, Members};
use super::names::path_of_bytes;
use crate::compression::{Compression, Trailer};
use crate::tree::{Caveat, SkipReason};
use crate::wording::counted;

/// Long names and extended attributes are read whole, so they need a bound.
const MAX_HEADER_BYTES: u64 = 4 << 20;
/// GNU tar's types for `--label`, and for a folder in an incremental dump.
const LABEL: u8 = b'V';
const DUMPED_FOLDER: u8 = b'D';

const FRAMING: Member = Member {
    path: String::new(),
    size: 0,
    kind: MemberKind::Framing,
};

pub(super) struct Tar {
    stream: Box<dyn Read>,
    compression: Option<Compression>,
    overhead: u64,
    /// How many blocks of zeros have followed the last member. Two end an archive.
    zero_blocks: u64,
    /// How many bytes past the end are neither zeros nor another tar.
    trailing_bytes: u64,
    comment: Option<String>,
}

impl Tar {
    pub fn new(input: Input, compression: Option<Compression>) -> Self {
        Self {
            stream: match compression {
                Some(compression) => compression.undo(input, Trailer::Anything),
                None => Box::new(input),
            },
            compression,
            overhead: 0,
            zero_blocks: 0,
            trailing_bytes: 0,
            comment: None,
        }
    }

    fn describe(entry: &tar::Entry<impl Read>) -> io::Result<Member> {
        let path = path_of_bytes(&entry.path_bytes()).into_owned();
        let mut size = entry.size();
        let kind = match entry.header().entry_type() {
            EntryType::Directory => MemberKind::Folder,
            EntryType::Regular if path.ends_with('/') => MemberKind::Folder,
            EntryType::Regular | EntryType::Continuous => MemberKind::File,
            EntryType::Link => MemberKind::HardLink(
                path_of_bytes(&entry.link_name_bytes().unwrap_or_default()).into_owned(),
            ),
            EntryType::Symlink => MemberKind::Skipped(SkipReason::Link),
            EntryType::XGlobalHeader => MemberKind::Framing,
            EntryType::GNUSparse => {
                // Its holes read as zero bytes.
                size = entry.header().entry_size()?;
                MemberKind::Skipped(SkipReason::Binary)
            }
            other if other.as_byte() == DUMPED_FOLDER => MemberKind::Folder,
            _ => MemberKind::Skipped(SkipReason::Special),
        };
        Ok(Member { path, size, kind })
    }

    /// Reads the rest of the headers that start with `first`.
    fn read_member(&mut self, first: &[u8; TAR_BLOCK]) -> io::Result<Member> {
        // A label's header leaves its size blank, which the library refuses.
        if tar::Header::from_byte_slice(first).entry_type().as_byte() == LABEL
            && is_tar_header(first)
        {
            return Ok(FRAMING);
        }
        let mut rest = (&mut self.stream).take(MAX_HEADER_BYTES);
        let found = (tar::Archive::new(first.chain(&mut rest)).entries()?.next())
            .map(|entry| Self::describe(&entry?));
        let consumed = MAX_HEADER_BYTES - rest.limit();
        self.overhead += consumed;
        match found.ok_or(io::ErrorKind::UnexpectedEof)? {
            Ok(mut member) => {
                if matches!(member.kind, MemberKind::Framing) && member.size <= MAX_HEADER_BYTES {
                    self.read_global_header(std::mem::take(&mut member.size))?;
                }
                Ok(member)
            }
            Err(_) if consumed == MAX_HEADER_BYTES => {
                Err(io::Error::other("a member's header is too long"))
            }
            Err(error)
                if error.kind() == io::ErrorKind::Other && self.stream.read(&mut [0])? == 0 =>
            {
                Err(io::ErrorKind::UnexpectedEof.into())
            }
            Err(error) => Err(error),
        }
    }

    /// Takes the data of a pax global header, and keeps its `comment` record.
    fn read_global_header(&mut self, size: u64) -> io::Result<()> {
        let mut records = vec![0; size as usize];
        self.stream.read_exact(&mut records)?;
        self.overhead += size;
        let mut records = tar::PaxExtensions::new(&records).map_while(Result::ok);
        if let Some(record) = records.find(|record| record.key_bytes() == b"comment") {
            self.comment = record.value().ok().map(str::to_owned);
        }
        self.end_member(size)
    }
}

impl Members for Tar {
    /// Reading on past the end reaches the compressor's checksum, and any second tar.
    fn next(&mut self) -> io::Result<Option<Member>> {
        let is_first = self.overhead == 0;
        let mut block = Vec::with_capacity(TAR_BLOCK);
        (&mut self.stream)
            .take(TAR_BLOCK as u64)
            .read_to_end(&mut block)?;
        self.overhead += block.len() as u64;
        let is_zeros = block.iter().all(|&byte| byte == 0);
        let is_past_end = self.zero_blocks >= 2;
        match (block.first_chunk(), self.compression) {
            (whole, Some(compression)) if is_first && !whole.is_some_and(is_tar_header) => {
                return Err(io::Error::other(LoadError::NoTar(compression.name())));
            }
            (Some(_), _) if is_zeros => self.zero_blocks += 1,
            (None, _) if is_zeros && self.zero_blocks > 0 => return Ok(None),
            (whole, _) if is_past_end && !whole.is_some_and(is_tar_header) => {
                self.trailing_bytes += block.len() as u64;
            }
            (None, _) => return Err(io::ErrorKind::UnexpectedEof.into()),
            // What seemed to be the end was a hole in the middle.
            (Some(_), _) if self.trailing_bytes > 0 => {
                return Err(io::Error::other("a part of it is blank"));
            }
            (Some(first), _) => {
                self.zero_blocks = 0;
                return self.read_member(first).map(Some);
            }
        }
        Ok(Some(FRAMING))
    }

    fn skip(&mut self, count: u64) -> io::Result<()> {
        if io::copy(&mut (&mut self.stream).take(count), &mut io::sink())? < count {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(())
    }

    fn end_member(&mut self, size: u64) -> io::Result<()> {
        let padding = size.wrapping_neg() as usize % TAR_BLOCK;
        self.stream.read_exact(&mut [0; TAR_BLOCK][..padding])
    }

    fn overhead(&self) -> u64 {
        self.overhead
    }

    fn comment(&self) -> Option<&str> {
        self.comment.as_deref()
    }

    fn caveat(&self) -> Option<Caveat> {
        (self.trailing_bytes > 0).then(|| Caveat {
            label: "bytes past its end".to_owned(),
            sentence: format!(
                "The archive's end is followed by {}, unread.",
                counted(self.trailing_bytes, "byte")
            ),
        })
    }
}

impl Read for Tar {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.stream.read(out)
    }
}
