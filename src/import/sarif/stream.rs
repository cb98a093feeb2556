//! Takes JSON from text that arrives in chunks: one sign, or one whole value, at a time.

use std::io::BufRead;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::import::decode::Decoded;
use crate::import::error::ImportError;
use crate::import::json::reason_of;

const MAX_VALUE_BYTES: usize = 256 << 20;

pub struct Stream {
    text: Decoded,
    /// The number of the line that the next byte is on.
    pub line: u32,
    pub bytes_taken: usize,
}

/// The text at hand, which starts with a value.
pub struct Source<'a>(&'a str);

pub enum Failure {
    Json(serde_json::Error),
    /// The text has nothing but blanks so far.
    Unfinished,
}

impl<'a> Source<'a> {
    /// The value that starts the text, and its length.
    pub fn parse<Value: Deserialize<'a>>(&self) -> Result<(Value, usize), Failure> {
        let mut values = serde_json::Deserializer::from_str(self.0).into_iter();
        let value = values
            .next()
            .ok_or(Failure::Unfinished)?
            .map_err(Failure::Json)?;
        Ok((value, values.byte_offset()))
    }

    /// Like [`Self::parse`]. A parser of a reader lends no strings, so the value outlives the text.
    pub fn parse_owned<Value: Deserialize<'static>>(&self) -> Result<(Value, usize), Failure> {
        let (IgnoredAny, length) = self.parse()?;
        let mut parser = serde_json::Deserializer::from_reader(&self.0.as_bytes()[..length]);
        Ok((
            Value::deserialize(&mut parser).map_err(Failure::Json)?,
            length,
        ))
    }
}

impl Stream {
    pub fn new(text: Decoded) -> Self {
        Self {
            text,
            line: 1,
            bytes_taken: 0,
        }
    }

    pub fn problem(&self, problem: &str) -> ImportError {
        ImportError::Sarif {
            number: self.line,
            problem: problem.to_owned(),
        }
    }

    pub fn cut_short(&self) -> ImportError {
        self.problem("it is cut short")
    }

    pub fn take(&mut self, length: usize) {
        let feeds = memchr::memchr_iter(b'\n', &self.text.buffered().as_bytes()[..length]).count();
        self.line = self.line.saturating_add(feeds as u32);
        self.bytes_taken += length;
        self.text.consume(length);
    }

    /// The next byte that is not blank, which stays to be taken.
    pub fn peek(&mut self) -> Result<Option<u8>, ImportError> {
        loop {
            let text = self.text.buffered();
            let rest = text.trim_ascii_start();
            let (blanks, next) = (text.len() - rest.len(), rest.bytes().next());
            if blanks > 0 {
                self.take(blanks);
            }
            if next.is_some() || self.text.has_ended() {
                return Ok(next);
            }
            self.text.extend()?;
        }
    }

    /// Takes the next sign if it is this one, and says whether it was.
    pub fn accept(&mut self, sign: u8) -> Result<bool, ImportError> {
        let is_there = self.peek()?.ok_or_else(|| self.cut_short())? == sign;
        self.take(usize::from(is_there));
        Ok(is_there)
    }

    pub fn expect(&mut self, sign: u8) -> Result<(), ImportError> {
        match self.accept(sign)? {
            true => Ok(()),
            false => Err(self.problem(&format!("“{}” is expected", char::from(sign)))),
        }
    }

    /// Takes one value. `read` parses it, and is tried again with more text for as long as that runs out.
    pub fn value<Made>(
        &mut self,
        mut read: impl FnMut(Source) -> Result<(Made, usize), Failure>,
    ) -> Result<Made, ImportError> {
        loop {
            let is_in_number = |last: char| last.is_ascii_digit() || "+-.eE".contains(last);
            match read(Source(self.text.buffered().trim_end_matches(is_in_number))) {
                Ok((made, length)) => {
                    self.take(length);
                    return Ok(made);
                }
                Err(Failure::Json(error)) if !error.is_eof() => {
                    self.line = self
                        .line
                        .saturating_add((error.line() as u32).saturating_sub(1));
                    return Err(self.problem(&reason_of(&error)));
                }
                Err(_) => self.read_on()?,
            }
        }
    }

    /// Doubles the text at hand, so that a long value is tried only a few times.
    fn read_on(&mut self) -> Result<(), ImportError> {
        let length = self.text.buffered().len();
        if self.text.has_ended() {
            return Err(self.cut_short());
        } else if length > MAX_VALUE_BYTES {
            return Err(self.problem("one value is longer than 256 MiB"));
        }
        while self.text.buffered().len() <= (2 * length).min(MAX_VALUE_BYTES)
            && !self.text.has_ended()
        {
            self.text.extend()?;
        }
        Ok(())
    }

    /// Takes the rest of a line that is no JSON.
    pub fn rest_of_line(&mut self) -> Result<String, ImportError> {
        while !self.text.buffered().contains(['\n', '\r']) && !self.text.has_ended() {
            self.read_on()?;
        }
        let line = self
            .text
            .buffered()
            .split(['\n', '\r'])
            .next()
            .unwrap_or_default()
            .to_owned();
        self.take(line.len());
        Ok(line)
    }
}
