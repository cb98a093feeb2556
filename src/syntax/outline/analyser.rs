//! Runs every pass on a whole file.

use std::ops::Range;

use super::details::{Details, UNLISTED};
use super::facts::Facts;
use super::gather::gather_facts;
use super::name_index::NameIndex;
use super::scopes::Scopes;
use super::stored::Outline;
use crate::syntax::Language;
use crate::syntax::globals::{Globals, Resolver, SeenMacros};
use crate::syntax::tokens::{Buffers, Code, Group, Token, TokenKind, lex};

/// Holds buffers only, so one may serve any number of files and trees.
#[derive(Debug, Default)]
pub struct Analyser {
    buffers: Buffers,
    /// The tokens that are names, in the order of the text.
    names: Vec<u32>,
    /// Each such token's position in `names`.
    numbers: Vec<u32>,
}

impl Analyser {
    /// `file` is the number under which `globals` has this text's survey.
    pub fn file(
        &mut self,
        text: &str,
        language: Language,
        file: u32,
        globals: &Globals,
    ) -> (Outline, Facts) {
        self.analyse(text, language, &mut Resolver::new(globals, file), None)
    }

    /// Like [`Self::file`], for a caller that will ask only about the `spans`, which are in order of their start.
    /// In C it leaves out what the other functions keep to themselves, which is about half of the work.
    pub fn file_around(
        &mut self,
        text: &str,
        language: Language,
        file: u32,
        globals: &Globals,
        spans: &[Range<usize>],
    ) -> (Outline, Facts) {
        self.analyse(
            text,
            language,
            &mut Resolver::new(globals, file),
            Some(spans),
        )
    }

    /// Like [`Self::file`], with what [`Self::file_again`] needs.
    pub fn file_and_macros(
        &mut self,
        text: &str,
        language: Language,
        file: u32,
        globals: &Globals,
    ) -> (Outline, Facts, SeenMacros) {
        let mut macros = Resolver::new(globals, file);
        let (outline, facts) = self.analyse(text, language, &mut macros, None);
        (outline, facts, macros.seen_macros())
    }

    /// Makes the same analysis without the globals.
    pub fn file_again(
        &mut self,
        text: &str,
        language: Language,
        seen: &SeenMacros,
    ) -> (Outline, Facts) {
        let globals = Globals::default();
        self.analyse(
            text,
            language,
            &mut Resolver::recalling(&globals, seen),
            None,
        )
    }

    fn analyse(
        &mut self,
        text: &str,
        language: Language,
        macros: &mut Resolver,
        focus: Option<&[Range<usize>]>,
    ) -> (Outline, Facts) {
        let analysed = if language == Language::Text { "" } else { text };
        let mut code = lex(
            &mut self.buffers,
            analysed,
            language.dialect(),
            Group::File,
            0,
        );
        if let Some(language) = language.corrected_by(&code) {
            return self.analyse(text, language, macros, focus);
        }
        language.read_structure(&mut code);
        code.record_names.sort_unstable();
        let scopes = Scopes::new(&code);
        let left_out = focus
            .filter(|_| language.keeps_names_apart())
            .map(|spans| scopes.apart_from(spans));
        list_names(&code, &left_out.unwrap_or_default(), &mut self.names);
        self.numbers.clear();
        self.numbers.resize(code.tokens.len(), UNLISTED);
        for (number, &name) in (0..).zip(&self.names) {
            self.numbers[name as usize] = number;
        }
        for function in code.functions.iter() {
            macros.note_function(code.word(function.name));
        }
        let (details, has_all_links) = Details::new(&code, &self.names, &self.numbers, macros);
        // In broken code a chain may lead into a function that was left out.
        if !has_all_links && focus.is_some() {
            return self.analyse(text, language, macros, None);
        }
        let outline = Outline {
            language,
            names: NameIndex::new(
                text,
                self.names.iter().map(|&name| code.span(name as usize)),
            ),
            details,
            non_code: code.non_code.into(),
            scopes,
        };
        let tagged = self
            .names
            .iter()
            .zip(outline.details.tags())
            .filter_map(|(&name, tag)| Some((name as usize, tag?)));
        let facts = gather_facts(&mut code, &outline.scopes, tagged);
        (outline, facts)
    }
}

/// Merges the names of the code with those of the directives. A language without expressions has
/// only the names that it declares, and the bytes that are `left_out` only those that declare more than a local.
fn list_names(code: &Code, left_out: &[Range<u32>], names: &mut Vec<u32>) {
    names.clear();
    let in_code = listed(code, 0..code.first_directive, left_out);
    let mut directives = listed(code, code.first_directive..code.tokens.len(), left_out);
    let mut waiting = directives.next();
    for (name, start) in in_code {
        while let Some((earlier, _)) = waiting.filter(|&(_, other)| other < start) {
            names.push(earlier);
            waiting = directives.next();
        }
        names.push(name);
    }
    names.extend(waiting.into_iter().chain(directives).map(|(name, _)| name));
}

/// Each name's token, and its offset.
fn listed(
    code: &Code,
    tokens: Range<usize>,
    mut left_out: &[Range<u32>],
) -> impl Iterator<Item = (u32, u32)> {
    let lists_all = code.traits.has_expressions;
    let is_listed = move |(_, token): &(u32, &Token)| {
        while left_out
            .first()
            .is_some_and(|bytes| bytes.end <= token.start)
        {
            left_out = &left_out[1..];
        }
        match left_out.first() {
            Some(bytes) if bytes.start <= token.start => token
                .tag
                .is_some_and(|tag| tag.word().is_some() && !tag.is_local()),
            _ => token.kind == TokenKind::Name && (lists_all || token.tag.is_some()),
        }
    };
    let listed = (tokens.start as u32..)
        .zip(&code.tokens[tokens])
        .filter(is_listed);
    listed.map(|(name, token)| (name, token.start))
}
