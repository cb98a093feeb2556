//! Opens and closes listings and trees.
//!
//! Invariant: what is open is replaced only once its replacement has proved good.

use std::io::Read;
use std::rc::Rc;

use super::closing::{abandon, cancel, close, fail, remove};
use super::desk::{OpenedId, Stage};
use super::jobs::{
    AttachTree, AwaitFolder, KeepOffline, LoadArchive, LoadKept, LoadListing, LoadPublished,
    LoadReview, Purpose, RunSearch,
};
use super::marker;
use super::parts::Parts;
use super::port::Effect;
use super::{adding, room, showing};
use crate::compact_sort::CompactSort;
use crate::document::{Content, Document, Holding, Input, ReviewLoader};
use crate::export::share;
use crate::import::Format;
use crate::model::OutOfMemory;
use crate::protocol::{Edit, JobId, ListingKey, Notice, Origin, QuestionId, Reply, TreeKey};
use crate::review::{Kinship, could_share_marks};
use crate::tree::{ArchiveLoader, KeptLoader, Manifest, Pieces, Search, Tree};
use crate::wording::{counted, in_bytes};

pub fn identify(parts: &mut Parts, id: QuestionId, name: &str, input: Option<Rc<dyn Input>>) {
    let holding = input.map_or(Holding::Other, |input| Holding::of(name, &*input));
    let answer = postcard::to_stdvec(&holding).map_err(|error| error.to_string());
    parts.outbox.send(Reply::Answer(id, answer));
}

pub fn open(parts: &mut Parts, key: ListingKey, origin: Origin, input: Rc<dyn Input>) {
    // A kept listing may have got there first.
    if origin.is_quiet() && parts.desk.listings.has(&key) {
        return;
    }
    if let Err(problem) = try_to_open(parts, key.clone(), origin, input) {
        fail(parts, key, Some(problem));
    }
}

fn try_to_open(
    parts: &mut Parts,
    key: ListingKey,
    origin: Origin,
    input: Rc<dyn Input>,
) -> Result<(), String> {
    let (content, _) = Content::of(&mut input.reader()).map_err(|error| error.to_string())?;
    match content {
        Content::Archive => load_archive(parts, TreeKey::Local(key.to_string()), &*input)?,
        Content::Review => {
            let id = (parts.desk.listings).add(key.clone(), origin, Document::default());
            let loader = ReviewLoader::new(input.reader());
            let job = LoadReview::new(id, loader, input.size(), !origin.is_quiet());
            parts.jobs.start(Purpose::Import(id, key), job);
        }
        Content::Listing => {
            // A listing reserves its room at once, and cannot wait for some to be made.
            room::make_room(parts, 2 * input.size());
            let id = parts
                .desk
                .listings
                .add(key.clone(), origin, Document::default());
            parts
                .jobs
                .start(Purpose::Import(id, key), LoadListing::new(id, input, None));
        }
    }
    Ok(())
}

pub fn open_site_tree(parts: &mut Parts, name: String, input: Rc<dyn Input>) {
    let key = TreeKey::Site(name);
    let begun = match manifest_in(&*input) {
        Some(json) => load_published(parts, key.name(), &json),
        None => load_archive(parts, key.clone(), &*input),
    };
    if let Err(problem) = begun {
        fail(parts, ListingKey::file(key.name()), Some(problem));
    }
}

pub fn open_kept_tree(parts: &mut Parts, name: String, input: Rc<dyn Input>) {
    let key = TreeKey::Local(name);
    match KeptLoader::new(input.reader()) {
        Ok(loader) => {
            make_way_for_tree(parts);
            parts
                .jobs
                .start(Purpose::Tree(key.clone()), LoadKept { key, loader });
        }
        Err(error) => fail(parts, ListingKey::file(key.name()), Some(error.to_string())),
    }
}

/// Of a site's trees, a published one is a small JSON object, and any other an archive.
fn manifest_in(input: &dyn Input) -> Option<Vec<u8>> {
    const MOST_BYTES: u64 = 1 << 16;
    let mut head = Vec::new();
    input
        .reader()
        .take(MOST_BYTES)
        .read_to_end(&mut head)
        .ok()?;
    (head.starts_with(b"{") && !head.contains(&0)).then_some(head)
}

