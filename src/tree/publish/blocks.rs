//! The first pass: analyses a block's files with the globals, and writes their texts with their glosses.

use std::borrow::Cow;
use std::io;
use std::ops::Range;

use foldhash::HashMap;
use serde_bytes::Bytes;

use super::output::Output;
use super::signatures::Signature;
use crate::model::Alphabet;
use crate::syntax::{Analyser, CONFIG_PREFIX, Member, Outline, Tag};
use crate::tree::analysis::{Analysis, SourceFile};
use crate::tree::gloss::Gloss;
use crate::tree::lines::LineIndex;
use crate::tree::published::Piece;
use crate::tree::published::root::StoredFile;

pub struct WrittenBlock<'a> {
    pub piece: Piece,
    pub signature: Signature,
    /// How often it has each word outside comments and strings.
    pub words: HashMap<Cow<'a, str>, u32>,
    /// By file, as are the serialised `glosses`.
    pub outlines: Vec<Outline>,
    pub glosses: Vec<Vec<u8>>,
}

/// The names that find a file's Kconfig entries, which its text does not spell.
pub fn config_names(outline: &Outline, text: &str) -> Vec<String> {
    if outline.language().alphabet() != Alphabet::Words {
        return Vec::new();
    }
    let entries = outline.definitions(text).filter(|it| it.tag == Tag::Config);
    entries
        .map(|it| [CONFIG_PREFIX, &text[it.name]].concat())
        .collect()
}

pub fn write<'a>(
    files: &[SourceFile<'a>],
    analyser: &mut Analyser,
    output: &Output,
) -> io::Result<WrittenBlock<'a>> {
    let (mut words, mut outlines, mut glosses) =
        (HashMap::<Cow<str>, u32>::default(), Vec::new(), Vec::new());
    for &file in files {
        let (outline, gloss) = analyse(file, analyser);
        outline.each_word(file.text, |span| {
            *words.entry(file.text[span].into()).or_default() += 1
        });
        for name in config_names(&outline, file.text) {
            *words.entry(name.into()).or_default() += 1;
        }
        outlines.push(outline);
        glosses.push(postcard::to_stdvec(&gloss).map_err(io::Error::other)?);
    }
    let stored = files
        .iter()
        .zip(&glosses)
        .map(|(file, gloss)| (Bytes::new(file.text.as_bytes()), Bytes::new(gloss)));
    Ok(WrittenBlock {
        piece: output.put(&Vec::<StoredFile>::from_iter(stored))?,
        signature: Signature::of(files.iter().map(|file| file.text)),
        words,
        outlines,
        glosses,
    })
}

fn analyse(file: SourceFile, analyser: &mut Analyser) -> (Outline, Gloss) {
    let language = file.language.or_shown_by(file.path, file.text);
    let (outline, facts, macros) =
        analyser.file_and_macros(file.text, language, file.id.0, file.globals);
    let analysis = Analysis {
        outline,
        facts,
        lines: LineIndex::new(file.text),
    };
    let mut binder = analysis.binder(file);
    let owner = |(number, span): (usize, Range<usize>)| {
        Some((
            number,
            Member::shared_owner(&binder.members(&span)?)
                .unwrap_or_default()
                .into(),
        ))
    };
    let gloss = Gloss::new(
        macros,
        analysis
            .outline
            .numbered_names(file.text)
            .enumerate()
            .filter_map(owner),
    );
    drop(binder);
    (analysis.outline, gloss)
}
