//! The start of a visit, and the memory of a long one.

use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use crate::figures::Figures;
use crate::page::Page;
use crate::process::{Memory, run};
use crate::setup::Setup;
use crate::support::{Browser, Kind, file_url};

/// Runs before the page's own scripts. The page's clock starts with the navigation.
const NOTE_WHEN_READY: &str = "new MutationObserver(() => {
    if (document.querySelector('#results[aria-busy=false] .row.line')) window.readyAt ??= performance.now();
}).observe(document, { subtree: true, childList: true, attributes: true })";

pub fn start_up(setup: &Setup) {
    let mut figures = Figures::default();
    let (site, single_file) = (
        setup.server.url(""),
        file_url(&setup.dist.join("refsift.html")),
    );
    for _ in 0..setup.repeats {
        let visits = [
            &[
                ("The site, on a first visit", &site),
                ("The site, on a later visit", &site),
            ][..],
            &[("The single file", &single_file)],
        ];
        for visits in visits {
            let browser = Browser::start(Kind::Chromium);
            browser.cdp(
                "Page.addScriptToEvaluateOnNewDocument",
                json!({ "source": NOTE_WHEN_READY }),
            );
            for (work, url) in visits {
                // Lets the browser finish starting, or the site finish its offline copy.
                sleep(Duration::from_secs(1));
                browser.open("about:blank");
                browser.open(url);
                browser.wait_until("window.readyAt");
                figures.add(
                    work,
                    "Time",
                    browser.eval("window.readyAt").as_f64().unwrap(),
                );
            }
        }
        let listing = setup.scratch("one-line.txt");
        std::fs::write(&listing, "ring.c:9:ring->slot = 0;\n").unwrap();
        let listed = run(setup.refsift(&["list"]).arg(listing));
        figures.add("`refsift list` on one line", "Time", listed.milliseconds);
    }
    figures.print("Until a listing is shown", &["Time"], &[]);
}

pub fn memory_reuse(setup: &Setup) {
    let mut figures = Figures::default();
    let page = Page::start(Kind::Chromium, &setup.server);
    let before = Memory::of_renderers();
    for opening in 1..=10 {
        page.open(&setup.input("1m.txt"));
        figures.add(
            &format!("Memory at opening {opening}"),
            "Growth",
            before.growth().resident,
        );
        page.close_listings();
    }
    figures.print("1m.txt, opened and closed in turn", &["Growth"], &[]);
}
