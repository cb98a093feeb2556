//! The open tree, beside the listings that may be tied to it.

use std::cell::OnceCell;
use std::sync::Arc;

use foldhash::HashSet;

use super::listings::Listings;
use super::opened::{Opened, OpenedId};
use crate::engine::port::Outbox;
use crate::model::TreeFiles;
use crate::protocol::{PutAway, TreeInfo, TreeKey};
use crate::survey::files_of;
use crate::tree::{Pieces, Tree, first_file};

/// A larger tree is not kept once another is opened.
const MAX_EARLIER_BYTES: u64 = 512 << 20;
const NO_EARLIER: &str = "The earlier tree is not open.";

pub struct Source {
    pub serial: u32,
    pub key: TreeKey,
    pub tree: Tree,
    /// Its listing of marked lines has been opened, if perhaps closed again.
    pub has_opened_marked: bool,
    first_file: Option<String>,
    notices: Vec<String>,
    published_bytes: Option<u64>,
    files: OnceCell<Arc<TreeFiles>>,
}

impl Source {
    pub fn info(&self) -> TreeInfo {
        TreeInfo {
            serial: self.serial,
            key: self.key.clone(),
            name: self.key.name().to_owned(),
            files: self.tree.file_count() as u32,
            bytes: self.tree.text_bytes(),
            skipped: self.tree.skipped().len() as u32,
            notices: self.notices.clone(),
            caveats: self.tree.catalog().caveats().to_vec(),
            is_settled: self.tree.is_settled(),
            revision: self.tree.revision().map(str::to_owned),
            first_file: self.first_file.clone(),
            published_bytes: self.published_bytes,
        }
    }
}

#[derive(Default)]
pub struct Desk {
    pub listings: Listings,
    pub put_away: Vec<PutAway>,
    /// A job has run since a published tree last let go of what it had fetched.
    pub may_hold_too_much: bool,
    source: Option<Source>,
    /// The tree that was open before, kept to compare with.
    earlier: Option<Source>,
    /// How often the tree has been replaced or closed.
    source_revision: u32,
}

impl Desk {
    pub fn source(&self) -> Option<&Source> {
        self.source.as_ref()
    }

    pub fn earlier(&self) -> Option<&Source> {
        self.earlier.as_ref()
    }

    pub fn earlier_tree(&mut self) -> Result<&mut Tree, String> {
        Ok(&mut self.earlier.as_mut().ok_or(NO_EARLIER)?.tree)
    }

    pub fn earlier_and_listing(
        &mut self,
        id: OpenedId,
    ) -> Result<(&mut Source, &mut Opened), String> {
        let source = self.earlier.as_mut().ok_or(NO_EARLIER)?;
        Ok((source, self.listings.get_mut(id).ok_or("It was closed.")?))
    }

    pub fn close_earlier(&mut self) {
        self.listings
            .iter_mut()
            .filter(|it| it.is_search_of_earlier_tree())
            .for_each(Opened::untie);
        self.source_revision += u32::from(self.earlier.take().is_some());
    }

    pub fn source_revision(&self) -> u32 {
        self.source_revision
    }

    pub fn tree(&mut self) -> Result<&mut Tree, String> {
        let tree = self.source.as_mut().map(|source| &mut source.tree);
        tree.ok_or_else(|| "No source is open. Open or drop a folder or an archive.".to_owned())
    }

    /// With the name of the tree, if that is a published one.
    pub fn pieces(&mut self) -> Option<(&str, &mut Pieces)> {
        let Source { key, tree, .. } = self.source.as_mut()?;
        Some((key.name(), tree.pieces()?))
    }

    /// Has a published tree let go of most that it has fetched. No job may be under way.
    pub fn shed(&mut self) {
        /// The browser's cache has the rest.
        const PIECE_BYTES: u64 = 16 << 20;
        let source = self
            .source
            .as_mut()
            .filter(|source| source.tree.is_published());
        if let Some(source) = source.filter(|_| std::mem::take(&mut self.may_hold_too_much)) {
            let attached: HashSet<_> = self
                .listings
                .iter()
                .flat_map(Opened::attached_files)
                .collect();
            source
                .tree
                .shed(&|file| attached.contains(&file), PIECE_BYTES);
        }
    }

    pub fn source_and_listing(
        &mut self,
        id: OpenedId,
    ) -> Result<(&mut Source, &mut Opened), String> {
        let source = self.source.as_mut().ok_or("No source is open.")?;
        Ok((source, self.listings.get_mut(id).ok_or("It was closed.")?))
    }

    /// Whether this many bytes are free, besides what it will take to show a listing that is growing.
    pub fn has_room(&self, outbox: &Outbox, bytes: u64) -> bool {
        /// A filter's hits, their layout, and the keys that they are sorted and counted by.
        const VIEW_BYTES_FOR_A_HIT: u64 = 24;
        let hits = self
            .listings
            .iter()
            .filter(|it| !it.is_complete())
            .map(|it| it.listing().hits.entry_count());
        outbox.free_bytes() > bytes + hits.max().unwrap_or(0) as u64 * VIEW_BYTES_FOR_A_HIT
    }

    /// The open tree becomes the earlier one, if it is small and all at hand. Listings that lose their tree before
    /// they were surveyed will be marked without source.
    pub fn set_source(&mut self, named: Option<(TreeKey, Tree)>) {
        let is_kept = |Source { tree, .. }: &mut Source| {
            named.is_some()
                && !tree.is_published()
                && tree.text_bytes() <= MAX_EARLIER_BYTES
                && tree.file_ids().all(|file| tree.request(file))
        };
        self.earlier = self.source.take_if(is_kept);
        let release = if self.earlier.is_some() {
            Opened::follow_tree_back
        } else {
            Opened::untie
        };
        self.listings.iter_mut().for_each(release);
        self.put_away.clear();
        self.source_revision += 1;
        self.source = named.map(|(key, tree)| Source {
            serial: self.source_revision,
            has_opened_marked: false,
            first_file: first_file(tree.catalog()).map(|file| tree.path(file).to_owned()),
            notices: tree.notices(),
            published_bytes: tree
                .is_published()
                .then(|| tree.all_pieces().iter().map(|piece| piece.bytes()).sum()),
            files: OnceCell::new(),
            key,
            tree,
        });
    }

    /// Surveys a listing for a few milliseconds, and says whether that is done.
    pub fn step_survey(&mut self, id: OpenedId) -> bool {
        let is_earlier = self
            .listings
            .get(id)
            .is_some_and(Opened::is_search_of_earlier_tree);
        let both = if is_earlier {
            self.earlier_and_listing(id)
        } else {
            self.source_and_listing(id)
        };
        let Ok((Source { tree, files, .. }, opened)) = both else {
            return true;
        };
        opened.step_survey(tree, |tree| files.get_or_init(|| files_of(tree)).clone())
    }

    /// Says whether it could. A published tree's texts must be waited for, which only a job can.
    pub fn finish_survey(&mut self, id: OpenedId) -> bool {
        let is_earlier = self
            .listings
            .get(id)
            .is_some_and(Opened::is_search_of_earlier_tree);
        if !is_earlier && self.pieces().is_some() {
            return self
                .listings
                .get(id)
                .is_none_or(|opened| !opened.needs_survey());
        }
        while !self.step_survey(id) {}
        true
    }
}
