//! Says which one thing the name at a position is, as a search would name it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::model::Alphabet;
use crate::syntax::{Member, Target, is_compiled, members_of};
use crate::tree::effort::Effort;
use crate::tree::{FileId, Referent, Tree};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Meaning {
    /// What follows `refs:` in a search for this alone, as far as that is known: `sk_buff.len`,
    /// `len@net/core/gro.c:160`, or just the name.
    pub referent: String,
    /// It is a member whose owner is known, so `impls:` takes it too.
    pub is_member: bool,
}

/// The name that holds byte `column` of a line, or ends there. The file's text must be at hand.
pub(in crate::tree) fn name_at(
    tree: &mut Tree,
    file: FileId,
    line: u32,
    column: usize,
) -> Option<Range<usize>> {
    let analysis = tree.analysis(file, &mut Effort::unlimited());
    let text = tree.text(file);
    let line = analysis.lines.span_of(text, line)?;
    let offset = line.start + text[line].get(..column)?.len();
    Some(Alphabet::Code.name_around(text, offset)).filter(|span| !span.is_empty())
}

fn place(tree: &Tree, target: Target) -> (String, u32) {
    (tree.path(FileId(target.file)).to_owned(), target.line)
}

/// `None` if the name is no member, and `Some(None)` if its owner is unknown.
pub(super) fn member_referent(
    tree: &mut Tree,
    file: FileId,
    span: &Range<usize>,
) -> Option<Option<Referent>> {
    let analysis = tree.analysis(file, &mut Effort::unlimited());
    let members = analysis.binder(tree.source_file(file)?).members(span)?;
    let Some(member) = members
        .first()
        .filter(|_| Member::shared_owner(&members).is_some())
    else {
        return Some(None);
    };
    let name = &tree.text(file)[span.clone()];
    let holder: Vec<_> = member.owner.split('.').collect();
    // Many drivers have a `struct priv`, so the owner's name may not be enough.
    let has_namesakes = |&target: &Target| {
        let (globals, parsed) = tree.types();
        let others = members_of(globals, parsed, &holder, Some(name));
        is_compiled(tree.path(FileId(target.file)))
            || others
                .iter()
                .any(|it| it.target.is_some_and(|it| it != target))
    };
    let sole = member
        .target
        .filter(|_| members.len() == 1 && *member.name == *name);
    Some(Some(Referent {
        place: sole.filter(has_namesakes).map(|target| place(tree, target)),
        holder: holder.iter().map(|&it| it.to_owned()).collect(),
        name: name.to_owned(),
    }))
}

impl Meaning {
    /// Asks about a name, as [`Definitions::at`](super::Definitions::at) does.
    pub fn at(tree: &mut Tree, file: FileId, line: u32, column: usize) -> Option<Self> {
        let span = name_at(tree, file, line, column)?;
        let mut referent = Referent::named(&tree.text(file)[span.clone()]);
        match member_referent(tree, file, &span) {
            Some(member) => referent = member.unwrap_or(referent),
            None => {
                let analysis = tree.analysis(file, &mut Effort::unlimited());
                let binding = analysis.binder(tree.source_file(file)?).binding(&span);
                // A header's `static inline` may have a twin for each platform, which all count.
                let is_own = |target: &&Target| {
                    binding.is_private
                        && (binding.is_local || is_compiled(tree.path(FileId(target.file))))
                };
                referent.place = binding
                    .targets
                    .first()
                    .filter(is_own)
                    .map(|&target| place(tree, target));
            }
        }
        Some(Self {
            is_member: !referent.holder.is_empty(),
            referent: referent.to_string(),
        })
    }
}
