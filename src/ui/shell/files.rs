//! The open tree's folders and files.

use yew::prelude::*;

use crate::protocol::{FoldersOf, Location, ScrollOrder, Viewport};
use crate::tree::FolderRow;
use crate::ui::browser::{self, FILES};
use crate::ui::commands::{Answered, use_answer, use_commands};
use crate::ui::keyboard;
use crate::ui::widgets::{VirtualGrid, row_id};
use crate::view_state::Change;
use crate::view_state::browsing::Browsing;
use crate::wording::grouped;

#[derive(PartialEq, Properties)]
pub struct FilesProps {
    pub is_shown: bool,
    /// The path of the file that is being read.
    pub current: Option<String>,
    /// See [`State::revealed`](crate::page::State::revealed).
    pub revealed: (String, u32),
}

#[derive(Default)]
struct Place {
    browsing: Browsing,
    viewport: Viewport,
    order: ScrollOrder,
    /// What the page last said, and the cursor's path when it was last scrolled to.
    current: Option<String>,
    revealed: u32,
    scrolled_to: Option<String>,
}

impl Place {
    fn follow(
        &mut self,
        FilesProps {
            current, revealed, ..
        }: &FilesProps,
    ) {
        if let Some(path) = current.as_ref().filter(|_| self.current != *current) {
            self.browsing.reveal(path);
        }
        self.current.clone_from(current);
        if std::mem::replace(&mut self.revealed, revealed.1) != revealed.1 {
            self.browsing.reveal(&revealed.0);
            self.scrolled_to = None;
        }
    }

    fn reveal_cursor(&mut self, index: u32) {
        let Viewport { top, rows, .. } = self.viewport;
        if rows == 0
            || self
                .scrolled_to
                .replace(self.browsing.cursor.clone())
                .as_ref()
                == Some(&self.browsing.cursor)
        {
            return;
        }
        self.viewport.top = match index {
            _ if (top..top + rows).contains(&index) => return,
            _ if index + 1 == top => index,
            _ if index == top + rows => top + 1,
            _ => index.saturating_sub(rows / 3),
        };
        self.order = ScrollOrder {
            serial: self.order.serial + 1,
            top: self.viewport.top,
        };
    }
}

#[component]
pub fn Files(props: &FilesProps) -> Html {
    let (commands, redraw, place) = (
        use_commands(),
        use_force_update(),
        use_mut_ref(Place::default),
    );
    place.borrow_mut().follow(props);
    let answer = use_answer(props.is_shown.then(|| FoldersOf {
        open: place.borrow().browsing.open.clone(),
    }));
    if !props.is_shown {
        let place = &mut *place.borrow_mut();
        (place.scrolled_to, place.viewport.rows) = (None, 0);
        place.order.top = place.viewport.top;
        return Html::default();
    }
    let rows = rows_of(&answer);
    let cursor = place
        .borrow()
        .browsing
        .index_in(rows)
        .map(|index| index as u32);
    if let Some(index) = cursor {
        place.borrow_mut().reveal_cursor(index);
    }
    let read = commands
        .act
        .reform(|path: String| Change::Source(Some(Location::of_line(&path, 1))).into());
    let onkeydown = {
        let (place, redraw, read, answer) =
            (place.clone(), redraw.clone(), read.clone(), answer.clone());
        Callback::from(move |event: KeyboardEvent| {
            let Some(stroke) = keyboard::stroke(&event).filter(|it| !it.is_command) else {
                return;
            };
            let (page, path) = (
                place.borrow().viewport.rows as usize,
                place.borrow().browsing.cursor.clone(),
            );
            if matches!(stroke.key.as_str(), "Enter" | " ")
                && !path.is_empty()
                && !path.ends_with('/')
            {
                read.emit(path);
                if stroke.key == "Enter" {
                    browser::focus_once_drawn(browser::SOURCE);
                }
            } else if !place.borrow_mut().browsing.press(
                &stroke.key,
                rows_of(&answer),
                page,
                event.time_stamp(),
            ) {
                return;
            }
            event.prevent_default();
            event.stop_propagation();
            redraw.force_update();
        })
    };
    let on_viewport = {
        let (place, redraw) = (place.clone(), redraw.clone());
        Callback::from(move |viewport| {
            place.borrow_mut().viewport = viewport;
            redraw.force_update();
        })
    };
    let now = place.borrow();
    let row = |index: u32| {
        let row = &rows[index as usize];
        let is_open = row.is_folder().then(|| now.browsing.is_open(&row.path));
        let onclick = {
            let (place, redraw, read, path) = (
                place.clone(),
                redraw.clone(),
                read.clone(),
                row.path.clone(),
            );
            move |_| {
                place.borrow_mut().browsing.cursor.clone_from(&path);
                match is_open {
                    Some(is_open) => place.borrow_mut().browsing.set_open(&path, !is_open),
                    None => read.emit(path.clone()),
                }
                redraw.force_update();
            }
        };
        html! {
            <div
                key={row.path.clone()} id={row_id(FILES, index)} role="row" aria-rowindex={(index + 1).to_string()}
                class={classes!("row", (cursor == Some(index)).then_some("cursor"))} {onclick}
                aria-selected={(props.current.as_ref() == Some(&row.path)).to_string()}
            >
                <span
                    role="gridcell" aria-expanded={is_open.map(|it| it.to_string())} title={row.path.clone()}
                    style={format!("--depth:{}", row.depth())}
                >
                    <span class="name">{ row.name().to_owned() }</span>
                    if row.is_folder() { <span class="count">{ grouped(row.files) }</span> }
                </span>
            </div>
        }
    };
    let window = now.viewport.window(rows.len() as u32);
    html! {
        <div class="files scroller">
            <VirtualGrid
                id={FILES} label="Files" total={rows.len() as u32} first={window.start} scroll={now.order}
                active={cursor.filter(|index| window.contains(index))} {on_viewport} {onkeydown}
            >
                { for window.clone().map(row) }
            </VirtualGrid>
        </div>
    }
}

fn rows_of(answer: &Answered<FoldersOf>) -> &[FolderRow] {
    answer
        .as_deref()
        .and_then(|rows| rows.as_deref().ok())
        .unwrap_or_default()
}
