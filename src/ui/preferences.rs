//! The choices that this browser remembers.

use gloo::utils::{document_element, window};

use crate::export::LinkTemplate;
use crate::model::vocabulary;
use crate::site;

vocabulary! {
    #[derive(Default)]
    Theme {
        #[default]
        System = "system",
        Light = "light",
        Dark = "dark",
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Preferences {
    pub theme: Theme,
    pub link_template: String,
}

fn key(name: &str) -> String {
    format!("{} {name}", site::storage_name())
}

impl Preferences {
    pub fn load() -> Self {
        let read = |name| window().local_storage().ok()??.get_item(&key(name)).ok()?;
        let theme = read("theme")
            .and_then(|word| Theme::from_word(&word))
            .unwrap_or_default();
        let preferences = Self {
            theme,
            link_template: read("link").unwrap_or_default(),
        };
        preferences.apply();
        preferences
    }

    /// Where storage is refused, they hold until the page is closed.
    pub fn store(&self) {
        self.apply();
        let Ok(Some(storage)) = window().local_storage() else {
            return;
        };
        let theme = if self.theme == Theme::System {
            ""
        } else {
            self.theme.word()
        };
        for (name, value) in [("theme", theme), ("link", &self.link_template)] {
            let _ = if value.is_empty() {
                storage.remove_item(&key(name))
            } else {
                storage.set_item(&key(name), value)
            };
        }
    }

    fn apply(&self) {
        let _ = document_element().set_attribute("data-theme", self.theme.word());
    }

    /// The opposite of the system's theme comes first, so that the first press always shows.
    pub fn with_next_theme(&self) -> Self {
        let query = window()
            .match_media("(prefers-color-scheme: dark)")
            .ok()
            .flatten();
        let (own, opposite) = if query.is_some_and(|query| query.matches()) {
            (Theme::Dark, Theme::Light)
        } else {
            (Theme::Light, Theme::Dark)
        };
        let theme = match self.theme {
            Theme::System => opposite,
            theme if theme == opposite => own,
            _ => Theme::System,
        };
        Self {
            theme,
            ..self.clone()
        }
    }

    pub fn link(&self) -> Option<LinkTemplate> {
        LinkTemplate::new(&self.link_template).ok()
    }
}
