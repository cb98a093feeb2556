//! The selected row's note, which is saved with every key.

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::model::RowId;
use crate::protocol::{Edit, ListingKey};
use crate::ui::commands::use_commands;
use crate::ui::{browser, keyboard};

#[derive(PartialEq, Properties)]
pub struct NoteProps {
    pub owner: (ListingKey, RowId),
    pub text: String,
}

/// What is being typed: the engine's echo of it lags behind.
#[derive(Clone)]
struct Draft {
    owner: (ListingKey, RowId),
    /// The note as it was before the first key.
    seen: String,
    typed: String,
}

#[component]
pub fn Note(NoteProps { owner, text }: &NoteProps) -> Html {
    let commands = use_commands();
    let draft = use_state(|| None::<Draft>);
    let own_draft = draft.as_ref().filter(|draft| draft.owner == *owner);
    let oninput = {
        let seen = own_draft.map_or(text, |draft| &draft.seen).clone();
        let (owner, draft) = (owner.clone(), draft.setter());
        move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlTextAreaElement>().value();
            commands.emit(Edit::Note {
                key: owner.0.clone(),
                row: owner.1,
                text: text.clone(),
                seen: seen.clone(),
            });
            draft.set(Some(Draft {
                owner: owner.clone(),
                seen: seen.clone(),
                typed: text,
            }));
        }
    };
    let onblur = {
        let draft = draft.setter();
        move |_| draft.set(None)
    };
    let onkeydown = |event: KeyboardEvent| {
        if keyboard::ends_note(&event) {
            event.prevent_default();
            browser::focus(browser::RESULTS);
        }
    };
    let value = own_draft.map_or(text, |draft| &draft.typed).clone();
    let rows = value.split('\n').count().min(6).to_string();
    html! {
        <textarea
            id={browser::NOTE} class="note-box" aria-label="Note" placeholder="Note (n)"
            {rows} {value} {oninput} {onblur} {onkeydown}
        />
    }
}
