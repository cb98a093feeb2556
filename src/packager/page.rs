//! Writes the HTML of both builds. They share their style and script, and differ in where the
//! assets are.
//!
//! Invariant: the policy names the one script that may run, and no other origin.

use crate::{asset::integrity, inputs};
use anyhow::{Context, Result, ensure};
use base64::prelude::*;
use serde_json::Value;
use std::path::Path;

/// What the site may ask of its own origin. The single file may ask for nothing.
pub const SITE_SOURCES: &str =
    "connect-src 'self'; manifest-src 'self'; img-src 'self' data:; worker-src 'self' blob:";
pub const SINGLE_FILE_SOURCES: &str = "img-src data:; worker-src blob:";

pub struct Template {
    template: String,
    notice: String,
    icon: String,
    style: String,
    script: String,
    worker_script: String,
}

impl Template {
    pub fn read(statics: &Path, stage: &Path) -> Result<Self> {
        let own = |name| inputs::text(&statics.join(name));
        let built = |name| inputs::take(&stage.join(name), inputs::text);
        let start = own("assets.js")? + &own("engine.js")? + &own("boot.js")?;
        // wasm-bindgen gives every binary's script the same name.
        let unpacker = in_own_scope(&(built("unpacker.js")? + "return wasm_bindgen;"));
        let engine = opened_up(&built("worker.js")?)? + &own("worker-boot.js")?;
        Ok(Self {
            template: built("index.html")?,
            notice: own("NOTICE.txt")?,
            icon: BASE64_STANDARD.encode(own("icon.svg")?),
            style: compact(&inputs::styles(statics)?),
            script: compact(&(built("app.js")? + &in_own_scope(&start))),
            worker_script: compact(&format!("const unpacker_bindgen = {unpacker}{engine}")),
        })
    }

    /// `index` is what `static/types.d.ts` calls `Index`, and `extra` is more HTML for the head.
    pub fn render(&self, sources: &str, index: &Value, extra: &str) -> Result<String> {
        let (before, after) =
            (self.template.split_once("</head>")).context("index.html has no </head>")?;
        let policy = format!(
            "default-src 'none'; script-src '{}' 'wasm-unsafe-eval'; style-src '{}'; \
             style-src-attr 'unsafe-inline'; base-uri 'none'; form-action 'none'; {sources}",
            integrity(self.script.as_bytes()),
            integrity(self.style.as_bytes()),
        );
        let index = index.to_string().replace('<', "\\u003c");
        Ok([
            before.trim_end(),
            &format!(r#"<meta http-equiv="Content-Security-Policy" content="{policy}">"#),
            &data_block("refsift-notice", &self.notice)?,
            &format!(
                r#"<link rel="icon" href="data:image/svg+xml;base64,{}">"#,
                self.icon
            ),
            &raw_element("style", "", &self.style)?,
            &data_block("refsift-index", &index)?,
            &data_block("refsift-worker", &self.worker_script)?,
            extra,
            &raw_element("script", "", &self.script)?,
            "</head>",
            after.trim_start(),
        ]
        .join("\n"))
    }
}

fn in_own_scope(script: &str) -> String {
    format!("(() => {{\n\"use strict\";\n{script}\n}})();\n")
}

/// Drops indentation, and comments that have their lines to themselves: a sixth of the page's download.
/// No string of these scripts and stylesheets spans lines.
fn compact(code: &str) -> String {
    let mut is_in_comment = false;
    let is_code = |line: &&str| {
        let was_in_comment = is_in_comment || line.starts_with("/*");
        let after = line.split_once("*/").map(|(_, after)| after);
        is_in_comment = was_in_comment && after.is_none();
        match was_in_comment {
            true => after.is_some_and(|after| !after.is_empty()),
            false => !line.is_empty() && !line.starts_with("//"),
        }
    };
    let lines = code.lines().map(str::trim).filter(is_code);
    lines.flat_map(|line| [line, "\n"]).collect()
}

/// Lets `static/worker-boot.js` instantiate the engine itself, and later put the whole in a starter's place.
fn opened_up(script: &str) -> Result<String> {
    const END: &str = "return Object.assign(__wbg_init,";
    const EXPORTS: &str =
        "exports.imports = __wbg_get_imports; exports.use = (it) => { wasm = it; };";
    ensure!(script.contains(END), "wasm-bindgen's script has changed");
    Ok(script.replace(END, &format!("{EXPORTS}\n{END}")))
}

/// Text that the browser keeps, but neither shows nor runs.
pub fn data_block(id: &str, text: &str) -> Result<String> {
    raw_element("script", &format!(r#" type="text/plain" id="{id}""#), text)
}

/// HTML has no escapes inside these elements, so text that would end one early is refused.
fn raw_element(tag: &str, attributes: &str, text: &str) -> Result<String> {
    let lowercase = text.to_ascii_lowercase();
    for ending in [&format!("</{tag}"), "<!--"] {
        ensure!(
            !lowercase.contains(ending),
            "cannot put `{ending}` inside <{tag}{attributes}>"
        );
    }
    Ok(format!("<{tag}{attributes}>{text}</{tag}>"))
}
