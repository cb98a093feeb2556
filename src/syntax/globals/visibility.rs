//! The one rule of which definitions a file is likely to see, with no include path to go by.
//! Macros, types, `#include`s and the search for a definition all go by it.

use super::index::Entry;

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

/// Whether a path is under some `include` folder.
fn is_public(path: &str) -> bool {
    path.as_bytes()
        .split(|&byte| byte == b'/')
        .any(|part| part == b"include")
}

/// A path, as the order of definitions needs it: private before public, and then by folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seat<'a> {
    pub is_public: bool,
    /// With its last slash.
    pub folder: &'a str,
    name: &'a str,
}

impl<'a> Seat<'a> {
    #[inline]
    pub fn new(path: &'a str, folder_bytes: usize, is_public: bool) -> Self {
        let (folder, name) = path.split_at(folder_bytes);
        Self {
            is_public,
            folder,
            name,
        }
    }

    pub fn of(path: &'a str) -> Self {
        Self::new(
            path,
            path.rfind('/').map_or(0, |slash| slash + 1),
            is_public(path),
        )
    }
}

/// How near the file `header` is to the file `user`.
pub fn nearness(user: &str, header: &str) -> Nearness {
    let (header, only) = (Seat::of(header), [Entry::default()]);
    nearest(Seat::of(user), &only, &|_| header).nearness
}

/// The nearest of some definitions.
pub struct Nearest<'a> {
    pub nearness: Nearness,
    private: &'a [Entry],
    public: &'a [Entry],
}

impl<'a> Nearest<'a> {
    pub fn entries(&self) -> impl Iterator<Item = Entry> + Clone + use<'a> {
        self.private.iter().chain(self.public).copied()
    }

    pub fn count(&self) -> usize {
        self.private.len() + self.public.len()
    }
}

/// `entries` are in the order of their files' seats, so thousands of namesakes cost no more than a few.
pub fn nearest<'a, 'b>(
    user: Seat,
    entries: &'a [Entry],
    seat: &dyn Fn(u32) -> Seat<'b>,
) -> Nearest<'a> {
    // `rank` is below zero before the wanted run of entries, and above zero after it.
    let run = |entries: &'a [Entry], rank: &dyn Fn(Seat) -> std::cmp::Ordering| {
        let rest = &entries[entries.partition_point(|entry| rank(seat(entry.file)).is_lt())..];
        &rest[..rest.partition_point(|entry| rank(seat(entry.file)).is_eq())]
    };
    let under = |entries, folder: &str, inner: &str| {
        run(entries, &|seat| {
            let (outer, rest) = seat
                .folder
                .as_bytes()
                .split_at(folder.len().min(seat.folder.len()));
            (outer, &rest[..inner.len().min(rest.len())])
                .cmp(&(folder.as_bytes(), inner.as_bytes()))
        })
    };
    let found = |nearness, private, public| Nearest {
        nearness,
        private,
        public,
    };
    let own = run(entries, &|seat| seat.cmp(&user));
    if !own.is_empty() {
        return found(Nearness::SameFile, own, &[]);
    }
    let (private, public) =
        entries.split_at(entries.partition_point(|entry| !seat(entry.file).is_public));
    let slashes = memchr::memrchr_iter(b'/', user.folder.as_bytes());
    let folders = slashes.map(|slash| &user.folder[..=slash]).chain([""]);
    for folder in folders.clone() {
        let inner = if user.is_public && is_public(folder) {
            ""
        } else {
            "include/"
        };
        let beside = run(private, &|seat| seat.folder.cmp(folder));
        let above = found(
            Nearness::Above(folder.len()),
            beside,
            under(public, folder, inner),
        );
        if above.count() > 0 {
            return above;
        }
    }
    if !public.is_empty() {
        return found(Nearness::Public, &[], public);
    }
    let mut each = folders.map(|folder| {
        found(
            Nearness::Elsewhere(folder.len()),
            under(private, folder, ""),
            &[],
        )
    });
    each.find(|found| found.count() > 0)
        .unwrap_or(found(Nearness::Elsewhere(0), &[], &[]))
}
