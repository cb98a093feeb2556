//! Holds the current result, and works out again only as much of it as a change calls for.
//!
//! The viewer is handed the listing on every call, and must be told when that has changed.

mod gestures;

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use super::buckets::{Buckets, row_count};
use super::calls::Calls;
use super::cursor::Cursor;
use super::facets::{self, FacetChoices};
use super::folders::Folders;
use super::layout::{Folds, GridLine, Layout};
use super::lines::Lines;
use super::members::Matrix;
use super::one_way::OneWay;
use super::units::Units;
use super::{completion, detail, functions};
use crate::document::Part;
use crate::model::{Listing, Role, RowId};
use crate::protocol::{Completions, Detail, Grouping, Item, Lens, Page, Summary, Tab, Whereabouts};
use crate::query::edit::Draft;
use crate::query::{Field, Filter, QueryError, Screening, Sifted};

#[derive(Default)]
pub struct Viewer {
    lens: Lens,
    /// The lens's filter, less what is at fault in it.
    filter: Filter,
    filter_text: String,
    error: Option<QueryError>,
    parts: Vec<Part>,
    folders: OnceCell<Folders>,
    units: OnceCell<Units>,
    one_way: OnceCell<OneWay>,
    screening: Screening,
    sifted: Option<Sifted>,
    /// The previous filter's result, which the present filter may narrow. It goes once that has run.
    earlier: Option<Sifted>,
    arrangement: Option<Arrangement>,
    /// The last summary, while only marks have changed since.
    summary: Option<Summary>,
    folds: Folds,
    facet_choices: FacetChoices,
    cursor: Cursor,
    /// The row that the cursor returns to once the arrangement is made anew.
    sought: Option<RowId>,
    /// The next arrangement is another result, and not just a longer one.
    starts_over: bool,
    columns: Range<u32>,
    /// What was selected before the cursor moved on from marking it.
    just_marked: Range<u32>,
}

enum Arrangement {
    Lines(Layout),
    Functions(Buckets),
    Members(Matrix),
    Calls(Calls),
}

impl Viewer {
    pub fn lens(&self) -> &Lens {
        &self.lens
    }

    pub fn filter_text(&self) -> &str {
        &self.filter_text
    }

    pub fn show(&mut self, lens: Lens, row: Option<RowId>) {
        let is_other_listing =
            (&lens.listings, &lens.against) != (&self.lens.listings, &self.lens.against);
        if is_other_listing {
            self.facet_choices = FacetChoices::default();
        }
        if is_other_listing || lens.grouping != self.lens.grouping {
            // The point of shapes is to see the patterns before the rows.
            self.folds = Folds::all(lens.grouping == Grouping::Shape);
        }
        if lens.across != self.lens.across {
            self.units.take();
        }
        if lens.filter != self.filter_text || !self.filter.screening_outlasts_marks() {
            self.screening = Screening::default();
        }
        (self.filter, self.filter_text, self.error) = Filter::without_faults(&lens.filter);
        self.earlier = self.sifted.take().or(self.earlier.take());
        self.arrangement = None;
        self.summary = None;
        self.sought = row;
        self.starts_over = true;
        self.lens = lens;
    }

    /// The listing has other rows or labels now.
    pub fn listing_changed(&mut self, parts: Vec<Part>) {
        self.screening = Screening::default();
        self.parts = parts;
        self.listing_grew();
    }

    /// The listing has more rows after those that it had.
    pub fn listing_grew(&mut self) {
        self.sought = self.cursor_row().or(self.sought);
        self.folders.take();
        self.units.take();
        self.one_way.take();
        self.sifted = None;
        self.earlier = None;
        self.arrangement = None;
        self.summary = None;
    }

    /// Runs a slow filter for a few milliseconds. Gives how many rows it has tried, unless
    /// [`Self::refresh`] is quick from here.
    pub fn screen(&mut self, listing: &Listing) -> Option<usize> {
        let is_due = self.sifted.is_none() && self.filter.is_slow();
        (is_due && !self.screening.step(&self.filter, listing)).then(|| self.screening.rows_tried())
    }

