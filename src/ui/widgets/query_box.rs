//! A box for a filter or a search, with completion, and its fault explained in place.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::bits::{Icon, icon};
use crate::protocol::{Complete, Completion, Completions};
use crate::query::{Dialect, QueryError};
use crate::ui::commands::use_answer;
use crate::ui::{browser, keyboard};

#[derive(PartialEq, Properties)]
pub struct QueryBoxProps {
    pub id: &'static str,
    pub label: &'static str,
    pub placeholder: AttrValue,
    pub dialect: Dialect,
    pub text: String,
    pub error: Option<QueryError>,
    /// What was submitted before, the latest first.
    #[prop_or_default]
    pub history: Vec<String>,
    pub on_input: Callback<String>,
    pub on_submit: Callback<String>,
}

/// The DOM counts in UTF-16 units, and the engine in bytes.
fn caret_of(input: &HtmlInputElement, text: &str) -> usize {
    let units = input.selection_start().ok().flatten().unwrap_or(0) as usize;
    char::decode_utf16(text.encode_utf16().take(units))
        .flatten()
        .map(char::len_utf8)
        .sum()
}

#[component]
pub fn QueryBox(props: &QueryBoxProps) -> Html {
    let QueryBoxProps { id, dialect, .. } = *props;
    let node = use_node_ref();
    // The text and caret that completions are wanted for.
    let asked = use_state_eq(|| None::<(String, usize)>);
    let chosen = use_state_eq(|| None::<usize>);
    let answer = use_answer((*asked).clone().map(|(text, caret)| Complete {
        dialect,
        text,
        caret,
    }));
    let recalls = use_state_eq(|| false);
    let offer = match answer.as_deref() {
        _ if *recalls => Completions {
            choices: props
                .history
                .iter()
                .map(|text| Completion {
                    text: text.clone(),
                    hint: String::new(),
                })
                .collect(),
            ..Completions::default()
        },
        Some(Ok(offer)) if asked.is_some() => offer.clone(),
        _ => Completions::default(),
    };
    let ask = {
        let (asked, chosen, recalls) = (asked.setter(), chosen.setter(), recalls.setter());
        Callback::from(move |wanted| {
            recalls.set(false);
            asked.set(wanted);
            chosen.set(None);
        })
    };
    let recall = {
        let (recalls, chosen) = (recalls.setter(), chosen.setter());
        Callback::from(move |first| {
            recalls.set(true);
            chosen.set(first);
        })
    };
    let oninput = {
        let (ask, on_input) = (ask.clone(), props.on_input.clone());
        move |event: InputEvent| {
            let input: HtmlInputElement = event.target_unchecked_into();
            let text = input.value();
            let caret = caret_of(&input, &text);
            on_input.emit(text.clone());
            ask.emit(
                text[..caret]
                    .ends_with(|last: char| !last.is_whitespace())
                    .then_some((text, caret)),
            );
        }
    };
    let accept = {
        let (ask, on_input, node, offer) = (
            ask.clone(),
            props.on_input.clone(),
            node.clone(),
            offer.clone(),
        );
        let on_recalled = recalls.then(|| props.on_submit.clone());
        Callback::from(move |index: usize| {
            let (Some(input), Some(choice)) =
                (node.cast::<HtmlInputElement>(), offer.choices.get(index))
            else {
                return;
            };
            if let Some(on_submit) = &on_recalled {
                ask.emit(None);
                return on_submit.emit(choice.text.clone());
            }
            let text = input.value();
            let (Some(before), after) = (
                text.get(..offer.span.start),
                &text[caret_of(&input, &text)..],
            ) else {
                return;
            };
            let head = format!("{before}{}", choice.text);
            let (text, caret) = (format!("{head}{after}"), head.encode_utf16().count() as u32);
            input.set_value(&text);
            let _ = input.set_selection_range(caret, caret);
            on_input.emit(text.clone());
            ask.emit(head.ends_with(':').then_some((text, head.len())));
        })
    };
    let count = offer.choices.len();
    let onkeydown = {
        let (ask, accept, chosen, on_submit) = (
            ask.clone(),
            accept.clone(),
            chosen.clone(),
            props.on_submit.clone(),
        );
        let (recall, has_history) = (recall.clone(), !props.history.is_empty());
        move |event: KeyboardEvent| {
            let input: HtmlInputElement = event.target_unchecked_into();
            match (event.key().as_str(), chosen.filter(|&index| index < count)) {
                _ if keyboard::is_composing(&event) => return,
                ("Enter" | "Tab", Some(index)) => accept.emit(index),
                ("Enter", None) => {
                    ask.emit(None);
                    on_submit.emit(input.value());
                }
                ("ArrowDown", index) if count > 0 => {
                    chosen.set(Some(index.map_or(0, |index| (index + 1) % count)))
                }
                ("ArrowUp", index) if count > 0 => {
                    chosen.set(index.unwrap_or(count).checked_sub(1))
                }
                ("ArrowUp", _) if has_history => recall.emit(Some(0)),
                (" ", _) if event.ctrl_key() => {
                    ask.emit(Some((input.value(), caret_of(&input, &input.value()))))
                }
                ("Escape", _) if count > 0 => ask.emit(None),
                ("Escape" | "ArrowDown", _) => _ = browser::focus(browser::RESULTS),
                ("ArrowLeft" | "ArrowRight" | "Home" | "End", _) => return ask.emit(None),
                _ => return,
            }
            event.prevent_default();
        }
    };
    let option = |(index, choice): (usize, &Completion)| {
        let accept = accept.clone();
        let onmousedown = move |event: MouseEvent| {
            event.prevent_default();
            accept.emit(index);
        };
        html! {
            <div
                id={format!("{id}-choice-{index}")} role="option" aria-selected={(*chosen == Some(index)).to_string()}
                {onmousedown}
            >
                <code>{ choice.text.clone() }</code><span class="hint">{ choice.hint.clone() }</span>
            </div>
        }
    };
    // What is being completed is not yet a fault.
    let error = props.error.as_ref().filter(|_| count == 0);
    let culprit = error.and_then(|error| {
        let part = props.text.get(error.span.clone())?;
        let is_told = dialect == Dialect::Search && error.message.starts_with(part);
        (!part.is_empty() && !is_told).then_some(part)
    });
    // The press must not take the focus from the box, which would close the list.
    let onmousedown = |event: MouseEvent| event.prevent_default();
    let is_recalling = *recalls;
    let toggle_history = {
        let ask = ask.clone();
        move |_| {
            browser::focus(id);
            if is_recalling {
                ask.emit(None)
            } else {
                recall.emit(None)
            }
        }
    };
    let listed = if is_recalling {
        "Earlier searches"
    } else {
        "Completions"
    };
    let active = chosen.filter(|&index| index < count);
    html! {
        <div class="query">
            <input
                ref={node} {id} type="search" value={props.text.clone()} placeholder={props.placeholder.clone()}
                autocomplete="off" autocapitalize="off" spellcheck="false"
                aria-label={props.label} aria-autocomplete="list" aria-invalid={error.is_some().to_string()}
                aria-controls={(count > 0).then(|| format!("{id}-choices"))}
                aria-activedescendant={active.map(|index| format!("{id}-choice-{index}"))}
                aria-describedby={error.map(|_| format!("{id}-fault"))}
                {oninput} {onkeydown} onblur={ask.reform(|_| None)}
            />
            if !props.history.is_empty() {
                <button
                    class="icon recall" tabindex="-1" aria-label="Show earlier searches" title="Earlier searches (↑)"
                    {onmousedown} onclick={toggle_history}
                >{ icon(Icon::History) }</button>
            }
            if count > 0 {
                <div class="popup">
                    <div id={format!("{id}-choices")} role="listbox" aria-label={listed}>
                        { for offer.choices.iter().enumerate().map(option) }
                    </div>
                    if let Some(footnote) = &offer.footnote { <p class="hint">{ footnote.clone() }</p> }
                </div>
            } else if let Some(error) = error {
                <p id={format!("{id}-fault")} class="popup fault" role="alert">
                    if let Some(part) = culprit {
                        <code>{ part.chars().take(40).collect::<String>() }</code>
                        if dialect == Dialect::Filter { <span class="hint">{ "is left out. " }</span> }
                    }
                    { error.message.clone() }
                </p>
            }
        </div>
    }
}
