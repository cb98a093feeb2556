//! Which folders of the tree are open, where the cursor is among them, and what keys do there.

use crate::tree::FolderRow;

/// Letters that come within this of each other spell one name.
const TYPING_MILLISECONDS: f64 = 900.0;

/// The path of a folder ends in `/`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Browsing {
    pub open: Vec<String>,
    pub cursor: String,
    typed: String,
    typed_at: f64,
}

impl Browsing {
    /// Puts the cursor on a file or a folder, and opens all that lead to it.
    pub fn reveal(&mut self, path: &str) {
        for (slash, _) in path.match_indices('/') {
            self.set_open(&path[..=slash], true);
        }
        path.clone_into(&mut self.cursor);
    }

    pub fn is_open(&self, folder: &str) -> bool {
        self.open.iter().any(|open| open == folder)
    }

    pub fn set_open(&mut self, folder: &str, is_open: bool) {
        self.open.retain(|open| open != folder);
        self.open.extend(is_open.then(|| folder.to_owned()));
    }

    pub fn index_in(&self, rows: &[FolderRow]) -> Option<usize> {
        rows.iter().position(|row| row.path == self.cursor)
    }

    /// Says whether the key meant something. `page` rows are in view, and `now` is in milliseconds.
    pub fn press(&mut self, key: &str, rows: &[FolderRow], page: usize, now: f64) -> bool {
        let (at, last) = (
            self.index_in(rows).unwrap_or(0),
            rows.len().saturating_sub(1),
        );
        let Some(row) = rows.get(at) else {
            return false;
        };
        let typed = std::mem::take(&mut self.typed);
        let target = match (key, self.is_open(&row.path)) {
            ("ArrowRight", false) | ("ArrowLeft", true) | ("Enter", _) if row.is_folder() => {
                self.set_open(&row.path, !self.is_open(&row.path));
                at
            }
            ("ArrowRight", false) => at,
            ("ArrowDown" | "ArrowRight", _) => at + 1,
            ("ArrowUp", _) => at.saturating_sub(1),
            ("ArrowLeft", _) => rows[..at]
                .iter()
                .rposition(|above| above.depth() < row.depth())
                .unwrap_or(at),
            ("PageDown", _) => at + page,
            ("PageUp", _) => at.saturating_sub(page),
            ("Home", _) => 0,
            ("End", _) => last,
            _ if key.chars().count() == 1
                && key.starts_with(|it: char| it.is_alphanumeric() || "._-".contains(it)) =>
            {
                let goes_on =
                    now - std::mem::replace(&mut self.typed_at, now) < TYPING_MILLISECONDS;
                self.typed =
                    [if goes_on { &typed } else { "" }, &key.to_ascii_lowercase()].concat();
                let from = at + usize::from(self.typed.len() == key.len());
                let fits = |&index: &usize| {
                    rows[index]
                        .name()
                        .to_ascii_lowercase()
                        .starts_with(&self.typed)
                };
                (from..rows.len()).chain(0..from).find(fits).unwrap_or(at)
            }
            _ => return false,
        };
        self.cursor.clone_from(&rows[target.min(last)].path);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrows_and_the_start_of_a_name_move_through_folders() {
        let rows = [
            "net/",
            "net/can/",
            "net/core/",
            "net/core/dev.c",
            "net/Kconfig",
            "nfs/",
        ];
        let rows = rows.map(|path| FolderRow {
            path: path.to_owned(),
            files: 1,
        });
        let mut browsing = Browsing::default();
        browsing.reveal("net/core/dev.c");
        assert_eq!(browsing.open, ["net/", "net/core/"]);
        let mut press = |keys: &str| {
            assert!(
                keys.split(' ')
                    .all(|key| browsing.press(key, &rows, 3, 0.0))
            );
            (browsing.cursor.clone(), browsing.open.len())
        };
        assert_eq!(press("ArrowLeft"), ("net/core/".to_owned(), 2));
        assert_eq!(press("ArrowLeft"), ("net/core/".to_owned(), 1));
        assert_eq!(press("Home c o"), ("net/core/".to_owned(), 1));
        assert_eq!(press("ArrowRight k"), ("net/Kconfig".to_owned(), 2));
        assert_eq!(press("End n e"), ("net/".to_owned(), 2));
    }
}
