//! Walks a log's outer levels: its runs, and the members and the results of each.

use std::collections::VecDeque;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::run::Run;
use super::schema::SarifResult;
use super::stream::Stream;
use crate::import::decode::Decoded;
use crate::import::error::ImportError;
use crate::import::feed::Step;
use crate::import::line::Line;
use crate::import::notices::Notice;
use crate::import::scan::abridged;
use crate::import::sink::Sink;
use crate::model::{MAX_ROWS, MAX_TEXT_BYTES};

/// Packed results are kept in blocks of about this size, and a step adds the rows of one.
const BLOCK_BYTES: usize = 256 << 10;

pub struct SarifLog {
    stream: Stream,
    level: Level,
    /// Nothing has been read yet at this level, so no comma comes next.
    is_at_start: bool,
    run: Run,
    has_runs: bool,
    has_results: bool,
    waiting: VecDeque<Vec<u8>>,
    result_count: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    /// Before a log or after one.
    Outside,
    Log,
    Runs,
    Run,
    Results,
    Artifacts,
    /// The run has ended, and its results become rows.
    Adding,
}

impl SarifLog {
    /// Whether a log starts within the first lines of `head`.
    pub fn is_in(head: &str) -> bool {
        const KEYS: [&str; 5] = [
            "version",
            "$schema",
            "runs",
            "properties",
            "inlineExternalProperties",
        ];
        let lines = head
            .split_inclusive(['\n', '\r'])
            .filter(|it| !it.trim_ascii().is_empty())
            .take(8);
        let Some(line) = lines
            .map(str::trim_ascii_start)
            .find(|it| it.starts_with('{'))
        else {
            return false;
        };
        let object = &head[line.as_ptr().addr() - head.as_ptr().addr() + 1..];
        let first_key = object
            .trim_ascii_start()
            .strip_prefix('"')
            .and_then(|it| it.split('"').next());
        first_key.is_some_and(|key| KEYS.contains(&key))
            && (object.contains("\"runs\"") || object.contains("sarif-"))
    }

    pub fn new(text: Decoded) -> Self {
        Self {
            stream: Stream::new(text),
            level: Level::Outside,
            is_at_start: true,
            run: Run::default(),
            has_runs: false,
            has_results: false,
            waiting: VecDeque::new(),
            result_count: 0,
        }
    }

    pub fn step(&mut self, sink: &mut Sink) -> Result<Step, ImportError> {
        const BYTES_IN_A_STEP: usize = 1 << 20;
        let goal = self.stream.bytes_taken + BYTES_IN_A_STEP;
        while self.stream.bytes_taken < goal {
            match self.level {
                Level::Outside if self.stream.peek()?.is_none() => return Ok(Step::Done),
                Level::Outside => self.read_outside(sink)?,
                Level::Adding => match self.waiting.pop_front() {
                    Some(block) if block.len() >= BLOCK_BYTES => {
                        return self.add(&block, sink).map(|()| Step::More);
                    }
                    Some(block) => self.add(&block, sink)?,
                    None => self.level = Level::Runs,
                },
                _ => self.read_inside(sink)?,
            }
        }
        Ok(Step::More)
    }

    fn read_outside(&mut self, sink: &mut Sink) -> Result<(), ImportError> {
        if self.stream.accept(b'{')? {
            self.has_runs = false;
            self.enter(Level::Log);
            return Ok(());
        }
        let text = &self.stream.rest_of_line()?;
        if !text.starts_with("```") {
            sink.skip(&Line {
                number: self.stream.line,
                text,
                ..Line::default()
            });
        }
        Ok(())
    }

    fn enter(&mut self, level: Level) {
        (self.level, self.is_at_start) = (level, true);
    }

    /// Reads one member or one element, or the end of the level.
    fn read_inside(&mut self, sink: &mut Sink) -> Result<(), ImportError> {
        let is_object = matches!(self.level, Level::Log | Level::Run);
        let is_first = std::mem::take(&mut self.is_at_start);
        if self.stream.accept(if is_object { b'}' } else { b']' })? {
            return self.leave(sink);
        } else if !is_first {
            self.stream.expect(b',')?;
        }
        match self.level {
            Level::Runs => {
                self.stream.expect(b'{')?;
                (self.run, self.has_results) = (Run::default(), false);
                self.enter(Level::Run);
            }
            Level::Results => self.read_result()?,
            Level::Artifacts => {
                let artifact = self.owned()?;
                self.run.artifacts.push(artifact);
            }
            _ => {
                let key: String = self.parsed()?;
                self.stream.expect(b':')?;
                self.read_member(&key, sink)?;
            }
        }
        Ok(())
    }

