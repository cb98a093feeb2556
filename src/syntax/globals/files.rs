//! A tree's surveyed files as a whole: where each lies, and which files its `#include`s mean.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::index::{Entry, Index};
use super::survey::{Survey, hash_of_name};
use super::visibility::{Nearest, Nearness, Seat, nearest};

/// A name with more equally likely meanings than this has none that is known.
pub const MOST_CANDIDATES: usize = 64;

const STEPS_WORTH_KEEPING: usize = 48;
/// Each takes a bit for every file of the tree.
const MOST_KEPT: usize = 1024;

/// What is worked out once from the surveys. Files are numbered by their position among those.
#[derive(Debug)]
pub struct Layout {
    /// Whether each file is public, and the bytes of its folder.
    seats: Box<[(bool, u32)]>,
    /// The files that have a survey, in the order of their seats.
    order: Box<[u32]>,
    /// Each file under every ending of its path that starts a part.
    endings: OnceLock<Index>,
    /// What each file includes directly.
    included: Box<[OnceLock<Box<[u32]>>]>,
    /// All that a header includes, where that took many steps to find. It changes time, and never a result.
    reaches: Box<[OnceLock<Box<Reach>>]>,
    kept: AtomicUsize,
}

impl Layout {
    pub fn new(surveys: &[Survey]) -> Self {
        let all = surveys.iter().map(|survey| Seat::of(survey.path()));
        let mut surveyed: Vec<_> = all.zip(0..).collect();
        let seats = surveyed
            .iter()
            .map(|(seat, _)| (seat.is_public, seat.folder.len() as u32))
            .collect();
        surveyed.retain(|&(_, file)| !surveys[file as usize].path().is_empty());
        surveyed.sort();
        Self {
            order: surveyed.into_iter().map(|(_, file)| file).collect(),
            seats,
            endings: OnceLock::new(),
            included: surveys.iter().map(|_| OnceLock::new()).collect(),
            reaches: surveys.iter().map(|_| OnceLock::new()).collect(),
            kept: AtomicUsize::new(0),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub surveys: &'a [Survey],
    pub layout: &'a Layout,
}

/// A set of files.
#[derive(Debug)]
pub struct Reach(Box<[u64]>);

impl Reach {
    #[inline]
    pub fn holds(&self, file: u32) -> bool {
        self.0[file as usize / 64] >> (file % 64) & 1 != 0
    }

    #[inline]
    fn insert(&mut self, file: u32) -> bool {
        let is_new = !self.holds(file);
        self.0[file as usize / 64] |= 1 << (file % 64);
        is_new
    }
}

impl<'a> Files<'a> {
    pub fn path(self, file: u32) -> &'a str {
        self.surveys.get(file as usize).map_or("", Survey::path)
    }

    #[inline]
    pub fn seat(self, file: u32) -> Seat<'a> {
        let (is_public, folder_bytes) = self
            .layout
            .seats
            .get(file as usize)
            .copied()
            .unwrap_or_default();
        Seat::new(self.path(file), folder_bytes as usize, is_public)
    }

    /// In the order that [`Self::nearest`] needs.
    pub fn in_order(self) -> impl Iterator<Item = (u32, &'a Survey)> {
        self.layout
            .order
            .iter()
            .map(move |&file| (file, &self.surveys[file as usize]))
    }

