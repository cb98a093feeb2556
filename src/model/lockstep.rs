//! Finds a regular expression's matches along one line, in time linear in the line.
//!
//! A library search forgets what the last one learnt. With `a.*z|b`, each `b` is a match only once
//! the rest of the line has shown no `z`, so many matches take quadratic time. Here all states of the
//! automaton advance together, and those that a search followed in vain are handed to the next.

use std::ops::Range;

use regex_automata::nfa::thompson::{NFA, State};
use regex_automata::util::primitives::StateID;

/// The start of a thread that is known never to match.
const DOOMED: usize = usize::MAX;

pub(super) struct Lockstep<'a> {
    nfa: &'a NFA,
    /// Where the last match ended, and the states that lead to no match from there.
    at: usize,
    doomed: Vec<StateID>,
    now: Threads,
    next: Threads,
    /// How many times a thread has taken a byte.
    #[cfg(test)]
    moves: usize,
}

/// States with where their matches would start, the most preferred first.
struct Threads {
    all: Vec<(StateID, usize)>,
    /// For each state, where it may be in `all`.
    positions: Vec<usize>,
    stack: Vec<StateID>,
}

impl<'a> Lockstep<'a> {
    pub fn new(nfa: &'a NFA, at: usize) -> Self {
        let threads = || Threads {
            all: Vec::new(),
            positions: vec![0; nfa.states().len()],
            stack: Vec::new(),
        };
        Self {
            nfa,
            at,
            doomed: Vec::new(),
            now: threads(),
            next: threads(),
            #[cfg(test)]
            moves: 0,
        }
    }

    /// The library's first match within `span`, which starts no earlier than the last one ended.
    /// Pass the same text and end each time.
    pub fn find(&mut self, text: &str, span: Range<usize>) -> Option<Range<usize>> {
        let (nfa, bytes) = (self.nfa, text.as_bytes());
        self.now.all.clear();
        for &state in &self.doomed {
            self.now.add(nfa, state, DOOMED, bytes, self.at);
        }
        let mut found = None;
        for at in self.at..=span.end {
            if found.is_none() && at >= span.start && text.is_char_boundary(at) {
                self.now.add(nfa, nfa.start_anchored(), at, bytes, at);
            }
            self.next.all.clear();
            let mut is_undecided = false;
            for (index, &(state, start)) in self.now.all.iter().enumerate() {
                if matches!(nfa.state(state), State::Match { .. }) {
                    found = Some(start..at);
                    // If this match is the last, every thread that was preferred to it dies.
                    let preferred = self.now.all[..index].iter().map(|&(state, _)| state);
                    self.doomed.clear();
                    (self.doomed).extend(preferred.filter(|&it| !nfa.state(it).is_epsilon()));
                    break;
                }
                if let Some(next) = bytes.get(at).and_then(|&it| after(nfa.state(state), it)) {
                    self.next.add(nfa, next, start, bytes, at + 1);
                    is_undecided |= start != DOOMED;
                    #[cfg(test)]
                    (self.moves += 1);
                }
            }
            if found.is_some() && !is_undecided {
                break;
            }
            std::mem::swap(&mut self.now, &mut self.next);
        }
        found.inspect(|found| self.at = found.end)
    }
}

fn after(state: &State, byte: u8) -> Option<StateID> {
    match state {
        State::ByteRange { trans } => trans.matches_byte(byte).then_some(trans.next),
        State::Sparse(ranges) => ranges.matches_byte(byte),
        State::Dense(table) => table.matches_byte(byte),
        _ => None,
    }
}

impl Threads {
    /// Adds a state and all that it leads to without a byte, but for those that are taken.
    fn add(&mut self, nfa: &NFA, state: StateID, start: usize, text: &[u8], at: usize) {
        self.stack.push(state);
        while let Some(state) = self.stack.pop() {
            let position = &mut self.positions[state.as_usize()];
            if self.all.get(*position).is_some_and(|it| it.0 == state) {
                continue;
            }
            *position = self.all.len();
            self.all.push((state, start));
            match nfa.state(state) {
                State::Union { alternates } => self.stack.extend(alternates.iter().rev()),
                State::BinaryUnion { alt1, alt2 } => self.stack.extend([alt2, alt1]),
                State::Capture { next, .. } => self.stack.push(*next),
                State::Look { look, next } if nfa.look_matcher().matches(*look, text, at) => {
                    self.stack.push(*next)
                }
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::line_regex::compile;

    fn all(text: &str, mut find: impl FnMut(usize) -> Option<Range<usize>>) -> Vec<Range<usize>> {
        let mut spans = Vec::new();
        let mut from = 0;
        while let Some(span) = (from <= text.len()).then(|| find(from)).flatten() {
            let next = text[span.end..].chars().next().map_or(1, char::len_utf8);
            from = span.end + if span.is_empty() { next } else { 0 };
            spans.push(span);
        }
        spans
    }

    #[test]
    fn random_patterns_match_as_in_the_library() {
        let mut random = fastrand::Rng::with_seed(1);
        let atoms = [
            "a", "b", "z", "é", ".", "[ab]", r"\b", "^", "$", "(a|ab)", "(b|)", "(a.*z)",
        ];
        let endings = ["", "", "", "*", "+", "?", "*?", "{2}", "|", "*|"];
        for _ in 0..2000 {
            let source: String = (0..random.usize(1..6))
                .flat_map(|_| [random.choice(atoms), random.choice(endings)])
                .flatten()
                .collect();
            let regex = compile(&source, false).unwrap();
            let text: String = (0..random.usize(..40))
                .filter_map(|_| random.choice(['a', 'a', 'b', 'b', 'z', 'é', ' ']))
                .collect();
            let mut lockstep = Lockstep::new(regex.nfa().unwrap(), 0);
            assert_eq!(
                all(&text, |from| lockstep.find(&text, from..text.len())),
                all(&text, |from| regex.find(&text, from)),
                "/{source}/ in {text:?}"
            );
        }
    }

    #[test]
    fn ten_times_the_line_is_ten_times_the_work() {
        let regex = compile("ep.*zzz|foo", true).unwrap();
        let moves = |count| {
            let text = "ep.foo(1);".repeat(count);
            let mut lockstep = Lockstep::new(regex.nfa().unwrap(), 0);
            assert_eq!(
                all(&text, |from| lockstep.find(&text, from..text.len())).len(),
                count
            );
            lockstep.moves
        };
        assert!(moves(2000) <= 11 * moves(200));
    }
}
