//! Labels the hits in a few consecutive lines whose surroundings are unknown.

use std::ops::Range;

use super::spelling::{LabelParts, Links, Scratch};
use crate::model::block::any_of;
use crate::model::{Access, Alphabet, Label, Place};
use crate::syntax::Language;
use crate::syntax::tokens::{Buffers, Code, Group, TokenKind, leading_comment, lex, place_at};
use crate::syntax::usage::{Holder, KnownMacros, Viewpoint, enclosing_call, holder, usage};

/// Holds buffers only, so one may serve any number of listings.
#[derive(Debug, Default)]
pub struct Fragments {
    buffers: Buffers,
    scratch: Scratch,
}

fn only(place: Place) -> Label<'static> {
    Label {
        place: Some(place),
        ..Label::default()
    }
}

impl Fragments {
    /// Calls `each` with the index and label of every hit, in order. `text` is one or more lines
    /// joined by `\n`. A hit gets the label of the first name that it overlaps; a keyword or
    /// punctuation gets only its place.
    pub fn label(
        &mut self,
        text: &str,
        language: Language,
        hits: &[Range<usize>],
        each: &mut dyn FnMut(usize, Label),
    ) {
        let Some(last) = hits.last() else { return };
        if language == Language::Text {
            for index in 0..hits.len() {
                each(index, Label::default());
            }
            return;
        }
        let dialect = language.dialect();
        let comment = leading_comment(text, dialect);
        let keywords = &*dialect.keywords;
        let is_keyword = |hit: &Range<usize>| {
            let word = text.as_bytes().get(hit.clone()).unwrap_or_default();
            keywords.kind(word) != TokenKind::Name
                && language.alphabet().stands_alone(text, hit)
                && !text[..hit.start].ends_with('.')
        };
        let needs_names = last.start >= comment && !hits.iter().all(is_keyword);
        let before = text.get(comment..last.start).unwrap_or_default();
        // A listing of `struct` needs no lexing, unless a comment or a string may start before a hit.
        if !needs_names && !any_of(before, b"/\"'`#") {
            for (index, hit) in hits.iter().enumerate() {
                each(
                    index,
                    only(if hit.start < comment {
                        Place::Comment
                    } else {
                        Place::Code
                    }),
                );
            }
            return;
        }
        let mut code = lex(&mut self.buffers, text, dialect, Group::Unknown, comment);
        let is_clipped = !text.is_ascii() && text.contains('…');
        if needs_names {
            language.read_structure(&mut code);
        }
        for (index, hit) in hits.iter().enumerate() {
            let place = place_at(code.non_code, hit.start);
            let name = (place == Place::Code).then(|| code.name_in(hit)).flatten();
            each(
                index,
                name.map_or(only(place), |name| {
                    let label = label_name(&code, name, &mut self.scratch);
                    if is_clipped {
                        less_what_is_clipped(label, text, hit)
                    } else {
                        label
                    }
                }),
            );
        }
    }
}

/// OpenGrok cuts a long line with `…`, which may hide what is done to a chain that reaches it.
fn less_what_is_clipped<'a>(mut label: Label<'a>, text: &str, hit: &Range<usize>) -> Label<'a> {
    /// Further from the cut than this, the rest of the line decides.
    const NEAR_CUT: usize = 100;
    let in_chain =
        |character: char| Alphabet::Words.holds(character) || ".->[] ".contains(character);
    let reaches_cut = |side: &mut dyn Iterator<Item = char>| {
        side.take(NEAR_CUT).find(|&character| !in_chain(character)) == Some('…')
    };
    if reaches_cut(&mut text[hit.end..].chars()) {
        label.access = Some(Access::Unknown);
        label.tag = None;
        label.member = None;
    } else if reaches_cut(&mut text[..hit.start].chars().rev()) {
        label.via = None;
        if matches!(label.access, Some(Access::Read | Access::Declare)) {
            label.access = Some(Access::Unknown);
            label.tag = None;
        }
    }
    label
}

fn label_name<'a>(mut code: &'a Code<'a>, name: usize, scratch: &'a mut Scratch) -> Label<'a> {
    let usage = usage(code, name, Viewpoint::Source, &mut KnownMacros);
    let parts = LabelParts {
        access: usage.effect.access,
        tag: usage.effect.tag,
        member: usage.member,
        call: enclosing_call(code, name),
        through: usage.through,
        is_pointed_to: usage.is_pointed_to,
    };
    scratch.label(&mut code, name, parts)
}

impl<'text> Links<'text> for &Code<'text> {
    fn name(&self, at: usize) -> &'text str {
        self.word(at)
    }

    fn next_member(&mut self, at: usize) -> Option<usize> {
        usage(self, at, Viewpoint::Source, &mut KnownMacros).member
    }

    fn holder_of(&self, at: usize) -> Holder {
        holder(self, at)
    }
}
