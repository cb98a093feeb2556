//! Parts that several views are made of.

mod bits;
mod menu;
mod modal;
mod note_box;
mod query_box;
mod virtual_grid;

pub use bits::{
    Icon, TALLY_LEGEND, access_letter, access_meaning, code, explain_whereabouts, icon,
    icon_button, mark_sign, more_button, path, progress_bar, select, span, tally, verdicts,
};
pub use menu::{Menu, MenuItem, menu_list};
pub use modal::Modal;
pub use note_box::NoteBox;
pub use query_box::QueryBox;
pub use virtual_grid::{VirtualGrid, row_id};
