//! What the mouse does in the source, and where things go that belong to a name.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use gloo::utils::document;
use yew::prelude::*;

use super::cursor::Cursor;
use super::lookups::{self, Choices, Name};
use crate::protocol::{Link, Location, SourceLines};
use crate::ui::browser::{self, SOURCE};
use crate::ui::commands::Commands;

fn line_under(event: &MouseEvent) -> Option<u32> {
    number(event, "data-line")
}

fn name_under(event: &MouseEvent, file: &SourceLines) -> Option<Name> {
    Name::at(file, line_under(event)?, number(event, "data-column")?)
}

fn number(event: &MouseEvent, attribute: &str) -> Option<u32> {
    browser::target_within(event, &format!("[{attribute}]"))?
        .get_attribute(attribute)?
        .parse()
        .ok()
}

/// The style that puts something of this size under a name or, for want of room, over it. It hides what has no name in
/// view.
pub fn place_by(at: &Location, width: i32, height: i32) -> String {
    let placed = || {
        let selector = format!(
            "#{SOURCE} [data-line='{}'] [data-column='{}']",
            at.line, at.column
        );
        let name = document().query_selector(&selector).ok()??;
        let (row, room) = (name.closest(".row").ok()??, name.closest(".source").ok()??);
        let [name, row, room] = [name, row, room].map(|it| it.get_bounding_client_rect());
        let (above, below) = (
            (row.top() - room.top()) as i32,
            (row.bottom() - room.top()) as i32,
        );
        let left = ((name.left() - room.left()) as i32 - 9)
            .min(room.width() as i32 - width - 4)
            .max(4);
        let top = if below + height > room.height() as i32 && above >= height {
            above - height
        } else {
            below
        };
        (below > 0 && above < room.height() as i32).then(|| format!("left:{left}px;top:{top}px"))
    };
    placed().unwrap_or_else(|| "visibility:hidden".to_owned())
}

/// Tells `point` of the name that the mouse has come to rest on.
#[hook]
pub fn use_pointing(
    file: Rc<SourceLines>,
    pointed: Option<Name>,
    point: Callback<Option<Name>>,
) -> Callback<MouseEvent> {
    /// A mouse that moves reports more often than this.
    const REST_MILLISECONDS: u32 = 20;
    let timer = use_mut_ref(|| None);
    Callback::from(move |event: MouseEvent| {
        let is_idle = event.buttons() == 0 && event.type_() == "mousemove";
        let name = name_under(&event, &file).filter(|_| is_idle);
        let is_on_card =
            event.type_() == "mousemove" && browser::target_within(&event, ".card").is_some();
        let point = point.clone();
        let is_news = name != pointed && !is_on_card;
        timer.replace(is_news.then(|| Timeout::new(REST_MILLISECONDS, move || point.emit(name))));
    })
}

pub fn extend_without_selecting(event: MouseEvent) {
    if event.shift_key() && line_under(&event).is_some() {
        event.prevent_default();
        browser::clear_text_selection();
        browser::focus(SOURCE);
    }
}

/// What a click of either button needs.
#[derive(Clone)]
pub struct Clicks {
    pub cursor: Cursor,
    pub file: Rc<SourceLines>,
    pub offer: Callback<Choices>,
    pub commands: Commands,
}

impl Clicks {
    /// A click on a name follows it. Anywhere else it moves the cursor, and with Shift it ends a range of lines.
    pub fn left(self) -> Callback<MouseEvent> {
        Callback::from(move |event: MouseEvent| {
            let Some(line) = line_under(&event).filter(|_| !browser::has_text_selection()) else {
                return;
            };
            let name = name_under(&event, &self.file).filter(|_| !event.shift_key());
            let column = name.as_ref().map_or(0, |name| name.at.column);
            (self.cursor).change(&|reading| reading.go(line, column, event.shift_key()));
            if let Some(name) = name.filter(|_| !self.file.is_prose) {
                lookups::follow(&self.commands, &name, self.offer.clone());
            }
        })
    }

    /// Offers a name's menu.
    pub fn right(self) -> Callback<MouseEvent> {
        Callback::from(move |event: MouseEvent| {
            let name = name_under(&event, &self.file)
                .filter(|it| it.link == Link::Name && !browser::has_text_selection());
            if let Some(name) = name {
                event.prevent_default();
                self.cursor.go(name.at.line, name.at.column);
                (self.offer).emit((name.clone(), lookups::menu(&self.commands, &name)));
            }
        })
    }
}
