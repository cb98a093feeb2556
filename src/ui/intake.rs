//! Opens what is picked, dropped or pasted.

use std::cell::{Cell, RefCell};

use futures_util::FutureExt;
use futures_util::future::{AbortHandle, LocalBoxFuture, abortable, join_all};
use gloo::utils::window;
use js_sys::{Date, Function, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    ClipboardEvent, DataTransfer, DomException, File, FileList, FileSystemHandle, HtmlInputElement,
};
use yew::Callback;

use super::browser;
use super::commands::Commands;
use super::folders::{self, file_handle};
use crate::document::Holding;
use crate::page::{Action, FileHandle, Folder, Intake, Parcel, needs_identifying, sort};
use crate::protocol::Notice;

type Files = Vec<(String, FileHandle)>;
type FolderListing = LocalBoxFuture<'static, Result<Vec<Folder>, String>>;

thread_local! {
    /// Stops the listing of a folder.
    static STOPPER: RefCell<Option<AbortHandle>> = const { RefCell::new(None) };
    /// How many drops and picks are still being listed or identified.
    static UNDER_WAY: Cell<u32> = const { Cell::new(0) };
}

fn each(files: Option<FileList>) -> Vec<File> {
    let each = |files: FileList| (0..files.length()).filter_map(move |index| files.get(index));
    files.into_iter().flat_map(each).collect()
}

fn named(files: Vec<File>) -> Files {
    files
        .into_iter()
        .map(|file| (file.name(), file_handle(file)))
        .collect()
}

/// Calls a method that not every browser has, and that gives a promise.
fn call_if_there(of: &JsValue, method: &str) -> Option<JsFuture> {
    let method: Function = Reflect::get(of, &method.into()).ok()?.dyn_into().ok()?;
    Some(
        method
            .call0(of)
            .ok()?
            .unchecked_into::<js_sys::Promise>()
            .into(),
    )
}

/// A folder that is still being listed gives way to another.
fn open(listing: Option<FolderListing>, files: Files, commands: &Commands) {
    if !needs_identifying(&files, listing.is_some()) {
        if !files.is_empty() {
            commands.emit(Intake::Files(files));
        }
        return;
    }
    let listing = listing.map(|listing| {
        cancel_listing();
        let (listing, stopper) = abortable(listing);
        STOPPER.set(Some(stopper));
        listing
    });
    UNDER_WAY.set(UNDER_WAY.get() + 1);
    commands.emit(Action::ListingFolder(true));
    let commands = commands.clone();
    spawn_local(async move {
        let mut listed = Some(Ok(Vec::new()));
        if let Some(listing) = listing {
            commands.emit(Action::Listed(Some(0)));
            listed = listing.await.ok();
            commands.emit(Action::Listed(None));
        }
        match listed {
            Some(Ok(folders)) => {
                for action in sort(folders, identified(files, &commands).await) {
                    commands.emit(action);
                }
            }
            Some(Err(problem)) => {
                commands.emit(Notice::Problem(format!("Nothing was opened. {problem}")))
            }
            None => {}
        }
        UNDER_WAY.set(UNDER_WAY.get() - 1);
        commands.emit(Action::ListingFolder(UNDER_WAY.get() > 0));
    });
}

async fn identified(files: Files, commands: &Commands) -> Vec<(String, FileHandle, Holding)> {
    let identify = |(name, file): (String, FileHandle)| async move {
        let holding = commands.bridge.identify(&name, &file).await;
        (name, file, holding.unwrap_or(Holding::Other))
    };
    join_all(files.into_iter().map(identify)).await
}

pub fn cancel_listing() {
    if let Some(stopper) = STOPPER.take() {
        stopper.abort();
    }
}

fn progress(commands: &Commands) -> impl Fn(usize) + use<> {
    const MILLISECONDS_APART: f64 = 200.0;
    let (commands, last) = (commands.clone(), Cell::new(Date::now()));
    move |count| {
        if Date::now() - last.get() >= MILLISECONDS_APART {
            last.set(Date::now());
            commands.emit(Action::Listed(Some(count as u32)));
        }
    }
}

/// An input is emptied afterwards, so that picking the same again is a change too.
pub fn picked_files(input: HtmlInputElement, commands: &Commands) {
    open(None, named(each(input.files())), commands);
    input.set_value("");
}

pub fn picked_folder(input: HtmlInputElement, commands: &Commands) {
    if let Some(files) = input.files().filter(|files| files.length() > 0) {
        // Emptying it by its value would empty this list too.
        input.set_files(
            DataTransfer::new()
                .ok()
                .and_then(|empty| empty.files())
                .as_ref(),
        );
        let on_progress = progress(commands);
        let listing = async move { Ok(vec![folders::of_input(files, &on_progress).await]) };
        open(Some(listing.boxed_local()), Vec::new(), commands);
    }
}

