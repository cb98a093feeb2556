//! Where a name in the source leads: its definition, references or callers.

use yew::prelude::*;

use super::navigator::Inquiry;
use crate::page::Action;
use crate::protocol::{DefinitionsAt, Location, Notice};
use crate::query::edit::literal;
use crate::ui::browser;
use crate::ui::commands::Commands;
use crate::ui::widgets::MenuItem;
use crate::view_state::Change;

#[derive(Clone, PartialEq)]
pub struct Name {
    pub text: String,
    pub at: Location,
}

#[derive(Clone)]
pub struct Lookups {
    pub commands: Commands,
    pub inquiry: UseStateSetter<Inquiry>,
}

impl Lookups {
    pub fn menu(&self, name: &Name) -> Vec<MenuItem> {
        let item = |label: &'static str, key, look_up: fn(&Self, &Name)| {
            let (lookups, name) = (self.clone(), name.clone());
            MenuItem::new(
                label,
                key,
                Callback::from(move |()| look_up(&lookups, &name)),
            )
        };
        vec![
            item("Go to definition", "d", Self::definition),
            item("Find references", "r", Self::references),
            item("Show callers", "c", Self::callers),
        ]
    }

    /// Goes to the likeliest definition, and lists them all if there are several.
    pub fn definition(&self, name: &Name) {
        let (Self { commands, inquiry }, name) = (self.clone(), name.clone());
        wasm_bindgen_futures::spawn_local(async move {
            let question = DefinitionsAt {
                at: name.at.clone(),
                limit: 1,
            };
            match commands.bridge.ask(question).await {
                Ok(found) if found.total > 0 => {
                    let best = found.entries.first();
                    commands.emit(Change::Source(
                        best.map(|it| Location::of_line(&it.path, it.line)),
                    ));
                    if found.total > 1 {
                        inquiry.set(Inquiry::Definitions(name.text, name.at));
                    }
                }
                Ok(_) => commands.emit(Notice::Done(format!(
                    "This tree has no definition of {}.",
                    name.text
                ))),
                Err(problem) => commands.emit(Notice::Problem(problem)),
            }
        });
    }

    pub fn references(&self, name: &Name) {
        self.commands
            .emit(Action::Search(format!("refs:{}", literal(&name.text))));
        browser::focus(browser::RESULTS);
    }

    pub fn callers(&self, name: &Name) {
        self.inquiry
            .set(Inquiry::Callers(name.text.clone(), name.at.path.clone()));
    }
}
