//! Holds each measurement against its peer's on the same input, and prints the median and the worst.

use crate::figures::{Figures, megabytes, print_head, print_row, quantile, time};

/// A kind of work, and what it is compared with. Work that starts with "Memory" is in bytes.
#[derive(Clone, Copy, PartialEq)]
pub struct Target {
    pub work: &'static str,
    pub peer: &'static str,
    /// The most that the ratio should be.
    pub limit: Option<f64>,
}

impl Target {
    pub const fn new(work: &'static str, peer: &'static str, limit: f64) -> Self {
        Self {
            work,
            peer,
            limit: Some(limit),
        }
    }

    pub const fn unlimited(work: &'static str, peer: &'static str) -> Self {
        Self {
            work,
            peer,
            limit: None,
        }
    }

    fn is_memory(self) -> bool {
        self.work.starts_with("Memory")
    }
}

/// The input of a peer whose work is the same for all.
pub const ANY_INPUT: &str = "";

#[derive(Default)]
pub struct Trials {
    /// Each with the name of its input.
    ours: Vec<(Target, String, f64)>,
    /// By peer and input.
    peers: Figures,
    /// The longest main-thread task of each kind of work. The browser reports only those over 50 ms, so 0 is none.
    tasks: Vec<(&'static str, f64)>,
}

impl Trials {
    pub fn add(&mut self, target: Target, input: &str, value: f64) {
        self.ours.push((target, input.to_owned(), value));
    }

    pub fn add_peer(&mut self, peer: &str, input: &str, value: f64) {
        self.peers.add(peer, input, value);
    }

    pub fn add_task(&mut self, work: &'static str, milliseconds: f64) {
        match self.tasks.iter_mut().find(|(known, _)| *known == work) {
            Some((_, longest)) => *longest = longest.max(milliseconds),
            None => self.tasks.push((work, milliseconds)),
        }
    }

    /// Puts the times in one column of a table, without their peers.
    pub fn copy_times(&self, figures: &mut Figures, column: &str) {
        for (target, _, value) in self.ours.iter().filter(|(it, ..)| !it.is_memory()) {
            figures.add(target.work, column, *value);
        }
    }

    pub fn print(&self) {
        print_head(&[
            "Work",
            "Median",
            "Worst",
            "Peer",
            "Peer's median",
            "Median ratio",
            "Worst ratio",
            "Target",
            "Result",
        ]);
        for (index, (target, ..)) in self.ours.iter().enumerate() {
            if self.ours[..index].iter().all(|(other, ..)| other != target) {
                self.print_target(*target);
            }
        }
        if !self.tasks.is_empty() {
            print_head(&["Longest main-thread task", "Time"]);
        }
        for &(work, longest) in &self.tasks {
            print_row(&[
                work.into(),
                if longest == 0.0 {
                    "≤ 50 ms".into()
                } else {
                    format!("**{}**", time(longest))
                },
            ]);
        }
    }

    fn print_target(&self, target: Target) {
        let unit = if target.is_memory() { megabytes } else { time };
        let peer = |input| self.peers.median(target.peer, input);
        let trials = self.ours.iter().filter(|(it, ..)| *it == target);
        let (inputs, ours): (Vec<_>, Vec<_>) =
            trials.map(|(_, input, value)| (&**input, *value)).unzip();
        let theirs = Vec::from_iter(
            inputs
                .iter()
                .map(|input| peer(input).or(peer(ANY_INPUT)).expect(target.peer)),
        );
        let ratios = Vec::from_iter(ours.iter().zip(&theirs).map(|(ours, theirs)| ours / theirs));
        let median = quantile(&ratios, 0.5);
        let (worst, input) = ratios
            .iter()
            .zip(inputs)
            .max_by(|one, other| one.0.total_cmp(other.0))
            .unwrap();
        print_row(&[
            target.work.into(),
            unit(quantile(&ours, 0.5)),
            unit(quantile(&ours, 1.0)),
            target.peer.into(),
            unit(quantile(&theirs, 0.5)),
            format!("{median:.2}×"),
            format!("{worst:.2}×, for {input}"),
            target
                .limit
                .map(|limit| format!("≤ {limit}×"))
                .unwrap_or_default(),
            match target.limit {
                None => "",
                Some(limit) if *worst <= limit => "met",
                Some(limit) if median <= limit => "**met by the median only**",
                Some(_) => "**missed**",
            }
            .into(),
        ]);
    }
}
