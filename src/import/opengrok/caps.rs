//! Notices the signs that a server cut its REST reply short, which the reply itself does not say.
//!
//! OpenGrok did so until April 2026. The limits here are its defaults.

use crate::import::notices::Notice;
use crate::import::sink::Sink;

/// With more matching files than this, the server stops reading each at `HITS_PER_FILE`.
const FILES_READ_WHOLE: u64 = 100;
pub const HITS_PER_FILE: usize = 10;
/// Five pages of 25, at which the server's count of files stopped.
const FILES_COUNTED: u64 = 125;

/// How much the server's scan of one file found.
pub struct Scanned<'a> {
    pub path: &'a str,
    pub lines: usize,
    pub hits: usize,
}

pub fn notice_caps(file_count: u64, files: &[Scanned], sink: &mut Sink) {
    // One file with more lines shows that this server has no such limit.
    if file_count > FILES_READ_WHOLE && files.iter().all(|file| file.lines <= HITS_PER_FILE) {
        // The server counts hits, so a file with two on one line stops at nine lines.
        let is_at_limit = |file: &&Scanned| [file.hits, file.lines].contains(&HITS_PER_FILE);
        for file in files.iter().filter(is_at_limit) {
            sink.notice(Notice::HitsPerFileCapped, file.path);
        }
    }
    if file_count == FILES_COUNTED {
        sink.notice(Notice::FilesCapped, "");
    }
}
