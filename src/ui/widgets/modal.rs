//! A dialog, on the browser's own, which holds the focus and gives it back.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::bits::{Icon, icon_button};
use crate::page::Action;
use crate::ui::browser;
use crate::ui::commands::use_commands;

#[derive(PartialEq, Properties)]
pub struct ModalProps {
    pub title: AttrValue,
    #[prop_or_default]
    pub wide: bool,
    pub children: Html,
}

#[component]
pub fn Modal(
    ModalProps {
        title,
        wide,
        children,
    }: &ModalProps,
) -> Html {
    let (commands, node) = (use_commands(), use_node_ref());
    use_effect_with(node.clone(), |node| {
        drop(
            node.cast::<HtmlDialogElement>()
                .map(|dialog| dialog.show_modal()),
        )
    });
    let on_backdrop = {
        let node = node.clone();
        move |event: MouseEvent| {
            if event.target_dyn_into() == node.get() {
                browser::close_dialog();
            }
        }
    };
    html! {
        <dialog
            ref={node} class={wide.then_some("wide")} aria-label={title.clone()}
            onclose={commands.on(|| Action::Dialog(None))} onmousedown={on_backdrop}
        >
            <div class="sheet">
                <h2>{ title.clone() }</h2>
                { children.clone() }
                { icon_button(Icon::Close, "Close", Callback::from(|_| browser::close_dialog())) }
            </div>
        </dialog>
    }
}
