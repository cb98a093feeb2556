//! The languages that have no rules of their own: their names are only told from comments and strings.

use std::sync::LazyLock;

use super::kconfig;
use super::spec::{Names, Spec};
use crate::syntax::tokens::{Comments, Dialect, KeywordList, Keywords, TokenKind, Traits};

/// Those of a file that goes through the C preprocessor.
pub const PREPROCESSED: Traits = Traits {
    comments: Comments::Slashes,
    has_strings: true,
    has_directives: true,
    ..Traits::NONE
};

/// Quotes make no strings here, since `"$name"` is a use of the name.
const SCRIPT: Traits = Traits {
    comments: Comments::HashAfterBlank,
    ..Traits::NONE
};

const SHELL_KEYWORDS: KeywordList = &[(
    TokenKind::Keyword,
    "if then elif else fi for while until do done case esac in function return local export",
)];

const MAKE_KEYWORDS: KeywordList = &[(
    TokenKind::Keyword,
    "ifeq ifneq ifdef ifndef else endif define endef include",
)];

pub const DEVICE_TREE_NAMES: Names = Names {
    extensions: &["dts", "dtsi", "dtso"],
    file_stems: &[],
    aliases: &["devicetree"],
};

pub static DEVICE_TREE: Spec = without_keywords(PREPROCESSED);

pub const TEXT_NAMES: Names = Names {
    extensions: &[],
    file_stems: &[],
    aliases: &["text", "txt"],
};

pub static TEXT: Spec = without_keywords(Traits::NONE);

pub const SHELL_NAMES: Names = Names {
    extensions: &["sh", "bash", "zsh", "ksh"],
    file_stems: &[],
    aliases: &["shell"],
};

pub static SHELL: Spec = Spec {
    dialect: Dialect {
        traits: SCRIPT,
        keywords: LazyLock::new(|| Keywords::new(&[SHELL_KEYWORDS])),
    },
    read_structure: |_| {},
};

pub const MAKE_NAMES: Names = Names {
    extensions: &["mk", "mak", "cmake", "kconfig"],
    file_stems: &[
        "Makefile",
        "makefile",
        "GNUmakefile",
        "Kbuild",
        "Kconfig",
        "CMakeLists",
    ],
    aliases: &["makefile"],
};

pub static MAKE: Spec = Spec {
    dialect: Dialect {
        traits: SCRIPT,
        keywords: LazyLock::new(|| Keywords::new(&[MAKE_KEYWORDS])),
    },
    read_structure: kconfig::read_entries,
};

const fn without_keywords(traits: Traits) -> Spec {
    Spec {
        dialect: Dialect {
            traits,
            keywords: LazyLock::new(|| Keywords::new(&[])),
        },
        read_structure: |_| {},
    }
}
