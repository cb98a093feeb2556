//! The lists beside the source: an outline, callers or callees as a tree, and definitions.

use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::page::{Inquiry, Navigation, Shift};
use crate::protocol::{CalleesAt, CallersOf, DefinitionsAt, Location, OutlineOf, Portion};
use crate::syntax::Tag;
use crate::tree::{OutlineEntry, Reference, Site, Use};
use crate::ui::commands::{Commands, use_commands, use_list};
use crate::ui::widgets::more_button;
use crate::ui::{browser, keyboard};
use crate::view_state::Change;

/// Where the reader is.
#[derive(Clone, PartialEq)]
pub enum Here {
    Function(String),
    Line(String, u32),
}

impl Here {
    fn is_at(&self, site: &Site) -> bool {
        matches!(self, Self::Line(path, line) if (path, *line) == (&site.path, site.line))
    }
}

fn list<T>(
    answer: Option<&Result<Portion<T>, String>>,
    more: Callback<MouseEvent>,
    entry: impl Fn(&T) -> Html,
) -> Html {
    match answer {
        None => html! { <p class="hint">{ "Looking…" }</p> },
        Some(Err(problem)) => html! { <p class="hint">{ problem.clone() }</p> },
        Some(Ok(list)) if list.total == 0 => html! { <p class="hint">{ "None in this tree." }</p> },
        Some(Ok(list)) => html! {
            <>
                <ul>{ for list.entries.iter().map(entry) }</ul>
                { more_button(list.more(), more) }
            </>
        },
    }
}

/// `qp.c:120`
fn short_place(site: &Site) -> String {
    format!(
        "{}:{}",
        site.path.rsplit('/').next().unwrap_or_default(),
        site.line
    )
}

#[derive(PartialEq, Properties)]
pub struct OutlineProps {
    pub path: String,
    pub here: Here,
}

#[component]
pub fn Outline(OutlineProps { path, here }: &OutlineProps) -> Html {
    let (commands, typed) = (use_commands(), use_state(String::new));
    let question = {
        let path = path.clone();
        move |filter, limit| OutlineOf {
            path: path.clone(),
            filter,
            limit,
        }
    };
    let (ask, filter) = (question.clone(), (*typed).clone());
    let (answer, more) = use_list(Box::new(move |limit| ask(filter.clone(), limit)), 300);
    let value_of = |event: &Event| event.target_unchecked_into::<HtmlInputElement>().value();
    let setter = typed.setter();
    let oninput = move |event: InputEvent| setter.set(value_of(&event));
    let onkeydown = move |event: KeyboardEvent| {
        if keyboard::is_key(&event, "Enter") {
            // The list that is drawn may be of an earlier letter.
            spawn_local(go_to_definition(
                question(value_of(&event), 1000),
                commands.clone(),
            ));
        } else if keyboard::is_key(&event, "Escape") {
            event.prevent_default();
            browser::focus(browser::SOURCE);
            commands.emit(Shift::Inquire(Inquiry::Nothing));
        }
    };
    let entry = |entry: &OutlineEntry| {
        let is_here = match here {
            Here::Function(name) => entry.name == *name && entry.tag != Tag::Prototype,
            Here::Line(_, line) => entry.line == *line,
        };
        let (name, detail) = (entry.name.clone(), entry.tag.word().unwrap_or_default());
        html! { <Entry {name} {detail} at={Location::of_line(path, entry.line)} {is_here} /> }
    };
    html! {
        <>
            <input
                id={browser::OUTLINE} type="search" aria-label="Name in this file" placeholder="Part of a name"
                spellcheck="false" autocomplete="off" value={(*typed).clone()} {oninput} {onkeydown}
            />
            if let Some(Ok(Portion { total: 0, .. })) = answer.as_deref() {
                <p class="hint">{ "None in this file." }</p>
            } else {
                { list(answer.as_deref(), more, entry) }
            }
        </>
    }
}

/// To the definition of exactly the typed name if there is one, and else to the first that fits.
async fn go_to_definition(question: OutlineOf, commands: Commands) {
    let Ok(Portion { entries, .. }) = commands.bridge.ask(question.clone()).await else {
        return;
    };
    let rank = |it: &&OutlineEntry| (it.name != question.filter, it.tag == Tag::Prototype);
    if let Some(entry) = entries.iter().min_by_key(rank) {
        commands.emit(Change::Source(Some(Location::of_line(
            &question.path,
            entry.line,
        ))));
        browser::focus(browser::SOURCE);
    }
}

#[derive(PartialEq, Properties)]
pub struct DefinitionsProps {
    pub at: Location,
    pub here: Here,
}

#[component]
pub fn Definitions(DefinitionsProps { at, here }: &DefinitionsProps) -> Html {
    let at = at.clone();
    let (answer, more) = use_list(
        Box::new(move |limit| DefinitionsAt {
            at: at.clone(),
            limit,
        }),
        60,
    );
    list(answer.as_deref(), more, |site: &Site| {
        let at = Location::of_line(&site.path, site.line);
        html! { <Entry name={site.text.clone()} detail={short_place(site)} {at} is_here={here.is_at(site)} /> }
    })
}

/// A place in the tree of callers or callees.
#[derive(Clone, PartialEq)]
pub struct Branch {
    /// The call sites that lead here.
    pub name: String,
    pub navigation: Rc<Navigation>,
    pub here: Here,
}

