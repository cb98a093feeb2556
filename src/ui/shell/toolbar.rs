//! The filter with its count, the tabs, and each view's own choices.

use yew::prelude::*;

use crate::page::{Action, State};
use crate::protocol::{Across, Gesture, Grouping, Motion, Sort, Tab};
use crate::query::Dialect;
use crate::ui::commands::Commands;
use crate::ui::widgets::{Icon, QueryBox, icon_button, select};
use crate::ui::{browser, results};
use crate::view_state::Change;
use crate::wording::grouped;

const EXAMPLES: &str =
    "Filter these lines:  words  \"a phrase\"  /regex/  -not  access:write  func:…";

pub fn toolbar(state: &State, commands: &Commands) -> Html {
    let (lens, summary) = (&state.view.lens, &state.summary);
    let on_submit = {
        let commands = commands.clone();
        Callback::from(move |_| {
            commands.emit(Action::Refilter);
            commands.emit(Gesture::Move {
                motion: Motion::Enter,
                extend: false,
            });
            browser::focus(browser::RESULTS);
        })
    };
    let tab = |(tab, key): (&Tab, u8)| {
        html! {
            <button
                role="tab" aria-selected={(lens.tab == *tab).to_string()} title={format!("Key: {key}")}
                onclick={commands.with(Change::Tab(*tab))}
            >{ results::title(*tab) }</button>
        }
    };
    html! {
        <>
            <div class="filter-bar">
                <QueryBox
                    id={browser::FILTER} label="Filter" placeholder={EXAMPLES} dialect={Dialect::Filter}
                    text={lens.filter.clone()} error={summary.error.clone()}
                    on_input={commands.act.reform(|text| Change::Type(text).into())} {on_submit}
                />
                <span role="status">
                    <strong>{ spaced(summary.shown) }</strong>{ " of " }{ spaced(summary.total) }{ " lines" }
                </span>
            </div>
            <div class="view-bar">
                <div role="tablist" aria-label="View">{ for Tab::ALL.iter().zip(1..).map(tab) }</div>
                <span class="spring" />
                { choices(state, commands) }
            </div>
        </>
    }
}

/// Digits that are set apart in threes, and still read as one number.
fn spaced(number: u32) -> Html {
    grouped(number)
        .split(',')
        .map(|digits| html! { <span class="digits">{ digits.to_owned() }</span> })
        .collect()
}

fn choices(state: &State, commands: &Commands) -> Html {
    let (lens, summary) = (&state.view.lens, &state.summary);
    let pick = |change: fn(&str) -> Change| {
        commands
            .act
            .reform(move |word: String| change(&word).into())
    };
    let is_offered = |grouping: &&Grouping| match grouping {
        _ if **grouping == lens.grouping => true,
        Grouping::File => summary.has_paths,
        Grouping::Function => summary.has_scopes,
        Grouping::Rule | Grouping::Severity => summary.has_findings,
        _ => true,
    };
    let groupings = Grouping::ALL
        .iter()
        .filter(is_offered)
        .map(|grouping| (grouping.word(), grouping.word()));
    let sorts_by_name =
        lens.tab == Tab::Members || (lens.tab == Tab::Lines && !lens.grouping.is_by_place());
    let sorts = vec![
        ("listing", "listing order"),
        ("path", if sorts_by_name { "name" } else { "path" }),
        ("line", "line"),
        ("size", "group size"),
    ];
    let units = Across::WORDS.iter().map(|word| (*word, *word));
    let group = pick(|word| Change::Grouping(Grouping::from_word(word).unwrap_or_default()));
    let spread = pick(|word| Change::Across(Across::from_word(word).unwrap_or_default()));
    let sort = pick(|word| Change::Sort(Sort::from_word(word).unwrap_or(Sort::Listing)));
    html! {
        <>
            if lens.tab == Tab::Lines {
                { select("Group", groupings.collect(), lens.grouping.word(), group) }
            } else if summary.has_paths && summary.has_scopes {
                { select("By", units.collect(), lens.across.word(), spread) }
            }
            { select("Sort", sorts, lens.effective_sort().word(), sort) }
            if lens.tab == Tab::Lines {
                { icon_button(Icon::Collapse, "Collapse all", commands.with(Gesture::FoldAll(true))) }
                { icon_button(Icon::Expand, "Expand all", commands.with(Gesture::FoldAll(false))) }
            }
        </>
    }
}
