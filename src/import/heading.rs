//! The file that the rows below a heading belong to. One that gets no row is remarked on.

use super::remarks::Remark;
use super::sink::Sink;
use crate::model::{Row, RowId};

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
            sink.remark(Remark::FileWithoutRows, above);
        }
        (self.path, self.has_rows) = (path, false);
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