    /// Lets all rows through in place of a filter that is being screened, and says why.
    pub fn give_up_filter(&mut self, reason: &str) {
        self.error = Some(QueryError::new(reason, &(0..self.lens.filter.len())));
        self.filter = Filter::default();
        self.filter_text.clear();
    }

    pub fn is_fresh(&self) -> bool {
        self.arrangement.is_some()
    }

    /// Brings the result up to date. Everything below reads that result.
    pub fn refresh(&mut self, listing: &Listing) {
        if self.arrangement.is_some() {
            return;
        }
        self.just_marked = 0..0;
        let hits = &self
            .sifted
            .get_or_insert_with(|| match self.earlier.take() {
                _ if self.filter.is_slow() => self.screening.sift(&self.filter, listing),
                earlier => self.filter.sift(listing, earlier),
            })
            .hits;
        let sort = self.lens.effective_sort();
        let units = || {
            self.units
                .get_or_init(|| Units::new(listing, &self.parts, self.lens.across))
        };
        self.arrangement = Some(match self.lens.tab {
            Tab::Lines => {
                let mut layout = Layout::new(listing, hits, self.lens.grouping, sort);
                layout.unfold(listing, &self.folds);
                Arrangement::Lines(layout)
            }
            Tab::Functions => Arrangement::Functions(units().buckets(listing, hits, sort)),
            Tab::Members => Arrangement::Members(Matrix::new(listing, units(), hits, sort)),
            Tab::Calls => Arrangement::Calls(Calls::new(listing, units(), hits, sort)),
        });
        let found = self
            .sought
            .zip(self.layout())
            .and_then(|(row, layout)| layout.position(GridLine::Row(row)));
        let starts_over = std::mem::take(&mut self.starts_over);
        let was_placed = self.cursor.at.is_some() && !starts_over;
        self.cursor
            .place(found.or(self.cursor.at.filter(|&at| was_placed && at < self.len())));
        if starts_over {
            self.cursor.scroll_to(0);
        }
        if found.is_some() && !was_placed {
            self.cursor.reveal();
        }
    }

    /// In items of the view.
    pub(crate) fn len(&self) -> u32 {
        match &self.arrangement {
            None => 0,
            Some(Arrangement::Lines(layout)) => layout.len(),
            Some(Arrangement::Functions(buckets)) => buckets.groups.len() as u32,
            Some(Arrangement::Members(matrix)) => matrix.len(),
            Some(Arrangement::Calls(calls)) => calls.len(),
        }
    }

    fn layout(&self) -> Option<&Layout> {
        match &self.arrangement {
            Some(Arrangement::Lines(layout)) => Some(layout),
            _ => None,
        }
    }

    fn lines<'a>(&'a self, listing: &'a Listing) -> Option<Lines<'a>> {
        let layout = self.layout()?;
        let hits = &self.sifted.as_ref()?.hits;
        Some(Lines {
            listing,
            parts: &self.parts,
            layout,
            folds: &self.folds,
            filter: &self.filter,
            hits,
        })
    }

    fn row_at(&self, index: u32) -> Option<RowId> {
        match self.layout()?.grid_line(index)? {
            GridLine::Row(row) => Some(row),
            GridLine::Group(_) => None,
        }
    }

    fn cursor_row(&self) -> Option<RowId> {
        self.row_at(self.cursor.at?)
    }

    /// `whereabouts` tells what an attached tree has of a row.
    pub fn page(
        &self,
        listing: &Listing,
        whereabouts: &dyn Fn(RowId) -> Option<Whereabouts>,
    ) -> Page {
        let window = self.cursor.viewport.window(self.len());
        let item = |index: u32| match self.arrangement.as_ref()? {
            Arrangement::Lines(_) => {
                self.lines(listing)?
                    .item(index, self.cursor.viewport.width as usize, whereabouts)
            }
            Arrangement::Functions(buckets) => Some(Item::Function(functions::item(
                listing,
                self.units.get()?,
                buckets,
                &buckets.groups[index as usize],
            ))),
            Arrangement::Members(matrix) => Some(Item::Member(matrix.item(
                listing,
                self.units.get()?,
                self.one_way.get_or_init(|| OneWay::new(listing)),
                index,
                matrix.clamp(self.columns.clone()),
            ))),
            Arrangement::Calls(calls) => {
                Some(Item::Call(calls.item(listing, self.units.get()?, index)))
            }
        };
        let matrix = match (&self.arrangement, self.units.get()) {
            (Some(Arrangement::Members(matrix)), Some(units)) => {
                matrix.head(listing, units, matrix.clamp(self.columns.clone()))
            }
            _ => Default::default(),
        };
        Page {
            tab: self.lens.tab,
            total: self.len(),
            first: window.start,
            items: window.filter_map(item).map(Rc::new).collect(),
            top: self.cursor.viewport.top,
            cursor: self.cursor.at,
            selected: self.cursor.selection(),
            scroll: self.cursor.order,
            matrix,
        }
    }

