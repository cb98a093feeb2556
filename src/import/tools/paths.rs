//! Reads a listing of paths alone, as `grep -l` and `grep -c` print. It has no rows, and says so.

use crate::import::grep::{read_notice, unquote};
use crate::import::lines::{Held, Line, Parser};
use crate::import::remarks::Remark;
use crate::import::scan::{is_clear_path, is_digits, is_possible_path};
use crate::import::sink::Sink;

pub struct Paths;

/// With `-Z`, all paths are on one line.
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
    pub fn fill(head: &Held) -> bool {
        let entries = || head.iter().flat_map(|line| paths(line.text)).map(unquote);
        let total = entries().count();
        // The lines of a build log, such as `CC lib/a.o`, have a blank before their first folder.
        let is_telling = |path: &str| {
            is_clear_path(path) && !path.split(['/', '\\']).next().unwrap_or(path).contains(' ')
        };
        entries().filter(|path| is_telling(path)).count() * 3 >= total.max(1)
            && entries().filter(|path| is_possible_path(path)).count() * 2 > total
    }
}

impl Parser for Paths {
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        if !paths(line.text).any(|path| is_possible_path(&unquote(path))) {
            return read_notice(line.text, sink);
        }
        paths(line.text).for_each(|path| sink.remark(Remark::PathOnly, path));
        sink.findings.is_certain = true;
        true
    }
}
