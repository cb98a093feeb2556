//! The worker, updates and the single file.

use super::boot;
use wasm_bindgen::JsValue;
use web_sys::{Blob, Url, Worker};

/// Starts a worker, the first or a replacement. It may be sent messages at once: they wait for
/// `worker::run`, which must listen before it returns. A failure after this call is an `error`
/// event on the worker.
pub async fn spawn_worker() -> Result<Worker, String> {
    thread_local! {
        // Unlike a worker from a URL, one from a blob is bound by the page's security policy.
        static SCRIPT: Result<String, JsValue> = {
            let script = boot::data_block("refsift-worker").unwrap_or_default();
            boot::blob(&[script.into()], "text/javascript")
                .and_then(|script| Url::create_object_url_with_blob(&script))
        };
    }
    let failed = boot::explain("The engine could not start");
    let script = SCRIPT.with(Clone::clone).map_err(&failed)?;
    let worker = Worker::new(&script).map_err(&failed)?;
    let module = boot::worker_module().await;
    if let Err(error) = module.and_then(|module| worker.post_message(&module)) {
        worker.terminate();
        return Err(failed(error));
    }
    Ok(worker)
}

/// A name for databases, keys and channels that no other site of this origin uses, such as
/// `refsift:/audit/`.
pub fn storage_name() -> String {
    boot::STORAGE_NAME.with(|name| name.into())
}

/// Calls back once another deployment is ready, even if it was before this call. The page keeps
/// working with its own files until it is reloaded.
pub fn on_update(callback: impl FnOnce() + 'static) {
    wasm_bindgen_futures::spawn_local(async {
        boot::updated().await;
        callback();
    });
}

/// Reloads into the newest deployment, at the same fragment.
pub fn apply_update() {
    // Only a page of another origin can be refused a reload.
    let _ = gloo::utils::window().location().reload();
}

/// Where the site offers the single file. `None` in the single file itself.
pub fn single_file_url() -> Option<String> {
    boot::index().ok()?.site?.single_file.url
}

/// The single file, without any report. Download this rather than [`single_file_url`]: Chromium
/// sends a link's download past the service worker, so that it fails offline.
pub async fn single_file() -> Result<Blob, String> {
    let file = match boot::index()?.site {
        Some(site) => boot::load(&site.single_file).await,
        None => boot::blob(&[boot::own_source()], "text/html"),
    };
    file.map_err(boot::explain("refsift.html could not be loaded"))
}
