//! A file of the earlier tree around one line. It is only read, since names lead into the open tree alone.

use yew::prelude::*;

use super::cursor::use_cursor;
use super::text::{Text, text, use_lines};
use crate::protocol::EarlierPlace;
use crate::ui::keyboard;
use crate::ui::widgets::path;
use crate::view_state::reading::Destination;

#[derive(PartialEq, Properties)]
pub struct EarlierSourceProps {
    pub place: EarlierPlace,
}

#[component]
pub fn EarlierSource(EarlierSourceProps { place }: &EarlierSourceProps) -> Html {
    let cursor = use_cursor(
        &Destination {
            at: place.at.clone(),
            to: None,
            visit: 0,
            top: None,
        },
        None,
    );
    let body = match use_lines(&cursor, "", true) {
        Err(problem) => html! { <p class="remark">{ problem }</p> },
        Ok(file) => {
            let (moved, total) = (cursor.clone(), file.total);
            let onkeydown = Callback::from(move |event: KeyboardEvent| {
                if keyboard::stroke(&event)
                    .is_some_and(|it| !it.is_command && moved.step(&it.key, false, total))
                {
                    event.prevent_default();
                    event.stop_propagation();
                }
            });
            text(Text {
                id: "earlier-source",
                label: "Earlier source",
                file: &file,
                cursor: &cursor,
                overlay: &|_| Default::default(),
                onkeydown,
                on_scroll: Callback::noop(),
            })
        }
    };
    html! {
        <section class="reader earlier" aria-label="The earlier tree">
            <div class="reader-bar">
                { path(&place.at.path) }<span class="hint">{ format!("in {}, the earlier tree", place.tree) }</span>
            </div>
            <div class="source earlier">{ body }</div>
        </section>
    }
}
