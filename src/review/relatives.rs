//! The stored versions that an open listing is related to: whose marks it takes, and whose it offers.
//!
//! Invariant: once a version has marks of its own, only the same listing or the same lines of the
//! same tree change them unasked.

use std::cmp::Reverse;
use std::rc::Rc;

use foldhash::HashMap;

use super::additions::Additions;
use super::carry::{Kinship, Routes, could_be_related};
use super::file::write_without_marks;
use super::ledger::Ledger;
use super::marking::Review;
use super::merge::{Merge, News};
use super::sketch::{Identity, Sketch, VersionId, hash_subject};
use super::store::{Caption, Joins, StoredVersion, Summary, Unsaved, Wanted};
use crate::compact_sort::CompactSort;
use crate::model::Listing;

#[derive(Default)]
pub struct Relatives {
    known: HashMap<VersionId, (Rc<Sketch>, Routes)>,
    unrelated: Vec<VersionId>,
    joins: Joins,
    /// The user has declined or accepted something, which is to be stored even with no mark.
    has_news: bool,
    is_stored: bool,
    offers: Vec<(Offer, Ledger)>,
    loan: Option<(Loan, Vec<VersionId>)>,
    /// The stored version that this one was before lines were added. It goes when this one is saved.
    superseded: Option<VersionId>,
    /// How many marked lines were added to the same listing while it had a tree.
    awaiting_source: usize,
}

/// Marks that may apply, and are not shown unless the user takes them.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Offer {
    pub from: VersionId,
    pub caption: Caption,
    pub news: News,
    pub is_declined: bool,
}

/// Marks that were taken unasked. They can be given back until the user marks something.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Loan {
    /// That of the latest version that they came from.
    pub caption: Caption,
    pub news: News,
}

/// Whether two listings are worth matching at all. It reads few of their rows.
pub fn could_share_marks(a: &Listing, b: &Listing) -> bool {
    let [a_names, b_names] = [a, b].map(hash_subject);
    could_be_related([&a_names, &b_names], [a, b].map(|it| it.rows.match_count()))
}

impl Relatives {
    pub fn wanted(&self, review: &Review, listing: &Listing) -> Wanted {
        Wanted {
            subject: hash_subject(listing),
            line_count: listing.rows.match_count(),
            own: review.version(),
            known: self.known.keys().copied().collect(),
            unrelated: self.unrelated.clone(),
        }
    }

    /// What must be looked for in the listing's tree before these versions are absorbed.
    pub fn additions(
        &self,
        review: &mut Review,
        listing: &Listing,
        found: &[StoredVersion],
    ) -> Vec<Additions> {
        let mut found = Vec::from_iter(found);
        found.compact_sort_by_key(|version| Reverse(version.summary.time));
        let known = |version: &StoredVersion| {
            self.known
                .get(&version.summary.id)
                .map(|(sketch, _)| sketch.clone())
        };
        let sketches = found
            .into_iter()
            .filter_map(|version| version.sketch.clone().or_else(|| known(version)));
        let with_added = sketches.filter(|sketch| sketch.added > 0);
        with_added
            .filter_map(|sketch| Additions::new(&sketch, &review.sheet(listing).sketch))
            .collect()
    }

    /// The listing has gained lines since it was the version `before`. If that is stored, this one takes its place.
    pub fn follow_widening(
        &mut self,
        review: &mut Review,
        before: Option<VersionId>,
        is_users_doing: bool,
    ) {
        self.known.clear();
        self.unrelated.clear();
        self.offers.clear();
        if (self.is_stored || is_users_doing) && review.version() != before {
            if let Some(before) = before.filter(|_| self.is_stored) {
                self.joins.audit.get_or_insert(before);
                self.superseded.get_or_insert(before);
            }
            review.save_whole();
        }
    }

    pub fn awaiting_source(&self) -> usize {
        self.awaiting_source
    }

