//! The bar that finds a text in the whole file, or goes to a line.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::cursor::Cursor;
use crate::protocol::{FindFrom, Location};
use crate::tree::Found;
use crate::ui::commands::use_commands;
use crate::ui::widgets::{Icon, icon_button};
use crate::ui::{browser, keyboard};
use crate::view_state::Change;
use crate::view_state::reading::parse_lines;
use crate::wording::grouped;

#[derive(Clone, Copy, PartialEq)]
pub enum Seeking {
    Text,
    Line,
}

#[derive(PartialEq, Properties)]
pub struct FindBarProps {
    pub cursor: Cursor,
    /// The file, and how many lines it has.
    pub path: String,
    pub total: u32,
    pub sought: String,
    pub on_type: Callback<String>,
    pub on_close: Callback<()>,
}

fn input_of(event: &Event) -> HtmlInputElement {
    event.target_unchecked_into()
}

#[hook]
fn use_focus() {
    use_effect_with((), |()| _ = browser::focus(browser::FIND));
}

#[component]
pub fn FindText(
    FindBarProps {
        cursor,
        path,
        sought,
        on_type,
        on_close,
        ..
    }: &FindBarProps,
) -> Html {
    let commands = use_commands();
    use_focus();
    // The path that was searched, and what was found there.
    let outcome = use_state(|| None::<(String, Option<Found>)>);
    let has_left = use_mut_ref(|| false);
    let find = {
        let (cursor, outcome) = (cursor.clone(), outcome.setter());
        // `by` is how many matches to go on. With none, one at the cursor will do.
        Callback::from(move |(sought, by): (String, i32)| {
            let (commands, cursor, outcome, has_left) = (
                commands.clone(),
                cursor.clone(),
                outcome.clone(),
                has_left.clone(),
            );
            let mut at = cursor.now().location();
            at.column += u32::from(by > 0);
            wasm_bindgen_futures::spawn_local(async move {
                let path = at.path.clone();
                let found = commands
                    .bridge
                    .ask(FindFrom {
                        at,
                        sought,
                        is_backwards: by < 0,
                    })
                    .await
                    .ok()
                    .flatten();
                match found.filter(|_| cursor.now().from.at.path == path) {
                    Some(Found { line, start, .. }) if has_left.replace(true) => {
                        cursor.change(&|it| it.leap(line, start + 1))
                    }
                    // Back returns to where the finding began.
                    Some(Found { line, start, .. }) => {
                        commands.emit(Change::Source(Some(Location {
                            path: path.clone(),
                            line,
                            column: start + 1,
                        })))
                    }
                    None => {}
                }
                outcome.set(Some((path, found)));
            });
        })
    };
    let oninput = {
        let (find, on_type) = (find.clone(), on_type.clone());
        move |event: InputEvent| {
            on_type.emit(input_of(&event).value());
            find.emit((input_of(&event).value(), 0));
        }
    };
    let onkeydown = {
        let (find, on_close) = (find.clone(), on_close.clone());
        move |event: KeyboardEvent| {
            if keyboard::is_key(&event, "Enter") {
                find.emit((
                    input_of(&event).value(),
                    if event.shift_key() { -1 } else { 1 },
                ));
            } else if keyboard::is_key(&event, "Escape") {
                event.prevent_default();
                on_close.emit(());
            }
        }
    };
    let count = match &*outcome {
        Some((searched, _)) if searched != path || sought.is_empty() => String::new(),
        Some((_, Some(found))) => format!("{} of {}", grouped(found.number), grouped(found.total)),
        Some((_, None)) => "Not in this file".to_owned(),
        None => String::new(),
    };
    let step = |by| {
        let sought = sought.clone();
        find.reform(move |_| (sought.clone(), by))
    };
    html! {
        <div class="find-bar">
            <input
                id={browser::FIND} type="text" aria-label="Find in file" placeholder="Find in this file"
                spellcheck="false" autocomplete="off" value={sought.clone()} {oninput} {onkeydown}
            />
            <span class="count" aria-live="polite">{ count }</span>
            { icon_button(Icon::Up, "Previous match (Shift+Enter)", step(-1)) }
            { icon_button(Icon::Down, "Next match (Enter)", step(1)) }
            { icon_button(Icon::Close, "Stop finding", on_close.reform(|_| ())) }
        </div>
    }
}

#[component]
pub fn FindLine(
    FindBarProps {
        path,
        total,
        on_close,
        ..
    }: &FindBarProps,
) -> Html {
    let (commands, is_invalid) = (use_commands(), use_state(|| false));
    use_focus();
    let onkeydown = {
        let (path, total, on_close, is_invalid) =
            (path.clone(), *total, on_close.clone(), is_invalid.setter());
        move |event: KeyboardEvent| {
            if keyboard::is_key(&event, "Enter") {
                let at = |line: u32| Location::of_line(&path, line.min(total).max(1));
                match parse_lines(&input_of(&event).value()) {
                    Some((line, Some(to))) => commands.emit(Change::Lines(at(line), at(to).line)),
                    Some((line, None)) => commands.emit(Change::Source(Some(at(line)))),
                    None => return is_invalid.set(true),
                }
            } else if !keyboard::is_key(&event, "Escape") {
                return is_invalid.set(false);
            }
            event.prevent_default();
            on_close.emit(());
        }
    };
    html! {
        <div class="find-bar">
            <input
                id={browser::FIND} type="text" aria-label="Go to line" placeholder="Go to a line, or to 10-20"
                inputmode="numeric" autocomplete="off" aria-invalid={is_invalid.to_string()} {onkeydown}
            />
            <span class="count">{ format!("1 to {}", grouped(total)) }</span>
            { icon_button(Icon::Close, "Stay here", on_close.reform(|_| ())) }
        </div>
    }
}
