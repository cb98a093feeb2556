//! Says which marks the shown listing took from another version, and which it could take.

use yew::prelude::*;

use crate::page::State;
use crate::protocol::{Edit, ListingKey, origin};
use crate::review::{Loan, Offer};
use crate::ui::commands::Commands;
use crate::wording::{counted, grouped};

/// Any further offers are in the Mark menu.
const MOST_SHOWN: usize = 2;

pub fn offers(state: &State, commands: &Commands) -> Html {
    let [listing] = state.shown()[..] else {
        return Html::default();
    };
    let open = listing.offers.iter().filter(|offer| !offer.is_declined);
    html! {
        <div class="offers" aria-live="polite">
            if let Some(taken) = &listing.loan { { loan(taken, &listing.key, commands) } }
            { for open.take(MOST_SHOWN).map(|it| offer(it, &listing.key, commands)) }
        </div>
    }
}

fn button(label: &'static str, edit: Edit, commands: &Commands) -> Html {
    html! { <button onclick={commands.with_focus_back(edit)}>{ label }</button> }
}

/// `marks` and `sentence` read as one, and `details` follow them in a quieter tone.
fn banner(marks: usize, sentence: String, details: Vec<String>, buttons: Html) -> Html {
    html! {
        <div class="banner">
            <p>
                <strong>{ counted(marks, "mark") }</strong>{ format!(" {sentence} ") }
                <span class="hint">{ details.join(" · ") }</span>
            </p>
            <span class="answers">{ buttons }</span>
        </div>
    }
}

fn loan(Loan { caption, news }: &Loan, key: &ListingKey, commands: &Commands) -> Html {
    let states = [
        (news.stale, "stale"),
        (news.conflicts, "in conflict"),
        (news.gone, "gone"),
    ];
    let states = states.iter().filter(|(count, _)| *count > 0);
    banner(
        news.changed + news.gone,
        format!("carried over from your review of {}.", origin(caption)),
        states
            .map(|(count, state)| format!("{} {state}", grouped(count)))
            .collect(),
        button("Leave them out", Edit::ReturnLoan(key.clone()), commands),
    )
}

fn offer(
    Offer {
        from,
        caption,
        news,
        ..
    }: &Offer,
    key: &ListingKey,
    commands: &Commands,
) -> Html {
    let mut details = vec![caption.title.clone()];
    details
        .extend((news.stale > 0).then(|| format!("{} would be stale here", grouped(news.stale))));
    let buttons = html! {
        <>
            { button("Take them", Edit::TakeOffer(key.clone(), *from), commands) }
            { button("No", Edit::DeclineOffer(key.clone(), *from), commands) }
        </>
    };
    banner(
        news.changed,
        format!("from {} may apply.", origin(caption)),
        details,
        buttons,
    )
}
