//! The four views of a result. They share one grid, which the engine fills a screenful at a time.

mod calls;
mod functions;
mod keys;
mod lines;
mod members;
mod overview;

use std::rc::Rc;

use yew::prelude::*;

use super::browser::{self, RESULTS};
use super::widgets::{VirtualGrid, row_id};
use crate::protocol::{Gesture, Item, Motion, Page, Summary, Tab, Viewport};
use crate::ui::commands::{Commands, use_commands};
use crate::view_state::Change;

#[derive(PartialEq, Properties)]
pub struct ResultsProps {
    pub page: Rc<Page>,
    pub summary: Rc<Summary>,
    pub busy: bool,
    /// What the groups do not tell of a row's place.
    pub place: lines::Place,
    /// The symbol, for the row of the Members matrix that has no member.
    pub symbol: AttrValue,
}

pub use lines::Place;

pub fn title(tab: Tab) -> &'static str {
    match tab {
        Tab::Lines => "Lines",
        Tab::Functions => "Functions",
        Tab::Members => "Members",
        Tab::Calls => "Calls",
    }
}

#[component]
pub fn Results(
    ResultsProps {
        page,
        summary,
        busy,
        place,
        symbol,
    }: &ResultsProps,
) -> Html {
    let commands = use_commands();
    let columns = members::use_columns(page);
    let on_viewport = use_callback(
        (commands.clone(), columns.width.clone(), *place),
        |viewport: Viewport, (commands, width, place)| {
            width.set(viewport.width);
            commands.emit(Gesture::Scroll(Viewport {
                width: place.code_width(viewport.width),
                ..viewport
            }));
        },
    );
    let onkeydown = {
        let (commands, page, columns) = (commands.clone(), page.clone(), columns.clone());
        Callback::from(move |event: KeyboardEvent| {
            if keys::press(&event, &page, &columns, &commands) {
                event.prevent_default();
                event.stop_propagation();
            }
        })
    };
    let head = match page.tab {
        Tab::Lines => None,
        Tab::Functions => Some(functions::head(summary)),
        Tab::Members => Some(members::head(
            &page.matrix,
            &summary.units,
            &columns,
            &commands,
        )),
        Tab::Calls => Some(calls::head(summary)),
    };
    let row = |(index, item): (u32, &Rc<Item>)| {
        let is_cursor = page.cursor == Some(index);
        let matrix = (page.tab == Tab::Members).then(|| members::Row {
            head: page.matrix.clone(),
            column: columns.cursor.filter(|_| is_cursor),
            symbol: symbol.clone(),
        });
        html! { <Row key={index} {index} item={item.clone()} {is_cursor} is_selected={page.selected.contains(&index)} place={*place} {matrix} /> }
    };
    let in_window =
        |index: &u32| (page.first..page.first + page.items.len() as u32).contains(index);
    html! {
        <div class={classes!("results", page.tab.word())}>
            if page.tab == Tab::Calls && page.total > 0 { <calls::Picture picture={summary.picture.clone()} /> }
            <div class="list">
                if page.tab == Tab::Lines && summary.has_paths && page.total > 0 { { lines::crumb(page) } }
                <div class="scroller">
                    <VirtualGrid
                        id={RESULTS} label={title(page.tab)} total={page.total} first={page.first} {head}
                        active={page.cursor.filter(in_window)} busy={*busy} scroll={page.scroll} {on_viewport} {onkeydown}
                    >
                        { for (page.first..).zip(&page.items).map(row) }
                    </VirtualGrid>
                    if page.tab == Tab::Lines { <overview::Overview ticks={summary.overview.clone()} total={page.total} /> }
                </div>
            </div>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct RowProps {
    index: u32,
    item: Rc<Item>,
    is_cursor: bool,
    is_selected: bool,
    place: Place,
    matrix: Option<members::Row>,
}

#[component]
fn Row(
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
            browser::focus(RESULTS);
        }
    };
    html! {
        <div
            id={row_id(RESULTS, index)} class={classes!("row", class, is_cursor.then_some("cursor"))} role="row"
            aria-rowindex={(index + 1 + u32::from(has_head)).to_string()} aria-selected={is_selected.to_string()} {onclick} {onmousedown}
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
fn terms_of(item: &Item) -> Option<String> {
    let terms = match item {
        Item::Line(_) => return None,
        Item::Group(group) => &group.terms,
        Item::Function(function) => &function.unit.terms,
        Item::Member(member) => &member.terms,
        Item::Call(call) => &call.terms,
    };
    (!terms.is_empty()).then(|| terms.clone())
}
