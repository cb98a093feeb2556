//! Marks every row, edits the project, and compares the marks that arrive with the truth.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use fastrand::Rng;
use refsift::model::{Listing, Mark, Pattern, Row, RowId};

use super::project::{Project, has_word};
use crate::audit::Audit;

#[derive(Clone, Copy)]
struct Truth {
    line: u32,
    block: u32,
    is_function: bool,
    is_changed: bool,
}

#[derive(Default, Debug)]
struct Score {
    marks: usize,
    /// `ok` where it must not be, described.
    wrong: Vec<String>,
    /// Rows whose marks should have been kept, and how many were.
    due: usize,
    kept: usize,
}

impl Score {
    fn percent_kept(&self) -> f64 {
        100.0 * self.kept as f64 / self.due as f64
    }

    fn check(&self, name: &str, least_percent: f64) {
        assert_eq!(self.wrong, [""; 0], "{name}");
        assert!(self.percent_kept() >= least_percent, "{name}");
    }
}

fn truths(project: &Project, listing: &Listing) -> Vec<Truth> {
    let mut by_place = HashMap::new();
    for (path, blocks) in &project.files {
        let lines = blocks
            .iter()
            .flat_map(|block| block.lines.iter().map(move |line| (block, line)));
        for (number, (block, line)) in (1..).zip(lines) {
            let truth = Truth {
                line: line.id,
                block: block.id,
                is_function: block.is_function,
                is_changed: block.is_changed,
            };
            by_place.insert((path.as_str(), number), truth);
        }
    }
    let rows = listing.rows.ids().map(|row| listing.rows.get(row));
    rows.map(|row| by_place[&(row.path.unwrap(), row.line.unwrap())])
        .collect()
}

fn search(project: &Project, symbol: &str) -> Audit {
    Audit::search(symbol, &project.texts())
}

/// As `grep -rnw` lists it.
fn grep(project: &Project, symbol: &str) -> Audit {
    let mut listing = Listing::default();
    listing.subject.patterns = vec![Pattern::Name(symbol.to_owned())];
    for (path, text) in project.texts() {
        for (number, text) in (1..).zip(text.lines()) {
            if has_word(text, symbol) {
                let (path, line) = (Some(path.as_str()), Some(number));
                listing.rows.push(Row {
                    path,
                    line,
                    text,
                    ..Row::default()
                });
            }
        }
    }
    refsift::label::label_all(&mut listing);
    Audit::of(listing)
}

#[derive(Clone, Copy, PartialEq)]
enum Trial {
    EditedSearch,
    EditedGrep,
    ShiftedGrep,
}

fn run(trial: Trial, files: &[(String, String)], symbol: &str, seed: u64, score: &mut Score) {
    let random = &mut Rng::with_seed(seed);
    let list = if trial == Trial::EditedSearch {
        search
    } else {
        grep
    };
    let mut project = Project::new(files);
    let mut old = list(&project, symbol);
    let before = truths(&project, old.listing());
    old.mark_rows(&Vec::from_iter(old.listing().rows.ids()), 'o');
    // A note says which line a mark was given to.
    for row in 0..before.len() as u32 {
        old.note(row, &row.to_string());
    }
    if trial != Trial::ShiftedGrep {
        for _ in 0..random.usize(1..=2 * files.len()) {
            project.edit(symbol, random);
        }
    }
    if trial == Trial::ShiftedGrep || random.bool() {
        project.shift(random);
    }
    let new = list(&project, symbol).after(&mut old);
    score.marks += before.len();
    for (row, now) in (0..).zip(truths(&project, new.listing())) {
        let is_ok = new.marking(row).mark == Mark::Ok;
        let given_to = new
            .note_of(row)
            .map(|note| before[note.parse::<usize>().unwrap()]);
        let is_right = given_to.is_some_and(|then| match trial {
            Trial::EditedSearch => then.line == now.line && !now.is_changed,
            _ => then.block == now.block || (!then.is_function && !now.is_function),
        });
        if is_ok && !is_right {
            let Row {
                path, line, text, ..
            } = new.listing().rows.get(RowId(row));
            score
                .wrong
                .push(format!("seed {seed}, {symbol}, {path:?}:{line:?}: {text}"));
        }
        if !now.is_changed && (now.is_function || trial == Trial::ShiftedGrep) {
            score.due += 1;
            score.kept += usize::from(is_ok && is_right);
        }
    }
}

fn c_files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter();
    let paths = entries.map(|entry| entry.unwrap().into_path());
    paths
        .filter(|path| path.extension().is_some_and(|it| it == "c"))
        .collect()
}

/// Each round takes a few neighbouring files, and a name from a random line of one of them.
fn simulate(root: &Path, files_in_a_round: usize, marks: usize) {
    let paths = c_files_under(root);
    let trials = [
        (Trial::EditedSearch, "Searches after edits", 99.5),
        (Trial::EditedGrep, "Grep listings after edits", 0.0),
        (Trial::ShiftedGrep, "Grep listings after plain shifts", 95.0),
    ];
    let scores = trials.map(|(trial, ..)| {
        let mut score = Score::default();
        let mut seeds = std::env::var("FIRST_SEED").map_or(0, |it| it.parse().unwrap())..;
        while score.marks < marks {
            let seed = seeds.next().unwrap();
            let random = &mut Rng::with_seed(!seed);
            let count = random.usize(1..=files_in_a_round);
            let first = random.usize(..=paths.len() - count);
            let read = |path: &PathBuf| {
                let name = path
                    .strip_prefix(root)
                    .unwrap()
                    .to_str()
                    .unwrap()
                    .to_owned();
                (
                    name,
                    String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned(),
                )
            };
            let files: Vec<_> = paths[first..first + count].iter().map(read).collect();
            let statements = files[0]
                .1
                .lines()
                .filter(|line| line.starts_with('\t') && line.ends_with(';'));
            let words = statements
                .flat_map(|line| line.split(|it: char| it != '_' && !it.is_ascii_alphanumeric()));
            let is_name = |word: &&str| {
                let is_keyword = [
                    "struct", "return", "int", "unsigned", "break", "goto", "const",
                ]
                .contains(word);
                word.len() > 1
                    && word.starts_with(|it: char| it.is_ascii_lowercase())
                    && !is_keyword
            };
            if let Some(symbol) = random.choice(words.filter(is_name).collect::<Vec<_>>()) {
                run(trial, &files, symbol, seed, &mut score);
            }
        }
        score
    });
    for (score, (_, name, _)) in scores.iter().zip(trials) {
        println!(
            "{name}: {} marks, {} wrong, {:.2}% kept",
            score.marks,
            score.wrong.len(),
            score.percent_kept()
        );
    }
    for (score, (_, name, least_percent)) in scores.iter().zip(trials) {
        score.check(name, least_percent);
    }
}

#[test]
fn on_the_sample_driver() {
    simulate(Path::new("tests/fixtures/ferry"), 5, 5000);
}

#[test]
#[ignore = "unpacks Linux"]
fn on_linux() {
    let corpus = Command::new("tests/corpus").output().unwrap().stdout;
    let linux = Path::new(std::str::from_utf8(&corpus).unwrap().trim()).join("linux");
    simulate(&linux, 12, 200_000);
}
