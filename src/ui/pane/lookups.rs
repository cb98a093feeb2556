//! Where a name in the source leads: its definition, references, callers, callees or implementations.

use yew::prelude::*;

use crate::page::{Action, Inquiry, Shift};
use crate::protocol::{DefinitionsAt, Location, MeaningAt, Notice};
use crate::query::Field;
use crate::query::edit::literal;
use crate::tree::Meaning;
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
        item("Show callees", "C", callees),
        item("Find implementations", "i", implementations),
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

/// Acts once it is known which one thing a name is.
fn with_meaning(commands: &Commands, name: &Name, act: fn(&Commands, &Name, Meaning)) {
    let (commands, name) = (commands.clone(), name.clone());
    wasm_bindgen_futures::spawn_local(async move {
        let by_spelling = || Meaning {
            referent: name.text.clone(),
            is_member: false,
        };
        match commands
            .bridge
            .ask(MeaningAt {
                at: name.at.clone(),
            })
            .await
        {
            Ok(meaning) => act(&commands, &name, meaning.unwrap_or_else(by_spelling)),
            Err(problem) => commands.emit(Notice::Problem(problem)),
        }
    });
}

pub fn search(commands: &Commands, field: Field, referent: &str) {
    let is_plain = !referent.contains(|it: char| it.is_whitespace() || "\"()\\*?".contains(it));
    let value = if is_plain && referent.contains('@') {
        referent.to_owned()
    } else {
        literal(referent)
    };
    commands.emit(Action::Search(format!("{}:{value}", field.word())));
    browser::focus(browser::RESULTS);
}

pub fn references(commands: &Commands, name: &Name) {
    with_meaning(commands, name, |commands, _, meaning| {
        search(commands, Field::Refs, &meaning.referent)
    });
}

/// A function's are shown as a tree, and a member's as a listing.
pub fn callers(commands: &Commands, name: &Name) {
    with_meaning(commands, name, |commands, name, meaning| {
        if meaning.is_member {
            search(commands, Field::Callers, &meaning.referent);
        } else {
            commands.emit(Shift::Inquire(Inquiry::Callers(
                name.text.clone(),
                name.at.path.clone(),
            )));
        }
    });
}

pub fn callees(commands: &Commands, name: &Name) {
    commands.emit(Shift::Inquire(Inquiry::Callees(
        name.text.clone(),
        name.at.clone(),
    )));
}

pub fn implementations(commands: &Commands, name: &Name) {
    with_meaning(commands, name, |commands, name, meaning| {
        if meaning.is_member {
            search(commands, Field::Impls, &meaning.referent);
        } else {
            commands.emit(Notice::Done(format!(
                "{} is not a member of a known type.",
                name.text
            )));
        }
    });
}
