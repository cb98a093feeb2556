//! The rows and group headings of the Lines view.

use yew::prelude::*;

use crate::model::{Access, Certainty, Change, Mark, Role};
use crate::protocol::{GroupItem, Item, LineItem, Page, ReportItem, Whereabouts};
use crate::query::Field;
use crate::query::edit::term;
use crate::ui::widgets::{
    access_letter, access_meaning, code, explain_whereabouts, mark_sign, path, progress_bar,
};
use crate::wording::{counted, grouped};

/// Which parts of its place a row shows for itself.
#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub path: bool,
    pub scope: bool,
}

impl Place {
    /// About how many characters of code fit in a grid this wide.
    pub fn code_width(self, pixels: u32) -> u32 {
        const GUTTER: u32 = 130;
        let pixels = if self.path || self.scope {
            pixels * 7 / 10
        } else {
            pixels
        };
        (pixels.saturating_sub(GUTTER) * 10 / 73).max(24)
    }
}

pub fn line(line: &LineItem, place: Place) -> (Classes, Html) {
    let class = classes!(
        "line",
        (line.role == Role::Context).then_some("context"),
        line.after_gap.then_some("after-gap"),
        line.change.map(Change::word),
        line.report.is_some().then_some("reported"),
    );
    let sign = match line.change {
        Some(Change::New) => "+",
        Some(Change::Changed) => "~",
        Some(Change::Gone) => "−",
        Some(Change::Same) | None => "",
    };
    let mark = Some(line.mark.word()).filter(|_| line.mark != Mark::None);
    let access = line.access.map(|access| access.word());
    let meaning = line
        .access
        .map(|access| format!("This line {}", access_meaning(access)));
    let meaning = meaning
        .filter(|_| line.access != Some(Access::Unknown))
        .or(access.map(str::to_owned));
    let in_place = line.whereabouts.filter(|it| *it == Whereabouts::InPlace);
    let cells = html! {
        <>
            <span role="gridcell" class={classes!("mark", mark)} title={mark} aria-label={mark}>
                { mark_sign(line.mark) }
            </span>
            if let Some(change) = line.change {
                <span role="gridcell" class="sign" title={change.word()}>{ sign }</span>
            }
            <span
                role="gridcell" class={classes!("number", in_place.map(|_| "in-place"))}
                title={in_place.map(explain_whereabouts)}
            >
                { line.line.map(|line| line.to_string()).unwrap_or_default() }
            </span>
            <span
                role="gridcell" class={classes!("access", access)} title={meaning} aria-label={access}
                data-terms={access.map(|access| term(Field::Access, access))}
            >
                { access_letter(line.access) }
            </span>
            <span role="gridcell" class="text">
                if let Some(report) = &line.report {
                    { reported(line, report) }
                } else {
                    <code>{ code(&line.code) }</code>
                }
                if line.is_in_changed_function {
                    <span
                        class="badge" data-terms={term(Field::Around, "changed")}
                        title="The line is the same, but its function is not"
                    >{ "function changed" }</span>
                }
                if line.is_added {
                    <span class="badge" title="It is no hit: it was marked in the source">{ "added" }</span>
                }
                if let Some(tag) = &line.tag {
                    <span class="badge" data-terms={term(Field::Tag, tag)}>{ tag.clone() }</span>
                }
                if line.lacks_owner {
                    <span class="badge" data-terms={term(Field::Owner, "")} title="Its holder's type is not known">
                        { "owner unknown" }
                    </span>
                }
                if line.is_possible_call {
                    <span
                        class="badge" data-terms={term(Field::Call, Certainty::Possible.word())}
                        title="It calls a member, which may hold another function"
                    >{ "possible" }</span>
                }
                if let Some(reason) = &line.reason { <span class="reason">{ reason.clone() }</span> }
                if let Some((verdict, doubt)) = line.stale {
                    <span class={classes!("badge", "was", verdict.word())} title={format!("Stale: {}", doubt.reason())}>
                        { format!("was {}", verdict.word()) }
                    </span>
                }
                if let Some((whereabouts, badge)) = line.whereabouts.and_then(|it| Some((it, badge_of(it)?))) {
                    <span class="badge" title={explain_whereabouts(whereabouts)}>{ badge }</span>
                }
                if let Some(note) = &line.note { <span class="note">{ note.replace('\n', " · ") }</span> }
            </span>
            if place.path || place.scope {
                <span role="gridcell" class="place">
                    if let Some(scope) = line.scope.as_ref().filter(|_| place.scope) {
                        <span class="scope">{ format!("{scope}()") }</span>
                    }
                    if let Some(file) = line.path.as_ref().filter(|_| place.path) { { path(file) } }
                </span>
            }
        </>
    };
    (class, cells)
}

