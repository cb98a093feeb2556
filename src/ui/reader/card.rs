//! The card under a name: what it is, and where it leads.

use web_sys::HtmlElement;
use yew::prelude::*;

use super::cursor::Cursor;
use super::lookups::{self, Lookup, Name};
use super::pointer::place_by;
use crate::protocol::DescriptionAt;
use crate::syntax::Tag;
use crate::tree::Description;
use crate::ui::commands::{use_answer, use_commands};
use crate::wording::grouped;

#[derive(PartialEq, Properties)]
pub struct CardProps {
    pub name: Name,
    /// It goes to the name before a link is followed, so that Back returns there.
    pub cursor: Cursor,
}

#[component]
pub fn Card(CardProps { name, cursor }: &CardProps) -> Html {
    let (commands, node) = (use_commands(), use_node_ref());
    let answer = use_answer(Some(DescriptionAt {
        at: name.at.clone(),
    }));
    let (placed, at) = (node.clone(), name.at.clone());
    use_effect(move || {
        if let Some(card) = placed.cast::<HtmlElement>() {
            let _ = card.set_attribute(
                "style",
                &place_by(&at, card.offset_width(), card.offset_height()),
            );
        }
    });
    let Some(Ok(Some(about))) = answer.as_deref() else {
        return Html::default();
    };
    let link = |label: String, look_up: Lookup| {
        let (commands, name, cursor) = (commands.clone(), name.clone(), cursor.clone());
        let onclick = move |_| {
            cursor.go(name.at.line, name.at.column);
            look_up(&commands, &name)
        };
        html! { <button class="link" tabindex="-1" {onclick}>{ label }</button> }
    };
    let place = match &about.place {
        Some((path, line)) => format!("{path}:{line}"),
        None => "Look for its definition".to_owned(),
    };
    let is_callable = matches!(about.tag, Some(Tag::Function | Tag::Prototype));
    let is_slot = about.tag == Some(Tag::Member)
        && about
            .declaration
            .as_ref()
            .is_some_and(|it| it.contains("(*"));
    html! {
        <div ref={node} class="card" role="note" aria-label={format!("About {}", about.name)} aria-live="polite">
            <code>{ about.declaration.clone().unwrap_or_else(|| about.name.clone()) }</code>
            if let Some(comment) = &about.comment { <p>{ comment.clone() }</p> }
            <div class="leads">
                <span class="hint">{ kind(about) }</span>
                { link(place, lookups::definition) }
                if about.others > 0 { <span class="hint">{ format!("or {} more", grouped(about.others)) }</span> }
                <span class="spring" />
                { link("Uses".to_owned(), lookups::references) }
                if is_callable || is_slot { { link("Callers".to_owned(), lookups::callers) } }
                if is_slot { { link("Implementations".to_owned(), lookups::implementations) } }
            </div>
        </div>
    }
}

/// `member of sk_buff`
fn kind(Description { tag, owner, .. }: &Description) -> String {
    match (tag, owner) {
        (Some(Tag::Member), None) => "member of an unknown type".to_owned(),
        (Some(Tag::Prototype), None) => "function, declared at".to_owned(),
        (Some(Tag::Extern), None) => "variable, declared at".to_owned(),
        _ => match (tag.and_then(Tag::word), owner) {
            (Some(word), Some(owner)) => format!("{word} of {owner}"),
            (word, _) => word.unwrap_or_default().to_owned(),
        },
    }
}
