//! Counts the memory that is in use, so that work can be refused before WebAssembly's runs out.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

pub struct Counting;

/// Of WebAssembly's 4 GiB. The rest is for the gaps between blocks, and for work within one step.
const BUDGET_BYTES: u64 = 3328 << 20;

static USED_BYTES: AtomicUsize = AtomicUsize::new(0);

pub fn free_bytes() -> u64 {
    BUDGET_BYTES.saturating_sub(USED_BYTES.load(Relaxed) as u64)
}

// SAFETY: every call is passed on to the standard allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let block = unsafe { System.alloc(layout) };
        if !block.is_null() {
            USED_BYTES.fetch_add(layout.size(), Relaxed);
        }
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        USED_BYTES.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let block = unsafe { System.realloc(block, layout, size) };
        if !block.is_null() {
            USED_BYTES.fetch_add(size.wrapping_sub(layout.size()), Relaxed);
        }
        block
    }
}
