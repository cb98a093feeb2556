//! What a reviewer does in a tab, and what they then see.

use refsift::export::Format;
use refsift::model::{RowId, Verdict};
use refsift::protocol::{Edit, FileOf, Item, ListingKey, Notice, PackLink, Request, origin};

use crate::host::Host;

impl Host {
    pub fn edit(&mut self, edit: Edit) {
        self.send(Request::Review(edit));
    }

    pub fn search(&mut self, query: &str) {
        self.send(Request::Search(query.to_owned()));
    }

    /// Puts the cursor on a row, counted from 0 without the headings.
    pub fn select(&mut self, row: usize) {
        let page = self.seen().page.clone();
        let mut lines = (page.first..)
            .zip(&page.items)
            .filter(|(_, it)| matches!(***it, Item::Line(_)));
        self.go(lines.nth(row).unwrap().0, false);
    }

    /// `marks` has a letter for each row, as [`Self::marks`] gives them. `x` clears.
    pub fn mark(&mut self, marks: &str) {
        for (row, letter) in marks
            .chars()
            .enumerate()
            .filter(|(_, letter)| *letter != '.')
        {
            self.select(row);
            self.edit(Edit::Mark(verdict(letter)));
        }
    }

    pub fn note_edit(&self, row: u32, seen: &str, text: &str) -> Edit {
        Edit::Note {
            key: self.lens.listings[0].clone(),
            row: RowId(row),
            text: text.to_owned(),
            seen: seen.to_owned(),
        }
    }

    pub fn note(&mut self, row: u32, text: &str) {
        self.edit(self.note_edit(row, "", text));
    }

    /// The first letter of each row's mark, or a dot; then a `g` for each gone mark.
    pub fn marks(&self) -> String {
        let letters = self.lines(|line| line.mark.word()[..1].replace('n', "."));
        letters.concat() + &"g".repeat(self.info().gone as usize)
    }

    pub fn notes(&self) -> Vec<String> {
        self.lines(|line| line.note.clone().unwrap_or_default())
    }

    fn lines(&self, describe: fn(&refsift::protocol::LineItem) -> String) -> Vec<String> {
        let page = self.seen().page.clone();
        let line = |item: &std::rc::Rc<Item>| match &**item {
            Item::Line(line) => Some(describe(line)),
            _ => None,
        };
        page.items.iter().filter_map(line).collect()
    }

    /// Each open offer, as `35 from rtl8723be`.
    pub fn offers(&self) -> Vec<String> {
        let offers = self
            .info()
            .offers
            .into_iter()
            .filter(|offer| !offer.is_declined);
        offers
            .map(|it| format!("{} from {}", it.news.changed, origin(&it.caption)))
            .collect()
    }

    pub fn take_offer(&mut self) {
        let info = self.info();
        self.edit(Edit::TakeOffer(info.key, info.offers[0].from));
    }

    pub fn last_news(&self) -> String {
        self.seen()
            .news
            .last()
            .map(|it| it.text().to_owned())
            .unwrap_or_default()
    }

    /// Presses the button of the last notice.
    #[track_caller]
    pub fn choose(&mut self, expected: &str) {
        let Some(Notice::Choice { label, edit, .. }) = self.seen().news.last().cloned() else {
            panic!("no choice in {:?}", self.last_news());
        };
        assert_eq!(label, expected);
        self.edit(edit);
    }

    pub fn review_file(&mut self) -> String {
        self.file(FileOf::Review(self.lens.listings[0].clone()))
    }

    pub fn report(&mut self) -> String {
        self.file(FileOf::View(Format::Markdown))
    }

    pub fn link(&mut self) -> String {
        self.ask(PackLink {}).unwrap().0
    }

    pub fn follow_link(&mut self, payload: &str) {
        self.send(Request::OpenShared(payload.to_owned()));
        self.show_alone(&ListingKey::SharedLink.to_string());
    }

    pub fn keep(&mut self, keep: bool) {
        let key = self.lens.listings[0].clone();
        self.send(Request::Keep { key, keep });
    }
}

pub fn verdict(letter: char) -> Option<Verdict> {
    Verdict::ALL
        .iter()
        .copied()
        .find(|it| it.word().starts_with(letter))
}
