//! What a declaration declares.

use crate::model::Access;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Tag {
    Local,
    Argument,
    /// An argument of a prototype, a function type or a macro.
    Parameter,
    Member,
    Variable,
    /// A variable that is defined elsewhere.
    Extern,
    /// A variable that exists by being assigned, as in Python.
    Assigned,
    Constant,
    Function,
    Prototype,
    Macro,
    Typedef,
    Struct,
    Union,
    Enum,
    Enumerator,
    Class,
    Interface,
    Namespace,
    Label,
    /// Declared, but the text does not say as what.
    Undecided,
    /// Not declared, and not a value either: a type, an attribute, the target of a `goto`.
    Mention,
    /// A label in assembly, which other files can name.
    Symbol,
    /// An entry of Kconfig.
    Config,
}

impl Tag {
    /// The word that listings and filters use.
    pub fn word(self) -> Option<&'static str> {
        Some(match self {
            Self::Local => "local",
            Self::Argument | Self::Parameter => "argument",
            Self::Member => "member",
            Self::Variable | Self::Extern | Self::Assigned => "variable",
            Self::Constant => "constant",
            Self::Function => "function",
            Self::Prototype => "prototype",
            Self::Macro => "macro",
            Self::Typedef => "typedef",
            Self::Struct => "struct",
            Self::Union => "union",
            Self::Enum => "enum",
            Self::Enumerator => "enumerator",
            Self::Class => "class",
            Self::Interface => "interface",
            Self::Namespace => "namespace",
            Self::Label | Self::Symbol => "label",
            Self::Config => "config",
            Self::Undecided | Self::Mention => return None,
        })
    }

    /// Whether `defs:` lists it. Prototypes, their arguments and `extern`s define nothing.
    pub fn is_definition(self) -> bool {
        !matches!(
            self,
            Self::Parameter | Self::Extern | Self::Prototype | Self::Undecided | Self::Mention
        )
    }

    /// Whether it means nothing outside its function, so that a file's outline leaves it out.
    pub fn is_local(self) -> bool {
        matches!(
            self,
            Self::Local | Self::Argument | Self::Parameter | Self::Label
        )
    }

    pub(in crate::syntax) fn access(self) -> Option<Access> {
        match self {
            Self::Mention => None,
            Self::Assigned => Some(Access::Write),
            _ => Some(Access::Declare),
        }
    }

    /// What the keyword that opens a type's definition makes of its name.
    pub(in crate::syntax) fn of_keyword(keyword: &str) -> Self {
        match keyword {
            "struct" => Self::Struct,
            "union" => Self::Union,
            "enum" => Self::Enum,
            "interface" | "trait" => Self::Interface,
            "namespace" | "mod" | "package" => Self::Namespace,
            _ => Self::Class,
        }
    }
}
