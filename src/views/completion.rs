//! Completes the word at the caret: a field's name, or a value that the listing has.

use std::ops::Range;

use crate::compact_sort::CompactSort;
use crate::model::{Listing, NameId};
use crate::protocol::{Completion, Completions};
use crate::query::edit::term;
use crate::query::{ANY_WRITE, Column, Dialect, Field, Filter, fixed_words, rows_of};
use crate::wording::{counted, grouped};

/// The word that ends at the caret.
pub struct Word<'a> {
    span: Range<usize>,
    dialect: Dialect,
    pub field: Option<Field>,
    /// What is typed after the field, or all of the word.
    pub typed: &'a str,
}

impl<'a> Word<'a> {
    pub const CHOICES: usize = 10;

    /// `None` in the middle of a word, a phrase or a regular expression.
    pub fn at(text: &'a str, caret: usize, dialect: Dialect) -> Option<Self> {
        let (before, after) = text.split_at_checked(caret)?;
        if before.matches('"').count() % 2 == 1
            || after.starts_with(|next: char| !next.is_whitespace() && next != ')')
        {
            return None;
        }
        let word = before
            .rsplit(char::is_whitespace)
            .next()?
            .trim_start_matches(['-', '(']);
        let named = |name| Field::from_word(name).filter(|field| dialect.fields().contains(field));
        let (field, typed) = match word.split_once(':') {
            Some((name, value)) => (Some(named(name)?), value),
            None => (None, word),
        };
        Some(Self {
            span: caret - word.len()..caret,
            dialect,
            field,
            typed,
        })
    }

    pub fn fields(&self) -> Vec<Completion> {
        let fields = self
            .dialect
            .fields()
            .iter()
            .filter(|field| self.field.is_none() && field.word().starts_with(self.typed));
        fields
            .map(|field| Completion {
                text: format!("{}:", field.word()),
                hint: field.meaning().to_owned(),
            })
            .collect()
    }

    /// Offers nothing where the only choice is what is typed already.
    pub fn offer(
        &self,
        text: &str,
        mut choices: Vec<Completion>,
        footnote: Option<String>,
    ) -> Completions {
        if matches!(&choices[..], [only] if only.text == text[self.span.clone()]) {
            choices.clear();
        }
        Completions {
            span: self.span.clone(),
            choices,
            footnote,
        }
    }
}

/// Values are counted among the rows that the rest of the filter leaves.
pub fn complete_filter(listing: &Listing, text: &str, caret: usize) -> Option<Completions> {
    let word = Word::at(text, caret, Dialect::Filter)?;
    let Some(field) = word.field else {
        return Some(word.offer(text, word.fields(), None));
    };
    let rest = format!(
        "{}{}:*{}",
        &text[..word.span.start],
        field.word(),
        &text[caret..]
    );
    let sifted = Filter::new(&rest).unwrap_or_default().sift(listing, None);
    let column = Column::new(listing, field);
    let counts = column.count_rows(sifted.ignoring(field));
    let typed = word.typed.trim_start_matches('^');
    let keys = (NameId::EMPTY.0 + 1..counts.len() as u32).map(NameId);
    let is_vocabulary = fixed_words(field).is_some();
    let mut keys: Vec<_> = keys
        .filter(|&key| {
            (is_vocabulary || counts[key.index()] > 0) && column.name(key).contains(typed)
        })
        .collect();
    keys.sort_by_number(|&key| {
        let is_within = !column.name(key).starts_with(typed);
        u64::from(is_within) << u32::BITS | u64::from(u32::MAX - counts[key.index()])
    });
    let choice = |&key: &NameId| Completion {
        text: term(field, column.name(key)),
        hint: counted(counts[key.index()], "line"),
    };
    let footnote = (keys.len() > Word::CHOICES)
        .then(|| format!("{} more", grouped(keys.len() - Word::CHOICES)));
    let mut choices: Vec<_> = keys.iter().take(Word::CHOICES).map(choice).collect();
    if field == Field::Access && ANY_WRITE.starts_with(typed) {
        let stores: Vec<_> = sifted
            .ignoring(field)
            .iter()
            .copied()
            .filter(|&hit| listing.hits.is_store(hit))
            .collect();
        let lines = counted(rows_of(listing, &stores).count(), "line");
        choices.insert(
            0,
            Completion {
                text: term(field, ANY_WRITE),
                hint: format!("any write, {lines}"),
            },
        );
    }
    Some(word.offer(text, choices, footnote))
}
