//! A listing with its review.

use std::io::{self, Write};
use std::sync::Arc;

use crate::model::{Hits, Listing, Subject, TreeFiles, TreeName};
use crate::review::{self, Additions, FileWriter, Merge, Review};
use crate::survey::Survey;
use crate::tree::Tree;

#[derive(Default)]
pub struct Document {
    pub listing: Listing,
    pub review: Review,
    /// What the user typed for the symbol, and the subject that this took the place of.
    chosen: Option<(String, Subject)>,
}

impl Document {
    pub fn new(listing: Listing) -> Self {
        Self {
            listing,
            ..Self::default()
        }
    }

    pub fn review_file(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        review::write_file(&self.listing, &self.review, &mut bytes);
        bytes
    }

    /// Writes the review file without ever holding it whole.
    pub fn write_review_file(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut writer = FileWriter::new(&self.listing, &self.review);
        loop {
            let mut bytes = Vec::new();
            let rows = writer.write_part(&self.listing, &self.review, &mut bytes);
            out.write_all(&bytes)?;
            if rows == self.listing.rows.len() {
                return Ok(());
            }
        }
    }

    pub fn chosen_symbol(&self) -> Option<&str> {
        self.chosen.as_ref().map(|(typed, _)| typed.as_str())
    }

    /// What the listing is about unless the user chooses otherwise.
    pub fn own_subject(&self) -> &Subject {
        (self.chosen.as_ref()).map_or(&self.listing.subject, |(_, own)| own)
    }

    /// `typed` is absent for a return to its own subject.
    pub(super) fn take_labels(&mut self, typed: Option<String>, subject: Subject, hits: Hits) {
        let own = self.own_subject().clone();
        self.chosen = typed.map(|typed| (typed, own));
        (self.listing.subject, self.listing.hits) = (subject, hits);
        self.listing.shapes.take();
    }

    pub fn name_tree(&mut self, name: &str, tree: &Tree) {
        self.listing.tree = Some(TreeName {
            name: name.to_owned(),
            revision: tree.revision().map(str::to_owned),
        });
    }

    /// Must come before the review is first used, or its marks will lack source.
    pub fn finish_survey(&mut self, survey: Survey, tree: &mut Tree, files: Arc<TreeFiles>) {
        self.listing.surroundings = Some(survey.finish(tree, &self.listing, files));
    }

    /// What must be looked for in this document's tree before it takes the marks of another.
    pub fn additions_of(&mut self, other: &mut Self) -> Option<Additions> {
        self.review
            .additions_of(&self.listing, &mut other.review, &other.listing)
    }

    /// Takes the rows that were added to another review of the very same listing, where no tree is at hand.
    pub fn copy_additions(&mut self, other: &mut Self) {
        self.review
            .copy_additions(&mut self.listing, &mut other.review, &other.listing);
    }

    /// What taking another document's marks would do, unless it is about other code or another
    /// symbol.
    pub fn plan_merge(&mut self, other: &mut Self) -> Option<Merge> {
        (self.review).plan_merge(&self.listing, &mut other.review, &other.listing)
    }

    /// Returns whether that is an action to undo.
    pub fn merge(&mut self, merge: Merge) -> bool {
        self.review.merge(&mut self.listing, merge)
    }
}
