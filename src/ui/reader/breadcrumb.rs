//! Names the tree, the folders, the file and the function that the reader is in.

use yew::prelude::*;

use crate::page::{Action, Inquiry, Shift};
use crate::ui::commands::Commands;

pub fn breadcrumb(tree: &str, path: &str, function: Option<&str>, commands: &Commands) -> Html {
    let crumb = |class: &'static str, name: &str, to: Option<&str>| {
        let to = to.map(str::to_owned);
        let onclick = commands.on(move || Action::Files(to.clone()));
        html! { <button {class} tabindex="-1" title="Show in Files (F)" {onclick}>{ name.to_owned() }</button> }
    };
    let mut end = 0;
    let parts = path.split_inclusive('/').map(|part| {
        end += part.len();
        crumb(
            if end == path.len() { "file" } else { "folder" },
            part,
            Some(&path[..end]),
        )
    });
    html! {
        <span class="breadcrumb">
            { crumb("root", tree, None) }
            <span class="where">{ for parts }</span>
            if let Some(name) = function {
                <button
                    class="scope" tabindex="-1" title="Show the outline"
                    onclick={commands.with(Shift::Inquire(Inquiry::Outline))}
                ><code>{ format!("{name}()") }</code></button>
            }
        </span>
    }
}
