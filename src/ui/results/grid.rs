//! The grid that all four views share, which the engine fills a screenful at a time.

use std::rc::Rc;

use yew::prelude::*;

use super::row::Row;
use super::{calls, functions, keys, lines, members, overview};
use crate::page::Columns;
use crate::protocol::{Gesture, Item, Page, Summary, Tab, Viewport};
use crate::ui::browser::RESULTS;
use crate::ui::commands::use_commands;
use crate::ui::widgets::VirtualGrid;

#[derive(PartialEq, Properties)]
pub struct ResultsProps {
    pub page: Rc<Page>,
    pub summary: Rc<Summary>,
    pub busy: bool,
    /// What the groups do not tell of a row's place.
    pub place: lines::Place,
    /// The symbol, for the row of the Members matrix that has no member.
    pub symbol: AttrValue,
    pub columns: Columns,
}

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
        columns,
    }: &ResultsProps,
) -> Html {
    let commands = use_commands();
    let (columns, width) = (*columns, members::use_fitting_columns(page, columns.first));
    let on_viewport = use_callback(
        (commands.clone(), width, *place),
        |viewport: Viewport, (commands, width, place)| {
            width.set(viewport.width);
            commands.emit(Gesture::Scroll(Viewport {
                width: place.code_width(viewport.width),
                ..viewport
            }));
        },
    );
    let onkeydown = {
        let (commands, page) = (commands.clone(), page.clone());
        Callback::from(move |event: KeyboardEvent| {
            if keys::press(&event, &page, columns, &commands) {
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
            columns,
            &commands,
        )),
        Tab::Calls => Some(calls::head(summary)),
    };
    let row = |(index, item): (u32, &Rc<Item>)| {
        let is_cursor = page.cursor == Some(index);
        let matrix = (page.tab == Tab::Members).then(|| members::Row {
            head: page.matrix.clone(),
            columns: is_cursor.then_some(columns),
            symbol: symbol.clone(),
        });
        let is_selected = page.selected.contains(&index);
        html! { <Row key={index} {index} item={item.clone()} {is_cursor} {is_selected} place={*place} {matrix} /> }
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
                        active={page.cursor.filter(in_window)} busy={*busy} scroll={page.scroll}
                        {on_viewport} {onkeydown}
                    >
                        { for (page.first..).zip(&page.items).map(row) }
                    </VirtualGrid>
                    if page.tab == Tab::Lines {
                        <overview::Overview ticks={summary.overview.clone()} total={page.total} />
                    }
                </div>
            </div>
        </div>
    }
}
