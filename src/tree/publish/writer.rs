//! Runs the passes in order, on every core.

use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::HashSet;
use rayon::prelude::*;

use super::blocks;
use super::census::{Census, Named};
use super::cutting::cut;
use super::labelling::RowLabeller;
use super::numbering::number;
use super::output::Output;
use super::signatures::{self, Signature};
use super::sorting::RowSorter;
use crate::syntax::{Analyser, Survey};
use crate::tree::analysis::{AnalysisCache, SourceFile};
use crate::tree::gloss::Gloss;
use crate::tree::published::root::{Block, Root, Shard, Tables};
use crate::tree::published::{Manifest, Piece};
use crate::tree::symbols::Symbols;
use crate::tree::{FileId, Progress, Tree};

const BLOCK_BYTES: usize = 160 << 10;
/// Of the texts whose surveys share a piece.
const GLOBALS_BYTES: usize = 8 << 20;
/// Enough blocks to keep the cores busy, and few enough that their analyses take little memory.
const BLOCKS_AT_ONCE: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Analysing,
    Labelling,
    Packing,
}

type Report<'a> = &'a (dyn Fn(Stage, Progress) + Sync);

/// What a published tree takes on its host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Published {
    pub files: usize,
    pub bytes: u64,
    /// Of the files that the folder did not have.
    pub new_bytes: u64,
}

/// Writes a tree that has all its texts to `folder`, in place of any earlier version there.
pub fn publish(tree: &mut Tree, folder: &Path, report: Report) -> io::Result<Published> {
    if tree.index().is_some()
        || tree.globals().is_none()
        || !tree.file_ids().all(|file| tree.request(file))
    {
        return Err(io::Error::other(
            "only a folder or an archive can be published",
        ));
    }
    let earlier = Manifest::read(folder)
        .and_then(|it| Root::parse(&it.root.read(folder)?))
        .ok();
    let writer = Writer::new(tree, earlier.as_ref(), Output::new(folder)?, report);
    let FirstPass {
        blocks,
        signatures,
        glosses,
        census,
        lacks_names,
    } = writer.analyse()?;
    let (dictionary, common) = census.write(&writer.output)?;
    let tables = Tables {
        file_numbers: writer.file_numbers.clone(),
        blocks,
        dictionary,
        grams: signatures::write(&{ signatures }, &writer.output)?,
        rows: writer.label(&common, &glosses)?,
        globals: writer.write_globals()?,
        lacks_names,
    };
    let mut pieces: HashSet<_> = tables.pieces().collect();
    let root = writer.output.put(&Root {
        catalog: writer.tree.catalog().clone(),
        tables,
    })?;
    pieces.insert(root);
    writer.output.finish(root, &pieces)?;
    Ok(Published {
        files: pieces.iter().flat_map(|piece| piece.files()).count() + 1,
        bytes: pieces.iter().map(|piece| piece.bytes()).sum(),
        new_bytes: writer.output.new_bytes.into_inner(),
    })
}

struct Writer<'a> {
    tree: &'a Tree,
    output: Output,
    report: Report<'a>,
    file_numbers: Vec<u32>,
    /// Each block's number and files.
    blocks: Vec<(u32, Range<usize>)>,
}

#[derive(Default)]
struct FirstPass<'a> {
    blocks: Vec<Block>,
    signatures: Vec<(u32, Signature)>,
    /// Serialised, by file.
    glosses: Vec<Vec<u8>>,
    census: Census<'a>,
    lacks_names: bool,
}

fn runs_of_files(tree: &Tree, bytes: usize) -> Vec<Range<usize>> {
    /// So that a run of empty files ends too.
    const LEAST_WEIGHT: usize = 64;
    cut(
        tree.file_ids()
            .map(|file| (tree.path(file), tree.bytes_of(file) + LEAST_WEIGHT)),
        bytes,
    )
}

impl<'a> Writer<'a> {
    fn new(tree: &'a Tree, earlier: Option<&Root>, output: Output, report: Report<'a>) -> Self {
        let (mut old_files, mut old_blocks, mut first) = (Vec::new(), Vec::new(), 0);
        if let Some(Root { catalog, tables }) = earlier {
            old_files.extend(
                catalog
                    .file_ids()
                    .map(|file| catalog.path(file))
                    .zip(tables.file_numbers.iter().copied()),
            );
            for block in &tables.blocks {
                old_blocks.extend(old_files.get(first).map(|&(path, _)| (path, block.number)));
                first += block.file_count as usize;
            }
        }
        let runs = runs_of_files(tree, BLOCK_BYTES);
        let numbers = number(
            runs.iter().map(|run| tree.path(FileId(run.start as u32))),
            old_blocks.into_iter(),
        );
        Self {
            tree,
            output,
            report,
            file_numbers: number(
                tree.file_ids().map(|file| tree.path(file)),
                old_files.into_iter(),
            ),
            blocks: numbers.into_iter().zip(runs).collect(),
        }
    }

