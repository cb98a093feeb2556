//! Small pieces of markup with no state.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::model::{Access, Coverage, Mark, Verdict};
use crate::protocol::{Emphasis, Span, Tally, Usage, Whereabouts};
use crate::wording::{counted, grouped};

pub fn code(spans: &[Span]) -> Html {
    spans.iter().map(span).collect()
}

pub fn span(
    Span {
        text,
        class,
        emphasis,
    }: &Span,
) -> Html {
    let (text, class) = (text.clone(), class.map(|class| class.word()));
    match emphasis {
        None if class.is_none() => text.into(),
        Some(Emphasis::Found) => html! { <mark>{ text }</mark> },
        Some(Emphasis::Symbol) => html! { <b>{ text }</b> },
        Some(Emphasis::Changed) => html! { <span class="edited">{ text }</span> },
        Some(Emphasis::Clipped) => {
            html! { <span class="clipped" title="The line goes on">{ text }</span> }
        }
        None => html! { <span {class}>{ text }</span> },
    }
}

pub fn access_letter(access: Option<Access>) -> &'static str {
    match access {
        None => "",
        Some(Access::Write) => "W",
        Some(Access::Modify) => "M",
        Some(Access::Address) => "&",
        Some(Access::Call) => "C",
        Some(Access::Declare) => "D",
        Some(Access::Read) => "R",
        Some(Access::Unknown) => "?",
    }
}

/// What a row's letter says that the line does with the symbol.
pub fn access_meaning(access: Access) -> &'static str {
    match access {
        Access::Write => "writes it",
        Access::Modify => "modifies it",
        Access::Address => "takes its address",
        Access::Call => "calls it",
        Access::Declare => "declares it",
        Access::Read => "reads it",
        Access::Unknown => "the text does not decide",
    }
}

/// A click on the verdict that is set clears it.
pub fn verdicts(mark: Mark, on_mark: Callback<Option<Verdict>>) -> Html {
    let button = |&verdict: &Verdict| {
        let (is_set, word) = (mark == Mark::from(verdict), verdict.word());
        html! {
            <button
                aria-pressed={is_set.to_string()} title={format!("Mark as {word} ({})", &word[..1])}
                onclick={on_mark.reform(move |_| (!is_set).then_some(verdict))}
            >
                <span class={classes!("mark", word)} aria-hidden="true">{ mark_sign(verdict.into()) }</span>{ word }
            </button>
        }
    };
    html! { <span class="verdicts">{ for Verdict::ALL.iter().map(button) }</span> }
}

pub fn mark_sign(mark: Mark) -> &'static str {
    match mark {
        Mark::None => "",
        Mark::Ok => "✓",
        Mark::Todo => "○",
        Mark::Bug => "✕",
        Mark::Stale => "!",
        Mark::Conflict => "≠",
    }
}

/// Too long a path loses the end of its folder, and never its file's name.
pub fn path(path: &str) -> Html {
    let (folder, name) =
        path.split_at(path.rfind(['/', '\\']).map_or(0, |separator| separator + 1));
    html! {
        <span class="path" title={path.to_owned()}>
            <span class="folder">{ folder.to_owned() }</span><span class="file">{ name.to_owned() }</span>
        </span>
    }
}

pub const TALLY_LEGEND: &str =
    "Lines that write or modify (W), take the address (&), read (R), or do anything else (+)";

/// A click on each number leaves its lines. `terms` leave those of all, and the cursor is on `current`.
pub fn tally(tally: Tally, terms: &str, current: Option<usize>) -> Html {
    let part = |(index, (usage, count)): (usize, (Usage, u32))| {
        let (letter, meaning) = match usage {
            Usage::Write => ("W", "writing or modifying"),
            Usage::Address => ("&", "taking the address"),
            Usage::Read => ("R", "reading"),
            Usage::Other => ("+", "doing anything else"),
        };
        let class = classes!(
            "tally",
            usage.word(),
            (current == Some(index)).then_some("current")
        );
        let title = format!("{} {meaning}", counted(count, "line"));
        html! { <span {class} {title} data-terms={usage.within(terms)}>{ format!("{letter}{count}") }</span> }
    };
    tally.parts().enumerate().map(part).collect()
}

pub fn progress_bar(coverage: Coverage) -> Html {
    let parts = [
        ("ok", coverage.count(Mark::Ok)),
        ("todo", coverage.count(Mark::Todo)),
        ("bug", coverage.count(Mark::Bug)),
        ("stale", coverage.doubtful()),
    ];
    let part = |(class, count): (&'static str, u32)| {
        let thousandths = u64::from(count) * 1000 / u64::from(coverage.total().max(1));
        html! { <i {class} style={format!("width:{}.{}%", thousandths / 10, thousandths % 10)} /> }
    };
    let parts = parts.into_iter().filter(|(_, count)| *count > 0);
    html! { <span class="progress" aria-hidden="true">{ for parts.map(part) }</span> }
}

