//! Threads that help to label a long listing, as the page's helper workers do.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use crate::crew::Crew;
use crate::helper::Helper;

/// More would only wait for the thread that reads the listing.
const MOST_HELPERS: usize = 6;

struct Line {
    assignments: Sender<Vec<u8>>,
    answers: Receiver<Vec<u8>>,
}

/// Each ends once this is dropped.
#[derive(Default)]
pub struct Helpers {
    crew: Crew,
    lines: Vec<Line>,
}

impl Helpers {
    /// Carries the messages that wait, and lends the crew for the next step.
    pub fn crew(&mut self) -> &mut Crew {
        if self.crew.is_called() && self.lines.is_empty() {
            self.start();
        }
        for (helper, message) in self.crew.take_outgoing() {
            let _ = self.lines[helper].assignments.send(message);
        }
        for (helper, Line { answers, .. }) in self.lines.iter().enumerate() {
            (answers.try_iter()).for_each(|answer| self.crew.receive(helper, answer));
        }
        &mut self.crew
    }

    fn start(&mut self) {
        for _ in 1..rayon::current_num_threads().min(MOST_HELPERS + 1) {
            let ((to_helper, assignments), (to_crew, answers)) = (channel::<Vec<u8>>(), channel());
            let started = thread::Builder::new().spawn(move || {
                let mut helper = Helper::default();
                let answers = assignments.iter().filter_map(|it| helper.answer(&it));
                answers.for_each(|answer| drop(to_crew.send(answer)));
            });
            if started.is_ok() {
                self.lines.push(Line {
                    assignments: to_helper,
                    answers,
                });
                self.crew.enlist();
            }
        }
    }
}
