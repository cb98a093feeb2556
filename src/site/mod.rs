//! What the page needs from the way that it was shipped: its worker, its seeds, updates and
//! reports. Each call works alike on the site and in the single file.
//!
//! Invariant: nothing is loaded but what the packager or `refsift publish` listed. Errors are sentences for the user.

mod boot;
mod report;
mod seeds;
mod shipping;

pub use boot::is_fetching_engine;
pub use report::{embedded_report, save_as_html};
pub use seeds::{published, seed, seeds};
pub use shipping::{
    apply_update, on_engine_out_of_reach, on_update, single_file, single_file_url, spawn_worker,
    storage_name,
};
