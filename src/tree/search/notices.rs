//! Says why a search's result may not be what was meant.

use std::ops::Range;

use super::aim::Aim;
use super::plan::Plan;
use crate::query::{Dialect, Field};
use crate::syntax::Slot;
use crate::tree::{Catalog, FileId};
use crate::wording::counted;

pub(super) fn notice(
    query: &str,
    plan: &Plan,
    catalog: &Catalog,
    is_empty: bool,
) -> Option<&'static str> {
    Some(if catalog.file_count() == 0 {
        "The tree holds no text file."
    } else if is_empty
        && catalog
            .file_ids()
            .all(|file| plan.rules_out(catalog.path(file)))
    {
        "No file of the tree fits the search's path: and type: terms."
    } else if is_empty && query.split_whitespace().any(looks_like_syntax) {
        "Part of this search was sought as text. A search has refs:, defs:, callers:, impls:, full:, \
         path: and type:, joined by AND, OR and -. Fields such as access: belong in the filter."
    } else if plan.lists_files() {
        "This search only chooses files, so the first line of each is listed. \
         Add a name or full: to find lines in them."
    } else {
        return None;
    })
}

/// Says how a term such as `sk_buff.len` was taken, where it could be taken otherwise.
pub(super) fn of_member(aim: &Aim, is_defined: bool) -> Option<String> {
    let (holder, name) = (aim.referent.holder.join("."), &aim.referent.name);
    match (&aim.as_text, is_defined) {
        (Some(text), true) => Some(format!(
            "These are the uses of the member {text}. To find that text, search for full:{text}"
        )),
        (None, false) => Some(format!(
            "The tree defines no {holder} with a member {name}. Listed are the uses whose type is written as \
             struct {holder}, and those whose owner is unknown."
        )),
        _ => None,
    }
}

/// Says which members a function's calls were followed through, and what could not be followed.
pub(super) fn of_callers(aim: &Aim, addresses: &[(FileId, Range<usize>, bool)]) -> Vec<String> {
    const SHOWN: usize = 5;
    let (name, mut notices) = (&aim.referent.name, Vec::new());
    let spell = |slot: &Slot| format!("{}.{}", slot.owner.as_deref().unwrap_or("?"), slot.name);
    let mut slots: Vec<_> = aim.slots.iter().take(SHOWN).map(spell).collect();
    if aim.slots.len() > SHOWN {
        slots.push(format!("{} more", aim.slots.len() - SHOWN));
    }
    if !slots.is_empty() {
        let slots = slots.join(", ");
        notices.push(format!(
            "{name} is put in {slots}. A call through a member is possible, not certain."
        ));
    }
    let loose = addresses.iter().filter(|(_, _, is_put)| !is_put).count();
    if loose > 0 {
        let places = counted(loose, "place");
        notices.push(format!(
            "In {places} {name} is exported or passed on, which is not followed. refs:{name} has them."
        ));
    }
    notices
}

/// Whether a word is one of OpenGrok's other fields, or a field of the filter.
fn looks_like_syntax(word: &str) -> bool {
    let field = word
        .trim_start_matches(['-', '('])
        .split_once(':')
        .map(|(field, _)| field);
    let is_foreign = |field| {
        field == "hist"
            || Field::from_word(field)
                .is_some_and(|field| !Dialect::Search.fields().contains(&field))
    };
    field.is_some_and(is_foreign)
}
