//! Tells an archive by its first bytes.

use std::io::Read;

use super::error::LoadError;
use crate::compression::{Compression, Trailer};

pub(super) const TAR_BLOCK: usize = 512;

/// How the archives start that cannot be opened.
const OTHER_KINDS: [(&[u8], &str); 9] = [
    (b"7z\xbc\xaf\x27\x1c", "a 7z archive"),
    (b"Rar!\x1a\x07", "a RAR archive"),
    (b"\x04\x22\x4d\x18", "an LZ4 file"),
    (b"LZIP\x01", "an lzip file"),
    (b"\x1f\x9d", "a .Z file"),
    (b"MSCF\0\0\0\0", "a cabinet archive"),
    (b"\xed\xab\xee\xdb", "an RPM package"),
    (b"!<arch>\n", "an ar archive or a Debian package"),
    (b"PK\x07\x08", "one part of a split zip"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArchiveKind {
    Tar,
    TarGz,
    TarXz,
    TarBz2,
    TarZst,
    Zip,
}

impl ArchiveKind {
    /// How many of a file's first bytes [`Self::of`] needs.
    pub const HEAD_BYTES: usize = 128 << 10;

    /// `None` for what may be a listing, gzipped or not. The error is for what can be neither.
    pub fn of(head: &[u8]) -> Result<Option<Self>, LoadError> {
        if matches!(head, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..]) {
            return Ok(Some(Self::Zip));
        }
        if head.first_chunk().is_some_and(is_tar_header) {
            return Ok(Some(Self::Tar));
        }
        if let Some(&(_, name)) = OTHER_KINDS
            .iter()
            .find(|(start, _)| head.starts_with(start))
        {
            return Err(LoadError::OtherKind(name));
        }
        let Some(compression) = Compression::of(head) else {
            return Ok(None);
        };
        let mut block = Vec::new();
        let start = (compression.undo(head, Trailer::Anything))
            .take(TAR_BLOCK as u64)
            .read_to_end(&mut block);
        let holds_tar = block.first_chunk().is_some_and(is_tar_header);
        match compression {
            Compression::Gzip => Ok(holds_tar.then_some(Self::TarGz)),
            // bzip2 and zstd may need more than the head to give a byte, so the loader judges a failure.
            _ if start.is_ok() && !holds_tar => Err(LoadError::NoTar(compression.name())),
            Compression::Xz => Ok(Some(Self::TarXz)),
            Compression::Bzip2 => Ok(Some(Self::TarBz2)),
            Compression::Zstd => Ok(Some(Self::TarZst)),
        }
    }

    pub(super) fn compression(self) -> Option<Compression> {
        match self {
            Self::Tar | Self::Zip => None,
            Self::TarGz => Some(Compression::Gzip),
            Self::TarXz => Some(Compression::Xz),
            Self::TarBz2 => Some(Compression::Bzip2),
            Self::TarZst => Some(Compression::Zstd),
        }
    }
}

/// The oldest format has no magic number, but every one has a checksum.
pub(super) fn is_tar_header(block: &[u8; TAR_BLOCK]) -> bool {
    let mut header = tar::Header::from_byte_slice(block).clone();
    let stated = header.cksum().ok();
    header.set_cksum();
    header.as_ustar().is_some() || header.as_gnu().is_some() || stated == header.cksum().ok()
}
