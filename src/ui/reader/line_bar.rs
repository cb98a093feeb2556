//! The mark and the note of the line at the source's cursor.

use yew::prelude::*;

use crate::protocol::{Edit, GutterLine, Location};
use crate::ui::browser;
use crate::ui::commands::Commands;
use crate::ui::widgets::{NoteBox, verdicts};

pub fn line_bar(at: &Location, gutter: Option<&GutterLine>, commands: &Commands) -> Html {
    let (noted, marked) = (at.clone(), at.clone());
    let on_type = commands.act.reform(move |(text, seen)| {
        Edit::NoteLine {
            at: noted.clone(),
            text,
            seen,
        }
        .into()
    });
    let on_mark = commands
        .act
        .reform(move |verdict| Edit::MarkLine(marked.clone(), verdict).into());
    html! {
        <div class="line-bar" role="group" aria-label={format!("Line {}", at.line)}>
            <span class="hint">{ format!("Line {}", at.line) }</span>
            <NoteBox
                id={browser::LINE_NOTE} label="Note on this line" subject={format!("{}:{}", at.path, at.line)}
                text={gutter.and_then(|it| it.note.clone()).unwrap_or_default()} returns_to={browser::SOURCE} {on_type}
            />
            { verdicts(gutter.map(|it| it.mark).unwrap_or_default(), on_mark) }
        </div>
    }
}
