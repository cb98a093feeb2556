//! A browser's life, its tabs, and what it reports: errors, requests and downloads.

use super::driver::{Driver, Kind, capabilities};
use super::eventually;
use serde_json::{Value, json};
use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

#[derive(Default)]
pub struct Options<'a> {
    /// A folder in which storage outlives the browser. Without one, the profile is clean.
    pub profile: Option<&'a Path>,
    /// Enables [`Browser::take_requests`], at some cost in speed.
    pub record_requests: bool,
    /// As when the user blocks all cookies and site data.
    pub refuse_storage: bool,
    /// Firefox can be given a quota only as it starts.
    pub firefox_quota_kilobytes: Option<u32>,
}

pub struct Browser {
    pub kind: Kind,
    pub driver: Driver,
    /// How many lines of Firefox's output have been checked for errors.
    lines_checked: Cell<usize>,
    scratch: TempDir,
}

impl Browser {
    pub fn start(kind: Kind) -> Self {
        Self::with(kind, Options::default())
    }

    pub fn with(kind: Kind, options: Options) -> Self {
        let scratch = TempDir::new().unwrap();
        let [clean, downloads] = ["profile", "downloads"].map(|name| scratch.path().join(name));
        let profile = options.profile.unwrap_or(&clean);
        fs::create_dir_all(profile).unwrap();
        fs::create_dir(&downloads).unwrap();
        let mut capabilities = capabilities(kind, profile, &downloads);
        if options.record_requests && kind == Kind::Chromium {
            capabilities["goog:loggingPrefs"]["performance"] = json!("ALL");
        }
        match kind {
            _ if !options.refuse_storage => {}
            Kind::Chromium => {
                let setting = "profile.default_content_setting_values.cookies";
                capabilities["goog:chromeOptions"]["prefs"][setting] = json!(2);
            }
            Kind::Firefox => {
                let setting = "network.cookie.cookieBehavior";
                capabilities["moz:firefoxOptions"]["prefs"][setting] = json!(2);
            }
        }
        if let Some(quota) = options
            .firefox_quota_kilobytes
            .filter(|_| kind == Kind::Firefox)
        {
            let setting = "dom.quotaManager.temporaryStorage.fixedLimit";
            capabilities["moz:firefoxOptions"]["prefs"][setting] = json!(quota);
        }
        let driver = Driver::start(kind, capabilities, scratch.path().join("driver.log"));
        driver.post("/window/rect", json!({ "width": 1280, "height": 900 }));
        let browser = Self {
            kind,
            driver,
            lines_checked: Cell::new(0),
            scratch,
        };
        // Leaves the start page, and forgets what it did.
        browser.open("about:blank");
        browser.take_errors();
        if options.record_requests && kind == Kind::Chromium {
            browser.take_requests();
        }
        browser
    }

    /// As in the address bar, a change of fragment alone does not load the page again.
    #[track_caller]
    pub fn open(&self, url: &str) {
        self.driver.post("/url", json!({ "url": url }));
        self.watch_policy();
    }

    /// Firefox, unlike Chromium, does not print violations of a security policy. This hears those
    /// that come after the load event.
    fn watch_policy(&self) {
        if self.kind == Kind::Firefox {
            self.call("logViolations", &[]).unwrap();
        }
    }

    pub fn reload(&self) {
        // Firefox's driver would reload past the service worker.
        self.eval("(window.isLeaving = true, void setTimeout(() => location.reload()))");
        self.wait_until("!window.isLeaving && document.readyState === 'complete'");
        self.watch_policy();
    }

    pub fn back(&self) {
        self.driver.post("/back", json!({}));
    }

    pub fn forward(&self) {
        self.driver.post("/forward", json!({}));
    }

    pub fn url(&self) -> String {
        self.driver.get("/url").as_str().unwrap().to_owned()
    }

    /// Opens a tab and switches to it. Returns the tab that was left, for [`Self::switch_to`].
    pub fn new_tab(&self, url: &str) -> Value {
        let tab = self.driver.post("/window/new", json!({ "type": "tab" }));
        let left = self.switch_to(&tab["handle"]);
        self.open(url);
        left
    }

    /// Returns the tab that was left.
    pub fn switch_to(&self, tab: &Value) -> Value {
        let left = self.driver.get("/window");
        self.driver.post("/window", json!({ "handle": tab }));
        left
    }

