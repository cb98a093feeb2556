//! The dialogs.

use web_sys::{HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::help::help;
use crate::export::LinkTemplate;
use crate::protocol::{Edit, ListEntry, ListOf, Notice, Request, StoredReview, grouped, in_bytes};
use crate::ui::action::{Action, Commands, Dialog, Intake, use_commands, use_list};
use crate::ui::preferences::Preferences;
use crate::ui::state::State;
use crate::ui::widgets::{Modal, more_button, path};
use crate::ui::{browser, saving};
use crate::view_state::Change;

pub fn dialog(state: &State, commands: &Commands) -> Html {
    let Some(dialog) = &state.dialog else {
        return Html::default();
    };
    let (title, content) = match dialog {
        Dialog::Help => ("Keys and fields", help()),
        Dialog::Paste => ("Paste a listing", html! { <Paste /> }),
        Dialog::Note => ("Note for every selected line", html! { <SharedNote /> }),
        Dialog::FindFile => ("Find a file", html! { <FindFile /> }),
        Dialog::Storage => (
            "Stored in this browser",
            storage(&state.workspace.stored, commands),
        ),
        Dialog::LinkTemplate => (
            "Link lines to an editor or a code host",
            html! { <Template preferences={state.preferences.clone()} /> },
        ),
        Dialog::Link(link) => ("Share as a link", share(link, commands)),
        Dialog::List { title, of } => (title.as_str(), html! { <Account of={of.clone()} /> }),
    };
    html! { <Modal key={title} title={title.to_owned()} wide={matches!(dialog, Dialog::Help | Dialog::List { .. })}>{ content }</Modal> }
}

#[component]
fn Paste() -> Html {
    let (commands, node) = (use_commands(), use_node_ref());
    let text = node.clone();
    let open = commands.on(move || {
        Intake::Paste(
            text.cast::<HtmlTextAreaElement>()
                .map(|text| text.value())
                .unwrap_or_default(),
        )
    });
    html! {
        <>
            <textarea ref={node} aria-label="Listing" rows="10" spellcheck="false" placeholder="The output of OpenGrok, grep, ripgrep, cscope or an editor's search" />
            <div class="buttons"><button class="primary" onclick={open}>{ "Open listing" }</button></div>
        </>
    }
}

#[component]
fn SharedNote() -> Html {
    let commands = use_commands();
    let onkeydown = move |event: KeyboardEvent| {
        if browser::submits(&event) {
            event.prevent_default();
            commands.emit(Edit::NoteSelected(
                event.target_unchecked_into::<HtmlTextAreaElement>().value(),
            ));
            browser::close_dialog();
        }
    };
    html! {
        <>
            <textarea class="note-box" aria-label="Note for every selected line" rows="3" {onkeydown} />
            <p class="hint">{ "Enter saves it, in place of the notes that they have." }</p>
        </>
    }
}

#[component]
fn FindFile() -> Html {
    let (commands, typed) = (use_commands(), use_state(String::new));
    let (list, more) = use_list(&ListOf::FilesLike((*typed).clone()), 30);
    let open = Callback::from(move |location| {
        browser::close_dialog();
        commands.emit(Change::Source(location));
        gloo::timers::callback::Timeout::new(0, || _ = browser::focus(browser::SOURCE)).forget();
    });
    let best = list
        .as_ref()
        .and_then(|list| list.as_ref().ok()?.entries.first()?.location.clone());
    let onkeydown = {
        let open = open.clone();
        move |event: KeyboardEvent| {
            if event.key() == "Enter" && best.is_some() {
                event.prevent_default();
                open.emit(best.clone());
            }
        }
    };
    let entry = |entry: &ListEntry| {
        let location = entry.location.clone();
        html! { <li><button class="pick" onclick={open.reform(move |_| location.clone())}>{ path(&entry.name) }</button></li> }
    };
    let setter = typed.setter();
    let oninput = move |event: InputEvent| {
        setter.set(event.target_unchecked_into::<HtmlInputElement>().value())
    };
    html! {
        <div class="finder" onkeydown={browser::arrow_through_buttons}>
            <input type="search" aria-label="File name" placeholder="Any parts of the path" spellcheck="false" autocomplete="off" {oninput} {onkeydown} />
            { match list {
                Some(Ok(list)) if list.total == 0 => html! { <p class="hint">{ "No file matches." }</p> },
                Some(Ok(list)) => html! { <div class="entries"><ul>{ for list.entries.iter().map(entry) }</ul>{ more_button(&list, more) }</div> },
                Some(Err(problem)) => html! { <p class="hint">{ problem }</p> },
                None => Html::default(),
            } }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct AccountProps {
    of: ListOf,
}

/// What was left out, and why.
#[component]
fn Account(AccountProps { of }: &AccountProps) -> Html {
    let (commands, (list, more)) = (use_commands(), use_list(of, 200));
    let Some(Ok(list)) = list else {
        return Html::default();
    };
    let entry = |entry: &ListEntry| html! { <><dt>{ entry.detail.clone() }</dt><dd><code>{ entry.name.clone() }</code></dd></> };
    let forget = |key: &String| {
        let (commands, key) = (commands.clone(), key.clone());
        move |_| {
            if browser::confirm(
                "Forget these marks? Any that belong to lines which a wider search lists will leave that search too.",
            ) {
                commands.emit(Edit::ForgetGone(key.clone()));
                browser::close_dialog();
            }
        }
    };
    html! {
        <>
            <div class="entries" tabindex="0" role="group" aria-label="List"><dl>{ for list.entries.iter().map(entry) }</dl>{ more_button(&list, more) }</div>
            if let ListOf::GoneMarks(key) = of {
                <div class="buttons">
                    <p class="hint">{ "Their lines were deleted, or this listing does not reach them. The marks are kept, and return if the lines do." }</p>
                    <button onclick={forget(key)}>{ "Forget them" }</button>
                </div>
            }
        </>
    }
}

fn storage(reviews: &[StoredReview], commands: &Commands) -> Html {
    let erase = |id: Option<String>, question: String| {
        let commands = commands.clone();
        move |_| {
            if browser::confirm(&question) {
                commands.emit(Request::Erase(id.clone()));
                if id.is_none() {
                    commands.emit(Action::Prefer(Preferences::default()));
                }
            }
        }
    };
    let review = |review: &StoredReview| {
        html! {
            <tr>
                <td><code>{ review.title.clone() }</code></td>
                <td>{ format!("{} / {}", grouped(review.progress.reviewed()), grouped(review.progress.total)) }</td>
                <td>{ if review.is_kept { "marks, notes and code" } else { "marks and notes" } }</td>
                <td>{ in_bytes(review.bytes) }</td>
                <td><button onclick={erase(Some(review.id.clone()), format!("Erase the marks and notes of {}? This cannot be undone.", review.title))}>{ "Erase" }</button></td>
            </tr>
        }
    };
    html! {
        <>
            <p>{ "Marks hold hashes of their lines; code is stored only for a listing that you keep. Other pages of this site's owner can read this storage, and the browser may clear it: the review file is the record." }</p>
            if reviews.is_empty() {
                <p class="hint">{ "No review is stored." }</p>
            } else {
                <table>
                    <thead><tr>{ for ["Listing", "Reviewed", "Stored", "Size", "Action"].map(|title| html! { <th>{ title }</th> }) }</tr></thead>
                    <tbody>{ for reviews.iter().map(review) }</tbody>
                </table>
            }
            <div class="buttons">
                <button onclick={erase(None, "Erase all marks, notes, kept listings and preferences? This cannot be undone.".to_owned())}>{ "Erase everything" }</button>
            </div>
        </>
    }
}

#[derive(PartialEq, Properties)]
struct TemplateProps {
    preferences: Preferences,
}

#[component]
fn Template(TemplateProps { preferences }: &TemplateProps) -> Html {
    let (commands, typed) = (
        use_commands(),
        use_state(|| preferences.link_template.clone()),
    );
    let fault = LinkTemplate::new(&typed)
        .err()
        .filter(|_| !typed.trim().is_empty());
    let onsubmit = {
        let (preferences, is_good) = (
            Preferences {
                link_template: typed.trim().to_owned(),
                ..preferences.clone()
            },
            fault.is_none(),
        );
        move |event: SubmitEvent| {
            event.prevent_default();
            if is_good {
                commands.emit(Action::Prefer(preferences.clone()));
                browser::close_dialog();
            }
        }
    };
    let setter = typed.setter();
    let oninput = move |event: InputEvent| {
        setter.set(event.target_unchecked_into::<HtmlInputElement>().value())
    };
    html! {
        <form {onsubmit}>
            <input type="text" aria-label="Link template" aria-invalid={fault.is_some().to_string()} spellcheck="false" value={(*typed).clone()} {oninput} />
            if let Some(fault) = &fault { <p class="fault" role="alert">{ fault.to_string() }</p> }
            <p class="hint">{ "The selected line then has a link, which e follows. For example:" }</p>
            <p><code>{ "vscode://file/home/me/linux/{path}:{line}:{column}" }</code><br /><code>{ "https://git.example.org/linux/blob/main/{path}#L{line}" }</code></p>
            <div class="buttons"><button class="primary" disabled={fault.is_some()}>{ "Save" }</button></div>
        </form>
    }
}

fn share(link: &str, commands: &Commands) -> Html {
    let (commands, text) = (commands.clone(), link.to_owned());
    let copy = move |_| {
        let (commands, text) = (commands.clone(), text.clone());
        wasm_bindgen_futures::spawn_local(async move {
            let outcome = saving::copy(&text).await;
            browser::close_dialog();
            commands.emit(outcome.map_or_else(Notice::Problem, |()| {
                Notice::Done("Copied the link.".to_owned())
            }));
        });
    };
    html! {
        <>
            <p>{ "This link contains the listing's code, marks and notes. Whoever gets it can read them, and so can the mail or chat service that carries it." }</p>
            <input type="text" aria-label="Link" readonly=true value={link.to_owned()} />
            <div class="buttons"><button class="primary" onclick={copy}>{ "Copy the link" }</button></div>
        </>
    }
}
