//! Beside the source: the file's outline, a function's callers as a tree, or a name's definitions.

use yew::prelude::*;

use super::lists::{Callers, Definitions, Here, Outline};
use crate::protocol::{FunctionAt, Location};
use crate::ui::browser;
use crate::ui::commands::use_answer;

#[derive(Clone, PartialEq)]
pub enum Inquiry {
    Outline,
    /// A function's name, and the file in which it was met.
    Callers(String, String),
    Definitions(String, Location),
}

#[derive(PartialEq, Properties)]
pub struct NavigatorProps {
    pub inquiry: Inquiry,
    pub on_inquiry: Callback<Inquiry>,
    pub at: Location,
}

#[component]
pub fn Navigator(
    NavigatorProps {
        inquiry,
        on_inquiry,
        at,
    }: &NavigatorProps,
) -> Html {
    let enclosing = use_answer(Some(FunctionAt { at: at.clone() }));
    let function = enclosing.and_then(|answer| answer.as_ref().clone().ok()?);
    let title = match inquiry {
        Inquiry::Outline => None,
        Inquiry::Callers(name, _) => Some(format!("Callers of {name}")),
        Inquiry::Definitions(name, _) => Some(format!("Definitions of {name}")),
    };
    // The outline points at the enclosing function, and other lists at the very line.
    let here = match (inquiry, &function) {
        (Inquiry::Outline, Some(name)) => Here::Function(name.clone()),
        _ => Here::Line(at.path.clone(), at.line),
    };
    let key = title.clone().unwrap_or_default();
    let list = match inquiry.clone() {
        Inquiry::Outline => html! { <Outline {key} path={at.path.clone()} {here} /> },
        Inquiry::Callers(name, in_file) => html! { <Callers {key} {name} {in_file} {here} /> },
        Inquiry::Definitions(_, at) => html! { <Definitions {key} {at} {here} /> },
    };
    let callers = function
        .as_ref()
        .map(|name| Inquiry::Callers(name.clone(), at.path.clone()));
    let show_outline = on_inquiry.reform(|_| Inquiry::Outline);
    let show_callers = on_inquiry.filter_reform(move |_| callers.clone());
    html! {
        <nav class="navigator" aria-label="Around this line" onkeydown={browser::arrow_through_buttons}>
            <div class="switch">
                <button aria-pressed={(*inquiry == Inquiry::Outline).to_string()} onclick={show_outline}>
                    { "Outline" }
                </button>
                <button
                    id="show-callers" aria-pressed={matches!(inquiry, Inquiry::Callers(..)).to_string()}
                    disabled={function.is_none()}
                    title={function.as_ref().map(|name| format!("Who calls {name}? (c)"))}
                    onclick={move |event| _ = show_callers.emit(event)}
                >{ "Callers" }</button>
            </div>
            <div class="entries">
                if let Some(title) = &title { <h2>{ title.clone() }</h2> }
                <>{ list }</>
            </div>
        </nav>
    }
}
