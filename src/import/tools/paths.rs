//! Reads a listing of paths alone, as `grep -l` and `grep -c` print. It has no rows, and says so.

use crate::import::grep::{read_tool_message, unquote};
use crate::import::held::HeldLines;
use crate::import::line::Line;
use crate::import::notices::Notice;
use crate::import::parser::LineParser;
use crate::import::scan::{is_clear_path, is_digits, is_possible_path};
use crate::import::sink::Sink;

pub struct Paths;

/// The paths on a line, less the counts of `-c`. With `-Z`, all paths are on one line.
fn paths(text: &str) -> impl Iterator<Item = &str> + Clone {
    let entries = text.trim_ascii_end().split_terminator('\0');
    entries.map(|entry| {
        entry
            .rsplit_once(':')
            .filter(|(_, count)| is_digits(count))
            .map_or(entry, |(path, _)| path)
    })
}

impl Paths {
    /// Whether most lines of `head` are paths and nothing else.
    pub fn make_up(head: &HeldLines) -> bool {
        let entries = || head.iter().flat_map(|line| paths(line.text)).map(unquote);
        let total = entries().count();
        // A path has one colon at most, after a drive or a revision. `root:x:0:0::/root:/bin/sh` is a record.
        let entries = || entries().filter(|path| path.matches(':').count() <= 1);
        // The lines of a build log, such as `CC lib/a.o`, have a blank before their first folder.
        let is_telling = |path: &str| {
            is_clear_path(path) && !path.split(['/', '\\']).next().unwrap_or(path).contains(' ')
        };
        entries().filter(|path| is_telling(path)).count() * 3 >= total.max(1)
            && entries().filter(|path| is_possible_path(path)).count() * 2 > total
    }
}

impl LineParser for Paths {
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        if !paths(line.text).any(|path| is_possible_path(&unquote(path))) {
            return read_tool_message(line.text, sink);
        }
        paths(line.text).for_each(|path| sink.notice(Notice::PathOnly, path));
        sink.observations.is_format_certain = true;
        true
    }
}