fn load_published(parts: &mut Parts, name: &str, json: &[u8]) -> Result<(), String> {
    let manifest = Manifest::parse(json).map_err(|error| error.to_string())?;
    make_way_for_tree(parts);
    let job = LoadPublished {
        name: name.to_owned(),
        manifest,
        pieces: Pieces::default(),
    };
    parts
        .jobs
        .start(Purpose::Tree(TreeKey::Site(name.to_owned())), job);
    Ok(())
}

pub fn keep_tree_offline(parts: &mut Parts) {
    if let Some(source) = parts
        .desk
        .source()
        .filter(|source| source.tree.is_published())
    {
        let name = source.key.name().to_owned();
        let purpose = Purpose::KeepOffline(name.clone());
        if !parts.jobs.any(|other| *other == purpose) {
            parts
                .jobs
                .start(purpose, KeepOffline::new(name, source.tree.all_pieces()));
        }
    }
}

fn load_archive(parts: &mut Parts, key: TreeKey, input: &dyn Input) -> Result<(), String> {
    let loader = ArchiveLoader::new(input.reader()).map_err(|error| error.to_string())?;
    make_way_for_tree(parts);
    (parts.jobs).start(Purpose::Tree(key.clone()), LoadArchive { key, loader });
    Ok(())
}

pub fn open_shared(parts: &mut Parts, payload: &str) {
    match share::unpack(payload) {
        Ok(bytes) => {
            close(parts, &ListingKey::SharedLink);
            let input = Rc::new(Rc::<[u8]>::from(bytes));
            open(parts, ListingKey::SharedLink, Origin::Bundled, input);
        }
        Err(error) => parts.outbox.complain(error.to_string()),
    }
}

pub fn end_review(parts: &mut Parts, id: OpenedId, file: Document) {
    if let Some((key, origin)) = (parts.desk.listings.get(id)).map(|it| (it.key.clone(), it.origin))
    {
        remove(parts, id);
        open_review(parts, key, origin, file);
    }
}

/// A review of what is open already, or of the same search of that project, is merged into it. Any
/// other opens by itself, with an offer to merge it into what it resembles.
pub fn open_review(parts: &mut Parts, key: ListingKey, origin: Origin, mut file: Document) {
    let listings = parts.desk.listings.revealed().rev();
    let mut candidates: Vec<_> = listings
        .filter(|it| !origin.is_quiet() && it.is_complete())
        .filter(|it| could_share_marks(it.listing(), &file.listing))
        .map(|it| (!parts.presenter.is_shown(&it.key), it.id))
        .collect();
    candidates.compact_sort_by_key(|&(is_out_of_sight, _)| is_out_of_sight);
    let mut resembling = None;
    for (_, id) in candidates {
        let is_surveyed = parts.desk.finish_survey(id);
        if is_surveyed {
            adding::take_additions(parts, id, &mut file);
        }
        let Some(opened) = parts.desk.listings.get_mut(id).filter(|_| is_surveyed) else {
            continue;
        };
        match opened.consult().0.plan_merge(&mut file) {
            Some(merge) if merge.kinship >= Kinship::Successor && merge.news.left_behind == 0 => {
                return marker::merge_and_show(parts, id, merge, &key.label());
            }
            Some(merge) if merge.news.changed > 0 && resembling.is_none() => {
                resembling = Some((opened.key.clone(), opened.title(), merge.news.changed));
            }
            _ => {}
        }
    }
    let id = parts.desk.listings.add(key.clone(), origin, file);
    complete(parts, id);
    if let Some((into, title, count)) = resembling {
        parts.outbox.notify(Notice::Choice {
            text: format!(
                "{} of this review may apply to {title}.",
                counted(count, "mark")
            ),
            label: "Merge them there".to_owned(),
            edit: Edit::Merge { from: key, into },
        });
    }
}

pub fn reread(parts: &mut Parts, key: ListingKey, format: Option<Format>) {
    let Some(opened) = parts.desk.listings.find(&key) else {
        return;
    };
    if let (Some((input, _)), origin) = (opened.input.clone(), opened.origin) {
        let id = parts
            .desk
            .listings
            .add(key.clone(), origin, Document::default());
        parts.jobs.start(
            Purpose::Reread(id, key),
            LoadListing::new(id, input, format),
        );
    }
}

