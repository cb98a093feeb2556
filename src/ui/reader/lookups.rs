//! Where a name in the source leads: its definition, references, callers, callees or implementations.

use yew::prelude::*;

use crate::page::{Action, Inquiry, Shift};
use crate::protocol::{
    CANCELLED, DefinitionsAt, IncludedBy, Link, Location, MeaningAt, Notice, SourceLines,
};
use crate::query::Field;
use crate::query::edit::literal;
use crate::tree::Meaning;
use crate::ui::browser;
use crate::ui::commands::Commands;
use crate::ui::widgets::MenuItem;
use crate::view_state::Change;

/// A name in the source, or what an `#include` names.
#[derive(Clone, PartialEq)]
pub struct Name {
    pub text: String,
    pub at: Location,
    pub link: Link,
}

impl Name {
    pub fn all_in(file: &SourceLines, line: u32) -> impl DoubleEndedIterator<Item = Self> {
        let spans = file.line(line).into_iter().flat_map(|line| &line.spans);
        spans.filter_map(move |part| {
            let at = Location {
                column: part.start + 1,
                ..Location::of_line(&file.path, line)
            };
            Some(Self {
                link: part.link?,
                text: part.span.text.clone(),
                at,
            })
        })
    }

    pub fn at(file: &SourceLines, line: u32, column: u32) -> Option<Self> {
        Self::all_in(file, line).find(|name| {
            (name.at.column..name.at.column + name.text.len() as u32).contains(&column)
        })
    }
}

/// Choices to be shown by a name.
pub type Choices = (Name, Vec<MenuItem>);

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

pub fn definition(commands: &Commands, name: &Name) {
    follow(commands, name, Callback::noop());
}

/// Goes to the likeliest definition, and lists them all if there are several. On the definition itself, and where an
/// `#include` may mean several files, it offers choices instead.
pub fn follow(commands: &Commands, name: &Name, offer: Callback<Choices>) {
    let (commands, name) = (commands.clone(), name.clone());
    wasm_bindgen_futures::spawn_local(async move {
        let outcome = match name.link {
            Link::Name => follow_name(&commands, &name).await,
            Link::Include => follow_include(&commands, &name).await,
        };
        match outcome {
            Ok(Some(choices)) => offer.emit((name, choices)),
            Ok(None) => {}
            Err(problem) if problem == CANCELLED => {}
            Err(problem) => commands.emit(Notice::Problem(problem)),
        }
    });
}

async fn follow_name(commands: &Commands, name: &Name) -> Result<Option<Vec<MenuItem>>, String> {
    let found = commands
        .bridge
        .ask(DefinitionsAt {
            at: name.at.clone(),
            limit: 1,
        })
        .await?;
    let Some(best) = found.entries.first() else {
        commands.emit(Notice::Done(format!(
            "This tree has no definition of {}.",
            name.text
        )));
        return Ok(None);
    };
    let at = Location {
        column: best.column + 1,
        ..Location::of_line(&best.path, best.line)
    };
    if at == name.at {
        return Ok(Some(menu(commands, name).split_off(1)));
    }
    commands.emit(Change::Source(Some(at)));
    if found.total > 1 {
        commands.emit(Shift::Inquire(Inquiry::Definitions(
            name.text.clone(),
            name.at.clone(),
        )));
    }
    Ok(None)
}

async fn follow_include(commands: &Commands, name: &Name) -> Result<Option<Vec<MenuItem>>, String> {
    let included = name.text.trim_matches(['<', '>', '"']).to_owned();
    let paths = commands
        .bridge
        .ask(IncludedBy {
            path: name.at.path.clone(),
            included: included.clone(),
        })
        .await?;
    let go = |path: &str| Change::Source(Some(Location::of_line(path, 1)));
    match &paths[..] {
        [] => commands.emit(Notice::Done(format!(
            "No file of this tree is known to be {included}."
        ))),
        [only] => commands.emit(go(only)),
        _ => {
            return Ok(Some(
                paths
                    .iter()
                    .map(|path| MenuItem::new(path.clone(), "", commands.with(go(path))))
                    .collect(),
            ));
        }
    }
    Ok(None)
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
    browser::focus_once_drawn(browser::RESULTS);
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
