//! Answers the questions about the tree: its files, their text, and where their names lead.

use super::Engine;
use super::jobs::Work;
use crate::protocol::{
    Answer, Completion, Completions, List, ListEntry, ListOf, Location, Reply, SourceLines, counted,
};
use crate::query::{Dialect, Field};
use crate::syntax::Language;
use crate::tree::{Caller, Callers, Definitions, FileId, Progress, Site, Tree, Use};
use crate::views::{Word, source_spans};

/// A question that may take all of the tree to answer.
pub struct Lookup {
    pub question: u32,
    limit: u32,
    sought: Option<Sought>,
}

enum Sought {
    Definitions(Definitions),
    Callers(Callers),
}

fn file(tree: &Tree, path: &str) -> Result<FileId, String> {
    tree.file(path)
        .ok_or_else(|| format!("The open tree has no file {path}."))
}

fn at(path: &str, line: u32) -> Option<Location> {
    Some(Location {
        path: path.to_owned(),
        line,
        column: 0,
    })
}

fn place(site: &Site) -> String {
    format!(
        "{}:{}",
        site.path.rsplit('/').next().unwrap_or_default(),
        site.line
    )
}

impl Engine {
    fn tree(&mut self) -> Result<&mut Tree, String> {
        self.source
            .as_mut()
            .map(|source| &mut source.tree)
            .ok_or_else(|| "No source is open. Open or drop a folder or an archive.".to_owned())
    }

    pub(super) fn source_lines(
        &mut self,
        path: String,
        lines: std::ops::Range<u32>,
    ) -> Result<SourceLines, String> {
        let tree = self.tree()?;
        let window = tree.source(file(tree, &path)?, lines.start + 1, lines.len());
        let first = window.lines.first().map_or(0, |line| line.number - 1);
        let lines = window
            .lines
            .iter()
            .map(|line| source_spans(&line.text, &line.colours))
            .collect();
        Ok(SourceLines {
            path,
            total: window.line_count,
            first,
            lines,
        })
    }

    /// `None` if a job has been started that will answer.
    pub(super) fn tree_list(
        &mut self,
        question: u32,
        of: ListOf,
        limit: u32,
    ) -> Result<Option<List>, String> {
        let tree = self.tree()?;
        let (name, sought) = match of {
            ListOf::Definitions(at) => match Definitions::at(
                tree,
                file(tree, &at.path)?,
                at.line,
                at.column.saturating_sub(1) as usize,
            ) {
                Some(definitions) => (
                    format!("the definition of {}", definitions.name()),
                    Sought::Definitions(definitions),
                ),
                None => return Ok(Some(List::default())),
            },
            ListOf::Callers { name, in_file } => {
                let from = in_file.and_then(|path| tree.file(&path));
                (
                    format!("the callers of {name}"),
                    Sought::Callers(Callers::new(tree, &name, from)),
                )
            }
            of => return quick_list(tree, of, limit).map(Some),
        };
        self.start(
            name,
            Work::Lookup(Box::new(Lookup {
                question,
                limit,
                sought: Some(sought),
            })),
        );
        Ok(None)
    }

    pub(super) fn step_lookup(
        &mut self,
        lookup: &mut Lookup,
        progress: &mut Progress,
    ) -> Result<bool, String> {
        let tree = self.tree()?;
        let is_done;
        (is_done, *progress) = match &mut lookup.sought {
            Some(Sought::Definitions(definitions)) => {
                (definitions.step(tree), definitions.progress(tree))
            }
            Some(Sought::Callers(callers)) => (callers.step(tree), callers.progress(tree)),
            None => return Ok(true),
        };
        let list = match lookup.sought.take_if(|_| is_done) {
            Some(Sought::Definitions(definitions)) => List::first(
                lookup.limit,
                definitions.finish(tree).iter(),
                definition_entry,
            ),
            Some(Sought::Callers(callers)) => {
                List::first(lookup.limit, callers.found().iter(), caller_entry)
            }
            None => return Ok(false),
        };
        self.outbox
            .send(Reply::Answer(lookup.question, Ok(Answer::List(list))));
        Ok(true)
    }

    pub(super) fn complete_search(&self, text: &str, caret: usize) -> Option<Completions> {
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
        match (word.field, self.source.as_ref().map(|source| &source.tree)) {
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
            (None | Some(Field::Refs | Field::Defs), Some(tree)) if !word.typed.is_empty() => {
                let names =
                    tree.complete(word.typed, word.field == Some(Field::Defs), Word::CHOICES);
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
    paths.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    paths.truncate(Word::CHOICES);
    paths
}

fn quick_list(tree: &mut Tree, of: ListOf, limit: u32) -> Result<List, String> {
    let entry = |name: &str, detail: &str, location| ListEntry {
        name: name.to_owned(),
        detail: detail.to_owned(),
        location,
        has_callers: false,
    };
    Ok(match of {
        ListOf::FilesLike(typed) => {
            let found = tree.find_files(&typed, limit as usize);
            let entries = found
                .files
                .iter()
                .map(|&file| entry(tree.path(file), "", at(tree.path(file), 1)))
                .collect();
            List {
                entries,
                total: found.total as u32,
            }
        }
        ListOf::Outline(path) => {
            let outline = tree.outline(file(tree, &path)?, "", limit as usize);
            let entries = outline.entries.iter().map(|defined| {
                entry(
                    &defined.name,
                    defined.tag.word().unwrap_or_default(),
                    at(&path, defined.line),
                )
            });
            List {
                entries: entries.collect(),
                total: outline.total as u32,
            }
        }
        ListOf::Enclosing(location) => {
            let scope = tree.scope_of_line(file(tree, &location.path)?, location.line);
            List::first(limit, scope.into_iter(), |scope| entry(scope, "", None))
        }
        _ => List::first(limit, tree.skipped().iter(), |skipped| {
            entry(&skipped.path, skipped.reason.word(), None)
        }),
    })
}

fn definition_entry(site: &Site) -> ListEntry {
    ListEntry {
        name: site.text.clone(),
        detail: place(site),
        location: at(&site.path, site.line),
        has_callers: false,
    }
}

fn caller_entry(Caller { site, kind }: &Caller) -> ListEntry {
    let how = match kind {
        Use::Call => "",
        Use::MemberCall => "a member of that name, ",
        Use::Address => "not a call, ",
    };
    ListEntry {
        name: site.scope.clone().unwrap_or_else(|| site.text.clone()),
        detail: format!("{how}{}", place(site)),
        location: at(&site.path, site.line),
        has_callers: site.scope.is_some(),
    }
}
