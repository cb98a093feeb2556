//! Where a name in the source leads: its definition, references or callers.

use yew::prelude::*;

use crate::page::{Action, Inquiry, Shift};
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

pub type Lookup = fn(&Commands, &Name);

pub fn menu(commands: &Commands, name: &Name) -> Vec<MenuItem> {
    let item = |label: &'static str, key, look_up: Lookup| {
        let (commands, name) = (commands.clone(), name.clone());
        MenuItem::new(
            label,
            key,
            Callback::from(move |()| look_up(&commands, &name)),
        )
    };
    vec![
        item("Go to definition", "d", definition),
        item("Find references", "r", references),
        item("Show callers", "c", callers),
    ]
}

/// Goes to the likeliest definition, and lists them all if there are several.
pub fn definition(commands: &Commands, name: &Name) {
    let (commands, name) = (commands.clone(), name.clone());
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
                    commands.emit(Shift::Inquire(Inquiry::Definitions(name.text, name.at)));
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

pub fn references(commands: &Commands, name: &Name) {
    commands.emit(Action::Search(format!("refs:{}", literal(&name.text))));
    browser::focus(browser::RESULTS);
}

pub fn callers(commands: &Commands, name: &Name) {
    let inquiry = Inquiry::Callers(name.text.clone(), name.at.path.clone());
    commands.emit(Shift::Inquire(inquiry));
}
