//! A message between the page and its worker: a value's bytes, then any files that go with it.

use js_sys::{Array, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

pub fn pack(value: &impl Serialize, files: &[Blob]) -> JsValue {
    let bytes = postcard::to_stdvec(value).expect("messages are plain data");
    let message = Array::of1(&Uint8Array::from(&bytes[..]));
    for file in files {
        message.push(file);
    }
    message.into()
}

pub fn has_files(message: &JsValue) -> bool {
    message.unchecked_ref::<Array>().length() > 1
}

/// Puts each file's bytes in its place, as an `ArrayBuffer`. One that cannot be read stays as it is.
pub async fn read_files(message: &JsValue) {
    let message: &Array = message.unchecked_ref();
    let read = |file: JsValue| Some(JsFuture::from(file.dyn_ref::<Blob>()?.array_buffer()));
    let reads: Vec<_> = message.iter().map(read).collect();
    for (index, read) in (0..).zip(reads) {
        if let Some(read) = read
            && let Ok(bytes) = read.await
        {
            message.set(index, bytes);
        }
    }
}

pub fn unpack<T: DeserializeOwned>(message: JsValue) -> Option<(T, Vec<JsValue>)> {
    let message: Array = message.dyn_into().ok()?;
    let bytes = message.get(0).dyn_into::<Uint8Array>().ok()?.to_vec();
    let files = message.iter().skip(1).collect();
    Some((postcard::from_bytes(&bytes).ok()?, files))
}
