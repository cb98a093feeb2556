//! A search expression, compiled: which files it chooses, and what it lists in them.

use super::aim::Aim;
use super::probe::{Probe, Sought};
use super::referent::{Referent, is_name};
use crate::model::{Pattern, PatternBudget};
use crate::query::{
    self, Dialect, Expr, Field, NameMatcher, QueryError, Term, UnderTopFolder, Value,
};
use crate::syntax::Language;
use crate::tree::Catalog;

enum Node {
    Path(NameMatcher),
    PathInArchive(UnderTopFolder),
    Language(Language),
    /// Tried on the name of the file's language, and on its extension.
    Type(NameMatcher),
    Probe(usize),
    Not(Box<Node>),
    And(Vec<Node>),
    Or(Vec<Node>),
}

pub(in crate::tree) struct Plan {
    root: Node,
    pub(super) probes: Vec<Probe>,
    /// Without this, files are not analysed, and rows have no scope, tag or label.
    pub(super) needs_analysis: bool,
    pub(super) detail: Detail,
    /// Its driver wants rows, and not matches, so a published tree's stored rows will do, or a part of an analysis.
    pub(super) wants_only_rows: bool,
    /// Its driver passes over a file that does not declare the name outside its functions.
    pub(super) wants_only_declarations: bool,
}

/// How far each hit is resolved for its label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    Nothing,
    Owners,
    Targets,
}

impl Plan {
    pub fn new(query: &str) -> Result<Self, QueryError> {
        if query.trim().is_empty() {
            let message = "There is nothing to search for; try a name, or full:\"some text\"";
            return Err(QueryError::new(message, &(0..0)));
        }
        let mut probes = Vec::new();
        let expr = query::parse(query, Dialect::Search)?;
        let root = compile(&expr, true, &mut probes, &mut PatternBudget::default())?;
        Ok(Self {
            root,
            probes,
            needs_analysis: true,
            detail: Detail::Owners,
            wants_only_rows: false,
            wants_only_declarations: false,
        })
    }

    /// The plan of `refs:name`, which may leave out the files that do not declare it outside their functions.
    pub fn declarations(name: &str) -> Option<Self> {
        let probe = Probe::new(Sought::Reference, Pattern::Name(name.to_owned()), true).ok()?;
        is_name(name, false).then(|| Self {
            wants_only_declarations: true,
            ..Self::of_probe(probe)
        })
    }

    /// The plan of `callers:referent`.
    pub fn callers(referent: Referent) -> Option<Self> {
        Self::aimed(Sought::Call, referent)
    }

    /// The plan of `impls:referent`.
    pub fn implementations(referent: Referent) -> Option<Self> {
        Self::aimed(Sought::Implementation, referent)
    }

    fn aimed(sought: Sought, referent: Referent) -> Option<Self> {
        is_name(&referent.name, false).then_some(())?;
        Probe::aimed(sought, Aim::new(referent), true)
            .ok()
            .map(Self::of_probe)
    }

    fn of_probe(probe: Probe) -> Self {
        Self {
            root: Node::Probe(0),
            probes: vec![probe],
            needs_analysis: true,
            detail: Detail::Owners,
            wants_only_rows: false,
            wants_only_declarations: false,
        }
    }

    pub(super) fn listed(&self) -> impl Iterator<Item = &Probe> {
        self.probes.iter().filter(|probe| probe.is_listed)
    }

    /// Whether it resolves names, beyond finding their owners.
    pub(super) fn needs_types(&self) -> bool {
        self.detail == Detail::Targets || self.probes.iter().any(|probe| probe.aim.is_some())
    }

    /// Whether no term says what to list, so that a file's first line stands for it.
    pub(super) fn lists_files(&self) -> bool {
        self.listed().next().is_none()
    }

    pub(super) fn allow_for_top_folder(&mut self, folder: &str, catalog: &Catalog) {
        self.root.allow_for_top_folder(folder, catalog);
    }

    /// Whether its path alone shows that a file is not chosen.
    pub(super) fn rules_out(&self, path: &str) -> bool {
        self.chooses(path, &mut |_| None) == Some(false)
    }

