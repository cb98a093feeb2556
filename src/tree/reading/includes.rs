//! Which files an `#include` means.

use crate::syntax::{Globals, Language, Survey};
use crate::tree::{Catalog, FileId};

/// Several where the build decides, as with `<asm/io.h>`. It goes by paths alone, so it needs no text and no types.
pub fn included_files(catalog: &Catalog, from: FileId, included: &str) -> Vec<FileId> {
    let name = |path| str::rsplit(path, '/').next();
    let files = Vec::from_iter(
        catalog
            .file_ids()
            .filter(|&file| name(catalog.path(file)) == name(included)),
    );
    let namesakes = Globals::from_iter(
        files
            .iter()
            .map(|&file| Survey::of(catalog.path(file), Language::C, "")),
    );
    let meant = namesakes.resolve_include(catalog.path(from), included);
    meant
        .into_iter()
        .map(|index| files[index as usize])
        .collect()
}
