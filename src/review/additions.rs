//! The lines that a reviewer added to one version, which a related version must find in its own tree before their
//! marks can be carried over.

use std::rc::Rc;

use super::carry::{Kinship, Routes, route_by_passages};
use super::sketch::{Sketch, Sketcher, VersionId};
use crate::model::{Listing, RowId};

pub struct Additions(Rc<Sketch>);

impl Additions {
    pub(super) fn new(theirs: &Rc<Sketch>, ours: &Sketch) -> Option<Self> {
        let id = theirs.identity.version();
        let is_due =
            theirs.added > 0 && id != ours.identity.version() && !ours.sought.contains(&id);
        (is_due && Routes::new(theirs, ours).kinship > Kinship::Unrelated)
            .then(|| Self(theirs.clone()))
    }

    pub fn version(&self) -> VersionId {
        self.0.identity.version()
    }

    /// The files that they were in, each as the hashes of its path's components.
    pub fn paths(&self) -> Vec<&[u64]> {
        let mut files =
            Vec::from_iter(self.0.lines[self.0.listed()..].iter().map(|line| line.file));
        files.sort_unstable();
        files.dedup();
        files
            .into_iter()
            .map(|file| &*self.0.paths[file as usize])
            .collect()
    }

    /// Which rows they are now, in the order of adding. `all` is surveyed, and has every line of their files.
    pub fn find_in(&self, all: &Listing) -> Vec<RowId> {
        let (now, rows) = Sketch::for_marks(all, Sketcher::new(all));
        let routes = route_by_passages(&self.0, &now);
        routes[self.0.listed()..]
            .iter()
            .flatten()
            .map(|route| rows[route.to as usize])
            .collect()
    }
}
