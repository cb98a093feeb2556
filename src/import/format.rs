//! The formats, by name.

use crate::model::vocabulary;

vocabulary! {
    Format {
        OpenGrokLines = "opengrok",
        OpenGrokResults = "opengrok-results",
        OpenGrokHtml = "opengrok-html",
        OpenGrokRest = "opengrok-rest",
        Grep = "grep",
        GrepColumns = "grep-columns",
        GrepUnnumbered = "grep-unnumbered",
        RipgrepJson = "rg-json",
        Cscope = "cscope",
        Global = "global",
        Ctags = "ctags",
        Compiler = "compiler",
        Quickfix = "vim",
        VsCode = "vscode",
        NotepadPlusPlus = "notepad++",
        VisualStudio = "visual-studio",
        Sublime = "sublime",
        JetBrains = "jetbrains",
        SourceInsight = "source-insight",
        CscopeMenu = "vim-cscope",
        Sarif = "sarif",
        Trace = "trace",
        Patch = "patch",
        Jsonl = "jsonl",
        Paths = "paths",
    }
}

impl Format {
    pub fn title(self) -> &'static str {
        match self {
            Self::OpenGrokLines => "OpenGrok “Lines Matching”",
            Self::OpenGrokResults => "OpenGrok results",
            Self::OpenGrokHtml => "OpenGrok HTML",
            Self::OpenGrokRest => "OpenGrok REST",
            Self::Grep => "grep",
            Self::GrepColumns => "grep with columns",
            Self::GrepUnnumbered => "grep without line numbers",
            Self::RipgrepJson => "ripgrep JSON",
            Self::Cscope => "cscope",
            Self::Global => "GNU Global",
            Self::Ctags => "ctags",
            Self::Compiler => "compiler messages",
            Self::Quickfix => "Vim quickfix",
            Self::VsCode => "VS Code",
            Self::NotepadPlusPlus => "Notepad++",
            Self::VisualStudio => "Visual Studio",
            Self::Sublime => "Sublime Text",
            Self::JetBrains => "JetBrains",
            Self::SourceInsight => "Source Insight",
            Self::CscopeMenu => "Vim's cscope menu",
            Self::Sarif => "SARIF",
            Self::Trace => "stack trace",
            Self::Patch => "patch",
            Self::Jsonl => "refsift JSON Lines",
            Self::Paths => "paths alone",
        }
    }
}
