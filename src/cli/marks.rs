//! Carrying, setting and checking marks, for scripts and CI.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::SystemTime;

use clap::Args;
use clap::builder::PossibleValuesParser;

use super::messages::{Result, tell};
use crate::document::Document;
use crate::model::{Coverage, Listing, Mark, RowId, Verdict};
use crate::review::{Replacing, Signature};
use crate::wording::{counted, grouped};

#[derive(Args)]
pub struct MarkArgs {
    /// Carry over the marks of a review file. Repeat it to merge several
    #[arg(long, value_name = "REVIEW")]
    pub marks: Vec<PathBuf>,
    /// Give this verdict to each row that passes the filter. `none` clears. Save the result with
    /// --format review
    #[arg(long, value_name = "VERDICT")]
    #[arg(value_parser = PossibleValuesParser::new(["ok", "todo", "bug", "none"]))]
    set_mark: Option<String>,
    /// With --set-mark: the note for those rows, in place of any that they have
    #[arg(
        long,
        value_name = "TEXT",
        requires = "set_mark",
        allow_hyphen_values = true
    )]
    note: Option<String>,
    /// With --set-mark: who gives the verdict
    #[arg(long, value_name = "NAME", requires = "set_mark")]
    author: Option<String>,
    /// Exit with 1 if a row that passes the filter is not `ok`, and with 2 if there are no rows at all
    #[arg(long)]
    check: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Check {
    Passed,
    Failed,
}

impl Check {
    pub fn and(self, other: Self) -> Self {
        if self == Self::Passed { other } else { self }
    }
}

impl MarkArgs {
    pub fn are_used(&self) -> bool {
        !self.marks.is_empty() || self.set_mark.is_some()
    }

    /// Returns whether there was a verdict to set.
    pub fn set(
        &self,
        Document {
            listing, review, ..
        }: &mut Document,
        rows: &[RowId],
    ) -> bool {
        let Some(word) = &self.set_mark else {
            return false;
        };
        let author = self.author.as_deref().map(str::trim);
        let signature = Signature {
            author: author.filter(|name| !name.is_empty()).map(Into::into),
            time: SystemTime::UNIX_EPOCH
                .elapsed()
                .unwrap_or_default()
                .as_secs(),
            nonce: RandomState::new().hash_one(()),
        };
        review.set_verdict(listing, rows, Verdict::from_word(word), &signature);
        if let Some(note) = &self.note {
            review.set_note(listing, rows, note, Replacing::All, &signature);
        }
        true
    }

    /// `rows` are those of the listing that passed the filter.
    pub fn check(&self, listing: &Listing, rows: &[RowId]) -> Result<Check> {
        if !self.check {
            return Ok(Check::Passed);
        }
        if listing.coverage().total() == 0 {
            return Err(
                "--check: The listing has no rows, so there is nothing to vouch for.".into(),
            );
        }
        let to_mark = rows.iter().filter(|&&row| listing.takes_mark(row));
        let coverage = Coverage::of(to_mark.map(|&row| listing.marks.get(row)));
        let failing = (Mark::ALL.iter()).filter(|&&it| it != Mark::Ok && coverage.count(it) > 0);
        let describe = |&mark: &Mark| {
            let word = if mark == Mark::None {
                "not reviewed"
            } else {
                mark.word()
            };
            format!("{} {word}", grouped(coverage.count(mark)))
        };
        let failing: Vec<_> = failing.map(describe).collect();
        if failing.is_empty() {
            return Ok(Check::Passed);
        }
        let lines = counted(coverage.total(), "line");
        tell(&format!(
            "--check failed. Of {lines}: {}.",
            failing.join(", ")
        ));
        Ok(Check::Failed)
    }
}

/// Merges the marks of the file called `name` into a document, and says what needs attention.
pub fn carry(name: &str, from: &mut Document, into: &mut Document) {
    if !from.review.has_facts() {
        return tell(&format!("{name}: This holds no marks."));
    }
    into.copy_additions(from);
    let Some(merge) = into.plan_merge(from) else {
        let problem = "This reviews other code or another symbol, so no mark was carried.";
        return tell(&format!("{name}: {problem}"));
    };
    let news = merge.news;
    into.merge(merge);
    tell(&format!("{name} was merged. {news}"));
}
