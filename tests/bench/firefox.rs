//! The main rows in Firefox beside Chromium.

use crate::draw::Draw;
use crate::figures::{Figures, Ratio};
use crate::setup::Setup;
use crate::support::Kind;
use crate::trials::Trials;
use crate::{listing, tree};

pub fn section(setup: &Setup) {
    let mut times = Figures::default();
    let mut draw = Draw::of_net(setup);
    for (repeat, (title, drawn)) in listing::listings(setup)
        .take(setup.repeats.min(3))
        .enumerate()
    {
        let names = tree::Names::draw(&mut draw, repeat);
        for kind in [Kind::Chromium, Kind::Firefox] {
            let mut trials = Trials::default();
            listing::round(setup, kind, (&title, &drawn), &mut trials);
            tree::round(setup, kind, &names, &mut trials);
            // Firefox reports no long tasks, and its processes are not weighed.
            trials.copy_times(&mut times, &format!("{kind:?}"));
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
