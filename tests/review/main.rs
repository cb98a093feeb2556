//! Comparing, marking, the review file and the store, through their public interface.
#![cfg(not(target_arch = "wasm32"))]

mod carrying;
mod comparing;
mod file;
mod marking;
mod properties;
mod shelf;

use std::io::Cursor;

use refsift::model::{Listing, Mark, RowId, Verdict};
use refsift::review::{self, Review};

const SEED_000: &str = include_str!("../../seeds/000_b592446c583f3688.txt");

fn open(text: &str) -> Listing {
    let reader = Box::new(Cursor::new(text.to_owned()));
    let mut listing = refsift::import::read(reader, Default::default()).unwrap();
    refsift::label::label_all(&mut listing);
    listing
}

struct Audit {
    listing: Listing,
    review: Review,
}

impl Audit {
    fn of(listing: Listing) -> Self {
        let review = Review::default();
        Self { listing, review }
    }

    fn new(text: &str) -> Self {
        Self::of(open(text))
    }

    /// `marks` has a letter for each row, as [`Self::marks`] gives them.
    fn marked(text: &str, marks: &str) -> Self {
        let mut audit = Self::new(text);
        for (row, letter) in (0..).zip(marks.chars()) {
            audit.mark(row, letter);
        }
        audit
    }

    fn read(file: &[u8]) -> Self {
        let (listing, review) = review::read_file(file).unwrap();
        Self { listing, review }
    }

    fn mark(&mut self, row: u32, letter: char) {
        let verdict = Verdict::ALL
            .iter()
            .find(|verdict| verdict.word().starts_with(letter));
        self.review
            .set_verdict(&mut self.listing, &[RowId(row)], verdict.copied());
    }

    fn note(&mut self, row: u32, note: &str) {
        self.review.set_note(&mut self.listing, &[RowId(row)], note);
    }

    fn note_of(&self, row: u32) -> Option<&str> {
        self.listing.marks.note(RowId(row)).map(|note| &**note)
    }

    fn merge(&mut self, other: &Self) {
        self.review.merge(&mut self.listing, &other.review);
    }

    fn carried_to(&self, text: &str) -> Self {
        let mut later = Self::new(text);
        if later.review.is_same_audit(&later.listing, &self.review) {
            later.merge(self);
        }
        later
    }

    /// The first letter of each row's mark, or a dot; then a `g` for each gone mark.
    fn marks(&self) -> String {
        let letters = self
            .listing
            .rows
            .ids()
            .map(|row| match self.listing.marks.get(row) {
                Mark::None => ".",
                mark => &mark.word()[..1],
            });
        letters.collect::<String>() + &"g".repeat(self.review.gone_count())
    }

    fn file(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        review::write_file(&self.listing, &self.review, &mut bytes);
        bytes
    }
}

/// Grep's lines for one file.
fn in_file(path: &str, lines: &[(u32, &str)]) -> String {
    lines
        .iter()
        .map(|(number, text)| format!("{path}:{number}:{text}\n"))
        .collect()
}

const LINES: [(u32, &str); 4] = [
    (10, "struct link *ep = find(id);"),
    (20, "hold(ep, flags);"),
    (30, "ep->state = READY;"),
    (40, "release(&ep->lock);"),
];

/// [`LINES`] in `a.c`, with a replacement made in the listing's text.
fn edited(from: &str, to: &str) -> String {
    in_file("a.c", &LINES).replace(from, to)
}

fn plain() -> String {
    in_file("a.c", &LINES)
}
