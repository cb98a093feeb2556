//! Finds the members that a listing only reads, or only writes.
//!
//! Wherever a row leaves room for more, nothing is claimed: a call may fill the array that it is passed.

use crate::model::{Access, HitId, Listing, NameId};

/// What may be done to a member, as bits.
type Effects = u8;
const READS: Effects = 1;
const WRITES: Effects = 2;
const ANYTHING: Effects = READS | WRITES;

/// Parts of the names of functions that read or fill all of what they are passed.
const BULK_FUNCTIONS: &[&str] = &[
    "memset", "memcpy", "memmove", "memcmp", "memdup", "zero", "copy_",
];

/// For each member's key.
pub struct OneWay(Vec<Effects>);

impl OneWay {
    pub fn new(listing: &Listing) -> Self {
        let hits = &listing.hits;
        let (members, names) = (hits.labels.member.ids(), hits.labels.member.names());
        let mut own = vec![0; names.id_count()];
        // What is done to the symbol's own value, and to what it points at.
        let (mut to_value, mut to_target, mut is_record) = (0, 0, false);
        let callees = &hits.labels.callee;
        let is_bulk = |callee: &str| BULK_FUNCTIONS.iter().any(|part| callee.contains(part));
        let mut known_bulk = vec![None; callees.names().id_count()];
        for (hit, member) in (0..).map(HitId).zip(members) {
            // Soon there is nothing more to learn of most members, and their rows need not be read.
            let known = if *member <= NameId::EMPTY {
                to_value & to_target
            } else {
                own[member.index()]
            };
            if known == ANYTHING && (*member <= NameId::EMPTY || is_record) {
                continue;
            }
            let Some(usage) = Use::of(listing, hit) else {
                continue;
            };
            if *member <= NameId::EMPTY {
                to_value |= usage.effects_on_whole_value();
                let is_bulk = known_bulk[callees.ids()[hit.index()].index()]
                    .get_or_insert_with(|| usage.callee.is_some_and(is_bulk));
                to_target |= usage.effects_on_whole_target(*is_bulk);
                continue;
            }
            is_record |= usage.after.starts_with('.');
            if own[member.index()] != ANYTHING {
                own[member.index()] |= usage.effects_on(names.get(*member).unwrap_or_default());
            }
        }
        let to_all = to_target | if is_record { to_value } else { 0 };
        let mut all: Vec<_> = own
            .iter()
            .map(|&it| if it == 0 { 0 } else { it | to_all })
            .collect();
        // What is done to `a` may reach `a.b`. What is done to `a.b` is done to part of `a`, or reads it.
        for (member, name) in names.iter().enumerate().filter(|&(it, _)| own[it] != 0) {
            let name = name.unwrap_or_default();
            let outers = name.match_indices('.');
            for outer in outers.filter_map(|(dot, _)| names.find(&name[..dot])) {
                all[outer.index()] |= own[member] | READS;
                all[member] |= own[outer.index()];
            }
        }
        Self(all)
    }

    pub fn access_of(&self, member: usize) -> Option<Access> {
        match self.0[member] {
            READS => Some(Access::Read),
            WRITES => Some(Access::Write),
            _ => None,
        }
    }
}

/// A hit in code, with its row's text on either side.
struct Use<'a> {
    access: Access,
    callee: Option<&'a str>,
    before: &'a str,
    after: &'a str,
}

impl<'a> Use<'a> {
    fn of(Listing { rows, hits, .. }: &'a Listing, hit: HitId) -> Option<Self> {
        let access = hits.access(hit)?;
        let (text, span) = (rows.text(hits.row(hit)), hits.span(hit));
        Some(Self {
            access,
            callee: (hits.labels.callee.get(hit.index())).filter(|name| !name.is_empty()),
            before: &text[..span.start],
            after: &text[span.end..],
        })
    }

    fn effects(&self) -> Effects {
        match self.access {
            Access::Read => READS,
            Access::Write => WRITES,
            _ => ANYTHING,
        }
    }

    fn effects_on(&self, member: &str) -> Effects {
        /// In a longer row, the text is not looked into.
        const MAX_BYTES: usize = 1000;
        let is_long = self.before.len() + self.after.len() > MAX_BYTES;
        if is_long || self.callee.is_some() || self.may_be_argument() {
            return ANYTHING;
        }
        // `x->p[0] = 1` and `*x->p = 1` read `p`, if that is a pointer.
        let last = member.rsplit('.').next().unwrap_or_default();
        let mut subscripts = self.after.match_indices('[');
        let is_indexed = subscripts.any(|(at, _)| self.after[..at].ends_with(last));
        let is_followed = is_indexed || self.before.contains('*');
        self.effects() | if is_followed { READS } else { 0 }
    }

    /// Whether the row may go on with a call that an unlisted line opened.
    fn may_be_argument(&self) -> bool {
        let count =
            |bracket| self.before.matches(bracket).count() + self.after.matches(bracket).count();
        self.access == Access::Read
            && (count(')') > count('(') || self.after.trim_end().ends_with(','))
    }

    /// For the bare symbol, where that is a record and no pointer: `x = y`, `f(&x)`.
    fn effects_on_whole_value(&self) -> Effects {
        match self.access {
            Access::Declare if self.after.trim_start().starts_with('=') => WRITES,
            Access::Declare => 0,
            _ => self.effects(),
        }
    }

    /// For the bare symbol, where that is a pointer: `*x = y`, `x[1] = y`, `memset(x, 0, n)`.
    fn effects_on_whole_target(&self, has_bulk_callee: bool) -> Effects {
        let chain = |letter: char| letter.is_alphanumeric() || "_.->".contains(letter);
        let operator = self.before.trim_end_matches(chain);
        let is_followed = operator.ends_with('*') || self.after.starts_with('[');
        match self.access {
            Access::Declare => 0,
            _ if operator.ends_with("sizeof(*") => 0,
            _ if has_bulk_callee => ANYTHING,
            _ if is_followed => self.effects(),
            _ => 0,
        }
    }
}
