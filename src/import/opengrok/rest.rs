//! Reads replies of `/api/v1/search`. A reply is one JSON value, so it is parsed once it is whole.

use std::fmt;
use std::io::Cursor;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::caps::{HITS_PER_FILE, Scanned, notice_caps};
use super::framing::notice_partial_page;
use super::markup::{Piece, PieceKind, pieces};
use crate::import::error::ImportError;
use crate::import::held::HeldLines;
use crate::import::json::{JsonString, problem};
use crate::import::line::Line;
use crate::import::notices::Notice;
use crate::import::parser::LineParser;
use crate::import::scan::number;
use crate::import::sink::Sink;
use crate::model::Row;

/// Starts a line that the server rebuilt from ctags, and did not find in the file.
const FROM_CTAGS: &str = "<html>";
const MAX_BYTES: usize = 256 << 20;
const MAX_LINES: usize = 5_000_000;

#[derive(Default)]
pub struct Rest {
    lines: HeldLines,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reply<'a> {
    result_count: Option<u32>,
    start_document: Option<u32>,
    #[serde(borrow, deserialize_with = "in_order")]
    results: ReplyFiles<'a>,
}

type ReplyFiles<'a> = Vec<(JsonString<'a>, Vec<ReplyLine<'a>>)>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ReplyLine<'a> {
    #[serde(borrow)]
    line: JsonString<'a>,
    #[serde(borrow)]
    line_number: Option<JsonString<'a>>,
    #[serde(borrow)]
    tag: Option<JsonString<'a>>,
}

fn in_order<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ReplyFiles<'de>, D::Error> {
    struct Entries;
    impl<'de> Visitor<'de> for Entries {
        type Value = ReplyFiles<'de>;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            out.write_str("a map from paths to hits")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<ReplyFiles<'de>, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
    deserializer.deserialize_map(Entries)
}

/// Appends a hit as a page has it. Only `<b>` is markup there: any other `<` is the source's own.
fn push_markup(html: &mut String, line: &str) {
    html.push_str("<a class=s>");
    let mut written = 0;
    for at in memchr::memchr3_iter(b'<', b'\r', b'\n', line.as_bytes()) {
        if !line[at..].starts_with("<b>") && !line[at..].starts_with("</b>") {
            html.push_str(&line[written..at]);
            html.push_str(if line[at..].starts_with('<') {
                "&lt;"
            } else {
                " "
            });
            written = at + 1;
        }
    }
    html.push_str(&line[written..]);
}

/// Fills `piece` from a hit that has no escapes.
fn split_bold(line: &str, piece: &mut Piece) {
    piece.text.clear();
    piece.bold.clear();
    let mut written = 0;
    let mut start = None;
    for at in memchr::memchr_iter(b'<', line.as_bytes()) {
        let Some(tag) = ["<b>", "</b>"]
            .into_iter()
            .find(|tag| line[at..].starts_with(tag))
        else {
            continue;
        };
        piece.text += &line[written..at];
        written = at + tag.len();
        piece
            .bold
            .extend(start.map(|start| start..piece.text.len()));
        start = (tag == "<b>").then_some(piece.text.len());
    }
    piece.text += &line[written..];
    piece
        .bold
        .extend(start.map(|start| start..piece.text.len()));
}

impl ReplyLine<'_> {
    fn number(&self) -> Option<u32> {
        Some(number(&self.line_number.as_ref()?.0)?.0)
    }

    fn markup(&self) -> &str {
        let line = self.line.0.trim_end_matches(['\r', '\n']);
        line.strip_prefix(FROM_CTAGS).unwrap_or(line)
    }

    /// Whether the line has entities or line breaks. Most have none, and so need no tokenizer.
    fn has_escapes(&self) -> bool {
        memchr::memchr3(b'&', b'\r', b'\n', self.markup().as_bytes()).is_some()
    }

    /// Whether this stands for a file that matched although no line was found.
    fn is_placeholder(&self) -> bool {
        self.number().is_none() && matches!(self.line.0.trim(), "..." | "…" | "")
    }
}

