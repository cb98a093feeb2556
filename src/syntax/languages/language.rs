//! The table of languages, and which one a file is read by.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::spec::{Names, Spec};
use super::{assembly, c, c_sharp, cpp, go, java, javascript, plain, python, rust};
use crate::model::{Alphabet, vocabulary};
use crate::model::{Listing, RowId};
use crate::syntax::structure::pair_angles;
use crate::syntax::tokens::{Code, Dialect, TokenKind};

vocabulary! {
    Language {
        C = "c",
        Cpp = "cxx",
        Java = "java",
        CSharp = "csharp",
        Go = "golang",
        Rust = "rust",
        /// TypeScript too.
        JavaScript = "javascript",
        Python = "python",
        Assembly = "asm",
        DeviceTree = "dts",
        Shell = "sh",
        /// Makefiles, Kconfig and CMake.
        Make = "make",
        /// Prose, and any language without rules of its own.
        Text = "plain",
    }
}

static BY_EXTENSION: LazyLock<HashMap<&str, Language>> = LazyLock::new(|| {
    let entries = |&language: &Language| {
        language
            .names()
            .extensions
            .iter()
            .map(move |&ending| (ending, language))
    };
    Language::ALL.iter().flat_map(entries).collect()
});

impl Language {
    fn names(self) -> &'static Names {
        match self {
            Self::C => &c::NAMES,
            Self::Cpp => &cpp::NAMES,
            Self::Java => &java::NAMES,
            Self::CSharp => &c_sharp::NAMES,
            Self::Go => &go::NAMES,
            Self::Rust => &rust::NAMES,
            Self::JavaScript => &javascript::NAMES,
            Self::Python => &python::NAMES,
            Self::Assembly => &assembly::NAMES,
            Self::DeviceTree => &plain::DEVICE_TREE_NAMES,
            Self::Shell => &plain::SHELL_NAMES,
            Self::Make => &plain::MAKE_NAMES,
            Self::Text => &plain::TEXT_NAMES,
        }
    }

    fn spec(self) -> &'static Spec {
        match self {
            Self::C => &c::SPEC,
            Self::Cpp => &cpp::SPEC,
            Self::Java => &java::SPEC,
            Self::CSharp => &c_sharp::SPEC,
            Self::Go => &go::SPEC,
            Self::Rust => &rust::SPEC,
            Self::JavaScript => &javascript::SPEC,
            Self::Python => &python::SPEC,
            Self::Assembly => &assembly::SPEC,
            Self::DeviceTree => &plain::DEVICE_TREE,
            Self::Shell => &plain::SHELL,
            Self::Make => &plain::MAKE,
            Self::Text => &plain::TEXT,
        }
    }

    fn find(fits: impl Fn(&Names) -> bool) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|language| fits(language.names()))
    }

    /// A row that names no file is taken to be C.
    pub fn of_path(path: Option<&str>) -> Self {
        let Some(path) = path else { return Self::C };
        let name =
            &path[memchr::memrchr2(b'/', b'\\', path.as_bytes()).map_or(0, |slash| slash + 1)..];
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        (BY_EXTENSION.get(extension).copied())
            .or_else(|| BY_EXTENSION.get(&*extension.to_ascii_lowercase()).copied())
            .or_else(|| Self::find(|names| names.file_stems.contains(&stem)))
            .or_else(|| name.starts_with("Kconfig-").then_some(Self::Make))
            .unwrap_or(Self::Text)
    }

    /// The language of a row's text: none for a message, else by its path or by what the listing's rows show.
    pub fn of_row(listing: &Listing, row: RowId) -> Self {
        let path = listing.rows.paths.get(row.index());
        let shown = listing
            .provenance
            .language
            .as_deref()
            .filter(|_| path.is_none());
        match listing.is_code(row) {
            true => shown
                .and_then(Self::from_word)
                .unwrap_or_else(|| Self::of_path(path)),
            false => Self::Text,
        }
    }

    /// The language of a file whose name has no extension to go by, if its text shows one.
    pub fn or_shown_by(self, path: &str, text: &str) -> Self {
        let is_bare = || !path.rsplit('/').next().unwrap_or(path).contains('.');
        if self == Self::Text && is_bare() && cpp::starts_as_header(text) {
            Self::Cpp
        } else {
            self
        }
    }

    /// Like [`from_word`](Self::from_word), in any case, and also by extension or common name.
    pub fn from_alias(alias: &str) -> Option<Self> {
        let alias = &*alias.to_ascii_lowercase();
        Self::from_word(alias).or_else(|| {
            Self::find(|names| names.aliases.contains(&alias) || names.extensions.contains(&alias))
        })
    }

    /// The language that a file's tokens show it to be in, if its name was misleading.
    pub(in crate::syntax) fn corrected_by(self, code: &Code) -> Option<Self> {
        (self == Self::C && cpp::shows_at_top_level(code)).then_some(Self::Cpp)
    }

    /// Whether a name in one language can mean a definition in the other, as between C and C++.
    pub fn shares_names_with(self, other: Self) -> bool {
        self == other || (self.has_macros() && other.has_macros())
    }

    pub(in crate::syntax) fn dialect(self) -> &'static Dialect {
        &self.spec().dialect
    }

    /// Gives every bracket its group, and every declared name its tag.
    pub(in crate::syntax) fn read_structure(self, code: &mut Code) {
        if code.traits.has_generics {
            pair_angles(code);
        }
        (self.spec().read_structure)(code);
    }

    /// Which characters its names are made of.
    pub fn alphabet(self) -> Alphabet {
        self.dialect().traits.alphabet()
    }

    /// Whether names get an access. Elsewhere only comments and strings are told from code.
    pub fn has_expressions(self) -> bool {
        self.dialect().traits.has_expressions
    }

    pub fn has_keyword(self, word: &str) -> bool {
        self.dialect().keywords.kind(word.as_bytes()) != TokenKind::Name
    }

    /// Whether its `#define`s make macros that other files may use.
    pub fn has_macros(self) -> bool {
        self.dialect().traits.has_macros
    }

    /// Whether `self.name = …` or `this.name = …` is enough to give a class that member.
    pub(in crate::syntax) fn assigning_makes_members(self) -> bool {
        matches!(self, Self::Python | Self::JavaScript)
    }

    /// Whether a line that starts with `#` is a directive.
    pub fn has_directives(self) -> bool {
        self.dialect().traits.has_directives
    }

    /// Whether the end of a line can end a statement.
    pub fn ends_statements_at_lines(self) -> bool {
        self.dialect().traits.ends_statements_at_lines
    }

    /// Whether a `static` function can be named only in its own file, and in those joined to it by `#include`.
    pub fn static_means_private(self) -> bool {
        self.dialect().traits.static_means_private
    }

    /// Whether `struct a`, `x.a` and a plain `a` are sure to be three different things, as in C. With
    /// classes, a plain `a` may be a type or a member.
    pub fn keeps_names_apart(self) -> bool {
        let traits = &self.dialect().traits;
        traits.declares_like_c && !traits.has_classes
    }
}
