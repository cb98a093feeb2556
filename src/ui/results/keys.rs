//! The keys of the results grid.

use yew::KeyboardEvent;

use super::members;
use super::row::terms_of;
use crate::model::Verdict;
use crate::page::{Action, Columns, Saving, Shift};
use crate::protocol::{Edit, Gesture, Item, Motion, Page, Tab};
use crate::ui::commands::Commands;
use crate::ui::{browser, keyboard};
use crate::view_state::Change;
use crate::view_state::keys::Stroke;

/// Returns whether the key meant something here.
pub fn press(event: &KeyboardEvent, page: &Page, columns: Columns, commands: &Commands) -> bool {
    let Some(Stroke { key, is_command }) = keyboard::stroke(event) else {
        return false;
    };
    let at_cursor = page
        .cursor
        .and_then(|cursor| page.items.get(cursor.checked_sub(page.first)? as usize))
        .map(|item| &**item);
    let step = |motion| {
        browser::clear_text_selection();
        Gesture::Move {
            motion,
            extend: event.shift_key() && key != "G" && page.tab == Tab::Lines,
        }
        .into()
    };
    let member = match at_cursor {
        Some(Item::Member(member)) => Some(member),
        _ => None,
    };
    let sideways = |by| Shift::Columns(members::step(columns, by, &page.matrix, member)).into();
    let narrow = |terms: Option<String>| {
        terms
            .map(|terms| commands.emit(Change::Narrow(terms)))
            .is_some()
    };
    let action: Action = match (key.as_str(), page.tab) {
        ("Home", _) => step(Motion::To(0)),
        ("End", _) => step(Motion::To(u32::MAX)),
        ("a", Tab::Lines) if is_command => {
            browser::clear_text_selection();
            Gesture::SelectAll.into()
        }
        ("c", Tab::Lines) if is_command && !browser::has_text_selection() => {
            Saving::Selection.into()
        }
        _ if is_command => return false,
        ("ArrowDown" | "j" | "J", _) => step(Motion::By(1)),
        ("ArrowUp" | "k" | "K", _) => step(Motion::By(-1)),
        ("PageDown" | " ", _) => step(Motion::Pages(1)),
        ("PageUp", _) => step(Motion::Pages(-1)),
        ("g", _) => step(Motion::To(0)),
        ("G", _) => step(Motion::To(u32::MAX)),
        ("ArrowLeft" | "h", Tab::Lines) => Gesture::Fold(Some(false)).into(),
        ("ArrowRight" | "l", Tab::Lines) => Gesture::Fold(Some(true)).into(),
        ("ArrowLeft" | "h", Tab::Members) => sideways(-1),
        ("ArrowRight" | "l", Tab::Members) => sideways(1),
        ("-", Tab::Lines) => Gesture::FoldAll(true).into(),
        ("+" | "=", Tab::Lines) => Gesture::FoldAll(false).into(),
        ("Enter", Tab::Lines) if matches!(at_cursor, Some(Item::Line(_))) => {
            return browser::focus(browser::SOURCE) || browser::focus(browser::NOTE);
        }
        ("Enter", Tab::Lines) if page.cursor.is_none() => step(Motion::Enter),
        ("Enter", Tab::Lines) => Gesture::Fold(None).into(),
        ("Enter", Tab::Members) => {
            return narrow(member.map(|it| members::terms_at(columns, &page.matrix, it)));
        }
        ("Enter" | ".", _) => return narrow(at_cursor.and_then(terms_of)),
        ("Escape", _) if page.cursor.is_some() => Gesture::Deselect.into(),
        ("Escape", _) => Action::CloseReader,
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
