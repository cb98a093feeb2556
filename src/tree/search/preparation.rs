//! Finds out what a plan's terms mean in a tree, before any row is listed: who owns a member, which
//! macros use it, which members a function is put in.

use std::ops::Range;

use super::aim::{Aim, FunctionUse, Home, Sight};
use super::narrowing::{files_with_function, files_with_member};
use super::notices;
use super::plan::Plan;
use super::probe::{Probe, Sought};
use super::walk::Walk;
use crate::compact_sort::CompactSort;
use crate::model::Alphabet;
use crate::syntax::{Carriers, Member, Slot, Target, members_of};
use crate::tree::analysis::{Analysis, AnalysisCache, SourceFile};
use crate::tree::effort::Effort;
use crate::tree::published::Index;
use crate::tree::{Catalog, FileId, Tree};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Start,
    /// No header has the member, so the sources are asked.
    Owners,
    Carriers,
    Slots,
}

/// What files tell of one aim.
#[derive(Default)]
pub(in crate::tree) struct Findings {
    members: Vec<Member>,
    /// Outside C and C++, the members of that name in any class.
    of_classes: Vec<Member>,
    slots: Vec<Slot>,
    /// Where the function is named without being called, and whether it is put in a member there.
    pub addresses: Vec<(FileId, Range<usize>, bool)>,
}

impl Findings {
    pub(super) fn absorb(&mut self, other: Self) {
        self.members.extend(other.members);
        self.of_classes.extend(other.of_classes);
        self.slots.extend(other.slots);
        self.addresses.extend(other.addresses);
    }
}

/// Asks every file that is left in a walk, or as many as it has time for. Says whether it is finished.
pub(super) type Driver<'a> =
    &'a dyn Fn(&mut Walk, &mut Tree, &mut Effort, &Ask, &mut Findings) -> bool;
pub(super) type Ask<'a> =
    dyn Fn(SourceFile, &mut AnalysisCache, &mut Effort) -> Option<Findings> + Sync + 'a;

/// The driver that takes turns with other work.
pub(super) fn in_steps(
    walk: &mut Walk,
    tree: &mut Tree,
    effort: &mut Effort,
    ask: &Ask,
    all: &mut Findings,
) -> bool {
    while let Some(findings) = walk.next(tree, effort, &|_| false, ask) {
        all.absorb(findings);
    }
    walk.is_finished(tree)
}

#[derive(Default)]
pub(in crate::tree) struct Preparation {
    /// The number of the probe that is being prepared.
    probe: usize,
    stage: Stage,
    pub(super) walk: Walk,
    pub findings: Findings,
    /// Whole sentences about what the terms turned out to mean.
    pub notices: Vec<String>,
}

impl Preparation {
    /// Works while effort remains, and says whether it is finished. The tree's survey must be.
    pub(super) fn step(
        &mut self,
        plan: &mut Plan,
        tree: &mut Tree,
        effort: &mut Effort,
        drive: Driver,
    ) -> bool {
        while let Some(probe) = plan.probes.get_mut(self.probe) {
            if probe.aim.is_some() && !effort.remains() {
                return false;
            }
            match self.advance(probe, tree, effort, drive) {
                Some(Some(stage)) => self.stage = stage,
                Some(None) => {
                    self.probe += 1;
                    self.stage = Stage::Start;
                }
                None => return false,
            }
        }
        true
    }

    pub(super) fn is_finished(&self, plan: &Plan) -> bool {
        plan.probes[self.probe..]
            .iter()
            .all(|probe| probe.aim.is_none())
    }

