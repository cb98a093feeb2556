//! The keys of the results grid.

use yew::KeyboardEvent;

use super::members::Columns;
use super::row::terms_of;
use crate::model::Verdict;
use crate::page::{Action, Saving};
use crate::protocol::{Edit, Gesture, Item, Motion, Page, Tab};
use crate::ui::browser;
use crate::ui::commands::Commands;
use crate::view_state::Change;

/// Returns whether the key meant something here.
pub fn press(event: &KeyboardEvent, page: &Page, columns: &Columns, commands: &Commands) -> bool {
    let (key, is_command) = (event.key(), event.ctrl_key() || event.meta_key());
    if event.alt_key() && key.len() > 1 {
        return false;
    }
    let at_cursor = page
        .cursor
        .and_then(|cursor| page.items.get(cursor.checked_sub(page.first)? as usize))
        .map(|item| &**item);
    let step = |motion| {
        Gesture::Move {
            motion,
            extend: event.shift_key() && key != "G" && page.tab == Tab::Lines,
        }
        .into()
    };
    let narrow = |terms: Option<String>| {
        terms
            .map(|terms| commands.emit(Change::Narrow(terms)))
            .is_some()
    };
    let action: Action = match (key.as_str(), page.tab) {
        ("Home", _) => step(Motion::To(0)),
        ("End", _) => step(Motion::To(u32::MAX)),
        ("a", Tab::Lines) if is_command => Gesture::SelectAll.into(),
        ("c", Tab::Lines) if is_command && !browser::has_text_selection() => {
            Saving::Selection.into()
        }
        _ if is_command && !event.alt_key() => return false,
        ("ArrowDown" | "j" | "J", _) => step(Motion::By(1)),
        ("ArrowUp" | "k" | "K", _) => step(Motion::By(-1)),
        ("PageDown" | " ", _) => step(Motion::Pages(1)),
        ("PageUp", _) => step(Motion::Pages(-1)),
        ("g", _) => step(Motion::To(0)),
        ("G", _) => step(Motion::To(u32::MAX)),
        ("ArrowLeft" | "h", Tab::Lines) => Gesture::Fold(Some(false)).into(),
        ("ArrowRight" | "l", Tab::Lines) => Gesture::Fold(Some(true)).into(),
        ("ArrowLeft" | "h", Tab::Members) => return columns.step(-1, &page.matrix),
        ("ArrowRight" | "l", Tab::Members) => return columns.step(1, &page.matrix),
        ("-", Tab::Lines) => Gesture::FoldAll(true).into(),
        ("+" | "=", Tab::Lines) => Gesture::FoldAll(false).into(),
        ("Enter", Tab::Lines) if matches!(at_cursor, Some(Item::Line(_))) => {
            return browser::focus(browser::SOURCE) || browser::focus(browser::NOTE);
        }
        ("Enter", Tab::Lines) if page.cursor.is_none() => step(Motion::Enter),
        ("Enter", Tab::Lines) => Gesture::Fold(None).into(),
        ("Enter", Tab::Members) => {
            return narrow(
                at_cursor
                    .and_then(terms_of)
                    .map(|terms| columns.with_column_terms(terms, &page.matrix)),
            );
        }
        ("Enter" | ".", _) => return narrow(at_cursor.and_then(terms_of)),
        ("Escape", _) if page.cursor.is_some() => Gesture::Deselect.into(),
        ("o", Tab::Lines) => Edit::Mark(Some(Verdict::Ok)).into(),
        ("t", Tab::Lines) => Edit::Mark(Some(Verdict::Todo)).into(),
        ("b", Tab::Lines) => Edit::Mark(Some(Verdict::Bug)).into(),
        ("x", Tab::Lines) => Edit::Mark(None).into(),
        ("y", Tab::Lines) => Edit::Confirm.into(),
        ("n", Tab::Lines) => Action::WriteNote,
        ("]", Tab::Lines) => Gesture::Move {
            motion: Motion::NextUnreviewed,
            extend: false,
        }
        .into(),
        _ => return false,
    };
    commands.emit(action);
    true
}
