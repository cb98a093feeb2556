//! The site in a fresh browser, and the time from a user's action to its result in the DOM.
//!
//! Every time is taken inside the page, so WebDriver's round trips are in none of them.

use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use crate::support::{Browser, Kind, Server};

pub const FILES: &str = "Open files";
pub const FOLDER: &str = "Open folder";
pub const ANSWERED: &str = "bench.isAnswered()";
const COMPLETE: &str = "bench.isComplete()";

/// In milliseconds.
#[derive(Clone, Copy, Deserialize)]
pub struct Timing {
    /// Of the action, on the page's clock.
    pub start: f64,
    /// Until the grid had rows, which means something only if it had none before.
    pub first: f64,
    pub done: f64,
    /// The count of lines in the status, at the moment of `done`.
    pub shown: usize,
}

pub struct Page {
    pub browser: Browser,
}

impl Page {
    /// With no listing open, and past the copying of the site for offline use.
    pub fn start(kind: Kind, server: &Server) -> Self {
        let page = Self::at(kind, &server.url(""));
        // The page opens the site's own listings, and then begins its offline copy.
        sleep(Duration::from_secs(1));
        page.browser.wait_until("bench.isIdle() && bench.hasRows()");
        page.close_listings();
        sleep(Duration::from_millis(500));
        page
    }

    pub fn at(kind: Kind, url: &str) -> Self {
        let browser = Browser::start(kind);
        browser.open(url);
        let script = json!({ "script": include_str!("page.js"), "args": [] });
        browser.driver.post("/execute/sync", script);
        Self { browser }
    }

    /// Times `action` from its first `event` until the JavaScript expression `is_done` holds.
    pub fn time(&self, event: &str, is_done: &str, action: impl FnOnce()) -> Timing {
        self.browser.eval(&format!(
            "bench.arm('{event}', bench.hasRows, () => {is_done})"
        ));
        action();
        self.outcome()
    }

    pub fn outcome(&self) -> Timing {
        serde_json::from_value(self.browser.eval("bench.outcome()")).unwrap()
    }

    pub fn open(&self, listing: &Path) -> Timing {
        self.time("change", COMPLETE, || {
            self.browser.upload(FILES, &[listing])
        })
    }

    /// Picks a tree, and submits the search without waiting for it.
    pub fn open_and_search(&self, tree: &Path, query: &str) -> Timing {
        let picker = if tree.is_dir() { FOLDER } else { FILES };
        self.set_box("search", query);
        self.browser.eval("bench.searchOnPick()");
        self.time("change", COMPLETE, || self.browser.upload(picker, &[tree]))
    }

    /// Waits until the tree is analysed, and returns the time on the page's clock.
    pub fn settle(&self) -> f64 {
        let timing = self.time("settle", "bench.isSettled()", || {
            self.browser
                .eval("(dispatchEvent(new Event('settle')), document.body.dataset.waiting = '')");
        });
        timing.start + timing.done
    }

    /// Closes every listing first, so that no earlier answer can be shown again.
    pub fn search(&self, query: &str) -> Timing {
        self.close_listings();
        self.set_box("search", query);
        rest();
        self.time("keydown", COMPLETE, || self.browser.press("Enter"))
    }

    /// Types one key where the focus is.
    pub fn key(&self, key: char, is_done: &str) -> Timing {
        rest();
        self.time("keydown", is_done, || {
            self.browser.type_text(&key.to_string())
        })
    }

    /// Puts in a whole filter at once, as a paste does.
    pub fn filter(&self, filter: &str) -> Timing {
        self.time("input", ANSWERED, || self.set_box("filter", filter))
    }

    /// Puts the text in a query box, and waits for completions.
    pub fn complete(&self, id: &str, text: &str) -> Timing {
        self.time("input", "bench.find('[role=option]')", || {
            self.set_box(id, text)
        })
    }

    /// Clicks the first match of a CSS selector whose text starts with `label`.
    pub fn click(&self, selector: &str, label: &str, is_done: &str) -> Timing {
        let script = "[...document.querySelectorAll(arguments[0])]
            .find((element) => element.textContent.startsWith(arguments[1])).click()";
        self.time("click", is_done, || {
            self.browser
                .try_eval(script, &[json!(selector), json!(label)])
                .unwrap();
        })
    }

    /// Waits for the captions too, so that their counting is not timed as part of an export.
    pub fn open_menu(&self, label: &str) {
        self.click(
            "[aria-haspopup=menu]",
            label,
            "bench.find('[role=menuitem]') && !bench.text('[role=menu]').includes('counting…')",
        );
        rest();
    }

    /// `None` if the list of this name does not offer the value.
    pub fn choose(&self, list: &str, value: &str) -> Option<Timing> {
        let option = self
            .browser
            .all(&format!("select[aria-label={list}] [value={value}]"))
            .pop()?;
        Some(self.time("change", ANSWERED, || option.click()))
    }

    /// Focuses the query box of this id, and replaces its text.
    pub fn set_box(&self, id: &str, text: &str) {
        let script = "((box) => (box.focus(), box.value = arguments[1],
            box.dispatchEvent(new InputEvent('input', { bubbles: true })))
        )(document.getElementById(arguments[0]))";
        self.browser
            .try_eval(script, &[json!(id), json!(text)])
            .unwrap();
    }

    pub fn close_listings(&self) {
        let buttons = ".sidebar section:first-child .actions [aria-label^=Close]";
        self.browser.eval(&format!(
            "document.querySelectorAll('{buttons}').forEach((button) => button.click())"
        ));
        self.browser.wait_until(&format!(
            "!bench.find('{buttons}') && !bench.hasRows() && bench.isIdle()"
        ));
    }

    /// Scrolls a grid by wheel, by key and by scrollbar.
    pub fn scroll(&self, selector: &str) {
        let grid = self.browser.find(selector);
        for _ in 0..10 {
            grid.scroll_by(600);
        }
        self.browser
            .eval(&format!("bench.find('{selector}').focus()"));
        self.browser.press(&["PageDown"; 10].join(" "));
        for tenth in 1..=10 {
            self.browser.eval(&format!(
                "((grid) => grid.scrollTop = grid.scrollHeight * {tenth} / 10)(bench.find('{selector}'))"
            ));
            rest();
        }
    }

    /// The longest task since this time on the page's clock, or 0 if none took over 50 ms.
    pub fn longest_task_since(&self, start: f64) -> f64 {
        rest();
        self.number(&format!("bench.longestTask({start})"))
    }

    pub fn longest_task_during(&self, actions: impl FnOnce()) -> f64 {
        let since = self.number("performance.now()");
        actions();
        self.longest_task_since(since)
    }

    pub fn number(&self, expression: &str) -> f64 {
        self.browser.eval(expression).as_f64().unwrap()
    }
}

/// The pause between two actions of a fast typist, in which the last result is painted.
pub fn rest() {
    sleep(Duration::from_millis(80));
}
