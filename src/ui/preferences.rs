//! Keeps the preferences in the browser.

use gloo::utils::{document_element, window};

use crate::page::{Preferences, Theme};
use crate::site;

fn key(name: &str) -> String {
    format!("{} {name}", site::storage_name())
}

pub fn load() -> Preferences {
    let read = |name| window().local_storage().ok()??.get_item(&key(name)).ok()?;
    let preferences = Preferences {
        theme: read("theme")
            .and_then(|word| Theme::from_word(&word))
            .unwrap_or_default(),
        link_template: read("link").unwrap_or_default(),
        author: read("author"),
    };
    apply(&preferences);
    preferences
}

/// Where storage is refused, the preferences hold until the page is closed.
pub fn store(preferences: &Preferences) {
    apply(preferences);
    let Ok(Some(storage)) = window().local_storage() else {
        return;
    };
    let values = [
        (
            "theme",
            (preferences.theme != Theme::System).then(|| preferences.theme.word()),
        ),
        (
            "link",
            Some(&*preferences.link_template).filter(|it| !it.is_empty()),
        ),
        ("author", preferences.author.as_deref()),
    ];
    for (name, value) in values {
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
    let query = window()
        .match_media("(prefers-color-scheme: dark)")
        .ok()
        .flatten();
    query.is_some_and(|query| query.matches())
}
