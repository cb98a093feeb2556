//! The two files that git's conflict markers stand between.

use super::stream::RowStream;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Part {
    #[default]
    Both,
    Ours,
    /// What `diff3` style shows of the common ancestor.
    Base,
    Theirs,
}

pub const OPENING: &[u8] = b"<<<<<<<";

/// One file until a conflict opens, and two from there. JSON has no line that starts like a marker.
#[derive(Default)]
pub struct Sides {
    pub ours: RowStream,
    pub theirs: Option<RowStream>,
    part: Part,
    /// The start of a line, while that is too short to tell from a marker.
    start: Vec<u8>,
    /// Whether the line is a marker, once that is known.
    is_marker: Option<bool>,
}

impl Sides {
    pub fn feed(&mut self, mut text: &[u8]) {
        while !text.is_empty() {
            let end = memchr::memchr(b'\n', text).map_or(text.len(), |feed| feed + 1);
            let mut line;
            (line, text) = text.split_at(end);
            let ends_line = line.ends_with(b"\n");
            if self.is_marker.is_none() {
                let (more, rest) = line.split_at(line.len().min(OPENING.len() - self.start.len()));
                self.start.extend_from_slice(more);
                if self.start.len() < OPENING.len() && !ends_line {
                    return;
                }
                self.begin_line();
                line = rest;
            }
            if self.is_marker == Some(false) {
                self.pass(line);
            }
            self.is_marker.take_if(|_| ends_line);
        }
    }

    fn begin_line(&mut self) {
        let mut start = std::mem::take(&mut self.start);
        let marker = match &start[..] {
            OPENING => {
                self.theirs.get_or_insert_with(|| self.ours.clone());
                Some(Part::Ours)
            }
            b"|||||||" => Some(Part::Base),
            b"=======" => Some(Part::Theirs),
            b">>>>>>>" => Some(Part::Both),
            _ => None,
        };
        let marker = marker.filter(|_| self.theirs.is_some());
        self.is_marker = Some(marker.is_some());
        match marker {
            Some(part) => self.part = part,
            None => self.pass(&start),
        }
        start.clear();
        self.start = start;
    }

    fn pass(&mut self, text: &[u8]) {
        let part = self.part;
        for (side, own) in self.iter_mut().zip([Part::Ours, Part::Theirs]) {
            if part == Part::Both || part == own {
                side.feed(text);
            }
        }
    }

    /// Reads what it can of what was fed.
    pub fn read(&mut self, is_whole: bool) {
        if is_whole {
            self.begin_line();
        }
        self.iter_mut().for_each(|side| side.read(is_whole));
    }

    fn iter_mut(&mut self) -> impl Iterator<Item = &mut RowStream> {
        std::iter::once(&mut self.ours).chain(&mut self.theirs)
    }
}
