//! Chooses hits by what they mean: one member's uses, one declaration's, a function's calls, a slot's functions.

use std::ops::Range;
use std::sync::Arc;

use super::referent::Referent;
use crate::model::{Access, Certainty, NameSet, Place};
use crate::syntax::{
    Binder, Carriers, Deed, Language, Lead, Member, Outline, Scratch, Screen, Slot, Target,
};
use crate::tree::FileId;
use crate::tree::analysis::SourceFile;

/// What a probe learned of a hit, which its label then says.
#[derive(Clone, Debug, Default)]
pub(in crate::tree) struct Note {
    /// The members that it was chosen for, or none if its owner is unknown.
    pub members: Option<Vec<Member>>,
    /// It is a macro whose expansion has the use, and does this.
    pub carried: Option<Deed>,
    pub call: Option<Certainty>,
}

/// The declaration at a referent's place.
#[derive(Clone, Debug)]
pub(super) struct Home {
    pub target: Target,
    pub language: Language,
    /// Only what refers to this very declaration means it, and not what another file declares for it.
    pub is_private: bool,
    /// Only its own file can name it.
    pub is_local: bool,
    /// The sources that see it although they do not include its file.
    pub joined: Vec<u32>,
}

/// A term's referent, and what has been found out about it in the tree.
#[derive(Debug)]
pub(super) struct Aim {
    pub referent: Referent,
    /// The term as it was typed, if it had no field: it is that text unless the tree has such a member.
    pub as_text: Option<String>,
    /// `None` if the referent has no place, or one where it is not.
    pub home: Option<Home>,
    /// The names that the member's owner goes by.
    pub owners: Vec<Arc<str>>,
    /// The files that are known to declare the member.
    pub declaring_files: Vec<u32>,
    /// Their languages.
    pub languages: Vec<Language>,
    /// Outside C and C++, all classes that have a member of that name. Any other may inherit it.
    pub rivals: Vec<Arc<str>>,

    pub carriers: Option<Carriers>,
    /// The members that the function is put in.
    pub slots: Vec<Slot>,
    /// A file without the referent's name has hits only if it has one of these.
    pub other_names: NameSet,
}

/// One file, as an aim looks into it.
pub(in crate::tree) struct Sight<'a, 'b> {
    pub file: SourceFile<'b>,
    pub text: &'a str,
    pub outline: &'a Outline,
    pub binder: &'a mut Binder<'b>,
}

pub(in crate::tree) type Hits = Vec<(Range<usize>, Note)>;

/// What is done with a function where it is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::tree) enum FunctionUse {
    Call(Certainty),
    Address,
}

impl Sight<'_, '_> {
    pub fn occurrences(&self, name: &str) -> Vec<Range<usize>> {
        let mut spans = Vec::new();
        self.outline
            .occurrences_of(self.text, name, &mut |span| spans.push(span));
        spans
    }

    fn occurrences_of_any(&self, names: &NameSet) -> Vec<Range<usize>> {
        let mut spans = Vec::new();
        if self.outline.language().has_macros() {
            names.any_in(self.text, &mut |span| {
                spans.extend(
                    (self.outline.place_at(span.start) == Some(Place::Code)).then_some(span),
                );
                false
            });
        }
        spans
    }

    /// Whether a name that means nothing by itself may be a member all the same: a macro's argument, or
    /// one that a class inherits.
    fn may_be_member(&mut self, span: &Range<usize>, screen: &mut Screen) -> bool {
        if !self.outline.language().keeps_names_apart() {
            return self.binder.may_be_inherited(span);
        }
        self.outline.scope_at(span.start).is_some()
            && screen.may_be_member_argument(span)
            && self.binder.binding(span).targets.is_empty()
    }

    /// `f()`, `(*f)()`, or `CALL(f)` where the macro calls its argument.
    pub fn is_called(&self, span: &Range<usize>) -> bool {
        let mut scratch = Scratch::default();
        let label = self.outline.label(self.text, span.clone(), &mut scratch);
        label.tag.is_none()
            && (self
                .outline
                .neighbours_at(self.text, span.clone())
                .is_called
                || (label.access == Some(Access::Call) && label.member == Some("")))
    }
}

impl Aim {
    pub fn new(referent: Referent) -> Self {
        Self {
            referent,
            as_text: None,
            home: None,
            owners: Vec::new(),
            declaring_files: Vec::new(),
            languages: Vec::new(),
            rivals: Vec::new(),
            carriers: None,
            slots: Vec::new(),
            other_names: NameSet::default(),
        }
    }

    pub fn wants(&self, member: &Member) -> bool {
        let is_at_home = |home: &Home| member.target.is_none_or(|target| target == home.target);
        [&member.owner]
            .into_iter()
            .chain(&member.other_owners)
            .any(|it| self.owners.contains(it))
            && self.home.as_ref().is_none_or(is_at_home)
    }

