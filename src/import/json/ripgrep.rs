//! Reads `rg --json`, whose offsets count bytes of the file, valid UTF-8 or not.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde::de::Error;

use super::string::JsonString;
use crate::import::notices::Notice;
use crate::import::sink::Sink;
use crate::model::{Role, Row};

#[derive(Deserialize)]
#[serde(expecting = "one record as an object")]
struct RipgrepRecord<'a> {
    #[serde(rename = "type")]
    kind: RecordType,
    #[serde(borrow)]
    data: RecordData<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum RecordType {
    Begin,
    Match,
    Context,
    End,
    Summary,
}

#[derive(Deserialize)]
struct RecordData<'a> {
    #[serde(borrow)]
    path: Option<TextOrBytes<'a>>,
    #[serde(borrow)]
    lines: Option<TextOrBytes<'a>>,
    line_number: Option<u32>,
    #[serde(default)]
    submatches: Vec<Submatch>,
    binary_offset: Option<u64>,
}

#[derive(Deserialize)]
struct TextOrBytes<'a> {
    #[serde(borrow)]
    text: Option<JsonString<'a>>,
    /// The bytes in base64, where they are not UTF-8.
    #[serde(borrow)]
    bytes: Option<JsonString<'a>>,
}

#[derive(Deserialize)]
struct Submatch {
    start: u32,
    end: u32,
}

impl TextOrBytes<'_> {
    /// The text, with `submatches` moved to where their bytes now are.
    fn decode(
        &self,
        submatches: &mut [Submatch],
        sink: &mut Sink,
    ) -> serde_json::Result<Cow<'_, str>> {
        let bytes = match (&self.text, &self.bytes) {
            (Some(text), _) => return Ok(Cow::Borrowed(&text.0)),
            (_, Some(bytes)) => STANDARD.decode(&*bytes.0).map_err(Error::custom)?,
            _ => return Err(Error::missing_field("text")),
        };
        let mut offsets = (submatches.iter_mut())
            .flat_map(|hit| [&mut hit.start, &mut hit.end])
            .peekable();
        let mut text = String::new();
        let mut read = 0;
        for chunk in bytes.utf8_chunks() {
            let valid = chunk.valid().len();
            let invalid = chunk.invalid().len();
            while let Some(offset) =
                offsets.next_if(|offset| (**offset as usize) < read + valid + invalid)
            {
                *offset = (text.len() + (*offset as usize).saturating_sub(read)) as u32;
            }
            read += valid + invalid;
            text.push_str(chunk.valid());
            if invalid > 0 {
                text.push(char::REPLACEMENT_CHARACTER);
                sink.notice(Notice::InvalidBytes, "UTF-8");
            }
        }
        offsets.for_each(|offset| *offset = text.len() as u32);
        Ok(Cow::Owned(text))
    }
}

pub fn read_record(json: &str, sink: &mut Sink) -> serde_json::Result<()> {
    if json.starts_with('[') {
        let records: Vec<RipgrepRecord> = serde_json::from_str(json)?;
        return records.into_iter().try_for_each(|record| add(record, sink));
    }
    add(serde_json::from_str(json)?, sink)
}

fn add(RipgrepRecord { kind, mut data }: RipgrepRecord, sink: &mut Sink) -> serde_json::Result<()> {
    let path = data
        .path
        .as_ref()
        .map(|path| path.decode(&mut [], sink))
        .transpose()?;
    let role = match kind {
        RecordType::Match => Role::Match,
        RecordType::Context => Role::Context,
        RecordType::Begin | RecordType::End | RecordType::Summary => {
            if data.binary_offset.is_some() {
                sink.notice(Notice::BinaryFile, &path.unwrap_or_default());
            }
            return Ok(());
        }
    };
    let lines = data.lines.ok_or_else(|| Error::missing_field("lines"))?;
    let lines = lines.decode(&mut data.submatches, sink)?;
    let mut start = 0;
    let mut line = data.line_number;
    let mut hits = &data.submatches[..];
    // With `-U`, one record holds every line that a match touches.
    for whole in lines.strip_suffix('\n').unwrap_or(&lines).split('\n') {
        let id = sink.row(Row {
            path: path.as_deref(),
            line,
            role,
            text: whole.trim_end_matches('\r'),
            ..Row::default()
        });
        let next = start + whole.len() + 1;
        let here = hits
            .iter()
            .take_while(|hit| (hit.start as usize) < next)
            .count();
        let within = |offset: u32| (offset as usize).saturating_sub(start);
        sink.add_hits(
            id,
            hits[..here]
                .iter()
                .map(|hit| within(hit.start)..within(hit.end)),
        );
        let runs_on = hits[..here]
            .last()
            .is_some_and(|hit| hit.end as usize > next);
        hits = &hits[here - usize::from(runs_on)..];
        start = next;
        line = line.and_then(|line| line.checked_add(1));
    }
    Ok(())
}
