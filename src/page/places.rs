//! Where the user is within a view, which the address does not say, and where they left earlier views.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use crate::protocol::{Gesture, Location, Page};
use crate::view_state::View;

/// What the list beside the source is of.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Inquiry {
    /// The list is closed.
    #[default]
    Nothing,
    Outline,
    /// A function's name, and the file in which it was met.
    Callers(String, String),
    /// A name, and where it stands or, with no column, a line of its function.
    Callees(String, Location),
    Definitions(String, Location),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Navigation {
    pub inquiry: Inquiry,
    /// The callers that are opened to their own, each named by the call sites that lead to it.
    pub opened: BTreeSet<String>,
    /// The serial number of the tree that it is about.
    pub tree: u32,
}

/// Which columns of the Members matrix are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Columns {
    pub first: u32,
    /// One of the shown columns, and one of the numbers in its cell. `None` is the whole row.
    pub cursor: Option<(usize, usize)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shift {
    /// The source's cursor has moved. A range of lines has its other end too.
    Reading(Location, Option<u32>),
    /// The index of the source's top line.
    Scrolled(u32),
    Inquire(Inquiry),
    Branch {
        name: String,
        is_open: bool,
    },
    Columns(Columns),
}

#[derive(Default)]
pub struct Places {
    pub navigation: Rc<Navigation>,
    pub columns: Columns,
    /// Counts the times that the source was sent somewhere, which may be where it was sent before.
    pub visit: u32,
    /// Where the source's cursor has gone since.
    reading: Option<(Location, Option<u32>)>,
    top: Option<u32>,
    /// Where the source was scrolled to, if Back or Forward has brought this visit.
    pub top_to_resume: Option<u32>,
    /// The latest last.
    left: VecDeque<Left>,
}

struct Left {
    view: View,
    navigation: Rc<Navigation>,
    columns: Columns,
    resume: Gesture,
    top: Option<u32>,
}

/// What tells one step of the history from another.
fn identity(view: &View) -> View {
    View {
        lens: view.lens.clone(),
        row: view.row,
        source: view.source.clone(),
        ..View::default()
    }
}

impl Places {
    pub(super) fn shift(&mut self, shift: Shift, tree: u32) {
        match shift {
            Shift::Reading(at, to) => self.reading = Some((at, to)),
            Shift::Scrolled(top) => self.top = Some(top),
            Shift::Inquire(inquiry) => {
                if (&inquiry, tree) != (&self.navigation.inquiry, self.navigation.tree) {
                    self.navigation = Rc::new(Navigation {
                        inquiry,
                        opened: BTreeSet::new(),
                        tree,
                    });
                }
            }
            Shift::Branch { name, is_open } => {
                let opened = &mut Rc::make_mut(&mut self.navigation).opened;
                _ = if is_open {
                    opened.insert(name)
                } else {
                    opened.remove(&name)
                };
            }
            Shift::Columns(columns) => self.columns = columns,
        }
    }

    /// The view, with the source at its cursor.
    pub(super) fn with_reading(&self, view: &View) -> View {
        match self.reading.clone() {
            Some((at, to)) => View {
                source: Some(at),
                to,
                ..view.clone()
            },
            None => view.clone(),
        }
    }

    pub(super) fn leave(&mut self, view: &View, page: &Page) {
        /// Browsers keep fewer steps than this.
        const REMEMBERED: usize = 128;
        let view = identity(view);
        self.left.retain(|left| left.view != view);
        if self.left.len() == REMEMBERED {
            self.left.pop_front();
        }
        self.left.push_back(Left {
            view,
            navigation: self.navigation.clone(),
            columns: self.columns,
            top: self.top,
            resume: Gesture::Resume {
                total: page.total,
                top: page.top,
                cursor: page.cursor,
            },
        });
    }

    /// Drops what held only for the view before.
    pub(super) fn move_on(&mut self, before: &View, view: &View, is_sent_to_source: bool) {
        let is_other_listing = before.lens.listings != view.lens.listings;
        if is_sent_to_source || is_other_listing || before.row != view.row {
            self.reading = None;
            self.top_to_resume = None;
            self.visit += 1;
        }
        // An outline is of whichever file is shown, so it stays open.
        let is_outdated = is_other_listing || (view.row.is_none() && view.source.is_none());
        if is_outdated && self.navigation.inquiry != Inquiry::Outline {
            self.navigation = Rc::default();
        }
        if before.lens != view.lens {
            self.columns = Columns::default();
        }
    }

    /// Takes up a view that Back or Forward has brought. Returns what scrolls its result as it was.
    pub(super) fn come_back(&mut self, before: &View, view: &View) -> Option<Gesture> {
        self.move_on(before, view, true);
        let view = identity(view);
        let left = self.left.iter().find(|left| left.view == view)?;
        // A tree of callers that was opened later is worth more than the outline that it replaced.
        let has_callers = matches!(
            self.navigation.inquiry,
            Inquiry::Callers(..) | Inquiry::Callees(..)
        );
        if !has_callers || !matches!(left.navigation.inquiry, Inquiry::Outline | Inquiry::Nothing) {
            self.navigation = left.navigation.clone();
        }
        self.columns = left.columns;
        self.top_to_resume = left.top;
        Some(left.resume.clone())
    }
}