/// A search that the address calls for, and not the user, has a quiet origin.
pub fn search(parts: &mut Parts, query: &str, origin: Origin) {
    let search = match Search::new(query) {
        Ok(search) => search,
        Err(error) => return parts.outbox.send(Reply::BadSearch(error)),
    };
    let is_loading = parts.jobs.any(Purpose::loads_tree);
    if parts.desk.source().is_none() && !is_loading {
        let query = query.to_owned();
        return parts.outbox.send(Reply::Unanswered { query, tree: None });
    }
    cancel(parts, |job| matches!(job.purpose, Purpose::Search(..)));
    let key = ListingKey::Search(query.to_owned());
    // A tree never changes, so the result would be the one that is open.
    let same = parts.desk.listings.find(&key);
    if let Some(same) = same.filter(|it| it.is_search_of_open_tree() && !is_loading) {
        parts.persistence.find(same);
        if !origin.is_quiet() {
            showing::go_to(parts, key);
        }
        return;
    }
    let id = (parts.desk.listings).add(key.clone(), origin, Document::new(search.listing()));
    parts
        .jobs
        .start(Purpose::Search(id, key), RunSearch { id, search });
}

pub fn search_again(parts: &mut Parts, query: &str, serial: u32) {
    let is_open = parts.desk.source().is_some_and(|it| it.serial == serial);
    let is_overtaken = |it: &Purpose| matches!(it, Purpose::Tree(_) | Purpose::Search(..));
    if is_open && !parts.jobs.any(is_overtaken) {
        search(parts, query, Origin::Bundled);
    }
}

pub fn search_earlier(parts: &mut Parts, query: &str) {
    let key = ListingKey::EarlierSearch(query.to_owned());
    let is_there = parts
        .desk
        .listings
        .find(&key)
        .is_some_and(|it| it.is_search_of_earlier_tree());
    if is_there
        || parts
            .jobs
            .any(|it| matches!(it, Purpose::Search(_, other) if *other == key))
    {
        return;
    }
    match Search::new(query) {
        Ok(search) => {
            // A result from a tree before that one must not pass for this one's meanwhile.
            close(parts, &key);
            let id = (parts.desk.listings).add(
                key.clone(),
                Origin::Bundled,
                Document::new(search.listing()),
            );
            parts
                .jobs
                .start(Purpose::Search(id, key), RunSearch { id, search });
        }
        Err(error) => parts.outbox.send(Reply::BadSearch(error)),
    }
}

pub fn attach(parts: &mut Parts, key: &ListingKey) {
    if let Some(id) = parts.desk.listings.id_of(key) {
        parts.jobs.start(Purpose::Attach(id), AttachTree::new(id));
    }
}

/// One that is to take another's place waits until it is complete, since it may yet be cancelled.
pub fn show_first_rows(parts: &mut Parts, id: OpenedId) {
    let listings = &parts.desk.listings;
    if (listings.get(id)).is_some_and(|it| listings.find(&it.key).is_none()) {
        reveal(parts, id);
    }
}

/// Tells the page of a listing, in place of any other with its key.
fn reveal(parts: &mut Parts, id: OpenedId) {
    let listings = &mut parts.desk.listings;
    let Some(opened) = listings.get(id).filter(|it| it.stage() == Stage::Hidden) else {
        return;
    };
    let (key, origin) = (opened.key.clone(), opened.origin);
    let replaced = listings
        .find(&key)
        .map(|it| (it.id, it.has_unwritten_marks));
    if let Some(opened) = listings.get_mut(id) {
        opened.reveal();
        opened.has_unwritten_marks |= replaced.is_some_and(|(_, has_marks)| has_marks);
    }
    if let Some((replaced, _)) = replaced {
        listings.swap(id, replaced);
        retire(parts, replaced);
    }
    if !origin.is_quiet() {
        showing::go_to(parts, key);
    }
}

/// The result of the same search in an earlier tree stays, to compare with, unless it is empty.
fn retire(parts: &mut Parts, id: OpenedId) {
    let earlier = parts.desk.listings.get(id).and_then(|opened| {
        let is_of_use = opened.is_complete() && !opened.listing().rows.is_empty();
        let query =
            (opened.key.query()).filter(|_| is_of_use && !opened.is_search_of_open_tree())?;
        Some(ListingKey::EarlierSearch(query.to_owned()))
    });
    let Some(key) = earlier else {
        return remove(parts, id);
    };
    close(parts, &key);
    if let Some(opened) = parts.desk.listings.get_mut(id) {
        opened.key = key;
    }
}

