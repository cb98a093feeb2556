//! One line of the source with its gutter, and scrolling sideways to the cursor in it.

use std::ops::Range;
use std::rc::Rc;

use gloo::utils::document;
use yew::prelude::*;

use crate::model::Mark;
use crate::protocol::{Emphasis, GutterLine, Link, SourceLine, SourceSpan, Span};
use crate::tree::Lit;
use crate::ui::browser::SOURCE;
use crate::ui::widgets::{access_letter, mark_sign, row_id, span};
use crate::wording::counted;

/// What a line shows besides its text.
#[derive(Default, PartialEq)]
pub struct Overlay {
    pub gutter: GutterLine,
    /// The uses of the name that is pointed at.
    pub lit: Vec<Lit>,
    /// Since the selected row was marked, this line is new, and this many lines above it went.
    pub is_new: bool,
    pub removed_above: Option<u32>,
}

#[derive(PartialEq, Properties)]
pub struct LineProps {
    pub grid: &'static str,
    pub number: u32,
    pub line: Rc<SourceLine>,
    /// The cursor's column, if it is on this line.
    pub caret: Option<u32>,
    pub is_selected: bool,
    pub overlay: Overlay,
}

#[component]
pub fn Line(props: &LineProps) -> Html {
    let LineProps {
        grid,
        number,
        caret,
        is_selected,
        ..
    } = *props;
    let Overlay {
        gutter,
        is_new,
        removed_above,
        ..
    } = &props.overlay;
    let class = classes!(
        "row",
        caret.map(|_| "cursor"),
        is_new.then_some("added"),
        removed_above.map(|_| "after-removal"),
        gutter.is_listed.then_some("listed"),
    );
    let (mark, access) = (
        Some(gutter.mark.word()).filter(|_| gutter.mark != Mark::None),
        gutter.access.map(|it| it.word()),
    );
    html! {
        <div
            id={row_id(grid, number - 1)} {class} role="row" aria-rowindex={number.to_string()}
            aria-selected={is_selected.to_string()} data-line={number.to_string()}
        >
            <span role="gridcell" class="gutter">
                <span class={classes!("mark", mark)} title={mark}>{ mark_sign(gutter.mark) }</span>
                <span class="number">{ number }</span>
                <span class={classes!("access", access)} title={access}>{ access_letter(gutter.access) }</span>
            </span>
            <code role="gridcell">{ for props.line.spans.iter().map(|it| part(it, props)) }</code>
            if let Some(note) = &gutter.note { <span role="gridcell" class="note">{ note.replace('\n', " · ") }</span> }
            if let Some(count) = removed_above {
                <span role="gridcell" class="badge">{ format!("{} removed above", counted(count, "line")) }</span>
            }
        </div>
    }
}

fn part(
    part: &SourceSpan,
    LineProps {
        line,
        caret,
        overlay,
        ..
    }: &LineProps,
) -> Html {
    let caret = caret
        .map(|column| column.max(1))
        .filter(|&column| part.holds(column));
    let Some(link) = part.link else {
        return pieces(part, &overlay.gutter.hits, &line.found, caret);
    };
    let lit = overlay.lit.iter().find(|lit| lit.start == part.start);
    let class = classes!(
        (link == Link::Include).then_some("include"),
        lit.map(|lit| if lit.is_write { "same written" } else { "same" }),
        caret.map(|_| "caret"),
    );
    html! {
        <span data-column={(part.start + 1).to_string()} {class}>
            { pieces(part, &overlay.gutter.hits, &line.found, None) }
        </span>
    }
}

/// Cuts a span where hits and matches start and end, and where the cursor is.
fn pieces(
    SourceSpan {
        span: whole, start, ..
    }: &SourceSpan,
    hits: &[Range<u32>],
    found: &[Range<u32>],
    caret: Option<u32>,
) -> Html {
    let text = &whole.text;
    let within = |at: u32| text.floor_char_boundary(at.saturating_sub(*start) as usize);
    let edges = hits
        .iter()
        .chain(found)
        .flat_map(|range| [range.start, range.end]);
    let caret = caret.map(|column| within(column - 1));
    let edges = edges.map(within).chain(caret);
    let (mut pieces, mut at) = (Vec::new(), 0);
    while at < text.len() {
        let end = edges
            .clone()
            .filter(|&edge| edge > at)
            .min()
            .unwrap_or(text.len());
        let is_in = |ranges: &[Range<u32>]| {
            ranges
                .iter()
                .any(|range| range.contains(&(start + at as u32)))
        };
        let emphasis = is_in(found)
            .then_some(Emphasis::Found)
            .or(is_in(hits).then_some(Emphasis::Symbol));
        pieces.extend((caret == Some(at)).then(|| html! { <span class="caret" /> }));
        pieces.push(span(&Span {
            text: text[at..end].to_owned(),
            class: whole.class,
            emphasis: whole.emphasis.or(emphasis),
        }));
        at = end;
    }
    pieces.into_iter().collect()
}

/// Scrolls sideways, if that is needed to show the cursor and a little of what follows it.
pub fn reveal_caret() -> Option<()> {
    /// In pixels.
    const GUTTER: f64 = 84.0;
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