    pub fn summary(&mut self, listing: &Listing) -> Summary {
        let Some(sifted) = &self.sifted else {
            return Summary::default();
        };
        let draft = Draft::new(&self.lens.filter);
        let folders = self.folders.get_or_init(|| Folders::new(listing));
        // Rows stay put while they are marked, but a click on a facet filters again.
        let is_screened = self.filter.is_slow() && self.filter.screening_outlasts_marks();
        let afresh = self.filter.tests_marks().then(|| match is_screened {
            true => self.screening.sift(&self.filter, listing),
            false => self.filter.sift(listing, None),
        });
        let counted = (&self.filter, afresh.as_ref().unwrap_or(sifted));
        let earlier = self.summary.take().filter(|_| afresh.is_none());
        let facet = |field| match &earlier {
            Some(earlier) if !matches!(field, Field::Mark | Field::Verdict) => earlier
                .facets
                .iter()
                .find(|facet| facet.field == field)
                .cloned(),
            _ => facets::facet(
                listing,
                folders,
                counted,
                &draft,
                &self.facet_choices,
                field,
            )
            .map(Rc::new),
        };
        let picture = match (&self.arrangement, self.units.get()) {
            (Some(Arrangement::Calls(calls)), Some(units)) => calls.picture(listing, units),
            _ => Default::default(),
        };
        let unlabelled = listing.rows.ids().skip(listing.hits.labelled_rows());
        let summary = Summary {
            shown: row_count(listing, &sifted.hits),
            total: (listing.rows.match_count()
                - unlabelled
                    .filter(|&row| listing.rows.role(row) == Role::Match)
                    .count()) as u32,
            error: self.error.clone(),
            facets: facets::fields().filter_map(facet).collect(),
            overview: self
                .lines(listing)
                .map(|lines| lines.overview())
                .unwrap_or_default()
                .into(),
            units: self
                .units
                .get()
                .map(Units::plural)
                .unwrap_or_default()
                .to_owned(),
            picture: Rc::new(picture),
            has_paths: listing.rows.paths.names().has_any(),
            has_scopes: listing.rows.scopes.names().has_any(),
            has_findings: listing.rows.reports().has_findings(),
            is_trace: super::layout::is_trace(listing),
            ..Summary::default()
        };
        self.summary.insert(summary).clone()
    }

    pub fn detail(&self, listing: &Listing) -> Option<Detail> {
        Some(detail::detail(listing, &self.filter, self.cursor_row()?))
    }

    pub fn complete(listing: &Listing, text: &str, caret: usize) -> Completions {
        completion::complete_filter(listing, text, caret).unwrap_or_default()
    }

    /// The rows that pass the filter, with their context, in the order of the Lines view.
    pub fn shown_rows(&self, listing: &Listing) -> Vec<RowId> {
        self.layout().map_or_else(
            || {
                let hits = self.sifted.as_ref().map_or(&[][..], |it| &it.hits);
                self.filter.rows_around(listing, hits)
            },
            |layout| layout.all_rows(listing),
        )
    }

    /// Whether the selection is one row, and not several or a heading.
    pub fn selects_one_row(&self) -> bool {
        self.cursor.selection().len() == 1 && self.cursor_row().is_some()
    }

    pub fn selected_rows(&self, listing: &Listing) -> Vec<RowId> {
        self.layout()
            .map(|layout| layout.rows_in(listing, self.cursor.selection(), &self.folds))
            .unwrap_or_default()
    }
}