    /// Whether a file is chosen, if that follows from its path and from what `holds` knows of
    /// each probe, by number.
    pub fn chooses(
        &self,
        path: &str,
        holds: &mut dyn FnMut(usize) -> Option<bool>,
    ) -> Option<bool> {
        self.root.holds(path, holds)
    }
}

impl Node {
    fn allow_for_top_folder(&mut self, folder: &str, catalog: &Catalog) {
        match self {
            Self::Path(matcher) => {
                let paths = catalog.file_ids().map(|file| catalog.path(file));
                if let Some(matcher) = UnderTopFolder::new(matcher, folder, paths) {
                    *self = Self::PathInArchive(matcher);
                }
            }
            Self::Not(inner) => inner.allow_for_top_folder(folder, catalog),
            Self::And(parts) | Self::Or(parts) => {
                for part in parts {
                    part.allow_for_top_folder(folder, catalog);
                }
            }
            _ => {}
        }
    }

    fn holds(&self, path: &str, probe: &mut dyn FnMut(usize) -> Option<bool>) -> Option<bool> {
        let mut unless_any = |parts: &[Node], decisive: bool| {
            let mut outcome = Some(!decisive);
            for part in parts {
                match part.holds(path, probe) {
                    Some(holds) if holds == decisive => return Some(decisive),
                    Some(_) => {}
                    None => outcome = None,
                }
            }
            outcome
        };
        match self {
            Self::Path(matcher) => Some(matcher.matches(path)),
            Self::PathInArchive(matcher) => Some(matcher.matches(path)),
            Self::Type(matcher) => {
                let extension = path.rsplit_once('.').map(|(_, extension)| extension);
                let language = Language::of_path(Some(path)).word();
                Some(matcher.matches(language) || extension.is_some_and(|it| matcher.matches(it)))
            }
            Self::Language(language) => Some(Language::of_path(Some(path)) == *language),
            Self::And(parts) => unless_any(parts, false),
            Self::Or(parts) => unless_any(parts, true),
            Self::Probe(number) => probe(*number),
            Self::Not(inner) => inner.holds(path, probe).map(|holds| !holds),
        }
    }
}

fn compile(
    expr: &Expr,
    is_listed: bool,
    probes: &mut Vec<Probe>,
    budget: &mut PatternBudget,
) -> Result<Node, QueryError> {
    let mut all = |parts: &[Expr]| -> Result<Vec<_>, _> {
        (parts
            .iter()
            .map(|part| compile(part, is_listed, probes, budget)))
        .collect()
    };
    let term = match expr {
        Expr::And(parts) => return all(parts).map(Node::And),
        Expr::Or(parts) => return all(parts).map(Node::Or),
        Expr::Not(inner) => {
            let inner = compile(inner, !is_listed, probes, budget)?;
            return Ok(Node::Not(Box::new(inner)));
        }
        Expr::Term(term) => term,
    };
    let at_term = |error| QueryError::new(error, &term.span);
    let mut admit = |node: Node| {
        if let Node::Path(NameMatcher::Regex(finder)) | Node::Type(NameMatcher::Regex(finder)) =
            &node
        {
            budget.admit(finder).map_err(at_term)?;
        }
        Ok(node)
    };
    let sought = match (term.field, &term.value) {
        (Some(Field::Path), _) => return admit(Node::Path(query::path_matcher(term)?)),
        (Some(Field::Type), _) => return admit(type_node(term)?),
        (Some(Field::Defs), _) => Sought::Definition,
        (Some(Field::Refs), _) => Sought::Reference,
        (Some(Field::Callers), _) => Sought::Call,
        (Some(Field::Impls), _) => Sought::Implementation,
        (None, Value::Bare(word))
            if is_name(word, true) && !word.trim_matches(['*', '?']).is_empty() =>
        {
            Sought::Reference
        }
        _ => Sought::Text,
    };
    if let Some(aim) = aim_of(term, sought)? {
        let sought = if sought == Sought::Text {
            Sought::Reference
        } else {
            sought
        };
        probes.push(
            Probe::aimed(sought, aim, is_listed)
                .map_err(|error| QueryError::new(error, &term.span))?,
        );
        return Ok(Node::Probe(probes.len() - 1));
    }
    let symbol = operator_symbol(term).filter(|_| sought != Sought::Text);
    let pattern = match sought {
        _ if symbol.is_some() => Pattern::Name("operator".to_owned()),
        Sought::Text if term.value.text().is_empty() || term.value.text().contains('\n') => {
            let message = "The text to find must be part of one line, and not empty";
            return Err(QueryError::new(message, &term.span));
        }
        Sought::Text => term.value.as_text_pattern(),
        _ => name_pattern(term)?,
    };
    let probe = Probe::new(sought, pattern, is_listed);
    let mut probe = probe.map_err(|error| QueryError::new(error, &term.span))?;
    probe.symbol = symbol;
    budget.admit(&probe.finder).map_err(at_term)?;
    probes.push(probe);
    Ok(Node::Probe(probes.len() - 1))
}

