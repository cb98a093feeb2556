//! The path facet: a listing's folders as a tree, with counts.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::picking::{Counts, Picking};
use crate::compact_sort::CompactSort;
use crate::model::{Listing, NameId, Names};
use crate::protocol::{Facet, FacetValue, Folder};
use crate::query::Field;
use crate::query::edit::{Choice, Draft, file_term, folder_term};

const ROOT: NameId = NameId::EMPTY;

pub struct Folders {
    /// Each folder's path with its final separator. A parent's id is below its children's.
    names: Names,
    parents: Vec<NameId>,
    children: Vec<Vec<Child>>,
    folder_of_path: Vec<NameId>,
}

#[derive(Clone, Copy)]
enum Child {
    Folder(NameId),
    File(NameId),
}

/// The folders that the user has opened.
#[derive(Default)]
pub struct FolderChoices(BTreeSet<String>);

impl FolderChoices {
    pub fn toggle(&mut self, folder: String) {
        if !self.0.remove(&folder) {
            self.0.insert(folder);
        }
    }
}

impl Folders {
    pub fn new(listing: &Listing) -> Self {
        /// Deeper folders count as part of the file's name, which bounds the work on a hostile path.
        const MAX_DEPTH: usize = 40;
        let mut folders = Self {
            names: Names::default(),
            parents: vec![ROOT; 2],
            children: vec![Vec::new(); 2],
            folder_of_path: Vec::new(),
        };
        for (id, path) in (0..).map(NameId).zip(listing.rows.paths.names().iter()) {
            let path = path.unwrap_or_default();
            let mut parent = ROOT;
            for (separator, _) in path.match_indices(['/', '\\']).take(MAX_DEPTH) {
                let folder = folders.names.intern(Some(&path[..=separator]));
                if folder.index() == folders.parents.len() {
                    folders.parents.push(parent);
                    folders.children.push(Vec::new());
                    folders.children[parent.index()].push(Child::Folder(folder));
                }
                parent = folder;
            }
            folders.folder_of_path.push(parent);
            folders.children[parent.index()].push(Child::File(id));
        }
        folders
    }

    pub fn facet(
        &self,
        listing: &Listing,
        picking: &Picking,
        draft: &Draft,
        choices: &FolderChoices,
        limit: usize,
    ) -> Option<Facet> {
        let mut folder_counts = vec![Counts::default(); self.parents.len()];
        for (folder, count) in self.folder_of_path.iter().zip(&picking.counts) {
            folder_counts[folder.index()] += *count;
        }
        for folder in (ROOT.index() + 1..self.parents.len()).rev() {
            let counts = folder_counts[folder];
            folder_counts[self.parents[folder].index()] += counts;
        }
        let facet = Facet {
            field: Field::Path,
            values: Vec::new(),
            more: 0,
        };
        let mut walk = FacetBuilder {
            folders: self,
            paths: listing.rows.paths.names(),
            picking,
            folder_counts,
            draft,
            choices,
            limit,
            facet,
        };
        walk.list(ROOT, 0);
        (!walk.facet.values.is_empty()).then_some(walk.facet)
    }
}

struct FacetBuilder<'a> {
    folders: &'a Folders,
    paths: &'a Names,
    picking: &'a Picking,
    folder_counts: Vec<Counts>,
    draft: &'a Draft<'a>,
    choices: &'a FolderChoices,
    limit: usize,
    facet: Facet,
}

impl FacetBuilder<'_> {
    fn counts(&self, child: Child) -> Counts {
        match child {
            Child::Folder(folder) => self.folder_counts[folder.index()],
            Child::File(path) => self.picking.counts[path.index()],
        }
    }

    fn children(&self, folder: NameId) -> Vec<Child> {
        self.folders.children[folder.index()]
            .iter()
            .copied()
            .filter(|&child| self.counts(child).unpicked > 0)
            .collect()
    }

    fn folder_path(&self, folder: NameId) -> &str {
        self.folders.names.get(folder).unwrap_or_default()
    }

    fn folder_term(&self, folder: NameId) -> String {
        folder_term(self.folder_path(folder), &self.folders.names)
    }

    /// A chain of folders that each hold only the next reads as one, unless the filter names a link of it.
    fn end_of_chain(&self, mut folder: NameId) -> NameId {
        while let [Child::Folder(only)] = self.children(folder)[..]
            && self.draft.choice(&self.folder_term(folder)) == Choice::Free
        {
            folder = only;
        }
        folder
    }

    fn list(&mut self, parent: NameId, depth: u8) {
        let mut children = self.children(parent);
        children.compact_sort_by_key(|&child| Reverse(self.counts(child).unpicked));
        let is_only_child = children.len() == 1;
        self.facet.more += children.len().saturating_sub(self.limit) as u32;
        for child in children.into_iter().take(self.limit) {
            let (path, term, folder) = match child {
                Child::File(path) => {
                    let path = self.paths.get(path).unwrap_or_default();
                    (path.to_owned(), file_term(path, self.paths), None)
                }
                Child::Folder(folder) => {
                    let folder = self.end_of_chain(folder);
                    let path = self.folder_path(folder);
                    (path.to_owned(), self.folder_term(folder), Some(folder))
                }
            };
            let is_open = is_only_child != self.choices.0.contains(&path);
            let name = &path[self.folder_path(parent).len()..];
            let choice = self.draft.choice(&term);
            let value = self.picking.value(name, term, choice, self.counts(child));
            self.facet.values.push(FacetValue {
                depth,
                folder: folder.map(|_| Folder { path, is_open }),
                ..value
            });
            if let Some(folder) = folder.filter(|_| is_open) {
                self.list(folder, depth + 1);
            }
        }
    }
}
