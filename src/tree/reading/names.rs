//! What kind of thing each name of some lines is, and where else one of them is used.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::model::{Access, Alphabet, Row};
use crate::syntax::{Binder, Class, Lead, Member, Scratch, Tag, Target};
use crate::tree::analysis::{Analysis, SourceFile};
use crate::tree::navigate::name_at;
use crate::tree::{FileId, Tree};

/// No more of a line is shown.
const WIDEST_LINE: usize = 2000;

/// For each line, where each name of a known kind starts.
pub fn name_classes(tree: &mut Tree, file: FileId, lines: Range<u32>) -> Vec<Vec<(usize, Class)>> {
    tree.read_names(file, |file, analysis| {
        let (text, mut binder) = (file.text, analysis.binder(file));
        let of_line = |line: Range<usize>| {
            let mut classes = Vec::new();
            let shown =
                line.start..text.floor_char_boundary(line.end.min(line.start + WIDEST_LINE));
            Alphabet::Code.any_word(&text[shown], |word| {
                let span = line.start + word.start..line.start + word.end;
                classes.extend(
                    class_of(file, analysis, &mut binder, span).map(|class| (word.start, class)),
                );
                false
            });
            classes
        };
        lines
            .map_while(|line| analysis.lines.span_of(text, line))
            .map(of_line)
            .collect()
    })
}

fn class_of(
    file: SourceFile,
    analysis: &Analysis,
    binder: &mut Binder,
    span: Range<usize>,
) -> Option<Class> {
    let (text, outline, name) = (file.text, &analysis.outline, &file.text[span.clone()]);
    outline.name_in(text, &span)?;
    let neighbours = outline.neighbours_at(text, span.clone());
    let tag = outline
        .tag_at(text, span.clone())
        .or_else(|| match neighbours.lead {
            Lead::MemberAccess => Some(Tag::Member),
            Lead::RecordKeyword => Some(Tag::Struct),
            Lead::Goto => Some(Tag::Label),
            Lead::Nothing => binder.binding(&span).tag,
        });
    let is_in_capitals =
        || name.len() > 1 && !name.contains(char::is_lowercase) && outline.language().has_macros();
    Some(match tag {
        Some(Tag::Local | Tag::Argument | Tag::Parameter) => Class::Local,
        Some(Tag::Member) => Class::Member,
        Some(Tag::Function | Tag::Prototype | Tag::Symbol) => Class::Function,
        Some(Tag::Macro | Tag::Enumerator | Tag::Constant | Tag::Config) => Class::Macro,
        Some(Tag::Typedef | Tag::Struct | Tag::Union | Tag::Enum | Tag::Class | Tag::Interface) => {
            Class::Type
        }
        Some(_) => return None,
        None if file.gloss.is_some_and(|gloss| gloss.macros.has(name)) || is_in_capitals() => {
            Class::Macro
        }
        None if neighbours.is_called => Class::Function,
        None if outline.is_mention(text, &span) => Class::Type,
        None => return None,
    })
}

/// One use of the name that the reader points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lit {
    pub line: u32,
    pub start: u32,
    pub is_write: bool,
}

/// What tells one thing from another of the same name.
#[derive(PartialEq)]
enum Referent<'a> {
    Members(Vec<Member>),
    /// All that a published tree knows of a member without its types.
    OwnedBy(&'a str),
    Declared(Vec<Target>),
}

/// The uses within `lines` of the very thing that the name at a place is.
pub fn lit_uses(
    tree: &mut Tree,
    file: FileId,
    (line, column): (u32, usize),
    lines: Range<u32>,
) -> Vec<Lit> {
    /// More than a screen can show.
    const MOST: usize = 2000;
    let Some(span) = name_at(tree, file, line, column) else {
        return Vec::new();
    };
    tree.read_names(file, |file, analysis| {
        let (text, outline, mut binder) = (file.text, &analysis.outline, analysis.binder(file));
        let offset = |line: u32| {
            analysis
                .lines
                .start_of(text, line.max(1))
                .unwrap_or(text.len())
        };
        let (shown, mut spans) = (offset(lines.start)..offset(lines.end), Vec::new());
        outline.occurrences_of(text, &text[span.clone()], &mut |other| {
            spans.extend((shown.contains(&other.start) && spans.len() < MOST).then_some(other));
        });
        let mut referent = |span: &Range<usize>| {
            let owner = file
                .gloss
                .and_then(|gloss| gloss.owner(outline, text, span));
            let known = owner
                .map(Referent::OwnedBy)
                .or_else(|| binder.members(span).map(Referent::Members));
            known.unwrap_or_else(|| Referent::Declared(binder.binding(span).targets))
        };
        let (own, mut scratch) = (referent(&span), Scratch::default());
        spans.retain(|other| referent(other) == own);
        let lit = |span: Range<usize>| {
            let (line, label) = (
                analysis.lines.line_at(text, span.start),
                outline.label(text, span.clone(), &mut scratch),
            );
            let is_write = matches!(label.access, Some(Access::Write | Access::Modify))
                || label.writer.is_some();
            Lit {
                line,
                start: (span.start - offset(line)) as u32,
                is_write,
            }
        };
        spans.into_iter().map(lit).collect()
    })
}

/// Visits the lines that a file has of these, as a listing would hold them but for their path.
pub fn listed_lines(tree: &mut Tree, file: FileId, lines: Range<u32>, visit: &mut dyn FnMut(Row)) {
    tree.read_names(file, |SourceFile { text, .. }, analysis| {
        for (line, span) in
            lines.map_while(|line| Some((line, analysis.lines.span_of(text, line)?)))
        {
            let code = span.end - text[span.clone()].trim_start().len();
            let scope = analysis.outline.spelled_scope_at(text, code);
            visit(Row {
                line: Some(line),
                scope: scope.as_deref(),
                text: &text[span],
                ..Row::default()
            });
        }
    });
}
