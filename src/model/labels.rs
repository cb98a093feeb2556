//! The table of a hit's labels. Columns, filter fields, facets, writers and readers are made from it.

use std::borrow::Cow;

use super::vocabulary;

/// Hands the table to the macro `$generate`, after any tokens that are passed along for it.
///
/// A line has the label's field of [`Label`], its type, its key in JSON and CSV, and its [`Uses`].
/// If a filter can test it, there follow its variant of `query::Field`, its word there and its help.
/// The type is `Name` for any text, `Option<Position>`, or an `Option` of a vocabulary in `model`.
/// The order is that of `jsonl`, where a new label goes last.
macro_rules! with_label_table {
    ($($generate:ident)::+ $(, $passed:tt)?) => { $($generate)::+! { $($passed)?
        access: Option<Access> = "access" [ALWAYS CSV FACET] Access "access" "read, write, modify… or store: any write";
        /// What is declared here: `local`, `argument`, `member`…
        tag: Name = "tag" [ALWAYS FACET] Tag "tag" "what is declared: local, argument…";
        /// The members that follow, joined by dots: `com.kref` in `qhp->ep->com.kref`.
        member: Name = "member" [ALWAYS CSV FACET] Member "member" "the members that follow the hit";
        /// The names that lead here, joined by dots: `qhp` in `qhp->ep`; empty for a bare name.
        via: Name = "via" [ALWAYS CSV FACET] Via "via" "the path that leads to the hit";
        /// The innermost call that the hit is an argument of.
        callee: Name = "callee" [ALWAYS CSV FACET] Callee "callee" "the call that it is passed to";
        place: Option<Place> = "in" [ALWAYS CSV FACET] In "in" "code, comment or string";
        /// Which argument of `callee` the hit is.
        argument: Option<Position> = "argument" [] Arg "arg" "which argument it is, from 1";
        /// The macro whose effect on its argument decided `access`, or whose body names the member.
        through: Name = "through" [];
        /// The type that declares a member: `sk_buff` for the `len` of `skb->len`. It is empty for a member
        /// whose owner the tree does not tell.
        owner: Name = "owner" [CSV_END FACET] Owner "owner" "the type that declares the member";
        /// `callee`, if that is known to store into the hit, as `memcpy` does into its first argument.
        writer: Name = "writer" [];
        /// In a listing of callers: whether the call is sure to reach the function.
        call: Option<Certainty> = "call" [FACET] Call "call" "direct, or possible through a member";
    }};
}
pub(crate) use with_label_table;

vocabulary! {
    /// What is done at the end of the chain of `->`, `.`, `[]` and `*` that starts at a hit.
    /// Ordered by how much a reviewer cares.
    Access {
        Write = "write",
        Modify = "modify",
        Address = "address",
        Call = "call",
        Declare = "declare",
        Read = "read",
        /// It is code, but its text does not decide.
        Unknown = "unknown",
    }
}

vocabulary! {
    Place {
        Code = "code",
        Comment = "comment",
        String = "string",
    }
}

vocabulary! {
    Certainty {
        Direct = "direct",
        /// The call is of a member that the function is assigned to somewhere.
        Possible = "possible",
    }
}

/// Counts from 1.
pub type Position = u8;

/// Where a label appears, besides the review file and, if it is known, `jsonl`.
#[derive(Clone, Copy, Debug)]
pub struct Uses(u8);

impl Uses {
    /// `jsonl` has its key even where it is unknown, with `null`.
    pub const ALWAYS: Self = Self(1);
    pub const CSV: Self = Self(2);
    pub const FACET: Self = Self(4);
    /// A column after all others in CSV, so that those keep their places.
    pub const CSV_END: Self = Self(8);
}

/// One line of the table.
#[derive(Debug)]
pub struct LabelSpec {
    /// Its name in JSON and CSV.
    pub key: &'static str,
    /// What stands before its value in a JSON object: `,"key":`.
    pub json_prefix: &'static str,
    /// Its word in a filter, if a filter can test it.
    pub filter_word: Option<&'static str>,
    /// All of its values, if they are a vocabulary's.
    pub words: Option<&'static [&'static str]>,
    uses: Uses,
}

impl LabelSpec {
    #[inline]
    pub fn has(&self, wanted: Uses) -> bool {
        self.uses.0 & wanted.0 != 0
    }
}

