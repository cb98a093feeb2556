//! Answers the questions about open listings, and writes what leaves the page.

use crate::engine::desk::Opened;
use crate::engine::parts::Parts;
use crate::engine::port::Effect;
use crate::export::{Contents, Export, Format, share};
use crate::model::{GoneMark, RowId, SkippedLine};
use crate::protocol::{
    FileOf, GoneMarks, Leaving, ListingKey, PackLink, Portion, SkippedLines, WhatWouldLeave,
    WriteFile,
};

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
        contents.add(listing, listing.rows.ids(), &listing.marks.gone);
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

fn review_file(parts: &mut Parts, key: &ListingKey) -> Result<Vec<u8>, String> {
    let id = opened(parts, key)?.id;
    parts.desk.finish_survey(id);
    let opened = parts
        .desk
        .listings
        .get_mut(id)
        .filter(|it| it.is_complete());
    let opened = opened.ok_or_else(|| format!("{key} is still being opened."))?;
    Ok(opened.consult().0.review_file())
}

pub fn pack_link(parts: &mut Parts, _: PackLink) -> Result<(String, Contents), String> {
    let key = parts.presenter.lens().only().cloned();
    let key = key.ok_or("A link holds one listing. Show one alone, or use Save as HTML.")?;
    if opened(parts, &key)?.listing().rows.all_text().len() > share::MAX_CONTENT_BYTES {
        return Err(share::ShareError::TooLarge.to_string());
    }
    let payload = share::pack(&review_file(parts, &key)?).map_err(|error| error.to_string())?;
    Ok((payload, contents_of(parts, [&key])))
}

pub fn write_file(parts: &mut Parts, WriteFile { of }: WriteFile) -> Result<(), String> {
    let is_growing = |it: &Opened| !it.is_complete() && parts.presenter.is_shown(&it.key);
    let (viewer, listing) = parts.presenter.result(&parts.desk.listings);
    match of {
        FileOf::Selection => export(parts, Format::Text, &viewer.selected_rows(listing)),
        FileOf::View(_) if parts.desk.listings.iter().any(is_growing) => {
            return Err(
                "The listing is not complete yet, so an export would lack lines.".to_owned(),
            );
        }
        FileOf::View(format) => export(parts, format, &viewer.shown_rows(listing)),
        FileOf::Review(key) => {
            let bytes = review_file(parts, &key)?;
            parts.outbox.emit(Effect::FilePart(&bytes));
        }
    }
    Ok(())
}

fn export(parts: &mut Parts, format: Format, rows: &[RowId]) {
    let (viewer, listing) = parts.presenter.result(&parts.desk.listings);
    let export = Export {
        filter: viewer.filter_text(),
        review: parts
            .presenter
            .shown()
            .only(&parts.desk.listings)
            .map(Opened::review),
        ..Export::new(format, listing, rows)
    };
    let mut bytes = Vec::new();
    for part in 0..export.part_count() {
        bytes.clear();
        export.write_part(part, &mut bytes);
        parts.outbox.emit(Effect::FilePart(&bytes));
    }
}
