//! Keeps a `path:` term working that was written for an archive's own paths, which start with its top folder.

use super::NameMatcher;

/// Tests a path as it is with the top folder before it.
#[derive(Clone, Debug)]
pub struct UnderTopFolder {
    folder: String,
    matcher: NameMatcher,
}

impl UnderTopFolder {
    /// `None` unless the term fits none of `paths` as it is, and fits one through the folder's name and slash.
    pub fn new<'a>(
        matcher: &NameMatcher,
        folder: &str,
        paths: impl Iterator<Item = &'a str>,
    ) -> Option<Self> {
        let mut needs_folder = false;
        for path in paths {
            if matcher.matches(path) {
                return None;
            }
            needs_folder = needs_folder
                || (matcher.matches(&format!("{folder}/{path}"))
                    && !matcher.matches(&format!("\0/{path}")));
        }
        (needs_folder && !matcher.matches(folder)).then(|| Self {
            folder: folder.to_owned(),
            matcher: matcher.clone(),
        })
    }

    pub fn matches(&self, path: &str) -> bool {
        self.matcher.matches(&format!("{}/{path}", self.folder))
    }
}