    /// Closes this tab, and switches to one of the others.
    pub fn close_tab(&self) {
        let others = self.driver.send("DELETE", "/window", None).unwrap();
        self.driver.post("/window", json!({ "handle": others[0] }));
    }

    #[track_caller]
    pub fn wait_for_tabs(&self, count: usize) {
        eventually(|| {
            let tabs = self.driver.get("/window/handles");
            (tabs.as_array().unwrap().len() == count)
                .then_some(())
                .ok_or(format!("the tabs are {tabs}"))
        });
    }

    /// Waits for the page to ask a question that holds this text, and answers it.
    #[track_caller]
    pub fn answer_prompt(&self, text: &str, agrees: bool) {
        let question = eventually(|| self.driver.send("GET", "/alert/text", None));
        assert!(question.as_str().unwrap().contains(text), "{question}");
        let answer = if agrees { "accept" } else { "dismiss" };
        self.driver.post(&format!("/alert/{answer}"), json!({}));
    }

    /// A DevTools command, which only Chromium takes.
    #[track_caller]
    pub fn cdp(&self, command: &str, parameters: Value) -> Value {
        self.driver.post(
            "/goog/cdp/execute",
            json!({ "cmd": command, "params": parameters }),
        )
    }

    /// Writes a file to upload or drop, which lasts as long as the browser.
    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.scratch.path().join("files").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// Waits for a download whose name has this ending, and moves it to an empty folder.
    #[track_caller]
    pub fn take_download(&self, ending: &str) -> PathBuf {
        let download = eventually(|| {
            let entries = fs::read_dir(self.scratch.path().join("downloads")).unwrap();
            let paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
            let named = |ending| {
                paths
                    .iter()
                    .find(|path| path.to_string_lossy().ends_with(ending))
            };
            // Firefox reserves the final name with an empty file.
            (named(ending).filter(|path| path.metadata().is_ok_and(|file| file.len() > 0)))
                .filter(|_| named(".part").is_none())
                .cloned()
                .ok_or(format!("no download ends in {ending}: {paths:?}"))
        });
        let folder = TempDir::new_in(&self.scratch).unwrap().keep();
        let moved = folder.join(download.file_name().unwrap());
        fs::rename(download, &moved).unwrap();
        moved
    }

    /// The URLs that Chromium's pages asked for since the last call, but for `blob:` and `data:`.
    pub fn take_requests(&self) -> Vec<String> {
        let events = self.chromium_log("performance").into_iter();
        events
            .map(|event| serde_json::from_str::<Value>(&event).unwrap()["message"].take())
            .filter(|event| event["method"] == "Network.requestWillBeSent")
            .map(|event| {
                event["params"]["request"]["url"]
                    .as_str()
                    .unwrap()
                    .to_owned()
            })
            .filter(|url| !url.starts_with("blob:") && !url.starts_with("data:"))
            .collect()
    }

    /// Console errors, uncaught exceptions and policy violations since the last call. Taking
    /// those that a test expects keeps them from failing it.
    pub fn take_errors(&self) -> Vec<String> {
        if self.kind == Kind::Chromium {
            return self.chromium_log("browser");
        }
        let output = self.driver.output();
        let checked = self.lines_checked.replace(output.lines().count());
        let ours = [
            "console.error: \"",
            "console.error: (",
            "JavaScript error: http",
            "JavaScript error: file",
            "JavaScript error: blob",
        ];
        (output.lines().skip(checked))
            .filter(|line| ours.iter().any(|start| line.starts_with(start)))
            .map(str::to_owned)
            .collect()
    }

    fn chromium_log(&self, name: &str) -> Vec<String> {
        let log = self.driver.post("/se/log", json!({ "type": name }));
        let entries = log.as_array().unwrap().iter();
        entries
            .map(|entry| entry["message"].as_str().unwrap().to_owned())
            .collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.take_errors(), [""; 0], "the page reported errors");
        } else if self.driver.send("GET", "/url", None).is_ok() {
            eprintln!("errors in the page: {:#?}", self.take_errors());
            let parts = "dialog, .pane, .toasts, .empty, h1, [role=status], .results";
            for part in parts.split(", ").flat_map(|part| {
                self.try_eval(&format!("document.querySelector('{part}').innerText"), &[])
            }) {
                eprintln!("in the page: {part}");
            }
        }
    }
}
