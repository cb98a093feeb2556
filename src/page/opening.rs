//! Opens, searches and closes: the site's own files, and the user's.

use super::action::{Dialog, FileHandle, Intake, Start};
use super::effect::{Effect, Target};
use super::pasting::Pasting;
use super::state::{ClosedSeed, Meant, State};
use super::{address, problems, searching};
use crate::protocol::{
    ListingInfo, ListingKey, Notice, Origin, Request, TreeKey, is_archive_name,
    seeds_opened_at_first,
};
use crate::view_state::{Change, View};

/// Opens the report that this file was saved with and the small seeds, the shown one first.
pub fn start(state: &mut State, start: Start) {
    state.seeds = start.seeds.into();
    let mut fragment = start.fragment;
    match start.report {
        Ok(None) => {}
        Ok(Some(report)) => {
            for (key, file) in report.listings {
                state
                    .effects
                    .push(state.library.open_file(key, file, Origin::Bundled));
            }
            if fragment.len() <= 1 {
                fragment = report.fragment;
            }
        }
        Err(problem) => state.notify(Notice::Problem(problem)),
    }
    if let Some(last) = state
        .preferences
        .last_view
        .clone()
        .filter(|_| fragment.len() <= 1)
    {
        state.effects.push(Effect::SetAddress {
            fragment: last.clone(),
            is_new_step: false,
        });
        fragment = last;
    }
    address::follow(state, &fragment);
    let listings: Vec<_> = state
        .seeds
        .iter()
        .filter(|seed| !seed.is_tree())
        .cloned()
        .collect();
    for seed in seeds_opened_at_first(&listings, |seed| (&seed.name, seed.size)) {
        state.fetch_if_new(&ListingKey::file(&seed.name));
    }
}

pub fn open_seed(state: &mut State, name: String) {
    if state.archives().any(|seed| seed.name == name) {
        state.pending.browses = Some(true);
    }
    state.fetch(name, Origin::File);
}

pub fn fetched(state: &mut State, name: &str, origin: Origin, file: Result<FileHandle, String>) {
    state.fetching.retain(|other| other != name);
    let is_tree = state.archives().any(|seed| seed.name == name);
    match file {
        Ok(file) if is_tree => {
            state.meant = Meant::Site(name.to_owned());
            state.effects.push(state.library.open_site_tree(name, file));
        }
        Ok(file) => state.effects.push(state.library.open_file(
            ListingKey::file(name),
            file,
            origin,
        )),
        Err(problem) => {
            if let Some(query) = state.pending.search.take_if(|_| is_tree) {
                searching::hold(state, query, Some(TreeKey::Site(name.to_owned())));
            }
            problems::tell(state, Notice::Problem(problem));
        }
    }
    if let Some(query) = state.pending.search.take_if(|_| is_tree) {
        searching::send(state, query);
    }
    state.await_engine();
}

