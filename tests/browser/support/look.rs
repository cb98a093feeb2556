//! How the page looks: its size and colours, screenshots, and axe-core's verdict.

use super::Browser;
use base64::prelude::*;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::{env, fs};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    Light,
    Dark,
}

impl Browser {
    /// Sets the size of the page in CSS pixels, and the system's colour scheme. Chromium only.
    pub fn emulate(&self, width: u32, height: u32, scheme: Scheme) {
        self.cdp(
            "Emulation.setDeviceMetricsOverride",
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false }),
        );
        let value = if scheme == Scheme::Dark {
            "dark"
        } else {
            "light"
        };
        let features = json!([{ "name": "prefers-color-scheme", "value": value }]);
        self.cdp(
            "Emulation.setEmulatedMedia",
            json!({ "features": features }),
        );
        self.eval("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
    }

    pub fn screenshot(&self, png: impl AsRef<Path>) {
        let image = self.driver.get("/screenshot");
        fs::write(
            png,
            BASE64_STANDARD.decode(image.as_str().unwrap()).unwrap(),
        )
        .unwrap();
    }

    /// Each rule of axe-core that the page breaks, with where and why.
    pub fn accessibility_violations(&self) -> Vec<String> {
        if self.eval("'axe' in window") == false {
            self.load_axe();
        }
        let violations = self.eval(
            "(await window.axe.run({ resultTypes: ['violations'] })).violations.flatMap(({ id, nodes }) =>
                nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`))",
        );
        serde_json::from_value(violations).unwrap()
    }

    fn load_axe(&self) {
        let cache = env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty());
        let cache = cache.map_or_else(|| env::home_dir().unwrap().join(".cache"), PathBuf::from);
        let axe = fs::read_to_string(cache.join("refsift/npm/node_modules/axe-core/axe.min.js"));
        let axe = axe.expect("axe-core is missing; `./dev lint` installs it");
        self.driver
            .post("/execute/sync", json!({ "script": axe, "args": [] }));
    }
}
