//! Says what is shown: the listing's title, its format and symbol, and all that it could not account for.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::import::Format;
use crate::model::Basis;
use crate::page::{Action, Dialog, State};
use crate::protocol::{JobInfo, ListingInfo, Request};
use crate::ui::commands::Commands;
use crate::ui::intake;
use crate::ui::widgets::select;
use crate::ui::{browser, keyboard};
use crate::view_state::Change;
use crate::wording::counted;

pub fn heading(state: &State, commands: &Commands) -> Html {
    let shown = state.shown();
    let earlier = state
        .view
        .lens
        .against
        .as_ref()
        .and_then(|key| state.workspace.listing(key));
    let title = match (&shown[..], earlier) {
        ([], _) => html! { <span class="extent">{ "refsift" }</span> },
        ([later], Some(earlier)) => {
            let (from, to) = match (searched_tree(earlier), searched_tree(later)) {
                (Some(from), Some(to)) if from != to && earlier.caption() == later.caption() => {
                    (from.to_owned(), to.to_owned())
                }
                _ => (earlier.key.label(), later.key.label()),
            };
            title(
                later.caption(),
                &format!("what changed from {from} to {to}"),
            )
        }
        ([only], None) => match searched_tree(only) {
            Some(tree) => title(only.caption(), &format!("{} in {tree}", only.extent)),
            None => title(only.caption(), &only.extent),
        },
        (several, _) => {
            let names: Vec<_> = several.iter().map(|listing| listing.caption()).collect();
            title(names.join(", "), &counted(several.len(), "listing"))
        }
    };
    let notices = shown.iter().flat_map(|listing| &listing.notices);
    html! {
        <>
            <div class="heading">
                <h1>{ title }</h1>
                { for shown.iter().map(|listing| doubts(listing, commands)) }
                <span class="spring" />
                { work(state, commands) }
                if let (Some(earlier), [later]) = (earlier, &shown[..]) {
                    <button
                        onclick={commands.with(Change::Swap)}
                        title={format!("Take {} as the earlier, and {} as the later", later.key, earlier.key)}
                    >{ "Swap" }</button>
                    <button onclick={commands.with(Change::Against(None))}>{ "Stop comparing" }</button>
                } else if let ([only], []) = (&shown[..], &state.workspace.jobs[..]) {
                    { settings(only, state, commands) }
                }
            </div>
            <div class="offers">{ for shown.iter().filter_map(|it| outdated(it, state, commands)) }</div>
            <div class="notices">
                { for notices.map(|notice| html! { <p>{ notice.clone() }</p> }) }
                if let ([only], None) = (&shown[..], earlier) { { candidates(only, commands) } }
            </div>
        </>
    }
}

/// Where the source stands alone, the page's heading is only read out, and long work floats over the text.
pub fn over_source(state: &State, commands: &Commands) -> Html {
    let tree = state.workspace.tree.as_ref().map(|tree| tree.name.clone());
    html! { <div class="over-source"><h1 class="unseen">{ tree }</h1>{ work(state, commands) }</div> }
}

fn work(state: &State, commands: &Commands) -> Html {
    let jobs = state
        .workspace
        .jobs
        .iter()
        .take(2)
        .map(|running| job(running, commands));
    state
        .listed_files
        .map(folder_listing)
        .into_iter()
        .chain(jobs)
        .collect()
}

fn searched_tree(listing: &ListingInfo) -> Option<&str> {
    let tree = listing
        .tree
        .as_ref()
        .filter(|_| listing.basis == Basis::Search)?;
    Some(&tree.name)
}

/// Keeps a search's rows from passing for those of the open tree.
fn outdated(listing: &ListingInfo, state: &State, commands: &Commands) -> Option<Html> {
    let found_in = searched_tree(listing).filter(|_| !listing.has_source)?;
    let open = state.workspace.tree.as_ref().map(|tree| &tree.name);
    let sentence = match open {
        None if listing.searched_in.is_none() => return None,
        None => format!("This result is from {found_in}, which is no longer open."),
        Some(open) if open == found_in => {
            format!("This result is from before {open} was opened, and the code may have changed.")
        }
        Some(open) => format!("This result is from {found_in}, not from {open}."),
    };
    let is_searching = state.workspace.jobs.iter().any(|job| job.is_search);
    let query = listing.key.query().filter(|_| !is_searching);
    Some(html! {
        <div class="banner outdated">
            <p>{ sentence }</p>
            if let Some((open, query)) = open.zip(query.map(str::to_owned)) {
                <button onclick={commands.on(move || Action::SearchOpenTree(query.clone()))}>
                    { format!("Search {open}") }
                </button>
            }
        </div>
    })
}

