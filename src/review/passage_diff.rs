//! What has happened to a function or a statement since it was seen, from its lines' hashes alone.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::diff::common_lines;
use crate::model::Passage;
use crate::wording::counted;

/// In the file's line numbers as they are now.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PassageDiff {
    /// Lines that are new or edited.
    pub added: Vec<Range<u32>>,
    /// Where lines went with none in their place: above which line, and how many.
    pub removed: Vec<(u32, u32)>,
}

impl PassageDiff {
    pub fn new(seen: &[u16], now: &Passage) -> Self {
        let number = |index: usize| now.first_line.saturating_add(index as u32);
        let mut diff = Self::default();
        let (mut seen_next, mut now_next) = (0, 0);
        let ends = (seen.len(), now.lines.len());
        for (seen_at, now_at) in common_lines(seen, &now.lines).into_iter().chain([ends]) {
            let went = seen[seen_next..seen_at]
                .iter()
                .filter(|&&it| it != 0)
                .count();
            let mut came = 0;
            for line in (now_next..now_at)
                .filter(|&it| now.lines[it] != 0)
                .map(number)
            {
                came += 1;
                match diff.added.last_mut() {
                    Some(run) if run.end == line => run.end = line.saturating_add(1),
                    _ => diff.added.push(line..line.saturating_add(1)),
                }
            }
            if went > came {
                diff.removed.push((number(now_at), (went - came) as u32));
            }
            seen_next = seen_at + 1;
            now_next = now_at + 1;
        }
        diff
    }
}

/// `New or edited: lines 177, 180–182. Removed: 2 lines above line 190.`
impl fmt::Display for PassageDiff {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let run = |run: &Range<u32>| match run.len() {
            1 => run.start.to_string(),
            _ => format!("{}–{}", run.start, run.end.saturating_sub(1)),
        };
        let gap =
            |&(above, count): &(u32, u32)| format!("{} above line {above}", counted(count, "line"));
        let mut sentences = Vec::new();
        if let [first, rest @ ..] = &self.added[..] {
            let noun = if rest.is_empty() && first.len() == 1 {
                "line"
            } else {
                "lines"
            };
            sentences.push(format!(
                "New or edited: {noun} {}.",
                some_of(self.added.iter().map(run))
            ));
        }
        if !self.removed.is_empty() {
            sentences.push(format!(
                "Removed: {}.",
                some_of(self.removed.iter().map(gap))
            ));
        }
        out.write_str(&sentences.join(" "))
    }
}

fn some_of(places: impl ExactSizeIterator<Item = String>) -> String {
    const SHOWN: usize = 12;
    let more = places.len().saturating_sub(SHOWN);
    let shown = places.take(SHOWN).collect::<Vec<_>>().join(", ");
    match more {
        0 => shown,
        _ => format!("{shown} and {}", counted(more, "more place")),
    }
}
