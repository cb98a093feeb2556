//! One screenful of a view, with everything counted and coloured already.

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::lens::Tab;
use crate::model::{Access, Change, Coverage, Doubt, Mark, Role, Severity, Verdict, vocabulary};
use crate::query::edit::Choice;
use crate::query::{Field, QueryError};
use crate::syntax::Class;

/// What holds for the whole result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// That of the latest `Show` that this answers.
    pub generation: u32,
    /// Match rows that pass the filter.
    pub shown: u32,
    pub total: u32,
    /// More rows are on their way.
    pub busy: bool,
    /// The first part of the filter that is at fault. The result is that of the filter without such parts.
    pub error: Option<QueryError>,
    pub facets: Vec<Rc<Facet>>,
    /// Evenly spaced samples of the Lines view, for the strip by the scrollbar.
    pub overview: Rc<[Tick]>,
    /// What the other views count by, in the plural: functions, files or stretches.
    pub units: String,
    pub picture: Rc<CallPicture>,
    pub has_paths: bool,
    pub has_scopes: bool,
    pub has_findings: bool,
    /// Grouped by location, its rows stand in their stacks.
    pub is_trace: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tick {
    /// How many of its rows write or modify.
    pub writes: u32,
    /// The most pressing.
    pub mark: Mark,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Facet {
    pub field: Field,
    pub values: Vec<FacetValue>,
    /// How many further values there are.
    pub more: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FacetValue {
    /// Empty for the rows that have none.
    pub name: String,
    pub term: String,
    /// The rows that a click leaves. For a value that is picked, its own rows.
    pub count: u32,
    /// How many rows a click adds to those shown, if it makes this one more alternative. Otherwise a
    /// click puts it in place of the alternatives.
    pub added: Option<u32>,
    pub choice: Choice,
    pub depth: u8,
    pub folder: Option<Folder>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Folder {
    pub path: String,
    pub is_open: bool,
}

/// The visible part of a view.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Page {
    pub tab: Tab,
    pub total: u32,
    /// The index of `items[0]`.
    pub first: u32,
    pub items: Vec<Rc<Item>>,
    /// The first item in view.
    pub top: u32,
    pub cursor: Option<u32>,
    pub selected: Range<u32>,
    pub scroll: ScrollOrder,
    pub matrix: MatrixHead,
}

/// Tells a list where to scroll. It obeys each serial number once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScrollOrder {
    pub serial: u32,
    pub top: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Item {
    Group(GroupItem),
    Line(LineItem),
    Function(FunctionItem),
    Member(MemberItem),
    Call(CallItem),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupItem {
    pub depth: u8,
    /// `None` heads one of several listings.
    pub field: Option<Field>,
    pub name: String,
    /// The filter terms that leave this group's rows.
    pub terms: String,
    pub is_open: bool,
    pub coverage: Coverage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineItem {
    pub path: Option<String>,
    pub line: Option<u32>,
    pub role: Role,
    pub scope: Option<String>,
    pub tag: Option<String>,
    pub code: Vec<Span>,
    /// The most notable access among the hits that pass the filter.
    pub access: Option<Access>,
    /// `written by xa_for_each`
    pub reason: Option<String>,
    /// That hit is a member of an unknown type, in a listing that knows others.
    pub lacks_owner: bool,
    pub is_possible_call: bool,
    pub mark: Mark,
    /// The verdict behind a stale mark, and why it is stale.
    pub stale: Option<(Verdict, Doubt)>,
    pub note: Option<String>,
    pub change: Option<Change>,
    /// Source lines lie between this row and the one above.
    pub after_gap: bool,
    /// It is no hit, but a line that was marked in the source.
    pub is_added: bool,
    pub whereabouts: Option<Whereabouts>,
    pub is_in_changed_function: bool,
    pub report: Option<ReportItem>,
}

/// What a finding or a frame shows besides its row's text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReportItem {
    pub severity: Option<Severity>,
    pub rule: Option<String>,
    /// Absent for a frame whose row shows it already.
    pub message: Option<String>,
    pub has_code: bool,
    pub notes: u32,
    pub steps: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub text: String,
    pub class: Option<Class>,
    pub emphasis: Option<Emphasis>,
}

/// In rising order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Emphasis {
    Symbol,
    Changed,
    Found,
    /// An ellipsis that stands for text left out.
    Clipped,
}

/// A function, a file or a stretch of lines.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub name: String,
    pub path: Option<String>,
    /// Which of several listings it is in, if no path tells.
    pub listing: Option<String>,
    pub terms: String,
}

impl Unit {
    /// Its name, which tells it from those of the other listings too.
    pub fn full_name(&self) -> String {
        match &self.listing {
            Some(listing) => format!("{} in {listing}", self.name),
            None => self.name.clone(),
        }
    }
}

/// Rows by what they do. A row that does two things counts under each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub reads: u32,
    /// Writes and modifications.
    pub writes: u32,
    pub addresses: u32,
    /// Calls, declarations and what is unknown.
    pub others: u32,
}

