//! Who calls a function, directly or through a member that it is put in, and who takes its address.

use super::site::{Reference, Site, Use};
use crate::compact_sort::CompactSort;
use crate::model::Certainty;
use crate::syntax::Tag;
use crate::tree::effort::Effort;
use crate::tree::search::{Plan, Scan};
use crate::tree::{FileId, Progress, Referent, Tree};

pub struct Callers {
    /// Absent if what was asked about is no name, and once it has finished.
    scan: Option<Scan>,
    found: Vec<Reference>,
}

impl Callers {
    /// If `from` defines the function, other files' own functions of that name are left out. The
    /// text of `from` must be at hand.
    pub fn new(tree: &mut Tree, name: &str, from: Option<FileId>) -> Self {
        let place = from.and_then(|file| {
            Some((
                tree.path(file).to_owned(),
                line_of_function(tree, file, name)?,
            ))
        });
        let referent = Referent {
            place,
            ..Referent::named(name)
        };
        Self {
            scan: Plan::callers(referent).map(Scan::new),
            found: Vec::new(),
        }
    }

    /// Works for a few milliseconds, and says whether it is finished.
    pub fn step(&mut self, tree: &mut Tree) -> bool {
        let Some(scan) = &mut self.scan else {
            return true;
        };
        let is_finished = scan.step(tree, &mut |tree, found| {
            for span in &found.spans {
                let is_direct = found
                    .note(span)
                    .is_some_and(|note| note.call == Some(Certainty::Direct));
                self.found.push(Reference {
                    site: Site::new(tree, found.file, &found.analysis, span.clone()),
                    kind: if is_direct {
                        Use::Call
                    } else {
                        Use::MemberCall
                    },
                });
            }
        });
        if !is_finished {
            return false;
        }
        let (addresses, effort) = (
            &mut scan.preparation.findings.addresses,
            &mut Effort::one_step(),
        );
        while effort.remains()
            && let Some((file, span, _)) = addresses.pop()
        {
            let analysis = tree.analysis(file, effort);
            let site = Site::new(tree, file, &analysis, span);
            self.found.push(Reference {
                site,
                kind: Use::Address,
            });
            effort.label(1);
        }
        if addresses.is_empty() {
            self.found
                .compact_sort_by_key(|it| (it.site.file, it.site.line, it.site.column));
            self.scan = None;
        }
        self.scan.is_none()
    }

    /// Counts files.
    pub fn progress(&self, tree: &Tree) -> Progress {
        self.scan
            .as_ref()
            .map_or_else(Progress::default, |scan| scan.progress(tree))
    }

    /// In order of path and line, once it has finished. A site's `scope` is the caller: ask for that
    /// one's callers from its `file` to go up a level.
    pub fn found(&self) -> &[Reference] {
        &self.found
    }
}

fn line_of_function(tree: &mut Tree, file: FileId, name: &str) -> Option<u32> {
    let analysis = tree.analysis(file, &mut Effort::unlimited());
    let text = tree.text(file);
    let mut definitions = analysis.outline.definitions(text);
    let function =
        definitions.find(|it| it.tag == Tag::Function && text[it.name.clone()] == *name)?;
    Some(analysis.lines.line_at(text, function.name.start))
}
