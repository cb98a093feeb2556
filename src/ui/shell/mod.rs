//! The frame around the results: top bar, sidebar, toolbar, dialogs and notices.

mod accounts;
mod dialogs;
mod empty;
mod export_menu;
mod facets;
mod files;
mod frame;
mod heading;
mod help;
mod listeners;
mod offers;
mod review_section;
mod sidebar;
mod source_section;
mod split;
mod storage;
mod toasts;
mod toolbar;
mod top_bar;
mod welcome;

pub use frame::frame;
pub use listeners::listen;
