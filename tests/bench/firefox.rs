//! The main rows in Firefox beside Chromium.

use crate::figures::{Figures, Ratio};
use crate::setup::Setup;
use crate::support::Kind;
use crate::{listing, tree};

pub fn section(setup: &Setup) {
    // Firefox reports no long tasks, and its processes are not weighed.
    let (mut times, mut unused) = (Figures::default(), Figures::default());
    for _ in 0..setup.repeats.min(3) {
        for kind in [Kind::Chromium, Kind::Firefox] {
            listing::round(setup, kind, &mut times, &mut unused);
            tree::round(setup, kind, &mut times, &mut unused);
        }
    }
    let ratio = Ratio {
        title: "Ratio (≤ 2×)",
        of: "Firefox",
        to: "Chromium",
        limit: 2.0,
    };
    times.print("Work", &["Chromium", "Firefox"], &[ratio]);
}
