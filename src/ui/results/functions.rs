//! The rows of the Functions view.

use yew::prelude::*;

use crate::model::Access;
use crate::protocol::{FunctionItem, Summary};
use crate::ui::widgets::{TALLY_LEGEND, path, progress_bar, tally};
use crate::wording::grouped;

pub fn head(summary: &Summary) -> (Html, u32) {
    let cells = html! {
        <>
            <span role="columnheader" class="name">{ summary.units.clone() }</span>
            <span role="columnheader" class="span">{ "span" }</span>
            <span role="columnheader" class="strip-title">
                <span class="wordy">{ "where the " }</span>{ "hits" }<span class="wordy">{ " fall" }</span>
            </span>
            <span role="columnheader" class="tallies" title={TALLY_LEGEND}>{ "access" }</span>
            <span role="columnheader" class="total">{ "lines" }</span>
        </>
    };
    (cells, 24)
}

pub fn cells(function: &FunctionItem) -> Html {
    let span = match function.lines {
        Some((first, last)) if first < last => format!("{first}–{last}"),
        Some((only, _)) => only.to_string(),
        None => String::new(),
    };
    let unit = &function.unit;
    let is_a_file = unit
        .path
        .as_ref()
        .is_some_and(|file| file.ends_with(&unit.name));
    html! {
        <>
            <span role="gridcell" class="name">
                if !is_a_file { <code>{ unit.name.clone() }</code> }
                if let Some(file) = &unit.path { { path(file) } }
                if let Some(listing) = &unit.listing { <span class="hint">{ format!("in {listing}") }</span> }
            </span>
            <span role="gridcell" class="span">{ span }</span>
            <span role="gridcell" class="strip">{ for function.ticks.iter().map(tick) }</span>
            <span role="gridcell" class="tallies">{ tally(function.tally, &unit.terms, None) }</span>
            <span role="gridcell" class="total">
                if function.coverage.has_begun() { { progress_bar(function.coverage) } }
                { grouped(function.coverage.total()) }
            </span>
        </>
    }
}

fn tick((percent, access): &(u8, Option<Access>)) -> Html {
    html! { <i class={access.map(|access| access.word())} style={format!("left:{percent}%")} /> }
}
