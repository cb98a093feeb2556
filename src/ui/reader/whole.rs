//! Puts the reader together, and asks the engine for all that it shows of one file.

use std::rc::Rc;

use yew::prelude::*;

use super::breadcrumb::breadcrumb;
use super::card::Card;
use super::cursor::{Cursor, use_cursor};
use super::find::{FindBarProps, FindLine, FindText, Seeking};
use super::keys::Keys;
use super::line::{Overlay, reveal_caret};
use super::line_bar::line_bar;
use super::lookups::{Choices, Name};
use super::navigator::{navigator, switch};
use super::pointer::{Clicks, extend_without_selecting, place_by, use_pointing};
use super::text::{Text, surroundings, text, use_lines};
use crate::page::{Action, Navigation};
use crate::protocol::{
    FunctionAt, GutterLine, GutterOf, Link, Location, Question, SourceLines, UsesAt,
};
use crate::review::PassageDiff;
use crate::ui::browser::{self, SOURCE};
use crate::ui::commands::{Commands, use_answer, use_commands};
use crate::ui::widgets::{Icon, icon, icon_button, menu_list};
use crate::view_state::Change;
use crate::view_state::reading::Destination;

/// What the reader is to show.
#[derive(Clone, PartialEq)]
pub struct Shown {
    pub tree: String,
    pub destination: Destination,
    pub navigation: Rc<Navigation>,
    /// See [`State::edition`](crate::page::State::edition).
    pub edition: u32,
    /// Where the selected row is, whose mark and note the pane has.
    pub row: Option<Location>,
    /// What has changed around that row since it was marked.
    pub diff: Option<PassageDiff>,
    /// Whether it has all the room. Absent if there are no results to share that with.
    pub is_alone: Option<bool>,
}

#[derive(PartialEq, Properties)]
pub struct ReaderProps {
    pub shown: Shown,
}

/// The answer about one file. An earlier one stands in only while it is of the same file.
#[hook]
fn use_about<Q>(question: Option<Q>, file: &SourceLines) -> Q::Answer
where
    Q: Question<Answer: Clone + Default>,
{
    let answer = use_answer(question.filter(|_| !file.path.is_empty()));
    answer
        .and_then(|answer| answer.as_ref().clone().ok())
        .unwrap_or_default()
}

/// What the reader's attention is on, besides the cursor. It ends with the visit that it began in.
#[derive(Clone, Default, PartialEq)]
struct Attention {
    visit: u32,
    pointed: Option<Name>,
    /// A key has put the cursor on a name.
    rests: bool,
}

#[component]
pub fn Reader(ReaderProps { shown }: &ReaderProps) -> Html {
    let (commands, visit) = (use_commands(), shown.destination.visit);
    let cursor = use_cursor(&shown.destination, Some(commands.clone()));
    let (seeking, sought) = (use_state(|| None::<Seeking>), use_state(String::new));
    let lines = use_lines(
        &cursor,
        if *seeking == Some(Seeking::Text) {
            &sought
        } else {
            ""
        },
        false,
    );
    let (file, now) = (lines.clone().unwrap_or_default(), cursor.now());
    let (path, at) = (
        &shown.destination.at.path,
        Location {
            column: 0,
            ..now.location()
        },
    );

    let (attention, menu) = (
        use_state_eq(Attention::default),
        use_state(|| None::<Choices>),
    );
    let Attention { pointed, rests, .. } = Some((*attention).clone())
        .filter(|it| it.visit == visit)
        .unwrap_or_default();
    let attend = {
        let attention = attention.setter();
        Callback::from(move |(pointed, rests)| {
            attention.set(Attention {
                visit,
                pointed,
                rests,
            })
        })
    };
    let subject = pointed
        .clone()
        .or_else(|| Name::at(&file, now.line, now.column))
        .filter(|it| it.link == Link::Name);
    let carded = subject
        .clone()
        .filter(|_| (pointed.is_some() || rests) && menu.is_none());

    let around = surroundings(&now);
    let gutter = use_about(
        Some(GutterOf {
            path: path.clone(),
            lines: around.clone(),
            edition: shown.edition,
        }),
        &file,
    );
    let lit = use_about(
        subject.as_ref().map(|name| UsesAt {
            at: name.at.clone(),
            lines: around,
        }),
        &file,
    );
    let function = use_about(Some(FunctionAt { at: at.clone() }), &file);
    use_revealed_caret(&cursor);
    // The results may have gone, and the focus with them, before a file was chosen.
    use_effect_with((), |()| browser::regain_focus());

    let gutter_of = |number: u32| gutter.iter().find(|it: &&GutterLine| it.line == number);
    let diff = shown
        .diff
        .as_ref()
        .filter(|_| shown.row.as_ref().is_some_and(|row| row.path == *path));
    let overlay = |number: u32| Overlay {
        gutter: gutter_of(number).cloned().unwrap_or_default(),
        lit: lit
            .iter()
            .filter(|lit| lit.line == number)
            .copied()
            .collect(),
        is_new: diff.is_some_and(|diff| diff.added.iter().any(|run| run.contains(&number))),
        removed_above: diff
            .and_then(|diff| Some(diff.removed.iter().find(|(above, _)| *above == number)?.1)),
    };
    let offer = {
        let menu = menu.setter();
        Callback::from(move |choices| menu.set(Some(choices)))
    };
    let keys = Keys {
        commands: commands.clone(),
        cursor: cursor.clone(),
        file: file.clone(),
        offer: offer.clone(),
        on_rest: attend.reform(|rests| (None, rests)),
        has_card: carded.is_some(),
    };
    let onkeydown = Callback::from(move |event: KeyboardEvent| {
        if keys.press(&event) {
            event.prevent_default();
            event.stop_propagation();
        }
    });
    let point = attend.reform(|pointed| (pointed, false));
    let onmousemove = use_pointing(file.clone(), pointed.clone(), point.clone());
    let clicks = Clicks {
        cursor: cursor.clone(),
        file: file.clone(),
        offer: offer.clone(),
        commands: commands.clone(),
    };
    let body = match lines {
        Err(problem) => html! { <p class="remark">{ problem }</p> },
        Ok(_) => {
            let on_scroll = attend.reform(move |()| (None, rests));
            text(Text {
                id: SOURCE,
                label: "Source",
                file: &file,
                cursor: &cursor,
                overlay: &overlay,
                onkeydown,
                on_scroll,
            })
        }
    };

    let seek = |what: Seeking| {
        let seeking = seeking.setter();
        Callback::from(move |_| {
            seeking.set(Some(what));
            browser::focus(browser::FIND);
        })
    };
    let find_bar = seeking.map(|what| {
        let (seeking, setter) = (seeking.setter(), sought.setter());
        let on_close = Callback::from(move |()| {
            browser::focus(SOURCE);
            seeking.set(None);
        });
        let props = yew::props!(FindBarProps {
            cursor: cursor.clone(),
            path: path.clone(),
            total: file.total,
            sought: (*sought).clone(),
            on_type: Callback::from(move |text| setter.set(text)),
            on_close,
        });
        match what {
            Seeking::Text => html! { <FindText ..props /> },
            Seeking::Line => html! { <FindLine ..props /> },
        }
    });
    let is_on_row = shown
        .row
        .as_ref()
        .map(|row| (&row.path, row.line) == (path, now.line));
    html! {
        <section class="reader" aria-label="Reader">
            <div class="reader-bar">
                { breadcrumb(&shown.tree, path, function.as_deref(), &commands) }
                if is_on_row == Some(false) { { back_to_row(&commands) } }
                { tools(shown.is_alone, seek(Seeking::Text), seek(Seeking::Line), &commands) }
            </div>
            { find_bar }
            <div class="reader-body">
                <div
                    class={classes!("source", file.is_prose.then_some("prose"))}
                    onclick={clicks.clone().left()} oncontextmenu={clicks.right()}
                    onmousedown={extend_without_selecting} onmouseleave={onmousemove.clone()} {onmousemove}
                >
                    { body }
                    <>{ for carded.map(|name| card(name, &cursor)) }</>
                    { for menu.as_ref().map(|choices| popup(choices, menu.setter())) }
                </div>
                { navigator(&shown.navigation, &at, function.as_deref(), &commands) }
            </div>
            <div class="reader-foot">
                { switch(&shown.navigation.inquiry, &at, function.as_deref(), &commands) }
                if is_on_row == Some(true) {
                    <span class="hint">{ "Any other line can be marked too: click its number." }</span>
                } else {
                    { line_bar(&at, gutter_of(now.line), &commands) }
                }
            </div>
        </section>
    }
}

