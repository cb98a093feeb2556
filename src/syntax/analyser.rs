//! Analyses a whole file and packs the result into an [`Outline`].

use super::chain::Site;
use super::code::{Buffers, Code};
use super::effects::MacroLookup;
use super::links::Holder;
use super::macros::Resolver;
use super::outline::{Detail, Link, Outline, Scope, Sieve, name_hash};
use super::token::{Group, Kind};
use super::{Language, Macros, Sources, Tag};

/// Holds buffers only, so one may serve any number of files and trees.
#[derive(Debug, Default)]
pub struct Analyser {
    buffers: Buffers,
    /// The tokens that are names, in the order of the text.
    names: Vec<u32>,
    /// Each such token's position in `names`.
    positions: Vec<u32>,
}

impl Analyser {
    /// `file` is the number under which `macros` and `sources` know this text.
    pub fn file(
        &mut self,
        text: &str,
        language: Language,
        file: u32,
        macros: &Macros,
        sources: &dyn Sources,
    ) -> Outline {
        let analysed = if language == Language::Text { "" } else { text };
        let mut code = self.buffers.lex(analysed, language, Group::File, 0);
        if language == Language::C && is_cpp(&code) {
            return self.file(text, Language::Cpp, file, macros, sources);
        }
        code.read_structure();
        list_names(&code, &mut self.names);
        self.positions.resize(code.tokens.len(), 0);
        for (position, &name) in self.names.iter().enumerate() {
            self.positions[name as usize] = position as u32;
        }
        let mut resolver = Resolver::new(macros, sources, file);
        for function in code.functions.iter() {
            resolver.note_function(code.word(function.name));
        }
        let mut packer = Packer {
            code: &code,
            macros: &mut resolver,
            positions: &self.positions,
            far: Vec::new(),
        };
        let scopes = scopes(&code);
        let names = || self.names.iter().map(|&name| name as usize);
        let hashes: Box<[u16]> = names()
            .map(|name| name_hash(&text.as_bytes()[code.span(name)]))
            .collect();
        Outline {
            language,
            starts: names().map(|name| code.token(name).start).collect(),
            sieve: Sieve::of(&hashes),
            hashes,
            details: names().map(|name| packer.detail(name)).collect(),
            far: packer.far.into(),
            asides: code.asides.into(),
            scope_changes: scope_changes(&scopes),
            scopes,
        }
    }
}

/// Whether the top level has what only C++ has, as many a `.h` file does.
fn is_cpp(code: &Code) -> bool {
    // The braces of `extern "C" { … }` are stepped into.
    let next = |&at: &usize| {
        Some(if code.before(at) == Kind::String {
            at + 1
        } else {
            code.skip(at)
        })
    };
    std::iter::successors(Some(1), next)
        .take_while(|&at| at < code.first_directive)
        .filter(|&at| code.kind(at) == Kind::Name)
        .any(|at| match (code.kind(at + 1), code.kind(at + 2)) {
            (Kind::Less, _) => code.word(at) == "template",
            (Kind::Path, Kind::Name) => true,
            (Kind::Name, Kind::OpenBrace | Kind::Colon | Kind::Name) | (Kind::OpenBrace, _) => {
                matches!(code.word(at), "class" | "namespace") && !code.before(at).starts_type()
            }
            _ => false,
        })
}

/// Merges the names of the code with those of the directives.
fn list_names(code: &Code, names: &mut Vec<u32>) {
    names.clear();
    let is_listed = |&at: &usize| {
        let token = code.token(at);
        token.kind == Kind::Name && (code.language.has_expressions() || token.tag.is_some())
    };
    let mut directives = (code.first_directive..code.tokens.len())
        .filter(is_listed)
        .peekable();
    for name in (1..code.first_directive).filter(is_listed) {
        while let Some(earlier) =
            directives.next_if(|&at| code.token(at).start < code.token(name).start)
        {
            names.push(earlier as u32);
        }
        names.push(name as u32);
    }
    names.extend(directives.map(|at| at as u32));
}

fn scopes(code: &Code) -> Box<[Scope]> {
    let mut scopes: Vec<Scope> = code
        .functions
        .iter()
        .map(|function| {
            let (name, last) = (code.token(function.name), code.token(function.last));
            Scope {
                extent: code.token(function.first).start..last.end.max(name.end),
                name: name.start..name.end,
            }
        })
        .collect();
    scopes.sort_by_key(|scope| scope.extent.start);
    scopes.into()
}

fn scope_changes(scopes: &[Scope]) -> Box<[(u32, u32)]> {
    let (mut changes, mut open) = (Vec::<(u32, u32)>::new(), Vec::new());
    let starts = scopes
        .iter()
        .map(|scope| scope.extent.start)
        .chain([u32::MAX]);
    for (index, start) in (0..).zip(starts) {
        let end = |index: u32| scopes[index as usize].extent.end;
        while let Some(ended) = open.pop_if(|inner| end(*inner) <= start) {
            // Heads in different `#if` branches can overlap without nesting.
            let from = end(ended).max(changes.last().map_or(0, |&(from, _)| from));
            changes.push((from, open.last().copied().unwrap_or(u32::MAX)));
        }
        changes.push((start, index));
        open.push(index);
    }
    changes.into()
}

struct Packer<'a, 'b> {
    code: &'a Code<'b>,
    macros: &'a mut dyn MacroLookup,
    positions: &'a [u32],
    far: Vec<(u32, Link, u32)>,
}

impl Packer<'_, '_> {
    #[inline]
    fn detail(&mut self, name: usize) -> Detail {
        let code = self.code;
        let usage = code.usage(name, Site::Source, self.macros);
        let mut detail = Detail {
            access: usage.effect.access,
            tag: usage.effect.tag,
            ..Detail::default()
        };
        if code.in_directive(name)
            && detail
                .tag
                .is_some_and(|tag| tag != Tag::Macro && tag.is_definition())
        {
            // What a macro's body declares exists only where the macro is used.
            detail.tag = Some(Tag::Undecided);
        }
        if !code.language.has_expressions() {
            return detail;
        }
        if let Some(member) = usage.member {
            detail.member = self.link(name, Link::Member, member);
        }
        if let Some((callee, argument)) = code.enclosing_call(name) {
            (detail.callee, detail.argument) = (self.link(name, Link::Callee, callee), argument);
        }
        if let Some(through) = usage.through {
            self.far
                .push((self.positions[name], Link::Through, self.positions[through]));
        }
        let near = |holder: usize| {
            let distance = self.positions[name].wrapping_sub(self.positions[holder]);
            u8::try_from(distance)
                .ok()
                .filter(|&distance| distance < Detail::CALLED)
        };
        detail.holder = match code.holder(name) {
            Holder::Nothing => Some(0),
            Holder::Name(holder) => near(holder),
            Holder::Call(holder) => near(holder).map(|distance| distance + Detail::CALLED),
            Holder::Unknown => None,
        }
        .unwrap_or(Detail::UNKNOWN_HOLDER);
        detail
    }

    fn link(&mut self, from: usize, link: Link, to: usize) -> u8 {
        let (from, to) = (self.positions[from], self.positions[to]);
        let distance = u8::try_from(from.abs_diff(to)).unwrap_or(Detail::FAR);
        if distance == Detail::FAR {
            self.far.push((from, link, to));
        }
        distance
    }
}
