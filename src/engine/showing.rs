//! Changes which listings are shown, and about which symbol.

use super::desk::OpenedId;
use super::jobs::{Purpose, Relabel};
use super::parts::Parts;
use super::presenter::Toil;
use crate::document::Relabelling;
use crate::model::RowId;
use crate::protocol::{Lens, ListingKey, Reply};

pub fn show(parts: &mut Parts, generation: Option<u32>, lens: Lens, row: Option<RowId>) {
    // A symbol that was refused is not tried again with each key that is typed in the filter.
    let before = parts.presenter.lens();
    let is_other_subject = (before.only(), &before.symbol) != (lens.only(), &lens.symbol);
    let is_other_comparison = !before.keys().eq(lens.keys()) || before.against != lens.against;
    parts.presenter.show(generation, lens, row);
    if is_other_subject {
        follow_chosen_symbol(parts);
    }
    if is_other_comparison {
        survey_compared(parts);
    }
}

/// A comparison tells which functions changed once both of its sides are surveyed.
pub fn survey_compared(parts: &mut Parts) {
    if parts.presenter.lens().against.is_some() {
        for id in parts.shown_ids() {
            parts.survey(id);
        }
    }
}

/// Goes to a listing, and has the page told to follow, which saves it asking.
pub fn go_to(parts: &mut Parts, key: ListingKey) {
    parts
        .arrivals
        .push((key.clone(), parts.presenter.generation()));
    if parts.presenter.lens().only() == Some(&key) {
        return;
    }
    let opened = parts.desk.listings.find(&key);
    let lens = Lens {
        symbol: opened.and_then(|it| it.chosen_symbol()).map(str::to_owned),
        listings: vec![key],
        ..Lens::default()
    };
    show(parts, None, lens, None);
}

/// Labels the shown listing for the lens's symbol: at once if it is small, and else as a job.
pub fn follow_chosen_symbol(parts: &mut Parts) {
    let lens = parts.presenter.lens();
    let typed = lens.symbol.as_deref();
    let opened = (lens
        .only()
        .and_then(|key| parts.desk.listings.find_mut(key)))
    .filter(|it| it.is_complete() && it.chosen_symbol() != typed);
    let wanted = (opened.as_ref()).map(|it| Purpose::Relabel(it.id, lens.symbol.clone()));
    (parts.jobs).take(|it| {
        matches!(it.purpose, Purpose::Relabel(..)) && Some(&it.purpose) != wanted.as_ref()
    });
    let wanted = wanted.filter(|wanted| !parts.jobs.any(|it| it == wanted));
    let Some((opened, purpose)) = opened.zip(wanted) else {
        return;
    };
    let begun = Relabelling::new(opened.consult().0, typed)
        .and_then(|mut it| Ok((it.step(opened.consult().0, &mut Default::default())?, it)));
    match begun {
        Ok((true, mut relabelling)) => relabelling.apply(opened.rework()),
        Ok((false, relabelling)) => {
            let (id, content) = (opened.id, opened.revisions().content);
            parts.jobs.start(
                purpose,
                Relabel {
                    id,
                    content,
                    relabelling,
                },
            );
        }
        Err(error) => (parts.outbox).complain(format!("That symbol cannot be used. {error}.")),
    }
}

/// Returns to the symbol that a listing's labels are for.
pub fn keep_symbol(parts: &mut Parts, id: OpenedId) {
    let symbol = parts
        .desk
        .listings
        .get(id)
        .and_then(|it| it.chosen_symbol());
    let lens = Lens {
        symbol: symbol.map(str::to_owned),
        ..parts.presenter.lens().clone()
    };
    fall_back(parts, lens);
}

/// Shows what needs no such work. A filter stays in its box, since it was typed.
pub fn give_up(parts: &mut Parts, toil: Toil) {
    if toil == Toil::Filtering {
        parts.has_given_up = true;
        return parts.presenter.give_up_filter();
    }
    let mut lens = parts.presenter.lens().clone();
    lens.listings.truncate(1);
    lens.against = None;
    let first = lens.only().and_then(|key| parts.desk.listings.find(key));
    lens.symbol = first.and_then(|it| it.chosen_symbol()).map(str::to_owned);
    fall_back(parts, lens);
}

fn fall_back(parts: &mut Parts, lens: Lens) {
    parts.has_given_up = true;
    parts.presenter.show(None, lens.clone(), None);
    parts.refresh();
    let generation = parts.presenter.generation();
    parts.outbox.send(Reply::FellBack { generation, lens });
}
