//! Says whether a published tree has the pieces that a question needs, and asks for those that it lacks.

use super::about_source::description_in;
use super::completion::complete_search;
use crate::engine::desk::Desk;
use crate::protocol::{
    AnyQuestion, CalleesAt, CallersOf, Complete, DefinitionsAt, DescriptionAt, FindFrom,
    FunctionAt, MeaningAt, OutlineOf, SourceOf, TextOf, UsesAt,
};
use crate::query::Dialect;

/// The file that a question is about, and whether names in it must be resolved.
fn subject(question: &AnyQuestion) -> Option<(&str, bool)> {
    use AnyQuestion as Any;
    match question {
        Any::OutlineOf(OutlineOf { path, .. })
        | Any::TextOf(TextOf { path, .. })
        | Any::SourceOf(SourceOf {
            path,
            is_earlier: false,
            ..
        }) => Some((path, false)),
        Any::FunctionAt(FunctionAt { at })
        | Any::DescriptionAt(DescriptionAt { at })
        | Any::UsesAt(UsesAt { at, .. })
        | Any::FindFrom(FindFrom { at, .. }) => Some((&at.path, false)),
        Any::CallersOf(CallersOf { in_file, .. }) => Some((in_file, true)),
        Any::MeaningAt(MeaningAt { at })
        | Any::DefinitionsAt(DefinitionsAt { at, .. })
        | Any::CalleesAt(CalleesAt { at, .. }) => Some((&at.path, true)),
        Any::Complete(_)
        | Any::SkippedLines(_)
        | Any::SourceOf(_)
        | Any::GutterOf(_)
        | Any::IncludedBy(_)
        | Any::FoldersOf(_)
        | Any::GoneMarks(_)
        | Any::SkippedFiles(_)
        | Any::FilesLike(_)
        | Any::WhatWouldLeave(_)
        | Any::WriteFile(_)
        | Any::PackLink(_) => None,
    }
}

/// What the user is told is being fetched.
pub fn awaited(question: &AnyQuestion) -> String {
    match subject(question) {
        Some((_, true)) => "the tree's types".to_owned(),
        Some((path, false)) => path.to_owned(),
        None => "completions".to_owned(),
    }
}

pub fn is_ready(desk: &mut Desk, question: &AnyQuestion) -> bool {
    let Some(tree) = desk.tree().ok().filter(|tree| tree.is_published()) else {
        return true;
    };
    if let AnyQuestion::Complete(Complete {
        dialect: Dialect::Search,
        text,
        caret,
    }) = question
    {
        tree.pieces().map(|pieces| pieces.take_wants());
        complete_search(Some(tree), text, *caret);
        return !tree.is_awaiting();
    }
    // The declaration may be in another file.
    if let AnyQuestion::DescriptionAt(DescriptionAt { at }) = question {
        tree.pieces().map(|pieces| pieces.take_wants());
        description_in(tree, at);
        return !tree.is_awaiting();
    }
    subject(question).is_none_or(|(path, resolves)| {
        let has_text = tree.file(path).is_none_or(|file| tree.request(file));
        (!resolves || tree.request_types()) && has_text
    })
}
