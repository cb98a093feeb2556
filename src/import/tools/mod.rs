//! Reads what index tools and editors print, one module for each.

mod cscope;
mod cscope_menu;
mod jetbrains;
mod notepad;
mod paths;
mod quickfix;
mod search_box;
mod source_insight;
mod sublime;
mod symbol;
mod visual_studio;
mod vscode;
mod xref;

pub use cscope::Cscope;
pub use cscope_menu::CscopeMenu;
pub use jetbrains::JetBrains;
pub use notepad::NotepadPlusPlus;
pub use paths::Paths;
pub use quickfix::Quickfix;
pub use source_insight::SourceInsight;
pub use sublime::Sublime;
pub use visual_studio::VisualStudio;
pub use vscode::VsCode;
pub use xref::Xref;
