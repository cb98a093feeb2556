//! Knows the functions that store through an argument, as `memcpy` does through its first.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use crate::model::{Access, Position, wildcard_matches};
use crate::syntax::conventions::KNOWN_WRITERS;

/// Bit `n` is set if argument `n` is stored through, and bit 0 if any is that has an `&`.
type Positions = u32;

#[derive(Default)]
struct Table {
    names: HashMap<&'static str, Positions>,
    /// Patterns by their first two bytes. Those that start with `*` are under none.
    patterns: HashMap<&'static [u8], Vec<(&'static str, Positions)>>,
    endings: Vec<(&'static str, Positions)>,
    methods: HashSet<&'static str>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    let lines = KNOWN_WRITERS.lines().filter(|line| !line.starts_with('#'));
    for (positions, names) in lines.filter_map(|line| line.split_once(':')) {
        if positions == "." {
            table.methods.extend(names.split_whitespace());
            continue;
        }
        let bits = |word: &str| {
            let position: u32 = word.trim_end_matches('+').parse().unwrap_or(0);
            (if word.ends_with('+') {
                Positions::MAX
            } else {
                1
            }) << position
        };
        let positions = positions.split(' ').map(bits).sum();
        for name in names.split_whitespace() {
            match name.strip_prefix('*') {
                Some(ending) => table.endings.push((ending, positions)),
                None if name.contains('*') => {
                    table
                        .patterns
                        .entry(&name.as_bytes()[..2])
                        .or_default()
                        .push((name, positions));
                }
                None => drop(table.names.insert(name, positions)),
            }
        }
    }
    table
});

fn positions(name: &str) -> Option<Positions> {
    let name = name.trim_start_matches('_');
    let name = ["builtin_", "arch_", "raw_"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix))
        .unwrap_or(name);
    TABLE.names.get(name).copied().or_else(|| {
        let patterns = TABLE
            .patterns
            .get(name.as_bytes().get(..2)?)
            .map_or(&[][..], Vec::as_slice);
        let found = patterns
            .iter()
            .find(|(pattern, _)| wildcard_matches(pattern, name));
        let found = found.or_else(|| {
            TABLE
                .endings
                .iter()
                .find(|(ending, _)| name.ends_with(ending))
        });
        found.map(|&(_, positions)| positions)
    })
}

/// Whether a method of this name changes its object, as the standard containers' do.
#[inline]
pub fn changes_its_object(method: &str) -> bool {
    TABLE.methods.contains(method)
}

/// Whether `callee` is known to store into what its argument at `position` points to.
#[inline]
pub fn is_destination(callee: &str, position: Position, access: Option<Access>) -> bool {
    let asked = 1 << u32::from(position).clamp(1, Positions::BITS - 1)
        | u32::from(access == Some(Access::Address));
    positions(callee).is_some_and(|positions| positions & asked != 0)
}
