//! An allocator that grows WebAssembly's memory in long strides, and counts what is in use.
//!
//! The standard one asks for 64 KiB at a time, which in Chromium takes over twice as long as the
//! same growth in strides.

use std::alloc::{GlobalAlloc, Layout, System};
use std::arch::wasm32::memory_size;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

const PAGE_BYTES: usize = 64 << 10;
const SHORTEST_STRIDE: usize = 2 << 20;
const LONGEST_STRIDE: usize = 32 << 20;

pub struct Striding;

/// Of WebAssembly's 4 GiB. The rest is for the gaps between blocks, and for work within one step.
const BUDGET_BYTES: u64 = 3328 << 20;

static USED_BYTES: AtomicUsize = AtomicUsize::new(0);

pub fn free_bytes() -> u64 {
    BUDGET_BYTES.saturating_sub(USED_BYTES.load(Relaxed) as u64)
}

static KNOWN_PAGES: AtomicUsize = AtomicUsize::new(0);

/// If the memory has grown, grows it further by allocating a stride, which stays with the
/// allocator once it is freed.
#[inline]
fn keep_ahead(allocated: *mut u8) -> *mut u8 {
    let pages = memory_size(0);
    if pages != KNOWN_PAGES.load(Relaxed) {
        let bytes = (pages / 8 * PAGE_BYTES).clamp(SHORTEST_STRIDE, LONGEST_STRIDE);
        if let Ok(layout) = Layout::from_size_align(bytes, 1) {
            // SAFETY: the layout is not empty, and the block is freed with the layout that it got.
            unsafe {
                let stride = std::hint::black_box(System.alloc(layout));
                if !stride.is_null() {
                    System.dealloc(stride, layout);
                }
            }
        }
        KNOWN_PAGES.store(memory_size(0), Relaxed);
    }
    allocated
}

// SAFETY: every call is passed on to the standard allocator as it is.
unsafe impl GlobalAlloc for Striding {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let block = unsafe { System.alloc(layout) };
        if !block.is_null() {
            USED_BYTES.fetch_add(layout.size(), Relaxed);
        }
        keep_ahead(block)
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
        keep_ahead(block)
    }
}