    /// Gives the next stage, or `Some(None)` after the last. `None` if this one must go on later.
    fn advance(
        &mut self,
        probe: &mut Probe,
        tree: &mut Tree,
        effort: &mut Effort,
        drive: Driver,
    ) -> Option<Option<Stage>> {
        let sought = probe.sought;
        let Some(aim) = probe.aim.as_deref_mut() else {
            return Some(None);
        };
        let name = aim.referent.name.clone();
        match self.stage {
            Stage::Start => {
                self.find_home(aim, tree, effort)?;
                self.walk.restart(tree);
                if aim.referent.holder.is_empty() {
                    return Some((sought == Sought::Call).then_some(Stage::Slots));
                }
                let (globals, parsed) = tree.types();
                self.findings.members =
                    members_of(globals, parsed, &aim.referent.holder(), Some(&name));
                Some(Some(Stage::Owners))
            }
            Stage::Owners => {
                let is_in_header = self.walk.progress(tree).done == 0
                    && self.findings.members.iter().any(|it| it.target.is_some());
                let ask = |file: SourceFile, cache: &mut AnalysisCache, effort: &mut Effort| {
                    members_in(aim, file, cache, effort)
                };
                (is_in_header
                    || (self.narrow(aim, tree, files_with_member)
                        && drive(&mut self.walk, tree, effort, &ask, &mut self.findings)))
                .then_some(())?;
                Some(self.settle_owners(probe, tree))
            }
            Stage::Carriers => {
                let (globals, parsed) = tree.types();
                let mut carriers = aim.carriers.take().unwrap_or_else(|| Carriers::new(&name));
                let is_finished = carriers.step(globals, parsed, &|member| aim.wants(member));
                effort.read(globals.file_count() * 500);
                aim.other_names = carriers.names.clone();
                aim.carriers = Some(carriers);
                Some((!is_finished).then_some(Stage::Carriers))
            }
            Stage::Slots => {
                let ask = |file: SourceFile, cache: &mut AnalysisCache, effort: &mut Effort| {
                    addresses_in(aim, file, cache, effort)
                };
                (self.narrow(aim, tree, files_with_function)
                    && drive(&mut self.walk, tree, effort, &ask, &mut self.findings))
                .then_some(())?;
                aim.slots = std::mem::take(&mut self.findings.slots);
                aim.slots.compact_sort();
                aim.slots.dedup();
                aim.other_names = aim.slots.iter().map(|slot| &*slot.name).collect();
                self.notices
                    .extend(notices::of_callers(aim, &self.findings.addresses));
                Some(None)
            }
        }
    }

    /// Keeps the walk to the files that a published tree's index gives. Says whether it can begin.
    fn narrow(
        &mut self,
        aim: &Aim,
        tree: &mut Tree,
        files: fn(&Aim, &mut Index, &Catalog) -> Option<Vec<FileId>>,
    ) -> bool {
        let Some((index, catalog)) = tree
            .index_and_catalog()
            .filter(|_| self.walk.candidates.is_none())
        else {
            return true;
        };
        self.walk.candidates = files(aim, index, catalog);
        self.walk.candidates.is_some()
    }

    /// `None` if its file's text must be waited for.
    fn find_home(&mut self, aim: &mut Aim, tree: &mut Tree, effort: &mut Effort) -> Option<()> {
        let Some((path, line)) = &aim.referent.place else {
            return Some(());
        };
        if let Some(id) = tree.file(path) {
            tree.request(id).then_some(())?;
            let (file, cache) = tree.file_and_cache(id)?;
            aim.home = home_at(file, &cache.get(file, effort), &aim.referent.name, *line);
        }
        if let Some(home) = aim
            .home
            .as_mut()
            .filter(|home| home.is_private && !home.is_local)
        {
            home.joined = tree.types().0.joined_sources(home.target.file);
        }
        if aim.home.is_none() {
            self.notices.push(format!(
                "The tree has no declaration of {} at {path}:{line}.",
                aim.referent.name
            ));
        }
        Some(())
    }

