//! A merge that has been worked out and not yet made, so that it can be offered or declined.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::carry::{Kinship, Routes, carry};
use super::ledger::{Amendment, Edit, GoneLine, Ledger};
use super::reading;
use super::sheet::{GoneText, Sheet};
use super::sketch::Sketch;
use crate::model::{Mark, Marking, Standing};
use crate::wording::{counted, grouped};

pub struct Merge {
    pub(super) amendment: Amendment,
    pub(super) gone_texts: Vec<(GoneLine, GoneText)>,
    pub kinship: Kinship,
    pub news: News,
}

/// What a merge changes, in lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct News {
    /// Their mark or note is another now.
    pub changed: usize,
    /// Of those, the stale.
    pub stale: usize,
    /// Of those, the ones in conflict.
    pub conflicts: usize,
    /// They keep their mark, but have a later one on another version of the code.
    pub elsewhere: usize,
    /// They are marked, and have been deleted.
    pub gone: usize,
    /// They are marked, and lie outside this listing. Their marks are not taken.
    pub left_behind: usize,
}

impl Merge {
    pub(super) fn new(theirs: (&Sketch, &Ledger), ours: &Sheet, routes: &Routes) -> Self {
        let carried = carry(theirs, (&ours.sketch, ours.ledger()), routes);
        Self {
            news: News {
                left_behind: carried.left_behind,
                ..News::of(&carried.amendment)
            },
            amendment: carried.amendment,
            gone_texts: Vec::new(),
            kinship: routes.kinship,
        }
    }
}

impl News {
    fn of(amendment: &Amendment) -> Self {
        let markings = |edit: &Edit| {
            [&edit.before, &edit.after].map(|entry| reading::marking(entry).unwrap_or_default())
        };
        let differ =
            |a: &Marking, b: &Marking| (a.mark, a.verdict, &a.note) != (b.mark, b.verdict, &b.note);
        let elsewhere = |marking: &Marking| {
            let opinions = marking.opinions.iter();
            opinions
                .filter(|it| it.standing == Standing::Elsewhere)
                .count()
        };
        let mut news = Self::default();
        for (edit, runs) in &amendment.lines {
            let lines: usize = runs.iter().map(ExactSizeIterator::len).sum();
            let [before, after] = markings(edit);
            if differ(&before, &after) {
                news.changed += lines;
                news.stale += lines * usize::from(after.mark == Mark::Stale);
                news.conflicts += lines * usize::from(after.mark == Mark::Conflict);
            } else if elsewhere(&after) > elsewhere(&before) {
                news.elsewhere += lines;
            }
        }
        for (edit, _) in &amendment.gone {
            let [before, after] = markings(edit);
            news.gone += usize::from(differ(&before, &after) && *after != Marking::default());
        }
        news
    }

    pub fn add(&mut self, more: Self) {
        self.changed += more.changed;
        self.stale += more.stale;
        self.conflicts += more.conflicts;
        self.elsewhere += more.elsewhere;
        self.gone += more.gone;
        self.left_behind += more.left_behind;
    }

    /// Whether anything that is shown would differ.
    pub fn is_any(&self) -> bool {
        self.changed + self.elsewhere + self.gone > 0
    }
}

/// `12 lines changed: 3 are stale, 1 is in conflict. 2 marked lines were deleted.`
impl fmt::Display for News {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let verb = |count: usize, one, many| if count == 1 { one } else { many };
        let are = |count, state| format!("{} {} {state}", grouped(count), verb(count, "is", "are"));
        let states = [(self.stale, "stale"), (self.conflicts, "in conflict")].into_iter();
        let states: Vec<_> = states
            .filter(|it| it.0 > 0)
            .map(|(count, state)| are(count, state))
            .collect();
        let mut sentences = vec![match (self.changed, &states[..]) {
            (0, _) => "No line's mark changed.".to_owned(),
            (count, []) => format!("The marks of {} changed.", counted(count, "line")),
            (count, _) => format!(
                "The marks of {} changed: {}.",
                counted(count, "line"),
                states.join(", ")
            ),
        }];
        if self.elsewhere > 0 {
            let lines = counted(self.elsewhere, "line");
            sentences.push(format!(
                "Later verdicts on {lines} are about other code, and do not count here."
            ));
        }
        if self.gone > 0 {
            let lines = counted(self.gone, "marked line");
            sentences.push(format!(
                "{lines} {} deleted.",
                verb(self.gone, "was", "were")
            ));
        }
        if self.left_behind > 0 {
            let lines = counted(self.left_behind, "marked line");
            let lie = verb(self.left_behind, "lies", "lie");
            sentences.push(format!("{lines} {lie} outside this listing."));
        }
        out.write_str(&sentences.join(" "))
    }
}
