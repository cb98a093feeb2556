//! The sidebar's part on the review: how far it has come, and what can be done to all of it.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::model::{Coverage, Verdict};
use crate::page::{Action, Dialog, Preferences, State};
use crate::protocol::{Edit, Gesture, ListingInfo, Motion, Request, origin};
use crate::ui::browser;
use crate::ui::commands::{Commands, use_commands};
use crate::ui::widgets::{Menu, MenuItem, progress_bar};
use crate::wording::{counted, grouped};

const WHY_UNCHECKED: &str = "Without source, only the marked line itself is compared. \
    Attach the tree and mark again, and a verdict covers its whole function.";

pub fn review_section(state: &State, commands: &Commands) -> Html {
    let shown = state.shown();
    if shown.is_empty() {
        return Html::default();
    }
    let coverage: Coverage = shown.iter().map(|listing| listing.coverage).sum();
    let unchecked: u32 = shown.iter().map(|listing| listing.unchecked).sum();
    let count = format!(
        "{} / {}",
        grouped(coverage.reviewed()),
        grouped(coverage.total())
    );
    html! {
        <section class="review">
            <h2>{ "Review" }<span class="count">{ count }</span></h2>
            <div class="facts">{ progress_bar(coverage) }<Menu label="Mark" items={items(state, commands)} /></div>
            if unchecked > 0 {
                <p class="facts hint" title={WHY_UNCHECKED}>
                    { format!("Surroundings not checked for {}", counted(unchecked, "verdict")) }
                </p>
            }
            if let [only] = shown[..] { { keeping(only, commands) } }
            if state.wants_author() { <AuthorForm preferences={state.preferences.clone()} in_dialog=false /> }
        </section>
    }
}

fn items(state: &State, commands: &Commands) -> Vec<MenuItem> {
    let next = {
        let commands = commands.clone();
        Callback::from(move |()| {
            commands.emit(Gesture::Move {
                motion: Motion::NextUnreviewed,
                extend: false,
            });
            browser::focus(browser::RESULTS);
        })
    };
    let edit = |label: String, key, edit: Edit| MenuItem::new(label, key, commands.with(edit));
    let count = counted(state.summary.shown, "shown line");
    let mut items = vec![MenuItem::new("Next unreviewed", "]", next)];
    for &verdict in Verdict::ALL {
        items.push(edit(
            format!("Mark {count} {}", verdict.word()),
            "",
            Edit::MarkShown(Some(verdict)),
        ));
    }
    items[1].starts_group = true;
    items.push(edit(format!("Clear {count}"), "", Edit::MarkShown(None)));
    if let [only] = state.shown()[..] {
        for (index, offer) in only.offers.iter().enumerate() {
            let label = format!(
                "Take {} from {}",
                counted(offer.news.changed, "mark"),
                origin(&offer.caption)
            );
            items.push(MenuItem {
                starts_group: index == 0,
                ..edit(label, "", Edit::TakeOffer(only.key.clone(), offer.from))
            });
        }
    }
    items.push(MenuItem::new("Your name…", "", commands.with(Dialog::Author)).apart());
    items.extend((state.workspace.can_undo).then(|| edit("Undo".to_owned(), "u", Edit::Undo)));
    items.extend((state.workspace.can_redo).then(|| edit("Redo".to_owned(), "U", Edit::Redo)));
    items
}

fn keeping(listing: &ListingInfo, commands: &Commands) -> Html {
    let title = format!(
        "Marks save themselves without the code. {} can read what is kept.",
        browser::storage_readers()
    );
    let onchange = commands.with(Request::Keep {
        key: listing.key.clone(),
        keep: !listing.is_kept,
    });
    html! {
        if listing.has_review || listing.is_kept {
            <label class="facts" {title}>
                <input type="checkbox" checked={listing.is_kept} {onchange} />
                { "Keep the code in this browser" }
            </label>
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct AuthorProps {
    pub preferences: Preferences,
    pub in_dialog: bool,
}

#[component]
pub fn AuthorForm(
    AuthorProps {
        preferences,
        in_dialog,
    }: &AuthorProps,
) -> Html {
    let (commands, input) = (use_commands(), use_node_ref());
    let answer = {
        let preferences = preferences.clone();
        Callback::from(move |name: String| {
            commands.emit(Action::Prefer(preferences.with_author(&name)));
            browser::close_dialog();
            browser::focus(browser::RESULTS);
        })
    };
    let onsubmit = {
        let input = input.clone();
        answer.reform(move |event: SubmitEvent| {
            event.prevent_default();
            input
                .cast::<HtmlInputElement>()
                .map(|it| it.value())
                .unwrap_or_default()
        })
    };
    let name = preferences.name().unwrap_or_default();
    html! {
        <form class="author" {onsubmit}>
            <p class="hint">{ "Put a name to your marks? It goes with them into files, links and reports." }</p>
            <input
                ref={input} type="text" aria-label="Your name" placeholder="Your name" maxlength="80"
                ~defaultValue={name}
            />
            <button class={in_dialog.then_some("primary")}>{ "Sign" }</button>
            <button type="button" onclick={answer.reform(|_| String::new())}>{ "No name" }</button>
        </form>
    }
}
