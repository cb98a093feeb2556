//! A file of the tree around one line. Any name in it leads to its definition, references or callers.

use std::rc::Rc;

use gloo::utils::{document, window};
use web_sys::Element;
use yew::prelude::*;

use super::line::{line, reveal_caret};
use super::lookups::{self, Name};
use super::navigator::Navigator;
use super::reading::Reading;
use crate::page::{Navigation, Shift};
use crate::protocol::{Location, SourceLines, SourceOf, SourceSpan, Viewport};
use crate::review::PassageDiff;
use crate::ui::browser::{self, SOURCE};
use crate::ui::commands::{use_answer, use_commands};
use crate::ui::keyboard;
use crate::ui::widgets::{VirtualGrid, menu_list, path};
use crate::view_state::Change;

/// What the source view is to show.
#[derive(Clone, PartialEq)]
pub struct Shown {
    pub at: Location,
    /// Differs each time that the page goes to a location.
    pub visit: u32,
    /// The serial number of the tree.
    pub tree: u32,
    /// The location is not the selected row's.
    pub has_strayed: bool,
    pub navigation: Rc<Navigation>,
}

#[derive(PartialEq, Properties)]
pub struct SourceProps {
    pub shown: Shown,
    pub has_row: bool,
    /// What has changed in this file around the selected row since it was marked.
    pub diff: Option<PassageDiff>,
}

