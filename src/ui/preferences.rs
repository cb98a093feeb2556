//! Keeps the preferences in the browser.

use gloo::utils::{document_element, window};

use super::browser;
use crate::page::{Preferences, Theme};
use crate::site;

fn key(name: &str) -> String {
    format!("{} {name}", site::storage_name())
}

const LAST_VIEW: &str = "last view";
const SPLITS: [&str; 2] = ["split beside", "split above"];

pub fn load() -> Preferences {
    let read = |name| window().local_storage().ok()??.get_item(&key(name)).ok()?;
    let preferences = Preferences {
        theme: read("theme")
            .and_then(|word| Theme::from_word(&word))
            .unwrap_or_default(),
        link_template: read("link").unwrap_or_default(),
        author: read("author"),
        split: SPLITS.map(|name| read(name)?.parse().ok()),
        has_dismissed_welcome: read("welcomed").is_some(),
        searches: read("searches")
            .unwrap_or_default()
            .lines()
            .map(str::to_owned)
            .collect(),
        last_view: read(LAST_VIEW),
    };
    apply(&preferences);
    preferences
}

/// Where storage is refused, the preferences hold until the page is closed.
pub fn store(preferences: &Preferences) {
    apply(preferences);
    write(
        "theme",
        (preferences.theme != Theme::System).then(|| preferences.theme.word()),
    );
    write(
        "link",
        Some(&*preferences.link_template).filter(|it| !it.is_empty()),
    );
    write("author", preferences.author.as_deref());
    write(
        "welcomed",
        preferences.has_dismissed_welcome.then_some("yes"),
    );
    write(
        "searches",
        Some(&*preferences.searches.join("\n")).filter(|it| !it.is_empty()),
    );
    for (name, split) in SPLITS.into_iter().zip(preferences.split) {
        write(name, split.map(|percent| percent.to_string()).as_deref());
    }
}

pub fn store_last_view(fragment: Option<&str>) {
    write(LAST_VIEW, fragment);
}

fn write(name: &str, value: Option<&str>) {
    if let Ok(Some(storage)) = window().local_storage() {
        let _ = match value {
            Some(value) => storage.set_item(&key(name), value),
            None => storage.remove_item(&key(name)),
        };
    }
}

fn apply(preferences: &Preferences) {
    let _ = document_element().set_attribute("data-theme", preferences.theme.word());
}

pub fn is_system_dark() -> bool {
    browser::matches_media("(prefers-color-scheme: dark)")
}
