//! Lays out the whole page.

use yew::prelude::*;

use super::{dialogs, empty, heading, offers, sidebar, toasts, toolbar, top_bar};
use crate::page::{Action, State};
use crate::protocol::Grouping;
use crate::ui::commands::Commands;
use crate::ui::pane::{Pane, Shown};
use crate::ui::results::{Place, Results};

pub fn frame(state: &State, commands: &Commands) -> Html {
    let (lens, summary) = (&state.view.lens, &state.summary);
    let is_by_location = lens.grouping == Grouping::Location && !summary.is_trace;
    let place = Place {
        path: summary.has_paths && !is_by_location && lens.grouping != Grouping::File,
        scope: summary.has_scopes && !is_by_location && lens.grouping != Grouping::Function,
    };
    let symbol = match state.shown()[..] {
        [only] if only.symbol.is_some() => only.name(),
        _ => "the symbol".to_owned(),
    };
    let location = state
        .view
        .source
        .as_ref()
        .or_else(|| state.detail.as_ref()?.source.as_ref());
    let tree = state.workspace.tree.as_ref().map(|tree| tree.serial);
    let of_row = state.detail.as_ref().and_then(|it| it.source.as_ref());
    let source = location.zip(tree).map(|(at, tree)| Shown {
        at: at.clone(),
        visit: state.places.visit,
        tree,
        has_strayed: of_row.is_none_or(|row| (&row.path, row.line) != (&at.path, at.line)),
        navigation: Some(state.places.navigation.clone())
            .filter(|it| it.tree == tree)
            .unwrap_or_default(),
    });
    html! {
        <div class={classes!("app", state.is_sidebar_open.then_some("sidebar-open"))}>
            { top_bar::top_bar(state, commands) }
            { sidebar::sidebar(state, commands) }
            <div class="scrim" onclick={commands.on(|| Action::Sidebar(false))} />
            <main>
                { heading::heading(state, commands) }
                { offers::offers(state, commands) }
                { toolbar::toolbar(state, commands) }
                <div class={classes!("stage", state.is_busy().then_some("busy"))}>
                    <Results
                        page={state.page.clone()} summary={summary.clone()} busy={state.is_busy()} {place} {symbol}
                        columns={state.places.columns}
                    />
                    { empty::empty(state, commands) }
                    { toasts::toasts(state, commands) }
                </div>
                if state.detail.is_some() || source.is_some() {
                    <Pane detail={state.detail.clone()} {source} link={state.preferences.link()} />
                }
            </main>
            { dialogs::dialog(state, commands) }
            if state.is_dragging {
                <div class="drop-target">{ "Drop listings, a review file, a folder or an archive" }</div>
            }
        </div>
    }
}
