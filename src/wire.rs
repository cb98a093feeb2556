//! A message between the page and its worker: a value's bytes, then any files that go with it.

use js_sys::{Array, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

pub fn pack(value: &impl Serialize, files: &[Blob]) -> JsValue {
    let bytes = postcard::to_stdvec(value).expect("messages are plain data");
    let message = Array::of1(&Uint8Array::from(&bytes[..]));
    for file in files {
        message.push(file);
    }
    message.into()
}

pub fn unpack<T: DeserializeOwned>(message: JsValue) -> Option<(T, Vec<Blob>)> {
    let message: Array = message.dyn_into().ok()?;
    let bytes = message.get(0).dyn_into::<Uint8Array>().ok()?.to_vec();
    let files = message.iter().skip(1).map(JsCast::unchecked_into).collect();
    Some((postcard::from_bytes(&bytes).ok()?, files))
}
