//! The lines that grep itself prints among its rows, such as `grep: a.c: Permission denied`.

use crate::import::notices::Notice;
use crate::import::scan::MAX_PATH_BYTES;
use crate::import::sink::Sink;

/// Turns a message of grep's own into a notice, and says whether `text` was one.
pub fn read_tool_message(text: &str, sink: &mut Sink) -> bool {
    const TOOLS: [&str; 6] = ["grep", "egrep", "fgrep", "zgrep", "ggrep", "rg"];
    if text.len() > MAX_PATH_BYTES || !text.contains(' ') {
        return false;
    }
    let text = text.trim_ascii_end();
    let message = text
        .split_once(": ")
        .and_then(|(tool, message)| TOOLS.contains(&tool.rsplit('/').next()?).then_some(message));
    let said = message.unwrap_or(text);
    // In a row, a colon with no blank after it comes first.
    let is_row = text
        .split_once(':')
        .is_some_and(|(_, rest)| !rest.starts_with([' ', '\\']));
    if is_row && !text.starts_with("Binary file ") {
        return false;
    }
    let binary = (said.strip_prefix("Binary file "))
        .and_then(|rest| rest.strip_suffix(" matches"))
        .or_else(|| {
            let (path, rest) = said.split_once(": ").unwrap_or(("", said));
            let is_binary = (rest == "binary file matches" && message.is_some())
                || rest.starts_with("binary file matches (found ")
                || rest.starts_with("WARNING: stopped searching binary file");
            is_binary.then_some(path)
        });
    match binary {
        Some(path) => sink.notice(Notice::BinaryFile, path),
        None if message.is_some() || (text.ends_with(')') && text.contains(" (os error ")) => {
            sink.notice(Notice::ToolMessage, said);
        }
        None => return false,
    }
    sink.observations.is_format_certain |= binary.is_some();
    true
}
