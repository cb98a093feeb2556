//! The rule between the results and the source, which is dragged or moved by arrow keys.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::page::{Action, Preferences};
use crate::ui::browser;
use crate::ui::commands::use_commands;

/// As in the stylesheet: from this width on, the source stands beside the results.
const BESIDE: &str = "(min-width: 1100px)";
const PROPERTIES: [&str; 2] = ["--beside", "--above"];
const DEFAULTS: [u8; 2] = [48, 52];
const LIMITS: (u8, u8) = (20, 80);

#[derive(PartialEq, Properties)]
pub struct SplitProps {
    pub preferences: Preferences,
}

/// An index into [`Preferences::split`].
fn axis() -> usize {
    usize::from(!browser::matches_media(BESIDE))
}

fn apply(rule: &Element, axis: usize, percent: u8) {
    if let Some(work) = rule.parent_element() {
        let style = work.unchecked_into::<HtmlElement>().style();
        let _ = style.set_property(PROPERTIES[axis], &format!("{percent}%"));
    }
}

#[component]
pub fn Split(SplitProps { preferences }: &SplitProps) -> Html {
    let (commands, node, dragged) = (use_commands(), use_node_ref(), use_mut_ref(|| None));
    let shares = [0, 1].map(|axis| {
        preferences.split[axis]
            .unwrap_or(DEFAULTS[axis])
            .clamp(LIMITS.0, LIMITS.1)
    });
    use_effect_with((shares, node.clone()), |(shares, node)| {
        if let Some(rule) = node.cast() {
            (0..shares.len()).for_each(|axis| apply(&rule, axis, shares[axis]));
        }
    });
    let store = {
        let preferences = preferences.clone();
        commands.act.reform(move |percent: Option<u8>| {
            let mut preferences = preferences.clone();
            preferences.split[axis()] = percent.map(|it| it.clamp(LIMITS.0, LIMITS.1));
            Action::Prefer(preferences)
        })
    };
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        let _ = event
            .target_unchecked_into::<Element>()
            .set_pointer_capture(event.pointer_id());
    };
    let onpointermove = {
        let dragged = dragged.clone();
        move |event: PointerEvent| {
            let rule: Element = event.target_unchecked_into();
            let Some(work) = rule
                .parent_element()
                .filter(|_| rule.has_pointer_capture(event.pointer_id()))
            else {
                return;
            };
            let room = work.get_bounding_client_rect();
            let share = [
                (f64::from(event.client_x()) - room.left()) / room.width(),
                (f64::from(event.client_y()) - room.top()) / room.height(),
            ];
            let percent = ((share[axis()] * 100.0).round() as u8).clamp(LIMITS.0, LIMITS.1);
            apply(&rule, axis(), percent);
            dragged.replace(Some(percent));
        }
    };
    let onpointerup = {
        let store = store.clone();
        move |_| {
            dragged
                .take()
                .into_iter()
                .for_each(|percent| store.emit(Some(percent)))
        }
    };
    let ondblclick = store.reform(|_| None);
    let onkeydown = move |event: KeyboardEvent| {
        let by = match event.key().as_str() {
            "ArrowLeft" | "ArrowUp" if !event.alt_key() => -4,
            "ArrowRight" | "ArrowDown" if !event.alt_key() => 4,
            _ => return,
        };
        event.prevent_default();
        store.emit(Some(shares[axis()].saturating_add_signed(by)));
    };
    html! {
        <div
            ref={node} class="split" role="separator" tabindex="0" aria-label="Room for the results"
            aria-orientation={["vertical", "horizontal"][axis()]} aria-valuenow={shares[axis()].to_string()}
            aria-valuemin={LIMITS.0.to_string()} aria-valuemax={LIMITS.1.to_string()}
            {onpointerdown} {onpointermove} {onpointerup} {ondblclick} {onkeydown}
        />
    }
}
