//! Finds the one folder that an archive was made of, so that its paths can be those of the folder.

use super::names::folders_above;

#[derive(Default)]
pub(super) struct TopFolder {
    name: Option<String>,
    /// Something lies beside it, or the folder above it was packed, as by `tar c .`.
    is_ruled_out: bool,
    is_member: bool,
    has_folder_members: bool,
}

impl TopFolder {
    /// `path` is clean, and empty for `./`.
    pub fn see(&mut self, path: &str, is_folder: bool) {
        // macOS packs extended attributes beside the folder.
        if path.starts_with("__MACOSX") || path.starts_with("._") {
            return;
        }
        let above = folders_above(path)
            .nth(1)
            .map(|folder| folder.trim_end_matches('/'));
        self.has_folder_members |= is_folder;
        self.is_member |= is_folder && above.is_none();
        match above.or((is_folder && !path.is_empty()).then_some(path)) {
            Some(name) => {
                self.is_ruled_out |= self.name.get_or_insert_with(|| name.to_owned()) != name
            }
            None => self.is_ruled_out = true,
        }
    }

    /// `tar c drivers/net` lists folders, but not `drivers`: its paths were chosen, and they stay.
    pub fn name(self) -> Option<String> {
        self.name
            .filter(|_| !self.is_ruled_out && self.is_member == self.has_folder_members)
    }
}
