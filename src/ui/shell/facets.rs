//! One facet: a field's values with their counts. A click includes a value, and its minus excludes it.

use std::rc::Rc;

use yew::prelude::*;

use crate::model::Access;
use crate::protocol::{Facet, FacetValue, Gesture};
use crate::query::Field;
use crate::query::edit::Choice;
use crate::ui::commands::use_commands;
use crate::ui::widgets::{access_letter, more_button};
use crate::view_state::Change;
use crate::wording::grouped;

#[derive(PartialEq, Properties)]
pub struct FacetListProps {
    pub facet: Rc<Facet>,
}

#[component]
pub fn FacetList(FacetListProps { facet }: &FacetListProps) -> Html {
    let (commands, field) = (use_commands(), facet.field);
    let largest = facet
        .values
        .iter()
        .map(|value| u64::from(value.count))
        .max()
        .unwrap_or(0)
        .max(1);
    let value = |value: &FacetValue| {
        let toggle = |choice| {
            Change::Choose(
                field,
                value.term.clone(),
                if value.choice == choice {
                    Choice::Free
                } else {
                    choice
                },
            )
        };
        let (include, exclude) = (toggle(Choice::Included), toggle(Choice::Excluded));
        let is_excluded = value.choice == Choice::Excluded;
        let onclick = {
            let exclude = exclude.clone();
            commands.act.reform(move |event: MouseEvent| {
                if event.alt_key() || event.shift_key() || is_excluded {
                    exclude.clone()
                } else {
                    include.clone()
                }
                .into()
            })
        };
        let name = match (value.name.as_str(), field) {
            ("", Field::Via) => "(bare)",
            ("", _) => "(none)",
            (name, _) => name,
        };
        let style = format!(
            "--share:{}%;--depth:{}",
            u64::from(value.count) * 100 / largest,
            value.depth
        );
        html! {
            <li class={classes!("facet", is_excluded.then_some("excluded"))} {style}>
                if let Some(folder) = &value.folder {
                    <button
                        class="twisty" aria-expanded={folder.is_open.to_string()}
                        aria-label={format!("Contents of {name}")}
                        onclick={commands.with(Gesture::ToggleFolder(folder.path.clone()))}
                    />
                }
                <button
                    class="pick" aria-pressed={(value.choice == Choice::Included).to_string()}
                    title={value.term.clone()} {onclick}
                >
                    if field == Field::Access {
                        <span class={classes!("access", value.name.clone())} aria-hidden="true">
                            { access_letter(Access::from_word(name)) }
                        </span>
                    }
                    <span>{ name.to_owned() }</span>{ " " }<span class="count">{ grouped(value.count) }</span>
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
    html! {
        <section class="facets" data-field={field.word()}>
            <h2 title={field.meaning()}>{ title }</h2>
            <ul>{ for facet.values.iter().map(value) }</ul>
            { more_button(facet.more, commands.with(Gesture::MoreValues(field))) }
        </section>
    }
}
