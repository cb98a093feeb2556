//! Hands an export to its format's writer, a part at a time.

use std::io::{self, Write};

use super::job::{Export, Format, Part};
use super::{csv, jsonl, markdown, opengrok, plain, quickfix, sarif, text};

/// A part takes a few milliseconds to write.
const ROWS_IN_A_PART: usize = 4096;
/// Enough for most rows in any format, so that a part is not copied as it grows.
const BYTES_FOR_A_ROW: usize = 384;

impl Export<'_> {
    /// There is always at least one part, since a format may have a heading.
    pub fn part_count(&self) -> usize {
        self.rows.len().div_ceil(ROWS_IN_A_PART).max(1)
    }

    /// Appends one part to `out`. All parts in order make the output.
    pub fn write_part(&self, index: usize, out: &mut Vec<u8>) {
        let (earlier, rest) = self.rows.split_at(index * ROWS_IN_A_PART);
        let part = Part {
            rows: &rest[..rest.len().min(ROWS_IN_A_PART)],
            previous: earlier.last().copied(),
            is_last: rest.len() <= ROWS_IN_A_PART,
        };
        out.reserve(part.rows.len() * BYTES_FOR_A_ROW);
        let start = out.len();
        match self.format {
            Format::Text => return text::write(self, part, out),
            Format::Jsonl => jsonl::write(self, part, out),
            Format::OpenGrok => opengrok::write(self, part, out),
            Format::Quickfix => quickfix::write(self, part, out),
            Format::Sarif => sarif::write(self, part, out),
            Format::Csv => csv::write(self, part, out),
            Format::Markdown => markdown::write(self, part, out),
        }
        if self.terminal {
            let written = out.split_off(start);
            for line in String::from_utf8_lossy(&written).split_terminator('\n') {
                plain::push_harmless(out, line);
                out.push(b'\n');
            }
        }
    }

    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut bytes = Vec::new();
        for index in 0..self.part_count() {
            bytes.clear();
            self.write_part(index, &mut bytes);
            out.write_all(&bytes)?;
        }
        out.flush()
    }
}
