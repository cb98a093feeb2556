//! Gives the hits of one file their whole labels: the outline's, and what types add to them.

use std::ops::Range;

use super::aim::Note;
use crate::model::Label;
use crate::syntax::{Binder, Member, Scratch};
use crate::tree::analysis::{Analysis, SourceFile};
use crate::tree::effort::Effort;

pub(in crate::tree) struct Labeller<'a> {
    file: SourceFile<'a>,
    pub analysis: &'a Analysis,
    binder: Binder<'a>,
    scratch: Scratch,
    /// Those of the last hit, if it is a member.
    members: Option<Vec<Member>>,
    writer: Option<Box<str>>,
}

impl<'a> Labeller<'a> {
    pub fn new(file: SourceFile<'a>, analysis: &'a Analysis) -> Self {
        Self {
            file,
            analysis,
            binder: analysis.binder(file),
            scratch: Scratch::default(),
            members: None,
            writer: None,
        }
    }

    /// `note` is what choosing the hit has shown. Without one, its owner is sought if that `is_wanted`.
    #[inline]
    pub fn label(
        &mut self,
        span: Range<usize>,
        note: Option<&Note>,
        is_wanted: bool,
        effort: &mut Effort,
    ) -> Label<'_> {
        let text = self.file.text;
        let mut label = self
            .analysis
            .outline
            .label(text, span.clone(), &mut self.scratch);
        self.members = None;
        match note.and_then(|note| note.members.as_ref()) {
            Some(members) => self.members = Some(members.clone()),
            None if is_wanted && label.access.is_some() && self.file.gloss.is_some() => {
                label.owner = self
                    .file
                    .gloss
                    .and_then(|gloss| gloss.owner(&self.analysis.outline, text, &span));
            }
            None if is_wanted && label.access.is_some() => {
                self.members = self.binder.members(&span);
                if self.members.is_some() {
                    effort.resolve();
                }
            }
            None => {}
        }
        if let Some(members) = &self.members {
            label.owner = Some(Member::shared_owner(members).unwrap_or_default());
        }
        if let Some(note) = note {
            label.call = note.call;
            if let Some(deed) = &note.carried {
                label.access = Some(deed.access);
                self.writer.clone_from(&deed.writer);
                label.writer = self.writer.as_deref();
                label.through = Some(&text[span]);
            }
        }
        label
    }

    /// `PATH:LINE` of each declaration that a hit may refer to, with line feeds between.
    pub(super) fn targets(&mut self, span: &Range<usize>, note: Option<&Note>) -> String {
        let members = note
            .and_then(|note| note.members.clone())
            .or_else(|| self.binder.members(span));
        let mut targets = match members {
            Some(members) => members.iter().filter_map(|member| member.target).collect(),
            None => self.binder.binding(span).targets,
        };
        targets.dedup();
        let path = |file| {
            if file == self.file.id.0 {
                self.file.path
            } else {
                self.file.globals.path(file)
            }
        };
        let places: Vec<_> = targets
            .iter()
            .map(|target| format!("{}:{}", path(target.file), target.line))
            .collect();
        places.join("\n")
    }
}
