//! Runs chromedriver or geckodriver, and speaks WebDriver to it.

use super::eventually;
use serde_json::{Value, json};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Chromium,
    Firefox,
}

pub struct Driver {
    process: Child,
    agent: ureq::Agent,
    /// The driver's address, and then the session's.
    url: String,
    output: PathBuf,
    /// Only Firefox's driver tells it.
    browser_process: Option<u64>,
}

/// The longest that one script may run. Benchmarks await whole loads in one.
const SCRIPT_TIMEOUT: Duration = Duration::from_secs(300);

impl Driver {
    /// Starts the driver and its browser. What they print goes to the file `output`.
    pub fn start(kind: Kind, mut capabilities: Value, output: PathBuf) -> Self {
        let (program, arguments, announcement) = match kind {
            Kind::Chromium => ("chromedriver", &["--port=0"][..], "successfully on port "),
            Kind::Firefox => (
                "geckodriver",
                &["--port=0", "--websocket-port=0"][..],
                "Listening on 127.0.0.1:",
            ),
        };
        let log = File::create(&output).unwrap();
        let process = Command::new(program)
            .args(arguments)
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap_or_else(|error| panic!("cannot run {program} ({error}); run `./dev test`"));
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None)
            .timeout_global(Some(SCRIPT_TIMEOUT * 2));
        let mut driver = Self {
            process,
            agent: config.build().into(),
            url: String::new(),
            output,
            browser_process: None,
        };
        let port = eventually(|| {
            let output = driver.output();
            let line = output
                .split_once(announcement)
                .and_then(|(_, rest)| rest.split_once('\n'));
            let port = line.and_then(|(port, _)| port.trim_end_matches('.').parse::<u16>().ok());
            port.ok_or(format!("{program} did not start: {output}"))
        });
        driver.url = format!("http://127.0.0.1:{port}/session");
        capabilities["timeouts"] = json!({ "script": SCRIPT_TIMEOUT.as_millis() as u64 });
        let session = driver.post(
            "",
            json!({ "capabilities": { "alwaysMatch": capabilities } }),
        );
        driver.url += &format!("/{}", session["sessionId"].as_str().unwrap());
        driver.browser_process = session["capabilities"]["moz:processID"].as_u64();
        driver
    }

    /// Ends the page with no chance to save: Chromium's tab, or all of Firefox.
    pub fn crash(&self) {
        if let Some(process) = self.browser_process {
            let killing = Command::new("kill")
                .args(["-KILL", &process.to_string()])
                .status();
            return assert!(killing.unwrap().success());
        }
        let crash = json!({ "cmd": "Page.crash", "params": {} });
        let outcome = self.send("POST", "/goog/cdp/execute", Some(crash));
        assert!(outcome.unwrap_err().contains("crashed"));
    }

    pub fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.output).unwrap()).into_owned()
    }

    /// Sends a command to the session, and returns its value or its error.
    pub fn send(&self, method: &str, path: &str, body: Option<Value>) -> Result<Value, String> {
        let failed = |reason: &dyn std::fmt::Display| format!("{method} {path}: {reason}");
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url))
            .header("Content-Type", "application/json")
            .body(body.map(|body| body.to_string()).unwrap_or_default())
            .unwrap();
        let response = self.agent.run(request).map_err(|error| failed(&error))?;
        let succeeded = response.status().is_success();
        let reader = std::io::BufReader::new(response.into_body().into_reader());
        let mut reply: Value = serde_json::from_reader(reader).map_err(|error| failed(&error))?;
        let value = reply["value"].take();
        if succeeded {
            Ok(value)
        } else {
            Err(failed(&value["message"]))
        }
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.send("GET", path, None).unwrap()
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: Value) -> Value {
        self.send("POST", path, Some(body)).unwrap()
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        if !self.url.is_empty() {
            let _ = self.send("DELETE", "", None);
        }
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// How to start a headless browser that keeps to itself.
pub fn capabilities(kind: Kind, profile: &Path, downloads: &Path) -> Value {
    match kind {
        Kind::Chromium => {
            let profile = format!("--user-data-dir={}", profile.display());
            let mut arguments = vec![
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                &profile,
            ];
            // Chromium refuses to run as root inside its sandbox.
            if Command::new("id")
                .arg("-u")
                .output()
                .is_ok_and(|id| id.stdout == b"0\n")
            {
                arguments.push("--no-sandbox");
            }
            json!({
                "goog:loggingPrefs": { "browser": "SEVERE" },
                "goog:chromeOptions": {
                    "args": arguments,
                    "prefs": {
                        "download.default_directory": downloads,
                        "profile.default_content_setting_values.automatic_downloads": 1,
                    },
                },
            })
        }
        Kind::Firefox => json!({
            "moz:firefoxOptions": {
                "args": ["-headless", "-profile", profile],
                "prefs": {
                    "browser.download.folderList": 2,
                    "browser.download.dir": downloads,
                    "browser.download.alwaysOpenPanel": false,
                    "devtools.console.stdout.content": true,
                    "devtools.console.stdout.chrome": false,
                },
            },
        }),
    }
}
