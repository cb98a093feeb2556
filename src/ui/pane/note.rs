//! The selected row's note, which is saved as it is typed.

use gloo::timers::callback::Timeout;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::model::RowId;
use crate::protocol::Edit;
use crate::ui::action::use_commands;
use crate::ui::browser;

/// A pause this long saves the note, and so makes one step of undo.
const PAUSE_MILLISECONDS: u32 = 500;

#[derive(PartialEq, Properties)]
pub struct NoteProps {
    pub owner: (String, RowId),
    pub text: String,
}

#[component]
pub fn Note(NoteProps { owner, text }: &NoteProps) -> Html {
    let commands = use_commands();
    // What is being typed, and for which row: the engine's echo of it lags behind.
    let draft = use_state(|| None::<((String, RowId), String)>);
    let unsent = use_mut_ref(|| None::<(Edit, Timeout)>);
    let oninput = {
        let (commands, owner, draft, unsent) = (
            commands.clone(),
            owner.clone(),
            draft.clone(),
            unsent.clone(),
        );
        move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlTextAreaElement>().value();
            let edit = Edit::Note {
                key: owner.0.clone(),
                row: owner.1,
                text: text.clone(),
            };
            let save = commands.with(edit.clone());
            unsent.replace(Some((
                edit,
                Timeout::new(PAUSE_MILLISECONDS, move || save.emit(())),
            )));
            draft.set(Some((owner.clone(), text)));
        }
    };
    let onblur = {
        let draft = draft.clone();
        move |_| {
            if let Some((edit, _)) = unsent.take() {
                commands.emit(edit);
            }
            draft.set(None);
        }
    };
    let onkeydown = |event: KeyboardEvent| {
        if !event.is_composing()
            && (event.key() == "Escape" || (event.key() == "Enter" && !event.shift_key()))
        {
            event.prevent_default();
            browser::focus(browser::RESULTS);
        }
    };
    let value = draft
        .as_ref()
        .filter(|(typed_for, _)| typed_for == owner)
        .map_or(text, |(_, typed)| typed)
        .clone();
    let rows = value.split('\n').count().min(6).to_string();
    html! { <textarea id={browser::NOTE} aria-label="Note" placeholder="Note (n)" {rows} {value} {oninput} {onblur} {onkeydown} /> }
}
