//! Reaches what the packager and `static/boot.js` left in the page.

use js_sys::{Array, JsString};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, BlobPropertyBag};

#[wasm_bindgen(js_namespace = refsiftBoot)]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_name = storageName)]
    pub static STORAGE_NAME: JsString;

    #[wasm_bindgen(catch, js_name = load)]
    async fn load_json(asset: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_name = spawnWorker)]
    pub async fn spawn_worker() -> Result<JsValue, JsValue>;

    /// Whether the worker is silent because it is downloading the rest of the engine.
    #[wasm_bindgen(js_name = isFetchingEngine)]
    pub fn is_fetching_engine() -> bool;

    #[wasm_bindgen(js_name = engineOutOfReach)]
    pub async fn engine_out_of_reach();

    /// A blob of a file that keeps its address when it changes.
    #[wasm_bindgen(catch, js_name = loadLatest)]
    pub async fn load_latest(url: &str) -> Result<JsValue, JsValue>;

    /// Its text, or null if the site has none.
    #[wasm_bindgen(catch, js_name = siteList)]
    pub async fn site_list() -> Result<JsValue, JsValue>;

    pub async fn updated();

    #[wasm_bindgen(js_name = ownSource)]
    pub fn own_source() -> JsValue;
}

/// Where a file is: on the site, or in an element of the single file.
#[derive(Deserialize, Serialize)]
pub struct Asset {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    integrity: Option<String>,
    element: Option<String>,
}

/// `static/types.d.ts` has the whole of it.
#[derive(Deserialize)]
pub struct Index {
    pub seeds: Vec<SeedEntry>,
    pub site: Option<Site>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SeedEntry {
    pub name: String,
    pub size: u64,
    pub asset: Option<Asset>,
    pub in_single_file: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Site {
    pub single_file: Asset,
}

pub fn index() -> Result<Index, String> {
    serde_json::from_str(&data_block("refsift-index").unwrap_or_default())
        .map_err(|error| format!("This copy of refsift is damaged: {error}."))
}

pub async fn load(asset: &Asset) -> Result<Blob, JsValue> {
    let json = serde_json::to_string(asset).map_err(JsError::from)?;
    load_json(&json).await.map(Blob::from)
}

pub fn data_block(id: &str) -> Option<String> {
    gloo::utils::document()
        .get_element_by_id(id)?
        .text_content()
}

pub fn blob(parts: &[JsValue], media_type: &str) -> Result<Blob, JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    Blob::new_with_blob_sequence_and_options(&parts.iter().collect::<Array>(), &options)
}

/// Makes a sentence of what failed and the browser's reason.
pub fn explain(what: &str) -> impl Fn(JsValue) -> String {
    move |error| match error.dyn_ref::<js_sys::Error>() {
        Some(error) => format!(
            "{what}: {}.",
            String::from(error.message()).trim_end_matches('.')
        ),
        None => format!("{what}."),
    }
}