/// The symbols that fit the rows, of which a click picks one.
fn candidates(listing: &ListingInfo, commands: &Commands) -> Html {
    let own = listing.own_symbol.iter().map(|name| (name, None));
    let others = (listing.alternatives.iter()).map(|name| (name, Some(name.clone())));
    let button = |(name, typed): (&String, Option<String>)| {
        let is_chosen = typed == listing.chosen_symbol;
        html! {
            <button class="chip" aria-pressed={is_chosen.to_string()} onclick={commands.with(Change::Symbol(typed))}>
                { name.clone() }
            </button>
        }
    };
    html! {
        if !listing.alternatives.is_empty() && !listing.has_source {
            <div class="candidates" role="group" aria-label="Symbols that fit">
                <span class="hint">{ "Symbols that fit" }</span>{ for own.chain(others).map(button) }
            </div>
        }
    }
}

fn title(name: String, extent: &str) -> Html {
    html! { <>{ name }<span class="extent">{ format!(" · {extent}") }</span></> }
}

fn doubts(listing: &ListingInfo, commands: &Commands) -> Html {
    let doubts = [
        (
            listing.skipped,
            "line",
            "not understood",
            Dialog::SkippedLines(listing.key.clone()),
        ),
        (
            listing.gone,
            "marked line",
            "gone",
            Dialog::GoneMarks(listing.key.clone()),
        ),
    ];
    let button = |(count, noun, state, dialog): (u32, &str, &str, Dialog)| {
        let label = format!("{} {state}", counted(count, noun));
        html! { if count > 0 { <button class="doubt" onclick={commands.with(dialog)}>{ label }</button> } }
    };
    doubts.into_iter().map(button).collect()
}

fn job(job: &JobInfo, commands: &Commands) -> Html {
    html! {
        <span class="job">
            <span>{ job.title.clone() }</span>
            <progress max="100" value={job.percent.to_string()} aria-label={job.title.clone()} />
            <button onclick={commands.with(Request::Cancel(job.id))}>{ "Cancel" }</button>
        </span>
    }
}

fn folder_listing(files: u32) -> Html {
    html! {
        <span class="job">
            <span>{ format!("Listing the folder: {}", counted(files, "file")) }</span>
            <progress aria-label="Listing the folder" />
            <button onclick={|_| intake::cancel_listing()}>{ "Cancel" }</button>
        </span>
    }
}

fn settings(listing: &ListingInfo, state: &State, commands: &Commands) -> Html {
    let key = listing.key.clone();
    let reread = commands.act.reform(move |word: String| {
        Request::Reread {
            key: key.clone(),
            format: Format::from_word(&word),
        }
        .into()
    });
    let formats = Format::ALL
        .iter()
        .map(|format| (format.word(), format.title()));
    let attach_title = match &state.workspace.tree {
        Some(tree) => format!(
            "Find these lines in {}, for context, scopes and better labels",
            tree.name
        ),
        None => "Pick the folder that these lines come from, for context, scopes and better labels"
            .to_owned(),
    };
    html! {
        <span class="settings">
            if listing.basis != Basis::Search && !listing.has_source { { symbol(listing, commands) } }
            if let Some(format) = listing.format {
                <span title={format!("Read as: {}", listing.format_name)}>
                    { select("Format", formats.collect(), format.word(), reread) }
                </span>
            } else if listing.basis != Basis::Search {
                <span class="hint">{ listing.format_name.clone() }</span>
            }
            if !listing.has_source && listing.coverage.total() > 0 {
                <button title={attach_title} onclick={commands.on(|| Action::Attach)}>{ "Attach tree" }</button>
            }
        </span>
    }
}

fn symbol(listing: &ListingInfo, commands: &Commands) -> Html {
    let onchange = commands.act.reform(|event: Event| {
        let typed = event.target_unchecked_into::<HtmlInputElement>().value();
        Change::Symbol(Some(typed.trim().to_owned()).filter(|typed| !typed.is_empty())).into()
    });
    let onkeydown = |event: KeyboardEvent| {
        if keyboard::is_key(&event, "Enter") || keyboard::is_key(&event, "Escape") {
            browser::focus(browser::RESULTS);
        }
    };
    let placeholder = match (&listing.symbol, listing.basis) {
        (None, Basis::EveryName) => "every name".to_owned(),
        (None, _) => "unknown".to_owned(),
        (Some(symbol), Basis::Inferred) => format!("{symbol} (inferred)"),
        (Some(symbol), _) => symbol.clone(),
    };
    // The input is keyed by its value, and otherwise left alone, so that drawing spares what is typed.
    let chosen = listing.chosen_symbol.clone().unwrap_or_default();
    html! {
        <label class="choice" title="What the listing is about: names, a \"phrase\" or a /regex/">
            <span>{ "Symbol" }</span>
            <>
                <input
                    key={format!("{} {chosen}", listing.key)} type="text" spellcheck="false" autocomplete="off"
                    ~defaultValue={chosen} {placeholder} {onchange} {onkeydown}
                />
            </>
        </label>
    }
}
