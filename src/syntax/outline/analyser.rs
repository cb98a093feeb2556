//! Runs every pass on a whole file.

use super::details::Details;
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
        self.analyse(text, language, &mut Resolver::new(globals, file))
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
        let (outline, facts) = self.analyse(text, language, &mut macros);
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
        self.analyse(text, language, &mut Resolver::recalling(&globals, seen))
    }

    fn analyse(
        &mut self,
        text: &str,
        language: Language,
        macros: &mut Resolver,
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
            return self.analyse(text, language, macros);
        }
        language.read_structure(&mut code);
        code.record_names.sort_unstable();
        list_names(&code, &mut self.names);
        self.numbers.resize(code.tokens.len(), 0);
        for (number, &name) in (0..).zip(&self.names) {
            self.numbers[name as usize] = number;
        }
        for function in code.functions.iter() {
            macros.note_function(code.word(function.name));
        }
        let outline = Outline {
            language,
            names: NameIndex::new(
                text,
                self.names.iter().map(|&name| code.span(name as usize)),
            ),
            details: Details::new(&code, &self.names, &self.numbers, macros),
            non_code: code.non_code.into(),
            scopes: Scopes::new(&code),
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
/// only the names that it declares.
fn list_names(code: &Code, names: &mut Vec<u32>) {
    names.clear();
    let lists_all = code.traits.has_expressions;
    let is_listed = |(_, token): &(u32, &Token)| {
        token.kind == TokenKind::Name && (lists_all || token.tag.is_some())
    };
    let (in_code, in_directives) = code.tokens.split_at(code.first_directive);
    let mut directives = (code.first_directive as u32..)
        .zip(in_directives)
        .filter(is_listed);
    let mut waiting = directives.next();
    for (name, token) in (0..).zip(in_code).filter(is_listed) {
        while let Some((earlier, _)) = waiting.filter(|(_, other)| other.start < token.start) {
            names.push(earlier);
            waiting = directives.next();
        }
        names.push(name);
    }
    names.extend(waiting.into_iter().chain(directives).map(|(name, _)| name));
}
