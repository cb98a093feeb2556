//! One line's note, which is saved with every key.

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::ui::{browser, keyboard};

#[derive(PartialEq, Properties)]
pub struct NoteBoxProps {
    pub id: &'static str,
    pub label: &'static str,
    /// Tells one line from another.
    pub subject: String,
    pub text: String,
    /// What takes the focus when the note is ended.
    pub returns_to: &'static str,
    /// Is given the text, and the note as it was before the first key.
    pub on_type: Callback<(String, String)>,
}

/// What is being typed: the engine's echo of it lags behind.
#[derive(Clone)]
struct Draft {
    subject: String,
    seen: String,
    typed: String,
}

#[component]
pub fn NoteBox(props: &NoteBoxProps) -> Html {
    let NoteBoxProps {
        id,
        label,
        returns_to,
        ..
    } = *props;
    let draft = use_state(|| None::<Draft>);
    let own_draft = draft
        .as_ref()
        .filter(|draft| draft.subject == props.subject);
    let oninput = {
        let seen = own_draft.map_or(&props.text, |draft| &draft.seen).clone();
        let (subject, on_type, draft) =
            (props.subject.clone(), props.on_type.clone(), draft.setter());
        move |event: InputEvent| {
            let typed = event.target_unchecked_into::<HtmlTextAreaElement>().value();
            on_type.emit((typed.clone(), seen.clone()));
            draft.set(Some(Draft {
                subject: subject.clone(),
                seen: seen.clone(),
                typed,
            }));
        }
    };
    let onblur = {
        let draft = draft.setter();
        move |_| draft.set(None)
    };
    let onkeydown = move |event: KeyboardEvent| {
        if keyboard::ends_note(&event) {
            event.prevent_default();
            browser::focus(returns_to);
        }
    };
    let value = own_draft.map_or(&props.text, |draft| &draft.typed).clone();
    let rows = value.split('\n').count().min(6).to_string();
    html! {
        <textarea
            {id} class="note-box" aria-label={label} placeholder="Note (n)"
            {rows} {value} {oninput} {onblur} {onkeydown}
        />
    }
}