    /// Those of a hit's `members` that are wanted. `None` if it is known to be another's.
    fn chosen(&self, mut members: Vec<Member>) -> Option<Vec<Member>> {
        let is_unknown = members.is_empty();
        members.retain(|member| self.wants(member));
        (is_unknown || !members.is_empty()).then_some(members)
    }

    /// Whether a member's class is known only by name, and no class of that name declares it.
    fn may_inherit(&self, members: &[Member]) -> bool {
        let may = |it: &Member| {
            it.target.is_none() && !self.wants(it) && self.rivals.binary_search(&it.owner).is_err()
        };
        !self.referent.holder.is_empty() && members.iter().any(may)
    }

    /// Whether a file can have hits at all.
    pub fn reaches(&self, file: FileId, language: Language) -> bool {
        match &self.home {
            Some(home) if home.is_local => home.target.file == file.0,
            Some(home) => {
                home.language.shares_names_with(language) || language == Language::Assembly
            }
            None if self.referent.place.is_some() => false,
            None if !self.languages.is_empty() => self
                .languages
                .iter()
                .any(|it| it.shares_names_with(language)),
            None => {
                language.has_expressions()
                    || (language == Language::Assembly && self.referent.holder.is_empty())
            }
        }
    }

    /// Whether a file that has the referent's name, or one of the other names, may have hits. It errs only
    /// towards yes.
    pub fn may_be_in(
        &self,
        file: SourceFile,
        names: &mut dyn Iterator<Item = Range<usize>>,
    ) -> bool {
        let Some(carriers) = self
            .carriers
            .as_ref()
            .filter(|_| file.language.keeps_names_apart())
        else {
            return names.next().is_some() || self.other_names.any_in(file.text, &mut |_| true);
        };
        let mut screen = file.screen();
        let mut has_name = false;
        for span in names {
            has_name = true;
            if screen.may_be_member(&span) {
                return true;
            }
        }
        (has_name
            && (screen.may_have_methods()
                || self.declaring_files.contains(&file.id.0)
                || self.may_define_owner(file.text)))
            || screen.names_a_carrier(carriers)
    }

    /// Whether a text has `owner {` or `} owner`.
    fn may_define_owner(&self, text: &str) -> bool {
        self.owners
            .iter()
            .filter_map(|owner| owner.split('.').next())
            .any(|owner| {
                memchr::memmem::find_iter(text.as_bytes(), owner).any(|at| {
                    text[at + owner.len()..].trim_ascii_start().starts_with('{')
                        || text[..at].trim_ascii_end().ends_with('}')
                })
            })
    }

    /// The uses and declarations of the referent.
    pub fn references(&self, sight: &mut Sight) -> Hits {
        let mut hits = Hits::new();
        let mut screen = sight.file.screen();
        for span in sight.occurrences(&self.referent.name) {
            let members = sight.binder.members(&span);
            let is_declaration = || sight.outline.tag_at(sight.text, span.clone()).is_some();
            let note = match members {
                // A declaration that no record could be read around is no use of the member.
                Some(members)
                    if members.is_empty()
                        && sight.outline.language().has_macros()
                        && is_declaration() =>
                {
                    None
                }
                Some(members)
                    if !sight.outline.language().has_macros() && self.may_inherit(&members) =>
                {
                    Some(Some(Vec::new()))
                }
                Some(members) if !self.referent.holder.is_empty() => self.chosen(members).map(Some),
                None if !self.referent.holder.is_empty() => sight
                    .may_be_member(&span, &mut screen)
                    .then(|| Some(Vec::new())),
                Some(members) => self
                    .is_at_home(members.iter().filter_map(|it| it.target))
                    .then_some(Some(members)),
                None => self.is_meant(sight, &span).then_some(None),
            };
            hits.extend(note.map(|members| {
                (
                    span,
                    Note {
                        members,
                        ..Note::default()
                    },
                )
            }));
        }
        let Some(carriers) = &self.carriers else {
            return hits;
        };
        for span in sight.occurrences_of_any(&carriers.names) {
            let mut note = None::<Note>;
            for carried in sight.binder.carried(&span, carriers) {
                if let Some(members) = self.chosen(carried.members) {
                    let note = note.get_or_insert_default();
                    note.members.get_or_insert_default().extend(members);
                    note.carried = note
                        .carried
                        .take()
                        .into_iter()
                        .chain([carried.deed])
                        .reduce(Deed::merge);
                }
            }
            hits.extend(note.map(|note| (span, note)));
        }
        hits
    }

    fn is_at_home(&self, mut targets: impl Iterator<Item = Target>) -> bool {
        self.home
            .as_ref()
            .is_some_and(|home| targets.any(|target| target == home.target))
    }

