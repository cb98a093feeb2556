//! The page's Web Worker, as a binary for the browser.

#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: refsift::worker::Counting = refsift::worker::Counting;

fn main() {
    #[cfg(target_arch = "wasm32")]
    refsift::worker::run();
}

#[cfg(all(target_arch = "wasm32", not(target_feature = "simd128")))]
compile_error!(
    "the engine is several times slower without SIMD: keep the flags of .cargo/config.toml in RUSTFLAGS"
);
