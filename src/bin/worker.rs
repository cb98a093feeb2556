//! The page's Web Worker, as a binary for the browser.

#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: refsift::worker::Striding = refsift::worker::Striding;

fn main() {
    #[cfg(target_arch = "wasm32")]
    refsift::worker::run();
}
