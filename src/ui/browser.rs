//! Small things asked of the document and the address bar.

use gloo::utils::{body, document, window};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    Element, Event, HtmlElement, HtmlInputElement, ScrollIntoViewOptions, ScrollLogicalPosition,
};

pub const FILTER: &str = "filter";
pub const SEARCH: &str = "search";
pub const RESULTS: &str = "results";
pub const SOURCE: &str = "source";
pub const NOTE: &str = "note";
pub const LINE_NOTE: &str = "line-note";
pub const FILES: &str = "files";
pub const FIND: &str = "find";
pub const OUTLINE: &str = "outline";
pub const START_FINDING: &str = "start-finding";
pub const GO_TO_LINE: &str = "go-to-line";
pub const FILE_PICKER: &str = "file-picker";
pub const FOLDER_PICKER: &str = "folder-picker";

fn element(id: &str) -> Option<HtmlElement> {
    document().get_element_by_id(id).map(JsCast::unchecked_into)
}

/// Returns whether the element is there to be seen. A search box has its text selected, ready to be typed over.
pub fn focus(id: &str) -> bool {
    let Some(element) = element(id) else {
        return false;
    };
    if let Some(input) = element
        .dyn_ref::<HtmlInputElement>()
        .filter(|_| [SEARCH, FIND, OUTLINE].contains(&id))
    {
        input.select();
    }
    element.focus().is_ok() && has_focus(id)
}

pub fn has_focus(id: &str) -> bool {
    document()
        .active_element()
        .is_some_and(|active| active.id() == id)
}

/// Focuses the results or, where the source stands alone, that.
pub fn focus_main() -> bool {
    // Chromium leaves the focus in the results for a moment after they are hidden.
    let has_results = element(RESULTS).is_some_and(|results| results.client_width() > 0);
    (has_results && focus(RESULTS)) || focus(SOURCE)
}

/// Likewise, unless the focus is on something that can still be seen.
pub fn regain_focus() {
    if document()
        .active_element()
        .is_none_or(|active| active == *body() || active.client_width() == 0)
    {
        focus_main();
    }
}

/// Focuses an element now or, if the action at hand is yet to draw it, right after that.
pub fn focus_soon(id: &'static str) {
    if !focus(id) {
        gloo::timers::callback::Timeout::new(0, move || _ = focus(id)).forget();
    }
}

pub fn focus_first(selector: &str) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        let _ = element.unchecked_into::<HtmlElement>().focus();
    }
}

/// Focuses an element that the last action brings up. A busy page may take several turns to draw it.
pub fn focus_once_drawn(id: &'static str) {
    fn attempt(id: &'static str, tries_left: u32) {
        let retry = move || {
            if !focus(id) && tries_left > 0 {
                attempt(id, tries_left - 1);
            }
        };
        gloo::timers::callback::Timeout::new(0, retry).forget();
    }
    attempt(id, 100);
}

/// Returns whether the element exists.
pub fn click(id: &str) -> bool {
    element(id).inspect(|element| element.click()).is_some()
}

