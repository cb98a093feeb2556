//! The sheet of keys and fields.

use yew::prelude::*;

use crate::query::Dialect;

const KEYS: &[(&str, &[(&str, &str)])] = &[
    (
        "Anywhere",
        &[
            ("/", "Filter"),
            ("s", "Search the source"),
            ("f", "Find a file"),
            ("1 2 3 4", "Lines, Functions, Members, Calls"),
            ("Ctrl+V", "Open a copied listing"),
            ("Esc", "Back to the results"),
            ("?", "This sheet"),
        ],
    ),
    (
        "Lines",
        &[
            ("↑ ↓ j k", "Move; with Shift, select"),
            ("Home End", "First, last"),
            ("← →", "Collapse, expand a group"),
            ("- +", "Collapse, expand all"),
            (".", "Filter to this group"),
            ("Ctrl+A Ctrl+C", "Select all, copy"),
            ("Enter", "Into the source"),
            ("c", "Callers of this function"),
            ("e", "Open in your editor"),
        ],
    ),
    (
        "Review",
        &[
            ("o t b", "Mark ok, todo, bug; on a heading, its group"),
            ("x", "Clear the mark"),
            ("y", "Confirm the function's stale marks"),
            ("n", "Write a note; after t or b, on that line"),
            ("]", "Next unreviewed"),
            ("u U", "Undo, redo"),
        ],
    ),
    (
        "Source",
        &[
            ("← →", "Pick a name"),
            ("d r c", "Definition, references, callers"),
            ("Alt+←", "Back"),
        ],
    ),
];

const GRAMMAR: &[(&str, &str)] = &[
    ("a b", "both words; case counts only with a capital"),
    ("\"a b\"", "a phrase"),
    ("/a.*b/", "a regular expression"),
    ("-a", "not"),
    ("(a OR b)", "either"),
];

pub fn help() -> Html {
    let keys = |(keys, meaning): &(&str, &'static str)| {
        html! { <><dt>{ for keys.split(' ').map(|key| html! { <kbd>{ key.to_owned() }</kbd> }) }</dt><dd>{ *meaning }</dd></> }
    };
    let term = |term: String, meaning: &'static str| html! { <><dt><code>{ term }</code></dt><dd>{ meaning }</dd></> };
    let fields = |dialect: Dialect| {
        dialect
            .fields()
            .iter()
            .map(|field| term(format!("{}:", field.word()), field.meaning()))
            .collect::<Html>()
    };
    html! {
        <div class="help" tabindex="0" role="group" aria-label="Keys and fields">
            { for KEYS.iter().map(|(title, list)| html! { <section><h3>{ *title }</h3><dl>{ for list.iter().map(keys) }</dl></section> }) }
            <section><h3>{ "Filter" }</h3><dl>{ for GRAMMAR.iter().map(|(text, meaning)| term((*text).to_owned(), meaning)) }{ fields(Dialect::Filter) }</dl></section>
            <section><h3>{ "Search" }</h3><dl>{ fields(Dialect::Search) }</dl></section>
        </div>
    }
}
