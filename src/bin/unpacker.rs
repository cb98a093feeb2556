//! Undoes the LZMA of the other two binaries, which packs them a third tighter than the gzip that browsers undo.

#[allow(dead_code, reason = "the packager uses the rest")]
#[path = "../packager/linear_tables.rs"]
mod linear_tables;

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Option<Vec<u8>> {
    use std::io::Read;

    const MEMORY_KIB: u32 = 64 << 10;
    let mut reader = lzma_rust2::LzmaReader::new_mem_limit(packed, MEMORY_KIB, None).ok()?;
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).ok()?;
    linear_tables::unfold(bytes)
}

fn main() {}
