//! Floors for agreement with clang, on the C in `tests/oracle/corpus`. Clang's answers are checked in,
//! and `tests/oracle/corpus-truth` writes them again.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use refsift::model::{Access, Label};
use refsift::syntax::{Fragments, Language};
use refsift::tree::{Search, read_folder};
use serde::Deserialize;

/// One name, as clang sees it.
#[derive(Debug, Deserialize)]
struct Truth {
    path: String,
    line: u32,
    column: usize,
    symbol: String,
    scope: String,
    tag: String,
    access: String,
    member: String,
    in_macro: u8,
    owner: String,
    target: String,
}

fn oracle_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/oracle")
        .join(name)
}

fn truths() -> Vec<Truth> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .from_path(oracle_path("corpus.tsv"))
        .unwrap();
    let truths: Vec<Truth> = reader.deserialize().map(Result::unwrap).collect();
    assert!(truths.len() >= 500, "corpus.tsv has lost rows");
    truths
}

fn access_word(label: Label) -> &'static str {
    label.access.map_or("", Access::word)
}

#[track_caller]
fn check_floor(what: &str, floor_percent: f64, total: usize, misses: &[String]) {
    let percent = 100.0 * (total - misses.len()) as f64 / total as f64;
    assert!(
        percent >= floor_percent,
        "{what}: {percent:.2}% right\n{}",
        misses.join("\n")
    );
}

#[test]
fn a_tree_agrees_with_clang() {
    let mut tree = read_folder(&oracle_path("corpus")).unwrap();
    let mut search = Search::new("refs:*").unwrap();
    search.find_targets();
    let listing = search.run(&mut tree).unwrap();
    let mut answers = HashMap::new();
    for id in listing.rows.ids() {
        let row = listing.rows.get(id);
        for entry in listing.hits.entries(id) {
            let hit = listing.hits.get(entry);
            let place = (
                row.path.unwrap(),
                row.line.unwrap(),
                hit.span.start + 1,
                &row.text[hit.span],
            );
            let [scope, tag, member, owner] =
                [row.scope, hit.label.tag, hit.label.member, hit.label.owner]
                    .map(Option::unwrap_or_default);
            let target = listing
                .hits
                .targets(entry)
                .unwrap()
                .collect::<Vec<_>>()
                .join(" ");
            let fields =
                [scope, tag, access_word(hit.label), member, owner, &target].map(str::to_owned);
            answers.insert(place, fields);
        }
    }
    let truths = truths();
    for (field, what) in ["scope", "tag", "access", "member", "owner", "target"]
        .into_iter()
        .enumerate()
    {
        let miss = |truth: &Truth| {
            let expected = [
                &truth.scope,
                &truth.tag,
                &truth.access,
                &truth.member,
                &truth.owner,
                &truth.target,
            ][field];
            // Clang names no target for what is external, or for what a macro declares.
            let is_judged = what != "target" || !(expected.is_empty() || truth.access == "declare");
            let answer =
                answers.get(&(&truth.path[..], truth.line, truth.column, &truth.symbol[..]));
            let answer = answer.map(|fields| &fields[field]);
            (is_judged && answer != Some(expected)).then(|| format!("{answer:?} for {truth:?}"))
        };
        check_floor(
            what,
            100.0,
            truths.len(),
            &truths.iter().filter_map(miss).collect::<Vec<_>>(),
        );
    }
}

/// A listing lacks the tree's macros, so their arguments are not judged.
#[test]
fn lone_lines_agree_with_clang_or_say_unknown() {
    let truths: Vec<_> = truths()
        .into_iter()
        .filter(|truth| truth.in_macro == 0)
        .collect();
    let (mut wrong, mut unknown) = (Vec::new(), Vec::new());
    for truth in &truths {
        let text = std::fs::read_to_string(oracle_path("corpus").join(&truth.path)).unwrap();
        let line = text.lines().nth(truth.line as usize - 1).unwrap();
        let hit = truth.column - 1..truth.column - 1 + truth.symbol.len();
        let mut answer = "";
        Fragments::default().label(line, Language::C, &[hit], &mut |_, label| {
            answer = access_word(label)
        });
        if answer != truth.access {
            let misses = if answer == "unknown" {
                &mut unknown
            } else {
                &mut wrong
            };
            misses.push(format!("{answer:?} for {truth:?}"));
        }
    }
    // The one miss is an old-style head, `is_digit(letter)`, which alone reads as a call.
    check_floor("not wrong", 99.7, truths.len(), &wrong);
    check_floor("known", 100.0, truths.len(), &unknown);
}

#[test]
fn the_truth_covers_every_file_of_the_corpus() {
    let tree = read_folder(&oracle_path("corpus")).unwrap();
    let sources = tree
        .file_ids()
        .map(|file| tree.path(file).to_owned())
        .filter(|path| path.ends_with(".c"));
    let covered: BTreeSet<_> = truths().into_iter().map(|truth| truth.path).collect();
    assert_eq!(
        sources.collect::<BTreeSet<_>>(),
        covered,
        "run tests/oracle/corpus-truth"
    );
}
