//! Divides a listing's rows by the file that they came from.

use crate::model::{Listing, NameId, RowId};
use crate::tree::FileId;

#[derive(Clone, Default)]
pub(super) struct RowGroup {
    pub rows: Vec<RowId>,
    pub file: Option<FileId>,
}

/// One for each of the listing's paths, by number, and then those of the rows that have no path.
pub(super) fn groups_of(Listing { rows, .. }: &Listing) -> Vec<RowGroup> {
    let named = rows.paths.names().id_count();
    let mut groups = vec![RowGroup::default(); named];
    let mut last_line = None;
    for row in rows.ids() {
        let mut group = rows.paths.ids()[row.index()];
        if group == NameId::UNKNOWN {
            // Numbers that fall show that the next file has begun.
            let line = rows.line(row);
            if groups.len() == named || (line.is_some() && line < last_line) {
                groups.push(RowGroup::default());
            }
            last_line = line.or(last_line);
            group = NameId(groups.len() as u32 - 1);
        }
        groups[group.index()].rows.push(row);
    }
    groups
}
