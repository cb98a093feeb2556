//! The labelled rows of a common name, as a search for it lists them.

use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;

use crate::model::Label;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct FileRows {
    pub hit_count: u32,
    /// It has a definition of the name, or a local one.
    pub defines: bool,
    /// It declares or defines the name outside its functions.
    pub declares: bool,
}

impl FileRows {
    /// For a file whose rows are not stored, and must be made from its text.
    #[cfg(not(target_arch = "wasm32"))]
    pub const ELSEWHERE: Self = Self {
        hit_count: 0,
        defines: true,
        declares: true,
    };
}

/// Like stands with like, which compresses best. Two of these for one name can be joined end to end.
#[derive(Default, Serialize, Deserialize)]
pub struct NameRows<Stream = Vec<u8>> {
    /// In the order of the files.
    #[serde(with = "crate::tree::steps")]
    pub file_numbers: Vec<u32>,
    pub files: Vec<FileRows>,
    /// For each hit: how many lines it is past the last hit in its file.
    steps: Stream,
    /// For each hit: its [`Details`].
    details: Stream,
    /// For each hit whose scope is not that of the last in its file: its own.
    scopes: Stream,
    /// Each line with a line feed.
    lines: Stream,
}

/// One shard's piece: names, each with its serialised [`NameRows`].
pub type RowsPage<'a> = Vec<(&'a str, &'a Bytes)>;

#[derive(Serialize, Deserialize)]
struct Details<'a> {
    /// How often the line has the name's text between the last hit and this one.
    passed: u32,
    has_new_scope: bool,
    is_definition: bool,
    #[serde(borrow)]
    label: Label<'a>,
}

#[derive(Clone, Copy, Default)]
pub struct StoredHit<'a> {
    pub line: u32,
    pub text: &'a str,
    /// The bytes of `text` at which the name starts and ends.
    pub span: (usize, usize),
    pub scope: Option<&'a str>,
    pub is_definition: bool,
    pub label: Label<'a>,
}

/// What a hit is written after.
#[derive(Default)]
pub struct LastHit {
    line: u32,
    end: usize,
    scope: Option<String>,
}

fn append(bytes: &mut Vec<u8>, value: &impl Serialize) {
    postcard::to_io(value, bytes).expect("a vector takes any plain data");
}

#[cfg_attr(
    target_arch = "wasm32",
    expect(dead_code, reason = "only the command line publishes")
)]
impl NameRows {
    /// Adds a hit of the file that [`Self::end_file`] is called for next. `last` starts as the default.
    pub fn push(&mut self, hit: StoredHit, last: &mut LastHit) {
        append(&mut self.steps, &(hit.line - last.line));
        if hit.line != last.line {
            self.lines.extend_from_slice(hit.text.as_bytes());
            self.lines.push(b'\n');
            last.end = 0;
        }
        let (start, end) = hit.span;
        let (before, name) = (&hit.text[last.end..start], &hit.text[start..end]);
        let details = Details {
            passed: if before.contains(name) {
                before.matches(name).count() as u32
            } else {
                0
            },
            has_new_scope: hit.scope != last.scope.as_deref(),
            is_definition: hit.is_definition,
            label: hit.label,
        };
        append(&mut self.details, &details);
        if details.has_new_scope {
            append(&mut self.scopes, &hit.scope);
            last.scope = hit.scope.map(str::to_owned);
        }
        last.line = hit.line;
        last.end = end;
    }

    pub fn end_file(&mut self, number: u32, file: FileRows) {
        self.file_numbers.push(number);
        self.files.push(file);
    }

    pub fn join(&mut self, later: NameRows<&[u8]>) {
        self.file_numbers.extend(later.file_numbers);
        self.files.extend(later.files);
        self.steps.extend_from_slice(later.steps);
        self.details.extend_from_slice(later.details);
        self.scopes.extend_from_slice(later.scopes);
        self.lines.extend_from_slice(later.lines);
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let rows = NameRows {
            file_numbers: self.file_numbers.clone(),
            files: self.files.clone(),
            steps: Bytes::new(&self.steps),
            details: Bytes::new(&self.details),
            scopes: Bytes::new(&self.scopes),
            lines: Bytes::new(&self.lines),
        };
        postcard::to_stdvec(&rows).expect("rows are plain data")
    }
}

/// Reads one name's rows, file by file.
pub struct RowReader {
    name: Finder<'static>,
    rows: NameRows,
    lines: String,
    next_file: usize,
    /// How far `steps`, `details`, `scopes` and `lines` are read.
    read: [usize; 4],
}

fn take<'a, T: Deserialize<'a>>(bytes: &'a [u8], read: &mut usize) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes.get(*read..)?).ok()?;
    *read = bytes.len() - rest.len();
    Some(value)
}

impl RowReader {
    pub fn new(name: &str, rows: NameRows<&[u8]>) -> Option<Self> {
        Some(Self {
            name: Finder::new(name).into_owned(),
            lines: str::from_utf8(rows.lines).ok()?.to_owned(),
            rows: NameRows {
                file_numbers: rows.file_numbers,
                files: rows.files,
                steps: rows.steps.to_vec(),
                details: rows.details.to_vec(),
                scopes: rows.scopes.to_vec(),
                lines: Vec::new(),
            },
            next_file: 0,
            read: [0; 4],
        })
    }

    /// Adds the hits of a file that has some, and comes after the last that was read. `None` if they are damaged.
    pub fn read<'a>(&'a mut self, file_number: u32, hits: &mut Vec<StoredHit<'a>>) -> Option<()> {
        let Self {
            name,
            rows,
            lines,
            next_file,
            read: [steps, details, scopes, in_lines],
        } = self;
        loop {
            let is_wanted = *rows.file_numbers.get(*next_file)? == file_number;
            let mut hit = StoredHit::default();
            for _ in 0..rows.files.get(*next_file)?.hit_count {
                let step: u32 = take(&rows.steps, steps)?;
                if step > 0 {
                    let rest = lines.get(*in_lines..)?;
                    hit.text = &rest[..memchr::memchr(b'\n', rest.as_bytes())?];
                    *in_lines += hit.text.len() + 1;
                    hit.line = hit.line.checked_add(step)?;
                    hit.span = (0, 0);
                }
                let Details {
                    passed,
                    has_new_scope,
                    is_definition,
                    label,
                } = take(&rows.details, details)?;
                if has_new_scope {
                    hit.scope = take(&rows.scopes, scopes)?;
                }
                if is_wanted {
                    let start = hit.span.1
                        + name
                            .find_iter(&hit.text.as_bytes()[hit.span.1..])
                            .nth(passed as usize)?;
                    hit.span = (start, start + name.needle().len());
                    hits.push(StoredHit {
                        is_definition,
                        label,
                        ..hit
                    });
                }
            }
            *next_file += 1;
            if is_wanted {
                return Some(());
            }
        }
    }
}