    pub fn nearest<'b>(self, user: Seat, entries: &'b [Entry]) -> Nearest<'b> {
        nearest(user, entries, &|file| self.seat(file))
    }

    /// An ending that starts with a slash is a whole path.
    fn with_ending(self, ending: &str) -> &'a [Entry] {
        let index = self.layout.endings.get_or_init(|| {
            let mut all = Vec::new();
            for (file, survey) in self.in_order() {
                let path = survey.path();
                let starts = memchr::memchr_iter(b'/', path.as_bytes()).map(|slash| slash + 1);
                all.extend(
                    starts.map(|start| (hash_of_name(&path[start..]), Entry { file, number: 0 })),
                );
                all.push((hash_of_name(path), Entry { file, number: 0 }));
                // The complement finds a path only as a whole.
                all.push((!hash_of_name(path), Entry { file, number: 0 }));
            }
            Index::new(all)
        });
        match ending.strip_prefix('/') {
            Some(path) => index.get(!hash_of_name(path)),
            None => index.get(hash_of_name(ending)),
        }
    }

    /// The file that `#include "included"` means in the file at `from`, or one for each platform where
    /// the build decides, as with `<asm/io.h>`.
    pub fn meant_by(self, from: Seat, included: &str) -> Vec<u32> {
        if let [beside] = self.with_ending(&joined(from.folder, included))
            && self.seat(beside.file) != from
        {
            return vec![beside.file];
        }
        let ending = included
            .rsplit("./")
            .next()
            .unwrap_or(included)
            .trim_start_matches('/');
        let found = self.nearest(from, self.with_ending(ending));
        let files = found.entries().map(|entry| entry.file);
        match found.nearness {
            _ if found.count() > MOST_CANDIDATES => Vec::new(),
            Nearness::Above(_) => files
                .min_by_key(|&file| self.path(file).len())
                .into_iter()
                .collect(),
            _ => self.side_by_side(files.collect()),
        }
    }

    /// Variants for each platform lie under one top folder, and a namesake outside it is another project's.
    pub fn side_by_side(self, mut files: Vec<u32>) -> Vec<u32> {
        const FEWEST_PLATFORMS: usize = 3;
        let top = |file: u32| self.path(file).split('/').next();
        let count = |file: u32| {
            files
                .iter()
                .filter(|&&other| top(other) == top(file))
                .count()
        };
        let commonest = files.iter().copied().max_by_key(|&file| count(file));
        if let Some(commonest) =
            commonest.filter(|&file| count(file) >= FEWEST_PLATFORMS.max(files.len() / 2 + 1))
        {
            files.retain(|&file| top(file) == top(commonest));
        }
        files
    }

    /// The files that a file includes directly.
    pub fn included_by(self, file: u32) -> &'a [u32] {
        self.layout
            .included
            .get(file as usize)
            .map_or(&[], |known| {
                known.get_or_init(|| {
                    let includes = self.surveys[file as usize].includes();
                    includes
                        .flat_map(|included| self.meant_by(self.seat(file), included))
                        .collect()
                })
            })
    }

    /// The files that one includes, directly or through others.
    pub fn reach(self, user: u32) -> Reach {
        let kept = |file: u32| {
            self.layout
                .reaches
                .get(file as usize)?
                .get()
                .map(|reach| &**reach)
        };
        let (reach, steps) = self.walk(user, &kept, |_| true);
        // A few headers lead to most of a tree's, and most files include one of them.
        if steps > 4 * STEPS_WORTH_KEEPING && self.layout.kept.load(Relaxed) < MOST_KEPT {
            for &header in self.included_by(user) {
                let (reach, steps) = self.walk(header, &kept, |_| true);
                if steps > STEPS_WORTH_KEEPING && self.layout.kept.fetch_add(1, Relaxed) < MOST_KEPT
                {
                    self.layout.reaches[header as usize].get_or_init(|| Box::new(reach));
                }
            }
        }
        reach
    }

    /// The same, but not through public headers.
    pub fn private_reach(self, user: u32) -> Reach {
        self.walk(user, &|_| None, |file| !self.seat(file).is_public)
            .0
    }

    /// Also says how many files were stepped through. `known` gives what a file reaches, if that was kept.
    fn walk(
        self,
        user: u32,
        known: &dyn Fn(u32) -> Option<&'a Reach>,
        follows: impl Fn(u32) -> bool,
    ) -> (Reach, usize) {
        let mut reach = Reach(vec![0; self.surveys.len().div_ceil(64)].into());
        let (mut pending, mut steps) = (vec![user], 0);
        while let Some(file) = pending.pop() {
            steps += 1;
            if let Some(known) = known(file) {
                reach
                    .0
                    .iter_mut()
                    .zip(&known.0)
                    .for_each(|(all, more)| *all |= more);
                continue;
            }
            for &header in self.included_by(file) {
                if reach.insert(header) && follows(header) {
                    pending.push(header);
                }
            }
        }
        (reach, steps)
    }
}

/// `/a/c.h` for the folder `a/b/` and `../c.h`.
fn joined(folder: &str, relative: &str) -> String {
    let mut path = ["/", folder].concat();
    path.pop();
    for part in relative.split('/') {
        match part {
            "." | "" => {}
            ".." => path.truncate(path.rfind('/').unwrap_or(0)),
            _ => path.extend(["/", part]),
        }
    }
    path
}
