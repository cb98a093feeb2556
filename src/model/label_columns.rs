//! Stores each label of every hit in a column of its own.

use std::borrow::Cow;
use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::labels::{LABELS, Label, Position, if_name, with_label_table};
use super::names::{NameColumn, NameId, Names};
use super::room::{OutOfMemory, grow};
use super::vocabulary::Vocabulary;

/// A column of any type, as filters, facets and groups read it.
pub trait KeyedColumn {
    /// The name of each key.
    fn key_names(&self) -> Cow<'_, Names>;

    /// The key of each of these hits. What is unknown has the key of the empty name.
    fn keys(&self, hits: &[HitId]) -> Vec<NameId>;

    /// Whether any hit has a key other than that of the empty name.
    fn has_any(&self) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct HitId(pub u32);

impl HitId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl KeyedColumn for NameColumn {
    fn has_any(&self) -> bool {
        self.names().has_any()
    }
    fn key_names(&self) -> Cow<'_, Names> {
        Cow::Borrowed(self.names())
    }

    fn keys(&self, hits: &[HitId]) -> Vec<NameId> {
        let key = |hit: &HitId| self.ids()[hit.index()].max(NameId::EMPTY);
        hits.iter().map(key).collect()
    }
}

/// A value that a column keeps in one byte, whether it is known or not.
pub trait ByteValue: Copy {
    type Byte: Copy + Debug + Serialize + DeserializeOwned;

    fn pack(value: Option<Self>) -> Self::Byte;
    fn unpack(byte: Self::Byte) -> Option<Self>;
    /// The value's id in [`Self::names`].
    fn key(byte: Self::Byte) -> NameId;
    fn names() -> Names;
}

impl<Word: Vocabulary + Debug + Serialize + DeserializeOwned> ByteValue for Word {
    type Byte = Option<Self>;

    #[inline]
    fn pack(value: Option<Self>) -> Self::Byte {
        value
    }

    #[inline]
    fn unpack(byte: Self::Byte) -> Option<Self> {
        byte
    }

    #[inline]
    fn key(byte: Self::Byte) -> NameId {
        NameId::of_word(byte)
    }

    fn names() -> Names {
        Word::WORDS.iter().collect()
    }
}

impl ByteValue for Position {
    /// Zero where the position is unknown.
    type Byte = u8;

    #[inline]
    fn pack(value: Option<Self>) -> u8 {
        value.unwrap_or(0)
    }

    #[inline]
    fn unpack(byte: u8) -> Option<Self> {
        (byte != 0).then_some(byte)
    }

    #[inline]
    fn key(byte: u8) -> NameId {
        NameId(NameId::EMPTY.0 + u32::from(byte))
    }

    fn names() -> Names {
        (1..=Self::MAX).map(|it| it.to_string()).collect()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct ByteColumn<Value: ByteValue> {
    bytes: Vec<Value::Byte>,
    has_any: bool,
}

impl<Value: ByteValue> Default for ByteColumn<Value> {
    fn default() -> Self {
        Self {
            bytes: Vec::new(),
            has_any: false,
        }
    }
}

impl<Value: ByteValue> ByteColumn<Value> {
    #[inline]
    fn push(&mut self, value: Option<Value>) {
        self.bytes.push(Value::pack(value));
        self.has_any |= value.is_some();
    }

    fn append(&mut self, later: &Self) {
        self.bytes.extend_from_slice(&later.bytes);
        self.has_any |= later.has_any;
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<Value> {
        Value::unpack(self.bytes[index])
    }

    #[inline]
    fn try_reserve(&mut self, more: usize) -> Result<(), OutOfMemory> {
        grow(&mut self.bytes, more)
    }

    fn shrink_to_fit(&mut self) {
        self.bytes.shrink_to_fit();
    }
}

impl<Value: ByteValue> KeyedColumn for ByteColumn<Value> {
    fn has_any(&self) -> bool {
        self.has_any
    }
    fn key_names(&self) -> Cow<'_, Names> {
        Cow::Owned(Value::names())
    }

    fn keys(&self, hits: &[HitId]) -> Vec<NameId> {
        let key = |hit: &HitId| Value::key(self.bytes[hit.index()]);
        hits.iter().map(key).collect()
    }
}

macro_rules! declare_columns {
    ($(
        $(#[$doc:meta])* $field:ident: $kind:ident $(<$value:ident>)? = $key:literal $uses:tt
        $($variant:ident $word:literal $help:literal)?;
    )+) => {
        #[derive(Clone, Debug, Default, Serialize, Deserialize)]
        pub struct LabelColumns {
            $(pub $field: if_name!($kind { NameColumn } else { ByteColumn$(<super::labels::$value>)? }),)+
        }

        impl LabelColumns {
            #[inline]
            pub(super) fn push(&mut self, label: Label) {
                $(self.$field.push(label.$field);)+
            }

            pub(super) fn append(&mut self, later: &Self) {
                $(self.$field.append(&later.$field);)+
            }

            #[inline]
            pub(super) fn get(&self, hit: HitId) -> Label<'_> {
                Label { $($field: self.$field.get(hit.index()),)+ }
            }

            pub(super) fn try_reserve(&mut self, more: usize) -> Result<(), OutOfMemory> {
                $(self.$field.try_reserve(more)?;)+
                Ok(())
            }

            pub(super) fn shrink_to_fit(&mut self) {
                $(self.$field.shrink_to_fit();)+
            }

            /// One column for each of [`LABELS`].
            pub fn all(&self) -> [&dyn KeyedColumn; LABELS.len()] {
                [$(&self.$field),+]
            }
        }
    };
}
with_label_table!(declare_columns);
