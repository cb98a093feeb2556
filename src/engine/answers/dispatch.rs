//! Hands each question to what answers it.

use super::{about_listings, about_source, about_tree, completion, readiness};
use crate::engine::jobs::{AwaitPieces, Purpose};
use crate::engine::parts::Parts;
use crate::protocol::{AnyQuestion, Question, QuestionId, Reply};

pub fn answer(parts: &mut Parts, id: QuestionId, question: AnyQuestion) {
    fn reply<Q: Question>(
        parts: &mut Parts,
        id: QuestionId,
        question: Q,
        answer: impl FnOnce(&mut Parts, Q) -> Result<Q::Answer, String>,
    ) {
        let bytes = answer(parts, question).map(|answer| Q::encode(&answer));
        parts.outbox.send(Reply::Answer(id, bytes));
    }
    if !readiness::is_ready(&mut parts.desk, &question) {
        let purpose = Purpose::Lookup(id, readiness::awaited(&question));
        parts.jobs.start(
            purpose,
            AwaitPieces {
                id,
                question,
                is_ready: readiness::is_ready,
            },
        );
        return;
    }
    let started = match question {
        AnyQuestion::Complete(it) => return reply(parts, id, it, completion::complete),
        AnyQuestion::SkippedLines(it) => {
            return reply(parts, id, it, about_listings::skipped_lines);
        }
        AnyQuestion::GoneMarks(it) => return reply(parts, id, it, about_listings::gone_marks),
        AnyQuestion::WhatWouldLeave(it) => return reply(parts, id, it, about_listings::leaving),
        AnyQuestion::PackLink(it) => return reply(parts, id, it, about_listings::pack_link),
        AnyQuestion::WriteFile(it) => about_listings::start_file(parts, id, it),
        AnyQuestion::SkippedFiles(it) => return reply(parts, id, it, about_tree::skipped_files),
        AnyQuestion::FilesLike(it) => return reply(parts, id, it, about_tree::files_like),
        AnyQuestion::OutlineOf(it) => return reply(parts, id, it, about_tree::outline),
        AnyQuestion::FunctionAt(it) => return reply(parts, id, it, about_tree::function_at),
        AnyQuestion::MeaningAt(it) => return reply(parts, id, it, about_tree::meaning_at),
        AnyQuestion::FoldersOf(it) => return reply(parts, id, it, about_tree::folders),
        AnyQuestion::SourceOf(it) => return reply(parts, id, it, about_source::lines),
        AnyQuestion::TextOf(it) => return reply(parts, id, it, about_source::text),
        AnyQuestion::DescriptionAt(it) => return reply(parts, id, it, about_source::description),
        AnyQuestion::UsesAt(it) => return reply(parts, id, it, about_source::uses),
        AnyQuestion::IncludedBy(it) => return reply(parts, id, it, about_source::included),
        AnyQuestion::FindFrom(it) => return reply(parts, id, it, about_source::find),
        AnyQuestion::GutterOf(it) => return reply(parts, id, it, about_source::gutter),
        AnyQuestion::DefinitionsAt(it) => about_tree::start_definitions(parts, id, it),
        AnyQuestion::CalleesAt(it) => about_tree::start_callees(parts, id, it),
        AnyQuestion::CallersOf(it) => about_tree::start_callers(parts, id, it),
    };
    if let Err(problem) = started {
        parts.outbox.send(Reply::Answer(id, Err(problem)));
    }
}
