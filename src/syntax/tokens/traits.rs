//! The ways in which languages differ, as the passes that they share see them.
//!
//! A shared pass asks for a trait and never for a language. Each language's file sets its own.

use std::sync::LazyLock;

use super::keywords::Keywords;
use crate::model::Alphabet;

/// All that the lexer needs of a language.
pub struct Dialect {
    pub traits: Traits,
    pub keywords: LazyLock<Keywords>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comments {
    None,
    /// `// …` and `/* … */`
    Slashes,
    /// The same, and `/* a /* b */ c */` is one comment.
    NestedSlashes,
    /// From any `#` to the end of its line.
    Hash,
    /// The same, but not from the `#` of `$#` or `a#b`.
    HashAfterBlank,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Backtick {
    Nothing,
    RawString,
    /// A string with `${code}` in it.
    Template,
}

#[derive(Clone, Copy)]
pub struct Traits {
    // Comments and literals.
    pub comments: Comments,
    pub has_strings: bool,
    pub strings_span_lines: bool,
    /// `'text'` is a string, and not one character.
    pub apostrophes_quote_strings: bool,
    /// `"""text"""`
    pub has_triple_quotes: bool,
    pub backtick: Backtick,
    /// Given the text and the offset of a `"`, the end of the literal if it is one without escapes.
    pub raw_string_end: fn(&[u8], usize) -> Option<usize>,
    /// Whether these letters before a quote make a string with `{code}` in it.
    pub is_interpolation_prefix: fn(&[u8]) -> bool,
    /// `/pattern/flags`
    pub has_regex_literals: bool,

    // The preprocessor.
    /// A line that starts with `#` is set apart from the code.
    pub has_directives: bool,
    /// `#define` makes macros, so any call or word may be one. This marks C and C++.
    pub has_macros: bool,

    // Expressions.
    /// Names get an access. Without this, only comments and strings are told from code.
    pub has_expressions: bool,
    /// `a->b` is a member. Otherwise the arrow leads to a result type or a lambda's body.
    pub arrow_is_member_access: bool,
    /// The end of a line can end a statement.
    pub ends_statements_at_lines: bool,
    /// A `*` that starts a line starts a statement: `*p = 1`.
    pub line_starts_with_unary: bool,
    /// A `++` that starts a line belongs to what follows it.
    pub line_starts_with_increment: bool,
    /// `name!(…)` is a call.
    pub has_bang_macros: bool,
    /// `&mut x`
    pub has_qualified_borrows: bool,
    /// `f(out x, ref y)`
    pub has_out_arguments: bool,

    // Generics.
    /// `List<T>`
    pub has_generics: bool,
    /// `<T> void f(T t)`
    pub generics_lead_methods: bool,
    /// `List<{ a: T }>`
    pub generics_hold_braces: bool,

    // Declarations that start with their type.
    pub declares_like_c: bool,
    /// Constructors, qualified names, attributes and the rest that C lacks and its heirs share.
    pub has_classes: bool,
    /// `f(a) int a; { … }`
    pub has_old_style_functions: bool,
    /// A `static` function can be named only in its own file, and in those joined to it by `#include`.
    pub static_means_private: bool,
    /// `T &name`
    pub has_references: bool,
    /// `T name(1);`, `T name{1};` and `T() : member(1) {}`
    pub has_direct_initialization: bool,
    /// `T::T() {}` outside its class.
    pub defines_members_outside: bool,
    /// `new T() { … }`
    pub has_anonymous_classes: bool,
    /// `enum E { A(1) }`
    pub enumerators_take_arguments: bool,
    /// `T? name`
    pub has_nullable_types: bool,
    /// `public new void f()`
    pub has_keyword_modifiers: bool,

    // Declarations that start with a keyword.
    /// In a pattern, a name with a capital binds nothing: `(a, None)`.
    pub capitals_are_variants: bool,
}

impl Traits {
    /// Those of prose. Every language says how it differs from this.
    pub const NONE: Self = Self {
        comments: Comments::None,
        has_strings: false,
        strings_span_lines: false,
        apostrophes_quote_strings: false,
        has_triple_quotes: false,
        backtick: Backtick::Nothing,
        raw_string_end: |_, _| None,
        is_interpolation_prefix: |_| false,
        has_regex_literals: false,
        has_directives: false,
        has_macros: false,
        has_expressions: false,
        arrow_is_member_access: false,
        ends_statements_at_lines: false,
        line_starts_with_unary: false,
        line_starts_with_increment: false,
        has_bang_macros: false,
        has_qualified_borrows: false,
        has_out_arguments: false,
        has_generics: false,
        generics_lead_methods: false,
        generics_hold_braces: false,
        declares_like_c: false,
        has_classes: false,
        has_old_style_functions: false,
        static_means_private: false,
        has_references: false,
        has_direct_initialization: false,
        defines_members_outside: false,
        has_anonymous_classes: false,
        enumerators_take_arguments: false,
        has_nullable_types: false,
        has_keyword_modifiers: false,
        capitals_are_variants: false,
    };

    /// What most programming languages start from.
    pub const CODE: Self = Self {
        comments: Comments::Slashes,
        has_strings: true,
        has_expressions: true,
        ..Self::NONE
    };

    pub fn has_slash_comments(&self) -> bool {
        matches!(self.comments, Comments::Slashes | Comments::NestedSlashes)
    }

    pub fn has_hash_comments(&self) -> bool {
        matches!(self.comments, Comments::Hash | Comments::HashAfterBlank)
    }

    pub fn alphabet(&self) -> Alphabet {
        if self.has_expressions {
            Alphabet::Code
        } else {
            Alphabet::Words
        }
    }
}
