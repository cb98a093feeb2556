//! Reads what index tools, editors and compilers print, one module for each.

mod compiler;
mod cscope;
mod notepad;
mod paths;
mod quickfix;
mod search_box;
mod symbol;
mod visual_studio;
mod vscode;
mod xref;

pub use compiler::Compiler;
pub use cscope::Cscope;
pub use notepad::NotepadPlusPlus;
pub use paths::Paths;
pub use quickfix::Quickfix;
pub use visual_studio::VisualStudio;
pub use vscode::VsCode;
pub use xref::Xref;