pub fn folder_picker<Event>(commands: &Commands) -> Callback<Event> {
    let commands = commands.clone();
    Callback::from(move |_| pick_folder(&commands))
}

/// Asks for a directory handle where the browser has them, and else opens the file input.
pub fn pick_folder(commands: &Commands) {
    let Some(picked) = call_if_there(&window(), "showDirectoryPicker") else {
        browser::click(browser::FOLDER_PICKER);
        return;
    };
    let commands = commands.clone();
    spawn_local(async move {
        match picked.await {
            Ok(handle) => open_handle(handle.unchecked_into(), &commands),
            Err(error)
                if error
                    .dyn_ref::<DomException>()
                    .is_some_and(|it| it.name() == "AbortError") => {}
            // A frame or a policy forbids it.
            Err(_) => _ = browser::click(browser::FOLDER_PICKER),
        }
    });
}

pub fn open_handle(handle: FileSystemHandle, commands: &Commands) {
    let on_progress = progress(commands);
    let listing = async move { Ok(vec![folders::of_handle(handle, &on_progress).await?]) };
    open(Some(listing.boxed_local()), Vec::new(), commands);
}

/// Opens a folder again, unless nothing in it has changed since the `earlier` parcel.
pub fn reread(handle: FileHandle, earlier: Option<Parcel>, commands: &Commands) {
    let (on_progress, told) = (progress(commands), commands.clone());
    let listing = async move {
        let mut folder = folders::again(&handle, &on_progress).await?;
        if let Some(earlier) = earlier {
            folder.facts.changed = Some(folders::changed_since(&earlier, &folder).await);
        }
        if folder.facts.changed.as_ref().is_some_and(Vec::is_empty) {
            told.emit(Notice::Done(format!(
                "No file of {} has changed.",
                folder.name
            )));
            return Ok(Vec::new());
        }
        Ok(vec![folder])
    };
    open(Some(listing.boxed_local()), Vec::new(), commands);
}

/// Says whether it took the paste. If not, that is left to the text field that it was meant for.
pub fn pasted(event: &ClipboardEvent, commands: &Commands) -> bool {
    let Some(data) = event.clipboard_data() else {
        return false;
    };
    let (files, text) = (each(data.files()), text_of(&data));
    let is_in_note = browser::target_within(event, ".note-box").is_some();
    // Word and Excel copy a picture of the text along with it.
    let is_picture = |file: &File| file.type_().starts_with("image/");
    let is_text =
        files.is_empty() || ((text.is_some() || is_in_note) && files.iter().all(is_picture));
    if !is_text {
        open(None, named(files), commands);
        return true;
    }
    let is_for_a_field = |text: &String| {
        is_in_note
            || (browser::target_within(event, "input").is_some() && !text.trim().contains('\n'))
    };
    let listing = text.filter(|text| !is_for_a_field(text));
    listing
        .map(|text| commands.emit(Intake::Paste(text)))
        .is_some()
}

/// OpenGrok's markup has the path and the exact hits, which its text lacks.
fn text_of(data: &DataTransfer) -> Option<String> {
    let markup = data.get_data("text/html").ok().filter(|html| {
        html.contains("/xref/") && html.contains("class=\"l\"") && html.contains("class=\"s\"")
    });
    markup
        .or_else(|| data.get_data("text/plain").ok())
        .filter(|text| !text.is_empty())
}

/// The items must be taken while the event lasts; only their contents can wait.
pub fn dropped(data: &DataTransfer, commands: &Commands) {
    let (items, mut files, mut entries) = (data.items(), Vec::new(), Vec::new());
    // Asking for the handle of a folder that Chromium guards, as any in `~/.cache`, blocks the page with a dialog.
    let needs_handles = browser::is_local_file();
    for item in (0..items.length()).filter_map(|index| items.get(index)) {
        let handle = || needs_handles.then(|| call_if_there(&item, "getAsFileSystemHandle"))?;
        match item
            .webkit_get_as_entry()
            .ok()
            .flatten()
            .filter(|entry| entry.is_directory())
        {
            Some(entry) => entries.push((entry, handle())),
            None => files.extend(item.get_as_file().ok().flatten()),
        }
    }
    if let Some(text) = text_of(data).filter(|_| files.is_empty() && entries.is_empty()) {
        return commands.emit(Intake::Paste(text));
    }
    let (has_folders, on_progress) = (!entries.is_empty(), progress(commands));
    let listing = async move {
        let mut folders = Vec::new();
        for (entry, handle) in entries {
            folders.push(folders::of_entry(entry, handle, &on_progress).await?);
        }
        Ok(folders)
    };
    open(
        has_folders.then(|| listing.boxed_local()),
        named(files),
        commands,
    );
}
