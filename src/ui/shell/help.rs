//! The sheet of keys and fields.

use yew::prelude::*;

use crate::query::Dialect;

const KEYS: &[(&str, &[(&str, &str)])] = &[
    (
        "Anywhere",
        &[
            ("/", "Filter"),
            ("s", "Search the source; ↑ for earlier searches"),
            ("f F", "Find a file, browse the files"),
            ("R", "Read the changed files, and search again"),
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
            ("← →", "Pick a name, and see what it is"),
            ("d r", "Definition, references"),
            ("c C", "Callers, callees"),
            ("i", "What is put in this member"),
            ("Ctrl+F :", "Find in the file, go to a line"),
            ("O", "Outline"),
            ("Shift+↓ Ctrl+C", "Select lines, copy them"),
            ("o t b x n", "Mark this line, or write a note"),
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
    let keys = KEYS
        .iter()
        .map(|(title, keys)| section(title, keys.iter().map(key_entry).collect()));
    let grammar = GRAMMAR
        .iter()
        .map(|(text, meaning)| term_entry((*text).to_owned(), meaning));
    html! {
        <div class="help" tabindex="0" role="group" aria-label="Keys and fields">
            { for keys }
            { section("Filter", grammar.chain(fields(Dialect::Filter)).collect()) }
            { section("Search", fields(Dialect::Search).collect()) }
        </div>
    }
}

fn section(title: &'static str, entries: Html) -> Html {
    html! { <section><h3>{ title }</h3><dl>{ entries }</dl></section> }
}

fn key_entry((keys, meaning): &(&str, &'static str)) -> Html {
    let key = |key: &str| html! { <kbd>{ key.to_owned() }</kbd> };
    html! { <><dt>{ for keys.split(' ').map(key) }</dt><dd>{ *meaning }</dd></> }
}

fn term_entry(term: String, meaning: &'static str) -> Html {
    html! { <><dt><code>{ term }</code></dt><dd>{ meaning }</dd></> }
}

fn fields(dialect: Dialect) -> impl Iterator<Item = Html> {
    let fields = dialect.fields().iter();
    fields.map(|field| term_entry(format!("{}:", field.word()), field.meaning()))
}
