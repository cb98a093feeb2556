//! A file's lines in a grid, which the engine fills a screenful at a time.

use std::ops::Range;
use std::rc::Rc;

use yew::prelude::*;

use super::cursor::Cursor;
use super::line::{Line, Overlay};
use crate::protocol::{SourceLine, SourceLines, SourceOf, Viewport};
use crate::ui::commands::use_answer;
use crate::ui::widgets::VirtualGrid;
use crate::view_state::reading::Reading;

/// The lines around those in view. They have no path until the first have come.
#[hook]
pub fn use_lines(
    cursor: &Cursor,
    sought: &str,
    is_earlier: bool,
) -> Result<Rc<SourceLines>, String> {
    /// Until the grid is measured, as many lines as a tall screen has.
    const LIKELY_ROWS: u32 = 50;
    let Reading {
        from, mut viewport, ..
    } = cursor.now();
    if viewport.rows == 0 {
        (viewport.top, viewport.rows) = (viewport.top.saturating_sub(LIKELY_ROWS / 3), LIKELY_ROWS);
    }
    let (path, lines) = (from.at.path, viewport.window(u32::MAX / 2));
    let answer = use_answer(Some(SourceOf {
        path: path.clone(),
        lines,
        sought: sought.to_owned(),
        is_earlier,
    }));
    match answer.as_deref() {
        Some(Ok(file)) if file.path == path => {
            cursor.keep_within(file.total);
            Ok(Rc::new(file.clone()))
        }
        Some(Err(problem)) => Err(problem.clone()),
        _ => Ok(Rc::default()),
    }
}

/// The indices of the lines in view and of many around them, which stay the same while one scrolls a little.
pub fn surroundings(reading: &Reading) -> Range<u32> {
    const STRIDE: u32 = 128;
    let first = (reading.viewport.top / STRIDE).saturating_sub(1) * STRIDE;
    first..first.saturating_add(3 * STRIDE + reading.viewport.rows)
}

pub struct Text<'a> {
    pub id: &'static str,
    pub label: &'static str,
    pub file: &'a SourceLines,
    pub cursor: &'a Cursor,
    /// What the line of a number shows besides its text.
    pub overlay: &'a dyn Fn(u32) -> Overlay,
    pub onkeydown: Callback<KeyboardEvent>,
    /// Is told when the lines in view change.
    pub on_scroll: Callback<()>,
}

pub fn text(
    Text {
        id,
        label,
        file,
        cursor,
        overlay,
        onkeydown,
        on_scroll,
    }: Text,
) -> Html {
    let (now, is_awaited) = (cursor.now(), file.path.is_empty());
    // Until the file's length is known, the grid must be long enough to scroll to the line.
    let total = if is_awaited {
        now.viewport.top + now.viewport.rows + 1
    } else {
        file.total
    };
    let cursor = cursor.clone();
    let on_viewport = Callback::from(move |viewport: Viewport| {
        on_scroll.emit(());
        cursor.change(&|reading| reading.follow(viewport));
    });
    let row = |(number, line): (u32, &Rc<SourceLine>)| {
        let caret = (number == now.line).then_some(now.column);
        html! {
            <Line
                key={number} grid={id} {number} line={line.clone()} {caret} overlay={overlay(number)}
                is_selected={now.selection().contains(&number)}
            />
        }
    };
    html! {
        <div class="scroller">
            <VirtualGrid
                {id} {label} {total} first={file.first} scroll={now.order} busy={is_awaited}
                active={file.line(now.line).map(|_| now.line - 1)} {on_viewport} {onkeydown}
            >
                { for (file.first + 1..).zip(&file.lines).map(row) }
            </VirtualGrid>
        </div>
    }
}
