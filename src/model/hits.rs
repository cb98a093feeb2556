//! The hit table: each occurrence of the symbol, and what the code does with it there.
//!
//! Invariant: every labelled row has at least one entry. A row with no occurrence has a blank
//! one, so that a filter can run over entries alone.

use std::ops::Range;

use super::{NameColumn, RowId, vocabulary};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct HitId(pub u32);

impl HitId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

vocabulary! {
    /// What is done at the end of the chain of `->`, `.`, `[]` and `*` that starts at a hit.
    /// Ordered by how much a reviewer cares.
    Access {
        Write = "write",
        Modify = "modify",
        Address = "address",
        Call = "call",
        Declare = "declare",
        Read = "read",
        /// It is code, but its text does not decide.
        Unknown = "unknown",
    }
}

vocabulary! {
    Place {
        Code = "code",
        Comment = "comment",
        String = "string",
    }
}

/// The default is no label at all, which is what prose gets. Outside code only `place` is set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Label<'a> {
    pub place: Option<Place>,
    pub access: Option<Access>,
    /// What is declared here: `local`, `argument`, `member`…
    pub tag: Option<&'a str>,
    /// The members that follow, joined by dots: `com.kref` in `qhp->ep->com.kref`.
    pub member: Option<&'a str>,
    /// The names that lead here, joined by dots: `qhp` in `qhp->ep`; empty for a bare name.
    pub via: Option<&'a str>,
    /// The innermost call that the hit is an argument of.
    pub callee: Option<&'a str>,
    /// Which argument of `callee`, from 1.
    pub argument: Option<u8>,
    /// The macro whose effect on its argument decided `access`.
    pub through: Option<&'a str>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hit<'a> {
    /// Bytes of the row's text, on character boundaries.
    pub span: Range<usize>,
    pub label: Label<'a>,
}

#[derive(Clone, Debug)]
pub struct Hits {
    /// Row `n` owns entries `bounds[n]..bounds[n + 1]`.
    bounds: Vec<u32>,
    rows: Vec<RowId>,
    spans: Vec<[u32; 2]>,
    places: Vec<Option<Place>>,
    accesses: Vec<Option<Access>>,
    /// Zero where there is none.
    arguments: Vec<u8>,
    pub tags: NameColumn,
    pub members: NameColumn,
    pub vias: NameColumn,
    pub callees: NameColumn,
    pub throughs: NameColumn,
}

impl Default for Hits {
    fn default() -> Self {
        Self {
            bounds: vec![0],
            rows: Vec::new(),
            spans: Vec::new(),
            places: Vec::new(),
            accesses: Vec::new(),
            arguments: Vec::new(),
            tags: NameColumn::default(),
            members: NameColumn::default(),
            vias: NameColumn::default(),
            callees: NameColumn::default(),
            throughs: NameColumn::default(),
        }
    }
}

impl Hits {
    /// Adds a hit to the row being labelled, which is the first one not yet ended.
    #[inline]
    pub fn push(&mut self, Hit { span, label }: Hit) {
        self.rows.push(RowId(self.labelled_rows() as u32));
        self.spans.push([span.start as u32, span.end as u32]);
        self.places.push(label.place);
        self.accesses.push(label.access);
        self.arguments.push(label.argument.unwrap_or(0));
        self.tags.push(label.tag);
        self.members.push(label.member);
        self.vias.push(label.via);
        self.callees.push(label.callee);
        self.throughs.push(label.through);
    }

    /// Ends the row being labelled. Call it once for every row, in order.
    #[inline]
    pub fn end_row(&mut self) {
        if self.bounds.last() == Some(&(self.rows.len() as u32)) {
            self.push(Hit::default());
        }
        self.bounds.push(self.rows.len() as u32);
    }

    /// How many rows have been ended. While a listing loads, only these are shown.
    #[inline]
    pub fn labelled_rows(&self) -> usize {
        self.bounds.len() - 1
    }

    /// A row's occurrences, from left to right.
    pub fn of(&self, row: RowId) -> impl Iterator<Item = Hit<'_>> {
        self.entries(row)
            .map(|id| self.get(id))
            .filter(|hit| !hit.span.is_empty())
    }

    /// A row's entries: its occurrences, or the blank one.
    #[inline]
    pub fn entries(&self, row: RowId) -> impl ExactSizeIterator<Item = HitId> + use<> {
        (self.bounds[row.index()]..self.bounds[row.index() + 1]).map(HitId)
    }

    pub fn get(&self, id: HitId) -> Hit<'_> {
        let index = id.index();
        let label = Label {
            place: self.places[index],
            access: self.accesses[index],
            tag: self.tags.get(index),
            member: self.members.get(index),
            via: self.vias.get(index),
            callee: self.callees.get(index),
            argument: self.argument(id),
            through: self.throughs.get(index),
        };
        Hit {
            span: self.span(id),
            label,
        }
    }

    #[inline]
    pub fn span(&self, id: HitId) -> Range<usize> {
        let [start, end] = self.spans[id.index()];
        start as usize..end as usize
    }

    #[inline]
    pub fn row(&self, id: HitId) -> RowId {
        self.rows[id.index()]
    }

    #[inline]
    pub fn access(&self, id: HitId) -> Option<Access> {
        self.accesses[id.index()]
    }

    #[inline]
    pub fn place(&self, id: HitId) -> Option<Place> {
        self.places[id.index()]
    }

    #[inline]
    pub fn argument(&self, id: HitId) -> Option<u8> {
        Some(self.arguments[id.index()]).filter(|&position| position != 0)
    }

    pub fn entry_count(&self) -> usize {
        self.rows.len()
    }

    /// See [`Rows::reserve`](super::Rows::reserve).
    pub fn reserve(&mut self, more_rows: usize, more_entries: usize) {
        self.bounds.reserve_exact(more_rows);
        self.rows.reserve_exact(more_entries);
        self.spans.reserve_exact(more_entries);
        self.places.reserve_exact(more_entries);
        self.accesses.reserve_exact(more_entries);
        self.arguments.reserve_exact(more_entries);
        for column in [
            &mut self.tags,
            &mut self.members,
            &mut self.vias,
            &mut self.callees,
            &mut self.throughs,
        ] {
            column.reserve(more_entries);
        }
    }
}
