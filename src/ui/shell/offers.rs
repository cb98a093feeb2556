//! Says which marks the shown listing took from another version, and which it could take.

use yew::prelude::*;

use crate::page::State;
use crate::protocol::{Edit, ListingKey};
use crate::review::{Loan, Offer};
use crate::ui::browser;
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

/// The button goes with its row, so the keys are sent back to the results.
fn button(label: &'static str, edit: Edit, commands: &Commands) -> Html {
    let commands = commands.clone();
    let onclick = move |_| {
        commands.emit(edit.clone());
        browser::focus(browser::RESULTS);
    };
    html! { <button {onclick}>{ label }</button> }
}

fn loan(Loan { caption, news }: &Loan, key: &ListingKey, commands: &Commands) -> Html {
    let marks = counted(news.changed + news.gone, "mark");
    let states = [
        (news.stale, "stale"),
        (news.conflicts, "in conflict"),
        (news.gone, "gone"),
    ];
    let states = states.iter().filter(|(count, _)| *count > 0);
    let states: String = states
        .map(|(count, state)| format!(" {} {state}.", grouped(count)))
        .collect();
    html! {
        <p>
            <span title={caption.title.clone()}>
                { format!("{marks} carried over from your review of {}.{states}", caption.name()) }
            </span>
            { button("Leave them out", Edit::ReturnLoan(key.clone()), commands) }
        </p>
    }
}

fn offer(offer: &Offer, key: &ListingKey, commands: &Commands) -> Html {
    let marks = counted(offer.news.changed, "mark");
    html! {
        <p>
            <span>
                { format!("{marks} from {} may apply.", offer.caption.name()) }
                <span class="hint">
                    { format!(" {}", offer.caption.title) }
                    if offer.news.stale > 0 { { format!("; {} would be stale here", grouped(offer.news.stale)) } }
                </span>
            </span>
            { button("Take them", Edit::TakeOffer(key.clone(), offer.from), commands) }
            { button("No", Edit::DeclineOffer(key.clone(), offer.from), commands) }
        </p>
    }
}
