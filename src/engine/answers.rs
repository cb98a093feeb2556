//! Answers the page's questions about listings, and writes the files that it saves.

use super::Engine;
use super::opened::Opened;
use crate::export::{Export, Format, share};
use crate::model::RowId;
use crate::protocol::{Answer, FileOf, List, ListEntry, ListOf, Question, Reply};
use crate::query::Dialect;
use crate::review::{self, GoneMark};
use crate::views::Viewer;

impl Engine {
    pub(super) fn ask(&mut self, id: u32, question: Question) {
        // What was asked for before the question goes out first, and is what it is about.
        self.publish(false);
        let answer = match question {
            Question::Complete {
                dialect: Dialect::Filter,
                text,
                caret,
            } => Ok(Answer::Completions(Viewer::complete(
                self.shown.listing(&self.listings),
                &text,
                caret,
            ))),
            Question::Complete {
                dialect: Dialect::Search,
                text,
                caret,
            } => Ok(Answer::Completions(
                self.complete_search(&text, caret).unwrap_or_default(),
            )),
            Question::List {
                of: ListOf::SkippedLines(key),
                limit,
            } => self
                .opened(&key)
                .map(|opened| Answer::List(skipped_lines(opened, limit))),
            Question::List {
                of: ListOf::GoneMarks(key),
                limit,
            } => self
                .opened(&key)
                .map(|opened| Answer::List(gone_marks(opened, limit))),
            Question::List { of, limit } => match self.tree_list(id, of, limit).transpose() {
                Some(list) => list.map(Answer::List),
                None => return,
            },
            Question::Source { path, lines } => self.source_lines(path, lines).map(Answer::Source),
            Question::File(of) => self.write(of).map(|()| Answer::File),
            Question::Share => self.share().map(Answer::Text),
        };
        self.outbox.send(Reply::Answer(id, answer));
    }

    fn opened(&self, key: &str) -> Result<&Opened, String> {
        self.position_of_key(key)
            .map(|index| &self.listings[index])
            .ok_or_else(|| format!("{key} is not open."))
    }

    fn review_file(&self, key: &str) -> Result<Vec<u8>, String> {
        let opened = Some(self.opened(key)?)
            .filter(|opened| opened.is_complete)
            .ok_or_else(|| format!("{key} is still being opened."))?;
        let mut bytes = Vec::new();
        review::write_file(&opened.listing, &opened.review, &mut bytes);
        Ok(bytes)
    }

    fn share(&self) -> Result<String, String> {
        let lens = self.viewer.lens();
        let ([key], None) = (&lens.listings[..], &lens.against) else {
            return Err(
                "A link holds one listing. Show one alone, or use Save as HTML.".to_owned(),
            );
        };
        if self.opened(key)?.listing.rows.all_text().len() > share::MAX_CONTENT_BYTES {
            return Err(share::ShareError::TooLarge.to_string());
        }
        share::pack(&self.review_file(key)?).map_err(|error| error.to_string())
    }

    fn write(&mut self, of: FileOf) -> Result<(), String> {
        let listing = self.shown.listing(&self.listings);
        match of {
            FileOf::Selection => self.export(Format::Text, &self.viewer.selected_rows(listing)),
            FileOf::View(_)
                if self
                    .listings
                    .iter()
                    .any(|opened| !opened.is_complete && self.is_shown(&opened.key)) =>
            {
                return Err(
                    "The listing is not complete yet, so an export would lack lines.".to_owned(),
                );
            }
            FileOf::View(format) => self.export(format, &self.viewer.shown_rows(listing)),
            FileOf::Review(key) => self.outbox.write(&self.review_file(&key)?),
        }
        Ok(())
    }

    fn export(&mut self, format: Format, rows: &[RowId]) {
        let review = self.shown.only(&self.listings).map(|opened| &opened.review);
        let export = Export {
            filter: self.viewer.filter_text(),
            review,
            ..Export::new(format, self.shown.listing(&self.listings), rows)
        };
        let mut bytes = Vec::new();
        for part in 0..export.part_count() {
            bytes.clear();
            export.write_part(part, &mut bytes);
            self.outbox.write(&bytes);
        }
    }
}

fn skipped_lines(opened: &Opened, limit: u32) -> List {
    const WIDTH: usize = 2000;
    List::first(limit, opened.listing.provenance.skipped.iter(), |line| {
        let (shown, rest) = line.text.split_at(line.text.floor_char_boundary(WIDTH));
        ListEntry {
            name: format!("{shown}{}", if rest.is_empty() { "" } else { "…" }),
            detail: format!("line {}", line.number),
            ..ListEntry::default()
        }
    })
}

fn gone_marks(
    Opened {
        listing, review, ..
    }: &Opened,
    limit: u32,
) -> List {
    let entry = |GoneMark {
                     path,
                     line,
                     text,
                     opinions,
                 }| {
        let verdicts: Vec<_> = opinions
            .iter()
            .filter_map(|opinion| Some(opinion.verdict?.word()))
            .collect();
        let place: Vec<_> = path
            .into_iter()
            .chain(line.map(|line| format!("line {line}")))
            .collect();
        let text = text.map_or("(only a hash of its text was stored)".to_owned(), |text| {
            text.trim().to_owned()
        });
        let notes = opinions
            .iter()
            .filter_map(|opinion| Some(format!("\nNote: {}", opinion.note.as_ref()?)));
        ListEntry {
            name: std::iter::once(text).chain(notes).collect(),
            detail: format!("{} · {}", verdicts.join(", "), place.join(", ")),
            ..ListEntry::default()
        }
    };
    List::first(limit, 0..review.gone_count(), |index| {
        review.gone(listing, index).map(entry).unwrap_or_default()
    })
}
