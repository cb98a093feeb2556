//! An archive's file, as the readers of its members share it.

use std::cell::RefCell;
use std::io::{self, Read, Seek, SeekFrom};
use std::rc::Rc;

const BLOCK_BYTES: u64 = 1 << 20;

pub trait ReadSeek: Read + Seek {}

impl<T: Read + Seek> ReadSeek for T {}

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