/// A finding's severity, its code if that is known, and its message.
fn reported(line: &LineItem, report: &ReportItem) -> Html {
    let counts = [(report.notes, "note"), (report.steps, "step")]
        .into_iter()
        .filter(|&(count, _)| count > 0);
    html! {
        <>
            if let Some(word) = report.severity.map(|it| it.word()) {
                <span class={format!("badge severity is-{word}")} data-terms={term(Field::Severity, word)}>
                    { word }
                </span>
            }
            if report.has_code || report.message.is_none() { <code>{ code(&line.code) }</code> }
            if let Some(message) = &report.message {
                <span class="message" title={message.clone()}>{ message.clone() }</span>
            }
            if let Some(rule) = &report.rule {
                <span class="badge rule" data-terms={term(Field::Rule, rule)} title={rule.clone()}>
                    { rule.clone() }
                </span>
            }
            { for counts.map(|(count, noun)| html! { <span class="badge">{ counted(count, noun) }</span> }) }
        </>
    }
}

fn badge_of(whereabouts: Whereabouts) -> Option<String> {
    Some(match whereabouts {
        Whereabouts::InPlace | Whereabouts::OtherSide => return None,
        Whereabouts::Moved(line) => format!("moved to {line}"),
        Whereabouts::TextChanged => "differs in tree".to_owned(),
        Whereabouts::FileMissing => "not in the tree".to_owned(),
    })
}

pub fn group(group: &GroupItem) -> (Classes, Html) {
    let name = match (group.field, group.name.as_str()) {
        (Some(Field::Path), "") => html! { <i>{ "no file" }</i> },
        (Some(Field::Func), "") => html! { <i>{ "no function" }</i> },
        (Some(Field::Owner), "") => html! { <i>{ "no known owner" }</i> },
        (Some(field), "") => html! { <i>{ format!("no {}", field.word()) }</i> },
        (Some(Field::Path), name) => path(name),
        (Some(Field::Func | Field::Callee), name) => html! { <code>{ format!("{name}()") }</code> },
        (Some(Field::Member | Field::Owner | Field::Shape), name) => {
            html! { <code>{ name.to_owned() }</code> }
        }
        (_, name) => html! { <span>{ name.to_owned() }</span> },
    };
    let coverage = group.coverage;
    let cell = html! {
        <span role="gridcell" aria-expanded={group.is_open.to_string()} style={format!("--depth:{}", group.depth)}>
            { name }
            if !group.terms.is_empty() {
                <span class="only" data-terms={group.terms.clone()} title="Filter to these lines (.)">{ "only" }</span>
            }
            <span class="count">
                if coverage.has_begun() { { progress_bar(coverage) }{ format!("{} / ", grouped(coverage.reviewed())) } }
                { grouped(coverage.total()) }
            </span>
        </span>
    };
    (
        classes!("group", (group.depth > 0).then_some("inner")),
        cell,
    )
}

/// The place of the top row, whose headings may have scrolled away.
pub fn crumb(page: &Page) -> Html {
    let mut in_view = page
        .items
        .iter()
        .skip(page.top.saturating_sub(page.first) as usize);
    let top = in_view.next().and_then(|item| {
        if let Item::Line(line) = &**item {
            Some(line)
        } else {
            None
        }
    });
    html! {
        if let Some(line) = top.filter(|_| page.top > 0) {
            <div class="crumb" aria-hidden="true">
                { path(line.path.as_deref().unwrap_or_default()) }
                if let Some(scope) = &line.scope { <code>{ format!("{scope}()") }</code> }
            </div>
        }
    }
}
