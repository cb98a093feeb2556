//! One row of any view, and what a click on it does.

use std::rc::Rc;

use yew::prelude::*;

use super::lines::{self, Place};
use super::{calls, functions, members};
use crate::protocol::{Gesture, Item, Motion};
use crate::ui::browser::{self, RESULTS};
use crate::ui::commands::{Commands, use_commands};
use crate::ui::widgets::row_id;
use crate::view_state::Change;

#[derive(PartialEq, Properties)]
pub struct RowProps {
    pub index: u32,
    pub item: Rc<Item>,
    pub is_cursor: bool,
    pub is_selected: bool,
    pub place: Place,
    pub matrix: Option<members::Row>,
}

#[component]
pub fn Row(
    RowProps {
        index,
        item,
        is_cursor,
        is_selected,
        place,
        matrix,
    }: &RowProps,
) -> Html {
    let (commands, index) = (use_commands(), *index);
    let (class, cells) = match (&**item, matrix) {
        (Item::Group(group), _) => lines::group(group),
        (Item::Line(line), _) => lines::line(line, *place),
        (Item::Function(function), _) => (classes!("function"), functions::cells(function)),
        (Item::Member(member), Some(matrix)) => {
            (classes!("member"), members::cells(member, matrix))
        }
        (Item::Call(call), _) => (classes!("call-edge"), calls::cells(call)),
        (Item::Member(_), None) => Default::default(),
    };
    let has_head = !matches!(**item, Item::Group(_) | Item::Line(_));
    let onclick = {
        let item = item.clone();
        move |event: MouseEvent| click(&event, index, &item, &commands)
    };
    // A shift-click extends the selection of rows, not of text.
    let onmousedown = |event: MouseEvent| {
        if event.shift_key() {
            event.prevent_default();
            browser::clear_text_selection();
            browser::focus(RESULTS);
        }
    };
    html! {
        <div
            id={row_id(RESULTS, index)} class={classes!("row", class, is_cursor.then_some("cursor"))} role="row"
            aria-rowindex={(index + 1 + u32::from(has_head)).to_string()} aria-selected={is_selected.to_string()}
            {onclick} {onmousedown}
        >
            { cells }
        </div>
    }
}

/// Whatever has `data-terms` narrows the filter to the rows behind it.
fn click(event: &MouseEvent, index: u32, item: &Item, commands: &Commands) {
    let terms = browser::target_within(event, "[data-terms]")
        .and_then(|element| element.get_attribute("data-terms"));
    if let Some(terms) =
        terms.or_else(|| terms_of(item).filter(|_| !matches!(item, Item::Group(_))))
    {
        return commands.emit(Change::Narrow(terms));
    }
    commands.emit(Gesture::Move {
        motion: Motion::To(index),
        extend: event.shift_key(),
    });
    if matches!(item, Item::Group(_)) && !event.shift_key() {
        commands.emit(Gesture::Fold(None));
    }
}

/// The filter terms that leave the rows that an item stands for.
pub fn terms_of(item: &Item) -> Option<String> {
    let terms = match item {
        Item::Line(_) => return None,
        Item::Group(group) => &group.terms,
        Item::Function(function) => &function.unit.terms,
        Item::Member(member) => &member.terms,
        Item::Call(call) => &call.terms,
    };
    (!terms.is_empty()).then(|| terms.clone())
}
