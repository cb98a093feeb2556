//! The choices that this browser remembers.

use crate::export::LinkTemplate;
use crate::model::vocabulary;

vocabulary! {
    #[derive(Default)]
    Theme {
        #[default]
        System = "system",
        Light = "light",
        Dark = "dark",
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preferences {
    pub theme: Theme,
    pub link_template: String,
    /// `None` until the user has been asked, and empty if they gave no name.
    pub author: Option<String>,
    /// The results' share of the room in percent, beside the source and above it, once it has been dragged.
    pub split: [Option<u8>; 2],
    pub has_dismissed_welcome: bool,
    /// The latest first.
    pub searches: Vec<String>,
    /// The fragment of the last view of a tree. It is stored by itself, with every move.
    pub last_view: Option<String>,
}

impl Preferences {
    /// The opposite of the system's theme comes first, so that the first press always shows.
    pub fn with_next_theme(&self, is_system_dark: bool) -> Self {
        let (own, opposite) = if is_system_dark {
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

    pub fn with_author(&self, name: &str) -> Self {
        Self {
            author: Some(name.trim().to_owned()),
            ..self.clone()
        }
    }

    pub(super) fn remember_search(&mut self, query: &str) {
        const REMEMBERED: usize = 20;
        self.searches.retain(|other| other != query);
        self.searches.insert(0, query.to_owned());
        self.searches.truncate(REMEMBERED);
    }

    pub fn name(&self) -> Option<String> {
        self.author.clone().filter(|name| !name.is_empty())
    }

    pub fn link(&self) -> Option<LinkTemplate> {
        LinkTemplate::new(&self.link_template).ok()
    }
}
