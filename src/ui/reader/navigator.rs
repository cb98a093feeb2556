//! Beside the source: the file's outline, a function's callers or callees as a tree, or a name's definitions.

use std::rc::Rc;

use yew::prelude::*;

use super::lists::{Branch, Callees, Callers, Definitions, Here, Outline};
use super::lookups;
use crate::page::{Inquiry, Navigation, Shift};
use crate::protocol::{FunctionAt, Location};
use crate::query::Field;
use crate::ui::browser;
use crate::ui::commands::Commands;
use crate::ui::widgets::{Icon, icon_button};

/// `at` is the line that has the source's cursor, and `function` the one that it is in.
pub fn navigator(
    navigation: &Rc<Navigation>,
    at: &Location,
    function: Option<&str>,
    commands: &Commands,
) -> Html {
    // The outline points at the enclosing function, and other lists at the very line.
    let here = match (&navigation.inquiry, function) {
        (Inquiry::Outline, Some(name)) => Here::Function(name.to_owned()),
        _ => Here::Line(at.path.clone(), at.line),
    };
    let branch = Branch {
        name: String::new(),
        navigation: navigation.clone(),
        here: here.clone(),
    };
    let (title, list) = match navigation.inquiry.clone() {
        Inquiry::Nothing => return Html::default(),
        Inquiry::Outline => (
            "Outline".to_owned(),
            html! { <Outline key={&*at.path} path={at.path.clone()} {here} /> },
        ),
        Inquiry::Callers(name, in_file) => {
            let (commands, callee) = (commands.clone(), name.clone());
            let onclick = move |_| lookups::search(&commands, Field::Callers, &callee);
            let list = html! {
                <>
                    <Callers name={name.clone()} {in_file} {branch} />
                    <button class="more" title="With filters, marks and export" {onclick}>
                        { "Open as a listing" }
                    </button>
                </>
            };
            (format!("Callers of {name}"), list)
        }
        Inquiry::Callees(name, at) => (
            format!("Callees of {name}"),
            html! { <Callees {at} {branch} /> },
        ),
        Inquiry::Definitions(name, at) => (
            format!("Definitions of {name}"),
            html! { <Definitions {at} {here} /> },
        ),
    };
    let close = commands.on(|| {
        browser::focus(browser::SOURCE);
        Shift::Inquire(Inquiry::Nothing)
    });
    html! {
        <nav class="navigator" aria-label="Around this line" onkeydown={browser::arrow_through_buttons}>
            <div class="title"><h2>{ title.clone() }</h2>{ icon_button(Icon::Close, "Close the list", close) }</div>
            <><div key={title} class="entries">{ list }</div></>
        </nav>
    }
}

/// The buttons that open each list, and close it again.
pub fn switch(
    inquiry: &Inquiry,
    at: &Location,
    function: Option<&str>,
    commands: &Commands,
) -> Html {
    // `function` may still be that of the line before, so a click asks for itself.
    let inquire = |make: fn(String, Location) -> Inquiry| {
        let (commands, at, open) = (commands.clone(), at.clone(), inquiry.clone());
        move |_| {
            let (commands, at, open) = (commands.clone(), at.clone(), open.clone());
            wasm_bindgen_futures::spawn_local(async move {
                if let Ok(Some(name)) = commands.bridge.ask(FunctionAt { at: at.clone() }).await {
                    let inquiry = Some(make(name, at)).filter(|it| *it != open);
                    commands.emit(Shift::Inquire(inquiry.unwrap_or_default()));
                }
            });
        }
    };
    let has_outline = *inquiry == Inquiry::Outline;
    let outline = commands.on(move || {
        if has_outline {
            return Shift::Inquire(Inquiry::Nothing);
        }
        browser::focus_soon(browser::OUTLINE);
        Shift::Inquire(Inquiry::Outline)
    });
    let onkeydown = |event: KeyboardEvent| {
        if event.key() == "ArrowDown" {
            event.prevent_default();
            browser::focus_first(".navigator .target");
        }
    };
    html! {
        <div class="switch" {onkeydown}>
            <button
                id="show-outline" aria-pressed={has_outline.to_string()} title="What this file defines (O)"
                onclick={outline}
            >
                { "Outline" }
            </button>
            <button
                id="show-callers" aria-pressed={matches!(inquiry, Inquiry::Callers(..)).to_string()}
                disabled={function.is_none()} title={function.map(|name| format!("Who calls {name}? (c)"))}
                onclick={inquire(|name, at| Inquiry::Callers(name, at.path))}
            >{ "Callers" }</button>
            <button
                aria-pressed={matches!(inquiry, Inquiry::Callees(..)).to_string()} disabled={function.is_none()}
                title={function.map(|name| format!("What does {name} call?"))} onclick={inquire(Inquiry::Callees)}
            >{ "Callees" }</button>
        </div>
    }
}
