//! The one rule of which definitions a file is likely to see, with no include path to go by.
//! Macros, `#include`s and the search for a definition all go by it.

/// How likely a file is to see a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nearness {
    /// In a header of an unrelated folder; the deeper the common folder, the nearer.
    Elsewhere(usize),
    /// Under some `include` folder.
    Public,
    /// In a folder above the user, or under such a folder's `include`; deeper is nearer.
    Above(usize),
    SameFile,
}

/// Whether a file is compiled rather than included, so that what it defines is for itself first.
pub fn is_compiled(path: &str) -> bool {
    [".c", ".cc", ".cpp", ".cxx"]
        .iter()
        .any(|ending| path.ends_with(ending))
}

/// How near the file `header` is to the file `user`.
pub fn nearness(user: &str, header: &str) -> Nearness {
    let same = user
        .bytes()
        .zip(header.bytes())
        .take_while(|(one, other)| one == other)
        .count();
    if same == user.len() && same == header.len() {
        return Nearness::SameFile;
    }
    let shared = memchr::memrchr(b'/', &header.as_bytes()[..same]).map_or(0, |slash| slash + 1);
    let (folder, rest) = header.split_at(shared);
    if !rest.contains('/') || rest.starts_with("include/") || is_public(folder) {
        Nearness::Above(shared)
    } else if is_public(rest) {
        Nearness::Public
    } else {
        Nearness::Elsewhere(shared)
    }
}

/// Whether a path is under some `include` folder.
pub fn is_public(path: &str) -> bool {
    path.split('/').any(|part| part == "include")
}
