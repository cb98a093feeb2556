//! A listing under review, with its marks as a string of letters.

use std::io::Cursor;
use std::sync::atomic::{AtomicU64, Ordering};

use refsift::document::Document;
use refsift::model::{Listing, Mark, Marking, RowId, Verdict};
use refsift::review::{News, Replacing, Signature};
use refsift::survey::{Survey, files_of};
use refsift::tree::{FolderLoader, Search};

pub const SEED_000: &str = include_str!("../../seeds/000_b592446c583f3688.txt");

pub fn open(text: &str) -> Listing {
    let reader = Box::new(Cursor::new(text.to_owned()));
    let mut listing = refsift::import::read(reader, Default::default()).unwrap();
    refsift::label::label_all(&mut listing);
    listing
}

pub struct Audit {
    pub document: Document,
    author: Option<&'static str>,
}

impl Audit {
    pub fn of(listing: Listing) -> Self {
        Self {
            document: Document::new(listing),
            author: None,
        }
    }

    pub fn new(text: &str) -> Self {
        Self::of(open(text))
    }

    /// A search of a tree of these files, with the source around its rows.
    pub fn search(query: &str, files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Self {
        let sizes = files
            .iter()
            .map(|(path, text)| (path.as_ref().to_owned(), text.as_ref().len() as u64));
        let mut loader = FolderLoader::new(sizes);
        for index in loader.wanted().unwrap() {
            loader.add(index, files[index].1.as_ref().into()).unwrap();
        }
        let mut tree = loader.finish();
        let mut audit = Self::of(Search::new(query).unwrap().run(&mut tree).unwrap());
        let (survey, files) = (Survey::of_search(&tree, audit.listing()), files_of(&tree));
        audit.document.name_tree("tree", &tree);
        audit.document.finish_survey(survey, &mut tree, files);
        audit
    }

    pub fn marked(text: &str, marks: &str) -> Self {
        Self::new(text).with(marks)
    }

    /// `marks` has a letter for each row, as [`Self::marks`] gives them.
    #[track_caller]
    pub fn with(mut self, marks: &str) -> Self {
        assert!(marks.len() <= self.listing().rows.len());
        for (row, letter) in (0..)
            .zip(marks.chars())
            .filter(|(_, letter)| *letter != '.')
        {
            self.mark(row, letter);
        }
        self
    }

    pub fn by(self, author: &'static str) -> Self {
        Self {
            author: Some(author),
            ..self
        }
    }

    pub fn read(file: &[u8]) -> Self {
        Self {
            document: Document::read_review_file(Box::new(Cursor::new(file.to_vec()))).unwrap(),
            author: None,
        }
    }

    pub fn listing(&self) -> &Listing {
        &self.document.listing
    }

    pub fn signature(&self) -> Signature {
        static COUNT: AtomicU64 = AtomicU64::new(1);
        let count = COUNT.fetch_add(1, Ordering::Relaxed);
        Signature {
            author: self.author.map(Into::into),
            time: 1_800_000_000,
            nonce: count.wrapping_mul(0x9e37_79b9_7f4a_7c15),
        }
    }

    pub fn mark(&mut self, row: u32, letter: char) {
        self.mark_rows(&[RowId(row)], letter);
    }

    pub fn mark_rows(&mut self, rows: &[RowId], letter: char) {
        let verdict = Verdict::ALL
            .iter()
            .copied()
            .find(|it| it.word().starts_with(letter));
        let signature = self.signature();
        let Document {
            listing, review, ..
        } = &mut self.document;
        review.set_verdict(listing, rows, verdict, &signature);
    }

    pub fn note(&mut self, row: u32, note: &str) {
        let signature = self.signature();
        let Document {
            listing, review, ..
        } = &mut self.document;
        review.set_note(listing, &[RowId(row)], note, Replacing::All, &signature);
    }

    pub fn undo(&mut self) -> Option<RowId> {
        let signature = self.signature();
        self.document
            .review
            .undo(&mut self.document.listing, &signature)
    }

    pub fn redo(&mut self) -> Option<RowId> {
        let signature = self.signature();
        self.document
            .review
            .redo(&mut self.document.listing, &signature)
    }

    pub fn marking(&self, row: u32) -> Marking {
        let marking = self.listing().marks.marking(RowId(row));
        marking.map(|it| Marking::clone(it)).unwrap_or_default()
    }

    pub fn note_of(&self, row: u32) -> Option<&str> {
        self.listing().marks.note(RowId(row)).map(|note| &**note)
    }

    /// `None` if the two are unrelated.
    pub fn merge(&mut self, other: &mut Self) -> Option<News> {
        let merge = self.document.plan_merge(&mut other.document)?;
        let news = merge.news;
        self.document.merge(merge);
        Some(news)
    }

    /// Takes the other's marks, by way of its review file.
    pub fn after(mut self, other: &mut Self) -> Self {
        self.merge(&mut Self::read(&other.file()));
        self
    }

    pub fn carried_to(&mut self, text: &str) -> Self {
        Self::new(text).after(self)
    }

    /// The first letter of each row's mark, or a dot; then a `g` for each gone mark.
    pub fn marks(&self) -> String {
        let Listing { rows, marks, .. } = self.listing();
        let letters = rows.ids().map(|row| match marks.get(row) {
            Mark::None => ".",
            mark => &mark.word()[..1],
        });
        letters.collect::<String>() + &"g".repeat(marks.gone.len())
    }

    pub fn file(&mut self) -> Vec<u8> {
        self.document.review_file()
    }

    pub fn text_of_file(&mut self) -> String {
        String::from_utf8(self.file()).unwrap()
    }
}

/// Grep's lines for one file.
pub fn in_file(path: &str, lines: &[(u32, &str)]) -> String {
    lines
        .iter()
        .map(|(number, text)| format!("{path}:{number}:{text}\n"))
        .collect()
}

pub const LINES: [(u32, &str); 4] = [
    (10, "struct link *ep = find(id);"),
    (20, "hold(ep, flags);"),
    (30, "ep->state = READY;"),
    (40, "release(&ep->lock);"),
];

/// [`LINES`] in `a.c`, with a replacement made in the listing's text.
pub fn edited(from: &str, to: &str) -> String {
    plain().replace(from, to)
}

pub fn plain() -> String {
    in_file("a.c", &LINES)
}