    fn leave(&mut self, sink: &mut Sink) -> Result<(), ImportError> {
        self.level = match self.level {
            Level::Log if !self.has_runs => {
                return Err(self.stream.problem("it has no list of runs"));
            }
            Level::Log => Level::Outside,
            Level::Runs => Level::Log,
            Level::Run => {
                self.run.complete(sink);
                if !self.has_results {
                    sink.notice(Notice::RunFailed, self.run.tool_name().unwrap_or_default());
                }
                Level::Adding
            }
            _ => Level::Run,
        };
        Ok(())
    }

    fn read_member(&mut self, key: &str, sink: &mut Sink) -> Result<(), ImportError> {
        match (self.level, key) {
            _ if self.stream.peek()? == Some(b'n') => _ = self.parsed::<IgnoredAny>()?,
            (Level::Log, "version") => {
                let version: String = self.parsed()?;
                if !version.starts_with("2.1") {
                    return Err(self.stream.problem(&format!(
                        "it is version {}, and only 2.1.0 is read",
                        abridged(&version)
                    )));
                }
            }
            (Level::Log, "runs") => {
                self.stream.expect(b'[')?;
                self.enter(Level::Runs);
                self.has_runs = true;
                sink.observations.is_format_certain = true;
            }
            (Level::Run, "results" | "artifacts") => {
                self.stream.expect(b'[')?;
                self.has_results |= key == "results";
                self.enter(if key == "results" {
                    Level::Results
                } else {
                    Level::Artifacts
                });
            }
            (Level::Run, "tool") => self.run.tool = self.owned()?,
            (Level::Run, "originalUriBaseIds") => self.run.bases = self.owned()?,
            (Level::Run, "invocations") => self.run.invocations = self.owned()?,
            (Level::Run, "logicalLocations") => self.run.logical_locations = self.owned()?,
            (Level::Run, "threadFlowLocations") => self.run.steps = self.owned()?,
            (Level::Run, "columnKind") => {
                self.run.counts_characters = self.parsed::<String>()? == "unicodeCodePoints"
            }
            (Level::Run, "externalPropertyFileReferences") => {
                self.parsed::<IgnoredAny>()?;
                sink.notice(
                    Notice::OnePage,
                    "nothing from the other files that its SARIF refers to",
                );
            }
            _ => _ = self.parsed::<IgnoredAny>()?,
        }
        Ok(())
    }

    fn parsed<Parsed: DeserializeOwned>(&mut self) -> Result<Parsed, ImportError> {
        self.stream.value(|source| source.parse())
    }

    fn owned<Owned: Deserialize<'static>>(&mut self) -> Result<Owned, ImportError> {
        self.stream.value(|source| source.parse_owned())
    }

    fn read_result(&mut self) -> Result<(), ImportError> {
        self.result_count += 1;
        if self.result_count > MAX_ROWS {
            return Err(ImportError::TooManyRows);
        }
        let has_room = self.waiting.back().is_some_and(|it| it.len() < BLOCK_BYTES);
        let mut block = has_room
            .then(|| self.waiting.pop_back())
            .flatten()
            .unwrap_or_default();
        self.stream.value(|source| {
            let (result, length) = source.parse::<SarifResult>()?;
            block = postcard::to_extend(&result, std::mem::take(&mut block))
                .expect("a result always fits in a vector");
            Ok(((), length))
        })?;
        self.waiting.push_back(block);
        Ok(())
    }

    fn add(&self, mut block: &[u8], sink: &mut Sink) -> Result<(), ImportError> {
        while !block.is_empty() {
            let result;
            (result, block) = postcard::take_from_bytes(block).expect("it was packed here");
            self.run.add(&result, sink)?;
            // Results share their rules' texts, so a short log can hold very much.
            if sink.listing.rows.text_bytes() > MAX_TEXT_BYTES as u64 {
                return Err(ImportError::TooMuchText);
            }
        }
        Ok(())
    }
}
