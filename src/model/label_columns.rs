//! Stores each label of every hit in a column of its own.

use std::borrow::Cow;
use std::marker::PhantomData;

use super::labels::{LABELS, Label, Position, if_name, with_label_table};
use super::names::{NameColumn, NameId, Names};
use super::vocabulary::Vocabulary;

/// A column of any type, as filters, facets and groups read it.
pub trait KeyedColumn {
    /// The name of each key.
    fn key_names(&self) -> Cow<'_, Names>;

    /// The key of each of these hits. What is unknown has the key of the empty name.
    fn keys(&self, hits: &[HitId]) -> Vec<NameId>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct HitId(pub u32);

impl HitId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl KeyedColumn for NameColumn {
    fn key_names(&self) -> Cow<'_, Names> {
        Cow::Borrowed(self.names())
    }

    fn keys(&self, hits: &[HitId]) -> Vec<NameId> {
        let key = |hit: &HitId| self.ids()[hit.index()].max(NameId::EMPTY);
        hits.iter().map(key).collect()
    }
}

/// A value that takes one byte, which is zero where it is unknown.
pub trait Numbered: Copy {
    fn number(self) -> u8;
    fn from_number(number: u8) -> Option<Self>;
    /// The name of each value, from number 1 on.
    fn names() -> Names;
}

impl<Word: Vocabulary> Numbered for Word {
    #[inline]
    fn number(self) -> u8 {
        self.index() + 1
    }

    #[inline]
    fn from_number(number: u8) -> Option<Self> {
        Word::ALL.get(usize::from(number).wrapping_sub(1)).copied()
    }

    fn names() -> Names {
        Word::WORDS.iter().collect()
    }
}

impl Numbered for Position {
    #[inline]
    fn number(self) -> u8 {
        self
    }

    #[inline]
    fn from_number(number: u8) -> Option<Self> {
        (number != 0).then_some(number)
    }

    fn names() -> Names {
        (1..=Self::MAX).map(|it| it.to_string()).collect()
    }
}

#[derive(Clone, Debug)]
pub struct ByteColumn<Value> {
    numbers: Vec<u8>,
    value: PhantomData<Value>,
}

impl<Value> Default for ByteColumn<Value> {
    fn default() -> Self {
        Self {
            numbers: Vec::new(),
            value: PhantomData,
        }
    }
}

impl<Value: Numbered> ByteColumn<Value> {
    #[inline]
    fn push(&mut self, value: Option<Value>) {
        self.numbers.push(value.map_or(0, Value::number));
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<Value> {
        Value::from_number(self.numbers[index])
    }

    fn reserve(&mut self, more: usize) {
        self.numbers.reserve_exact(more);
    }
}

impl<Value: Numbered> KeyedColumn for ByteColumn<Value> {
    fn key_names(&self) -> Cow<'_, Names> {
        Cow::Owned(Value::names())
    }

    fn keys(&self, hits: &[HitId]) -> Vec<NameId> {
        let key = |hit: &HitId| NameId(NameId::EMPTY.0 + u32::from(self.numbers[hit.index()]));
        hits.iter().map(key).collect()
    }
}

macro_rules! declare_columns {
    ($(
        $(#[$doc:meta])* $field:ident: $kind:ident $(<$value:ident>)? = $key:literal $uses:tt
        $($variant:ident $word:literal $help:literal)?;
    )+) => {
        #[derive(Clone, Debug, Default)]
        pub struct LabelColumns {
            $(pub $field: if_name!($kind { NameColumn } else { ByteColumn$(<super::labels::$value>)? }),)+
        }

        impl LabelColumns {
            #[inline]
            pub(super) fn push(&mut self, label: Label) {
                $(self.$field.push(label.$field);)+
            }

            #[inline]
            pub(super) fn get(&self, hit: HitId) -> Label<'_> {
                Label { $($field: self.$field.get(hit.index()),)+ }
            }

            pub(super) fn reserve(&mut self, more: usize) {
                $(self.$field.reserve(more);)+
            }

            /// One column for each of [`LABELS`].
            pub fn all(&self) -> [&dyn KeyedColumn; LABELS.len()] {
                [$(&self.$field),+]
            }
        }
    };
}
with_label_table!(declare_columns);
