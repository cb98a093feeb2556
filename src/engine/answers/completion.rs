//! Completes what is being typed in the filter or the search box.

use crate::compact_sort::CompactSort;
use crate::engine::parts::Parts;
use crate::protocol::{Complete, Completion, Completions};
use crate::query::{Dialect, Field};
use crate::syntax::Language;
use crate::tree::Tree;
use crate::views::{Viewer, Word};
use crate::wording::counted;

pub fn complete(
    parts: &mut Parts,
    Complete {
        dialect,
        text,
        caret,
    }: Complete,
) -> Result<Completions, String> {
    Ok(match dialect {
        Dialect::Filter => {
            let (_, listing) = parts.presenter.result(&parts.desk.listings);
            Viewer::complete(listing, &text, caret)
        }
        Dialect::Search => {
            complete_search(parts.desk.tree().ok(), &text, caret).unwrap_or_default()
        }
    })
}

pub fn complete_search(tree: Option<&mut Tree>, text: &str, caret: usize) -> Option<Completions> {
    let word = Word::at(text, caret, Dialect::Search)?;
    let prefix = word
        .field
        .map(|field| format!("{}:", field.word()))
        .unwrap_or_default();
    let choice = |value: &str, hint: String| Completion {
        text: format!("{prefix}{value}"),
        hint,
    };
    let (mut choices, mut footnote) = (word.fields(), None);
    match (word.field, tree) {
        (Some(Field::Type), _) => {
            let languages = Language::WORDS
                .iter()
                .filter(|language| language.starts_with(word.typed));
            choices.extend(languages.map(|language| choice(language, String::new())));
        }
        (Some(Field::Path), Some(tree)) => {
            choices.extend(
                paths_after(tree, word.typed)
                    .into_iter()
                    .map(|(path, count)| choice(path, counted(count, "file"))),
            );
        }
        (Some(Field::Full), _) => {}
        (_, Some(tree)) if word.typed.contains('.') => {
            let (holder, typed) = word.typed.rsplit_once('.')?;
            let mut members = tree.members_of(&holder.split('.').collect::<Vec<_>>());
            members.retain(|member| member.name.starts_with(typed));
            footnote = (members.len() > Word::CHOICES)
                .then(|| format!("{} more", members.len() - Word::CHOICES));
            let each = members.iter().take(Word::CHOICES);
            choices.extend(each.map(|member| {
                choice(
                    &format!("{holder}.{}", member.name),
                    format!("member of {}", member.owner),
                )
            }));
        }
        (_, Some(tree)) if !word.typed.is_empty() => {
            let names = tree.complete(word.typed, word.field == Some(Field::Defs), Word::CHOICES);
            footnote = names
                .is_partial
                .then(|| "The tree is still being analysed.".to_owned());
            for name in names.names {
                let kind = name
                    .tag
                    .and_then(|tag| tag.word())
                    .map(|word| format!("{word}, "))
                    .unwrap_or_default();
                choices.push(choice(
                    &name.name,
                    format!("{kind}{}", counted(name.uses, "use")),
                ));
            }
        }
        _ => {}
    }
    Some(word.offer(text, choices, footnote))
}

/// The typed part of a path carried on to the end of a folder or a file, the fullest first.
fn paths_after<'a>(tree: &'a Tree, typed: &str) -> Vec<(&'a str, usize)> {
    let mut counts = std::collections::BTreeMap::new();
    for path in tree.file_ids().map(|file| tree.path(file)) {
        if let Some(start) = path.find(typed) {
            let end = path[start + typed.len()..]
                .find('/')
                .map_or(path.len(), |slash| start + typed.len() + slash + 1);
            *counts
                .entry(&path[path[..start].rfind('/').map_or(0, |slash| slash + 1)..end])
                .or_default() += 1;
        }
    }
    let mut paths: Vec<_> = counts
        .into_iter()
        .filter(|(path, _)| !path.contains([' ', '*', '?', '(']))
        .collect();
    paths.compact_sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    paths.truncate(Word::CHOICES);
    paths
}
