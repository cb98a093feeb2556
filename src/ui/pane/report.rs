//! The selected finding or frame: its message, its notes, and the steps that lead to it.

use yew::prelude::*;

use crate::model::NoteKind;
use crate::protocol::{Location, NoteDetail, ReportDetail};
use crate::query::Field;
use crate::query::edit::term;
use crate::ui::commands::Commands;
use crate::view_state::Change;
use crate::wording::counted;

/// `shown` is where the source view has been sent.
pub fn report(report: &ReportDetail, shown: Option<&Location>, commands: &Commands) -> Html {
    let item = &report.item;
    let fields = [
        (Field::Severity, item.severity.map(|it| it.word())),
        (Field::Rule, item.rule.as_deref()),
        (Field::Tool, report.tool.as_deref()),
    ];
    let chips = fields
        .into_iter()
        .filter_map(|(field, value)| Some(chip(field, value?, commands)));
    let mut steps = 0;
    let notes = report.notes.iter().map(|it| {
        steps += u32::from(it.kind == NoteKind::Step);
        note(it, steps, shown, commands)
    });
    html! {
        <div class="report">
            if let Some(message) = &item.message { <p class="message">{ message.clone() }</p> }
            if let Some(quote) = &report.quote {
                <code class="whole" title="The code as the tool quoted it">{ quote.clone() }</code>
            }
            <span class="hit">
                { for chips }
                if let Some(column) = report.column { <span class="hint">{ format!("column {column}") }</span> }
            </span>
            if !report.notes.is_empty() { <ul aria-label="Notes and steps">{ for notes }</ul> }
            if report.more_notes > 0 {
                <span class="hint">
                    { format!("and {}, which JSON Lines exports", counted(report.more_notes, "more note")) }
                </span>
            }
        </div>
    }
}

fn note(note: &NoteDetail, step: u32, shown: Option<&Location>, commands: &Commands) -> Html {
    let kind = match note.kind {
        NoteKind::Step => format!("step {step}"),
        kind => kind.word().to_owned(),
    };
    let line = note.line.map(|line| format!(":{line}")).unwrap_or_default();
    let cells = html! {
        <>
            <span class="hint">{ kind }</span>
            <span class="message">{ note.message.clone() }</span>
            if let Some(path) = &note.path { <span class="hint">{ format!("{path}{line}") }</span> }
        </>
    };
    html! {
        <li>
            if let Some(at) = &note.source {
                <button
                    aria-current={(Some(at) == shown).then_some("true")}
                    onclick={commands.with(Change::Source(Some(at.clone())))}
                >
                    { cells }
                </button>
            } else {
                <div>{ cells }</div>
            }
        </li>
    }
}

/// A value that a click filters by.
pub fn chip(field: Field, value: &str, commands: &Commands) -> Html {
    let onclick = commands.with_focus_back(Change::Narrow(term(field, value)));
    html! {
        <button class="chip" tabindex="-1" title={field.meaning()} {onclick}>
            <span class="hint">{ format!("{}:", field.word()) }</span>{ value.to_owned() }
        </button>
    }
}
