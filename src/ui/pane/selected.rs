//! The selected row: its place, labels, mark and note, above its source.

use std::rc::Rc;

use yew::prelude::*;

use super::earlier_source::EarlierSource;
use super::note;
use super::opinions::opinions;
use super::report::{chip, report};
use super::source::{Shown, Source};
use crate::export::LinkTemplate;
use crate::model::{Mark, Verdict};
use crate::protocol::{Detail, Edit, Gesture, HitDetail, SourceLines, Whereabouts};
use crate::ui::commands::{Commands, use_commands};
use crate::ui::widgets::{Icon, code, explain_whereabouts, icon_button, mark_sign, path};
use crate::view_state::Change;
use crate::wording::counted;

#[derive(PartialEq, Properties)]
pub struct PaneProps {
    pub detail: Option<Rc<Detail>>,
    pub source: Option<Shown>,
    pub link: Option<LinkTemplate>,
}

#[component]
pub fn Pane(
    PaneProps {
        detail,
        source,
        link,
    }: &PaneProps,
) -> Html {
    let commands = use_commands();
    let is_large = use_state(|| false);
    let close = {
        let commands = commands.clone();
        Callback::from(move |_| {
            commands.emit(Change::Source(None));
            commands.emit(Gesture::Deselect);
        })
    };
    let enlarge = {
        let is_large = is_large.clone();
        Callback::from(move |_| is_large.set(!*is_large))
    };
    let diff = detail.as_ref().and_then(|detail| {
        let is_in_view = detail.source.as_ref()?.path == source.as_ref()?.at.path;
        detail.passage_diff.as_ref().filter(|_| is_in_view)
    });
    let earlier = detail.as_ref().and_then(|detail| detail.earlier.clone());
    let has_source = source.is_some() || earlier.is_some();
    let class = classes!(
        "pane",
        has_source.then_some("with-source"),
        is_large.then_some("large")
    );
    let resizing = if *is_large {
        "Shrink the source"
    } else {
        "Enlarge the source"
    };
    html! {
        <section {class} aria-label="Selected line">
            <div class="pane-bar">
                if let Some(detail) = detail {
                    { bar(detail, link.as_ref(), &commands) }
                } else if let Some(source) = source {
                    <span class="where">{ path(&source.at.path) }</span>
                }
                if has_source { { icon_button(Icon::Enlarge, resizing, enlarge) } }
                { icon_button(Icon::Close, "Close the pane", close) }
            </div>
            if let Some(detail) = detail { { facts(detail, source.as_ref(), &commands) } }
            if let Some(place) = earlier { <EarlierSource {place} /> }
            if let Some(shown) = source {
                <Source key={shown.tree} shown={shown.clone()} has_row={detail.is_some()} diff={diff.cloned()} />
            }
        </section>
    }
}

fn facts(detail: &Detail, source: Option<&Shown>, commands: &Commands) -> Html {
    let shows_row_in_source = source.is_some_and(|it| !it.has_strayed);
    let is_message = detail
        .report
        .as_ref()
        .is_some_and(|it| !it.item.has_code && it.item.message.is_some());
    let is_cut_off = |hit: &HitDetail| hit.column as usize > SourceLines::WIDTH;
    let shows_code = detail.hits.first().is_some_and(is_cut_off)
        || !shows_row_in_source
        // Steps must not move as they are walked.
|| detail.report.as_ref().is_some_and(|it| it.item.steps > 0)
|| detail.before.is_some()
        || matches!(
            detail.whereabouts,
            Some(Whereabouts::TextChanged | Whereabouts::OtherSide)
        );
    html! {
        <div class="pane-facts" tabindex="0" role="group" aria-label="Labels">
            if let Some(before) = &detail.before { <code class="whole before">{ code(before) }</code> }
            if shows_code && !is_message { <code class="whole">{ code(&detail.code) }</code> }
            if let Some(detail) = &detail.report { { report(detail, source.map(|it| &it.at), commands) } }
            { opinions(detail, commands) }
            <div class="hits">
                { for detail.hits.iter().map(|hit| labels(hit, commands)) }
                if detail.more_hits > 0 {
                    <span class="hint">{ format!("and {}", counted(detail.more_hits, "more hit")) }</span>
                }
            </div>
            if let Some(whereabouts) = detail.whereabouts.filter(|it| *it != Whereabouts::InPlace) {
                <p class="remark">{ explain_whereabouts(whereabouts) }</p>
            }
        </div>
    }
}

fn bar(detail: &Detail, link: Option<&LinkTemplate>, commands: &Commands) -> Html {
    let verdict = |verdict: Verdict| {
        let (is_set, word) = (detail.marking.mark == Mark::from(verdict), verdict.word());
        html! {
            <button
                aria-pressed={is_set.to_string()} title={format!("Mark as {word} ({})", &word[..1])}
                onclick={commands.with(Edit::Mark((!is_set).then_some(verdict)))}
            >
                <span class={classes!("mark", word)} aria-hidden="true">{ mark_sign(verdict.into()) }</span>{ word }
            </button>
        }
    };
    let before_line = if detail.path.is_some() { ":" } else { "line " };
    let note = detail.marking.note.as_deref().unwrap_or_default();
    let line_now = detail.source.as_ref().map(|at| at.line).or(detail.line);
    let of_tool = detail.report.as_ref().and_then(|it| it.column);
    let column = detail
        .hits
        .first()
        .map(|hit| hit.column)
        .or(of_tool)
        .unwrap_or(1);
    html! {
        <>
            <span class="where">
                if let Some(file) = &detail.path { { path(file) } }
                if let Some(line) = detail.line { <span>{ format!("{before_line}{line}") }</span> }
                if let Some(scope) = &detail.scope { <code>{ format!("{scope}()") }</code> }
                if let Some(href) = link.and_then(|link| link.link(detail.path.as_deref(), line_now, column)) {
                    <a
                        id="row-link" {href} target="_blank" rel="noopener noreferrer"
                        title="Open in your editor or code host (e)"
                    >{ "open" }</a>
                }
            </span>
            if let Some(owner) = &detail.owner {
                <note::Note owner={owner.clone()} text={note.to_owned()} />
                <span class="verdicts">{ for Verdict::ALL.iter().copied().map(verdict) }</span>
            }
        </>
    }
}

fn labels(hit: &HitDetail, commands: &Commands) -> Html {
    html! {
        <span class="hit">
            <code><b>{ hit.symbol.clone() }</b></code>
            { for hit.labels.iter().map(|(field, value)| chip(*field, value, commands)) }
            if let Some(reason) = &hit.reason { <span class="reason">{ reason.clone() }</span> }
        </span>
    }
}
