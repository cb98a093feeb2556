//! Random edits of a source file whose lines are followed by identity.

use std::collections::HashSet;

use fastrand::Rng;
use refsift::model::{Pattern, Row};

use super::*;

#[derive(Clone, PartialEq)]
struct SourceLine {
    identity: u32,
    /// None for a line that the search does not list.
    text: Option<String>,
}

struct Source {
    lines: Vec<SourceLine>,
    random: Rng,
}

impl Source {
    fn new(seed: u64) -> Self {
        let (lines, random) = (Vec::new(), Rng::with_seed(seed));
        let mut source = Self { lines, random };
        for at in 0..source.random.usize(20..150) {
            let text = (source.random.u8(..3) == 0 || at == 0).then(|| source.statement());
            source.insert(at, text);
        }
        source
    }

    /// Half of all statements are one of a few.
    fn statement(&mut self) -> String {
        let kinds = if self.random.bool() { 4 } else { u32::MAX };
        format!("call_{}(ep);", self.random.u32(..kinds))
    }

    fn insert(&mut self, at: usize, text: Option<String>) {
        let identity = self.random.u32(..);
        self.lines.insert(at, SourceLine { identity, text });
    }

    fn shift(&mut self) {
        let at = self.random.usize(..self.lines.len());
        if self.lines[at].text.is_none() && self.random.bool() {
            self.lines.remove(at);
        } else {
            (0..self.random.u8(1..4)).for_each(|_| self.insert(at, None));
        }
    }

    fn edit(&mut self) {
        let listed: Vec<_> = (0..self.lines.len())
            .filter(|&at| self.lines[at].text.is_some())
            .collect();
        let Some(&at) = self.random.choice(&listed) else {
            return;
        };
        let (text, anywhere) = (
            self.lines[at].text.clone(),
            self.random.usize(..=self.lines.len()),
        );
        let statement = Some(self.statement());
        match self.random.u8(..6) {
            0 => self.insert(anywhere, statement),
            1 => drop(self.lines.remove(at)),
            2 => self.insert(anywhere, text),
            3 => self.insert(at, text),
            4 => self.insert(at + 1, text),
            _ => {
                self.lines.remove(at);
                self.insert(at, text.map(|text| text.replace(')', ", 0)")));
            }
        }
    }

    fn listed(&self) -> Vec<SourceLine> {
        self.lines
            .iter()
            .filter(|line| line.text.is_some())
            .cloned()
            .collect()
    }

    fn audit(&self) -> Audit {
        let mut listing = Listing::default();
        listing.subject.patterns = vec![Pattern::Name("ep".into())];
        for (number, line) in (1..).zip(&self.lines) {
            if let Some(text) = &line.text {
                let (path, line) = (Some("a.c"), Some(number));
                listing.rows.push(Row {
                    path,
                    line,
                    text,
                    ..Row::default()
                });
            }
        }
        Audit::of(listing)
    }

    fn marked_at_random(&mut self) -> Audit {
        let mut audit = self.audit();
        for row in audit.listing.rows.ids() {
            audit.mark(row.0, self.random.choice(['o', 'o', 'b', '.']).unwrap());
        }
        audit
    }
}

#[test]
fn pure_shifts_keep_every_mark() {
    for seed in 0..1000 {
        let mut source = Source::new(seed);
        let old = source.marked_at_random();
        (0..20).for_each(|_| source.shift());
        let mut new = source.audit();
        assert!(new.review.is_same_audit(&new.listing, &old.review));
        new.merge(&old);
        assert_eq!(new.marks(), old.marks(), "seed {seed}");
    }
}

#[test]
fn ok_lands_only_on_a_line_that_was_reviewed() {
    let (mut survivors, mut kept, mut wrong) = (0, 0, Vec::new());
    for seed in 0..5000 {
        let mut source = Source::new(seed);
        let (before, old) = (source.listed(), source.marked_at_random());
        for _ in 0..source.random.u8(1..6) {
            source.edit();
            source.shift();
        }
        let (after, mut new) = (source.listed(), source.audit());
        new.merge(&old);

        let marked = before.iter().zip(old.marks().chars().collect::<Vec<_>>());
        let reviewed: HashSet<_> = marked
            .filter(|(_, mark)| *mark == 'o')
            .map(|(line, _)| line.identity)
            .collect();
        let texts_only_in = |these: &[SourceLine], those: &[SourceLine]| -> HashSet<_> {
            these
                .iter()
                .filter(|line| !those.contains(line))
                .map(|line| line.text.clone())
                .collect()
        };
        let (deleted, added) = (
            texts_only_in(&before, &after),
            texts_only_in(&after, &before),
        );
        for (line, mark) in after.iter().zip(new.marks().chars()) {
            let is_reviewed = reviewed.contains(&line.identity);
            // A line that was deleted and typed again is, to any listing, a line that moved.
            let is_retyped = deleted.contains(&line.text) && added.contains(&line.text);
            if mark == 'o' && !is_reviewed && !is_retyped {
                wrong.push(seed);
            }
            survivors += usize::from(is_reviewed);
            kept += usize::from(is_reviewed && mark == 'o');
        }
        let shown = new.marks().replace('.', "").len();
        assert_eq!(
            shown,
            old.marks().replace('.', "").len(),
            "a mark vanished with seed {seed}"
        );
    }
    println!("{kept} of {survivors} reviewed lines that survived stayed ok");
    assert_eq!(wrong, [0; 0]);
    assert!(kept * 100 >= survivors * 85);
}
