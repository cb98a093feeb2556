//! Which rules a file is read by, chosen from its name.

use crate::model::{Alphabet, vocabulary};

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

impl Language {
    /// A row that names no file is taken to be C.
    pub fn of_path(path: Option<&str>) -> Self {
        let Some(path) = path else { return Self::C };
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        match (Self::of_extension(extension), stem) {
            (Self::Text, "Makefile" | "makefile" | "GNUmakefile" | "Kbuild" | "Kconfig") => {
                Self::Make
            }
            (Self::Text, "CMakeLists") => Self::Make,
            (Self::Text, _) if extension.bytes().any(|byte| byte.is_ascii_uppercase()) => {
                Self::of_extension(&extension.to_ascii_lowercase())
            }
            (language, _) => language,
        }
    }

    fn of_extension(extension: &str) -> Self {
        match extension {
            "c" | "h" | "i" | "m" | "cl" => Self::C,
            "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" | "hxx" | "h++" | "tcc" | "ipp" | "inl"
            | "cu" | "cuh" | "ino" | "mm" => Self::Cpp,
            "java" => Self::Java,
            "cs" => Self::CSharp,
            "go" => Self::Go,
            "rs" => Self::Rust,
            "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" => Self::JavaScript,
            "py" | "pyi" | "pyw" => Self::Python,
            "S" | "s" | "asm" | "lds" | "ld" => Self::Assembly,
            "dts" | "dtsi" | "dtso" => Self::DeviceTree,
            "sh" | "bash" | "zsh" | "ksh" => Self::Shell,
            "mk" | "mak" | "cmake" => Self::Make,
            _ => Self::Text,
        }
    }

    /// Like [`from_word`](Self::from_word), in any case, and also by extension or common name.
    pub fn from_alias(alias: &str) -> Option<Self> {
        let alias = alias.to_ascii_lowercase();
        Self::from_word(&alias).or(match alias.as_str() {
            "c#" => Some(Self::CSharp),
            "typescript" => Some(Self::JavaScript),
            "assembly" => Some(Self::Assembly),
            "devicetree" => Some(Self::DeviceTree),
            "shell" => Some(Self::Shell),
            "makefile" | "kconfig" => Some(Self::Make),
            "text" | "txt" => Some(Self::Text),
            extension => Some(Self::of_extension(extension)).filter(|&found| found != Self::Text),
        })
    }

    /// Whether names get an access. Elsewhere only comments and strings are told from code.
    pub fn has_expressions(self) -> bool {
        self <= Self::Python
    }

    /// Which characters its names are made of.
    pub fn alphabet(self) -> Alphabet {
        if self.has_expressions() {
            Alphabet::Code
        } else {
            Alphabet::Words
        }
    }

    /// Whether a declaration starts with its type rather than with a keyword.
    pub(super) fn declares_like_c(self) -> bool {
        self <= Self::CSharp
    }

    /// Whether its `#define`s belong in [`Macros`](super::Macros).
    pub fn has_macros(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    pub fn has_directives(self) -> bool {
        self.has_macros() || matches!(self, Self::CSharp | Self::Assembly | Self::DeviceTree)
    }

    pub(super) fn has_hash_comments(self) -> bool {
        matches!(self, Self::Python | Self::Shell | Self::Make)
    }

    pub(super) fn has_slash_comments(self) -> bool {
        !self.has_hash_comments() && self != Self::Text
    }

    /// Whether the end of a line can end a statement.
    pub fn ends_statements_at_lines(self) -> bool {
        matches!(self, Self::Go | Self::JavaScript | Self::Python)
    }
}
