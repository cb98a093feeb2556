//! Who said what of the selected row, and why its mark is in doubt.

use yew::prelude::*;

use crate::model::{Mark, Opinion, Standing};
use crate::protocol::{Detail, Edit};
use crate::ui::commands::Commands;
use crate::ui::widgets::mark_sign;

pub fn opinions(detail: &Detail, commands: &Commands) -> Html {
    let marking = &detail.marking;
    // The note box has one person's note already. Several are told apart here.
    let shows_notes = marking.opinions.len() > 1;
    let is_listed =
        |opinion: &&Opinion| shows_notes || opinion.verdict.is_some() || opinion.author.is_some();
    let listed: Vec<_> = marking.opinions.iter().filter(is_listed).collect();
    html! {
        <>
            { doubt(detail, commands) }
            if !listed.is_empty() {
                <ul class="opinions" aria-label="Who said what">
                    { for listed.into_iter().map(|it| opinion(it, shows_notes)) }
                </ul>
            }
        </>
    }
}

const CONFIRM: &str = "Give every stale line of this function its earlier verdict again";

fn doubt(detail: &Detail, commands: &Commands) -> Html {
    let mark = detail.marking.mark;
    let (title, reason) = match (mark, detail.marking.explanation()) {
        (Mark::Stale, Some(explanation)) => ("Stale:", format!(" it {explanation}. ")),
        (Mark::Conflict, _) => (
            "Conflict:",
            " it was changed twice, independently. Mark it again to settle it.".to_owned(),
        ),
        _ => return Html::default(),
    };
    html! {
        <div class={classes!("banner", "doubted", mark.word())}>
            <p>
                <strong>{ title }</strong>{ reason }
                if let Some(diff) = &detail.passage_diff { <span class="hint">{ diff.to_string() }</span> }
            </p>
            if mark == Mark::Stale && detail.owner.is_some() {
                <button title={CONFIRM} onclick={commands.with_focus_back(Edit::Confirm)}>
                    { "Confirm " }<kbd>{ "y" }</kbd>
                </button>
            }
        </div>
    }
}

fn opinion(opinion: &Opinion, shows_note: bool) -> Html {
    let is_said_above = matches!(opinion.standing, Standing::Stale(_)) && !shows_note;
    let caveat = opinion
        .standing
        .caveat()
        .filter(|_| opinion.verdict.is_some() && !is_said_above);
    // A verdict that does not count here must not wear its sign.
    let mark = match (opinion.verdict, opinion.standing) {
        (Some(verdict), Standing::Checked | Standing::Unchecked) => Mark::from(verdict),
        (Some(_), Standing::Stale(_)) => Mark::Stale,
        _ => Mark::None,
    };
    html! {
        <li>
            <span class={classes!("mark", mark.word())} aria-hidden="true">{ mark_sign(mark) }</span>
            { opinion.headline() }
            if let Some(caveat) = caveat { { format!(", {caveat}") } }
            if let Some(note) = opinion.note.as_ref().filter(|_| shows_note) {
                { ": " }<q>{ note.to_string() }</q>
            }
        </li>
    }
}
