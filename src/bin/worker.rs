//! The page's Web Worker, which Trunk builds for the browser.

fn main() {
    #[cfg(target_arch = "wasm32")]
    refsift::worker::run();
}
