//! Beside the source: the file's outline, a function's callers or callees as a tree, or a name's definitions.

use std::rc::Rc;

use yew::prelude::*;

use super::lists::{Branch, Callees, Callers, Definitions, Here, Outline};
use super::lookups;
use crate::page::{Inquiry, Navigation, Shift};
use crate::protocol::{FunctionAt, Location};
use crate::query::Field;
use crate::ui::browser;
use crate::ui::commands::{use_answer, use_commands};

#[derive(PartialEq, Properties)]
pub struct NavigatorProps {
    pub navigation: Rc<Navigation>,
    /// The line that has the source's cursor.
    pub at: Location,
}

#[component]
pub fn Navigator(NavigatorProps { navigation, at }: &NavigatorProps) -> Html {
    let (commands, inquiry) = (use_commands(), &navigation.inquiry);
    let enclosing = use_answer(Some(FunctionAt { at: at.clone() }));
    let function = enclosing.and_then(|answer| answer.as_ref().clone().ok()?);
    let title = match inquiry {
        Inquiry::Outline => None,
        Inquiry::Callers(name, _) => Some(format!("Callers of {name}")),
        Inquiry::Callees(name, _) => Some(format!("Callees of {name}")),
        Inquiry::Definitions(name, _) => Some(format!("Definitions of {name}")),
    };
    // The outline points at the enclosing function, and other lists at the very line.
    let here = match (inquiry, &function) {
        (Inquiry::Outline, Some(name)) => Here::Function(name.clone()),
        _ => Here::Line(at.path.clone(), at.line),
    };
    let key = title.clone().unwrap_or_default();
    let branch = Branch {
        name: String::new(),
        navigation: navigation.clone(),
        here: here.clone(),
    };
    let list = match inquiry.clone() {
        Inquiry::Outline => html! { <Outline {key} path={at.path.clone()} {here} /> },
        Inquiry::Callers(name, in_file) => html! { <Callers {key} {name} {in_file} {branch} /> },
        Inquiry::Callees(_, at) => html! { <Callees {key} {at} {branch} /> },
        Inquiry::Definitions(_, at) => html! { <Definitions {key} {at} {here} /> },
    };
    let show_outline = commands.with(Shift::Inquire(Inquiry::Outline));
    // `function` may still be that of the line before, so a click asks for itself.
    let inquire = |inquiry: fn(String, Location) -> Inquiry| {
        let (commands, at) = (commands.clone(), at.clone());
        move |_| {
            let (commands, at) = (commands.clone(), at.clone());
            wasm_bindgen_futures::spawn_local(async move {
                if let Ok(Some(name)) = commands.bridge.ask(FunctionAt { at: at.clone() }).await {
                    commands.emit(Shift::Inquire(inquiry(name, at)));
                }
            });
        }
    };
    let as_listing = match inquiry.clone() {
        Inquiry::Callers(name, _) => {
            let commands = commands.clone();
            let onclick = move |_| lookups::search(&commands, Field::Callers, &name);
            let title = "With filters, marks and export";
            html! { <button class="more" {title} {onclick}>{ "Open as a listing" }</button> }
        }
        _ => Html::default(),
    };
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
                    onclick={inquire(|name, at| Inquiry::Callers(name, at.path))}
                >{ "Callers" }</button>
                <button
                    aria-pressed={matches!(inquiry, Inquiry::Callees(..)).to_string()} disabled={function.is_none()}
                    title={function.as_ref().map(|name| format!("What does {name} call?"))}
                    onclick={inquire(Inquiry::Callees)}
                >{ "Callees" }</button>
            </div>
            <div class="entries">
                if let Some(title) = &title { <h2>{ title.clone() }</h2> }
                <>{ list }</>
                { as_listing }
            </div>
        </nav>
    }
}