    /// Shows what the store has for this listing. If marks that came in a file met stored ones,
    /// gives the news of that merge, and whether it is an action to undo.
    pub fn absorb(
        &mut self,
        review: &mut Review,
        listing: &mut Listing,
        mut found: Vec<StoredVersion>,
    ) -> Option<(News, bool)> {
        self.offers.clear();
        self.loan = None;
        self.awaiting_source = 0;
        if found.is_empty() && review.version().is_none() {
            return None;
        }
        let sketch = review.sheet(listing).sketch.clone();
        let id = sketch.identity.version();
        let own = (found.iter().position(|it| it.summary.id == id)).map(|at| found.remove(at));
        // A colleague's file is to show what they saw, so it takes no marks unasked.
        let is_first_sight = own.is_none() && !review.has_arrived_marks();
        self.is_stored = own.is_some();
        let declined = std::mem::take(&mut self.joins).declined;
        if let Some(own) = &own {
            self.joins.clone_from(&own.summary.joins);
        }
        if self.has_news || own.is_none() {
            self.joins.declined = declined;
        }
        let stored = own.and_then(|own| own.ledger(&sketch)).unwrap_or_default();
        let merged = review.reload(listing, stored);

        found.compact_sort_by_key(|version| Reverse(version.summary.time));
        let migrated_audits: Vec<_> = (found.iter().map(|version| &version.summary))
            .filter(|it| it.identity.is_migrated && it.identity.rows == sketch.identity.rows)
            .map(Summary::audit)
            .collect();
        let mut covered = self.joins.absorbed.clone();
        let (mut to_offer, mut covered_by_offers) = (Vec::new(), Vec::new());
        for version in found {
            let summary = &version.summary;
            let is_migrated_kin =
                summary.identity.is_migrated && migrated_audits.contains(&summary.audit());
            // An offer of a later version is no reason to withhold marks that are this listing's own.
            let may_be_own = is_migrated_kin || summary.identity.may_be_same(&sketch.identity);
            let state = (summary.id, summary.revision);
            if covered.contains(&state) || (covered_by_offers.contains(&state) && !may_be_own) {
                continue;
            }
            let Some((theirs, routes)) = self.learn(&version, &sketch, is_migrated_kin) else {
                continue;
            };
            let kinship = routes.kinship;
            let Some(ledger) = version.ledger(theirs) else {
                continue;
            };
            let is_taken = (kinship == Kinship::Same
                || (is_first_sight && (kinship == Kinship::Successor || is_migrated_kin)))
                && !self.joins.declined.contains(&summary.id);
            if is_taken {
                covered.extend(&summary.joins.absorbed);
                self.borrow(review, listing, summary, &ledger, &sketch.identity);
            } else {
                covered_by_offers.extend(summary.joins.absorbed.iter().copied());
                to_offer.push((version.summary, ledger));
            }
        }
        for (summary, ledger) in to_offer {
            let news = self.plan(review, listing, summary.id, &ledger).news;
            if news.changed > 0 {
                let offer = Offer {
                    from: summary.id,
                    caption: summary.caption,
                    news,
                    is_declined: self.joins.declined.contains(&summary.id),
                };
                self.offers.push((offer, ledger));
            }
        }
        merged
    }

    /// Matches a stored version with this listing, once. `None` if they are unrelated.
    fn learn(
        &mut self,
        version: &StoredVersion,
        ours: &Sketch,
        is_known_kin: bool,
    ) -> Option<&(Rc<Sketch>, Routes)> {
        let id = version.summary.id;
        if !self.known.contains_key(&id) && !self.unrelated.contains(&id) {
            let theirs = version.sketch.clone()?;
            let routes = Routes::new(&theirs, ours);
            if routes.kinship > Kinship::Unrelated || is_known_kin {
                self.known.insert(id, (theirs, routes));
            } else {
                self.unrelated.push(id);
            }
        }
        self.known.get(&id)
    }

    fn plan(
        &self,
        review: &mut Review,
        listing: &Listing,
        id: VersionId,
        ledger: &Ledger,
    ) -> Merge {
        let (theirs, routes) = &self.known[&id];
        Merge::new((theirs, ledger), review.sheet(listing), routes)
    }

