//! The page, as a binary for the browser.

fn main() {
    #[cfg(target_arch = "wasm32")]
    refsift::ui::run();
}
