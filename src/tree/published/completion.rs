//! Completes a name from the dictionary, reading only the shards that can have one of the most used.

use std::cmp::Reverse;

use super::dictionary::{Page, shards_from};
use super::index::Index;
use crate::compact_sort::CompactSort;
use crate::tree::symbols::{Completion, Completions, completes, name_order};

/// See `Tree::complete`.
pub fn complete(
    index: &mut Index,
    prefix: &str,
    only_defined: bool,
    limit: usize,
) -> Option<Completions> {
    let shards = &index.tables.dictionary;
    let mut by_promise: Vec<_> = shards[shards_from(shards, prefix)].iter().collect();
    by_promise.compact_sort_by_key(|shard| Reverse(shard.most_uses));
    let mut names = Vec::<Completion>::new();
    for (at, shard) in by_promise.iter().enumerate() {
        let is_beaten = |worst: &Completion| {
            shard
                .most_uses
                .cmp(&worst.uses)
                .then(name_order(&worst.name, &shard.start))
                .is_lt()
        };
        if shard.most_uses == 0 || (names.len() == limit && names.last().is_none_or(is_beaten)) {
            break;
        }
        if !index.pieces.holds(shard.piece) {
            index
                .pieces
                .request(by_promise[at..].iter().take(limit).map(|shard| shard.piece))?;
        }
        for (name, entry) in index.pieces.read(shard.piece, Page::parse)?.iter() {
            if entry.uses > 0 && (entry.tag.is_some() || !only_defined) && completes(prefix, name) {
                names.push(Completion {
                    name: name.to_owned(),
                    uses: entry.uses,
                    tag: entry.tag,
                });
            }
        }
        names.compact_sort_by(|one, other| {
            other
                .uses
                .cmp(&one.uses)
                .then_with(|| name_order(&one.name, &other.name))
        });
        names.truncate(limit);
    }
    Some(Completions {
        names,
        is_partial: index.tables.lacks_names,
    })
}
