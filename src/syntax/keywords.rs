//! Each language's reserved words, and the part that each plays.

use std::sync::OnceLock;

use super::Language;
use super::token::Kind::{self, *};

type Words = &'static [(Kind, &'static str)];

#[rustfmt::skip]
const C: Words = &[
    (Type, "void char short int long float double signed unsigned bool _Bool _Complex __int128"),
    (Type, "auto __auto_type __signed__"),
    (Qualifier, "const volatile restrict __restrict __restrict__ __volatile__ __const _Atomic"),
    (Storage, "static inline __inline __inline__ register _Noreturn _Thread_local __thread"),
    (Extern, "extern"),
    (Typedef, "typedef"),
    (Record, "struct union"),
    (Enum, "enum"),
    (Control, "if while for switch"),
    (Then, "else do __extension__"),
    (Case, "case default"),
    (Goto, "goto"),
    (Sizeof, "sizeof _Alignof __alignof__ __alignof alignof _Static_assert"),
    (Sizeof, "__builtin_offsetof __builtin_types_compatible_p"),
    (Typeof, "typeof __typeof __typeof__ typeof_unqual"),
    (Attribute, "__attribute__ __attribute __declspec _Alignas alignas asm __asm __asm__"),
    (Value, "true false"),
    (Keyword, "return break continue _Generic"),
];

#[rustfmt::skip]
const CPP: Words = &[
    (Type, "wchar_t char8_t char16_t char32_t"),
    (Storage, "public private protected virtual explicit friend mutable constexpr consteval"),
    (Storage, "constinit thread_local typename"),
    (Record, "class"),
    (Namespace, "namespace"),
    (Template, "template"),
    (Overload, "operator"),
    (Control, "catch"),
    (Then, "try"),
    (Sizeof, "static_assert typeid"),
    (Typeof, "decltype"),
    (Attribute, "noexcept"),
    (Value, "nullptr"),
    (Keyword, "new delete throw using requires concept co_await co_return co_yield and or not"),
    (Keyword, "static_cast dynamic_cast const_cast reinterpret_cast"),
];

#[rustfmt::skip]
const JAVA: Words = &[
    (Type, "void boolean byte char short int long float double"),
    (Storage, "public private protected static final abstract native transient volatile"),
    (Storage, "strictfp synchronized default"),
    (Record, "class interface"),
    (Enum, "enum"),
    (Control, "if while for switch catch try"),
    (Then, "else do finally"),
    (Case, "case"),
    (Value, "true false null"),
    (Keyword, "return break continue new throw throws extends implements instanceof import"),
    (Keyword, "package assert"),
];

#[rustfmt::skip]
const C_SHARP: Words = &[
    (Type, "void bool byte sbyte char short ushort int uint long ulong float double decimal"),
    (Type, "string object var"),
    (Storage, "public private protected internal static readonly const sealed abstract virtual"),
    (Storage, "override extern unsafe volatile async partial event implicit explicit params"),
    (Storage, "ref out"),
    (Typedef, "delegate"),
    (Record, "class struct interface"),
    (Enum, "enum"),
    (Namespace, "namespace"),
    (Overload, "operator"),
    (Control, "if while for foreach switch catch lock using fixed"),
    (Then, "else do try finally"),
    (Case, "case default"),
    (Goto, "goto"),
    (Sizeof, "sizeof typeof nameof"),
    (Value, "true false null"),
    (Keyword, "return break continue new throw in is as await yield where stackalloc"),
];

#[rustfmt::skip]
const GO: Words = &[
    (Function, "func"),
    (Let, "var const"),
    (Typedef, "type"),
    (Record, "struct interface"),
    (Namespace, "package"),
    (Control, "if for switch select"),
    (Goto, "goto"),
    (Value, "true false nil"),
    (Keyword, "return break continue else case default defer go range import map chan"),
    (Keyword, "fallthrough"),
];

