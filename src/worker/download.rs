//! A file that is being written for the page.

use js_sys::{Array, Uint8Array};
use web_sys::Blob;

/// Parts go into a blob once there are this many bytes of them, since the browser can keep a blob
/// on disk, and an array only in the tab's memory.
const BLOB_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct Download {
    blobs: Array,
    parts: Array,
    part_bytes: usize,
    has_failed: bool,
}

impl Download {
    pub fn append(&mut self, bytes: &[u8]) {
        self.parts.push(&Uint8Array::from(bytes));
        self.part_bytes += bytes.len();
        if self.part_bytes >= BLOB_BYTES {
            self.seal();
        }
    }

    fn seal(&mut self) {
        self.part_bytes = 0;
        let parts = std::mem::take(&mut self.parts);
        match Blob::new_with_u8_array_sequence(&parts) {
            Ok(blob) => _ = self.blobs.push(&blob),
            Err(_) => self.has_failed = true,
        }
    }

    /// The page gets it whole, and never copies it. `None` if the browser refused a part.
    pub fn finish(mut self) -> Option<Blob> {
        self.seal();
        let whole = Blob::new_with_blob_sequence(&self.blobs).ok();
        whole.filter(|_| !self.has_failed)
    }
}