pub fn open(state: &mut State, mut intake: Intake) {
    let text = match &intake {
        Intake::Paste(text) => Some(text),
        _ => None,
    };
    let link = text.and_then(|text| fragment_of_share_link(text));
    match text.filter(|_| state.dialog == Some(Dialog::Paste) && link.is_none()) {
        Some(text) => state.pasting = Pasting::of(text),
        None => state.effects.push(Effect::CloseDialog),
    }
    if let Some(fragment) = link {
        state.effects.push(Effect::SetAddress {
            fragment: fragment.to_owned(),
            is_new_step: true,
        });
        return address::follow(state, fragment);
    }
    state.pending.has_opened_own = true;
    if let Some(name) = name_of_tree(&intake) {
        state.meant = Meant::Own(Some(name.clone()));
        state.pending.browses = state.pending.attach.is_none().then_some(false);
    }
    let is_folder = matches!(intake, Intake::Folder(..) | Intake::Kept(..));
    if let Intake::Folder(folder) = &mut intake {
        // Only the open tree has the files that are said to be unchanged.
        let is_open = state.open_tree() == Some(TreeKey::Local(folder.name.clone()))
            && !state.is_loading_tree();
        folder.facts.changed.take_if(|_| !is_open);
    }
    let is_again = matches!(&intake, Intake::Folder(folder) if folder.facts.changed.is_some());
    if is_again {
        let attached = state
            .shown()
            .into_iter()
            .find(|it| it.has_source && it.searched_in.is_none());
        state.pending.attach = attached.map(|it| it.key.clone());
        state.pending.browses = None;
    }
    let is_awaited =
        state.view.tree.as_ref().map(TreeKey::name) == name_of_tree(&intake).map(String::as_str);
    if is_folder && !is_awaited && !is_again && state.pending.attach.is_none() {
        state.effects.push(Effect::Focus(Target::Search));
    }
    state
        .effects
        .extend(state.library.open(intake, &state.workspace, &state.view));
    let to_attach = state.pending.attach.take().filter(|_| is_folder);
    if let Some(key) = to_attach.filter(|key| state.view.lens.listings == [key.clone()]) {
        state.send(Request::Attach(key));
    }
    // A search that waits for a folder goes on waiting while a listing is opened.
    if is_folder || state.listed_files.is_none() {
        if let Some(query) = state.pending.search.take() {
            searching::send(state, query);
        }
        state.is_listing_folder = false;
    }
    state.notices.clear();
    state.await_engine();
}

/// As far as names tell. The engine may refuse it before the page has heard of a job.
fn name_of_tree(intake: &Intake) -> Option<&String> {
    match intake {
        Intake::Folder(folder) => Some(&folder.name),
        Intake::Files(files) => files
            .iter()
            .map(|(name, _)| name)
            .find(|it| is_archive_name(it)),
        Intake::Kept(name, _) => Some(name),
        Intake::Paste(_) => None,
    }
}

/// A link made by another copy of refsift, such as a single file on someone else's disk, opens in
/// this one if it is pasted.
fn fragment_of_share_link(text: &str) -> Option<&str> {
    let text = text.trim();
    let fragment = &text[text.find('#')?..];
    let is_address = text.contains("://") && !text.contains(char::is_whitespace);
    (is_address && View::from_fragment(fragment).shared.is_some()).then_some(fragment)
}

pub fn listing_folder(state: &mut State, is_listing: bool) {
    state.is_listing_folder = is_listing;
    let is_in_vain = !is_listing && state.fetching.is_empty();
    if let Some(query) = state.pending.search.take_if(|_| is_in_vain) {
        searching::hold(state, query, None);
    }
}

pub fn attach(state: &mut State) {
    match (&state.view.lens.listings[..], &state.workspace.tree) {
        ([key], Some(_)) => state.send(Request::Attach(key.clone())),
        (keys, _) => {
            state.pending.attach = keys.first().cloned();
            state.effects.push(Effect::PickFolder);
        }
    }
}

pub fn close_if_safe(state: &mut State, key: ListingKey) {
    if state
        .workspace
        .listing(&key)
        .is_some_and(|listing| listing.is_at_risk)
    {
        state.effects.push(Effect::ConfirmClosing(key));
    } else {
        close(state, key);
    }
}

pub fn close(state: &mut State, key: ListingKey) {
    state.library.forget(&key);
    if let Some(listing) = (state.seed_position(&key)).and(state.workspace.listing(&key)) {
        let (name, lines) = (listing.name(), listing.coverage.total());
        (state.closed_seeds).insert(key.clone(), ClosedSeed { name, lines });
    }
    state.pinned.retain(|other| *other != key);
    // With a tree open, that is what is left of its last search.
    let is_next = |it: &&ListingInfo| {
        it.key != key
            && !(key.is_search()
                && state.workspace.tree.is_some()
                && state.seed_position(&it.key).is_some())
    };
    let other = state.listings().rfind(is_next);
    let change = match other.filter(|_| state.view.lens.listings == [key.clone()]) {
        Some(other) => Change::Listing(other.key.clone()),
        None => Change::Closed(key.clone()),
    };
    address::change(state, change);
    state.send(Request::Close(key));
}
