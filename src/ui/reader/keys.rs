//! The keys of the source.

use std::rc::Rc;

use yew::prelude::*;

use super::cursor::Cursor;
use super::lookups::{self, Choices, Lookup, Name};
use crate::model::Verdict;
use crate::page::Action;
use crate::protocol::{Edit, Link, Location, Notice, SourceLines, TextOf};
use crate::ui::commands::Commands;
use crate::ui::{browser, clipboard, keyboard};
use crate::view_state::keys::Stroke;
use crate::wording::counted;

pub struct Keys {
    pub commands: Commands,
    pub cursor: Cursor,
    pub file: Rc<SourceLines>,
    pub offer: Callback<Choices>,
    /// Is told whether the key has put the cursor on a name, whose card is then to show.
    pub on_rest: Callback<bool>,
    pub has_card: bool,
}

impl Keys {
    /// Returns whether the key meant something here.
    pub fn press(&self, event: &KeyboardEvent) -> bool {
        let Some(Stroke { key, is_command }) = keyboard::stroke(event) else {
            return false;
        };
        let Self {
            commands,
            cursor,
            file,
            ..
        } = self;
        if is_command {
            return key == "c" && !browser::has_text_selection() && self.copy();
        }
        self.on_rest.emit(matches!(
            key.as_str(),
            "ArrowRight" | "l" | "ArrowLeft" | "h"
        ));
        let now = cursor.now();
        let mut names = Name::all_in(file, now.line);
        let name =
            Name::at(file, now.line, now.column).or_else(|| Name::all_in(file, now.line).next());
        let pick = |name: Option<Name>| {
            name.into_iter()
                .for_each(|it| cursor.go(it.at.line, it.at.column))
        };
        let follow = |name: Name, look_up: Lookup| {
            cursor.go(now.line, name.at.column);
            look_up(commands, &name);
        };
        let mark = |verdict| {
            commands.emit(Edit::MarkLine(
                Location {
                    column: 0,
                    ..now.location()
                },
                verdict,
            ))
        };
        match (key.as_str(), name) {
            (key, _) if cursor.step(key, event.shift_key(), file.total) => {
                browser::clear_text_selection()
            }
            ("ArrowRight" | "l", _) => pick(names.find(|it| it.at.column > now.column)),
            ("ArrowLeft" | "h", _) if now.column == 0 => pick(names.next_back()),
            ("ArrowLeft" | "h", _) => {
                pick(names.rfind(|it| it.at.column + it.text.len() as u32 <= now.column))
            }
            ("Enter", Some(name)) if name.link == Link::Name => {
                cursor.go(now.line, name.at.column);
                self.offer
                    .emit((name.clone(), lookups::menu(commands, &name)));
            }
            ("Enter" | "d", Some(name)) => {
                cursor.go(now.line, name.at.column);
                lookups::follow(commands, &name, self.offer.clone());
            }
            ("r", Some(name)) => follow(name, lookups::references),
            ("c", Some(name)) => follow(name, lookups::callers),
            ("C", Some(name)) => follow(name, lookups::callees),
            ("i", Some(name)) => follow(name, lookups::implementations),
            ("o", _) => mark(Some(Verdict::Ok)),
            ("t", _) => mark(Some(Verdict::Todo)),
            ("b", _) => mark(Some(Verdict::Bug)),
            ("x", _) => mark(None),
            ("n", _) => _ = browser::focus(browser::LINE_NOTE) || browser::focus(browser::NOTE),
            ("Escape", _) if self.has_card => {}
            ("Escape", _) => {
                commands.emit(Action::ReadAlone(false));
                browser::focus_soon(browser::RESULTS);
            }
            _ => return false,
        }
        true
    }

    /// Copies the selected lines, of which only some may be drawn.
    fn copy(&self) -> bool {
        let (commands, now) = (self.commands.clone(), self.cursor.now());
        let question = TextOf {
            lines: now.selection().start() - 1..*now.selection().end(),
            path: now.from.at.path,
        };
        wasm_bindgen_futures::spawn_local(async move {
            let bridge = commands.bridge.clone();
            commands.emit(
                match clipboard::copy(async move { bridge.ask(question).await }).await {
                    Ok(text) => {
                        Notice::Done(format!("Copied {}.", counted(text.lines().count(), "line")))
                    }
                    Err(problem) => Notice::Problem(problem),
                },
            );
        });
        true
    }
}
