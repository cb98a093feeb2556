//! Gathers the rows of each common name into its page.
//!
//! Linux has several gigabytes of them, so they wait in a temporary file.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use serde_bytes::Bytes;

use super::census::{Named, shard};
use super::cutting::cut;
use super::labelling::Labelled;
use super::output::Output;
use crate::tree::published::root::Shard;
use crate::tree::published::rows::{NameRows, RowsPage};

const HITS_IN_A_PAGE: usize = 5000;

pub struct RowSorter<'a> {
    names: &'a [Named<'a>],
    /// The names of each page.
    pages: Vec<Range<usize>>,
    spill: File,
    /// For each page, the bytes of `spill` that are its.
    spilled: Vec<Vec<Range<u64>>>,
}

impl<'a> RowSorter<'a> {
    pub fn new(names: &'a [Named<'a>], output: &Output) -> io::Result<Self> {
        let pages = cut(
            names
                .iter()
                .map(|(name, word)| (&**name, word.hits as usize)),
            HITS_IN_A_PAGE,
        );
        Ok(Self {
            names,
            // The system's own folder for these may be in memory.
            spill: tempfile::tempfile_in(&output.folder)?,
            spilled: vec![Vec::new(); pages.len()],
            pages,
        })
    }

    /// Takes the rows of the next files.
    pub fn add(&mut self, labelled: Vec<Labelled>) -> io::Result<()> {
        let mut all: Vec<_> = labelled.iter().flatten().collect();
        all.sort_by_key(|(name, _)| name);
        let mut end = self.spill.stream_position()?;
        let (mut spill, mut all) = (
            BufWriter::with_capacity(1 << 20, &self.spill),
            all.into_iter().peekable(),
        );
        for (page, spilled) in self.pages.iter().zip(&mut self.spilled) {
            let mut records = Vec::new();
            while let Some((name, rows)) = all.next_if(|(name, _)| page.contains(&(*name as usize)))
            {
                postcard::to_io(&(name, Bytes::new(rows)), &mut records)
                    .map_err(io::Error::other)?;
            }
            spill.write_all(&records)?;
            spilled.extend((!records.is_empty()).then_some(end..end + records.len() as u64));
            end += records.len() as u64;
        }
        spill.flush()
    }

    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    pub fn write(self, output: &Output, count_one: &(dyn Fn() + Sync)) -> io::Result<Vec<Shard>> {
        let spill = Mutex::new(self.spill);
        let write = |(page, spilled): (Range<usize>, Vec<Range<u64>>)| {
            let mut all: Vec<_> = page.clone().map(|_| NameRows::default()).collect();
            for bytes in spilled {
                let mut records = vec![0; (bytes.end - bytes.start) as usize];
                let mut spill = spill.lock().unwrap_or_else(PoisonError::into_inner);
                spill.seek(SeekFrom::Start(bytes.start))?;
                spill.read_exact(&mut records)?;
                drop(spill);
                let mut rest = &records[..];
                while !rest.is_empty() {
                    let (name, rows): (u32, &[u8]);
                    ((name, rows), rest) =
                        postcard::take_from_bytes(rest).map_err(io::Error::other)?;
                    all[name as usize - page.start]
                        .join(postcard::from_bytes(rows).map_err(io::Error::other)?);
                }
            }
            let all: Vec<_> = all.into_iter().map(|rows| rows.to_bytes()).collect();
            let named = self.names[page.clone()]
                .iter()
                .zip(&all)
                .map(|((name, _), rows)| (&**name, Bytes::new(rows)));
            let piece = output.put(&RowsPage::from_iter(named))?;
            count_one();
            Ok(shard(self.names, page, piece))
        };
        self.pages
            .into_par_iter()
            .zip(self.spilled)
            .map(write)
            .collect()
    }
}
