//! Lays out the whole page.

use yew::prelude::*;

use super::split::Split;
use super::{dialogs, empty, heading, offers, sidebar, toasts, toolbar, top_bar, welcome};
use crate::page::{Action, State};
use crate::protocol::Grouping;
use crate::ui::commands::Commands;
use crate::ui::pane::Pane;
use crate::ui::reader::{EarlierSource, Reader, Shown};
use crate::ui::results::{Place, Results};
use crate::view_state::reading::Destination;

pub fn frame(state: &State, commands: &Commands) -> Html {
    let earlier = state
        .detail
        .as_ref()
        .and_then(|detail| detail.earlier.clone());
    let reader = reader(state);
    let has_source = reader.is_some() || earlier.is_some();
    let class = classes!(
        "work",
        has_source.then_some("with-source"),
        (!state.shows_results()).then_some("alone")
    );
    html! {
        <div class={classes!("app", state.is_sidebar_open.then_some("sidebar-open"))}>
            { top_bar::top_bar(state, commands) }
            { sidebar::sidebar(state, commands) }
            <div class="scrim" onclick={commands.on(|| Action::Sidebar(false))} />
            <main>
                { welcome::welcome(state, commands) }
                if !state.shows_results() { { heading::over_source(state, commands) } }
                <div {class}>
                    { results(state, commands) }
                    if has_source {
                        <Split preferences={state.preferences.clone()} />
                        <div class="sources">
                            if let Some(place) = earlier { <EarlierSource {place} /> }
                            <>{ for reader }</>
                        </div>
                    }
                </div>
                if !state.shows_results() { { toasts::toasts(state, commands) } }
            </main>
            { dialogs::dialog(state, commands) }
            if state.is_dragging {
                <div class="drop-target">{ "Drop listings, a review file, a folder or an archive" }</div>
            }
        </div>
    }
}

/// It stays in the document while the source stands alone, so that it keeps its place.
fn results(state: &State, commands: &Commands) -> Html {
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
    html! {
        <div class="sifting">
            if state.shows_results() { { heading::heading(state, commands) } }
            { offers::offers(state, commands) }
            { toolbar::toolbar(state, commands) }
            { welcome::legend(state) }
            <div class={classes!("stage", state.is_busy().then_some("busy"))}>
                <Results
                    page={state.page.clone()} summary={summary.clone()} busy={state.is_busy()} {place} {symbol}
                    columns={state.places.columns}
                />
                { empty::empty(state, commands) }
                if state.shows_results() { { toasts::toasts(state, commands) } }
            </div>
            if let Some(detail) = state.detail.clone() {
                <Pane {detail} source={state.source()} link={state.preferences.link()} />
            }
        </div>
    }
}

fn reader(state: &State) -> Option<Html> {
    let (tree, places, detail) = (
        state.workspace.tree.as_ref()?,
        &state.places,
        state.detail.as_ref(),
    );
    let shown = Shown {
        tree: tree.name.clone(),
        destination: Destination {
            at: state.source()?,
            to: state.view.to,
            visit: places.visit,
            top: places.top_to_resume,
        },
        navigation: Some(places.navigation.clone())
            .filter(|it| it.tree == tree.serial)
            .unwrap_or_default(),
        edition: state.edition,
        row: detail.and_then(|it| it.source.clone()),
        diff: detail.and_then(|it| it.passage_diff.clone()),
        is_alone: Some(state.is_reading_alone).filter(|_| !state.view.lens.listings.is_empty()),
    };
    Some(html! { <Reader key={tree.serial} {shown} /> })
}
