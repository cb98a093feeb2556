//! Ranks the names that a search could have been for: those that every row holds.
//!
//! Without `-w`, grep also lists `rx_queued` for `rx_q`, so a name need not be whole in every row.

use std::cmp::Reverse;

use super::names::{is_keyword, is_name_letter, names, row_counts};
use crate::compact_sort::CompactSort;

/// A name that is whole in fewer than one of this many rows was sought as a piece, like `alloc`.
const WHOLE_IN_ONE_OF: usize = 5;
/// Shorter names, such as `p` or `sk`, are inside other names by chance.
const MIN_PARTIAL_BYTES: usize = 3;

/// The likeliest comes first.
pub fn candidates<'a>(rows: &[&'a str]) -> Vec<&'a str> {
    let mut fitting = row_counts(rows);
    fitting.retain(|&(name, whole_rows)| {
        let is_often_whole = whole_rows * WHOLE_IN_ONE_OF >= rows.len();
        !is_keyword(name)
            && (whole_rows == rows.len() || (is_often_whole && is_shared_piece(name, rows)))
    });
    // Of names that fit, the rarest in source at large was the one sought. Length stands in for rarity.
    let rank = |&(name, whole_rows): &(&'a str, usize)| {
        let penalties = [
            // `GFP_KERNEL` comes with `kzalloc`.
            (!name.contains(char::is_lowercase), 6),
            // A search for `runtime` would show other members than `runtime->sleep`.
            (always_leads_to_one_member(name, rows), 4),
            // `dev` is in `dev_err` and `pdev` without being sought.
            (whole_rows < rows.len(), 3),
        ];
        let penalty: isize = (penalties.iter())
            .map(|&(applies, letters)| if applies { letters } else { 0 })
            .sum();
        (Reverse(name.len() as isize - penalty), name)
    };
    let mut ranked = Vec::from_iter(fitting.iter().map(rank));
    ranked.compact_sort();
    ranked.into_iter().map(|(_, name)| name).collect()
}

/// Whether every row holds `name`, and no longer piece around it: not `dev`, if all hold `dev_get_`.
fn is_shared_piece(name: &str, rows: &[&str]) -> bool {
    let is_shared = |piece: &str| rows.iter().all(|row| row.contains(piece));
    let first = rows[0];
    let grows = |(start, _): (usize, &str)| {
        let end = start + name.len();
        let width =
            |letter: Option<char>| letter.filter(|&it| is_name_letter(it)).map(char::len_utf8);
        width(first[..start].chars().next_back())
            .is_some_and(|more| is_shared(&first[start - more..end]))
            || width(first[end..].chars().next())
                .is_some_and(|more| is_shared(&first[start..end + more]))
    };
    name.len() >= MIN_PARTIAL_BYTES && is_shared(name) && !first.match_indices(name).any(grows)
}

fn always_leads_to_one_member(owner: &str, rows: &[&str]) -> bool {
    fn members<'a>(owner: &'a str, row: &'a str) -> impl Iterator<Item = &'a str> {
        row.match_indices(owner).filter_map(move |(start, _)| {
            let after = &row[start + owner.len()..];
            names(after.strip_prefix("->").or(after.strip_prefix('.'))?).next()
        })
    }
    members(owner, rows[0]).any(|member| {
        rows.iter()
            .all(|row| members(owner, row).any(|other| other == member))
    })
}
