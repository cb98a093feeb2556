//! The file that the rows below a heading belong to. A file that gets no row earns a notice.

use super::notices::Notice;
use super::sink::Sink;
use crate::model::{Report, Row, RowId};

#[derive(Default)]
pub struct Heading {
    path: Option<String>,
    has_rows: bool,
}

impl Heading {
    pub fn path(&self) -> Option<&str> {
        self.path.as_deref()
    }

    /// Ends the file above and starts another, or none.
    pub fn set(&mut self, path: Option<String>, sink: &mut Sink) {
        if let Some(above) = self.path().filter(|_| !self.has_rows) {
            sink.notice(Notice::FileWithoutRows, above);
        }
        self.path = path;
        self.has_rows = false;
    }

    pub fn add_finding(&mut self, line: u32, report: &Report, sink: &mut Sink) {
        self.has_rows = true;
        sink.finding(
            Row {
                path: self.path(),
                line: Some(line),
                ..Row::default()
            },
            report,
        );
    }

    #[inline]
    pub fn add(&mut self, row: Row, sink: &mut Sink) -> RowId {
        self.has_rows = true;
        sink.row(Row {
            path: self.path(),
            ..row
        })
    }
}
