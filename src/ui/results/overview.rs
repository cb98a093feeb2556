//! The strip by the scrollbar, which shows where the writes and the marks fall.

use std::fmt::Write;
use std::rc::Rc;

use web_sys::Element;
use yew::prelude::*;

use crate::model::Mark;
use crate::protocol::{Gesture, Motion, Tick};
use crate::ui::browser;
use crate::ui::commands::use_commands;
use crate::view_state::scroll::ROW_HEIGHT;

#[derive(PartialEq, Properties)]
pub struct OverviewProps {
    pub ticks: Rc<[Tick]>,
    pub total: u32,
}

#[component]
pub fn Overview(OverviewProps { ticks, total }: &OverviewProps) -> Html {
    let (commands, total, node) = (use_commands(), *total, use_node_ref());
    // Each tick is a bar, up to ten wide.
    let layer = |class: &'static str, left: u8, width: &dyn Fn(&Tick) -> u32| {
        let mut strokes = String::new();
        for (at, width) in ticks
            .iter()
            .map(width)
            .enumerate()
            .filter(|(_, width)| *width > 0)
        {
            let _ = write!(strokes, "M{left} {at}.15h{width}v.7h-{width}z");
        }
        html! { <path {class} d={strokes} /> }
    };
    let mark = |mark: Mark| {
        layer(mark.word(), 11, &|tick| {
            if tick.mark == mark { 5 } else { 0 }
        })
    };
    let most = ticks
        .iter()
        .map(|tick| tick.writes)
        .max()
        .unwrap_or(0)
        .max(1);
    let onclick = {
        let node = node.clone();
        move |event: MouseEvent| {
            let Some(strip) = node
                .cast::<Element>()
                .map(|strip| strip.get_bounding_client_rect())
            else {
                return;
            };
            let share = (f64::from(event.client_y()) - strip.top()) / strip.height();
            commands.emit(Gesture::Move {
                motion: Motion::To((share * f64::from(total)) as u32),
                extend: false,
            });
            browser::focus(browser::RESULTS);
        }
    };
    html! {
        <div class="overview" aria-hidden="true" title="Where the writes and the marks are in the whole list">
            <svg
                ref={node} viewBox={format!("0 0 16 {}", ticks.len().max(1))} preserveAspectRatio="none"
                style={format!("max-height:{}px", total * ROW_HEIGHT as u32)} {onclick}
            >
                { layer("write", 0, &|tick| (tick.writes * 10).div_ceil(most)) }
                { for Mark::ALL[1..].iter().copied().map(mark) }
            </svg>
        </div>
    }
}
