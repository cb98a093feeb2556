//! Tells from a file's text alone that it has no use of a member, which spares most files their analysis.

use std::ops::Range;

use foldhash::HashMap;

use super::library::{Declarations, Library};
use super::through::Carriers;
use crate::model::Alphabet;
use crate::syntax::Language;
use crate::syntax::globals::{Globals, Resolver, Shelf, is_compiled};
use crate::syntax::tokens::TokenKind;
use crate::syntax::usage::MacroLookup;

/// How far before an argument its call is sought.
const LONGEST_CALL: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Callee {
    /// It may do anything with a name.
    Unknown,
    /// A macro that may pick another by the number of its arguments.
    Variadic,
    Known,
}

pub struct Screen<'a> {
    text: &'a str,
    library: Library<'a>,
    macros: Resolver<'a>,
    callees: HashMap<&'a str, Callee>,
}

impl<'a> Screen<'a> {
    pub fn new(file: u32, text: &'a str, globals: &'a Globals, parsed: &'a Declarations) -> Self {
        Self {
            text,
            library: Library::new(globals, parsed, file),
            macros: Resolver::new(globals, file),
            callees: HashMap::default(),
        }
    }

    /// Whether the word at `span` may be the use of a member. It errs only towards yes.
    pub fn may_be_member(&mut self, span: &Range<usize>) -> bool {
        let before = self.text[..span.start]
            .trim_end_matches(|it: char| it.is_ascii_whitespace() || it == '\\');
        before.ends_with('.')
            || before.ends_with("->")
            || before.ends_with("*/")
            || self.may_be_member_argument(span)
    }

    /// Whether a header may turn out to be C++, whose methods name members with nothing before them.
    pub fn may_have_methods(&self) -> bool {
        let has =
            |word: &&str| memchr::memmem::find(self.text.as_bytes(), word.as_bytes()).is_some();
        !is_compiled(self.library.globals.path(self.library.file))
            && ["::", "class", "template", "namespace"].iter().any(has)
    }

    /// Whether the word at `span` starts an argument that its callee may take as a member's name.
    pub fn may_be_member_argument(&mut self, span: &Range<usize>) -> bool {
        let Some((callee, earlier, position)) = call_before(self.text, span.start) else {
            return false;
        };
        let follows_type = earlier
            .rsplit(',')
            .nth(1)
            .is_some_and(|it| it.contains("struct") || it.contains("union"));
        let is_alone = self.text[span.end..]
            .trim_ascii_start()
            .starts_with([',', ')']);
        follows_type
            || callee.ends_with("offsetof")
            || self.macros.takes_member(callee, position)
            || match self.callee(callee) {
                Callee::Unknown => is_alone,
                // A format's arguments are values.
                Callee::Variadic => is_alone && !earlier.contains('"'),
                Callee::Known => false,
            }
    }

    fn callee(&mut self, name: &'a str) -> Callee {
        *self.callees.entry(name).or_insert_with(|| {
            let macros = self.library.macros(name).all;
            let is_own_function = || {
                let first =
                    memchr::memmem::find(self.text.as_bytes(), name.as_bytes()).unwrap_or(0);
                let line = self.text[..first].rfind('\n').map_or(0, |feed| feed + 1);
                !self.text[line..].starts_with([' ', '\t'])
            };
            if macros.iter().any(|it| it.is_variadic) {
                Callee::Variadic
            } else if !macros.is_empty()
                || !self
                    .library
                    .globals
                    .in_headers(Shelf::Statements, name)
                    .is_empty()
                || is_own_function()
            {
                Callee::Known
            } else {
                Callee::Unknown
            }
        })
    }

    /// Whether the text names a macro that, as this file sees it, is one of the carriers.
    pub fn names_a_carrier(&self, carriers: &Carriers) -> bool {
        let mut passed = Vec::new();
        carriers.names.any_in(self.text, &mut |span| {
            let name = &self.text[span];
            let is_new = !passed.contains(&name);
            passed.extend(is_new.then_some(name));
            is_new
                && self
                    .library
                    .macros(name)
                    .all
                    .iter()
                    .any(|it| carriers.is_one(it))
        })
    }
}

/// If an argument starts at `offset`: the name that is called, the arguments before it, and their number.
fn call_before(text: &str, offset: usize) -> Option<(&str, &str, usize)> {
    let before = text[..offset].trim_end_matches(|it: char| it.is_ascii_whitespace() || it == '\\');
    before.ends_with([',', '(']).then_some(())?;
    let (mut depth, mut commas) = (0_u32, 0);
    let mut bytes = before.bytes().enumerate().rev().take(LONGEST_CALL);
    let (opener, _) = bytes.find(|(_, byte)| {
        match byte {
            b')' | b']' | b'}' => depth += 1,
            b'(' | b'[' | b'{' if depth == 0 => return true,
            b'(' | b'[' | b'{' => depth -= 1,
            b',' if depth == 0 => commas += 1,
            _ => {}
        }
        false
    })?;
    let head = before[..opener].trim_ascii_end();
    let name = Alphabet::Code.name_around(head, head.len());
    let callee = &head[name.clone()];
    let is_name = callee.ends_with("offsetof")
        || Language::C.dialect().keywords.kind(callee.as_bytes()) == TokenKind::Name;
    let is_call = before.as_bytes()[opener] == b'('
        && !callee.is_empty()
        && is_name
        && !head[..name.start].ends_with(['.', '>']);
    is_call.then(|| (callee, &before[opener + 1..], commas))
}