#[component]
pub fn Source(
    SourceProps {
        shown,
        has_row,
        diff,
    }: &SourceProps,
) -> Html {
    let Shown { at, visit, .. } = shown;
    let (commands, redraw) = (use_commands(), use_force_update());
    let reading = use_mut_ref(|| Reading::start(at, *visit, None));
    if reading.borrow().from != (at.clone(), *visit) {
        let restarted = Reading::start(at, *visit, Some(&reading.borrow()));
        reading.replace(restarted);
    }
    let now = reading.borrow().clone();
    let change = {
        let (reading, commands) = (reading.clone(), commands.clone());
        move |change: &dyn Fn(&mut Reading)| {
            let before = reading.borrow().location();
            change(&mut reading.borrow_mut());
            let after = reading.borrow().location();
            if after != before {
                commands.emit(Shift::Reading(after));
            }
            redraw.force_update();
        }
    };
    let menu = use_state(|| None::<(Name, String)>);
    // The cursor is scrolled to once, when its line has been drawn.
    let revealed = use_mut_ref(|| None);
    let cursor = Some((now.location(), *visit));
    let has_column = now.column > 0 || now.location() == *at;
    use_effect(move || {
        if has_column && *revealed.borrow() != cursor && reveal_caret().is_some() {
            revealed.replace(cursor);
        }
    });
    let answer = use_answer(Some(SourceOf {
        path: at.path.clone(),
        lines: now.viewport.window(u32::MAX / 2),
    }));
    let empty = SourceLines::default();
    let file = match answer.as_deref() {
        Some(Ok(file)) if file.path == at.path => file,
        Some(Err(problem)) => return html! { <p class="remark">{ problem.clone() }</p> },
        _ => &empty,
    };
    let names_in_line: Vec<_> = now
        .line
        .checked_sub(file.first + 1)
        .and_then(|index| file.lines.get(index as usize))
        .into_iter()
        .flatten()
        .filter_map(|part| {
            Some(Name {
                text: part.span.text.clone(),
                at: Location {
                    line: now.line,
                    column: part.column?,
                    path: at.path.clone(),
                },
            })
        })
        .collect();
    let current = names_in_line.iter().position(|name| {
        (name.at.column..name.at.column + name.text.len() as u32).contains(&now.column)
    });
    let open_menu = {
        let menu = menu.setter();
        move |name: Name, anchor: Option<Element>| {
            menu.set(anchor.map(|anchor| (name, beside(&anchor))))
        }
    };

    let onclick = {
        let (change, open_menu, path) = (change.clone(), open_menu.clone(), at.path.clone());
        move |event: MouseEvent| {
            let number = |name: &str| {
                browser::target_within(&event, &format!("[{name}]"))?
                    .get_attribute(name)?
                    .parse()
                    .ok()
            };
            let Some(line) = number("data-line").filter(|_| !browser::has_text_selection()) else {
                return;
            };
            change(&|reading| reading.go(line, number("data-column").unwrap_or(0)));
            if let Some((column, element)) =
                number("data-column").zip(browser::target_within(&event, "[data-column]"))
            {
                open_menu(
                    Name {
                        text: element.text_content().unwrap_or_default(),
                        at: Location {
                            path: path.clone(),
                            line,
                            column,
                        },
                    },
                    Some(element),
                );
            }
        }
    };
    let onkeydown = {
        let (change, commands, names, now, total) = (
            change.clone(),
            commands.clone(),
            names_in_line.clone(),
            now.clone(),
            file.total.max(1),
        );
        Callback::from(move |event: KeyboardEvent| {
            let go =
                |by: i32| change(&|it| it.go(it.line.saturating_add_signed(by).clamp(1, total), 0));
            let pick = |index: Option<usize>| {
                index
                    .and_then(|index| names.get(index))
                    .map(|name| change(&|reading| reading.go(now.line, name.at.column)))
            };
            let Some(stroke) = keyboard::stroke(&event).filter(|it| !it.is_command) else {
                return;
            };
            let follow = |name: &Name, look_up: lookups::Lookup| {
                change(&|reading| reading.go(now.line, name.at.column));
                look_up(&commands, name);
            };
            match (stroke.key.as_str(), names.get(current.unwrap_or(0))) {
                ("ArrowDown" | "j", _) => go(1),
                ("ArrowUp" | "k", _) => go(-1),
                ("PageDown" | " ", _) => go(now.viewport.rows as i32),
                ("PageUp", _) => go(-(now.viewport.rows as i32)),
                ("Home" | "g", _) => go(i32::MIN),
                ("End" | "G", _) => go(i32::MAX),
                ("ArrowRight" | "l", _) => drop(pick(Some(current.map_or(0, |index| index + 1)))),
                ("ArrowLeft" | "h", _) => drop(pick(current.unwrap_or(names.len()).checked_sub(1))),
                ("Enter", Some(name)) => {
                    change(&|reading| reading.go(now.line, name.at.column));
                    open_menu(
                        name.clone(),
                        document()
                            .query_selector(&format!(
                                "#{SOURCE} .cursor [data-column='{}']",
                                name.at.column
                            ))
                            .ok()
                            .flatten(),
                    )
                }
                ("d", Some(name)) => follow(name, lookups::definition),
                ("r", Some(name)) => follow(name, lookups::references),
                ("c", Some(name)) => follow(name, lookups::callers),
                ("C", Some(name)) => follow(name, lookups::callees),
                ("i", Some(name)) => follow(name, lookups::implementations),
                ("Escape", _) => _ = browser::focus(browser::RESULTS),
                _ => return,
            }
            event.prevent_default();
            event.stop_propagation();
        })
    };
    let on_viewport = Callback::from(move |viewport: Viewport| change(&|it| it.follow(viewport)));
    let same_name = current.map(|index| names_in_line[index].text.as_str());
    let row = |(index, parts): (u32, &Vec<SourceSpan>)| {
        line(index, parts, &now, same_name, diff.as_ref())
    };
    let on_close = {
        let menu = menu.setter();
        Callback::from(move |returns_focus| {
            menu.set(None);
            if returns_focus {
                browser::focus(SOURCE);
            }
        })
    };
    // Until the file's length is known, the grid must be long enough to scroll to the line.
    let total = if file.path.is_empty() {
        now.viewport.top + now.viewport.rows + 1
    } else {
        file.total
    };
    let window = file.first..file.first + file.lines.len() as u32;
    let active = now.line.checked_sub(1).filter(|it| window.contains(it));
    html! {
        <div class="source">
            <div class="list" {onclick}>
                if shown.has_strayed && *has_row {
                    <div class="strayed">
                        { path(&at.path) }
                        <button onclick={commands.with(Change::Source(None))}>{ "Back to the selected line" }</button>
                    </div>
                }
                <div class="scroller">
                    <VirtualGrid
                        id={SOURCE} label="Source" {total} first={file.first} scroll={now.order}
                        busy={file.path.is_empty()} {active} {on_viewport} {onkeydown}
                    >
                        { for (file.first..).zip(&file.lines).map(row) }
                    </VirtualGrid>
                </div>
            </div>
            <Navigator navigation={shown.navigation.clone()} at={Location::of_line(&at.path, now.line)} />
            if let Some((name, style)) = &*menu {
                { menu_list(name.text.clone(), lookups::menu(&commands, name), Some(style.clone()), on_close) }
            }
        </div>
    }
}

/// The style that puts a menu by an element, on the side that has more room.
fn beside(anchor: &Element) -> String {
    const MENU_WIDTH: f64 = 240.0;
    let place = anchor.get_bounding_client_rect();
    let size = |length: Result<wasm_bindgen::JsValue, _>| {
        length.ok().and_then(|it| it.as_f64()).unwrap_or(0.0)
    };
    let (width, height) = (size(window().inner_width()), size(window().inner_height()));
    let left = place.left().min(width - MENU_WIDTH).max(0.0) as i32;
    format!(
        "position:fixed;left:{left}px;right:auto;top:auto;bottom:{}px",
        (height - place.top()) as i32 + 2
    )
}
