//! A file of the earlier tree around one line. It is only read, since names lead into the open tree alone.

use yew::prelude::*;

use super::reading::Reading;
use crate::protocol::{EarlierPlace, EarlierSourceOf, SourceLines, SourceSpan, Viewport};
use crate::ui::commands::use_answer;
use crate::ui::keyboard;
use crate::ui::widgets::{VirtualGrid, path, row_id, span};

const GRID: &str = "earlier-source";

#[derive(PartialEq, Properties)]
pub struct EarlierSourceProps {
    pub place: EarlierPlace,
}

#[component]
pub fn EarlierSource(EarlierSourceProps { place }: &EarlierSourceProps) -> Html {
    let (at, redraw) = (&place.at, use_force_update());
    let reading = use_mut_ref(|| Reading::start(at, 0, None));
    if reading.borrow().from.0 != *at {
        let restarted = Reading::start(at, 0, Some(&reading.borrow()));
        reading.replace(restarted);
    }
    let now = reading.borrow().clone();
    let answer = use_answer(Some(EarlierSourceOf {
        path: at.path.clone(),
        lines: now.viewport.window(u32::MAX / 2),
    }));
    let empty = SourceLines::default();
    let file = match answer.as_deref() {
        Some(Ok(file)) if file.path == at.path => file,
        Some(Err(problem)) => return html! { <p class="remark">{ problem.clone() }</p> },
        _ => &empty,
    };
    let total = if file.path.is_empty() {
        now.viewport.top + now.viewport.rows + 1
    } else {
        file.total
    };
    let onkeydown = {
        let (reading, redraw, rows) = (reading.clone(), redraw.clone(), now.viewport.rows as i32);
        Callback::from(move |event: KeyboardEvent| {
            let moves = [
                ("ArrowDown", 1),
                ("j", 1),
                ("ArrowUp", -1),
                ("k", -1),
                ("PageDown", rows),
                ("PageUp", -rows),
            ];
            if let Some(&(_, by)) = moves.iter().find(|(key, _)| keyboard::is_key(&event, key)) {
                let line = reading.borrow().line.saturating_add_signed(by);
                reading.borrow_mut().go(line.min(total).max(1), 0);
                redraw.force_update();
                event.prevent_default();
                event.stop_propagation();
            }
        })
    };
    let on_viewport = Callback::from(move |viewport: Viewport| {
        reading.borrow_mut().follow(viewport);
        redraw.force_update();
    });
    let row = |(index, parts): (u32, &Vec<SourceSpan>)| {
        let number = index + 1;
        html! {
            <div
                key={index} id={row_id(GRID, index)} class={classes!("row", (number == now.line).then_some("cursor"))}
                role="row" aria-rowindex={number.to_string()} aria-selected={(number == at.line).to_string()}
            >
                <span role="gridcell" class="number">{ number }</span>
                <code role="gridcell">{ for parts.iter().map(|part| span(&part.span)) }</code>
            </div>
        }
    };
    let window = file.first..file.first + file.lines.len() as u32;
    let active = now.line.checked_sub(1).filter(|it| window.contains(it));
    html! {
        <div class="source earlier">
            <div class="list">
                <div class="strayed">
                    { path(&at.path) }<span class="hint">{ format!("in {}, the earlier tree", place.tree) }</span>
                </div>
                <div class="scroller">
                    <VirtualGrid
                        id={GRID} label="Earlier source" {total} first={file.first} scroll={now.order}
                        busy={file.path.is_empty()} {active} {on_viewport} {onkeydown}
                    >
                        { for (file.first..).zip(&file.lines).map(row) }
                    </VirtualGrid>
                </div>
            </div>
        </div>
    }
}
