//! The strip by the scrollbar, which shows where the writes and the marks fall.

use std::fmt::Write;
use std::rc::Rc;

use web_sys::Element;
use yew::prelude::*;

use crate::model::{Access, Mark};
use crate::protocol::{Gesture, Motion, Tick};
use crate::ui::action::use_commands;
use crate::ui::browser;
use crate::view_state::scroll::ROW_HEIGHT;

#[derive(PartialEq, Properties)]
pub struct OverviewProps {
    pub ticks: Rc<[Tick]>,
    pub total: u32,
}

#[component]
pub fn Overview(OverviewProps { ticks, total }: &OverviewProps) -> Html {
    let (commands, total, node) = (use_commands(), *total, use_node_ref());
    let layer = |class: &'static str, lane: u8, has: &dyn Fn(&Tick) -> bool| {
        let mut strokes = String::new();
        for (at, _) in ticks.iter().enumerate().filter(|(_, tick)| has(tick)) {
            let _ = write!(strokes, "M{lane} {at}.1h1v.8h-1z");
        }
        html! { <path {class} d={strokes} /> }
    };
    let mark = |mark: Mark| layer(mark.word(), 1, &|tick| tick.mark == mark);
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
        <div class="overview" aria-hidden="true" title="Writes, address-takes and marks in the whole list">
            <svg ref={node} viewBox={format!("0 0 2 {}", ticks.len().max(1))} preserveAspectRatio="none" style={format!("max-height:{}px", total * ROW_HEIGHT as u32)} {onclick}>
                { layer("write", 0, &|tick| matches!(tick.access, Some(Access::Write | Access::Modify))) }
                { layer("address", 0, &|tick| tick.access == Some(Access::Address)) }
                { for Mark::ALL[1..].iter().copied().map(mark) }
            </svg>
        </div>
    }
}