impl Tally {
    /// The counts that are not zero, the most notable first.
    pub fn parts(self) -> impl Iterator<Item = (Usage, u32)> + Clone {
        let all = [
            (Usage::Write, self.writes),
            (Usage::Address, self.addresses),
            (Usage::Read, self.reads),
            (Usage::Other, self.others),
        ];
        all.into_iter().filter(|&(_, count)| count > 0)
    }
}

vocabulary! {
    /// What one count of a [`Tally`] is of.
    Usage {
        Write = "write",
        Address = "address",
        Read = "read",
        Other = "other",
    }
}

impl Usage {
    /// The filter terms that leave the rows that it counts, given those for the whole tally.
    pub fn within(self, terms: &str) -> String {
        let own = match self {
            Self::Write => "(access:write OR access:modify)",
            Self::Address => "access:address",
            Self::Read => "access:read",
            Self::Other => "-access:write -access:modify -access:address -access:read",
        };
        format!("{terms} {own}")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FunctionItem {
    pub unit: Unit,
    /// The first and last line that the listing has of it.
    pub lines: Option<(u32, u32)>,
    pub tally: Tally,
    pub coverage: Coverage,
    /// Where each hit falls between those lines, in hundredths.
    pub ticks: Vec<(u8, Option<Access>)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MatrixHead {
    pub total: u32,
    pub first: u32,
    pub columns: Vec<Unit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MemberItem {
    /// Empty for the symbol itself.
    pub name: String,
    pub terms: String,
    pub tally: Tally,
    /// Judged on the whole listing, whatever the filter.
    pub only: Option<Access>,
    /// One for each of the head's columns.
    pub cells: Vec<Tally>,
}

impl MemberItem {
    pub fn cell_terms(&self, column: &Unit) -> String {
        format!("{} {}", self.terms, column.terms)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallItem {
    pub caller: Unit,
    pub callee: String,
    pub terms: String,
    pub arguments: Vec<u8>,
    pub count: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CallPicture {
    pub callers: Vec<CallNode>,
    pub callees: Vec<CallNode>,
    pub links: Vec<CallLink>,
}

impl CallPicture {
    pub fn link_terms(&self, link: &CallLink) -> String {
        let (caller, callee) = (&self.callers[link.caller], &self.callees[link.callee]);
        format!("{} {}", caller.terms, callee.terms)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallNode {
    pub name: String,
    pub terms: String,
    pub count: u32,
    /// It stands for all that did not fit.
    pub is_rest: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallLink {
    pub caller: usize,
    pub callee: usize,
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Whereabouts {
    InPlace,
    /// To this line.
    Moved(u32),
    TextChanged,
    FileMissing,
    /// The tree is from the other side of the patch.
    OtherSide,
}