/// The value of any label, for code that loops over them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(untagged)]
pub enum LabelValue<'a> {
    /// A vocabulary's word, which no format needs to escape.
    Word(&'static str),
    Name(&'a str),
    Position(Position),
}

impl<'a> LabelValue<'a> {
    #[inline]
    pub fn text(self) -> Cow<'a, str> {
        match self {
            Self::Word(word) => word.into(),
            Self::Name(name) => name.into(),
            Self::Position(position) => position.to_string().into(),
        }
    }
}

/// Expands to its first group of tokens for a label of type `Name`, and to its second for any other.
macro_rules! if_name {
    (Name { $($then:tt)* } else $otherwise:tt) => { $($then)* };
    (Option $then:tt else { $($otherwise:tt)* }) => { $($otherwise)* };
}
pub(crate) use if_name;

macro_rules! value_of {
    ($label:expr, Name) => {
        $label.map(LabelValue::Name)
    };
    ($label:expr, Option<Position>) => {
        $label.map(LabelValue::Position)
    };
    ($label:expr, Option<$vocabulary:ident>) => {
        $label.map(|value| LabelValue::Word(value.word()))
    };
}

macro_rules! words_of {
    ($(Position)?) => {
        None
    };
    ($vocabulary:ident) => {
        Some($vocabulary::WORDS)
    };
}

macro_rules! declare_labels {
    ($(
        $(#[$doc:meta])* $field:ident: $kind:ident $(<$value:ident>)? = $key:literal [$($use:ident)*]
        $($variant:ident $word:literal $help:literal)?;
    )+) => {
        /// A hit's labels, where `Name` holds a text that may be unknown.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub struct LabelOf<Name> {
            $($(#[$doc])* pub $field: $kind $(<$value>)?,)+
        }

        pub const LABELS: [LabelSpec; [$($key),+].len()] = [$(LabelSpec {
            key: $key,
            json_prefix: concat!(",\"", $key, "\":"),
            filter_word: [$(Some($word),)? None][0],
            words: words_of!($($value)?),
            uses: Uses(0 $(| Uses::$use.0)*),
        }),+];

        impl<Name> LabelOf<Name> {
            /// The same labels, with their texts held in another way.
            #[inline]
            pub fn map_names<'a, Other>(&'a self, mut convert: impl FnMut(&'a Name) -> Other) -> LabelOf<Other> {
                LabelOf { $($field: if_name!($kind { convert(&self.$field) } else { self.$field }),)+ }
            }
        }

        impl<'a> Label<'a> {
            /// One value for each of [`LABELS`].
            #[inline]
            pub fn values(&self) -> [Option<LabelValue<'a>>; LABELS.len()] {
                [$(value_of!(self.$field, $kind $(<$value>)?)),+]
            }

            /// The same with no loop, so that each label's visit is compiled for its own spec.
            #[inline(always)]
            pub fn each_value(&self, mut visit: impl FnMut(&LabelSpec, Option<LabelValue<'a>>)) {
                let [$($field),+] = &LABELS;
                $(visit($field, value_of!(self.$field, $kind $(<$value>)?));)+
            }
        }
    };
}
with_label_table!(declare_labels);

/// The default is no label at all, which is what prose gets. Outside code only `place` is set.
pub type Label<'a> = LabelOf<Option<&'a str>>;

/// Declares a JSON object that is read as a hit: the given fields, and then every label.
///
/// With `#[serde(flatten)]`, serde would copy each object before it read it.
macro_rules! hit_record {
    ({ $record:ident $(<$life:lifetime>)? { $($(#[$own_attribute:meta])* $own:ident: $own_type:ty),+ $(,)? } } $(
        $(#[$doc:meta])* $field:ident: $kind:ident $(<$value:ident>)? = $key:literal $uses:tt
        $($variant:ident $word:literal $help:literal)?;
    )+) => {
        #[derive(serde::Deserialize)]
        struct $record<$($life,)? Name> {
            $($(#[$own_attribute])* $own: $own_type,)+
            $(#[serde(rename = $key)] $field: $kind $(<$crate::model::$value>)?,)+
        }

        impl<$($life,)? Name> $record<$($life,)? Name> {
            fn label(&self, text_of: impl Fn(&Name) -> Option<&str>) -> $crate::model::Label<'_> {
                $crate::model::Label {
                    $($field: $crate::model::if_name!($kind { text_of(&self.$field) } else { self.$field }),)+
                }
            }
        }
    };
}
pub(crate) use hit_record;
