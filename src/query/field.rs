//! The fields that a filter or a search may name: one for each label that can be tested, and the rest.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::model::{Change, LABELS, Mark, Severity, Verdict, vocabulary, with_label_table};

macro_rules! declare_fields {
    ({ $($other:ident $other_word:literal $other_help:literal;)+ } $(
        $(#[$doc:meta])* $field:ident: $kind:ident $(<$value:ident>)? = $key:literal $uses:tt
        $($variant:ident $word:literal $help:literal)?;
    )+) => {
        vocabulary! {
            Field { $($($variant = $word,)?)+ $($other = $other_word,)+ }
        }

        impl Field {
            /// A few words for completion and help.
            pub fn meaning(self) -> &'static str {
                [$($($help,)?)+ $($other_help,)+][self as usize]
            }
        }
    };
}

with_label_table!(declare_fields, {
    Severity "severity" "error, warning or note";
    Rule "rule" "the rule of a finding";
    Message "message" "any part of a finding's message";
    Tool "tool" "the tool of a SARIF run";
    Stack "stack" "the title of a frame's stack";
    Func "func" "the enclosing function";
    Path "path" "any part of the path; ^ and $ tie it";
    Line "line" "a number, or a range such as 10-90";
    Shape "shape" "the statement less its names";
    Mark "mark" "ok, todo, bug, stale, none…";
    Verdict "verdict" "ok, todo or bug, also if stale or disputed";
    Change "change" "same, new, changed or gone";
    Around "around" "changed: the same line, in a function that changed";
    Listing "listing" "which of those shown together, from 1";
    Refs "refs" "uses and declarations of a name";
    Defs "defs" "definitions of a name";
    Callers "callers" "calls of a function, also through tables";
    Impls "impls" "the functions that are put in a member";
    Full "full" "any text, comments included";
    Type "type" "the file's language";
});

impl Field {
    /// The index in [`LABELS`] of the label that it tests.
    pub fn label_index(self) -> Option<usize> {
        let word = Some(self.word());
        LABELS.iter().position(|label| label.filter_word == word)
    }

    /// The fields of `first`, then of the other labels in the table's order, and then of `last`.
    pub fn labels_between(first: &[Self], last: &[Self]) -> Vec<Self> {
        let is_other_label = |field: &&Self| {
            field.label_index().is_some() && !first.contains(field) && !last.contains(field)
        };
        let others = Self::ALL.iter().filter(is_other_label);
        first.iter().chain(others).chain(last).copied().collect()
    }
}

/// All the values of a field that has a closed set of them.
pub fn fixed_words(field: Field) -> Option<&'static [&'static str]> {
    match field {
        Field::Mark => Some(Mark::WORDS),
        Field::Verdict => Some(Verdict::WORDS),
        Field::Change => Some(Change::WORDS),
        Field::Around => Some(&["changed"]),
        Field::Severity => Some(Severity::WORDS),
        _ => LABELS[field.label_index()?].words,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dialect {
    Filter,
    Search,
}

impl Dialect {
    /// In the order of help and completion.
    pub fn fields(self) -> &'static [Field] {
        use Field::{
            Around, Callers, Change, Defs, Full, Func, Impls, In, Line, Listing, Mark, Message,
            Path, Refs, Rule, Severity, Shape, Stack, Tag, Tool, Type, Verdict,
        };
        static OF_FILTER: LazyLock<Vec<Field>> = LazyLock::new(|| {
            Field::labels_between(
                &[],
                &[
                    Func, Tag, Path, Line, In, Shape, Severity, Rule, Message, Tool, Stack, Mark,
                    Verdict, Change, Around, Listing,
                ],
            )
        });
        match self {
            Self::Filter => &OF_FILTER,
            Self::Search => &[Refs, Defs, Callers, Impls, Full, Path, Type],
        }
    }
}