pub fn complete(parts: &mut Parts, id: OpenedId) {
    reveal(parts, id);
    if let Some(opened) = parts.desk.listings.get_mut(id) {
        opened.finish();
        parts.persistence.find(opened);
    }
    showing::follow_chosen_symbol(parts);
    showing::survey_compared(parts);
}

pub fn begin_folder(parts: &mut Parts, name: String) {
    make_way_for_tree(parts);
    let job = parts
        .jobs
        .start(Purpose::Tree(TreeKey::Local(name)), AwaitFolder);
    parts.outbox.emit(Effect::ReadFolder(job));
}

pub fn end_folder(parts: &mut Parts, job: JobId, tree: Result<Box<Tree>, String>) {
    if let Some((_, Purpose::Tree(key))) = parts.jobs.take(|queued| queued.id == job) {
        match tree {
            Ok(tree) => adopt_tree(parts, key, *tree),
            Err(problem) => abandon(parts, Purpose::Tree(key), Some(problem)),
        }
    }
}

fn make_way_for_tree(parts: &mut Parts) {
    while let Some((job, _)) = parts.jobs.take(|job| job.purpose.loads_tree()) {
        parts.outbox.emit(Effect::AbandonFolder(job));
    }
}

/// Why a tree is taken to have been opened by mistake.
fn objection_to(tree: &Tree, parts: &Parts) -> Option<String> {
    if tree.text_bytes() == 0 {
        return Some("It holds no text file.".to_owned());
    }
    let open = parts
        .desk
        .source()
        .filter(|_| tree.catalog().is_mostly_binary())?
        .key
        .name();
    Some(format!(
        "It is mostly binary files, with no source code. To search it anyway, close {open} first."
    ))
}

pub fn adopt_tree(parts: &mut Parts, key: TreeKey, tree: Tree) {
    let notices = tree.notices().join(" ");
    if let Some(objection) = objection_to(&tree, parts) {
        let problem = format!("{objection} {notices}");
        return abandon(parts, Purpose::Tree(key), Some(problem));
    }
    let is_awaited = |key: &ListingKey| key.query().is_some() && !parts.desk.listings.has(key);
    let is_all_there_is_to_see =
        parts.jobs.is_empty() && !parts.presenter.lens().keys().any(is_awaited);
    if is_all_there_is_to_see || !tree.catalog().caveats().is_empty() {
        let name = key.name();
        let (files, bytes) = (
            counted(tree.file_count(), "file"),
            in_bytes(tree.text_bytes()),
        );
        parts.outbox.tell(format!(
            "{name} is ready to search: {files}, {bytes}. {notices}"
        ));
    }
    set_source(parts, Some((key, tree)));
}

pub fn set_source(parts: &mut Parts, named: Option<(TreeKey, Tree)>) {
    // A mark may be waiting for one of these, and it is about the tree that is going.
    while let Some((_, Purpose::Survey(id))) = parts
        .jobs
        .take(|it| matches!(it.purpose, Purpose::Survey(_)))
    {
        match parts.desk.finish_survey(id) {
            true => prepared(parts, id),
            false => abandon(parts, Purpose::Survey(id), None),
        }
    }
    cancel(parts, |job| job.has_begun && job.purpose.reads_tree());
    close(parts, &ListingKey::Marked);
    parts.desk.set_source(named);
}

pub fn prepared(parts: &mut Parts, id: OpenedId) {
    if let Some(opened) = parts
        .desk
        .listings
        .get(id)
        .filter(|_| parts.persistence.awaits_marks(id))
    {
        parts.persistence.find(opened);
    }
}

/// A large tree gives way to the one that is to replace it, but only now: a wrong file never gets this far.
pub fn refuse_for_memory(parts: &mut Parts, job: JobId) {
    const LARGE_BYTES: u64 = 512 << 20;
    let loads_tree = !parts
        .jobs
        .infos(|it| it.id == job && it.purpose.loads_tree())
        .is_empty();
    if let Some(large) =
        (parts.desk.source()).filter(|it| loads_tree && it.tree.text_bytes() > LARGE_BYTES)
    {
        (parts.outbox).tell(format!("{} was closed to make room.", large.key.name()));
        return set_source(parts, None);
    }
    if let Some((_, purpose)) = parts.jobs.take(|queued| queued.id == job) {
        if purpose.loads_tree() {
            parts.outbox.emit(Effect::AbandonFolder(job));
        }
        abandon(parts, purpose, Some(OutOfMemory.to_string()));
    }
}
