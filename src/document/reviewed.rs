//! A listing with its review.

use std::io::Read;
use std::sync::Arc;

use crate::import::{self, ImportError};
use crate::label::{chosen_subject, label_all};
use crate::model::{Listing, Subject, TreeFiles, TreeName};
use crate::query::QueryError;
use crate::review::{self, Merge, Review};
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

    /// The error is a message for the user.
    pub fn read_review_file(reader: Box<dyn Read>) -> Result<Self, String> {
        let mut text = Vec::new();
        let read = import::decoded(reader).read_to_end(&mut text);
        read.map_err(|error| ImportError::from(error).to_string())?;
        let (listing, review) = review::read_file(&text).map_err(|error| error.to_string())?;
        Ok(Self {
            listing,
            review,
            chosen: None,
        })
    }

    pub fn review_file(&mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        review::write_file(&self.listing, &mut self.review, &mut bytes);
        bytes
    }

    pub fn chosen_symbol(&self) -> Option<&str> {
        self.chosen.as_ref().map(|(typed, _)| typed.as_str())
    }

    /// What the listing is about unless the user chooses otherwise.
    pub fn own_subject(&self) -> &Subject {
        (self.chosen.as_ref()).map_or(&self.listing.subject, |(_, own)| own)
    }

    /// Labels the rows for what the user says the listing is about, or again for its own subject.
    pub fn choose_symbol(&mut self, typed: Option<&str>) -> Result<(), QueryError> {
        let subject = typed.map(chosen_subject).transpose()?;
        let own = match self.chosen.take() {
            Some((_, own)) => own,
            None => self.listing.subject.clone(),
        };
        self.listing.subject = subject.unwrap_or_else(|| own.clone());
        self.chosen = typed.map(|typed| (typed.to_owned(), own));
        label_all(&mut self.listing);
        Ok(())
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
