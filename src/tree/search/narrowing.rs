//! Asks a published tree's index which files a plan must look into, and which it has the rows of already.

use std::collections::VecDeque;

use super::aim::Aim;
use super::plan::{Detail, Plan};
use super::probe::{Probe, Sought, required_texts};
use super::stored::{StoredRows, StoredTerm};
use crate::model::Pattern;
use crate::syntax::CONFIG_PREFIX;
use crate::tree::published::rows::RowReader;
use crate::tree::published::{Index, Presence, Whereabouts};
use crate::tree::{Catalog, FileId};

/// The files whose texts a plan must look into, in order, and the rows of the others. `None` while a piece is awaited.
pub(super) fn narrow(
    plan: &Plan,
    index: &mut Index,
    catalog: &Catalog,
) -> Option<(Vec<FileId>, StoredRows)> {
    // Every term asks before any is waited for.
    let found: Vec<_> = plan
        .probes
        .iter()
        .map(|probe| find(probe, index, catalog))
        .collect();
    let found: Vec<_> = found.into_iter().collect::<Option<_>>()?;
    let (mut to_read, mut stored) = (Vec::new(), VecDeque::new());
    for file in catalog.file_ids() {
        let holds = |number: usize| match (found[number].0[file.index()], &found[number].1) {
            (Presence::Absent, _) => Some(false),
            (Presence::Stored(rows), Some(_)) if plan.wants_only_declarations && !rows.declares => {
                Some(false)
            }
            (Presence::Stored(rows), Some(_)) => {
                Some(rows.defines || plan.probes[number].sought == Sought::Reference)
            }
            _ => None,
        };
        let numbers = 0..plan.probes.len();
        let may_list =
            |number: usize| plan.probes[number].is_listed && holds(number) != Some(false);
        if !(plan.lists_files() || numbers.clone().any(may_list))
            || plan.chooses(catalog.path(file), &mut { holds }) == Some(false)
        {
            continue;
        }
        let is_known = numbers.clone().all(|number| holds(number).is_some());
        if is_known && plan.wants_only_rows && plan.detail != Detail::Targets && !plan.lists_files()
        {
            stored.push_back(file);
        } else {
            to_read.push(file);
        }
    }
    let listed = plan
        .probes
        .iter()
        .zip(found)
        .filter(|(probe, _)| probe.is_listed);
    let terms = listed.filter_map(|(probe, (whereabouts, rows))| {
        Some(StoredTerm {
            only_definitions: probe.sought == Sought::Definition,
            whereabouts,
            rows: rows?,
        })
    });
    Some((to_read, StoredRows::new(stored, terms.collect())))
}

/// It comes with rows only if they are all of the probe's hits.
fn find(
    probe: &Probe,
    index: &mut Index,
    catalog: &Catalog,
) -> Option<(Whereabouts, Option<RowReader>)> {
    let whereabouts = match (&probe.pattern, &probe.aim) {
        (_, Some(aim)) => {
            let names: Vec<_> = aim
                .other_names
                .iter()
                .chain([&*aim.referent.name])
                .collect();
            within_reach(aim, find_names(&names, index)?, catalog)
        }
        // Where `$` is no letter, the dictionary has such a name only in parts.
        (Pattern::Name(name), _) if name.contains('$') || name.starts_with(['*', '?']) => {
            index.find_texts(&literal_parts(name))?
        }
        (Pattern::Name(name), _) if probe.exact_name().is_none() => {
            let prefix = name.split(['*', '?']).next().unwrap_or_default();
            index.find_names_from(prefix, &|name| probe.finder.matches_name(name))?
        }
        (Pattern::Name(name), _) if probe.symbol.is_none() => return index.find_name(name),
        (Pattern::Name(name), _) => index.find_names(&[name])?,
        (Pattern::Word(word), _) => index.find_texts(&literal_parts(word))?,
        (Pattern::Text(text), _) => index.find_texts(&[text])?,
        (Pattern::Regex(source) | Pattern::NameRegex(source), _) => index.find_texts(
            &Vec::from_iter(required_texts(source).iter().map(String::as_str)),
        )?,
    };
    Some((whereabouts, None))
}

/// What a file has wherever it has the name. Kconfig leaves out `CONFIG_`.
fn literal_parts(name: &str) -> Vec<&str> {
    name.strip_prefix(CONFIG_PREFIX)
        .unwrap_or(name)
        .split(['*', '?'])
        .collect()
}

fn find_names(names: &[&str], index: &mut Index) -> Option<Whereabouts> {
    let (with_dollar, plain): (Vec<_>, Vec<_>) =
        names.iter().copied().partition(|name| name.contains('$'));
    let mut whereabouts = index.find_names(&plain)?;
    for name in with_dollar {
        for (known, more) in whereabouts.iter_mut().zip(index.find_texts(&[name])?) {
            if !matches!(more, Presence::Absent) {
                *known = Presence::Possible;
            }
        }
    }
    Some(whereabouts)
}

fn within_reach(aim: &Aim, mut whereabouts: Whereabouts, catalog: &Catalog) -> Whereabouts {
    for file in catalog
        .file_ids()
        .filter(|&file| !aim.reaches(file, catalog.language(file)))
    {
        whereabouts[file.index()] = Presence::Absent;
    }
    whereabouts
}

fn present(whereabouts: &Whereabouts, file: FileId) -> bool {
    !matches!(whereabouts[file.index()], Presence::Absent)
}

/// The files that may declare an aim's member.
pub(super) fn files_with_member(
    aim: &Aim,
    index: &mut Index,
    catalog: &Catalog,
) -> Option<Vec<FileId>> {
    let [name, holder] =
        [&aim.referent.name, &aim.referent.holder[0]].map(|name| find_names(&[name], index));
    let (name, holder) = name.zip(holder)?;
    let may_declare = |&file: &FileId| {
        let language = catalog.language(file);
        present(&name, file)
            && if language.has_macros() {
                present(&holder, file)
            } else {
                language.has_expressions()
            }
    };
    Some(catalog.file_ids().filter(may_declare).collect())
}

/// The files that may name an aim's function.
pub(super) fn files_with_function(
    aim: &Aim,
    index: &mut Index,
    catalog: &Catalog,
) -> Option<Vec<FileId>> {
    let whereabouts = within_reach(aim, find_names(&[&aim.referent.name], index)?, catalog);
    Some(
        catalog
            .file_ids()
            .filter(|&file| present(&whereabouts, file))
            .collect(),
    )
}
