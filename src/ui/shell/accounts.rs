//! The dialogs that account for what a listing or a tree does not show.

use yew::prelude::*;

use crate::model::{GoneMark, SkippedLine};
use crate::protocol::{Edit, GoneMarks, ListingKey, Portion, SkippedFiles, SkippedLines, TreeInfo};
use crate::tree::Skipped;
use crate::ui::browser;
use crate::ui::commands::{use_commands, use_list};
use crate::ui::widgets::more_button;

const PAGE: u32 = 200;

/// `describe` gives an entry's heading and its text.
fn account<T>(
    answer: Option<&Result<Portion<T>, String>>,
    more: Callback<MouseEvent>,
    describe: fn(&T) -> (String, String),
) -> Html {
    let Some(Ok(list)) = answer else {
        return Html::default();
    };
    let entry = |(heading, text): (String, String)| html! { <><dt>{ heading }</dt><dd><code>{ text }</code></dd></> };
    html! {
        <div class="entries" tabindex="0" role="group" aria-label="List">
            <dl>{ for list.entries.iter().map(describe).map(entry) }</dl>
            { more_button(list.more(), more) }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct OfListing {
    pub of: ListingKey,
}

pub fn tree_account(tree: Option<&TreeInfo>) -> Html {
    html! {
        if let Some(tree) = tree {
            { for tree.caveats.iter().map(|caveat| html! { <p>{ caveat.sentence.clone() }</p> }) }
            if tree.skipped > 0 { <FilesSkipped key={tree.serial} /> }
        }
    }
}

#[component]
fn FilesSkipped() -> Html {
    let (answer, more) = use_list(Box::new(|limit| SkippedFiles { limit }), PAGE);
    account(answer.as_deref(), more, |file: &Skipped| {
        (file.reason.word().to_owned(), file.path.clone())
    })
}

#[component]
pub fn LinesSkipped(OfListing { of }: &OfListing) -> Html {
    let key = of.clone();
    let (answer, more) = use_list(
        Box::new(move |limit| SkippedLines {
            key: key.clone(),
            limit,
        }),
        PAGE,
    );
    account(answer.as_deref(), more, |line: &SkippedLine| {
        (format!("line {}", line.number), line.text.clone())
    })
}

#[component]
pub fn MarksGone(OfListing { of }: &OfListing) -> Html {
    let (commands, key) = (use_commands(), of.clone());
    let (answer, more) = use_list(
        Box::new(move |limit| GoneMarks {
            key: key.clone(),
            limit,
        }),
        PAGE,
    );
    let key = of.clone();
    let forget = move |_| {
        commands.emit(Edit::ForgetGone(key.clone()));
        browser::close_dialog();
    };
    html! {
        <>
            { account(answer.as_deref(), more, describe_gone) }
            <div class="buttons">
                <p class="hint">
                    { "The marks are kept, and return if their lines do. They leave with a review file." }
                </p>
                <button onclick={forget}>{ "Forget them" }</button>
            </div>
        </>
    }
}

fn describe_gone(
    GoneMark {
        path,
        line,
        text,
        marking,
    }: &GoneMark,
) -> (String, String) {
    let opinions = marking.opinions.iter().map(|opinion| opinion.headline());
    let place = path
        .iter()
        .cloned()
        .chain(line.map(|line| format!("line {line}")));
    let heading = [
        opinions.collect::<Vec<_>>().join("; "),
        place.collect::<Vec<_>>().join(", "),
    ];
    let mut body = text
        .as_deref()
        .map_or("(only a hash of its text was stored)", str::trim)
        .to_owned();
    if let Some(note) = &marking.note {
        body.extend(["\nNote: ", note]);
    }
    (heading.join(" · "), body)
}