    /// Whether a name that is no member may mean the referent.
    fn is_meant(&self, sight: &mut Sight, span: &Range<usize>) -> bool {
        let binding = sight.binder.binding(span);
        match &self.home {
            _ if self.is_at_home(binding.targets.iter().copied()) => true,
            Some(home) if home.is_private => {
                !home.is_local
                    && binding.targets.is_empty()
                    && home.joined.contains(&sight.file.id.0)
            }
            Some(_) => !binding.is_private,
            None => !binding.is_local,
        }
    }

    /// What is done with the function where `span` has its name. `None` where that is something else.
    pub fn use_at(&self, sight: &mut Sight, span: &Range<usize>) -> Option<FunctionUse> {
        let (text, outline) = (sight.text, sight.outline);
        if outline.tag_at(text, span.clone()).is_some() {
            return None;
        }
        let is_called = sight.is_called(span);
        match outline.neighbours_at(text, span.clone()).lead {
            // In C a member is never the function itself, and its calls are found by its slot.
            Lead::MemberAccess if is_called && !outline.language().keeps_names_apart() => {
                Some(FunctionUse::Call(Certainty::Possible))
            }
            Lead::Nothing if self.is_meant(sight, span) => Some(if is_called {
                FunctionUse::Call(Certainty::Direct)
            } else {
                FunctionUse::Address
            }),
            _ => None,
        }
    }

    /// The calls of the function, and those of the members that it is put in.
    pub fn calls(&self, sight: &mut Sight) -> Hits {
        let mut hits = Hits::new();
        if self.referent.holder.is_empty() {
            for span in sight.occurrences(&self.referent.name) {
                if let Some(FunctionUse::Call(certainty)) = self.use_at(sight, &span) {
                    hits.push((
                        span,
                        Note {
                            call: Some(certainty),
                            ..Note::default()
                        },
                    ));
                }
            }
        } else {
            hits = self.references(sight);
            hits.retain(|(span, note)| {
                note.carried
                    .as_ref()
                    .map_or_else(|| sight.is_called(span), |it| it.access == Access::Call)
            });
            for (_, note) in &mut hits {
                let is_known = note
                    .members
                    .as_ref()
                    .is_some_and(|members| !members.is_empty());
                note.call = Some(if is_known {
                    Certainty::Direct
                } else {
                    Certainty::Possible
                });
            }
            return hits;
        }
        for span in sight.occurrences_of_any(&self.other_names) {
            let name = &sight.text[span.clone()];
            let Some(mut members) = sight
                .is_called(&span)
                .then(|| sight.binder.members(&span))
                .flatten()
            else {
                continue;
            };
            let is_unknown = members.is_empty();
            let holds = |slot: &Slot, member: &Member| {
                slot.owner
                    .as_ref()
                    .is_none_or(|owner| *owner == member.owner)
            };
            members.retain(|member| {
                self.slots
                    .iter()
                    .any(|slot| *slot.name == *name && holds(slot, member))
            });
            if is_unknown || !members.is_empty() {
                let (members, call) = (Some(members), Some(Certainty::Possible));
                hits.push((
                    span,
                    Note {
                        members,
                        call,
                        carried: None,
                    },
                ));
            }
        }
        hits
    }

    /// What is put in the member: each function, and each variable that is assigned to it.
    pub fn implementations(&self, sight: &mut Sight) -> Hits {
        let (text, outline) = (sight.text, sight.outline);
        let mut hits = Hits::new();
        // A file is not chosen for what its comments name.
        if sight.occurrences(&self.referent.name).is_empty()
            && sight.occurrences_of_any(&self.other_names).is_empty()
        {
            return hits;
        }
        for span in outline
            .names(text)
            .filter(|_| outline.language().has_macros())
        {
            let neighbours = outline.neighbours_at(text, span.clone());
            let ends_value = text[span.end..]
                .trim_ascii_start()
                .starts_with([',', ';', '}', ')', ':', '/', '#', '\\']);
            if neighbours.lead != Lead::Nothing || !ends_value || &text[span.clone()] == "NULL" {
                continue;
            }
            let is_assigned = text[..span.start]
                .trim_end_matches([' ', '\t', '\r', '\n', '&'])
                .ends_with('=');
            if outline.tag_at(text, span.clone()).is_some()
                || !(is_assigned || sight.binder.binding(&span).may_be_function)
            {
                continue;
            }
            let is_wanted = |slot: &&Slot| {
                *slot.name == *self.referent.name
                    && slot
                        .owner
                        .as_ref()
                        .is_none_or(|owner| self.owners.contains(owner))
            };
            if let Some(slot) = sight.binder.slots(&span).iter().find(is_wanted) {
                let member = |owner| Member {
                    owner,
                    other_owners: Vec::new(),
                    name: slot.name.clone(),
                    target: None,
                };
                let members = Some(slot.owner.clone().map(member).into_iter().collect());
                hits.push((
                    span,
                    Note {
                        members,
                        ..Note::default()
                    },
                ));
            }
        }
        hits
    }
}
