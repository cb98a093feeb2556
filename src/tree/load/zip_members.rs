//! The members of a zip.

use std::io::{self, Read, Seek, SeekFrom};

use deflate64::Deflate64Decoder;
use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::error::LoadError;
use super::input::Input;
use super::members::{Member, MemberKind, Members};
use super::names::path_of_bytes;
use crate::compression::{Compression, Trailer};
use crate::syntax::Language;
use crate::tree::SkipReason;

pub(super) struct Zip {
    archive: ZipArchive<Input>,
    input: Input,
    next: usize,
    /// The current member's data and its stated checksum, unless it is being skipped.
    data: Option<(CrcReader<Box<dyn Read>>, u32)>,
    has_encrypted_file: bool,
    has_open_file: bool,
}

impl Zip {
    pub fn new(input: Input) -> io::Result<Self> {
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
        if is_document(&archive) {
            return Err(io::Error::other(LoadError::Document));
        }
        Ok(Self {
            archive,
            input,
            next: 0,
            data: None,
            has_encrypted_file: false,
            has_open_file: false,
        })
    }
}

/// Office Open XML has a table of content types, and OpenDocument and EPUB start with their media type. So do
/// some packages, but those hold source.
fn is_document(archive: &ZipArchive<Input>) -> bool {
    let is_source = |name: &[u8]| Language::of_path(Some(&path_of_bytes(name))) != Language::Text;
    (archive.index_for_name_raw(b"[Content_Types].xml").is_some()
        || archive.index_for_name_raw(b"mimetype") == Some(0))
        && !archive.file_names_raw().any(is_source)
}

fn unpack(method: CompressionMethod, packed: impl Read + 'static) -> Option<Box<dyn Read>> {
    Some(match method {
        CompressionMethod::STORE => Box::new(packed),
        CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(packed)),
        CompressionMethod::DEFLATE64 => Box::new(Deflate64Decoder::new(packed)),
        CompressionMethod::BZIP2 => Compression::Bzip2.undo(packed, Trailer::Anything),
        CompressionMethod::XZ => Compression::Xz.undo(packed, Trailer::Anything),
        CompressionMethod::ZSTD => Compression::Zstd.undo(packed, Trailer::Anything),
        _ => return None,
    })
}

fn unsupported(cause: String) -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, cause)
}

impl Members for Zip {
    fn next(&mut self) -> io::Result<Option<Member>> {
        if self.next == self.archive.len() {
            if self.has_encrypted_file && !self.has_open_file {
                return Err(unsupported("it is encrypted".to_owned()));
            }
            return Ok(None);
        }
        let file = self.archive.by_index_raw(self.next)?;
        self.next += 1;
        let name = (file.name().ok()).filter(|name| !name.contains(char::REPLACEMENT_CHARACTER));
        // Windows PowerShell separates folders with backslashes.
        let path = name
            .unwrap_or_else(|| path_of_bytes(file.name_raw()))
            .replace('\\', "/");
        let (size, start, method) = (
            file.size(),
            file.data_start().unwrap_or_default(),
            file.compression(),
        );
        let packed = self.input.clone().take(file.compressed_size());
        let checksum = file.crc32();
        let kind = match path.ends_with('/') {
            true => MemberKind::Folder,
            _ if file.is_symlink() => MemberKind::Skipped(SkipReason::Link),
            _ if file.encrypted() => {
                self.has_encrypted_file = true;
                MemberKind::Skipped(SkipReason::Unreadable)
            }
            _ => MemberKind::File,
        };
        drop(file);
        // A decoder may read its header as soon as it is made.
        self.input.seek(SeekFrom::Start(start))?;
        if matches!(kind, MemberKind::File) {
            let data = unpack(method, packed).ok_or_else(|| {
                unsupported(format!(
                    "{path} is packed by a rare method, such as LZMA or PPMd"
                ))
            })?;
            self.data = Some((CrcReader::new(data), checksum));
            self.has_open_file = true;
        }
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
