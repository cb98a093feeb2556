//! What the page listens for anywhere: keys, pastes, drops, Back, and being left.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::{DragEvent, Event, KeyboardEvent, PageTransitionEvent};

use crate::page::{Action, Dialog};
use crate::protocol::{Edit, Tab};
use crate::ui::commands::Commands;
use crate::ui::{browser, intake, keyboard};
use crate::view_state::Change;
use crate::view_state::keys::Stroke;

pub fn listen(commands: &Commands, would_lose_work: Rc<Cell<bool>>) -> Vec<EventListener> {
    let options = EventListenerOptions::enable_prevent_default();
    let on = |name: &'static str, handle: fn(&Event, &Commands)| {
        let commands = commands.clone();
        EventListener::new_with_options(&window(), name, options, move |event| {
            handle(event, &commands)
        })
    };
    vec![
        on("popstate", |_, commands| {
            commands.emit(Action::Navigated(browser::fragment()))
        }),
        on("keydown", |event, commands| {
            if event
                .dyn_ref()
                .is_some_and(|event| shortcut(event, commands))
            {
                event.prevent_default();
            }
        }),
        on("paste", |event, commands| {
            if intake::pasted(event.unchecked_ref(), commands) {
                event.prevent_default();
            }
        }),
        on("dragover", |event, commands| {
            if has_files(event) {
                event.prevent_default();
                commands.emit(Action::Dragging(true));
            }
        }),
        on("dragleave", |event, commands| {
            if event
                .unchecked_ref::<DragEvent>()
                .related_target()
                .is_none()
            {
                commands.emit(Action::Dragging(false));
            }
        }),
        // WebKit freezes the worker of a page that it keeps for Back. A transaction that was open
        // would lock the store for every other page, so the worker ends, and Back loads the page anew.
        on("pagehide", |_, commands| {
            if browser::is_webkit() {
                commands.bridge.stop();
            }
        }),
        on("pageshow", |event, _| {
            let was_kept = event.dyn_ref().is_some_and(PageTransitionEvent::persisted);
            if was_kept && browser::is_webkit() {
                let _ = window().location().reload();
            }
        }),
        on("drop", drop_files),
        EventListener::new_with_options(&window(), "beforeunload", options, move |event| {
            if would_lose_work.get() {
                event.prevent_default();
            }
        }),
    ]
}

fn has_files(event: &Event) -> bool {
    event
        .unchecked_ref::<DragEvent>()
        .data_transfer()
        .is_some_and(|data| data.types().includes(&"Files".into(), 0))
}

fn drop_files(event: &Event, commands: &Commands) {
    commands.emit(Action::Dragging(false));
    let Some(data) = event
        .unchecked_ref::<DragEvent>()
        .data_transfer()
        .filter(|_| has_files(event))
    else {
        return;
    };
    event.prevent_default();
    intake::dropped(&data, commands);
}

/// Returns whether the key was one of those that work anywhere but in a text field.
fn shortcut(event: &KeyboardEvent, commands: &Commands) -> bool {
    let is_in = |selector| browser::target_within(event, selector).is_some();
    let stroke = keyboard::stroke(event).filter(|_| !event.default_prevented() && !is_in("dialog"));
    let Some(Stroke { key, is_command }) = stroke else {
        return false;
    };
    // The browser's own would find only the lines that are drawn.
    if is_command && key == "f" {
        return browser::click(browser::START_FINDING);
    }
    if is_in("input:not([type=checkbox], [type=file]), textarea, select") {
        return false;
    }
    let is_unfocused = browser::target_within(event, ".app").is_none();
    let action: Action = match key.as_str() {
        "z" | "Z" if is_command => if event.shift_key() {
            Edit::Redo
        } else {
            Edit::Undo
        }
        .into(),
        "y" if is_command => Edit::Redo.into(),
        _ if is_command => return false,
        "/" => return browser::focus(browser::FILTER),
        "s" => return browser::focus(browser::SEARCH),
        "Escape" => {
            browser::focus_main();
            Action::Sidebar(false)
        }
        "ArrowDown" | "ArrowUp" if is_unfocused => return browser::focus_main(),
        "j" | "k" => return browser::focus_main(),
        "e" => return browser::click("row-link"),
        "c" => return browser::click("show-callers") && browser::focus("show-callers"),
        "O" => return browser::focus(browser::OUTLINE) || browser::click("show-outline"),
        ":" => return browser::click(browser::GO_TO_LINE),
        "F" => Action::Files(None),
        "R" => Action::Reread,
        "?" => Dialog::Help.into(),
        "f" => Dialog::FindFile.into(),
        "u" => Edit::Undo.into(),
        "U" => Edit::Redo.into(),
        digit @ ("1" | "2" | "3" | "4") => {
            browser::focus(browser::RESULTS);
            Change::Tab(Tab::ALL[usize::from(digit.as_bytes()[0] - b'1')]).into()
        }
        _ => return false,
    };
    commands.emit(action);
    true
}
