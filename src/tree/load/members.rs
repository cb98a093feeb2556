//! The members of a tar or a zip, one after another, behind one interface.
//!
//! The libraries parse the headers, but their entries borrow the archive and so cannot be kept
//! between steps. A member's data is therefore read here.

use std::io::{self, Read, Seek, SeekFrom};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use tar::EntryType;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::input::{ArchiveKind, Input, TAR_BLOCK};
use crate::tree::SkipReason;

/// Long names and extended attributes are read whole, so they need a bound.
const MAX_HEADER_BYTES: u64 = 4 << 20;

pub(super) struct Member {
    pub path: String,
    /// Bytes of data, unpacked.
    pub size: u64,
    pub kind: MemberKind,
}

pub(super) enum MemberKind {
    File,
    Folder,
    HardLink(String),
    Skipped(SkipReason),
    /// Padding, or a header about the archive itself.
    Framing,
}

/// Reading gives the current member's data, which the caller must not read past.
pub(super) trait Members: Read {
    fn next(&mut self) -> io::Result<Option<Member>>;

    /// Passes over the member's next bytes.
    fn skip(&mut self, count: u64) -> io::Result<()>;

    /// Checks a member whose data has all been read or skipped.
    fn end_member(&mut self, size: u64) -> io::Result<()>;

    /// How many bytes have been decompressed besides the members' data.
    fn overhead(&self) -> u64;

    /// The archive's own comment, in which `git archive` names the commit.
    fn comment(&self) -> Option<&str>;
}

pub(super) fn open(kind: ArchiveKind, input: Input) -> io::Result<Box<dyn Members>> {
    if kind != ArchiveKind::Zip {
        return Ok(Box::new(Tar {
            stream: kind.decompress(input),
            overhead: 0,
            at_end_marker: false,
            comment: None,
        }));
    }
    let archive = ZipArchive::new(input.clone()).map_err(|error| match error {
        // A zip's directory is at its end, so that is what a cut takes.
        ZipError::InvalidArchive(cause)
            if cause.contains("EOCD") || cause.contains("Unexpected end") =>
        {
            io::ErrorKind::UnexpectedEof.into()
        }
        error => io::Error::from(error),
    })?;
    if archive.offset() != 0 {
        // That was the directory of a zip stored within this one, whose own is missing.
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(Box::new(Zip {
        archive,
        input,
        next: 0,
        data: None,
    }))
}

struct Tar {
    stream: Box<dyn Read>,
    overhead: u64,
    at_end_marker: bool,
    comment: Option<String>,
}

impl Tar {
    fn describe(entry: &tar::Entry<impl Read>) -> io::Result<Member> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let path = text(&entry.path_bytes());
        let mut size = entry.size();
        let kind = match entry.header().entry_type() {
            EntryType::Directory => MemberKind::Folder,
            EntryType::Regular if path.ends_with('/') => MemberKind::Folder,
            EntryType::Regular | EntryType::Continuous => MemberKind::File,
            EntryType::Link => {
                MemberKind::HardLink(text(&entry.link_name_bytes().unwrap_or_default()))
            }
            EntryType::Symlink => MemberKind::Skipped(SkipReason::Link),
            EntryType::XGlobalHeader => MemberKind::Framing,
            EntryType::GNUSparse => {
                // Its holes read as zero bytes.
                size = entry.header().entry_size()?;
                MemberKind::Skipped(SkipReason::Binary)
            }
            _ => MemberKind::Skipped(SkipReason::Special),
        };
        Ok(Member { path, size, kind })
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
    fn next(&mut self) -> io::Result<Option<Member>> {
        let mut headers = (&mut self.stream).take(MAX_HEADER_BYTES);
        let found = (tar::Archive::new(&mut headers).entries()?.next())
            .map(|entry| Self::describe(&entry?));
        let consumed = MAX_HEADER_BYTES - headers.limit();
        self.overhead += consumed;
        match found {
            Some(Ok(mut member)) => {
                self.at_end_marker = false;
                if matches!(member.kind, MemberKind::Framing) && member.size <= MAX_HEADER_BYTES {
                    self.read_global_header(std::mem::take(&mut member.size))?;
                }
                Ok(Some(member))
            }
            Some(Err(_)) if consumed == MAX_HEADER_BYTES => {
                Err(io::Error::other("a member's header is too long"))
            }
            Some(Err(error)) if error.kind() == io::ErrorKind::Other => {
                let has_ended = self.stream.read(&mut [0])? == 0;
                Err(if has_ended {
                    io::ErrorKind::UnexpectedEof.into()
                } else {
                    error
                })
            }
            Some(Err(error)) => Err(error),
            // Reading on past the marker reaches the compressor's checksum, and any second tar.
            None if consumed > 0 => {
                self.at_end_marker = true;
                Ok(Some(Member {
                    path: String::new(),
                    size: 0,
                    kind: MemberKind::Framing,
                }))
            }
            None if self.at_end_marker => Ok(None),
            None => Err(io::ErrorKind::UnexpectedEof.into()),
        }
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
}

impl Read for Tar {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.stream.read(out)
    }
}

struct Zip {
    archive: ZipArchive<Input>,
    input: Input,
    next: usize,
    /// The current member's data and its stated checksum, unless it is being skipped.
    data: Option<(CrcReader<Box<dyn Read>>, u32)>,
}

impl Members for Zip {
    fn next(&mut self) -> io::Result<Option<Member>> {
        if self.next == self.archive.len() {
            return Ok(None);
        }
        let file = self.archive.by_index_raw(self.next)?;
        self.next += 1;
        // Windows PowerShell separates folders with backslashes.
        let path = file.name()?.replace('\\', "/");
        let packed = self.input.clone().take(file.compressed_size());
        let data: Option<Box<dyn Read>> = match file.compression() {
            _ if file.encrypted() => None,
            CompressionMethod::Stored => Some(Box::new(packed)),
            CompressionMethod::Deflated => Some(Box::new(DeflateDecoder::new(packed))),
            _ => None,
        };
        let kind = match data {
            _ if path.ends_with('/') => MemberKind::Folder,
            _ if file.is_symlink() => MemberKind::Skipped(SkipReason::Link),
            Some(_) => MemberKind::File,
            None => MemberKind::Skipped(SkipReason::Unreadable),
        };
        self.data = data.map(|data| (CrcReader::new(data), file.crc32()));
        let (size, start) = (file.size(), file.data_start().unwrap_or_default());
        drop(file);
        self.input.seek(SeekFrom::Start(start))?;
        Ok(Some(Member { path, size, kind }))
    }

    fn skip(&mut self, _: u64) -> io::Result<()> {
        self.data = None;
        Ok(())
    }

    fn end_member(&mut self, _: u64) -> io::Result<()> {
        match self.data.take() {
            Some((data, stated)) if data.crc().sum() != stated => {
                Err(io::Error::other("its checksum is wrong"))
            }
            _ => Ok(()),
        }
    }

    fn overhead(&self) -> u64 {
        0
    }

    fn comment(&self) -> Option<&str> {
        str::from_utf8(self.archive.comment()).ok()
    }
}

impl Read for Zip {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.data.as_mut().map_or(Ok(0), |(data, _)| data.read(out))
    }
}
