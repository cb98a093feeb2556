//! One line of the source, and scrolling sideways to the cursor in it.

use gloo::utils::document;
use yew::prelude::*;

use super::reading::Reading;
use crate::protocol::{SourceSpan, Span};
use crate::review::PassageDiff;
use crate::ui::browser::SOURCE;
use crate::ui::widgets::{row_id, span};
use crate::wording::counted;

pub fn line(
    index: u32,
    parts: &[SourceSpan],
    reading: &Reading,
    marked_name: Option<&str>,
    diff: Option<&PassageDiff>,
) -> Html {
    let number = index + 1;
    let is_added = diff.is_some_and(|diff| diff.added.iter().any(|run| run.contains(&number)));
    let removed = diff.and_then(|diff| diff.removed.iter().find(|(above, _)| *above == number));
    let class = classes!(
        "row",
        (number == reading.line).then_some("cursor"),
        is_added.then_some("added"),
        removed.map(|_| "after-removal"),
    );
    // The bytes that are left before the cursor, until it has been drawn.
    let mut to_caret = (number == reading.line).then(|| reading.column.saturating_sub(1) as usize);
    let part = |part: &SourceSpan| {
        let text = &part.span.text;
        let caret = to_caret.take_if(|bytes| *bytes < text.len());
        to_caret = to_caret.map(|bytes| bytes - text.len());
        let piece = |text: &str| {
            span(&Span {
                text: text.to_owned(),
                ..part.span
            })
        };
        match (part.column, caret) {
            (Some(column), _) => {
                let class = classes!(
                    (marked_name == Some(text)).then_some("same"),
                    caret.map(|_| "caret")
                );
                html! { <span data-column={column.to_string()} {class}>{ text.clone() }</span> }
            }
            (None, Some(at)) => {
                let (before, after) = text.split_at(text.floor_char_boundary(at));
                html! { <>{ piece(before) }<span class="caret" />{ piece(after) }</> }
            }
            (None, None) => span(&part.span),
        }
    };
    html! {
        <div
            key={index} id={row_id(SOURCE, index)} {class} role="row"
            aria-rowindex={number.to_string()} aria-selected={(number == reading.from.0.line).to_string()}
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

/// Scrolls sideways, if that is needed to show the cursor and a little of what follows it.
pub fn reveal_caret() -> Option<()> {
    /// In pixels.
    const GUTTER: f64 = 60.0;
    const AHEAD: f64 = 120.0;
    let grid = document().get_element_by_id(SOURCE)?;
    let caret = grid.query_selector(".caret").ok()??;
    let in_view = caret.get_bounding_client_rect().left() - grid.get_bounding_client_rect().left();
    let (in_line, width) = (
        in_view + f64::from(grid.scroll_left()),
        f64::from(grid.client_width()),
    );
    let last_visible = width - AHEAD.min(width / 3.0);
    if in_view < GUTTER - 1.0 || in_view > last_visible {
        let left = if in_line > last_visible {
            in_line - width / 2.0
        } else {
            0.0
        };
        grid.set_scroll_left(left as i32);
    }
    Some(())
}
