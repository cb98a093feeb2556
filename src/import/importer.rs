//! Runs an import in short steps: decide the format, feed its parser, keep the limits.

use std::io::Read;
use std::rc::Rc;

use super::decode::{Decoded, DecodingLog, decoded};
use super::detect;
use super::error::ImportError;
use super::feed::{LineFeed, Step};
use super::format::Format;
use super::language;
use super::notices::Notice;
use super::opengrok::HtmlPage;
use super::sarif::SarifLog;
use super::scan::abridged;
use super::sink::{Observations, Sink};
use super::splitter::Splitter;
use crate::model::{Basis, Listing, MAX_ROWS, MAX_TEXT_BYTES, OverLimit, Rows, check_limits};

/// The format is decided from the first of these lengths of text that shows one.
const HEAD_BYTES: [usize; 2] = [60 << 10, 1 << 20];
const CHUNKS_PER_STEP: usize = 6;
const HTML_ROWS_PER_CHUNK: usize = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Overrides detection.
    pub format: Option<Format>,
    /// The length of the raw input, to make room once and to refuse early.
    pub size_hint: Option<u64>,
}

pub fn read(reader: Box<dyn Read>, options: Options) -> Result<Listing, ImportError> {
    let mut listing = Listing::default();
    let mut importer = Importer::new(reader, options);
    while importer.step(&mut listing)? == Step::More {}
    Ok(listing)
}

/// Fills one listing, which starts empty. Between steps its rows only grow.
///
/// The subject is set by the first step that yields a match and again by the last, unless the
/// caller has set one with [`Basis::Chosen`]. Notices and alternatives come with the last step.
pub struct Importer {
    options: Options,
    stage: Stage,
    log: Rc<DecodingLog>,
    observations: Observations,
    reserved_rows: usize,
    reserved_bytes: usize,
}

enum Stage {
    Unread(Box<Decoded>),
    Lines(Box<LineFeed>),
    Html(Box<HtmlPage>),
    Sarif(Box<SarifLog>),
    Done,
}

impl Importer {
    pub fn new(reader: Box<dyn Read>, options: Options) -> Self {
        let text = decoded(reader);
        Self {
            options,
            log: text.log.clone(),
            stage: Stage::Unread(Box::new(text)),
            observations: Observations::default(),
            reserved_rows: 0,
            reserved_bytes: 0,
        }
    }

    /// The format that was given or detected. It is known after the first step.
    pub fn format(&self) -> Option<Format> {
        self.options.format
    }

    /// How much of the raw input has been read, before any decompression.
    pub fn bytes_read(&self) -> u64 {
        self.log.bytes_read.get()
    }

    /// Does a few milliseconds of work. After an error the listing is to be thrown away.
    pub fn step(&mut self, listing: &mut Listing) -> Result<Step, ImportError> {
        let had_matches = listing.rows.match_count() > 0;
        let (mut stage, chunks) = match std::mem::replace(&mut self.stage, Stage::Done) {
            Stage::Unread(text) => (self.start(*text, listing)?, 0),
            stage => (stage, CHUNKS_PER_STEP),
        };
        let mut sink = Sink {
            listing,
            observations: &mut self.observations,
        };
        let step = match &mut stage {
            Stage::Lines(feed) => feed.step(chunks, &mut sink)?,
            Stage::Html(page) => page.step(chunks.max(1) * HTML_ROWS_PER_CHUNK, &mut sink)?,
            Stage::Sarif(log) => log.step(&mut sink)?,
            Stage::Unread(_) | Stage::Done => return Ok(Step::Done),
        };
        let line_count = listing.rows.len() + listing.provenance.skipped.len();
        check_limits(line_count as u64, listing.rows.text_bytes()).map_err(
            |limit| match limit {
                OverLimit::Rows => ImportError::TooManyRows,
                OverLimit::Text => ImportError::TooMuchText,
            },
        )?;
        let has_first_match = !had_matches && listing.rows.match_count() > 0;
        if has_first_match && !listing.provenance.is_prose {
            listing.provenance.language = language::of_rows_without_path(&listing.rows);
        }
        if step == Step::More && has_first_match && listing.subject.basis != Basis::Chosen {
            listing.subject = self.observations.clues.subject(listing);
        }
        match step {
            Step::More => {
                self.stage = stage;
                self.make_room(&mut listing.rows);
            }
            Step::Done => self.finish(listing)?,
        }
        Ok(step)
    }

