//! Grows a listing's columns in a way that can fail, since WebAssembly has 4 GiB and no more.

use std::collections::TryReserveError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("There is not enough memory for this. Close other listings, or make it narrower.")]
pub struct OutOfMemory;

#[inline]
pub(crate) fn grow<T>(column: &mut Vec<T>, more: usize) -> Result<(), OutOfMemory> {
    if column.capacity() - column.len() >= more {
        return Ok(());
    }
    stride(column.len(), size_of::<T>(), more, |count| {
        column.try_reserve_exact(count)
    })
}

#[inline]
pub(super) fn grow_text(text: &mut String, more: usize) -> Result<(), OutOfMemory> {
    if text.capacity() - text.len() >= more {
        return Ok(());
    }
    stride(text.len(), 1, more, |count| text.try_reserve_exact(count))
}

/// A small column doubles. A large one grows by a quarter, since it is held twice while it moves.
#[inline]
fn stride(
    length: usize,
    item_bytes: usize,
    more: usize,
    mut reserve: impl FnMut(usize) -> Result<(), TryReserveError>,
) -> Result<(), OutOfMemory> {
    const LARGE_BYTES: usize = 32 << 20;
    let is_large = length * item_bytes >= LARGE_BYTES;
    let usual = if is_large { length / 4 } else { length };
    reserve(more.max(usual))
        .or_else(|_| reserve(more.max(length / 32)))
        .map_err(|_| OutOfMemory)
}