impl Branch {
    fn below(&self, site: &Site) -> Self {
        Self {
            name: format!("{}{}:{}:{}\n", self.name, site.path, site.line, site.column),
            ..self.clone()
        }
    }

    fn leads_to_callees(&self) -> bool {
        matches!(self.navigation.inquiry, Inquiry::Callees(..))
    }
}

#[derive(PartialEq, Properties)]
pub struct CalleesProps {
    pub at: Location,
    pub branch: Branch,
}

#[component]
pub fn Callees(CalleesProps { at, branch }: &CalleesProps) -> Html {
    let at = at.clone();
    let (answer, more) = use_list(
        Box::new(move |limit| CalleesAt {
            at: at.clone(),
            limit,
        }),
        60,
    );
    list(
        answer.as_deref(),
        more,
        |Reference { site, kind }: &Reference| {
            let (name, how) = match kind {
                Use::MemberCall => (format!(".{}", site.name), ""),
                Use::Implementation => (site.name.clone(), "possible, "),
                Use::Call | Use::Address => (site.name.clone(), ""),
            };
            let at = Location {
                column: site.column + 1,
                ..Location::of_line(&site.path, site.line)
            };
            let detail = format!("{how}{}", short_place(site));
            html! { <Entry {name} {detail} {at} is_here={branch.here.is_at(site)} opens={branch.below(site)} /> }
        },
    )
}

#[derive(PartialEq, Properties)]
pub struct CallersProps {
    pub name: String,
    /// The file in which the function was met.
    pub in_file: String,
    pub branch: Branch,
}

#[component]
pub fn Callers(
    CallersProps {
        name,
        in_file,
        branch,
    }: &CallersProps,
) -> Html {
    let (name, in_file) = (name.clone(), in_file.clone());
    let ask = move |limit| CallersOf {
        name: name.clone(),
        in_file: in_file.clone(),
        limit,
    };
    let (answer, more) = use_list(Box::new(ask), 60);
    list(
        answer.as_deref(),
        more,
        |Reference { site, kind }: &Reference| {
            let how = match kind {
                Use::Call | Use::Implementation => String::new(),
                Use::MemberCall => format!("possible, by .{}, ", site.name),
                Use::Address => "not a call, ".to_owned(),
            };
            html! {
                <Entry
                    name={site.scope.clone().unwrap_or_else(|| site.text.clone())}
                    detail={format!("{how}{}", short_place(site))}
                    at={Location::of_line(&site.path, site.line)}
                    is_here={branch.here.is_at(site)}
                    opens={site.scope.as_ref().map(|_| branch.below(site))}
                />
            }
        },
    )
}

#[derive(PartialEq, Properties)]
struct EntryProps {
    name: String,
    detail: AttrValue,
    at: Location,
    is_here: bool,
    /// Present for a function, whose callers or callees open below it. Only such an entry needs to know where
    /// the reader is, so the rest need not be drawn again.
    #[prop_or_default]
    opens: Option<Branch>,
}

#[component]
fn Entry(
    EntryProps {
        name,
        detail,
        at,
        is_here,
        opens,
    }: &EntryProps,
) -> Html {
    let commands = use_commands();
    let is_open = (opens.as_ref()).is_some_and(|it| it.navigation.opened.contains(&it.name));
    let branch = opens.as_ref().map(|branch| branch.name.clone());
    let set_open = commands.act.filter_reform(move |is_open| {
        let name = branch.clone()?;
        Some(Shift::Branch { name, is_open }.into())
    });
    let toggle = {
        let set_open = set_open.clone();
        move |_| _ = set_open.emit(!is_open)
    };
    let onkeydown = move |event: KeyboardEvent| {
        // Alt with an arrow is Back or Forward.
        match keyboard::stroke(&event)
            .filter(|it| !it.is_command)
            .map(|it| it.key)
            .as_deref()
        {
            Some("ArrowRight") => _ = set_open.emit(true),
            Some("ArrowLeft") => _ = set_open.emit(false),
            _ => {}
        }
    };
    let node = use_node_ref();
    use_effect_with((*is_here, node.clone()), |(is_here, node)| {
        if let Some(element) = node.cast().filter(|_| *is_here) {
            browser::reveal(&element);
        }
    });
    let has_callees = opens.as_ref().is_some_and(Branch::leads_to_callees);
    let below = if has_callees { "Callees" } else { "Callers" };
    let go = commands.with(Change::Source(Some(at.clone())));
    html! {
        <li>
            <div ref={node} class="entry" {onkeydown}>
                if opens.is_some() {
                    <button
                        class="twisty" tabindex="-1" aria-expanded={is_open.to_string()}
                        aria-label={format!("{below} of {name}")} onclick={toggle}
                    />
                }
                <button class="target" aria-current={is_here.then_some("true")} title={at.path.clone()} onclick={go}>
                    <code>{ name.clone() }</code><span class="hint">{ detail.clone() }</span>
                </button>
            </div>
            if let Some(branch) = opens.clone().filter(|_| is_open) {
                if has_callees {
                    <Callees at={at.clone()} {branch} />
                } else {
                    <Callers name={name.clone()} in_file={at.path.clone()} {branch} />
                }
            }
        </li>
    }
}
