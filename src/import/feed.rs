//! Gives a parser whole lines, a few chunks of text at a time.

use std::io::BufRead;

use super::decode::Decoded;
use super::error::ImportError;
use super::notices::Notice;
use super::parser::LineParser;
use super::sink::Sink;
use super::splitter::Splitter;

const MAX_LINE_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    More,
    Done,
}

pub struct LineFeed {
    text: Decoded,
    splitter: Splitter,
    parser: Box<dyn LineParser>,
    /// How much of the buffered text is known to hold no line ending.
    searched: usize,
}

impl LineFeed {
    pub fn new(mut splitter: Splitter, parser: Box<dyn LineParser>, text: Decoded) -> Self {
        splitter.is_verbatim = parser.takes_lines_verbatim();
        splitter.holds_messages = parser.reads_messages();
        Self {
            text,
            splitter,
            parser,
            searched: 0,
        }
    }

    /// Parses what is buffered, and then up to `chunks` more.
    pub fn step(&mut self, chunks: usize, sink: &mut Sink) -> Result<Step, ImportError> {
        self.parse_buffered(sink)?;
        for _ in 0..chunks {
            self.text.extend()?;
            self.parse_buffered(sink)?;
        }
        self.parser.check_limits()?;
        if !self.text.has_ended() {
            return Ok(Step::More);
        }
        self.parser.finish(sink)?;
        if self.splitter.has_replaced_no_break_spaces {
            sink.notice(Notice::NoBreakSpaces, "");
        }
        Ok(Step::Done)
    }

    fn parse_buffered(&mut self, sink: &mut Sink) -> Result<(), ImportError> {
        let text = self.text.buffered();
        let whole = if self.text.has_ended() {
            text.len()
        } else {
            let unsearched = &text.as_bytes()[self.searched..];
            memchr::memrchr(self.splitter.terminator, unsearched)
                .map_or(0, |at| self.searched + at + 1)
        };
        (self.splitter).split(&text[..whole], |line| self.parser.read(line, sink));
        self.searched = text.len() - whole;
        self.text.consume(whole);
        if self.searched > MAX_LINE_BYTES {
            let number = self.splitter.number + 1;
            return Err(ImportError::LineTooLong { number });
        }
        Ok(())
    }
}