fn card(name: Name, cursor: &Cursor) -> Html {
    html! { <Card key={format!("{}:{}", name.at.line, name.at.column)} name={name.clone()} cursor={cursor.clone()} /> }
}

fn back_to_row(commands: &Commands) -> Html {
    let onclick = commands.on(|| {
        browser::focus(SOURCE);
        Change::Source(None)
    });
    icon_button(Icon::Return, "Back to the selected line", onclick)
}

fn tools(
    is_alone: Option<bool>,
    find: Callback<MouseEvent>,
    go_to_line: Callback<MouseEvent>,
    commands: &Commands,
) -> Html {
    let read_alone = |is_alone: bool| commands.on(move || Action::ReadAlone(is_alone));
    html! {
        <span class="tools">
            <button id={browser::START_FINDING} class="icon" aria-label="Find" title="Find (Ctrl+F)" onclick={find}>
                { icon(Icon::Find) }
            </button>
            <button id={browser::GO_TO_LINE} class="icon" title="Go to line (:)" onclick={go_to_line}>{ "#" }</button>
            if let Some(is_alone) = is_alone {
                if is_alone {
                    { icon_button(Icon::Shrink, "Show the results too", read_alone(false)) }
                } else {
                    { icon_button(Icon::Enlarge, "Enlarge the source", read_alone(true)) }
                }
                { icon_button(Icon::Close, "Close the source", commands.on(|| Action::CloseReader)) }
            }
        </span>
    }
}

fn popup((name, items): &Choices, menu: UseStateSetter<Option<Choices>>) -> Html {
    /// In pixels. A longer menu scrolls.
    const WIDTH: i32 = 260;
    const ITEM_HEIGHT: i32 = 24;
    let on_close = Callback::from(move |returns_focus| {
        menu.set(None);
        if returns_focus {
            browser::focus(SOURCE);
        }
    });
    let style = place_by(
        &name.at,
        WIDTH,
        items.len().min(10) as i32 * ITEM_HEIGHT + 10,
    );
    menu_list(name.text.clone(), items.clone(), Some(style), on_close)
}

/// Scrolls sideways to the cursor once, when its line has been drawn.
#[hook]
fn use_revealed_caret(cursor: &Cursor) {
    let (revealed, now) = (use_mut_ref(|| None), cursor.now());
    let place = Some((now.location(), now.from.visit));
    let has_column = now.column > 0 || now.location() == now.from.at;
    use_effect(move || {
        if has_column && *revealed.borrow() != place && reveal_caret().is_some() {
            revealed.replace(place);
        }
    });
}
