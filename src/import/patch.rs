//! Reads a unified diff, also as `git format-patch`, `git show` and `git log -p` print it.
//!
//! A row is a changed line: `new` with its number after the patch, or `gone` with its number before it.
//! The lines around it serve only to tell its function.

use super::error::ImportError;
use super::grep::unquote;
use super::held::HeldLines;
use super::line::Line;
use super::notices::Notice;
use super::parser::LineParser;
use super::sink::Sink;
use crate::model::{Alphabet, Change, Row};

/// What starts the lines between a file's `diff` and its hunks, and some around a mailed patch.
#[rustfmt::skip]
const HEADERS: &[&str] = &[
    "index ", "old mode ", "new mode ", "new file mode ", "deleted file mode ", "similarity index ",
    "dissimilarity index ", "rename ", "copy ", "=====", "\\ ", "Binary files ", "base-commit: ",
];

#[derive(Default)]
pub struct Patch {
    /// The file before the patch, and after it.
    sides: [Side; 2],
    /// How many characters start each line of the hunk: more than one in the diff of a merge.
    signs: usize,
    /// The indentation or the quote marks of a patch that was pasted.
    margin: String,
    /// The header of a file that has had no hunk yet.
    unshown: Option<String>,
    /// In a commit's header and message, a signature, or the data of a binary file.
    is_in_prose: bool,
}

#[derive(Default)]
struct Side {
    path: Option<String>,
    line: u32,
    /// How many lines of the hunk have yet to come.
    left: u32,
    function: Option<String>,
}

struct Hunk<'a> {
    /// The first line and the count of each side.
    ranges: [(u32, u32); 2],
    signs: usize,
    heading: &'a str,
}

fn hunk(text: &str) -> Option<Hunk<'_>> {
    let rest = text.trim_start_matches('@');
    let signs = (text.len() - rest.len())
        .checked_sub(1)
        .filter(|&it| it > 0)?;
    let (ranges, heading) = rest.split_once(" @@")?;
    let range = |text: &str| {
        let (first, count) = text.split_once(',').unwrap_or((text, "1"));
        first.parse().ok().zip(count.parse().ok())
    };
    let mut words = ranges.split_ascii_whitespace();
    let ranges = [
        range(words.next()?.strip_prefix('-')?)?,
        range(words.next_back()?.strip_prefix('+')?)?,
    ];
    Some(Hunk {
        ranges,
        signs,
        heading: heading.trim_start_matches('@').trim_ascii(),
    })
}

/// What a line of source does to the function that the next lines are in.
enum Boundary<'a> {
    Starts(&'a str),
    /// It starts something else at the top of the file.
    Leaves,
    /// It is the function's last line.
    Ends,
}

/// Goes by what stands in the first column, as git does, and by the keywords that start a method.
fn boundary(code: &str) -> Option<Boundary<'_>> {
    let head = code.split_once('(').map(|(head, _)| head.trim_ascii_end());
    let mut words = head.unwrap_or_default().split_ascii_whitespace().rev();
    if let (Some(name), Some("def" | "fn" | "func" | "function")) = (words.next(), words.next()) {
        let is_comment = code.trim_ascii_start().starts_with(['/', '*', '#']);
        return (!is_comment).then(|| Boundary::Starts(Alphabet::Words.name_from(name, 0)));
    }
    if code.starts_with('}') {
        return Some(Boundary::Ends);
    }
    let first = Alphabet::Words.name_from(code, 0);
    let is_label = code[first.len()..].starts_with(':') && !code[first.len()..].starts_with("::");
    if first.is_empty() || is_label {
        return None;
    }
    // Go's `func (r *Ring) Put(` has its name after the receiver.
    let head = code
        .strip_prefix("func (")
        .and_then(|it| it.split_once(')')?.1.split('(').next())
        .or(head);
    let name = head.filter(|head| {
        !head.contains('=') && !code.trim_ascii_end().ends_with(';') && first != "class"
    });
    let name = name.map(|head| {
        &head[head
            .trim_end_matches(|it| Alphabet::Words.holds(it) || ":~".contains(it))
            .len()..]
    });
    Some(
        name.filter(|name| name.contains(char::is_lowercase))
            .map_or(Boundary::Leaves, Boundary::Starts),
    )
}

impl Side {
    /// Passes one line, which is a row if it has a change.
    fn pass(&mut self, code: &str, change: Option<Change>, sink: &mut Sink) {
        let boundary = boundary(code);
        match boundary {
            Some(Boundary::Starts(name)) => self.function = Some(name.to_owned()),
            Some(Boundary::Leaves) => self.function = None,
            Some(Boundary::Ends) | None => {}
        }
        if let Some(change) = change {
            let (path, scope) = (self.path.as_deref(), self.function.as_deref());
            sink.row(Row {
                path,
                line: Some(self.line),
                scope,
                text: code,
                ..Row::default()
            });
            sink.listing
                .changes
                .get_or_insert_default()
                .kinds
                .push(change);
        }
        if matches!(boundary, Some(Boundary::Ends)) {
            self.function = None;
        }
        (self.line, self.left) = (self.line.saturating_add(1), self.left.saturating_sub(1));
    }
}

/// The path of `--- a/x.c`, which a tab and a time may follow.
fn path_of(header: &str) -> Option<String> {
    let path = header.split('\t').next().unwrap_or(header).trim_ascii_end();
    let path = unquote(path).trim_matches('"').to_owned();
    (path != "/dev/null").then_some(path)
}

impl Patch {
    pub fn is_in(head: &HeldLines) -> bool {
        let texts = || head.iter().map(|line| line.text);
        let starts_file = |(above, text): (&str, &str)| {
            (above.starts_with("+++ ") && hunk(text).is_some())
                || (above.starts_with("diff --git ")
                    && HEADERS.iter().any(|it| text.starts_with(it)))
        };
        texts().zip(texts().skip(1)).any(starts_file) || texts().next().and_then(hunk).is_some()
    }

