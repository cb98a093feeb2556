//! What a first visit is told: what refsift is for, what the letters mean, and what to try.

use yew::prelude::*;

use crate::model::Access;
use crate::page::{Action, EXAMPLES, Example, Preferences, State};
use crate::protocol::Tab;
use crate::ui::browser;
use crate::ui::commands::Commands;
use crate::ui::widgets::{Icon, access_letter, access_meaning, icon_button};

const PURPOSE: &str = "refsift sorts every line that uses a symbol by what it does there, \
    and keeps track of which you have reviewed. No code leaves this machine.";

fn is_due(state: &State) -> bool {
    state.is_demo() && !state.preferences.has_dismissed_welcome
}

pub fn welcome(state: &State, commands: &Commands) -> Html {
    if !is_due(state) {
        return Html::default();
    }
    let example = |(number, Example { title, query, .. }): (usize, &Example)| {
        let is_shown = state.shown_example() == Some(number);
        html! {
            <button
                aria-pressed={is_shown.to_string()} title={*query}
                onclick={commands.on(move || Action::Example(number))}
            >
                { *title }<code>{ *query }</code>
            </button>
        }
    };
    let preferences = Preferences {
        has_dismissed_welcome: true,
        ..state.preferences.clone()
    };
    let dismiss = commands.on(move || {
        browser::focus_main();
        Action::Prefer(preferences.clone())
    });
    html! {
        <section class="welcome" aria-label="About refsift">
            <p>{ PURPOSE }</p>
            if state.has_sample() {
                <div class="examples">
                    <span class="hint">{ "Try it on a sample driver:" }</span>
                    { for EXAMPLES.iter().enumerate().map(example) }
                </div>
            }
            { icon_button(Icon::Close, "Hide this introduction", dismiss) }
        </section>
    }
}

/// It stands right over the letters.
pub fn legend(state: &State) -> Html {
    let Some(listing) = state
        .shown()
        .pop()
        .filter(|_| is_due(state) && state.view.lens.tab == Tab::Lines)
    else {
        return Html::default();
    };
    let entry = |access: Access| {
        html! {
            <span>
                <span class={classes!("access", access.word())}>{ access_letter(Some(access)) }</span>
                { access_meaning(access) }
            </span>
        }
    };
    html! {
        <p class="legend">
            <span>{ "Each line uses " }<code>{ listing.name() }</code>{ ":" }</span>
            { for [Access::Write, Access::Modify, Access::Read, Access::Address].map(entry) }
        </p>
    }
}
