//! The Members matrix. Rows scroll, and columns turn like pages, so that any number of either fits.

use yew::prelude::*;

use crate::model::Access;
use crate::protocol::{Gesture, MatrixHead, MemberItem, Page, Tab, Tally, Unit};
use crate::ui::commands::{Commands, use_commands};
use crate::ui::widgets::{Icon, TALLY_LEGEND, icon_button, tally};
use crate::view_state::Change;
use crate::wording::grouped;

/// In pixels, as the stylesheet has them.
const NAME_WIDTH: u32 = 360;
const CELL_WIDTH: u32 = 88;

#[derive(Clone)]
pub struct Columns {
    pub width: UseStateSetter<u32>,
    first: UseStateSetter<u32>,
    /// Among those shown.
    pub cursor: Option<usize>,
    set_cursor: UseStateSetter<Option<usize>>,
}

#[hook]
pub fn use_columns(page: &Page) -> Columns {
    let commands = use_commands();
    let (width, first, cursor) = (
        use_state_eq(|| 0),
        use_state_eq(|| 0),
        use_state_eq(|| None),
    );
    let fitting = (u32::saturating_sub(*width, NAME_WIDTH.min(*width / 2)) / CELL_WIDTH).max(1);
    let setter = first.setter();
    use_effect_with((page.tab, page.matrix.total), move |_| setter.set(0));
    use_effect_with(
        (*first, fitting, page.tab == Tab::Members),
        move |&(first, fitting, _)| commands.emit(Gesture::Columns(first..first + fitting)),
    );
    Columns {
        width: width.setter(),
        first: first.setter(),
        cursor: cursor.filter(|&at| at < page.matrix.columns.len()),
        set_cursor: cursor.setter(),
    }
}

impl Columns {
    /// Moves the cursor sideways; left of the first column it is on the whole row.
    pub fn step(&self, by: i32, head: &MatrixHead) -> bool {
        let has_more = head.first + (head.columns.len() as u32) < head.total;
        match self.cursor {
            Some(0) if by < 0 && head.first > 0 => self.first.set(head.first - 1),
            Some(at) if by > 0 && at + 1 == head.columns.len() => {
                self.first.set(head.first + u32::from(has_more))
            }
            Some(at) => self.set_cursor.set(at.checked_add_signed(by as isize)),
            None => self.set_cursor.set((by > 0).then_some(0)),
        }
        true
    }

    pub fn with_column_terms(&self, terms: String, head: &MatrixHead) -> String {
        self.cursor.map_or(terms.clone(), |at| {
            format!("{terms} {}", head.columns[at].terms)
        })
    }
}

pub fn head(head: &MatrixHead, units: &str, columns: &Columns, commands: &Commands) -> (Html, u32) {
    let shown = head.columns.len() as u32;
    let turn = |to: u32| {
        let first = columns.first.clone();
        Callback::from(move |_| first.set(to))
    };
    let column = |unit: &Unit| {
        let title = unit
            .path
            .as_ref()
            .map_or(unit.name.clone(), |path| format!("{} in {path}", unit.name));
        let onclick = commands.with(Change::Narrow(unit.terms.clone()));
        html! { <span role="columnheader" class="cell" {title} {onclick}>{ breakable(&unit.name) }</span> }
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
    pub column: Option<usize>,
    pub symbol: AttrValue,
}

pub fn cells(member: &MemberItem, row: &Row) -> Html {
    let cell = |(at, (counts, unit)): (usize, (&Tally, &Unit))| {
        let is_used = *counts != Default::default();
        let class = classes!(
            "cell",
            (counts.writes > 0).then_some("written"),
            is_used.then_some("used"),
            (row.column == Some(at)).then_some("current")
        );
        let terms = is_used.then(|| format!("{} {}", member.terms, unit.terms));
        html! { <span role="gridcell" {class} data-terms={terms}>{ tally(most_telling(*counts)) }</span> }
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
            <span role="gridcell" class="tallies">{ tally(member.tally) }</span>
            { for member.cells.iter().zip(&row.head.columns).enumerate().map(cell) }
        </>
    }
}

/// A name that may wrap after each `_` and `/`.
fn breakable(name: &str) -> Html {
    let part = |part: &str| html! { <>{ part.to_owned() }<wbr /></> };
    html! { <code>{ for name.split_inclusive(['_', '/']).map(part) }</code> }
}

/// A cell is narrow, so it counts other uses only where there is nothing else.
fn most_telling(counts: Tally) -> Tally {
    let without_others = Tally {
        others: 0,
        ..counts
    };
    if without_others == Tally::default() {
        counts
    } else {
        without_others
    }
}
