//! Answers the questions about open listings, and writes what leaves the page.

use crate::engine::desk::Opened;
use crate::engine::jobs::{ExportReview, ExportRows, ExportTree, Purpose};
use crate::engine::parts::Parts;
use crate::export::{Contents, Export, Format, share};
use crate::model::{GoneMark, SkippedLine};
use crate::protocol::{
    FileOf, GoneMarks, Leaving, ListingKey, PackLink, Portion, QuestionId, SkippedLines,
    WhatWouldLeave, WriteFile,
};
use crate::review::FileWriter;

fn opened<'a>(parts: &'a Parts, key: &ListingKey) -> Result<&'a Opened, String> {
    (parts.desk.listings.find(key)).ok_or_else(|| format!("{key} is not open."))
}

fn clipped(text: &str) -> String {
    const WIDTH: usize = 2000;
    let (shown, rest) = text.split_at(text.floor_char_boundary(WIDTH));
    format!("{shown}{}", if rest.is_empty() { "" } else { "…" })
}

pub fn skipped_lines(
    parts: &mut Parts,
    SkippedLines { key, limit }: SkippedLines,
) -> Result<Portion<SkippedLine>, String> {
    let lines = opened(parts, &key)?.listing().provenance.skipped.iter();
    let clip = |line: &SkippedLine| SkippedLine {
        number: line.number,
        text: clipped(&line.text),
    };
    Ok(Portion::first(limit, lines.map(clip)))
}

pub fn gone_marks(
    parts: &mut Parts,
    GoneMarks { key, limit }: GoneMarks,
) -> Result<Portion<GoneMark>, String> {
    let marks = opened(parts, &key)?.listing().marks.gone.iter();
    let clip = |mark: &GoneMark| GoneMark {
        text: mark.text.as_deref().map(clipped),
        ..mark.clone()
    };
    Ok(Portion::first(limit, marks.map(clip)))
}

fn contents_of<'a>(parts: &Parts, keys: impl IntoIterator<Item = &'a ListingKey>) -> Contents {
    let mut contents = Contents::default();
    for opened in keys
        .into_iter()
        .filter_map(|key| parts.desk.listings.find(key))
    {
        let listing = opened.listing();
        let rows = listing
            .rows
            .ids()
            .filter(|&row| !listing.rows.is_hidden(row));
        contents.add(listing, rows, &listing.marks.gone);
    }
    contents
}

pub fn leaving(parts: &mut Parts, _: WhatWouldLeave) -> Result<Leaving, String> {
    parts.refresh();
    let (viewer, listing) = parts.presenter.result(&parts.desk.listings);
    let rows = viewer.shown_rows(listing);
    let export = Export {
        filter: viewer.filter_text(),
        ..Export::new(Format::Markdown, listing, &rows)
    };
    let lens = parts.presenter.lens();
    Ok(Leaving {
        view: export.contents(),
        listings: contents_of(parts, &lens.listings),
        earlier: (lens.against.as_ref()).map(|key| contents_of(parts, [key])),
    })
}

fn to_write<'a>(parts: &'a mut Parts, key: &ListingKey) -> Result<&'a mut Opened, String> {
    let id = opened(parts, key)?.id;
    parts.finish_survey(id)?;
    let opened = parts
        .desk
        .listings
        .get_mut(id)
        .filter(|it| it.is_complete());
    opened.ok_or_else(|| format!("{key} is still being opened."))
}

pub fn pack_link(parts: &mut Parts, _: PackLink) -> Result<(String, Contents), String> {
    let key = parts.presenter.lens().only().cloned();
    let key = key.ok_or("A link holds one listing. Show one alone, or use Save as HTML.")?;
    if opened(parts, &key)?.listing().rows.all_text().len() > share::MAX_CONTENT_BYTES {
        return Err(share::ShareError::TooLarge.to_string());
    }
    let file = to_write(parts, &key)?.consult().0.review_file();
    let payload = share::pack(&file).map_err(|error| error.to_string())?;
    Ok((payload, contents_of(parts, [&key])))
}

pub fn start_file(
    parts: &mut Parts,
    question: QuestionId,
    WriteFile { of }: WriteFile,
) -> Result<(), String> {
    let is_growing = |it: &Opened| !it.is_complete() && parts.presenter.is_shown(&it.key);
    let (viewer, listing) = parts.presenter.result(&parts.desk.listings);
    let (format, rows) = match of {
        FileOf::Selection => (Format::Text, viewer.selected_rows(listing)),
        FileOf::View(_) if parts.desk.listings.iter().any(is_growing) => {
            return Err(
                "The listing is not complete yet, so an export would lack lines.".to_owned(),
            );
        }
        FileOf::View(format) => (format, viewer.shown_rows(listing)),
        FileOf::Tree => {
            let source = parts.desk.source().filter(|it| !it.tree.is_published());
            let serial = source.ok_or("No folder or archive is open.")?.serial;
            parts.jobs.start(
                Purpose::Export(question),
                ExportTree {
                    question,
                    serial,
                    files_written: 0,
                },
            );
            return Ok(());
        }
        FileOf::Review(key) => {
            let opened = to_write(parts, &key)?;
            let job = ExportReview {
                question,
                id: opened.id,
                revisions: opened.revisions(),
                writer: FileWriter::new(opened.listing(), opened.review()),
            };
            parts.jobs.start(Purpose::Export(question), job);
            return Ok(());
        }
    };
    let job = ExportRows {
        question,
        format,
        rows,
        filter: viewer.filter_text().to_owned(),
        edition: parts.presenter.edition(&parts.desk.listings),
        parts_written: 0,
    };
    parts.jobs.start(Purpose::Export(question), job);
    Ok(())
}
