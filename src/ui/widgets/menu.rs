//! A button that opens a list of commands.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

#[derive(Clone, PartialEq)]
pub struct MenuItem {
    pub label: AttrValue,
    pub hint: AttrValue,
    /// Absent for a caption, which only says something of the items below it.
    pub run: Option<Callback<()>>,
    pub starts_group: bool,
}

impl MenuItem {
    pub fn new(label: impl Into<AttrValue>, hint: &'static str, run: Callback<()>) -> Self {
        Self {
            label: label.into(),
            hint: hint.into(),
            run: Some(run),
            starts_group: false,
        }
    }

    pub fn caption(title: &'static str, contents: String) -> Self {
        Self {
            label: title.into(),
            hint: contents.into(),
            run: None,
            starts_group: false,
        }
    }

    pub fn apart(self) -> Self {
        Self {
            starts_group: true,
            ..self
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct MenuProps {
    pub label: &'static str,
    pub items: Vec<MenuItem>,
    /// Is told whether the menu is open.
    #[prop_or_default]
    pub on_toggle: Callback<bool>,
}

#[component]
pub fn Menu(
    MenuProps {
        label,
        items,
        on_toggle,
    }: &MenuProps,
) -> Html {
    let is_open = use_state_eq(|| false);
    let button = use_node_ref();
    let on_toggle = on_toggle.clone();
    use_effect_with(*is_open, move |&is_open| on_toggle.emit(is_open));
    let onclick = {
        let is_open = is_open.clone();
        move |_| is_open.set(!*is_open)
    };
    // Otherwise the press would close the open list, and the click open it again.
    let onmousedown = |event: MouseEvent| event.prevent_default();
    let on_close = {
        let (is_open, button) = (is_open.clone(), button.clone());
        Callback::from(move |returns_focus| {
            is_open.set(false);
            button
                .cast::<HtmlElement>()
                .filter(|_| returns_focus)
                .map(|button| button.focus());
        })
    };
    html! {
        <div class="menu">
            <button
                ref={button} class="opens" aria-haspopup="menu" aria-expanded={is_open.to_string()}
                {onclick} {onmousedown}
            >{ *label }</button>
            if *is_open { { menu_list(*label, items.clone(), None, on_close) } }
        </div>
    }
}

/// `on_close` is told whether the focus is to go back where it came from.
pub fn menu_list(
    label: impl Into<AttrValue>,
    items: Vec<MenuItem>,
    style: Option<String>,
    on_close: Callback<bool>,
) -> Html {
    html! { <MenuList label={label.into()} {items} {style} {on_close} /> }
}

#[derive(PartialEq, Properties)]
struct MenuListProps {
    label: AttrValue,
    items: Vec<MenuItem>,
    style: Option<String>,
    on_close: Callback<bool>,
}

#[component]
fn MenuList(
    MenuListProps {
        label,
        items,
        style,
        on_close,
    }: &MenuListProps,
) -> Html {
    let list = use_node_ref();
    let focus =
        |item: Option<Element>| item.map(|item| item.unchecked_into::<HtmlElement>().focus());
    use_effect_with(list.clone(), move |list| {
        drop(focus(
            list.cast::<Element>()
                .and_then(|list| list.query_selector("button").ok()?),
        ))
    });
    let onkeydown = {
        let on_close = on_close.clone();
        move |event: KeyboardEvent| {
            let item: Element = event.target_unchecked_into();
            let (first, last) = item
                .parent_element()
                .map(|list| (list.first_element_child(), list.last_element_child()))
                .unwrap_or_default();
            event.stop_propagation();
            match event.key().as_str() {
                "ArrowDown" => drop(focus(item.next_element_sibling().or(first))),
                "ArrowUp" => drop(focus(item.previous_element_sibling().or(last))),
                "Escape" | "Tab" => on_close.emit(true),
                _ => return,
            }
            event.prevent_default();
        }
    };
    let onfocusout = {
        let (on_close, list) = (on_close.clone(), list.clone());
        move |event: FocusEvent| {
            let next = event.related_target();
            if !list
                .get()
                .is_some_and(|list| list.contains(next.as_ref().and_then(JsCast::dyn_ref)))
            {
                on_close.emit(false);
            }
        }
    };
    let item = |MenuItem {
                    label,
                    hint,
                    run,
                    starts_group,
                }: &MenuItem| {
        let class = starts_group.then_some("apart");
        let Some(run) = run.clone() else {
            return html! {
                <p role="menuitem" aria-disabled="true" tabindex="-1" class={classes!("caption", class)}>
                    <strong>{ label.clone() }</strong>{ " " }<span class="contents">{ hint.clone() }</span>
                </p>
            };
        };
        let on_close = on_close.clone();
        let onclick = move |_| {
            on_close.emit(true);
            run.emit(());
        };
        html! {
            <button role="menuitem" tabindex="-1" {class} {onclick}>
                { label.clone() }<span class="hint">{ hint.clone() }</span>
            </button>
        }
    };
    // Safari gives a clicked button no focus, which would close the list before the click.
    let onmousedown = |event: MouseEvent| event.prevent_default();
    html! {
        <div
            ref={list} class="popup" role="menu" aria-label={label.clone()} style={style.clone()}
            {onkeydown} {onfocusout} {onmousedown}
        >
            { for items.iter().map(item) }
        </div>
    }
}
