//! The Calls view: a picture of who passes the symbol to whom, and the same as a table.

use std::rc::Rc;

use yew::prelude::*;

use crate::protocol::{CallItem, CallLink, CallNode, CallPicture, Summary};
use crate::ui::commands::use_commands;
use crate::view_state::Change;
use crate::wording::grouped;

/// In pixels.
const NODE_HEIGHT: usize = 26;
const WIDEST_LINK: u64 = 12;

#[derive(PartialEq, Properties)]
pub struct PictureProps {
    pub picture: Rc<CallPicture>,
}

#[derive(Clone, Copy, PartialEq)]
enum Node {
    Caller(usize),
    Callee(usize),
}

#[component]
pub fn Picture(PictureProps { picture }: &PictureProps) -> Html {
    let CallPicture {
        callers,
        callees,
        links,
    } = &**picture;
    let commands = use_commands();
    // The links of the node under the pointer stand out from the rest.
    let pointed = use_state_eq(|| None::<Node>);
    let point = |node| {
        let pointed = pointed.setter();
        Callback::from(move |_| pointed.set(node))
    };
    let height = callers.len().max(callees.len()) * NODE_HEIGHT;
    // Each side is spread over the whole height.
    let middle = |index: usize, count: usize| (2 * index + 1) * height / (2 * count);
    // What is lumped together has a scale of its own, or it would dwarf all that is named.
    let is_lump = |link: &CallLink| callers[link.caller].is_rest || callees[link.callee].is_rest;
    let heaviest = [false, true].map(|lump| {
        links
            .iter()
            .filter(|link| is_lump(link) == lump)
            .map(|link| link.count)
            .max()
            .unwrap_or(0)
            .max(4)
    });
    let link = |link: &CallLink| {
        let CallLink {
            caller,
            callee,
            count,
        } = *link;
        let (from, to) = (middle(caller, callers.len()), middle(callee, callees.len()));
        let focus = pointed.map(|node| {
            if [Node::Caller(caller), Node::Callee(callee)].contains(&node) {
                "lit"
            } else {
                "faded"
            }
        });
        let (caller, callee) = (&callers[caller], &callees[callee]);
        let tenths = (u64::from(count) * WIDEST_LINK * 10
            / u64::from(heaviest[usize::from(is_lump(link))]))
        .max(3);
        html! {
            <path
                class={classes!(is_lump(link).then_some("rest"), focus)}
                d={format!("M0 {from}C50 {from} 50 {to} 100 {to}")}
                stroke-width={format!("{}.{}", tenths / 10, tenths % 10)}
                onclick={commands.with_focus_back(Change::Narrow(picture.link_terms(link)))}
            >
                <title>{ format!("{} → {}: {}", caller.name, callee.name, grouped(count)) }</title>
            </path>
        }
    };
    let node = |(node, which): (&CallNode, Node)| {
        html! {
            <button
                tabindex="-1" class={node.is_rest.then_some("rest")} title={node.name.clone()}
                onmouseenter={point(Some(which))} onmouseleave={point(None)}
                onclick={commands.with_focus_back(Change::Narrow(node.terms.clone()))}
            >
                <code>{ node.name.clone() }</code><span class="count">{ grouped(node.count) }</span>
            </button>
        }
    };
    html! {
        <div class="picture" role="group" aria-label="Picture of the calls in the table" tabindex="0">
            <div style={format!("height:{height}px")}>
                <div class="callers">{ for callers.iter().zip((0..).map(Node::Caller)).map(node) }</div>
                <svg viewBox={format!("0 0 100 {}", height.max(1))} preserveAspectRatio="none" aria-hidden="true">
                    { for links.iter().map(link) }
                </svg>
                <div class="callees">{ for callees.iter().zip((0..).map(Node::Callee)).map(node) }</div>
            </div>
        </div>
    }
}

pub fn head(summary: &Summary) -> (Html, u32) {
    let cells = html! {
        <>
            <span role="columnheader" class="name">{ summary.units.clone() }</span>
            <span role="columnheader" class="name">{ "pass it to" }</span>
            <span role="columnheader" class="position">{ "argument" }</span>
            <span role="columnheader" class="lines-count">{ "lines" }</span>
        </>
    };
    (cells, 24)
}

pub fn cells(call: &CallItem) -> Html {
    let arguments: Vec<_> = call.arguments.iter().map(u8::to_string).collect();
    html! {
        <>
            <span role="gridcell" class="name" title={call.caller.path.clone()}>
                <code>{ call.caller.full_name() }</code>
            </span>
            <span role="gridcell" class="name"><code>{ call.callee.clone() }</code></span>
            <span role="gridcell" class="position">{ arguments.join(", ") }</span>
            <span role="gridcell" class="lines-count">{ grouped(call.count) }</span>
        </>
    }
}
