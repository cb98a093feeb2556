//! Paces changes of the address. Safari allows 100 in ten seconds, and a held key makes more.

use std::collections::VecDeque;

const WINDOW_MILLISECONDS: f64 = 10_000.0;
/// After this many changes within the window, those that are no new step come at a slower pace.
const BURST: usize = 50;
const PAUSE_MILLISECONDS: u32 = 250;

#[derive(Default)]
pub struct AddressQueue {
    /// Each fragment, and whether it is a new step in the history.
    waiting: VecDeque<(String, bool)>,
    written_at: VecDeque<f64>,
}

impl AddressQueue {
    pub fn add(&mut self, fragment: String, is_new_step: bool) {
        match self.waiting.back_mut() {
            Some((last, _)) if !is_new_step => *last = fragment,
            _ => self.waiting.push_back((fragment, is_new_step)),
        }
    }

    pub fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn clear(&mut self) {
        self.waiting.clear();
    }

    /// Hands what is due to `write`, which says whether the browser took it. If anything is left,
    /// returns the milliseconds after which to call again.
    pub fn flush(&mut self, now: f64, write: &mut dyn FnMut(&str, bool) -> bool) -> Option<u32> {
        let is_recent = |at: &f64| (0.0..WINDOW_MILLISECONDS).contains(&(now - at));
        self.written_at.retain(is_recent);
        while let Some((fragment, is_new_step)) = self.waiting.front() {
            let can_wait = self.waiting.len() == 1 && !is_new_step;
            let is_soon = |last: &f64| now - last < f64::from(PAUSE_MILLISECONDS);
            let is_flood =
                self.written_at.len() >= BURST && self.written_at.back().is_some_and(is_soon);
            if (can_wait && is_flood) || !write(fragment, *is_new_step) {
                return Some(PAUSE_MILLISECONDS);
            }
            self.written_at.push_back(now);
            self.waiting.pop_front();
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_key_stays_within_the_limit_and_its_last_address_is_written() {
        let (mut queue, mut written) = (AddressQueue::default(), Vec::new());
        for key in 0..=1010 {
            let now = f64::from(key) * 30.0;
            if key <= 1000 {
                queue.add(key.to_string(), false);
            }
            queue.flush(now, &mut |fragment, _| {
                written.push((now, fragment.to_owned()));
                true
            });
        }
        assert!(
            written
                .windows(100)
                .all(|run| run[99].0 - run[0].0 > WINDOW_MILLISECONDS)
        );
        assert_eq!(written.last().unwrap().1, "1000");
    }

    #[test]
    fn steps_that_are_refused_are_written_later_and_in_order() {
        let (mut queue, mut written) = (AddressQueue::default(), Vec::new());
        for (fragment, is_new_step) in [("a", false), ("b", true), ("bb", false), ("c", true)] {
            queue.add(fragment.to_owned(), is_new_step);
            assert!(queue.flush(0.0, &mut |_, _| false).is_some());
        }
        let again = queue.flush(1.0, &mut |fragment, is_new_step| {
            written.push(format!("{fragment} {is_new_step}"));
            true
        });
        assert_eq!(again, None);
        assert_eq!(written, ["a false", "bb true", "c true"]);
    }
}