/// `options` are each a value and its wording.
pub fn select(
    label: &'static str,
    options: Vec<(&'static str, &'static str)>,
    current: &str,
    on_pick: Callback<String>,
) -> Html {
    // The list shows a choice only once that has taken effect.
    let shown = current.to_owned();
    let onchange = on_pick.reform(move |event: Event| {
        let select: HtmlSelectElement = event.target_unchecked_into();
        let picked = select.value();
        select.set_value(&shown);
        picked
    });
    let option = |(value, wording): (&'static str, &'static str)| {
        let selected = value == current;
        html! { <option {value} {selected}>{ wording }</option> }
    };
    // An option that was once picked by hand ignores `selected`, so a change makes new ones.
    let options = html! { <optgroup key={current} {label}>{ for options.into_iter().map(option) }</optgroup> };
    html! {
        <label class="choice"><span>{ label }</span><select aria-label={label} {onchange}>{ options }</select></label>
    }
}

pub fn more_button(more: u32, onclick: Callback<MouseEvent>) -> Html {
    html! { if more > 0 { <button class="more" {onclick}>{ format!("{} more", grouped(more)) }</button> } }
}

#[derive(Clone, Copy)]
pub enum Icon {
    Close,
    Plus,
    Minus,
    Compare,
    Sidebar,
    Theme,
    Help,
    Collapse,
    Expand,
    Left,
    Right,
    Enlarge,
    Shrink,
    Find,
    Up,
    Down,
    Pin,
    History,
    Reread,
    Return,
}

impl Icon {
    /// Strokes on a 16 by 16 grid.
    fn strokes(self) -> &'static str {
        match self {
            Self::Close => "M4.5 4.5l7 7m0-7l-7 7",
            Self::Plus => "M8 4v8M4 8h8",
            Self::Minus => "M4 8h8",
            Self::Compare => "M3 5.5h10m-2.5-2.5l2.5 2.5-2.5 2.5M13 10.5H3m2.5-2.5L3 10.5 5.5 13",
            Self::Sidebar => "M2.5 4h11M2.5 8h11M2.5 12h11",
            Self::Theme => {
                "M8 2.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11v11M9.3 3v10M10.6 3.5v9M11.9 4.5v7"
            }
            Self::Help => "M5.5 5.8a2.5 2.5 0 113.7 2.2c-.8.4-1.2.9-1.2 1.8M8 12.4v.2",
            Self::Collapse => "M5 3l3 3 3-3M5 13l3-3 3 3",
            Self::Expand => "M5 6l3-3 3 3M5 10l3 3 3-3",
            Self::Left => "M10 4L6 8l4 4",
            Self::Right => "M6 4l4 4-4 4",
            Self::Enlarge => "M9.5 3H13v3.5M13 3L9 7M6.5 13H3V9.5M3 13l4-4",
            Self::Shrink => "M12.5 7H9V3.5M13 3L9 7M3.5 9H7v3.5M3 13l4-4",
            Self::Find => "M7 3a4 4 0 100 8 4 4 0 000-8M10 10l3.2 3.2",
            Self::Up => "M4 10l4-4 4 4",
            Self::Down => "M4 6l4 4 4-4",
            Self::Pin => "M5.5 2.5h5M6.5 2.5v4L4.5 9.5h7l-2-3v-4M8 9.5v4",
            Self::History => "M8 2.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11M8 5v3l2 1.5",
            Self::Return => "M6 3.5L3 6.5l3 3M3 6.5h6.5a3 3 0 010 6H8",
            Self::Reread => "M12.7 9.5A5 5 0 1112.3 5.5M12.8 2.5v3.3H9.5",
        }
    }
}

pub fn icon(icon: Icon) -> Html {
    html! { <svg class="sign" viewBox="0 0 16 16" aria-hidden="true"><path d={icon.strokes()} /></svg> }
}

pub fn icon_button(icon: Icon, label: impl Into<AttrValue>, onclick: Callback<MouseEvent>) -> Html {
    let label = label.into();
    html! {
        <button class="icon" aria-label={label.clone()} title={label} {onclick}>
            { self::icon(icon) }
        </button>
    }
}

pub fn explain_whereabouts(whereabouts: Whereabouts) -> String {
    match whereabouts {
        Whereabouts::InPlace => "This line is in place in the tree.".to_owned(),
        Whereabouts::Moved(line) => format!("This line has moved: it is now line {line}."),
        Whereabouts::TextChanged => {
            "The tree no longer has this text. The source shows where it probably was.".to_owned()
        }
        Whereabouts::OtherSide => {
            "The tree is from the other side of the patch, so it does not have this line."
                .to_owned()
        }
        Whereabouts::FileMissing => "This line's file is not in the tree.".to_owned(),
    }
}
