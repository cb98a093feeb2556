//! Finds the functions of the frames that name no file, as those of a kernel oops.
//!
//! Invariant: a frame is placed only if one definition is left. Otherwise its notes list them all.

use foldhash::HashMap;

use crate::model::{Alphabet, Listing, Note, RowId};
use crate::syntax::Tag;
use crate::tree::effort::Effort;
use crate::tree::lines::{LineIndex, line_around};
use crate::tree::published::Presence;
use crate::tree::{FileId, Tree};

/// How far before a parenthesis the start of a function's line is sought.
const HEAD_BYTES: usize = 400;

const SYSTEM_CALL_MACROS: [&str; 7] = [
    "SYSCALL_DEFINE0",
    "SYSCALL_DEFINE1",
    "SYSCALL_DEFINE2",
    "SYSCALL_DEFINE3",
    "SYSCALL_DEFINE4",
    "SYSCALL_DEFINE5",
    "SYSCALL_DEFINE6",
];

pub(super) type Place = (FileId, u32);

pub(super) struct FrameFunctions {
    definitions: HashMap<String, Vec<Place>>,
    /// The files that may define one, once they are known.
    files: Option<Vec<FileId>>,
    tried: usize,
}

/// `send` of `net::Port<int>::send`, and `sys_read` of `__x64_sys_read`, which a macro defines.
pub(super) fn plain_name(function: &str) -> &str {
    let name = function.rsplit([':', '.']).next().unwrap_or(function);
    let name = name.split('<').next().unwrap_or(name);
    let wrapped = name
        .find("_sys_")
        .filter(|&at| at > 2 && name.starts_with("__") && !name[2..at].contains('_'));
    wrapped.map_or(name, |at| &name[at + 1..])
}

fn sought(Listing { rows, .. }: &Listing, id: RowId) -> Option<&str> {
    let row = rows.get(id);
    let is_frame = || rows.report(id).is_some_and(|it| it.stack.is_some());
    row.scope
        .filter(|_| row.path.is_none() && is_frame())
        .map(plain_name)
}

impl FrameFunctions {
    pub fn new(listing: &Listing) -> Self {
        let rows = listing
            .rows
            .ids()
            .take_while(|_| !listing.rows.reports().is_empty());
        let names = rows.filter_map(|row| sought(listing, row));
        Self {
            definitions: names.map(|name| (name.to_owned(), Vec::new())).collect(),
            files: None,
            tried: 0,
        }
    }

    /// Says whether every file has been looked at.
    pub fn step(&mut self, tree: &mut Tree, effort: &mut Effort) -> bool {
        if self.files.is_none() {
            self.files = self.files_to_try(tree);
            tree.expect(self.files.iter().flatten().copied());
        }
        while let Some(&file) = self.files.as_ref().and_then(|files| files.get(self.tried)) {
            if !tree.survey_step(effort) || !effort.remains() || !tree.request(file) {
                return false;
            }
            if self.skim(file, tree.text(file), effort) {
                let analysis = tree.analysis(file, effort);
                let text = tree.text(file);
                for function in analysis
                    .outline
                    .definitions(text)
                    .filter(|it| it.tag == Tag::Function)
                {
                    if let Some(places) = self.definitions.get_mut(&text[function.name.clone()]) {
                        places.push((file, analysis.lines.line_at(text, function.name.start)));
                    }
                }
            }
            self.tried += 1;
        }
        self.files.is_some()
    }

    /// A published tree tells which files have the names. `None` while that is awaited.
    fn files_to_try(&self, tree: &mut Tree) -> Option<Vec<FileId>> {
        if self.definitions.is_empty() {
            return Some(Vec::new());
        }
        let files = tree.file_ids();
        let Some((index, _)) = tree.index_and_catalog() else {
            return Some(files.collect());
        };
        let mut names = Vec::from_iter(self.definitions.keys().map(String::as_str));
        // A system call's own name, such as `read`, is in far more files than the macros that define it.
        if names.iter().any(|name| name.starts_with("sys_")) {
            names.extend(SYSTEM_CALL_MACROS);
        }
        let found = index.find_names(&names)?;
        Some(
            files
                .filter(|file| !matches!(found[file.index()], Presence::Absent))
                .collect(),
        )
    }

    /// Notes the system calls that a file defines, and says whether it may define a function that is sought.
    fn skim(&mut self, file: FileId, text: &str, effort: &mut Effort) -> bool {
        effort.scan(4 * text.len());
        let (mut may_define, mut lines) = (false, None);
        for at in memchr::memchr_iter(b'(', text.as_bytes()) {
            let head = text[text.ceil_char_boundary(at.saturating_sub(HEAD_BYTES))..at]
                .trim_end_matches(' ');
            let before = head.trim_end_matches(|it| Alphabet::Words.holds(it));
            let name = &head[before.len()..];
            if SYSTEM_CALL_MACROS.contains(&name) && before.ends_with('\n') {
                let call = format!("sys_{}", Alphabet::Words.name_from(text, at + 1));
                if let Some(places) = self.definitions.get_mut(&call) {
                    places.push((
                        file,
                        lines
                            .get_or_insert_with(|| LineIndex::new(text))
                            .line_at(text, at),
                    ));
                }
            } else if !may_define && self.definitions.contains_key(name) {
                let line = &text[line_around(text, at)];
                may_define = line.len() > HEAD_BYTES || !line.ends_with(';');
            }
        }
        may_define
    }

    fn of(&self, listing: &Listing, row: RowId) -> &[Place] {
        sought(listing, row)
            .and_then(|name| self.definitions.get(name))
            .map_or(&[], Vec::as_slice)
    }

    /// Of several functions with a frame's name, it is the one in the file of a frame beside it.
    pub fn choose(&self, listing: &Listing, row: RowId) -> Option<Place> {
        let only = |row: u32| match self.of(
            listing,
            Some(RowId(row)).filter(|it| it.index() < listing.rows.len())?,
        ) {
            [only] => Some(*only),
            _ => None,
        };
        only(row.0).or_else(|| {
            let files = [row.0.wrapping_sub(1), row.0 + 1].map(|beside| Some(only(beside)?.0));
            let mut near = self
                .of(listing, row)
                .iter()
                .filter(|(file, _)| files.contains(&Some(*file)));
            near.next().copied().filter(|_| near.next().is_none())
        })
    }

    /// Says how a frame that names no file came by its place, or which places it could have.
    pub fn notes(&self, tree: &Tree, listing: &Listing, row: RowId) -> Vec<Note<'static>> {
        const LISTED: usize = 50;
        let (places, chosen) = (self.of(listing, row), self.choose(listing, row));
        let note = |message: String| Note {
            message: message.into(),
            ..Note::default()
        };
        let mut notes = Vec::from_iter(chosen.map(|_| {
            note("The trace names no line, so this is where the function starts.".to_owned())
        }));
        let others = places.iter().filter(|&&place| Some(place) != chosen);
        notes.extend(others.take(LISTED).map(|&(file, line)| Note {
            path: Some(tree.path(file).to_owned().into()),
            line: Some(line),
            ..note(format!("One of {} functions with this name", places.len()))
        }));
        notes
    }
}
