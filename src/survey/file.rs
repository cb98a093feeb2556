//! Finds the passage of each row of one file, and the row's spot in it.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::passages::{Extent, extents};
use super::source::{Source, solid_bytes};
use super::squeeze::Squeezed;
use crate::hashing::{chain, line_hash, short_hash};
use crate::model::{Listing, Passage, Print, RowId, Spot, without_line_numbers};
use crate::tree::Landmarks;

pub struct FileSurvey<'a> {
    source: Source<'a>,
    extents: Vec<Extent>,
    line_starts: Vec<usize>,
    /// The passage of the row before, which the next row is likely to share.
    passage: Option<OpenPassage>,
    /// Likewise the comment of the hit before.
    comment: Option<OpenComment>,
}

struct OpenPassage {
    bytes: Range<usize>,
    index: u32,
    squeezed: Squeezed,
}

struct OpenComment {
    bytes: Range<usize>,
    hash: u64,
    /// An offset in it, and how many solid bytes of it lie before that.
    counted: (usize, usize),
}

impl<'a> FileSurvey<'a> {
    pub fn new(text: &'a str, landmarks: &'a Landmarks) -> Self {
        let source = Source {
            text: text.as_bytes(),
            language: landmarks.language,
            comments_and_strings: &landmarks.comments_and_strings,
        };
        let later_starts = memchr::memchr_iter(b'\n', source.text).map(|feed| feed + 1);
        Self {
            source,
            extents: extents(source, &landmarks.functions),
            line_starts: std::iter::once(0).chain(later_starts).collect(),
            passage: None,
            comment: None,
        }
    }

    /// Takes rows in order of `line`, where the file has the row's text from byte `row_start`, whitespace aside.
    pub fn spot(
        &mut self,
        listing: &Listing,
        row: RowId,
        (line, row_start): (u32, u32),
        passages: &mut Vec<Passage>,
    ) -> Option<Spot> {
        let start = *self.line_starts.get((line as usize).checked_sub(1)?)?;
        let end = (self.line_starts.get(line as usize)).map_or(self.source.text.len(), |it| it - 1);
        let open = self.open_passage(start..end, passages);
        let passage = &passages[open.index as usize];
        let index = line.saturating_sub(passage.first_line) as usize;
        let index = index.min(open.squeezed.lines.len() - 1);
        let code_before = open.squeezed.lines[index].code_bytes_before;
        let mut print = Print {
            passage: passage.hash,
            statement: short_hash(open.squeezed.statement(index)),
            line: short_hash(open.squeezed.line(index)),
            comment: 0,
            hits: 0,
            start: code_before as u32,
        };
        let words = listing.rows.words(row).map(without_line_numbers);
        if words.is_some() || listing.provenance.is_prose {
            // Two messages about one line are two rows.
            let message = xxh3_64(
                words
                    .as_deref()
                    .unwrap_or(listing.rows.text(row))
                    .as_bytes(),
            );
            print.line = chain(print.line.into(), message) as u32;
            print.hits = chain(print.start.into(), message) as u32;
        } else {
            let hits = self.hits_in(start + row_start as usize..end, listing, row);
            self.print_hits(start, &hits, &mut print);
        }
        let spot = Spot {
            passage: open.index,
            line: index as u32,
            print,
        };
        self.passage = Some(open);
        Some(spot)
    }

    /// All that shares the line is one passage: `int a; int b;` is seen together.
    fn open_passage(&mut self, line: Range<usize>, passages: &mut Vec<Passage>) -> OpenPassage {
        let first = (self.extents).partition_point(|extent| extent.bytes.end <= line.start);
        let end = (self.extents).partition_point(|extent| extent.bytes.start < line.end);
        let on_line = self.extents.get(first..end).unwrap_or_default();
        let name = on_line.iter().find_map(|extent| extent.name.clone());
        let (source, bytes) = match on_line.first().zip(on_line.last()) {
            Some((first, last)) => (self.source, first.bytes.start..last.bytes.end),
            None => {
                let solid = line.end - self.source.text[line.clone()].trim_ascii_start().len();
                let comment = self.open_comment(solid).map(|open| open.bytes.clone());
                (self.source.as_prose(), comment.unwrap_or(line))
            }
        };
        if let Some(open) = self.passage.take().filter(|open| open.bytes == bytes) {
            return open;
        }
        let squeezed = Squeezed::of(source, bytes.clone());
        let hash_line = |index| line_hash(squeezed.line(index));
        passages.push(Passage {
            hash: xxh3_64(&squeezed.code),
            name: name.map_or(0, |name| short_hash(&source.text[name])),
            first_line: self.line_starts.partition_point(|&at| at <= bytes.start) as u32,
            lines: (0..squeezed.lines.len()).map(hash_line).collect(),
        });
        OpenPassage {
            bytes,
            index: passages.len() as u32 - 1,
            squeezed,
        }
    }

    fn open_comment(&mut self, offset: usize) -> Option<&mut OpenComment> {
        if !(self.comment.as_ref()).is_some_and(|open| open.bytes.contains(&offset)) {
            let bytes = self.source.comment_at(offset)?;
            self.comment = Some(OpenComment {
                hash: xxh3_64(&Squeezed::of(self.source.as_prose(), bytes.clone()).code),
                counted: (bytes.start, 0),
                bytes,
            });
        }
        self.comment.as_mut()
    }

    /// Where each of a row's hits starts in the file. A row with none stands for its first byte.
    fn hits_in(&self, line: Range<usize>, listing: &Listing, row: RowId) -> Vec<usize> {
        let mut in_file = line.filter(|&at| self.source.text[at] > b' ').peekable();
        let text = listing.rows.text(row).as_bytes();
        let mut passed = 0;
        let mut starts = Vec::new();
        for hit in listing.hits.of(row) {
            let before = text.get(passed..hit.span.start).unwrap_or_default();
            for _ in before.iter().filter(|&&byte| byte > b' ') {
                in_file.next();
            }
            passed = passed.max(hit.span.start);
            starts.extend(in_file.peek());
        }
        if starts.is_empty() {
            starts.extend(in_file.next());
        }
        starts
    }

    fn print_hits(&mut self, line_start: usize, hits: &[usize], print: &mut Print) {
        let source = self.source;
        let mut code_before = print.start as usize;
        let mut passed = line_start;
        let mut places = 0;
        let mut last_comment = None;
        for &hit in hits {
            code_before += source.code_bytes(passed..hit);
            passed = hit;
            places = chain(places, code_before as u64);
            let Some(comment) = self.open_comment(hit) else {
                continue;
            };
            let (from, count) = Some(comment.counted)
                .filter(|&(from, _)| from <= hit)
                .unwrap_or((comment.bytes.start, 0));
            comment.counted = (hit, count + solid_bytes(&source.text[from..hit]));
            places = chain(places, comment.counted.1 as u64);
            if last_comment.replace(comment.bytes.start) != Some(comment.bytes.start) {
                print.comment = chain(print.comment.into(), comment.hash) as u32 | 1;
            }
        }
        print.hits = places as u32;
    }
}
