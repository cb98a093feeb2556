//! What is open, what is being worked on, and what is known of the selected row.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::key::{ListingKey, TreeKey};
use super::question::Location;
use super::screen::{ReportItem, Span, Whereabouts};
use crate::import;
use crate::model::{Basis, Coverage, Marking, NoteKind, RowId, TreeName};
use crate::query::Field;
use crate::review::{Loan, Offer, PassageDiff, VersionId};
use crate::tree::Caveat;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Workspace {
    pub listings: Vec<ListingInfo>,
    pub put_away: Vec<PutAway>,
    pub tree: Option<TreeInfo>,
    /// The name of the tree that was open before, while it is kept to compare with.
    pub earlier_tree: Option<String>,
    pub jobs: Vec<JobInfo>,
    /// The reviews in this browser's storage.
    pub stored: Vec<StoredReview>,
    /// Why marks are not being saved.
    pub storage_problem: Option<String>,
    /// Something has yet to reach storage.
    pub is_saving: bool,
    /// How many edits the engine has acted on. The page knows how many it sent.
    pub edits_seen: u32,
    pub can_undo: bool,
    pub can_redo: bool,
}

impl Workspace {
    pub fn listing(&self, key: &ListingKey) -> Option<&ListingInfo> {
        self.listings.iter().find(|listing| listing.key == *key)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListingInfo {
    pub key: ListingKey,
    pub symbol: Option<String>,
    pub basis: Basis,
    /// What the user typed, if they chose the symbol.
    pub chosen_symbol: Option<String>,
    /// The symbol that it has unless one is chosen.
    pub own_symbol: Option<String>,
    /// Other symbols that fit its rows, each as a user would type it.
    pub alternatives: Vec<String>,
    /// `41 lines · 5 functions`
    pub extent: String,
    /// Present if the listing can be read again as another format.
    pub format: Option<import::Format>,
    pub format_name: String,
    pub skipped: u32,
    pub notices: Vec<String>,
    pub is_complete: bool,
    /// Its rows are tied to the open tree.
    pub has_source: bool,
    /// The tree that its rows were found in, which may not be the open one.
    pub tree: Option<TreeName>,
    /// Which tree that was, if it was searched in this visit.
    pub searched_in: Option<TreeKey>,
    pub coverage: Coverage,
    /// Verdicts that count, though the code around their lines was not compared.
    pub unchecked: u32,
    pub offers: Vec<Offer>,
    pub loan: Option<Loan>,
    /// Marks whose lines were deleted.
    pub gone: u32,
    pub is_kept: bool,
    /// It has marks or notes.
    pub has_review: bool,
    /// Its first mark was made since it was opened.
    pub is_newly_marked: bool,
    /// Leaving the page would lose work: it is a marked paste that is neither kept nor saved,
    /// or its marks could not be stored.
    pub is_at_risk: bool,
}

impl ListingInfo {
    pub fn name(&self) -> String {
        self.symbol.clone().unwrap_or_else(|| self.key.label())
    }

    /// A search goes by its query, since `callers:open` and `file.open` are not all about `open`.
    pub fn caption(&self) -> String {
        match self.key.query() {
            Some(query) if !query.contains(char::is_whitespace) => {
                query.trim_start_matches("refs:").to_owned()
            }
            Some(query) => query.to_owned(),
            None => self.name(),
        }
    }

    /// `ep · 41 lines · 5 functions`
    pub fn title(&self) -> String {
        format!("{} · {}", self.name(), self.extent)
    }
}

/// A search of the open tree whose result was let go of for room. Showing it runs it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PutAway {
    pub key: ListingKey,
    pub lines: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TreeInfo {
    /// Differs for every tree that is opened.
    pub serial: u32,
    pub key: TreeKey,
    pub name: String,
    pub files: u32,
    pub bytes: u64,
    pub skipped: u32,
    pub notices: Vec<String>,
    pub caveats: Vec<Caveat>,
    /// Every file that fits the cache has been analysed.
    pub is_settled: bool,
    pub revision: Option<String>,
    /// The path of the file to show until another is asked for.
    pub first_file: Option<String>,
    /// What it takes on its host, if it is a published tree.
    pub published_bytes: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct JobId(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JobInfo {
    pub id: JobId,
    /// `Opening net.tar`
    pub title: String,
    pub percent: u8,
    /// The tree that it loads.
    pub tree: Option<TreeKey>,
    pub is_search: bool,
    /// Why it waits for the user, who may have it proceed or cancel it.
    pub stall: Option<Stall>,
    /// The bytes that it had downloaded when it stalled.
    pub downloaded: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stall {
    /// It would download this many more bytes.
    Costly(u64),
    /// A sentence on why a fetch failed.
    Failed(String),
}

/// An audit, with all its versions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredReview {
    pub id: VersionId,
    pub title: String,
    /// Its tree, or the folder that its rows are in.
    pub place: Option<String>,
    /// What it was last open as.
    pub key: ListingKey,
    pub coverage: Coverage,
    /// If not, all that is stored is that its marks were cleared.
    pub has_review: bool,
    pub bytes: u64,
    pub is_kept: bool,
    pub is_open: bool,
}

/// The row at the cursor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    /// In what is shown, which may be several listings or a comparison.
    pub row: RowId,
    /// The listing and row that take its mark. Context and gone rows have none.
    pub owner: Option<(ListingKey, RowId)>,
    pub path: Option<String>,
    pub line: Option<u32>,
    pub scope: Option<String>,
    pub code: Vec<Span>,
    /// What a changed row was.
    pub before: Option<Vec<Span>>,
    pub hits: Vec<HitDetail>,
    pub more_hits: u32,
    pub marking: Arc<Marking>,
    /// What has changed around a stale row since its verdict was given.
    pub passage_diff: Option<PassageDiff>,
    /// Present if a tree is attached.
    pub whereabouts: Option<Whereabouts>,
    pub source: Option<Location>,
    /// Where the row, or its partner in a comparison, is in the earlier tree.
    pub earlier: Option<EarlierPlace>,
    pub report: Option<ReportDetail>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EarlierPlace {
    pub tree: String,
    pub at: Location,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReportDetail {
    pub item: ReportItem,
    /// As the tool gave it.
    pub column: Option<u32>,
    pub tool: Option<String>,
    /// The code as the tool quoted it, while the row shows none.
    pub quote: Option<String>,
    pub notes: Vec<NoteDetail>,
    pub more_notes: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NoteDetail {
    pub kind: NoteKind,
    pub path: Option<String>,
    pub line: Option<u32>,
    pub message: String,
    /// Where that is in the attached tree.
    pub source: Option<Location>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HitDetail {
    pub symbol: String,
    /// Counts bytes from 1.
    pub column: u32,
    pub labels: Vec<(Field, String)>,
    /// `written by xa_for_each`
    pub reason: Option<String>,
}
