//! The Members matrix. Rows scroll, and columns turn like pages, so that any number of either fits.

use yew::prelude::*;

use crate::model::Access;
use crate::page::{Columns, Shift};
use crate::protocol::{Gesture, MatrixHead, MemberItem, Page, Tab, Tally, Unit};
use crate::ui::commands::{Commands, use_commands};
use crate::ui::widgets::{Icon, TALLY_LEGEND, icon_button, tally};
use crate::view_state::Change;
use crate::wording::grouped;

/// In pixels, as the stylesheet has them.
const NAME_WIDTH: u32 = 360;
const CELL_WIDTH: u32 = 88;

/// Asks the engine for the columns that fit. Returns what takes the grid's width.
#[hook]
pub fn use_fitting_columns(page: &Page, first: u32) -> UseStateSetter<u32> {
    let (commands, width) = (use_commands(), use_state_eq(|| 0));
    let fitting = (u32::saturating_sub(*width, NAME_WIDTH.min(*width / 2)) / CELL_WIDTH).max(1);
    use_effect_with(
        (first, fitting, page.tab == Tab::Members),
        move |&(first, fitting, _)| commands.emit(Gesture::Columns(first..first + fitting)),
    );
    width.setter()
}

/// The column and the number that the cursor is on in this row, whose cell may have fewer than the last.
fn cursor_in(columns: Columns, member: &MemberItem) -> Option<(usize, usize)> {
    let (column, number) = columns.cursor?;
    let count = member.cells.get(column)?.parts().count();
    Some((column, number.min(count.saturating_sub(1))))
}

/// Moves the cursor sideways from number to number. Left of the first it is on the whole row.
pub fn step(columns: Columns, by: i32, head: &MatrixHead, member: Option<&MemberItem>) -> Columns {
    const LAST: usize = usize::MAX;
    let Some(member) = member else { return columns };
    let count = |column: usize| member.cells[column].parts().count();
    let has_more = head.first + (head.columns.len() as u32) < head.total;
    let (first, cursor) = match (cursor_in(columns, member), by > 0) {
        (None, is_right) => (head.first, is_right.then_some((0, 0))),
        (Some((at, number)), true) if number + 1 < count(at) => {
            (head.first, Some((at, number + 1)))
        }
        (Some((at, _)), true) if at + 1 < member.cells.len() => (head.first, Some((at + 1, 0))),
        (Some((at, _)), true) if has_more => (head.first + 1, Some((at, 0))),
        (last, true) => (head.first, last),
        (Some((0, 0)), false) if head.first > 0 => (head.first - 1, Some((0, LAST))),
        (Some((at, 0)), false) => (head.first, at.checked_sub(1).map(|at| (at, LAST))),
        (Some((at, number)), false) => (head.first, Some((at, number - 1))),
    };
    Columns { first, cursor }
}

/// The filter terms that leave the lines at the cursor.
pub fn terms_at(columns: Columns, head: &MatrixHead, member: &MemberItem) -> String {
    let Some((column, number)) = cursor_in(columns, member) else {
        return member.terms.clone();
    };
    let terms = member.cell_terms(&head.columns[column]);
    match member.cells[column].parts().nth(number) {
        Some((usage, _)) => usage.within(&terms),
        None => terms,
    }
}

pub fn head(head: &MatrixHead, units: &str, columns: Columns, commands: &Commands) -> (Html, u32) {
    let shown = head.columns.len() as u32;
    let turn = |first: u32| commands.with(Shift::Columns(Columns { first, ..columns }));
    let column = |unit: &Unit| {
        let title = unit
            .path
            .as_ref()
            .map_or(unit.full_name(), |path| format!("{} in {path}", unit.name));
        let onclick = commands.with(Change::Narrow(unit.terms.clone()));
        html! { <span role="columnheader" class="cell" {title} {onclick}>{ breakable(&unit.full_name()) }</span> }
    };
    let next_page = (head.first + shown).min(head.total.saturating_sub(shown));
    let cells = html! {
        <>
            <span role="columnheader" class="name">
                <span>{ "member" }</span>
                if shown < head.total {
                    <span class="pager">
                        { icon_button(Icon::Left, "Earlier columns", turn(head.first.saturating_sub(shown))) }
                        { format!("{}–{} of {} {units}", head.first + 1, head.first + shown, grouped(head.total)) }
                        { icon_button(Icon::Right, "Later columns", turn(next_page)) }
                    </span>
                }
            </span>
            <span role="columnheader" class="tallies" title={TALLY_LEGEND}>{ "in all" }</span>
            { for head.columns.iter().map(column) }
        </>
    };
    (cells, 48)
}

#[derive(PartialEq)]
pub struct Row {
    pub head: MatrixHead,
    /// Present in the row that has the cursor.
    pub columns: Option<Columns>,
    pub symbol: AttrValue,
}

pub fn cells(member: &MemberItem, row: &Row) -> Html {
    let cursor = row.columns.and_then(|columns| cursor_in(columns, member));
    let cell = |(at, (counts, unit)): (usize, (&Tally, &Unit))| {
        let is_used = *counts != Default::default();
        let current = cursor
            .filter(|&(column, _)| column == at)
            .map(|(_, number)| number);
        let class = classes!(
            "cell",
            (counts.writes > 0).then_some("written"),
            is_used.then_some("used"),
            current.filter(|_| !is_used).map(|_| "current")
        );
        html! { <span role="gridcell" {class}>{ tally(*counts, &member.cell_terms(unit), current) }</span> }
    };
    html! {
        <>
            <span role="rowheader" class="name">
                if member.name.is_empty() {
                    <i>{ format!("{} itself", row.symbol) }</i>
                } else {
                    <code title={member.name.clone()}>{ member.name.clone() }</code>
                }
                if member.only == Some(Access::Write) {
                    <span class="badge write" title="Nothing in this listing reads it">{ "only written" }</span>
                }
                if member.only == Some(Access::Read) {
                    <span class="badge" title="Nothing in this listing writes it">{ "only read" }</span>
                }
            </span>
            <span role="gridcell" class="tallies">{ tally(member.tally, &member.terms, None) }</span>
            { for member.cells.iter().zip(&row.head.columns).enumerate().map(cell) }
        </>
    }
}

/// A name that may wrap after each `_` and `/`.
fn breakable(name: &str) -> Html {
    let part = |part: &str| html! { <>{ part.to_owned() }<wbr /></> };
    html! { <code>{ for name.split_inclusive(['_', '/']).map(part) }</code> }
}
