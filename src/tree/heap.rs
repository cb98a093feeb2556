//! Grows WebAssembly's memory in long strides.
//!
//! The allocator asks for 64 KiB at a time, and each request is slow enough in a browser to make
//! up most of the time that loading a tree takes.

/// Call it between the many allocations of a long job.
#[inline]
pub(super) fn grow_ahead() {
    #[cfg(target_arch = "wasm32")]
    {
        use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

        const PAGE_BYTES: usize = 64 << 10;
        const LONGEST_STRIDE: usize = 32 << 20;
        static KNOWN_PAGES: AtomicUsize = AtomicUsize::new(0);

        let pages = core::arch::wasm32::memory_size(0);
        if pages != KNOWN_PAGES.load(Relaxed) {
            // Once freed, the stride stays with the allocator.
            let mut stride = Vec::<u8>::new();
            (stride.try_reserve_exact(LONGEST_STRIDE.min(pages / 4 * PAGE_BYTES))).ok();
            drop(std::hint::black_box(stride));
            KNOWN_PAGES.store(core::arch::wasm32::memory_size(0), Relaxed);
        }
    }
}
