//! Where each line of one version goes in another, and what that says of the two.

use foldhash::HashSet;

use super::kinship::{Kinship, is_same_subject};
use super::route::{Route, Trust};
use super::{by_lines, by_passages};
use crate::review::matching::Basis;
use crate::review::sketch::Sketch;

pub struct Routes {
    /// One for each old line. No two lead to the same new one.
    pub(super) lines: Vec<Option<Route>>,
    /// For each old file, the new one, if their paths agree.
    pub(super) files: Vec<Option<u32>>,
    /// Whether a marked line that has no route was deleted, and is not merely out of reach.
    pub(super) loss: Loss,
    pub kinship: Kinship,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Loss {
    /// Another search lists other lines.
    Never,
    InListedFiles,
    Anywhere,
}

impl Routes {
    pub fn new(old: &Sketch, new: &Sketch) -> Self {
        let (from, to) = (&old.identity, &new.identity);
        let is_equal = from.code == to.code || (from.is_migrated && from.rows == to.rows);
        if is_equal && old.lines.len() == new.lines.len() {
            return Self::between_equals(old, new, new.lines.len());
        }
        if old.added + new.added > 0
            && old.listed() == new.listed()
            && old.hash_listed() == new.hash_listed()
        {
            return Self::between_equals_but_for_additions(old, new);
        }
        let mut found = Found::of(old, new);
        let routes = || {
            found
                .lines
                .iter()
                .zip(&old.lines)
                .filter_map(|(it, line)| Some((line, (*it)?)))
        };
        let agreeing = routes().filter(|(line, it)| line.text == new.lines[it.to as usize].text);
        found.is_same_code &= is_same_subject(from, to, agreeing.count());
        let is_successor =
            from.is_same_search(to) && from.is_same_tree_name(to) && found.is_same_project;
        let is_same_tree = from.tree_digest != 0
            && (from.tree_digest, from.tree, &from.subject)
                == (to.tree_digest, to.tree, &to.subject)
            && !from.is_same_search(to)
            && found
                .lines
                .iter()
                .flatten()
                .all(|it| it.trust == Trust::Sure);
        let kinship = if from.unattached == to.unattached {
            Kinship::Same
        } else if !found.is_same_code {
            Kinship::Unrelated
        } else if is_same_tree {
            Kinship::Same
        } else if is_successor {
            Kinship::Successor
        } else {
            Kinship::Resembling
        };
        let loss = match (from.query, to.query) {
            _ if is_successor => Loss::Anywhere,
            (0, _) | (_, 0) => Loss::InListedFiles,
            _ if from.is_same_search(to) => Loss::InListedFiles,
            _ => Loss::Never,
        };
        let by_path = |file: Option<(u32, Basis)>| match file? {
            (file, Basis::Path | Basis::Content) => Some(file),
            (_, Basis::Prefix | Basis::Renamed) => None,
        };
        Self {
            lines: found.lines,
            files: found.files.into_iter().map(by_path).collect(),
            loss,
            kinship,
        }
    }

    fn between_equals_but_for_additions(old: &Sketch, new: &Sketch) -> Self {
        let mut routes = Self::between_equals(old, new, old.listed());
        let is_to_added = |route: &Route| route.to as usize >= new.listed();
        let of_added = route_by_passages(old, new).split_off(old.listed());
        routes
            .lines
            .extend(of_added.into_iter().map(|route| route.filter(is_to_added)));
        // With nothing but added lines, only the tree's name says that it is the same project.
        if old.listed() == 0 && routes.kinship != Kinship::Same {
            routes.kinship = Kinship::Unrelated;
        }
        routes
    }

    /// The first `count` lines are the same, in the same code, though the tree may have another name.
    fn between_equals(old: &Sketch, new: &Sketch, count: usize) -> Self {
        let mut files = vec![None; old.paths.len()];
        for (line, same) in old.lines.iter().zip(&new.lines).take(count) {
            files[line.file as usize] = Some(same.file);
        }
        let (from, to) = (&old.identity, &new.identity);
        let is_same_tree = from.tree == to.tree;
        let trust = Trust::Sure;
        Self {
            lines: (0..count as u32)
                .map(|to| Some(Route { to, trust }))
                .collect(),
            files,
            loss: if is_same_tree || from.is_migrated {
                Loss::Anywhere
            } else {
                Loss::InListedFiles
            },
            kinship: if is_same_tree && !from.is_migrated {
                Kinship::Same
            } else {
                Kinship::Successor
            },
        }
    }
}

/// For each old line, where its surroundings say that it is.
pub fn route_by_passages(old: &Sketch, new: &Sketch) -> Vec<Option<Route>> {
    by_passages::route(old, new).routes
}

struct Found {
    lines: Vec<Option<Route>>,
    files: Vec<Option<(u32, Basis)>>,
    is_same_code: bool,
    /// Most files on each side have functions that the other side has too.
    is_same_project: bool,
}

impl Found {
    fn of(old: &Sketch, new: &Sketch) -> Self {
        if !old.has_source() || !new.has_source() {
            let by_lines = by_lines::route(old, new);
            return Self {
                lines: by_lines.routes,
                files: by_lines.files,
                is_same_code: by_lines.is_same_code,
                is_same_project: false,
            };
        }
        let by_passages = by_passages::route(old, new);
        let recognised = by_passages.recognised_files.each_ref().map(HashSet::len);
        let [old_files, new_files] =
            [old, new].map(|it| HashSet::from_iter(it.lines.iter().map(|line| line.file)).len());
        let mut lines = by_passages.routes;
        add_routes_without_source(&mut lines, old, new);
        let is_same_project = recognised[0] * 2 > old_files && recognised[1] * 2 >= new_files;
        let is_narrower = !old.identity.is_same_search(&new.identity) && recognised[0] > 0;
        Self {
            is_same_code: is_same_project
                || is_narrower
                || lines
                    .iter()
                    .flatten()
                    .any(|route| route.trust == Trust::Sure)
                || lines.iter().flatten().count() * 2 > lines.len(),
            is_same_project,
            lines,
            files: by_passages.files,
        }
    }
}

/// An attached listing may have rows that were not found in its tree.
fn add_routes_without_source(routes: &mut [Option<Route>], old: &Sketch, new: &Sketch) {
    if !old.spots.contains(&None) && !new.spots.contains(&None) {
        return;
    }
    let taken = HashSet::from_iter(routes.iter().flatten().map(|route| route.to));
    for (line, by_line) in by_lines::route(old, new).routes.into_iter().enumerate() {
        let is_needed = |route: &Route| {
            let lacks_source = old.spot(line).is_none() || new.spot(route.to as usize).is_none();
            lacks_source && !taken.contains(&route.to)
        };
        routes[line] = routes[line].or(by_line.filter(is_needed));
    }
}
