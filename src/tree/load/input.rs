//! An archive's bytes: what kind they are, and the same bytes decompressed.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::rc::Rc;

use flate2::bufread::GzDecoder;
use lzma_rust2::XzReader;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const XZ_MAGIC: &[u8] = b"\xfd7zXZ\0";
/// Room for the dictionary of `xz -9`, four times over.
const XZ_MEMORY_KB: u32 = 300 << 10;
const BLOCK_BYTES: u64 = 1 << 20;
pub(super) const TAR_BLOCK: usize = 512;

pub trait ReadSeek: Read + Seek {}

impl<T: Read + Seek> ReadSeek for T {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArchiveKind {
    Tar,
    TarGz,
    TarXz,
    Zip,
}

impl ArchiveKind {
    /// How many of a file's first bytes [`Self::of`] needs.
    pub const HEAD_BYTES: usize = 128 << 10;

    /// Recognises an archive by its first bytes. A compressed file that holds no tar is not one.
    pub fn of(head: &[u8]) -> Option<Self> {
        let kind = match head {
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => return Some(Self::Zip),
            _ if head.starts_with(GZIP_MAGIC) => Self::TarGz,
            _ if head.starts_with(XZ_MAGIC) => Self::TarXz,
            _ => Self::Tar,
        };
        let mut block = [0; TAR_BLOCK];
        match kind.decompress(head).read_exact(&mut block) {
            Ok(()) => is_tar_header(&block).then_some(kind),
            // Nothing else here reads xz, so the loader should say what is wrong with it.
            Err(error) => (kind == Self::TarXz
                && (error.kind() != io::ErrorKind::UnexpectedEof || !head.ends_with(b"YZ")))
            .then_some(kind),
        }
    }

    pub(super) fn decompress<'a>(self, packed: impl Read + 'a) -> Box<dyn Read + 'a> {
        let packed: Box<dyn Read + 'a> = Box::new(packed);
        let buffered = |reader| BufReader::with_capacity(64 << 10, reader);
        match self {
            Self::Tar | Self::Zip => packed,
            Self::TarGz => Box::new(buffered(Box::new(Gzip(Some(GzDecoder::new(buffered(
                packed,
            ))))))),
            Self::TarXz => Box::new(XzReader::new_mem_limit(
                buffered(packed),
                true,
                XZ_MEMORY_KB,
            )),
        }
    }
}

/// The oldest format has no magic number, but every one has a checksum.
fn is_tar_header(block: &[u8; TAR_BLOCK]) -> bool {
    let mut header = tar::Header::from_byte_slice(block).clone();
    let stated = header.cksum().ok();
    header.set_cksum();
    header.as_ustar().is_some() || header.as_gnu().is_some() || stated == header.cksum().ok()
}

/// Reads every gzip member. Unlike flate2's own, it accepts the zeros that bsdtar pads with.
struct Gzip<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Gzip<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(out)?;
            if count > 0 || out.is_empty() {
                return Ok(count);
            }
            let more = member.get_mut().fill_buf()?.first() == GZIP_MAGIC.first();
            let next = self.0.take().filter(|_| more);
            self.0 = next.map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}

/// A handle on the archive's file; clones share one position. It reads whole blocks and seeks for
/// free, because each read of a browser's file is a round trip and zip seeks for every member.
#[derive(Clone)]
pub(super) struct Input(Rc<RefCell<Blocks>>);

struct Blocks {
    file: Box<dyn ReadSeek>,
    length: u64,
    position: u64,
    block: Vec<u8>,
    block_start: Option<u64>,
}

impl Input {
    pub fn new(mut file: Box<dyn ReadSeek>) -> io::Result<Self> {
        Ok(Self(Rc::new(RefCell::new(Blocks {
            length: file.seek(SeekFrom::End(0))?,
            file,
            position: 0,
            block: Vec::new(),
            block_start: None,
        }))))
    }

    pub fn length(&self) -> u64 {
        self.0.borrow().length
    }

    pub fn position(&self) -> u64 {
        self.0.borrow().position
    }
}

impl Read for Input {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let blocks = &mut *self.0.borrow_mut();
        if blocks.position >= blocks.length {
            return Ok(0);
        }
        let start = blocks.position / BLOCK_BYTES * BLOCK_BYTES;
        if blocks.block_start != Some(start) {
            blocks.block_start = None;
            let size = BLOCK_BYTES.min(blocks.length - start);
            blocks.block.resize(size as usize, 0);
            blocks.file.seek(SeekFrom::Start(start))?;
            blocks.file.read_exact(&mut blocks.block)?;
            blocks.block_start = Some(start);
        }
        let count = (&blocks.block[(blocks.position - start) as usize..]).read(out)?;
        blocks.position += count as u64;
        Ok(count)
    }
}

impl Seek for Input {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let blocks = &mut *self.0.borrow_mut();
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => blocks.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => blocks.position.checked_add_signed(offset),
        };
        blocks.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(blocks.position)
    }
}
