//! Parts that several views are made of.

mod bits;
mod menu;
mod modal;
mod query_box;
mod virtual_grid;

pub use bits::{
    Icon, TALLY_LEGEND, access_letter, code, explain_whereabouts, icon_button, mark_sign,
    more_button, path, progress_bar, select, span, tally,
};
pub use menu::{Menu, MenuItem, menu_list};
pub use modal::Modal;
pub use query_box::QueryBox;
pub use virtual_grid::{VirtualGrid, row_id};
