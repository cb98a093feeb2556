//! What a name is: its declaration, its owner and its comment, and where those stand.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::quotation;
use crate::syntax::{Member, Storage, Tag, Target, is_compiled};
use crate::tree::analysis::{Analysis, SourceFile};
use crate::tree::navigate::{declared_on, name_at};
use crate::tree::{FileId, Tree};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Description {
    pub name: String,
    pub tag: Option<Tag>,
    /// The type that has this member, or the function that has this local.
    pub owner: Option<String>,
    /// A type and a name, a function's signature, or a macro.
    pub declaration: Option<String>,
    pub comment: Option<String>,
    /// The path and the line of the declaration. Absent if only a search can tell.
    pub place: Option<(String, u32)>,
    /// How many further declarations it may mean, as the configuration decides.
    pub others: u32,
}

/// `None` if no name of the code is there. In a published tree, ask again once [`Tree::is_awaiting`] is over.
pub fn describe(tree: &mut Tree, file: FileId, line: u32, column: usize) -> Option<Description> {
    let span = name_at(tree, file, line, column)?;
    let name = tree.text(file)[span.clone()].to_owned();

    let Resolved {
        mut targets,
        owner,
        tag,
        may_be_elsewhere,
    } = tree.read_names(file, |file, analysis| resolve(file, analysis, span))?;
    // A member is defined where its owner is.
    let home = match &owner {
        Some(owner) => targets.is_empty().then_some(owner),
        None => may_be_elsewhere.then_some(&name),
    };
    if let Some(other) = home
        .and_then(|home| tree.sole_defining_file(home))
        .filter(|&other| tree.request(other))
    {
        let defined = tree.read_names(other, |other, analysis| {
            definitions_in(other, analysis, (owner.as_deref(), &name), other.id == file)
        });
        targets = if defined.is_empty() { targets } else { defined };
    }
    let mut description = Description {
        tag,
        owner,
        others: targets.len().saturating_sub(1) as u32,
        ..Description::default()
    };
    if let Some(target) = targets
        .first()
        .filter(|target| tree.request(FileId(target.file)))
    {
        tree.read_names(FileId(target.file), |file, analysis| {
            description.place = Some((file.path.to_owned(), target.line));
            let span = declared_on(file.text, analysis, target.line, &name)?;
            let facts = analysis.facts.declaration_at(file.text, span.start);
            let owner = facts
                .as_ref()
                .and_then(|it| Some(file.text[it.owner.clone()?].to_owned()));
            description.owner = description.owner.take().or(owner);
            description.tag = analysis.outline.tag_at(file.text, span.clone()).or(tag);
            description.declaration =
                Some(quotation::declaration(file.text, analysis, span.clone()));
            description.comment = quotation::comment(file.text, analysis, span);
            Some(())
        });
    }
    Some(Description {
        name,
        ..description
    })
}

#[derive(Default)]
struct Resolved {
    targets: Vec<Target>,
    owner: Option<String>,
    tag: Option<Tag>,
    /// The targets only declare it, if there are any.
    may_be_elsewhere: bool,
}

fn resolve(file: SourceFile, analysis: &Analysis, span: Range<usize>) -> Option<Resolved> {
    let (text, outline, mut binder) = (file.text, &analysis.outline, analysis.binder(file));
    outline.name_in(text, &span)?;
    let members = binder.members(&span);
    let glossed = file
        .gloss
        .and_then(|gloss| gloss.owner(outline, text, &span));
    let owner = glossed.or(members.as_deref().and_then(Member::shared_owner));
    let owner = owner.filter(|it| !it.is_empty()).map(str::to_owned);
    if outline
        .tag_at(text, span.clone())
        .is_some_and(Tag::is_definition)
    {
        let targets = vec![Target {
            file: file.id.0,
            line: analysis.lines.line_at(text, span.start),
        }];
        return Some(Resolved {
            targets,
            owner,
            ..Resolved::default()
        });
    }
    if let Some(members) = members {
        let targets = members.iter().filter_map(|member| member.target).collect();
        return Some(Resolved {
            targets,
            owner,
            tag: Some(Tag::Member),
            may_be_elsewhere: false,
        });
    }
    let binding = binder.binding(&span);
    let may_be_elsewhere = binding.is_external || binding.targets.is_empty();
    Some(Resolved {
        targets: binding.targets,
        owner,
        tag: binding.tag,
        may_be_elsewhere,
    })
}

/// Those that the asking file can see: a `static` of another file is not among them, unless that is a header.
fn definitions_in(
    file: SourceFile,
    analysis: &Analysis,
    (owner, name): (Option<&str>, &str),
    is_own_file: bool,
) -> Vec<Target> {
    let (text, outline, mut targets) = (file.text, &analysis.outline, Vec::new());
    outline.occurrences_of(text, name, &mut |span| {
        let tag = outline.tag_at(text, span.clone());
        let declared = || analysis.facts.declaration_at(text, span.start);
        let is_private = || {
            is_compiled(file.path)
                && outline.language().static_means_private()
                && declared().is_some_and(|it| it.storage == Storage::Static)
        };
        let is_meant = |tag: Tag| match owner {
            Some(owner) => declared()
                .and_then(|it| it.owner)
                .is_some_and(|it| text[it] == *owner),
            None => tag != Tag::Member && (is_own_file || !is_private()),
        };
        if tag.is_some_and(|tag| tag.is_definition() && !tag.is_local() && is_meant(tag)) {
            targets.push(Target {
                file: file.id.0,
                line: analysis.lines.line_at(text, span.start),
            });
        }
    });
    targets
}
