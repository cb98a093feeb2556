//! Reads what JetBrains' IDEs export of Find in Files and Find Usages: a tree, with rows such as `9 text` for leaves.
//!
//! Above a row there may be a kind of usage, a module, folders, the file, a class and a method, each with a count.

use foldhash::HashSet;

use crate::import::held::HeldLines;
use crate::import::line::Line;
use crate::import::parser::LineParser;
use crate::import::scan::{has_extension, number};
use crate::import::sink::Sink;
use crate::model::Row;

/// No export is deeper, and each row looks at all that is above it.
const DEEPEST: usize = 64;

#[derive(Default)]
pub struct JetBrains {
    /// The nodes above the next line, each with its indentation.
    above: Vec<(usize, String)>,
    /// The names that are seen to stand above a folder, and so are no folders themselves.
    modules: HashSet<String>,
    /// The indentation of `Targets`, while the lines are those under it.
    targets: Option<usize>,
}

/// The name of a line such as `a.c  (2 usages found)`.
fn node(text: &str) -> Option<&str> {
    let (name, count) = text.trim_ascii_end().strip_suffix(')')?.rsplit_once('(')?;
    let noun = count.trim_start_matches(|it: char| it.is_ascii_digit() || ", \u{a0}".contains(it));
    let is_count = noun.len() < count.len()
        && ["usage", "result", "occurrence", "match"]
            .iter()
            .any(|it| noun.starts_with(it));
    (is_count && (name.is_empty() || name.ends_with(' ')))
        .then(|| name.trim_start_matches("(excluded) ").trim_ascii())
}

/// `9 text`, `9text` or `(9: 6) text`.
fn row(text: &str) -> Option<(u32, &str)> {
    let text = text.trim_start_matches("(excluded) ");
    let (line, rest) = match text.strip_prefix('(') {
        Some(rest) => number(rest)
            .and_then(|(line, rest)| Some((line, rest.strip_prefix(": ")?.split_once(')')?.1)))?,
        None => number(text)?,
    };
    Some((line, rest.strip_prefix(' ').unwrap_or(rest)))
}

/// Whether a node groups usages by their kind or their scope, as `Value read` and `Production` do.
fn is_kind(name: &str) -> bool {
    let is_phrase = name.contains(' ')
        && !name.contains(['/', '\\'])
        && !name
            .split(' ')
            .skip(1)
            .all(|it| it.starts_with(char::is_uppercase));
    is_phrase
        || name.starts_with("Found ")
        || matches!(
            name,
            "" | "Production"
                | "Test"
                | "Unclassified"
                | "Usages"
                | "Read"
                | "Write"
                | "Library"
                | "Generated"
        )
}

impl JetBrains {
    pub fn new(head: &HeldLines) -> Self {
        let (mut trial, mut modules) = (Self::default(), HashSet::default());
        for line in head.iter() {
            if !trial.enter(&line)
                && let Some(([first, _, ..], ..)) =
                    trial.place().as_ref().map(|(folders, ..)| (&folders[..],))
                && !first.contains(['/', '\\'])
            {
                modules.insert((*first).to_owned());
            }
        }
        Self {
            modules,
            ..Self::default()
        }
    }

    /// Leaves the nodes that a line is not under, and says whether it is one itself.
    fn enter(&mut self, line: &Line) -> bool {
        while self
            .above
            .pop_if(|(margin, _)| *margin >= line.margin)
            .is_some()
        {}
        let name = node(line.text).filter(|_| self.above.len() < DEEPEST);
        self.above
            .extend(name.map(|name| (line.margin, name.to_owned())));
        name.is_some()
    }

    /// The names above the file, the file, and the method.
    fn place(&self) -> Option<(Vec<&str>, &str, Option<&str>)> {
        let names = Vec::from_iter(self.above.iter().map(|(_, name)| name.as_str()));
        let is_method = |name: &str| name.contains('(') && !has_extension(name);
        let file = (names.iter().rposition(|it| has_extension(it)))
            .or_else(|| names.iter().rposition(|it| !is_method(it) && !is_kind(it)))?;
        // A file with no extension may be under a module or a package that seems to have one.
        let is_bare =
            |name: &str| ["Makefile", "Kconfig", "Kbuild", "Dockerfile", "README"].contains(&name);
        let file = if names.last().is_some_and(|it| is_bare(it)) {
            names.len() - 1
        } else {
            file
        };
        let method = names[file + 1..]
            .last()
            .filter(|it| is_method(it))
            .and_then(|it| it.split('(').next());
        Some((
            names[..file]
                .iter()
                .copied()
                .skip_while(|it| is_kind(it))
                .collect(),
            names[file],
            method,
        ))
    }

    fn read_target(text: &str, sink: &mut Sink) {
        let quoted = text
            .split_once(" of '")
            .and_then(|(_, it)| it.rsplit_once("' in "))
            .map(|(query, _)| query);
        let query =
            quoted.unwrap_or_else(|| text.split(['(', ':']).next().unwrap_or(text).trim_ascii());
        sink.plain_query(query);
    }
}

impl LineParser for JetBrains {
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        if self.enter(line) {
            self.targets = None;
            return true;
        }
        if self.targets.is_some_and(|margin| line.margin > margin) {
            Self::read_target(line.text, sink);
            return true;
        }
        if matches!(
            line.text.trim_ascii_end(),
            "Targets" | "Target" | "Method" | "Function" | "Field" | "Class" | "Variable"
        ) {
            self.targets = Some(line.margin);
            return true;
        }
        let Some(((number, text), (folders, file, scope))) = row(line.text).zip(self.place())
        else {
            return false;
        };
        let is_module = |name: &str| {
            self.modules.contains(name) || (folders.len() > 1 && !name.contains(['/', '\\']))
        };
        let skipped = usize::from(folders.first().is_some_and(|it| is_module(it)));
        let path = Vec::from_iter(
            folders[skipped..]
                .iter()
                .copied()
                .filter(|it| !it.is_empty())
                .chain([file]),
        )
        .join("/");
        sink.row(Row {
            path: Some(&path),
            line: Some(number),
            scope,
            text,
            ..Row::default()
        });
        sink.listing.provenance.lacks_indentation = true;
        sink.observations.is_format_certain = true;
        true
    }
}
