//! One facet: a field's values with their counts. A click includes a value, and its minus excludes it.

use std::rc::Rc;

use yew::prelude::*;

use crate::model::Access;
use crate::protocol::{Facet, FacetValue, Gesture};
use crate::query::Field;
use crate::query::edit::Choice;
use crate::ui::browser;
use crate::ui::commands::use_commands;
use crate::ui::widgets::{access_letter, more_button};
use crate::view_state::Change;
use crate::wording::{counted, grouped};

#[derive(PartialEq, Properties)]
pub struct FacetListProps {
    pub facet: Rc<Facet>,
}

#[component]
pub fn FacetList(FacetListProps { facet }: &FacetListProps) -> Html {
    let (commands, field) = (use_commands(), facet.field);
    let own_count = |value: &FacetValue| u64::from(value.added.unwrap_or(value.count));
    let largest = facet.values.iter().map(own_count).max().unwrap_or(0).max(1);
    let value = |value: &FacetValue| {
        let is_excluded = value.choice == Choice::Excluded;
        let opposite = if is_excluded {
            Choice::Free
        } else {
            Choice::Excluded
        };
        let exclude = Change::Choose(field, value.term.clone(), opposite);
        let onclick = {
            let (pick, exclude) = (Change::pick(field, value), exclude.clone());
            commands.act.reform(move |event: MouseEvent| {
                let excludes = event.alt_key() || event.shift_key();
                if excludes { &exclude } else { &pick }.clone().into()
            })
        };
        let title = match value.added {
            Some(added) => format!(
                "{}: adds {} to those shown",
                value.term,
                counted(added, "line")
            ),
            None => value.term.clone(),
        };
        let name = match (value.name.as_str(), field) {
            ("", Field::Via) => "(bare)",
            ("", Field::Owner) => "(none known)",
            ("", _) => "(none)",
            (name, _) => name,
        };
        let style = format!(
            "--share:{}%;--depth:{}",
            own_count(value) * 100 / largest,
            value.depth
        );
        html! {
            <li key={value.term.clone()} class={classes!("facet", is_excluded.then_some("excluded"))} {style}>
                if let Some(folder) = &value.folder {
                    <button
                        class="twisty" aria-expanded={folder.is_open.to_string()}
                        aria-label={format!("Contents of {name}")}
                        onclick={commands.with(Gesture::ToggleFolder(folder.path.clone()))}
                    />
                }
                <button
                    class="pick" aria-pressed={(value.choice == Choice::Included).to_string()}
                    {title} {onclick}
                >
                    if field == Field::Access {
                        <span class={classes!("access", value.name.clone())} aria-hidden="true">
                            { access_letter(Access::from_word(name)) }
                        </span>
                    }
                    <span>{ name.to_owned() }</span>{ " " }
                    if let Some(added) = value.added {
                        <span class="added" aria-hidden="true" data-added={grouped(added)} />
                    }
                    <span class="count">{ grouped(value.count) }</span>
                </button>
                <button
                    class="exclude" tabindex="-1" aria-pressed={is_excluded.to_string()}
                    aria-label={format!("Exclude {name}")} title="Exclude (Shift+Enter)"
                    onclick={commands.with(exclude)}
                >{ "−" }</button>
            </li>
        }
    };
    let title = match field {
        Field::Func => "function",
        field => field.word(),
    };
    // The button may go with its click, and the first of the new values is next after the last of these.
    let more = commands.act.reform(move |_| {
        browser::focus_first(&format!(
            "[data-field={}] li:last-child .pick",
            field.word()
        ));
        Gesture::MoreValues(field).into()
    });
    html! {
        <section class="facets" data-field={field.word()}>
            <h2 title={field.meaning()}>{ title }</h2>
            <ul>{ for facet.values.iter().map(value) }</ul>
            { more_button(facet.more, more) }
        </section>
    }
}