#[rustfmt::skip]
const RUST: Words = &[
    (Function, "fn"),
    (Let, "let const static"),
    (Typedef, "type"),
    (Record, "struct trait"),
    (Enum, "enum"),
    (Namespace, "mod"),
    (Qualifier, "mut ref"),
    (Control, "if while for match"),
    (Value, "true false"),
    (Keyword, "return break continue else loop in as impl use pub where unsafe async await"),
    (Keyword, "move dyn extern crate super"),
];

#[rustfmt::skip]
const JAVASCRIPT: Words = &[
    (Function, "function"),
    (Let, "let const var"),
    (Record, "class interface"),
    (Enum, "enum"),
    (Storage, "static async export public private protected readonly"),
    (Control, "if while for switch catch with"),
    (Value, "true false null undefined"),
    (Keyword, "return break continue else do try finally case default new delete throw typeof"),
    (Keyword, "void in instanceof import extends implements await yield"),
];

#[rustfmt::skip]
const PYTHON: Words = &[
    (Function, "def lambda"),
    (Record, "class"),
    (Storage, "async"),
    (Control, "if elif while for with except"),
    (Value, "True False None"),
    (Keyword, "return break continue else try finally raise pass del import from as in is not"),
    (Keyword, "and or global nonlocal assert await yield"),
];

const SHELL: Words = &[(
    Keyword,
    "if then elif else fi for while until do done case esac in function return local export",
)];

const MAKE: Words = &[(
    Keyword,
    "ifeq ifneq ifdef ifndef else endif define endef include",
)];

/// An open-addressed table, sparse enough that most names miss at the first probe.
pub(super) struct Keywords {
    slots: [u8; Self::SLOTS],
    words: Vec<(&'static str, Kind)>,
}

impl Keywords {
    const SLOTS: usize = 4096;

    pub fn of(language: Language) -> &'static Self {
        static TABLES: [OnceLock<Box<Keywords>>; Language::ALL.len()] =
            [const { OnceLock::new() }; Language::ALL.len()];
        TABLES[language as usize].get_or_init(|| {
            Self::new(match language {
                Language::C => &[C],
                Language::Cpp => &[C, CPP],
                Language::Java => &[JAVA],
                Language::CSharp => &[C_SHARP],
                Language::Go => &[GO],
                Language::Rust => &[RUST],
                Language::JavaScript => &[JAVASCRIPT],
                Language::Python => &[PYTHON],
                Language::Shell => &[SHELL],
                Language::Make => &[MAKE],
                Language::Assembly | Language::DeviceTree | Language::Text => &[],
            })
        })
    }

    fn new(lists: &[Words]) -> Box<Self> {
        let mut table = Box::new(Self {
            slots: [0; Self::SLOTS],
            words: Vec::new(),
        });
        for &(kind, words) in lists.iter().copied().flatten() {
            for word in words.split(' ') {
                let mut slot = Self::first_slot(word.as_bytes());
                while table.slots[slot] != 0 {
                    slot = (slot + 1) % Self::SLOTS;
                }
                table.words.push((word, kind));
                table.slots[slot] = table.words.len() as u8;
            }
        }
        table
    }

    #[inline]
    fn first_slot(word: &[u8]) -> usize {
        let [first, .., last] = *word else { return 0 };
        let key = u32::from_le_bytes([first, word[word.len() / 2], last, word.len() as u8]);
        (key.wrapping_mul(0x9E37_79B1) >> 20) as usize
    }

    /// The keyword's kind, or `Kind::Name`.
    #[inline]
    pub fn kind(&self, word: &[u8]) -> Kind {
        let mut slot = Self::first_slot(word);
        while let Some(index) = self.slots[slot].checked_sub(1) {
            let (keyword, kind) = self.words[usize::from(index)];
            if keyword.as_bytes() == word {
                return kind;
            }
            slot = (slot + 1) % Self::SLOTS;
        }
        Name
    }
}