    fn start(&mut self, mut text: Decoded, listing: &mut Listing) -> Result<Stage, ImportError> {
        let mut first_line = None;
        for length in HEAD_BYTES {
            while text.buffered().len() <= length && !text.has_ended() {
                text.extend()?;
            }
            if text.least_text_in(self.options.size_hint.unwrap_or(0)) > MAX_TEXT_BYTES as u64 {
                return Err(ImportError::TooMuchText);
            }
            let all = text.buffered();
            let head = &all[..all.floor_char_boundary(length)];
            let is_whole = head.len() == all.len();
            if is_binary(head) {
                return Err(ImportError::Binary);
            }
            let lines = detect::head_lines(head, is_whole);
            if is_whole && lines.is_empty() {
                return Err(ImportError::Empty);
            }
            if let Some(format) = self.options.format.or_else(|| detect::detect(head, &lines)) {
                self.options.format = Some(format);
                listing.provenance.format = format.title().to_owned();
                return Ok(match detect::parser(format, &lines) {
                    Some(parser) => Stage::Lines(Box::new(LineFeed::new(
                        Splitter::for_head(head),
                        parser,
                        text,
                    ))),
                    None if format == Format::Sarif => Stage::Sarif(Box::new(SarifLog::new(text))),
                    None => Stage::Html(Box::new(HtmlPage::new(Box::new(text)))),
                });
            }
            if head.contains('\0') {
                return Err(ImportError::Binary);
            }
            first_line = lines.first().map(|line| (line.number, abridged(line.text)));
            if is_whole {
                break;
            }
        }
        let (number, text) = first_line.unwrap_or((1, String::new()));
        Err(ImportError::Unrecognised { number, text })
    }

    /// Reserves for the whole input at the rate seen so far, again only if that proves too little.
    fn make_room(&mut self, rows: &mut Rows) {
        let used_rows = rows.len();
        let used_bytes = rows.all_text().len();
        let size = self.options.size_hint.unwrap_or(0);
        let read = self.bytes_read();
        let is_tight = |used: usize, room: usize| used + used / 64 > room;
        if size <= read
            || !(is_tight(used_rows, self.reserved_rows)
                || is_tight(used_bytes, self.reserved_bytes))
        {
            return;
        }
        let share_left = (size - read) as f64 / read as f64;
        let more = |used: usize, limit: usize| {
            ((used as f64 * (share_left * 1.2 + 0.05)) as usize).min(limit - used)
        };
        let more_rows = more(used_rows, MAX_ROWS);
        let more_bytes = more(used_bytes, MAX_TEXT_BYTES);
        rows.reserve(more_rows, more_bytes);
        self.reserved_rows = used_rows + more_rows;
        self.reserved_bytes = used_bytes + more_bytes;
    }

    fn finish(&mut self, listing: &mut Listing) -> Result<(), ImportError> {
        if listing.rows.is_empty() && !self.observations.is_format_certain {
            let first = listing.provenance.skipped.first();
            let (number, text) = first.map_or((1, ""), |line| (line.number, &line.text));
            let text = abridged(text);
            return Err(ImportError::Unrecognised { number, text });
        }
        let notices = &mut self.observations.notices;
        if let Some(encoding) = self.log.invalid_in.get() {
            notices.add(Notice::InvalidBytes, encoding);
        }
        listing.provenance.notices.extend(notices.sentences());
        if listing.subject.basis != Basis::Chosen {
            self.observations.clues.conclude(listing);
        }
        listing.rows.shrink_to_fit();
        Ok(())
    }
}

/// Whether over two fifths of `head` are control bytes. `grep -Z` and `grep -a` print far fewer.
fn is_binary(head: &str) -> bool {
    let is_odd = |byte: &u8| matches!(byte, 0..=6 | 14..=25 | 28..=31);
    let odd = head.bytes().filter(is_odd).count();
    odd * 5 > head.len() * 2
}
