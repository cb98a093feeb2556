//! Every view, pane, menu and dialog passes axe-core and fits the page, in each theme and size.

use crate::audit::{
    DOOR, GATE, edited_door, mark_all_ok, open_gate, search_door, select_line, sign, write_note,
};
use crate::support::{App, Kind, Scheme};
use serde_json::json;
use std::collections::BTreeMap;
use std::fs;

/// The last is a 1280 by 900 window at 200% zoom.
const LOOKS: [(u32, u32, Scheme); 4] = [
    (390, 800, Scheme::Dark),
    (640, 450, Scheme::Light),
    (1280, 900, Scheme::Dark),
    (1280, 900, Scheme::Light),
];

/// Controls that the page's edge cuts off, fields too narrow to type in, and a page that scrolls sideways.
const MISFITS: &str = "[
    ...document.querySelectorAll('button, input:not(.unseen), select, textarea, dialog, .popup, [role=status]')
].filter((element) => {
    const { left, right, width } = element.getBoundingClientRect();
    const isCrushed = element.matches('textarea, [type=search], [type=text]') && width > 0 && width < 60;
    return left < -1 || right > innerWidth + 1 || isCrushed;
}).concat(document.documentElement.scrollWidth > innerWidth ? document.documentElement : [])
    .map((element) => `no room for ${element.outerHTML.slice(0, 120)}`)";

struct Tour {
    app: App,
    /// Each fault, and where it was first seen.
    faults: BTreeMap<String, String>,
}

impl Tour {
    fn start() -> Self {
        Self {
            app: App::start(Kind::Chromium),
            faults: BTreeMap::new(),
        }
    }

    fn end(self) {
        assert!(self.faults.is_empty(), "{:#?}", self.faults);
    }

    /// Waits for what the selector finds, then judges the page in each look.
    fn check(&mut self, selector: &str) {
        self.app.find(selector);
        for look @ (width, height, scheme) in LOOKS {
            self.app.emulate(width, height, scheme);
            let misfits: Vec<String> = serde_json::from_value(self.app.eval(MISFITS)).unwrap();
            for fault in [misfits, self.app.accessibility_violations()].concat() {
                let place = format!("{selector} in {look:?}");
                self.faults.entry(fault).or_insert(place);
            }
        }
    }

    fn check_and_close(&mut self, selector: &str) {
        self.check(selector);
        self.app.press("Escape");
        self.app.wait_for_all(selector, &[]);
    }
}

#[test]
fn views() {
    let mut tour = Tour::start();
    tour.check(".line");
    for (key, row) in [("2", ".function"), ("3", ".member"), ("4", ".call-edge")] {
        tour.app.press(key);
        tour.check(row);
    }
    tour.app.press("1");
    tour.app.named("Filter").fill("func:");
    tour.check("[role=listbox]");
    tour.app.named("Filter").fill("nowhere /(/");
    tour.check(".fault");
    tour.end();
}

#[test]
fn marks_and_menus() {
    let mut tour = Tour::start();
    open_gate(&tour.app);
    tour.app.press("j o b t");
    write_note(&tour.app, "40", "Check this");
    tour.check(".pane");
    tour.app.press("Home n");
    tour.check_and_close("dialog .note-box");
    for menu in ["Open", "Export", "Mark"] {
        tour.app.click("[aria-haspopup=menu]", menu);
        tour.check_and_close("[role=menu]");
    }
    tour.end();
}

#[test]
fn dialogs() {
    let mut tour = Tour::start();
    open_gate(&tour.app);
    mark_all_ok(&tour.app, 5);
    for (menu, item, content) in [
        ("Open", "Paste", "dialog textarea"),
        ("Open", "Stored", "dialog table"),
        ("Mark", "Your name", "dialog .author"),
        ("Export", "Share", "dialog [readonly]"),
        ("Export", "Link lines", "dialog form"),
    ] {
        tour.app.choose(menu, item);
        tour.check_and_close(content);
    }
    tour.app.named("Help").click();
    tour.check_and_close("dialog .help");
    tour.end();
}

#[test]
fn offers_and_comparisons() {
    let mut tour = Tour::start();
    open_gate(&tour.app);
    mark_all_ok(&tour.app, 5);
    let later = GATE
        .replace("READY", "DEAD")
        .replace("hold(gate, flags)", "f(gate)");
    tour.app.open_file("later.txt", later + "what is this\n");
    tour.check(".offers button");
    tour.app.click("button", "1 line not understood");
    tour.check_and_close("dialog dd");
    tour.app.open_file("empty.txt", "");
    tour.app.named("Compare with gate as the earlier").click();
    tour.check(".line.changed");
    tour.end();
}

#[test]
fn stale_marks() {
    let mut tour = Tour::start();
    search_door(&tour.app, DOOR);
    mark_all_ok(&tour.app, 3);
    search_door(&tour.app, &edited_door());
    tour.app.wait_for_marks("stale stale ok");
    select_line(&tour.app, "4");
    tour.check(".source .added");
    tour.end();
}

#[test]
fn conflicts() {
    let mut tour = Tour::start();
    let colleague = App::start(Kind::Chromium);
    open_gate(&colleague);
    colleague.press("j b k");
    write_note(&colleague, "10", "May be null");
    sign(&colleague, "Bob");
    let theirs = fs::read(colleague.export("Review file", ".review.json")).unwrap();
    open_gate(&tour.app);
    mark_all_ok(&tour.app, 5);
    tour.app.open_file("theirs.json", theirs);
    tour.app.wait_for_marks("conflict ok ok ok ok");
    select_line(&tour.app, "10");
    tour.check(".opinions q");
    tour.end();
}

#[test]
fn the_reader() {
    let mut tour = Tour::start();
    tour.app.click(".examples button", "A review in progress");
    tour.check(".source .mark.ok");
    tour.app.click(".sidebar button", "Files");
    tour.check(".files .row");
    crate::reader::read(&tour.app, "stack/link.c:13");
    tour.app.find(".source .cursor [data-column]");
    tour.app.press("b ArrowRight ArrowRight");
    tour.check(".card");
    tour.app.press("Control+f");
    tour.app.wait_for_focus("Find in file");
    tour.app.type_text("link");
    tour.check(".find-bar");
    tour.end();
}

#[test]
fn source_and_sidebar() {
    let mut tour = Tour::start();
    tour.app.search("ring_push");
    tour.app.wait_for_status("5 of 5 lines");
    tour.app.click(".line > .number", "20");
    tour.app.click(".switch button", "Outline");
    tour.check(".navigator .target");
    tour.app
        .find_with_text(".source .cursor [data-column]", "ring_push")
        .right_click();
    tour.app.click("[role=menuitem]", "Show callers");
    tour.check(".navigator .twisty");
    tour.app.click(".tree", "");
    tour.app.type_text("r");
    tour.check("dialog .pick");
    tour.app.click("dialog .icon", "");

    tour.app.emulate(390, 800, Scheme::Light);
    tour.app.click("header .icon", "");
    tour.check(".sidebar-open");

    let features = json!([{ "name": "prefers-reduced-motion", "value": "reduce" }]);
    (tour.app).cdp(
        "Emulation.setEmulatedMedia",
        json!({ "features": features }),
    );
    tour.app.wait_until(
        "[...document.querySelectorAll('*')].map((element) => getComputedStyle(element))
            .every((style) => style.animationName === 'none' && style.transitionDuration === '0s')",
    );
    tour.end();
}