/// Scrolls no further than is needed to show an element.
pub fn reveal(element: &Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

/// The nearest element around an event's target that matches a selector.
pub fn target_within(event: &Event, selector: &str) -> Option<Element> {
    event
        .target()?
        .dyn_into::<Element>()
        .ok()?
        .closest(selector)
        .ok()?
}

/// Closing a dialog this way, and not by ceasing to draw it, gives the focus back.
pub fn close_dialog() {
    if let Ok(Some(dialog)) = document().query_selector("dialog") {
        dialog
            .unchecked_into::<web_sys::HtmlDialogElement>()
            .close();
    }
}

pub fn matches_media(query: &str) -> bool {
    window()
        .match_media(query)
        .ok()
        .flatten()
        .is_some_and(|query| query.matches())
}

pub fn confirm(question: &str) -> bool {
    window().confirm_with_message(question) == Ok(true)
}

/// The browser decides, and may ask the user. Pages that are not secure have no way to ask.
pub fn ask_to_persist() {
    if window().is_secure_context()
        && let Ok(answer) = window().navigator().storage().persist()
    {
        wasm_bindgen_futures::spawn_local(async {
            _ = wasm_bindgen_futures::JsFuture::from(answer).await
        });
    }
}

/// Whether this is the single file, opened from a disk.
pub fn is_local_file() -> bool {
    window()
        .location()
        .protocol()
        .is_ok_and(|scheme| scheme == "file:")
}

/// Safari, or any browser on iOS. What it does differently cannot be asked about in time.
pub fn is_webkit() -> bool {
    let vendor = js_sys::Reflect::get(&window().navigator(), &"vendor".into());
    vendor.is_ok_and(|vendor| vendor == "Apple Computer, Inc.")
}

/// Who else can read what this page stores, as the subject of a sentence.
pub fn storage_readers() -> &'static str {
    if is_local_file() {
        "Any other HTML file that you open from this disk"
    } else {
        "Other pages of this site's owner"
    }
}

pub fn has_text_selection() -> bool {
    window()
        .get_selection()
        .ok()
        .flatten()
        .is_some_and(|selection| !selection.is_collapsed())
}

/// Ctrl+C copies selected text rather than rows, so whatever selects rows must end that selection.
pub fn clear_text_selection() {
    if let Ok(Some(selection)) = window().get_selection() {
        let _ = selection.remove_all_ranges();
    }
}

pub fn set_title(title: &str) {
    if document().title() != title {
        document().set_title(title);
    }
}

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

pub fn address_with(fragment: &str) -> String {
    let address = window().location().href().unwrap_or_default();
    format!(
        "{}{fragment}",
        address.split('#').next().unwrap_or_default()
    )
}

pub fn reason(error: &JsValue) -> String {
    error.dyn_ref::<js_sys::Error>().map_or_else(
        || "no reason was given".to_owned(),
        |error| error.message().into(),
    )
}

/// After a panic no component can draw, so this goes straight to the document.
pub fn show_last_words(reason: &str) {
    body().set_class_name("last-words");
    body().set_text_content(Some(&format!(
        "refsift stopped on a fault of its own. Reload the page; your marks are saved.\n\n{reason}"
    )));
}

/// Moves the focus through the buttons of a `nav` or a dialog's list with the up and down arrows.
pub fn arrow_through_buttons(event: web_sys::KeyboardEvent) {
    let step = match event.key().as_str() {
        "ArrowDown" => 1,
        "ArrowUp" => -1,
        _ => return,
    };
    if super::keyboard::is_composing(&event) {
        return;
    }
    let holder = target_within(&event, "nav, dialog");
    let Some(stops) = holder.and_then(|holder| {
        holder
            .query_selector_all(
                "input[type=search], button:not(.icon, .twisty, .exclude, :disabled)",
            )
            .ok()
    }) else {
        return;
    };
    let focused = document().active_element().map(web_sys::Node::from);
    let next = (0..stops.length())
        .find(|&index| stops.get(index) == focused)
        .and_then(|index| stops.get(index.checked_add_signed(step)?));
    event.prevent_default();
    next.map(|next| next.unchecked_into::<HtmlElement>().focus());
}

/// Keeps a long loop from holding up the page.
pub struct Pace {
    since: f64,
}

impl Pace {
    pub fn start() -> Self {
        Self {
            since: js_sys::Date::now(),
        }
    }

    /// Lets the page draw and answer, if it has not for a while.
    pub async fn breathe(&mut self) {
        const BREATH_MILLISECONDS: f64 = 20.0;
        if js_sys::Date::now() - self.since >= BREATH_MILLISECONDS {
            // A timer would be held back for a second in a hidden tab; reading a blob is not.
            let _ = gloo::file::futures::read_as_text(&gloo::file::Blob::new("")).await;
            *self = Self::start();
        }
    }
}
