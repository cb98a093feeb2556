//! refsift in a browser, and the steps that many tests share.

use super::{Browser, Kind, Options, Server, dist, eventually};
use serde_json::json;
use std::ops::Deref;
use std::path::PathBuf;

/// The fragment of the seed about `ep`, which has 41 lines.
pub const EP: &str = "#listing=000_b592446c583f3688.txt";

pub struct App {
    pub browser: Browser,
    pub server: Server,
}

impl Deref for App {
    type Target = Browser;

    fn deref(&self) -> &Browser {
        &self.browser
    }
}

impl App {
    /// Serves the site, and opens it on [`EP`].
    pub fn start(kind: Kind) -> Self {
        Self::with(kind, Options::default())
    }

    pub fn with(kind: Kind, options: Options) -> Self {
        let (browser, server) = (Browser::with(kind, options), Server::start(&dist()));
        browser.visit(&server.url(EP), "41 of 41 lines");
        Self { browser, server }
    }
}

impl Browser {
    /// Loads the page afresh, even if only the fragment differs.
    #[track_caller]
    pub fn visit(&self, url: &str, status: &str) {
        self.open("about:blank");
        self.open(url);
        self.wait_for_status(status);
    }

    #[track_caller]
    pub fn open_file(&self, name: &str, content: impl AsRef<[u8]>) {
        self.upload("Open files", &[&self.file(name, content)]);
    }

    #[track_caller]
    pub fn filter(&self, text: &str, status: &str) {
        self.named("Filter").fill(text);
        self.wait_for_filter(text);
        self.wait_for_status(status);
    }

    #[track_caller]
    pub fn search(&self, query: &str) {
        self.named("Search source").fill(query);
        self.press("Enter");
    }

    #[track_caller]
    pub fn choose(&self, menu: &str, item: &str) {
        self.click("[aria-haspopup=menu]", menu);
        self.click("[role=menuitem]", item);
    }

    /// Chooses an item of the Export menu, and returns the file that it saves.
    #[track_caller]
    pub fn export(&self, item: &str, ending: &str) -> PathBuf {
        self.choose("Export", item);
        self.take_download(ending)
    }

    #[track_caller]
    pub fn select(&self, label: &str, value: &str) {
        self.click(&format!("[aria-label='{label}'] [value='{value}']"), "");
    }

    /// Keeps the page's messages from the worker, as if that were slow, until [`Self::release_worker`].
    pub fn hold_worker(&self) {
        self.eval(
            "((post, held) => {
                Worker.prototype.postMessage = function (...message) { held.push([this, message]); };
                window.release = () => {
                    Worker.prototype.postMessage = post;
                    for (const [worker, message] of held) post.apply(worker, message);
                };
            })(Worker.prototype.postMessage, [])",
        );
    }

    pub fn release_worker(&self) {
        self.eval("release()");
    }

    /// Closes every notice, since they cover rows.
    pub fn dismiss_notices(&self) {
        self.eval("document.querySelectorAll('[aria-label=Dismiss]').forEach((x) => x.click())");
    }

    #[track_caller]
    pub fn wait_for_filter(&self, text: &str) {
        self.wait_for_value(
            "document.querySelector('[aria-label=Filter]').value.trim()",
            json!(text),
        );
    }

    /// Waits until the grid has exactly the rows of these numbers, separated by spaces.
    #[track_caller]
    pub fn wait_for_lines(&self, numbers: &str) {
        self.wait_for_all(".line > .number", &Vec::from_iter(numbers.split(' ')));
    }

    #[track_caller]
    pub fn wait_for_cursor(&self, number: &str) {
        self.wait_for_all(".line.cursor > .number", &[number]);
    }

    /// Waits until the rows have these marks, separated by spaces, with `-` for none.
    #[track_caller]
    pub fn wait_for_marks(&self, marks: &str) {
        self.wait_for_value(
            "[...document.querySelectorAll('.line > .mark')].map((x) => x.ariaLabel ?? '-').join(' ')",
            json!(marks),
        );
    }

    #[track_caller]
    pub fn wait_for_focus(&self, name: &str) {
        eventually(|| {
            let focused = self.focused().name();
            (focused == name)
                .then_some(())
                .ok_or(format!("the focus is on {focused:?}, not {name:?}"))
        });
    }

    /// Waits until leaving the page would ask first, or would not. Drivers answer that prompt
    /// unseen, so this sends the event itself.
    #[track_caller]
    pub fn wait_for_leaving_to_ask(&self, asks: bool) {
        self.wait_for_value(
            "!dispatchEvent(new Event('beforeunload', { cancelable: true }))",
            json!(asks),
        );
    }
}