    /// Both sides go by the later path, less git's `a/` and `b/`, or the two folders that `diff -r` compared.
    fn name_file(&mut self, later: Option<String>) {
        let earlier = self.sides[0].path.take();
        let split = |path: &Option<String>| {
            path.as_ref()?
                .split_once('/')
                .map(|(top, rest)| (top.to_owned(), rest.to_owned()))
        };
        let path = match (split(&earlier), split(&later)) {
            (Some((one, _)), Some((other, rest))) if one == "a" && other == "b" => Some(rest),
            (Some((one, same)), Some((other, rest)))
                if one != other && same == rest && !other.is_empty() =>
            {
                Some(rest)
            }
            (None, Some((top, rest))) if top == "b" => Some(rest),
            (Some((top, rest)), None) if top == "a" && later.is_none() => Some(rest),
            _ => later.or(earlier),
        };
        self.sides
            .iter_mut()
            .for_each(|side| side.path.clone_from(&path));
    }

    fn read_in_hunk(&mut self, raw: &str, sink: &mut Sink) -> bool {
        // A mail program drops the blanks at the end of an empty line of context.
        let Some(text) = raw
            .strip_prefix(&self.margin)
            .or((raw.trim_end() == self.margin.trim_end()).then_some(""))
        else {
            return false;
        };
        // Some drop the blank before a tab too.
        let (signs, code) = text
            .split_at_checked(self.signs)
            .filter(|_| !text.starts_with('\t'))
            .unwrap_or(("", text));
        let [old, new] = &mut self.sides;
        if signs.starts_with('\\') {
            return true;
        } else if !signs.bytes().all(|sign| b" +-".contains(&sign))
            || (signs.is_empty() && !code.is_empty() && !code.starts_with('\t'))
        {
            return false;
        }
        // Of a merge, the changes are those against its first parent.
        match (signs.bytes().next(), signs.contains('-')) {
            (Some(b'-'), _) if old.left > 0 => old.pass(code, Some(Change::Gone), sink),
            (Some(b'+'), _) if new.left > 0 => new.pass(code, Some(Change::New), sink),
            (Some(b'-' | b'+'), _) => return false,
            (_, true) => {}
            (_, false) => self
                .sides
                .iter_mut()
                .for_each(|side| side.pass(code, None, sink)),
        }
        true
    }

    fn is_in_hunk(&self) -> bool {
        self.sides.iter().any(|side| side.left > 0)
    }

    fn end_hunk(&mut self, sink: &mut Sink) {
        if self.is_in_hunk() {
            sink.notice(
                Notice::HunkCutShort,
                self.sides[1].path.as_deref().unwrap_or_default(),
            );
        }
        self.sides.iter_mut().for_each(|side| side.left = 0);
    }

    fn end_file(&mut self, sink: &mut Sink) {
        if let Some(header) = self.unshown.take() {
            sink.notice(Notice::ChangedWithoutLines, &header);
        }
    }
}

impl LineParser for Patch {
    fn takes_lines_verbatim(&self) -> bool {
        true
    }

    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        if self.is_in_hunk() && self.read_in_hunk(line.text, sink) {
            return true;
        }
        self.end_hunk(sink);
        let text = line
            .text
            .trim_start_matches(|first: char| first.is_whitespace() || first == '>');
        let starts_commit = |start| {
            text.strip_prefix(start)
                .is_some_and(|it| it.bytes().take_while(u8::is_ascii_hexdigit).count() >= 7)
        };
        if let Some(hunk) = hunk(text) {
            let function = match boundary(hunk.heading) {
                Some(Boundary::Starts(name)) => Some(name),
                _ => None,
            };
            for (side, (first, count)) in self.sides.iter_mut().zip(hunk.ranges) {
                (side.line, side.left, side.function) = (first, count, function.map(str::to_owned));
            }
            line.text[..line.text.len() - text.len()].clone_into(&mut self.margin);
            (self.signs, self.unshown, self.is_in_prose) = (hunk.signs, None, false);
            sink.observations.is_format_certain = true;
            sink.observations.clues.is_about_every_name = true;
        } else if let Some(header) = text.strip_prefix("--- ") {
            self.sides[0].path = path_of(header);
        } else if let Some(header) = text.strip_prefix("+++ ") {
            self.name_file(path_of(header));
        } else if let Some(files) = text.strip_prefix("diff -").or(text.strip_prefix("Index: ")) {
            self.end_file(sink);
            self.sides = Default::default();
            let path = files
                .rsplit_once(" b/")
                .or(files.rsplit_once(' '))
                .map_or(files, |(_, it)| it);
            (self.unshown, self.is_in_prose) = (
                Some(path.to_owned()).filter(|_| text.starts_with('d')),
                false,
            );
            sink.observations.is_format_certain = true;
        } else if text.starts_with("Only in ")
            || (text.starts_with("Binary files ") && self.unshown.is_none())
        {
            sink.notice(Notice::ChangedWithoutLines, text);
        } else if ["From ", "commit "].into_iter().any(starts_commit)
            || text.starts_with("From: ")
            || matches!(text.trim_ascii_end(), "--" | "GIT binary patch")
        {
            self.is_in_prose = true;
        } else {
            let is_blank = text.is_empty() || text.starts_with("```");
            return is_blank
                || self.is_in_prose
                || HEADERS.iter().any(|start| text.starts_with(start));
        }
        true
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<(), ImportError> {
        self.end_hunk(sink);
        self.end_file(sink);
        Ok(())
    }
}
