//! What is recorded about one line: a set of verdicts and a set of notes.
//!
//! Being sets, two entries always combine without dropping anything, whether they come from two
//! reviewers or from two tabs.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::model::{Mark, Verdict};

/// One side of a row's mark. A conflict has several, and any other mark has one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opinion {
    pub verdict: Option<Verdict>,
    /// The verdict was given to an earlier text of the line, or perhaps to an identical line.
    pub is_stale: bool,
    pub note: Option<Arc<str>>,
}

const VERDICTS: u8 = 0b111;
const STALE_SHIFT: u8 = 3;
const SUPERSEDED: u8 = 1 << 6;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Entry {
    /// A bit for each verdict, one for each stale verdict, and [`SUPERSEDED`].
    flags: u8,
    notes: Option<Rc<Vec<Note>>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Note {
    text: Arc<str>,
    /// The verdict that it argues for, in a conflict.
    side: Option<Verdict>,
}

fn bit(verdict: Verdict) -> u8 {
    1 << verdict as u8
}

fn join<'a>(mut notes: impl Iterator<Item = &'a Note>) -> Option<Arc<str>> {
    let first = &notes.next()?.text;
    let rest: String = notes.flat_map(|note| ["\n", &note.text]).collect();
    Some(if rest.is_empty() {
        first.clone()
    } else {
        format!("{first}{rest}").into()
    })
}

impl Entry {
    pub const EMPTY: Self = Self {
        flags: 0,
        notes: None,
    };

    fn new(flags: u8, notes: Vec<Note>) -> Self {
        let notes = (!notes.is_empty()).then(|| Rc::new(notes));
        Self { flags, notes }
    }

    pub fn is_empty(&self) -> bool {
        self.flags & !SUPERSEDED == 0 && self.notes.is_none()
    }

    fn notes(&self) -> &[Note] {
        self.notes.as_deref().map_or(&[], Vec::as_slice)
    }

    /// Stale or not.
    fn verdicts(&self) -> impl Iterator<Item = Verdict> + use<> {
        let bits = self.flags | self.flags >> STALE_SHIFT;
        Verdict::ALL
            .iter()
            .copied()
            .filter(move |&verdict| bits & bit(verdict) != 0)
    }

    fn only_verdict(&self) -> Option<Verdict> {
        let mut verdicts = self.verdicts();
        verdicts.next().filter(|_| verdicts.next().is_none())
    }

    pub fn mark(&self) -> Mark {
        match (self.flags & VERDICTS, self.only_verdict()) {
            (0, _) if self.verdicts().next().is_none() => Mark::None,
            (0, _) => Mark::Stale,
            (_, Some(verdict)) => verdict.into(),
            (_, None) => Mark::Conflict,
        }
    }

    /// All its notes, one after another.
    pub fn note(&self) -> Option<Arc<str>> {
        join(self.notes().iter())
    }

    pub fn opinions(&self) -> Vec<Opinion> {
        let side_of = |note: &Note| {
            let side = note
                .side
                .filter(|&side| self.verdicts().any(|verdict| verdict == side));
            side.or(self.only_verdict())
        };
        let opinion = |verdict: Option<Verdict>| Opinion {
            verdict,
            is_stale: verdict.is_some_and(|verdict| self.flags & bit(verdict) == 0),
            note: join(self.notes().iter().filter(|note| side_of(note) == verdict)),
        };
        let opinions = self.verdicts().map(Some).chain([None]).map(opinion);
        opinions
            .filter(|opinion| *opinion != Opinion::default())
            .collect()
    }

    pub fn from_opinions(opinions: impl IntoIterator<Item = Opinion>) -> Self {
        let (mut flags, mut notes) = (0, Vec::new());
        for Opinion {
            verdict,
            is_stale,
            note,
        } in opinions
        {
            flags |= verdict.map_or(0, bit) << if is_stale { STALE_SHIFT } else { 0 };
            notes.extend(note.map(|text| Note {
                text,
                side: verdict,
            }));
        }
        Self::new(flags, notes)
    }

    /// Settles a stale mark or a conflict, and keeps every note.
    pub fn with_verdict(&self, verdict: Option<Verdict>) -> Self {
        Self {
            flags: verdict.map_or(0, bit),
            notes: self.notes.clone(),
        }
    }

    /// An entry that holds only this note, unless it is blank.
    pub fn of_note(text: &str) -> Self {
        let text = Some(text.trim()).filter(|text| !text.is_empty());
        let note = text.map(|text| Note {
            text: text.into(),
            side: None,
        });
        Self::new(0, note.into_iter().collect())
    }

    pub fn with_notes_of(&self, other: &Self) -> Self {
        Self {
            flags: self.flags,
            notes: other.notes.clone(),
        }
    }

    pub fn turned_stale(&self) -> Self {
        Self {
            flags: ((self.flags | self.flags >> STALE_SHIFT) & VERDICTS) << STALE_SHIFT,
            notes: self.notes.clone(),
        }
    }

    /// Whether what this line became has been marked since. The entry then shows only if its
    /// very line comes back.
    pub fn is_superseded(&self) -> bool {
        self.flags & SUPERSEDED != 0
    }

    pub fn superseded(&self, is_superseded: bool) -> Self {
        Self {
            flags: self.flags & !SUPERSEDED | if is_superseded { SUPERSEDED } else { 0 },
            notes: self.notes.clone(),
        }
    }

    pub fn union(&self, other: &Self) -> Self {
        if other.is_empty() || self == other {
            return self.clone();
        }
        if self.is_empty() {
            return other.clone();
        }
        let flags = self.flags | other.flags;
        let mut notes = self.attributed_notes().collect::<Vec<_>>();
        let known: HashSet<_> = self
            .notes()
            .iter()
            .flat_map(|note| note.text.lines())
            .collect();
        let is_news = |note: &Note| note.text.lines().any(|line| !known.contains(line));
        notes.extend(other.attributed_notes().filter(is_news));
        if flags == self.flags && notes.len() == self.notes().len() {
            return self.clone();
        }
        Self::new(flags, notes)
    }

    fn attributed_notes(&self) -> impl Iterator<Item = Note> {
        self.notes().iter().map(|note| Note {
            text: note.text.clone(),
            side: self.only_verdict().or(note.side),
        })
    }

    fn without(&self, other: &Self) -> Self {
        let texts: HashSet<_> = other.notes().iter().map(|note| &note.text).collect();
        let notes = self
            .notes()
            .iter()
            .filter(|note| !texts.contains(&note.text));
        Self::new(self.flags & !other.flags, notes.cloned().collect())
    }

    /// Makes the change from `before` to `after` in an entry that someone else may have changed.
    pub fn changed(&self, before: &Self, after: &Self) -> Self {
        if self == before {
            return after.clone();
        }
        self.without(&before.without(after))
            .union(&after.without(before))
    }
}
