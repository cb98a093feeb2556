//! The selected row's note, which is saved with every key.

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::model::RowId;
use crate::protocol::Edit;
use crate::ui::action::use_commands;
use crate::ui::browser;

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
    let oninput = {
        let (owner, draft) = (owner.clone(), draft.setter());
        move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlTextAreaElement>().value();
            commands.emit(Edit::Note {
                key: owner.0.clone(),
                row: owner.1,
                text: text.clone(),
            });
            draft.set(Some((owner.clone(), text)));
        }
    };
    let onblur = {
        let draft = draft.setter();
        move |_| draft.set(None)
    };
    let onkeydown = |event: KeyboardEvent| {
        if browser::submits(&event) || event.key() == "Escape" {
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
    html! { <textarea id={browser::NOTE} class="note-box" aria-label="Note" placeholder="Note (n)" {rows} {value} {oninput} {onblur} {onkeydown} /> }
}
