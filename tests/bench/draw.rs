//! Draws names and listings from the corpus at random, so that no figure is of an input that was tuned to.
//!
//! The seed is fixed, so every run on the same corpus draws the same.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use refsift::model::{Access, Label};
use refsift::syntax::{Analyser, Globals, Language, Scratch};

use crate::process::run;
use crate::setup::{NET, Setup, files_in, rg};

const SEED: u64 = 1;
pub const LISTING_ROWS: usize = 1_000_000;
const C_FILES: [&str; 2] = ["-g", "*.[ch]"];

#[derive(Clone, Copy, PartialEq)]
pub enum Frequency {
    Rare,
    Common,
}

pub struct Draw {
    folder: PathBuf,
    sources: Vec<PathBuf>,
    /// A rare name has fewer lines than this, and a common one over ten times as many.
    rare_lines: usize,
    random: Rng,
    drawn: HashSet<String>,
}

/// A million lines about variables.
pub struct Listing {
    pub file: PathBuf,
    pub names: Vec<String>,
    /// To type in its filter. No two share a first letter, so no filter is asked for twice.
    pub words: Vec<String>,
}

impl Draw {
    pub fn of_linux(setup: &Setup) -> Self {
        Self::new(&setup.input("linux"), 10_000)
    }

    /// drivers/net has a tenth of the text.
    pub fn of_net(setup: &Setup) -> Self {
        Self::new(&setup.input(NET), 1000)
    }

    fn new(folder: &Path, rare_lines: usize) -> Self {
        let mut sources = files_in(folder);
        sources.retain(|file| file.extension().is_some_and(|it| it == "c"));
        sources.sort();
        Self {
            folder: folder.to_owned(),
            sources,
            rare_lines,
            random: Rng::with_seed(SEED),
            drawn: HashSet::new(),
        }
    }

    /// The name at a random place in the code of a random file. None is drawn twice.
    fn name_where(&mut self, fits: impl Fn(&str, &Label) -> bool) -> String {
        loop {
            let bytes = fs::read(self.random.choice(&self.sources).unwrap()).unwrap();
            let text = &*String::from_utf8_lossy(&bytes);
            let (outline, _) = Analyser::default().file(text, Language::C, 0, &Globals::default());
            let Some(span) = self.random.choice(Vec::from_iter(outline.names(text))) else {
                continue;
            };
            let name = &text[span.clone()];
            if name
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
                && fits(name, &outline.label(text, span, &mut Scratch::default()))
                && self.drawn.insert(name.to_owned())
            {
                return name.to_owned();
            }
        }
    }

    /// A `.c` file's path in the folder, and how many lines it has.
    pub fn source(&mut self) -> (String, usize) {
        let file = self.random.choice(&self.sources).unwrap();
        let lines = memchr::memchr_iter(b'\n', &fs::read(file).unwrap()).count();
        let path = file.strip_prefix(&self.folder).unwrap();
        (path.to_str().unwrap().to_owned(), lines)
    }

    pub fn any_name(&mut self) -> String {
        self.name_where(|_, _| true)
    }

    pub fn name(&mut self, frequency: Frequency) -> String {
        loop {
            let name = self.any_name();
            let lines = self.count_lines(&name);
            if match frequency {
                Frequency::Rare => lines < self.rare_lines,
                Frequency::Common => lines > 10 * self.rare_lines,
            } {
                return name;
            }
        }
    }

    fn count_lines(&self, pattern: &str) -> usize {
        let mut count = rg(&["-cwI", pattern]);
        let counts = run(count.args(C_FILES).arg(&self.folder)).output;
        counts.lines().map(|it| it.parse::<usize>().unwrap()).sum()
    }

    /// No one variable has a million lines, so it is of as many as that takes.
    pub fn listing(&mut self, file: PathBuf) -> Listing {
        const NAMES_BETWEEN_COUNTS: usize = 4;
        let is_variable = |name: &str, label: &Label| {
            matches!(
                label.access,
                Some(Access::Read | Access::Write | Access::Modify | Access::Address)
            ) && name.contains(char::is_lowercase)
        };
        self.drawn.clear();
        let mut names = Vec::new();
        while names.is_empty() || self.count_lines(&names.join("|")) < LISTING_ROWS {
            names.extend((0..NAMES_BETWEEN_COUNTS).map(|_| self.name_where(is_variable)));
        }
        let mut search = rg(&["-nw", "--sort", "path", &names.join("|"), "."]);
        let found = run(search.args(C_FILES).current_dir(&self.folder)).output;
        let rows = Vec::from_iter(found.lines().take(LISTING_ROWS));
        // The commands say what the listing is about, which rows of so many names would not.
        let commands = String::from_iter(names.iter().map(|name| format!("$ rg -nw {name}\n")));
        fs::write(&file, commands + &rows.join("\n")).unwrap();
        Listing {
            file,
            names,
            words: self.words(&rows),
        }
    }

    fn words(&mut self, rows: &[&str]) -> Vec<String> {
        const COUNT: usize = 6;
        let mut words: Vec<String> = Vec::new();
        while words.len() < COUNT {
            let code = self
                .random
                .choice(rows)
                .unwrap()
                .splitn(3, ':')
                .last()
                .unwrap();
            let all = code.split(|letter: char| !letter.is_ascii_lowercase() && letter != '_');
            let fit = all.filter(|word| {
                (4..=8).contains(&word.len()) && words.iter().all(|it| it[..1] != word[..1])
            });
            let word = self.random.choice(Vec::from_iter(fit));
            words.extend(word.map(str::to_owned));
        }
        words
    }
}
