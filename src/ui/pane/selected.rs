//! The selected row: its place, labels, mark and note.

use std::rc::Rc;

use yew::prelude::*;

use super::opinions::opinions;
use super::report::{chip, report};
use crate::export::LinkTemplate;
use crate::protocol::{Detail, Edit, Gesture, HitDetail, Location, SourceLines, Whereabouts};
use crate::ui::browser;
use crate::ui::commands::{Commands, use_commands};
use crate::ui::widgets::{Icon, NoteBox, code, explain_whereabouts, icon_button, path, verdicts};
use crate::wording::counted;

#[derive(PartialEq, Properties)]
pub struct PaneProps {
    pub detail: Rc<Detail>,
    /// Where the reader has been sent.
    pub source: Option<Location>,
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
    html! {
        <section class="pane" aria-label="Selected line">
            <div class="pane-bar">
                { bar(detail, link.as_ref(), &commands) }
                { icon_button(Icon::Close, "Close the pane", commands.with_focus_back(Gesture::Deselect)) }
            </div>
            { facts(detail, source.as_ref(), &commands) }
        </section>
    }
}

fn facts(detail: &Detail, source: Option<&Location>, commands: &Commands) -> Html {
    let is_message = detail
        .report
        .as_ref()
        .is_some_and(|it| !it.item.has_code && it.item.message.is_some());
    let is_cut_off = |hit: &HitDetail| hit.column as usize > SourceLines::WIDTH;
    let shows_code = detail.hits.first().is_some_and(is_cut_off)
        || detail.source.is_none()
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
            if let Some(detail) = &detail.report { { report(detail, source, commands) } }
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
            if let Some((key, row)) = detail.owner.clone() {
                <NoteBox
                    id={browser::NOTE} label="Note" subject={format!("{key} {}", row.0)} text={note.to_owned()}
                    returns_to={browser::RESULTS}
                    on_type={commands.act.reform(move |(text, seen)| {
                        Edit::Note { key: key.clone(), row, text, seen }.into()
                    })}
                />
                { verdicts(detail.marking.mark, commands.act.reform(|verdict| Edit::Mark(verdict).into())) }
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
