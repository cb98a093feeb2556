//! Reads either page as HTML, saved or from the clipboard. Links give paths, and bold text hits.

use std::io::Read;

use percent_encoding::percent_decode_str;

use super::annotations::scope_name;
use super::framing::{is_more_link, read_lines_title, read_results_title};
use super::markup::{Piece, PieceKind, Pieces, pieces};
use crate::import::error::ImportError;
use crate::import::feed::Step;
use crate::import::heading::Heading;
use crate::import::line::Line;
use crate::import::notices::Notice;
use crate::import::scan::number;
use crate::import::sink::Sink;
use crate::model::{Role, Row};

pub struct HtmlPage {
    pieces: Pieces,
    /// The latest link, up to its fragment.
    address: String,
    file: Heading,
}

/// The path in `https://host/source/xref/demo/my%20queue.c?r=1`.
fn path_in(address: &str) -> Option<String> {
    let local = address.split_once("://").map_or(address, |(_, rest)| {
        rest.trim_start_matches(|letter| letter != '/')
    });
    let (_, path) = local.split('?').next()?.split_once("/xref/")?;
    Some(format!("/{}", percent_decode_str(path).decode_utf8_lossy()))
}

impl HtmlPage {
    /// Whether `head` is markup. Unless it shows OpenGrok's classes, other formats come first.
    pub fn may_be(head: &str) -> bool {
        // Windows puts offsets before the HTML on its clipboard.
        head.trim_start().starts_with('<')
            || head.starts_with("Version:") && head.contains("StartHTML:")
    }

    pub fn surely_is(head: &str) -> bool {
        Self::may_be(head)
            && !head.starts_with("<stdin>")
            && (head.contains("class=\"l\"") || head.contains("pagetitle"))
    }

    pub fn new(html: Box<dyn Read>) -> Self {
        Self {
            pieces: pieces(html),
            address: String::new(),
            file: Heading::default(),
        }
    }

    /// Reads up to `count` pieces, of which most are rows.
    pub fn step(&mut self, count: usize, sink: &mut Sink) -> Result<Step, ImportError> {
        for _ in 0..count {
            let Some(piece) = self.pieces.next() else {
                self.file.set(None, sink);
                let is_listing =
                    sink.observations.is_format_certain || !sink.listing.rows.is_empty();
                return is_listing
                    .then_some(Step::Done)
                    .ok_or(ImportError::OtherHtml);
            };
            self.read(piece?, sink);
        }
        Ok(Step::More)
    }

    fn read(&mut self, piece: Piece, sink: &mut Sink) {
        match piece.kind {
            PieceKind::Row => self.read_row(piece, sink),
            PieceKind::Title => {
                let title = piece.text.split_whitespace().collect::<Vec<_>>().join(" ");
                if !read_lines_title(&title, sink) && !read_results_title(&title, sink) {
                    skip(&piece, sink);
                }
            }
            PieceKind::FileName => self.follow(&piece.link, sink),
            _ if is_more_link(&piece.text) => {
                sink.notice(Notice::MoreHits, self.file.path().unwrap_or_default())
            }
            PieceKind::Stray => skip(&piece, sink),
            PieceKind::Other => {}
        }
    }

    fn follow(&mut self, address: &str, sink: &mut Sink) {
        if address != self.address {
            address.clone_into(&mut self.address);
            let path = path_in(address);
            if path.as_deref() != self.file.path() {
                self.file.set(path, sink);
            }
        }
    }

    fn read_row(&mut self, mut piece: Piece, sink: &mut Sink) {
        if piece.text.contains('\n') {
            piece.text = piece.text.trim_end_matches('\n').replace('\n', " ");
        }
        let (address, fragment) = piece.link.rsplit_once('#').unwrap_or((&piece.link, ""));
        let Some((line, _)) = number(piece.number.trim()).or_else(|| number(fragment)) else {
            return skip(&piece, sink);
        };
        self.follow(address, sink);
        let gap = usize::from(!piece.number.is_empty() && piece.text.starts_with(' '));
        let scope = piece.scope.trim();
        let scope = scope
            .strip_prefix("in")
            .filter(|name| name.starts_with(char::is_whitespace))
            .unwrap_or(scope);
        let row = Row {
            path: None,
            line: Some(line),
            role: if piece.bold.is_empty() {
                Role::Context
            } else {
                Role::Match
            },
            scope: scope_name(scope.trim_start().trim_end_matches("()")),
            tag: Some(piece.tag.trim()).filter(|tag| !tag.is_empty()),
            text: &piece.text[gap..],
        };
        let id = self.file.add(row, sink);
        sink.add_hits(
            id,
            piece
                .bold
                .iter()
                .map(|span| span.start.saturating_sub(gap)..span.end.saturating_sub(gap)),
        );
    }
}

fn skip(piece: &Piece, sink: &mut Sink) {
    let lines = (piece.line..).zip(piece.text.trim().lines());
    for (number, text) in lines.filter(|(_, text)| !text.trim().is_empty()) {
        sink.skip(&Line {
            number,
            text: text.trim(),
            ..Line::default()
        });
    }
}
