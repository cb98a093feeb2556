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

    pub fn name(&self) -> Option<String> {
        self.author.clone().filter(|name| !name.is_empty())
    }

    pub fn link(&self) -> Option<LinkTemplate> {
        LinkTemplate::new(&self.link_template).ok()
    }
}
