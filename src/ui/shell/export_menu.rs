//! The ways out, under captions that say what each would hold.

use yew::prelude::*;

use crate::export::Format;
use crate::page::{Dialog, Saving};
use crate::protocol::{Leaving, WhatWouldLeave};
use crate::site;
use crate::ui::commands::{use_answer, use_commands};
use crate::ui::widgets::{Menu, MenuItem};

#[component]
pub fn ExportMenu() -> Html {
    let (commands, is_open) = (use_commands(), use_state_eq(|| false));
    let answer = use_answer(is_open.then_some(WhatWouldLeave {}));
    let leaving = answer.as_deref().and_then(|answer| answer.as_ref().ok());
    let caption = |title, describe: fn(&Leaving) -> String| {
        MenuItem::caption(title, leaving.map_or("counting…".to_owned(), describe))
    };
    let save = |label, hint, what: Saving| MenuItem::new(label, hint, commands.with(what));
    let view = |label, hint, format| save(label, hint, Saving::View(format));
    let mut items = vec![
        caption("What is shown", |leaving| leaving.view.to_string()),
        view("Quickfix", "for Vim and Emacs", Format::Quickfix),
        view("Text", "as grep prints it", Format::Text),
        view("OpenGrok text", "", Format::OpenGrok),
        view("JSON Lines", "with every label", Format::Jsonl),
        view("CSV", "for a spreadsheet", Format::Csv),
        view("SARIF", "verdicts as suppressions", Format::Sarif),
        view("Markdown report", "coverage and findings", Format::Markdown),
        caption("All of it, whatever the filter", describe_whole).apart(),
        save("Review file", "the listing and its marks", Saving::Review),
        save("Save as HTML", "the app with this listing", Saving::Report),
        save("Share as a link…", "holds the code", Saving::Link),
        MenuItem::new(
            "Link lines to an editor…",
            "",
            commands.with(Dialog::LinkTemplate),
        )
        .apart(),
    ];
    let app = || save("Download refsift", "one file, works offline", Saving::App);
    items.extend(site::single_file_url().map(|_| app()));
    html! { <Menu label="Export" {items} on_toggle={Callback::from(move |now| is_open.set(now))} /> }
}

fn describe_whole(leaving: &Leaving) -> String {
    match &leaving.earlier {
        Some(earlier) => format!(
            "{}. HTML also has the earlier listing: {earlier}",
            leaving.listings
        ),
        None => leaving.listings.to_string(),
    }
}
