//! The dialog that lists what this browser stores, and erases it.

use yew::prelude::*;

use crate::page::{Action, Preferences, RememberedTree, State};
use crate::protocol::{Request, StoredReview};
use crate::review::VersionId;
use crate::ui::commands::Commands;
use crate::ui::{browser, preferences, trees};
use crate::wording::{grouped, in_bytes};

const COLUMNS: [&str; 5] = ["Listing", "Reviewed", "Stored", "Size", "Action"];

const TREE_COLUMNS: [&str; 4] = ["Tree", "Stored", "Size", "Action"];

pub fn storage(state: &State, commands: &Commands) -> Html {
    let reviews = &state.workspace.stored;
    let erase_all = erase(
        None,
        "all marks, notes, kept listings and trees, fetched source, earlier searches and preferences",
        commands,
    );
    html! {
        <>
            <p>
                { "Marks hold hashes of their lines; code is stored only for a listing or a tree that you keep, " }
                { "and for what was fetched of a published tree. " }
                { browser::storage_readers() }
                { " can read this storage, and the browser may clear it: the review file is the record." }
            </p>
            if reviews.is_empty() {
                <p class="hint">{ "No review is stored." }</p>
            } else {
                <table>
                    <thead><tr>{ for COLUMNS.map(|title| html! { <th>{ title }</th> }) }</tr></thead>
                    <tbody>{ for reviews.iter().map(|review| row(review, commands)) }</tbody>
                </table>
            }
            if !state.remembered.is_empty() {
                <table>
                    <thead><tr>{ for TREE_COLUMNS.map(|title| html! { <th>{ title }</th> }) }</tr></thead>
                    <tbody>{ for state.remembered.iter().map(|it| tree_row(it, commands)) }</tbody>
                </table>
            }
            <div class="buttons"><button onclick={erase_all}>{ "Erase everything" }</button></div>
        </>
    }
}

fn row(review: &StoredReview, commands: &Commands) -> Html {
    let stored = match (review.is_kept, review.has_review) {
        (true, _) => "marks, notes and code",
        (false, true) => "marks and notes",
        (false, false) => "that it has no marks",
    };
    let onclick = erase(
        Some(review.id),
        &format!("the marks and notes of {}", review.title),
        commands,
    );
    html! {
        <tr>
            <td>
                <code>{ review.title.clone() }</code>
                if let Some(place) = &review.place { <span class="hint">{ format!(" in {place}") }</span> }
            </td>
            <td>{ format!("{} / {}", grouped(review.coverage.reviewed()), grouped(review.coverage.total())) }</td>
            <td>{ stored }</td>
            <td>{ in_bytes(review.bytes) }</td>
            <td><button {onclick}>{ "Erase" }</button></td>
        </tr>
    }
}

fn tree_row(RememberedTree { name, kept_bytes }: &RememberedTree, commands: &Commands) -> Html {
    let (commands, erased) = (commands.clone(), name.clone());
    let onclick = move |_| trees::forget(Some(erased.clone()), &commands);
    html! {
        <tr>
            <td>{ name.clone() }</td>
            <td>{ if kept_bytes.is_some() { "its code" } else { "the way to its folder" } }</td>
            <td>{ kept_bytes.map(in_bytes) }</td>
            <td><button aria-label={format!("Erase {name}")} {onclick}>{ "Erase" }</button></td>
        </tr>
    }
}

fn erase(audit: Option<VersionId>, what: &str, commands: &Commands) -> Callback<MouseEvent> {
    let (commands, question) = (
        commands.clone(),
        format!("Erase {what}? This cannot be undone."),
    );
    Callback::from(move |_| {
        if browser::confirm(&question) {
            commands.emit(Request::Erase(audit));
            if audit.is_none() {
                commands.emit(Action::Prefer(Preferences::default()));
                preferences::store_last_view(None);
                trees::forget(None, &commands);
            }
        }
    })
}