    fn borrow(
        &mut self,
        review: &mut Review,
        listing: &mut Listing,
        summary: &Summary,
        ledger: &Ledger,
        ours: &Identity,
    ) {
        let merge = self.plan(review, listing, summary.id, ledger);
        let theirs = &summary.identity;
        if theirs.unattached == ours.unattached && ours.tree_digest == 0 {
            self.awaiting_source = self.awaiting_source.max(merge.news.left_behind);
        }
        if merge.kinship == Kinship::Same || theirs.is_migrated || theirs.tree == ours.tree {
            self.joins.audit.get_or_insert(summary.audit());
        }
        if !self.is_stored && !self.has_news {
            self.joins.declined.extend(&summary.joins.declined);
            self.joins.declined.compact_sort();
            self.joins.declined.dedup();
        }
        // Whoever takes this version's marks later needs only those of versions that left some behind.
        if merge.news.left_behind == 0 && merge.kinship != Kinship::Same {
            self.joins.absorbed.push((summary.id, summary.revision));
            self.joins.absorbed.extend(&summary.joins.absorbed);
        }
        if merge.news.is_any() {
            let loan = Loan {
                caption: summary.caption.clone(),
                news: News::default(),
            };
            let (loan, ids) = self.loan.get_or_insert((loan, Vec::new()));
            loan.news.add(merge.news);
            ids.push(summary.id);
        }
        review.borrow(listing, merge);
    }

    pub fn offers(&self) -> impl Iterator<Item = &Offer> {
        self.offers.iter().map(|(offer, _)| offer)
    }

    pub fn loan(&self, review: &Review) -> Option<&Loan> {
        let (loan, _) = self.loan.as_ref().filter(|_| review.has_borrowed())?;
        Some(loan)
    }

    /// The merge that taking an offer makes.
    pub fn accept(
        &mut self,
        review: &mut Review,
        listing: &Listing,
        from: VersionId,
    ) -> Option<(Merge, Caption)> {
        let at = self.offers.iter().position(|(it, _)| it.from == from)?;
        let (offer, ledger) = self.offers.remove(at);
        self.joins.declined.retain(|&id| id != from);
        self.has_news = true;
        Some((self.plan(review, listing, from, &ledger), offer.caption))
    }

    pub fn decline(&mut self, from: VersionId) {
        for (offer, _) in &mut self.offers {
            offer.is_declined |= offer.from == from;
        }
        self.joins.declined.push(from);
        // A listing that was only looked at leaves nothing in the store.
        self.has_news |= self.is_stored;
    }

    /// Declines what was taken unasked. The marks go when the store is next absorbed.
    pub fn return_loan(&mut self, review: &Review) {
        if let Some((_, ids)) = self.loan.take().filter(|_| review.has_borrowed()) {
            self.joins.declined.extend(ids);
            self.joins.absorbed.clear();
            self.joins.audit.take_if(|_| !self.is_stored);
            self.has_news = true;
        }
    }

    /// The audit that this listing belongs to, if it is stored or has taken stored marks.
    pub fn audit(&self, review: &Review) -> Option<VersionId> {
        self.joins
            .audit
            .or(review.version().filter(|_| self.is_stored))
    }

    /// Whether the user has taken or declined something that is yet to be stored.
    pub fn has_news(&self) -> bool {
        self.has_news
    }

    /// Takes what has changed since the last call. With `keeps_code`, the listing is stored too.
    pub fn take_unsaved(
        &mut self,
        review: &mut Review,
        listing: &Listing,
        keeps_code: bool,
        caption: Caption,
        time: u64,
    ) -> Unsaved {
        if keeps_code || review.has_unsaved() {
            review.adopt_borrowed();
        }
        let amendments = review.take_unsaved();
        self.has_news = false;
        self.is_stored = true;
        Unsaved {
            sketch: review.sheet(listing).sketch.clone(),
            amendments,
            superseded: self.superseded.take(),
            caption,
            coverage: listing.coverage(),
            has_review: listing.has_review(),
            joins: self.joins.clone(),
            time,
            code: keeps_code.then(|| write_without_marks(listing)),
        }
    }
}
