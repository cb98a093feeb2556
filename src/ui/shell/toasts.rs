//! News and problems. They float over a corner, so that no row moves.

use yew::prelude::*;

use crate::page::{Action, Saving, State};
use crate::protocol::{JobInfo, ListingKey, Notice, Request, Stall};
use crate::site;
use crate::ui::browser;
use crate::ui::commands::Commands;
use crate::ui::widgets::{Icon, icon_button};
use crate::wording::in_bytes;

fn offer_to_keep() -> String {
    let offer = "Marks save themselves, without the code. \
        Keep this listing's code in this browser too, so that it reopens by itself?";
    if browser::is_local_file() {
        return format!("{offer} {} could then read it.", browser::storage_readers());
    }
    offer.to_owned()
}

fn decline_keeping(key: ListingKey, commands: &Commands) -> Callback<MouseEvent> {
    commands.on(move || {
        browser::focus(browser::RESULTS);
        Action::DeclineKeeping(key.clone())
    })
}

/// A job that waits for the user's word.
fn stalled(job: &JobInfo, commands: &Commands) -> Option<Html> {
    let (text, label, is_problem) = match job.stall.as_ref()? {
        Stall::Costly(bytes) => {
            let mut text = format!("{} needs a download of {}", job.title, in_bytes(*bytes));
            if job.downloaded > 0 {
                text += &format!(" next, after {} so far", in_bytes(job.downloaded));
            }
            text += if job.is_search {
                ". A path: term may need less."
            } else {
                "."
            };
            (text, "Download", false)
        }
        Stall::Failed(problem) => (format!("{} failed. {problem}", job.title), "Retry", true),
    };
    Some(html! {
        <div key={job.id.0} class={classes!("toast", is_problem.then_some("problem"))} role="alert">
            <p>{ text }</p>
            <button onclick={commands.with_focus_back(Request::Proceed(job.id))}>{ label }</button>
            <button onclick={commands.with_focus_back(Request::Cancel(job.id))}>{ "Cancel" }</button>
        </div>
    })
}

pub fn toasts(state: &State, commands: &Commands) -> Html {
    let notice = |(id, notice): &(u32, Notice)| {
        let id = *id;
        let is_problem = matches!(notice, Notice::Problem(_));
        let class = classes!("toast", is_problem.then_some("problem"));
        html! {
            <div key={id} {class} role={is_problem.then_some("alert")}>
                <p>{ notice.text().to_owned() }</p>
                if let Notice::Choice { label, edit, .. } = notice {
                    <button onclick={commands.with_focus_back(edit.clone())}>{ label.clone() }</button>
                }
                { icon_button(Icon::Close, "Dismiss", commands.on(move || Action::Dismiss(id))) }
            </div>
        }
    };
    let shown = state.shown();
    let problem = state.workspace.storage_problem.as_ref();
    let to_keep = shown.iter().find(|listing| {
        problem.is_none()
            && listing.is_newly_marked
            && !listing.is_kept
            && !state.comes_back(listing)
            && !state.declined.contains(&listing.key)
    });
    html! {
        <div class="toasts" aria-live="polite">
            <>{ for state.notices.iter().map(notice) }</>
            <>{ for state.workspace.jobs.iter().filter_map(|job| stalled(job, commands)) }</>
            if state.is_stuck() {
                <div class="toast">
                    <p>
                        { "The engine is in a long step that it cannot leave. " }
                        { "Stopping restarts it with what is open, but without undo." }
                    </p>
                    <button onclick={commands.on(|| Action::StopEngine)}>{ "Stop" }</button>
                </div>
            }
            if let Some(problem) = problem {
                <div class="toast problem" role="alert">
                    <p>{ problem.clone() }</p>
                    <button onclick={commands.with(Saving::Review)}>{ "Download the review file" }</button>
                </div>
            }
            if let Some(key) = to_keep.map(|listing| listing.key.clone()) {
                <div class="toast">
                    <p>{ offer_to_keep() }</p>
                    <button onclick={commands.with_focus_back(Request::Keep { key: key.clone(), keep: true })}>
                        { "Keep" }
                    </button>
                    <button onclick={decline_keeping(key, commands)}>{ "No" }</button>
                </div>
            }
            if state.has_update {
                <div class="toast">
                    <p>
                        { "A new version is ready. " }
                        { "Marks and kept listings outlast a reload; other files need opening again." }
                    </p>
                    <button onclick={|_| site::apply_update()}>{ "Reload" }</button>
                    { icon_button(Icon::Close, "Later", commands.on(|| Action::UpdateReady(false))) }
                </div>
            }
        </div>
    }
}