    fn settle_owners(&mut self, probe: &mut Probe, tree: &Tree) -> Option<Stage> {
        let aim = probe.aim.as_deref_mut()?;
        let mut members = std::mem::take(&mut self.findings.members);
        let of_classes = std::mem::take(&mut self.findings.of_classes);
        aim.rivals = of_classes
            .iter()
            .map(|member| member.owner.clone())
            .collect();
        aim.rivals.compact_sort();
        members.extend(of_classes.into_iter().filter(|it| {
            aim.referent
                .holder
                .last()
                .is_some_and(|class| *class == *it.owner)
        }));
        aim.declaring_files = members
            .iter()
            .filter_map(|member| Some(member.target?.file))
            .collect();
        aim.languages = aim
            .declaring_files
            .iter()
            .map(|&file| tree.catalog().language(FileId(file)))
            .collect();
        aim.languages.dedup();

        let is_defined = !aim.declaring_files.is_empty();
        aim.owners = members.into_iter().map(|member| member.owner).collect();
        self.notices.extend(notices::of_member(aim, is_defined));
        if let Some(text) = aim.as_text.clone().filter(|_| !is_defined) {
            probe.become_text(text);
            return None;
        }
        aim.owners.push(aim.referent.holder.join(".").into());
        aim.owners.compact_sort();
        aim.owners.dedup();
        if probe.sought == Sought::Implementation {
            // An initialiser that goes by position names only the record, or one that holds it.
            let records = aim
                .owners
                .iter()
                .filter_map(|owner| owner.split('.').next());
            aim.other_names = tree.types().0.names_built_on(&records.collect());
        }
        matches!(probe.sought, Sought::Reference | Sought::Call).then_some(Stage::Carriers)
    }
}

fn home_at(file: SourceFile, analysis: &Analysis, name: &str, line: u32) -> Option<Home> {
    let line_span = analysis.lines.span_of(file.text, line)?;
    let mut declared = None;
    analysis
        .outline
        .occurrences_of(file.text, name, &mut |span| {
            if line_span.contains(&span.start)
                && analysis.outline.tag_at(file.text, span.clone()).is_some()
            {
                declared.get_or_insert(span);
            }
        });
    let binding = analysis.binder(file).binding(&declared?);
    Some(Home {
        target: Target {
            file: file.id.0,
            line,
        },
        language: analysis.outline.language(),
        is_private: binding.is_private,
        is_local: binding.is_local,
        joined: Vec::new(),
    })
}

/// Looks into a file if it has each of `names`.
fn look_into<T>(
    file: SourceFile,
    names: &[&str],
    cache: &mut AnalysisCache,
    effort: &mut Effort,
    look: impl FnOnce(&mut Sight) -> T,
) -> Option<T> {
    effort.scan(file.text.len());
    let has = |name: &&str| {
        let mut starts = memchr::memmem::find_iter(file.text.as_bytes(), name);
        starts.any(|start| Alphabet::Code.stands_alone(file.text, &(start..start + name.len())))
    };
    names.iter().all(has).then_some(())?;
    let analysis = cache.get(file, effort);
    effort.read(file.text.len());
    Some(look(&mut Sight {
        file,
        text: file.text,
        outline: &analysis.outline,
        binder: &mut analysis.binder(file),
    }))
}

fn members_in(
    aim: &Aim,
    file: SourceFile,
    cache: &mut AnalysisCache,
    effort: &mut Effort,
) -> Option<Findings> {
    let (holder, name) = (aim.referent.holder(), &*aim.referent.name);
    if !file.language.has_macros() {
        file.language.has_expressions().then_some(())?;
        return look_into(file, &[name], cache, effort, |sight| {
            let spelled = sight
                .occurrences(name)
                .pop()
                .map(|span| &sight.file.text[span]);
            let of_classes = spelled
                .map(|name| sight.binder.declared_members(name))
                .unwrap_or_default();
            Findings {
                of_classes,
                ..Findings::default()
            }
        });
    }
    look_into(file, &[holder[0], name], cache, effort, |sight| Findings {
        members: sight.binder.members_of(&holder, Some(name)),
        ..Findings::default()
    })
}

fn addresses_in(
    aim: &Aim,
    file: SourceFile,
    cache: &mut AnalysisCache,
    effort: &mut Effort,
) -> Option<Findings> {
    aim.reaches(file.id, file.language).then_some(())?;
    look_into(file, &[&aim.referent.name], cache, effort, |sight| {
        let mut findings = Findings::default();
        for span in sight.occurrences(&aim.referent.name) {
            if !sight.is_called(&span) && aim.use_at(sight, &span) == Some(FunctionUse::Address) {
                let slots = sight.binder.slots(&span);
                findings.addresses.push((file.id, span, !slots.is_empty()));
                findings.slots.extend(slots);
            }
        }
        findings
    })
}
