//! Writes to the clipboard.

use gloo::utils::window;
use js_sys::{Array, Object, Promise, Reflect};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::ClipboardItem;

use super::browser;

const PLAIN_TEXT: &str = "text/plain";

/// Copies a text that may take a while to come, and returns it. An empty one leaves the clipboard alone.
///
/// Call it before awaiting anything: Safari gives the clipboard only during the key press or click itself,
/// but lets the text be promised.
pub async fn copy(
    text: impl Future<Output = Result<String, String>> + 'static,
) -> Result<String, String> {
    if !window().is_secure_context() {
        let problem = "The browser gives the clipboard only to pages served over HTTPS.";
        return Err(format!("{problem} Use Export instead."));
    }
    let (sender, receiver) = futures_channel::oneshot::channel();
    let promised = future_to_promise(async move {
        let text = text.await;
        let blob = (text.as_deref().ok().filter(|text| !text.is_empty()))
            .map(|text| gloo::file::Blob::new_with_options(text, Some(PLAIN_TEXT)));
        let _ = sender.send(text);
        blob.map(JsValue::from).ok_or(JsValue::NULL)
    });
    // Awaiting both keeps a rejection of either from being logged as unhandled.
    let (written, promised) = (
        write_promised(&promised).map(JsFuture::from),
        JsFuture::from(promised),
    );
    let _ = promised.await;
    let text = receiver.await.unwrap_or(Ok(String::new()))?;
    if text.is_empty() {
        return Ok(text);
    }
    // Firefox before 127 has no `ClipboardItem`.
    let plainly = |_| JsFuture::from(window().navigator().clipboard().write_text(&text));
    match written.unwrap_or_else(plainly).await {
        Ok(_) => Ok(text),
        Err(error) => Err(format!(
            "The browser refused the clipboard: {}",
            browser::reason(&error)
        )),
    }
}

fn write_promised(blob: &Promise) -> Result<Promise, JsValue> {
    let flavours = Object::new();
    Reflect::set(&flavours, &PLAIN_TEXT.into(), blob)?;
    let item = ClipboardItem::new_with_record_from_str_to_blob_promise(&flavours)?;
    Ok(window().navigator().clipboard().write(&Array::of1(&item)))
}
