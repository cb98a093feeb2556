//! A file of the tree around one line. Any name in it leads to its definition, references or callers.

use gloo::utils::{document, window};
use web_sys::Element;
use yew::prelude::*;

use super::lookups::{Lookups, Name};
use super::navigator::{Inquiry, Navigator};
use crate::protocol::{Location, ScrollOrder, SourceLines, SourceOf, SourceSpan, Viewport};
use crate::review::PassageDiff;
use crate::ui::browser::{self, SOURCE};
use crate::ui::commands::{use_answer, use_commands};
use crate::ui::widgets::{VirtualGrid, menu_list, path, row_id, span};
use crate::view_state::Change;
use crate::wording::counted;

#[derive(PartialEq, Properties)]
pub struct SourceProps {
    pub at: Location,
    pub has_strayed: bool,
    /// What has changed in this file around the selected row since it was marked.
    pub diff: Option<PassageDiff>,
}

/// Where the reader is. It starts again from each location that the page goes to.
#[derive(Clone, PartialEq)]
struct Reading {
    from: Location,
    line: u32,
    column: u32,
    viewport: Viewport,
    order: ScrollOrder,
}

impl Reading {
    fn start(at: &Location, earlier: Option<&Self>) -> Self {
        let viewport = earlier.map_or(
            Viewport {
                rows: 12,
                ..Viewport::default()
            },
            |earlier| earlier.viewport,
        );
        let order = earlier.map(|earlier| earlier.order).unwrap_or_default();
        let mut reading = Self {
            from: at.clone(),
            line: at.line,
            column: at.column,
            viewport,
            order,
        };
        reading.scroll_to(at.line.saturating_sub(1 + viewport.rows * 2 / 5));
        reading
    }

    fn scroll_to(&mut self, top: u32) {
        self.viewport.top = top;
        self.order = ScrollOrder {
            serial: self.order.serial + 1,
            top,
        };
    }

    fn go(&mut self, line: u32, column: u32) {
        self.line = line;
        self.column = column;
        let Viewport { top, rows, .. } = self.viewport;
        if line <= top || line > top + rows {
            self.scroll_to(if line <= top {
                line - 1
            } else {
                line - rows.max(1)
            });
        }
    }
}

#[component]
pub fn Source(
    SourceProps {
        at,
        has_strayed,
        diff,
    }: &SourceProps,
) -> Html {
    let (commands, redraw) = (use_commands(), use_force_update());
    let reading = use_mut_ref(|| Reading::start(at, None));
    if reading.borrow().from != *at {
        let restarted = Reading::start(at, Some(&reading.borrow()));
        reading.replace(restarted);
    }
    let now = reading.borrow().clone();
    let change = {
        let reading = reading.clone();
        move |change: &dyn Fn(&mut Reading)| {
            change(&mut reading.borrow_mut());
            redraw.force_update();
        }
    };
    let (inquiry, menu) = (
        use_state(|| Inquiry::Outline),
        use_state(|| None::<(Name, String)>),
    );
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
    let lookups = Lookups {
        commands: commands.clone(),
        inquiry: inquiry.setter(),
    };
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
        let (change, lookups, names, now, total) = (
            change.clone(),
            lookups.clone(),
            names_in_line.clone(),
            now.clone(),
            file.total.max(1),
        );
        Callback::from(move |event: KeyboardEvent| {
            let go = |by: i32| {
                change(&|reading| reading.go(now.line.saturating_add_signed(by).clamp(1, total), 0))
            };
            let pick = |index: Option<usize>| {
                index
                    .and_then(|index| names.get(index))
                    .map(|name| change(&|reading| reading.go(now.line, name.at.column)))
            };
            match (event.key().as_str(), names.get(current.unwrap_or(0))) {
                _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
                ("ArrowDown" | "j", _) => go(1),
                ("ArrowUp" | "k", _) => go(-1),
                ("PageDown" | " ", _) => go(now.viewport.rows as i32),
                ("PageUp", _) => go(-(now.viewport.rows as i32)),
                ("Home" | "g", _) => go(i32::MIN),
                ("End" | "G", _) => go(i32::MAX),
                ("ArrowRight" | "l", _) => drop(pick(Some(current.map_or(0, |index| index + 1)))),
                ("ArrowLeft" | "h", _) => drop(pick(current.unwrap_or(names.len()).checked_sub(1))),
                ("Enter", Some(name)) => open_menu(
                    name.clone(),
                    document()
                        .query_selector(&format!(
                            "#{SOURCE} .cursor [data-column='{}']",
                            name.at.column
                        ))
                        .ok()
                        .flatten(),
                ),
                ("d", Some(name)) => lookups.definition(name),
                ("r", Some(name)) => lookups.references(name),
                ("c", Some(name)) => lookups.callers(name),
                ("Escape", _) => _ = browser::focus(browser::RESULTS),
                _ => return,
            }
            event.prevent_default();
            event.stop_propagation();
        })
    };
    let on_viewport = Callback::from(move |viewport: Viewport| {
        change(&|reading| {
            let was = std::mem::replace(&mut reading.viewport, viewport);
            if was.rows != viewport.rows {
                reading.scroll_to(reading.line.saturating_sub(1 + viewport.rows * 2 / 5));
            } else if viewport.serial != reading.order.serial {
                reading.viewport.top = was.top;
            }
        });
    });
    let same_name = current.map(|index| names_in_line[index].text.as_str());
    let row = |(index, parts): (u32, &Vec<SourceSpan>)| {
        line(index, parts, at.line, now.line, same_name, diff.as_ref())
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
    let set_inquiry = inquiry.setter();
    let on_inquiry = Callback::from(move |next| set_inquiry.set(next));
    html! {
        <div class="source">
            <div class="list" {onclick}>
                if *has_strayed {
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
            <Navigator inquiry={(*inquiry).clone()} {on_inquiry} at={at.clone()} />
            if let Some((name, style)) = &*menu {
                { menu_list(name.text.clone(), lookups.menu(name), Some(style.clone()), on_close) }
            }
        </div>
    }
}

fn line(
    index: u32,
    parts: &[SourceSpan],
    origin: u32,
    cursor: u32,
    marked_name: Option<&str>,
    diff: Option<&PassageDiff>,
) -> Html {
    let number = index + 1;
    let is_added = diff.is_some_and(|diff| diff.added.iter().any(|run| run.contains(&number)));
    let removed = diff.and_then(|diff| diff.removed.iter().find(|(above, _)| *above == number));
    let class = classes!(
        "row",
        (number == cursor).then_some("cursor"),
        is_added.then_some("added"),
        removed.map(|_| "after-removal"),
    );
    let part = |part: &SourceSpan| match part.column {
        Some(column) => {
            let class = (marked_name == Some(&part.span.text)).then_some("same");
            html! { <span data-column={column.to_string()} {class}>{ part.span.text.clone() }</span> }
        }
        None => span(&part.span),
    };
    html! {
        <div
            key={index} id={row_id(SOURCE, index)} {class} role="row"
            aria-rowindex={number.to_string()} aria-selected={(number == origin).to_string()}
            data-line={number.to_string()}
        >
            <span role="gridcell" class="number">{ number }</span>
            <code role="gridcell">{ for parts.iter().map(part) }</code>
            if let Some((_, count)) = removed {
                <span role="gridcell" class="badge">{ format!("{} removed above", counted(count, "line")) }</span>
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