    fn file(&self, at: usize) -> SourceFile<'a> {
        self.tree
            .source_file(FileId(at as u32))
            .expect("every text was requested")
    }

    /// Has `make` work on each wave of blocks while `take` gathers what it made of the last.
    fn in_waves<Made: Send, Tool>(
        &self,
        stage: Stage,
        tool: fn() -> Tool,
        make: impl Fn(&mut Tool, Range<usize>) -> io::Result<Made> + Sync,
        mut take: impl FnMut(&[(u32, Range<usize>)], Vec<Made>) -> io::Result<()> + Send,
    ) -> io::Result<()> {
        let (mut last, mut done) = ((&[][..], Vec::new()), 0);
        for wave in self.blocks.chunks(BLOCKS_AT_ONCE) {
            (self.report)(stage, Progress::of(done, self.blocks.len()));
            let each = wave
                .par_iter()
                .map_init(tool, |tool, (_, files)| make(tool, files.clone()));
            let (taken, made) =
                rayon::join(|| take(last.0, last.1), || each.collect::<io::Result<_>>());
            last = (wave, taken.and(made)?);
            done += wave.len();
        }
        take(last.0, last.1)
    }

    fn analyse(&self) -> io::Result<FirstPass<'a>> {
        let (mut pass, mut symbols, texts) =
            (FirstPass::default(), Symbols::default(), self.tree.texts());
        let write = |analyser: &mut Analyser, files: Range<usize>| {
            blocks::write(
                &Vec::from_iter(files.map(|at| self.file(at))),
                analyser,
                &self.output,
            )
        };
        self.in_waves(
            Stage::Analysing,
            Analyser::default,
            write,
            |wave, written| {
                for ((number, files), block) in wave.iter().cloned().zip(written) {
                    for (at, outline) in files.clone().zip(&block.outlines) {
                        symbols.add_file(texts, FileId(at as u32), outline);
                    }
                    pass.blocks.push(Block {
                        piece: block.piece,
                        number,
                        file_count: files.len() as u32,
                    });
                    pass.signatures.push((number, block.signature));
                    pass.glosses.extend(block.glosses);
                    pass.census.add_block(number, block.words);
                }
                Ok(())
            },
        )?;
        for symbol in symbols.all(texts) {
            pass.census.add_symbol(symbol, &self.file_numbers);
        }
        pass.lacks_names = symbols.is_partial();
        Ok(pass)
    }

    fn label(&self, common: &[Named], glosses: &[Vec<u8>]) -> io::Result<Vec<Shard>> {
        let (labeller, mut sorter) = (
            RowLabeller::new(common),
            RowSorter::new(common, &self.output)?,
        );
        let label = |cache: &mut AnalysisCache, files: Range<usize>| {
            let glosses = glosses[files.clone()]
                .iter()
                .map(|gloss| postcard::from_bytes(gloss));
            let glosses: Vec<Gloss> = glosses
                .collect::<Result<_, _>>()
                .map_err(io::Error::other)?;
            let glossed = |(at, gloss)| {
                (
                    self.file_numbers[at],
                    SourceFile {
                        gloss: Some(gloss),
                        ..self.file(at)
                    },
                )
            };
            Ok(labeller.label(files.zip(&glosses).map(glossed), cache))
        };
        if !common.is_empty() {
            self.in_waves(
                Stage::Labelling,
                AnalysisCache::keeping_nothing,
                label,
                |_, rows| sorter.add(rows),
            )?;
        }
        let (done, total) = (AtomicUsize::new(0), sorter.page_count());
        sorter.write(&self.output, &|| {
            (self.report)(
                Stage::Packing,
                Progress::of(done.fetch_add(1, Relaxed), total),
            )
        })
    }

    fn write_globals(&self) -> io::Result<Vec<Piece>> {
        let surveys: &[Survey] = self.tree.types().0.surveys();
        let runs = runs_of_files(self.tree, GLOBALS_BYTES);
        runs.into_par_iter()
            .map(|run| self.output.put(&&surveys[run]))
            .collect()
    }
}
