//! Changes which listings are shown, and about which symbol.

use super::parts::Parts;
use crate::model::RowId;
use crate::protocol::{Lens, ListingKey};

pub fn show(parts: &mut Parts, generation: Option<u32>, lens: Lens, row: Option<RowId>) {
    parts.presenter.show(generation, lens, row);
    follow_chosen_symbol(parts);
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

pub fn follow_chosen_symbol(parts: &mut Parts) {
    let lens = parts.presenter.lens();
    let id = lens.only().and_then(|key| parts.desk.listings.id_of(key));
    let Some(opened) = id.and_then(|id| parts.desk.listings.get_mut(id)) else {
        return;
    };
    let typed = lens.symbol.as_deref();
    if opened.is_complete()
        && opened.chosen_symbol() != typed
        && let Err(error) = opened.rework().choose_symbol(typed)
    {
        parts
            .outbox
            .complain(format!("That symbol cannot be used. {error}."));
    }
}
