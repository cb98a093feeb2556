//! The worker, updates and the single file.

use super::boot;
use web_sys::{Blob, Worker};

/// Starts a worker, the first or a replacement. It may be sent messages at once: they wait for
/// `worker::run`, which must listen before it returns. A failure after this call is an `error`
/// event on the worker.
pub async fn spawn_worker() -> Result<Worker, String> {
    let worker = boot::spawn_worker().await.map(Worker::from);
    worker.map_err(boot::explain("The engine could not start"))
}

/// Calls back each time that the worker has to wait for the rest of the engine, which it cannot fetch.
pub fn on_engine_out_of_reach(callback: impl Fn(String) + 'static) {
    const PROBLEM: &str = "This needs a part of refsift that could not be downloaded. It will go \
        on once the site is in reach. If the site has been updated, reload.";
    wasm_bindgen_futures::spawn_local(async move {
        loop {
            boot::engine_out_of_reach().await;
            callback(PROBLEM.to_owned());
        }
    });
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
