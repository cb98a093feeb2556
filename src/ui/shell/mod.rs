//! The frame around the results: top bar, sidebar, toolbar, dialogs and notices.

mod accounts;
mod dialogs;
mod empty;
mod export_menu;
mod facets;
mod frame;
mod heading;
mod help;
mod listeners;
mod offers;
mod review_section;
mod sidebar;
mod storage;
mod toasts;
mod toolbar;
mod top_bar;

pub use frame::frame;
pub use listeners::listen;
