//! The dialogs.

use web_sys::{HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::accounts::{LinesSkipped, MarksGone, tree_account};
use super::help::help;
use super::review_section::AuthorForm;
use super::storage::storage;
use crate::export::{Contents, LinkTemplate};
use crate::page::{Action, Dialog, Intake, Pasting, Preferences, State};
use crate::protocol::{Edit, FilesLike, Location, Notice};
use crate::ui::commands::{Commands, use_commands, use_list};
use crate::ui::widgets::{Modal, more_button, path};
use crate::ui::{browser, clipboard, keyboard};
use crate::view_state::Change;

pub fn dialog(state: &State, commands: &Commands) -> Html {
    let Some(dialog) = &state.dialog else {
        return Html::default();
    };
    let preferences = state.preferences.clone();
    let (title, content) = match dialog {
        Dialog::Help => ("Keys and fields", help()),
        Dialog::Paste => (
            "Paste a listing",
            html! { <Paste pasting={state.pasting.clone()} /> },
        ),
        Dialog::Note => ("Add a note", html! { <SharedNote /> }),
        Dialog::Author => (
            "Your name on marks",
            html! { <AuthorForm {preferences} in_dialog=true /> },
        ),
        Dialog::FindFile => ("Find a file", html! { <FindFile /> }),
        Dialog::Storage => ("Stored in this browser", storage(state, commands)),
        Dialog::LinkTemplate => (
            "Link lines to an editor or a code host",
            html! { <Template {preferences} /> },
        ),
        Dialog::Link(link, contents) => ("Share as a link", share(link, contents, commands)),
        Dialog::SkippedLines(key) => (
            "Lines that were not understood",
            html! { <LinesSkipped of={key.clone()} /> },
        ),
        Dialog::GoneMarks(key) => (
            "Marks whose line was deleted",
            html! { <MarksGone of={key.clone()} /> },
        ),
        Dialog::SkippedFiles => (
            "What the tree leaves out",
            tree_account(state.workspace.tree.as_ref()),
        ),
    };
    let wide = matches!(
        dialog,
        Dialog::Help | Dialog::SkippedLines(_) | Dialog::GoneMarks(_) | Dialog::SkippedFiles
    );
    html! { <Modal key={title} {title} {wide}>{ content }</Modal> }
}

#[derive(PartialEq, Properties)]
struct PasteProps {
    pasting: Pasting,
}

#[component]
fn Paste(PasteProps { pasting }: &PasteProps) -> Html {
    let (commands, node) = (use_commands(), use_node_ref());
    let text = node.clone();
    use_effect_with((pasting.clone(), node.clone()), |(pasting, node)| {
        let field = node.cast::<HtmlTextAreaElement>();
        if let (Pasting::Refused(_, Some(text)), Some(field)) = (pasting, field) {
            field.set_value(text);
        }
    });
    // Into an empty field a paste opens at once. Into any other it is an edit.
    let onpaste = |event: Event| {
        let field: HtmlTextAreaElement = event.target_unchecked_into();
        if field.text_length() > 0 {
            event.stop_propagation();
        }
    };
    // A second click must not open it twice.
    let is_ready = !pasting.is_submitted();
    let open = move |_| {
        if let Some(text) = text.cast::<HtmlTextAreaElement>().filter(|_| is_ready) {
            commands.emit(Intake::Paste(text.value()));
        }
    };
    html! {
        <>
            <textarea
                ref={node} aria-label="Listing" rows="10" spellcheck="false" {onpaste}
                placeholder="The output of OpenGrok, grep, ripgrep, cscope or an editor's search"
            />
            if let Pasting::Refused(problem, _) = pasting { <p class="fault" role="alert">{ problem.clone() }</p> }
            <div class="buttons"><button class="primary" onclick={open}>{ "Open listing" }</button></div>
        </>
    }
}

/// However the dialog closes, what was typed is kept, as it is in a row's own note box.
#[component]
fn SharedNote() -> Html {
    let commands = use_commands();
    let typed = use_mut_ref(String::new);
    let oninput = {
        let typed = typed.clone();
        move |event: InputEvent| {
            typed.replace(event.target_unchecked_into::<HtmlTextAreaElement>().value());
        }
    };
    let save = move || {
        let text = typed.take();
        if !text.trim().is_empty() {
            commands.emit(Edit::NoteSelected(text));
        }
    };
    let save_on_closing = save.clone();
    use_effect_with((), move |()| save_on_closing);
    let onkeydown = move |event: KeyboardEvent| {
        if keyboard::ends_note(&event) {
            event.prevent_default();
            save();
            browser::close_dialog();
        }
    };
    html! {
        <>
            <textarea class="note-box" aria-label="Note for every selected line" rows="3" {oninput} {onkeydown} />
            <p class="hint">{ "Enter adds it to each selected line, beside any note that the line has." }</p>
        </>
    }
}

/// `dev.c:120`, or `dev.c:120:7` as a compiler prints it.
fn name_and_line(typed: &str) -> (String, u32) {
    let mut parts = typed.trim().split(':');
    match (parts.next(), parts.next().map(str::parse)) {
        (Some(name), Some(Ok(line @ 1..))) => (name.to_owned(), line),
        _ => (typed.trim().trim_end_matches(':').to_owned(), 1),
    }
}

#[component]
fn FindFile() -> Html {
    let (commands, typed) = (use_commands(), use_state(String::new));
    let (text, line) = name_and_line(&typed);
    let (list, more) = use_list(
        Box::new(move |limit| FilesLike {
            typed: text.clone(),
            limit,
        }),
        30,
    );
    let bridge = commands.bridge.clone();
    let open = Callback::from(move |location| {
        browser::close_dialog();
        commands.emit(Change::Source(location));
        browser::focus_once_drawn(browser::SOURCE);
    });
    let onkeydown = {
        let open = open.clone();
        move |event: KeyboardEvent| {
            if !keyboard::is_key(&event, "Enter") {
                return;
            }
            event.prevent_default();
            // The list may still be that of an earlier text, so Enter asks for itself.
            let input: HtmlInputElement = event.target_unchecked_into();
            let ((typed, line), bridge, open) =
                (name_and_line(&input.value()), bridge.clone(), open.clone());
            wasm_bindgen_futures::spawn_local(async move {
                let found = bridge.ask(FilesLike { typed, limit: 1 }).await;
                let best = found
                    .ok()
                    .and_then(|found| found.entries.into_iter().next());
                if let Some(path) = best.filter(|_| input.is_connected()) {
                    open.emit(Some(Location::of_line(&path, line)));
                }
            });
        }
    };
    let entry = |entry: &String| {
        let location = Some(Location::of_line(entry, line));
        let onclick = open.reform(move |_| location.clone());
        html! { <li><button class="pick" {onclick}>{ path(entry) }</button></li> }
    };
    let setter = typed.setter();
    let oninput = move |event: InputEvent| {
        setter.set(event.target_unchecked_into::<HtmlInputElement>().value())
    };
    html! {
        <div class="finder" onkeydown={browser::arrow_through_buttons}>
            <input
                type="search" aria-label="File name" placeholder="Any parts of the path, and :line if you like"
                spellcheck="false" autocomplete="off" {oninput} {onkeydown}
            />
            { match list.as_deref() {
                Some(Ok(list)) if list.total == 0 => html! { <p class="hint">{ "No file matches." }</p> },
                Some(Ok(list)) => html! {
                    <div class="entries">
                        <ul>{ for list.entries.iter().map(entry) }</ul>
                        { more_button(list.more(), more) }
                    </div>
                },
                Some(Err(problem)) => html! { <p class="hint">{ problem.clone() }</p> },
                None => Html::default(),
            } }
        </div>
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
            <input
                type="text" aria-label="Link template" aria-invalid={fault.is_some().to_string()}
                spellcheck="false" value={(*typed).clone()} {oninput}
            />
            if let Some(fault) = &fault { <p class="fault" role="alert">{ fault.to_string() }</p> }
            <p class="hint">{ "The selected line then has a link, which e follows. For example:" }</p>
            <p>
                <code>{ "vscode://file/home/me/linux/{path}:{line}:{column}" }</code><br />
                <code>{ "https://git.example.org/linux/blob/main/{path}#L{line}" }</code>
            </p>
            <div class="buttons"><button class="primary" disabled={fault.is_some()}>{ "Save" }</button></div>
        </form>
    }
}

fn share(link: &str, contents: &Contents, commands: &Commands) -> Html {
    let (commands, text) = (commands.clone(), link.to_owned());
    let copy = move |_| {
        let (commands, text) = (commands.clone(), text.clone());
        wasm_bindgen_futures::spawn_local(async move {
            let outcome = clipboard::copy(async { Ok(text) }).await;
            browser::close_dialog();
            commands.emit(outcome.map_or_else(Notice::Problem, |_| {
                Notice::Done("Copied the link.".to_owned())
            }));
        });
    };
    html! {
        <>
            <p>
                { format!("This link contains the whole listing: {contents}. ") }
                { "Whoever gets it can read them, and so can the mail or chat service that carries it." }
            </p>
            if browser::is_local_file() {
                <p class="remark">
                    { "It starts with this file's path on your disk, so a click opens it only on this machine. " }
                    { "Others can paste it into their own refsift." }
                </p>
            }
            <input type="text" aria-label="Link" readonly=true value={link.to_owned()} />
            <div class="buttons"><button class="primary" onclick={copy}>{ "Copy the link" }</button></div>
        </>
    }
}
