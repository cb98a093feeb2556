//! The languages that have no rules of their own: their names are only told from comments and strings.

use std::sync::LazyLock;

use super::kconfig;
use super::spec::Spec;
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

pub static DEVICE_TREE: Spec =
    without_keywords(&["dts", "dtsi", "dtso"], &["devicetree"], PREPROCESSED);

pub static TEXT: Spec = without_keywords(&[], &["text", "txt"], Traits::NONE);

pub static SHELL: Spec = Spec {
    extensions: &["sh", "bash", "zsh", "ksh"],
    file_stems: &[],
    aliases: &["shell"],
    dialect: Dialect {
        traits: SCRIPT,
        keywords: LazyLock::new(|| Keywords::new(&[SHELL_KEYWORDS])),
    },
    read_structure: |_| {},
};

pub static MAKE: Spec = Spec {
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
    dialect: Dialect {
        traits: SCRIPT,
        keywords: LazyLock::new(|| Keywords::new(&[MAKE_KEYWORDS])),
    },
    read_structure: kconfig::read_entries,
};

const fn without_keywords(
    extensions: &'static [&'static str],
    aliases: &'static [&'static str],
    traits: Traits,
) -> Spec {
    Spec {
        extensions,
        file_stems: &[],
        aliases,
        dialect: Dialect {
            traits,
            keywords: LazyLock::new(|| Keywords::new(&[])),
        },
        read_structure: |_| {},
    }
}