/// Leaves out the definitions that the server appends from ctags, which no limit applies to.
fn scanned<'a>(path: &'a str, lines: &[ReplyLine]) -> Scanned<'a> {
    let texts = || {
        let all = lines.iter().map(|line| &*line.line.0);
        all.filter(|text| !text.starts_with(FROM_CTAGS))
    };
    let bold = memchr::memmem::Finder::new("<b>");
    let lines = texts().count();
    // Counting is only worth its time where the limit may have been reached.
    let hits = texts()
        .take(HITS_PER_FILE + 1)
        .map(|text| bold.find_iter(text.as_bytes()).count());
    Scanned {
        path,
        lines,
        hits: hits.sum(),
    }
}

fn read_reply(mut reply: Reply, sink: &mut Sink) {
    sink.observations.is_format_certain = true;
    let before = u64::from(reply.start_document.unwrap_or(0));
    let last = before + reply.results.len() as u64;
    let file_count = reply.result_count.map_or(last, u64::from);
    notice_partial_page(before + 1, last, file_count, sink);
    let scanned: Vec<_> = (reply.results.iter())
        .map(|(path, lines)| scanned(&path.0, lines))
        .collect();
    notice_caps(file_count, &scanned, sink);
    let mut html = String::new();
    for (path, hits) in &mut reply.results {
        hits.retain(|hit| !hit.is_placeholder());
        if hits.is_empty() {
            sink.notice(Notice::FileWithoutRows, &path.0);
        }
        let escaped = hits.iter().filter(|hit| hit.has_escapes());
        escaped.for_each(|hit| push_markup(&mut html, hit.markup()));
    }
    let hits = reply
        .results
        .iter()
        .flat_map(|(path, hits)| hits.iter().map(move |hit| (path, hit)));
    let mut unescaped = pieces(Box::new(Cursor::new(html)))
        .flatten()
        .filter(|piece| piece.kind == PieceKind::Row);
    let mut piece = Piece::default();
    for (path, hit) in hits {
        if hit.has_escapes() {
            piece = unescaped.next().unwrap_or_default();
            piece.text.retain(|letter| letter != '\n');
        } else {
            split_bold(hit.markup(), &mut piece);
        }
        let id = sink.row(Row {
            path: Some(&path.0),
            line: hit.number(),
            tag: hit
                .tag
                .as_ref()
                .map(|tag| tag.0.trim())
                .filter(|tag| !tag.is_empty()),
            text: &piece.text,
            ..Row::default()
        });
        sink.add_hits(id, piece.bold.iter().cloned());
    }
}

impl LineParser for Rest {
    fn line(&mut self, line: &Line, _: &mut Sink) -> bool {
        self.lines.push(line);
        true
    }

    fn check_limits(&self) -> Result<(), ImportError> {
        let fits = self.lines.text().len() <= MAX_BYTES && self.lines.len() <= MAX_LINES;
        fits.then_some(()).ok_or(ImportError::ReplyTooLarge)
    }

    /// Parses the replies. Several pages may follow each other, and other text may stand around them.
    fn finish(&mut self, sink: &mut Sink) -> Result<(), ImportError> {
        let text = self.lines.text().trim_ascii_end();
        let mut start = 0;
        let mut read = 0;
        for line in self.lines.iter() {
            let end = text.len().min(start + line.text.len());
            read = read.max(start);
            while let Some(rest) = text
                .get(read..end)
                .map(str::trim_ascii)
                .filter(|rest| !rest.is_empty())
            {
                if !rest.starts_with('{') {
                    sink.skip(&Line { text: rest, ..line });
                    break;
                }
                let mut replies = serde_json::Deserializer::from_str(&text[read..]).into_iter();
                let Some(reply) = replies.next() else { break };
                read_reply(reply.map_err(|error| problem(line.number, &error))?, sink);
                read += replies.byte_offset();
            }
            start = end + 1;
        }
        Ok(())
    }
}