/// `None` if the term goes by spelling alone.
fn aim_of(term: &Term, sought: Sought) -> Result<Option<Aim>, QueryError> {
    let text = term.value.text();
    let referent = Referent::parse(text)
        .filter(|_| !matches!(term.value, Value::Regex(_)) && operator_symbol(term).is_none());
    let refuse = |message| Err(QueryError::new(message, &term.span));
    match (sought, referent) {
        (Sought::Call, None) => refuse(
            "callers: takes the name of one function, or a member such as net_device_ops.ndo_open",
        ),
        (Sought::Implementation, referent)
            if referent.as_ref().is_none_or(|it| it.holder.is_empty()) =>
        {
            refuse("impls: takes a type and its member, such as net_device_ops.ndo_open")
        }
        (Sought::Text, Some(referent)) => {
            let is_bare = term.field.is_none() && matches!(term.value, Value::Bare(_));
            let may_be_member =
                is_bare && !referent.holder.is_empty() && !text.contains(['>', '@', '(']);
            Ok(may_be_member.then(|| Aim {
                as_text: Some(text.to_owned()),
                ..Aim::new(referent)
            }))
        }
        (Sought::Reference | Sought::Definition, Some(referent)) if referent.is_plain() => Ok(None),
        (_, referent) => Ok(referent.map(Aim::new)),
    }
}

/// The `+=` of `operator+=`. A `*` alone is a wildcard, unless the term is quoted.
fn operator_symbol(term: &Term) -> Option<String> {
    let symbol = term.value.text().strip_prefix("operator")?.replace(' ', "");
    let is_wildcard = term.value.has_wildcards() && symbol == "*";
    let is_symbol = !symbol.is_empty()
        && symbol
            .chars()
            .all(|mark| "+-*/%^&|~!=<>,()[]".contains(mark));
    (is_symbol && !is_wildcard && !matches!(term.value, Value::Regex(_))).then_some(symbol)
}

fn name_pattern(term: &Term) -> Result<Pattern, QueryError> {
    if let Value::Regex(source) = &term.value {
        return Ok(Pattern::NameRegex(source.clone()));
    }
    let text = term.value.text();
    let name = text.strip_suffix("()").unwrap_or(text);
    if !is_name(name, term.value.has_wildcards()) {
        let message = format!("\"{text}\" is not one name; to find any text, use full:");
        return Err(QueryError::new(message, &term.span));
    }
    Ok(Pattern::Name(name.to_owned()))
}

/// A language, by any of its names, or else an extension. `h` and a leading dot mean an extension.
fn type_node(term: &Term) -> Result<Node, QueryError> {
    let text = term.value.text();
    let extension = text.trim_start_matches('.');
    let language = Language::from_alias(text).filter(|_| !matches!(text, "h" | "hpp" | "txt"));
    Ok(match (&term.value, language) {
        (Value::Regex(_), _) => Node::Type(query::path_matcher(term)?),
        (_, Some(language)) => Node::Language(language),
        (value, _) if value.has_wildcards() => {
            Node::Type(NameMatcher::Wildcard(extension.to_owned()))
        }
        _ => Node::Path(NameMatcher::Wildcard(format!("*.{extension}"))),
    })
}
