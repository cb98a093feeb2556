//! A report is the single file with one more element, which holds a view and its listings.
//!
//! The element's text is lines of base64: the fragment, then each listing's name and its bytes.
//! Invariant: nothing that a user wrote is ever read as HTML.

use super::boot;
use super::shipping::single_file;
use crate::page::{FileHandle, Report};
use crate::protocol::ListingKey;
use base64::prelude::*;
use js_sys::Uint8Array;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

const ELEMENT: &str = "refsift-report";
/// The element is read as one string, and browsers cap those at about 512 MB.
const LIMIT_MB: f64 = 256.0;
/// Encoded between two turns of the event loop. A multiple of three needs no padding.
const SLICE: usize = 3 << 19;

/// The app with this report in it, and with no earlier one.
pub async fn save_as_html(fragment: &str, listings: &[(ListingKey, Blob)]) -> Result<Blob, String> {
    let megabytes = listings
        .iter()
        .map(|(_, file)| file.size() / 1e6)
        .sum::<f64>();
    if megabytes > LIMIT_MB {
        return Err(format!(
            "A report holds up to {} MB, and these listings take {} MB. Show fewer, or save \
             them as review files.",
            LIMIT_MB as u32,
            megabytes.ceil() as u32
        ));
    }
    let app = single_file().await?;
    (insert(fragment, listings, &app).await)
        .map_err(boot::explain("The report could not be written"))
}

async fn insert(
    fragment: &str,
    listings: &[(ListingKey, Blob)],
    app: &Blob,
) -> Result<Blob, JsValue> {
    let html = JsFuture::from(app.text())
        .await?
        .as_string()
        .unwrap_or_default();
    let (head, rest) = html.split_at(html.rfind("</head>").ok_or(JsValue::NULL)?);
    let fragment = BASE64_STANDARD.encode(fragment);
    let opening = format!(r#"<script type="text/plain" id="{ELEMENT}">{fragment}"#);
    let mut parts = vec![head.into(), opening.into()];
    for (key, file) in listings {
        parts.push(format!("\n{}\n", BASE64_STANDARD.encode(key.to_string())).into());
        for start in (0..file.size() as usize).step_by(SLICE) {
            let slice = file.slice_with_f64_and_f64(start as f64, (start + SLICE) as f64)?;
            let bytes = Uint8Array::new(&JsFuture::from(slice.array_buffer()).await?).to_vec();
            parts.push(boot::blob(&[BASE64_STANDARD.encode(bytes).into()], "")?.into());
        }
    }
    parts.extend(["\n.</script>".into(), rest.into()]);
    boot::blob(&parts, "text/html")
}

/// The report that this file was saved with, if it is one.
pub fn embedded_report() -> Result<Option<Report>, String> {
    let damaged = "The report in this file is damaged or cut short. Ask for a new copy.";
    let report = boot::data_block(ELEMENT).map(|text| parse(&text).ok_or(damaged));
    Ok(report.transpose()?)
}

fn parse(text: &str) -> Option<Report> {
    let decode = |line| BASE64_STANDARD.decode(line).ok();
    let decode_text = |line| String::from_utf8(decode(line)?).ok();
    // The closing dot shows that the file is whole.
    let mut lines = text.strip_suffix("\n.")?.split('\n');
    let fragment = decode_text(lines.next()?)?;
    let mut listings = Vec::new();
    while let Some(name) = lines.next() {
        let bytes = Uint8Array::from(&decode(lines.next()?)?[..]);
        let file = FileHandle::new(boot::blob(&[bytes.into()], "").ok()?);
        listings.push((ListingKey::from_address(&decode_text(name)?), file));
    }
    Some(Report { fragment, listings })
}
