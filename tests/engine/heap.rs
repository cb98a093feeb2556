//! Counts the memory of each test's own thread, as the worker's allocator counts the engine's.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static USED: Cell<i64> = const { Cell::new(0) };
    static BUDGET: Cell<i64> = const { Cell::new(i64::MAX / 2) };
}

pub fn used() -> i64 {
    USED.get()
}

pub fn leave_free(bytes: i64) {
    BUDGET.set(used() + bytes);
}

pub fn free_bytes() -> u64 {
    (BUDGET.get() - used()).max(0) as u64
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is passed on to the standard allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        USED.set(used() + layout.size() as i64);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        USED.set(used() - layout.size() as i64);
        unsafe { System.dealloc(block, layout) }
    }
}
