//! Renders labels as short text, so that a case fits on a line.

use std::ops::Range;

use refsift::model::{Alphabet, Label, Place};
use refsift::syntax::{Analyser, Facts, Fragments, Globals, Language, Outline, Scratch, Survey};

pub fn words(text: &str, word: &str) -> Vec<Range<usize>> {
    text.match_indices(word)
        .map(|(start, _)| start..start + word.len())
        .filter(|span| Alphabet::Words.stands_alone(text, span))
        .collect()
}

/// `write via:a member:b in:f#1 by:MACRO`, leaving out what is empty. A tag stands for `declare`.
pub fn render(label: Label) -> String {
    let what = match label.place {
        Some(Place::Code) => label.tag.or(label.access.map(|access| access.word())),
        place => place.map(Place::word),
    };
    let via = label.via.or(label.access.map(|_| "?"));
    let call = label
        .callee
        .zip(label.argument)
        .map(|(callee, argument)| format!("{callee}#{argument}"));
    [
        ("via", via),
        ("member", label.member),
        ("in", call.as_deref()),
        ("by", label.through),
    ]
    .into_iter()
    .filter_map(|(field, value)| Some((field, value.filter(|value| !value.is_empty())?)))
    .fold(what.unwrap_or("-").to_owned(), |text, (field, value)| {
        format!("{text} {field}:{value}")
    })
}

pub fn fragment_labels(text: &str, language: Language, hits: &[Range<usize>]) -> String {
    let mut labels = Vec::new();
    Fragments::default().label(text, language, hits, &mut |index, label| {
        assert_eq!(index, labels.len());
        labels.push(render(label));
    });
    labels.join(", ")
}

#[track_caller]
pub fn check_all(cases: &[(&str, &str)], answer: impl Fn(&str) -> String) {
    let wrong: Vec<String> = cases
        .iter()
        .map(|&(source, expected)| (source, expected, answer(source)))
        .filter(|(_, expected, got)| got != expected)
        .map(|(source, expected, got)| format!("{source}\n  expected {expected}\n       got {got}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// Checks the labels of every `x` in lines whose surroundings are unknown.
#[track_caller]
pub fn check_fragments(language: Language, cases: &[(&str, &str)]) {
    check_all(cases, |text| {
        fragment_labels(text, language, &words(text, "x"))
    });
}

pub fn survey(tree: &[(&str, &str)]) -> Globals {
    tree.iter()
        .map(|&(path, text)| Survey::of(path, Language::of_path(Some(path)), text))
        .collect()
}

/// Analyses the first of a tree's files.
pub fn analyse_with_facts(tree: &[(&str, &str)]) -> (Outline, Facts) {
    let (path, text) = tree[0];
    Analyser::default().file(text, Language::of_path(Some(path)), 0, &survey(tree))
}

pub fn analyse(tree: &[(&str, &str)]) -> Outline {
    analyse_with_facts(tree).0
}

pub fn file_labels(text: &str, outline: &Outline) -> String {
    let mut labels = Vec::new();
    outline.occurrences_of(text, "x", &mut |span| {
        labels.push(render(outline.label(text, span, &mut Scratch::default())));
    });
    labels.join(", ")
}

/// Checks the labels of every `x` in the file `path`, in a tree that also holds `others`.
#[track_caller]
pub fn check_files(path: &str, others: &[(&str, &str)], cases: &[(&str, &str)]) {
    check_all(cases, |text| {
        file_labels(text, &analyse(&[&[(path, text)], others].concat()))
    });
}

/// Checks `name:tag` of every definition.
#[track_caller]
pub fn check_definitions(path: &str, cases: &[(&str, &str)]) {
    check_all(cases, |text| {
        let outline = analyse(&[(path, text)]);
        let each = outline
            .definitions(text)
            .map(|found| format!("{}:{}", &text[found.name], found.tag.word().unwrap()));
        each.collect::<Vec<_>>().join(" ")
    });
}

/// Checks the function around every `x`.
#[track_caller]
pub fn check_scopes(path: &str, cases: &[(&str, &str)]) {
    check_all(cases, |text| {
        let outline = analyse(&[(path, text)]);
        let scope = |hit: Range<usize>| outline.scope_at(hit.start).map_or("-", |name| &text[name]);
        words(text, "x")
            .into_iter()
            .map(scope)
            .collect::<Vec<_>>()
            .join(" ")
    });
}

#[track_caller]
pub fn check_shapes(word: &str, cases: &[(&str, &str)]) {
    check_all(cases, |line| {
        let mut shape = String::from("stale");
        refsift::syntax::shape(line, &words(line, word), &mut shape);
        shape
    });
}
