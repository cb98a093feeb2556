//! What a run declares, and the finding that each of its results makes with that.

use std::borrow::Cow;

use foldhash::HashMap;

use super::message::spelled;
use super::schema::{
    Artifact, ArtifactLocation, Component, Invocation, Location, LogicalLocation, Message,
    Reference, Rule, SarifResult, Step, Tool, at,
};
use super::uri::{is_absolute, path_of};
use crate::import::error::ImportError;
use crate::import::findings::severity_of;
use crate::import::json::JsonString;
use crate::import::notices::Notice;
use crate::import::scan::MAX_PATH_BYTES;
use crate::import::sink::Sink;
use crate::model::{ColumnUnit, MAX_TEXT_BYTES, Note, NoteKind, Report, Row, Severity};

#[derive(Default)]
pub struct Run {
    pub tool: Tool<'static>,
    pub artifacts: Vec<Artifact<'static>>,
    pub bases: HashMap<String, ArtifactLocation<'static>>,
    pub invocations: Vec<Invocation<'static>>,
    pub logical_locations: Vec<LogicalLocation<'static>>,
    pub steps: Vec<Step<'static>>,
    pub counts_characters: bool,
    /// By a rule's id or GUID, the numbers of its component, of which the driver is 0, and of the rule there.
    rules: HashMap<String, (usize, usize)>,
    /// By the number of an invocation and a rule's id.
    levels: HashMap<(usize, String), String>,
}

/// A rule, as far as it is known, and the component whose messages it may use.
#[derive(Clone, Copy)]
struct Described<'a> {
    component: &'a Component<'static>,
    rule: Option<&'a Rule<'static>>,
}

fn text<'a>(string: &'a Option<JsonString>) -> Option<&'a str> {
    string.as_ref().map(|string| &*string.0)
}

fn counted(number: Option<i64>) -> Option<u32> {
    u32::try_from(number?).ok().filter(|&it| it > 0)
}

impl Run {
    /// Comes once all of the run has been read, and before its results.
    pub fn complete(&mut self, sink: &mut Sink) {
        let mut rules = HashMap::default();
        for (number, component) in self.components().enumerate() {
            for (index, rule) in component.rules.iter().flatten().enumerate() {
                for name in [&rule.id, &rule.guid].into_iter().filter_map(text) {
                    rules.entry(name.to_owned()).or_insert((number, index));
                }
            }
        }
        self.rules = rules;
        let mut levels = HashMap::default();
        for (number, invocation) in self.invocations.iter().enumerate() {
            for change in &invocation.rule_configuration_overrides {
                let rule = self.describe(Some(&change.descriptor), None, None).rule;
                let id = rule
                    .and_then(|it| text(&it.id))
                    .or(text(&change.descriptor.id));
                levels.extend(
                    id.zip(text(&change.configuration.level))
                        .map(|(id, it)| ((number, id.to_owned()), it.to_owned())),
                );
            }
            let is_problem =
                |level: Option<&str>| matches!(level, None | Some("error" | "warning"));
            for problem in invocation
                .tool_execution_notifications
                .iter()
                .filter(|it| is_problem(text(&it.level)))
            {
                sink.notice(
                    Notice::ToolMessage,
                    text(&problem.message.text).unwrap_or_default(),
                );
            }
            if invocation.execution_successful == Some(false) {
                sink.notice(Notice::RunFailed, self.tool_name().unwrap_or_default());
            }
        }
        self.levels = levels;
    }

    pub fn tool_name(&self) -> Option<&str> {
        text(&self.tool.driver.name)
    }

    fn components(&self) -> impl Iterator<Item = &Component<'static>> {
        std::iter::once(&self.tool.driver).chain(&self.tool.extensions)
    }

    fn describe(
        &self,
        reference: Option<&Reference>,
        index: Option<i64>,
        id: Option<&str>,
    ) -> Described<'_> {
        let named = reference
            .and_then(|it| it.tool_component.as_ref())
            .and_then(|wanted| {
                let is_it = |it: &&Component| {
                    [(&it.guid, &wanted.guid), (&it.name, &wanted.name)]
                        .iter()
                        .any(|(a, b)| a.is_some() && text(a) == text(b))
                };
                at(&self.tool.extensions, wanted.index).or_else(|| self.components().find(is_it))
            });
        let component = named.unwrap_or(&self.tool.driver);
        let index = index
            .filter(|&it| it >= 0)
            .or(reference.and_then(|it| it.index));
        if let Some(rule) = at(component.rules.as_deref().unwrap_or_default(), index) {
            return Described {
                component,
                rule: Some(rule),
            };
        }
        let id = id.or(reference.and_then(|it| text(&it.id)));
        // An id may go on past its rule's, as in `CA5350/md5`.
        let names = [
            reference.and_then(|it| text(&it.guid)),
            id,
            id.and_then(|id| Some(id.rsplit_once('/')?.0)),
        ];
        match names
            .into_iter()
            .flatten()
            .find_map(|name| self.rules.get(name))
        {
            Some(&(number, index)) => {
                let component = number
                    .checked_sub(1)
                    .map_or(&self.tool.driver, |it| &self.tool.extensions[it]);
                Described {
                    component,
                    rule: component.rules.as_ref().map(|rules| &rules[index]),
                }
            }
            None => Described {
                component,
                rule: None,
            },
        }
    }

    fn path<'a>(&'a self, mut location: &'a ArtifactLocation<'a>) -> Option<Cow<'a, str>> {
        /// Bases may name each other in a ring.
        const DEEPEST: usize = 32;
        if location.uri.is_none() {
            location = at(&self.artifacts, location.index)?.location.as_ref()?;
        }
        let mut uri = Cow::from(text(&location.uri)?);
        let base_of = |it: &ArtifactLocation| self.bases.get(text(&it.uri_base_id)?);
        for base in std::iter::successors(base_of(location), |it| base_of(it)).take(DEEPEST) {
            if let Some(folder) = text(&base.uri)
                .filter(|it| !it.is_empty() && !is_absolute(&uri) && uri.len() <= MAX_PATH_BYTES)
            {
                let slash = if folder.ends_with('/') { "" } else { "/" };
                uri = format!("{folder}{slash}{}", uri.trim_start_matches("./")).into();
            }
        }
        Some(match uri {
            Cow::Borrowed(uri) => path_of(uri),
            Cow::Owned(uri) => path_of(&uri).into_owned().into(),
        })
    }

    fn message<'a>(
        message: Option<&'a Message>,
        described: Described<'a>,
    ) -> Result<Cow<'a, str>, ImportError> {
        let Some(message) = message else {
            return Ok("".into());
        };
        let declared = || {
            let id = text(&message.id)?;
            let of_rule = described.rule.and_then(|rule| rule.message_strings.get(id));
            text(
                &of_rule
                    .or_else(|| described.component.global_message_strings.get(id))?
                    .text,
            )
        };
        let arguments = message.arguments.as_deref().unwrap_or_default();
        match text(&message.text)
            .or_else(declared)
            .or(text(&message.markdown))
        {
            Some(template) => spelled(template, arguments),
            // Its template is in another file, so this is all that is known.
            None => Ok(Vec::from_iter(
                text(&message.id)
                    .into_iter()
                    .chain(arguments.iter().map(|it| &*it.0)),
            )
            .join(", ")
            .into()),
        }
    }

    fn note<'a>(
        &'a self,
        kind: NoteKind,
        location: &'a Location<'a>,
        described: Described<'a>,
    ) -> Result<Note<'a>, ImportError> {
        let physical = location.physical_location.as_ref();
        let region = physical.and_then(|it| it.region.as_ref());
        Ok(Note {
            kind,
            path: physical.and_then(|it| self.path(it.artifact_location.as_ref()?)),
            line: region.and_then(|it| counted(it.start_line)),
            column: region.and_then(|it| counted(it.start_column)),
            message: Self::message(
                location
                    .message
                    .as_ref()
                    .or(region.and_then(|it| it.message.as_ref())),
                described,
            )?,
        })
    }

    fn notes<'a>(
        &'a self,
        result: &'a SarifResult<'a>,
        described: Described<'a>,
    ) -> Result<Vec<Note<'a>>, ImportError> {
        let (mut notes, mut bytes) = (Vec::new(), 0);
        let mut add = |note: Note<'a>| {
            bytes += note.message.len() + note.path.as_ref().map_or(0, |it| it.len());
            notes.push(note);
            if bytes > MAX_TEXT_BYTES / 4 {
                Err(ImportError::TooMuchText)
            } else {
                Ok(())
            }
        };
        let remark = |kind, message| Note {
            kind,
            message,
            ..Note::default()
        };
        for location in result
            .locations
            .iter()
            .flatten()
            .skip(1)
            .chain(result.related_locations.iter().flatten())
        {
            add(self.note(NoteKind::Note, location, described)?)?;
        }
        let flows = result.code_flows.iter().flatten().flat_map(|flow| {
            flow.thread_flows
                .iter()
                .map(|it| (&flow.message, &it.locations))
        });
        let stacks = result
            .stacks
            .iter()
            .flatten()
            .map(|stack| (&stack.message, &stack.frames));
        for (index, (title, steps)) in flows.chain(stacks).enumerate() {
            if title.is_some() || index > 0 {
                let title = Self::message(title.as_ref(), described)?;
                add(remark(
                    NoteKind::Note,
                    if title.is_empty() {
                        "Another way here".into()
                    } else {
                        title
                    },
                ))?;
            }
            for step in steps {
                if let Some(location) = step
                    .location
                    .as_ref()
                    .or_else(|| at(&self.steps, step.index)?.location.as_ref())
                {
                    add(self.note(NoteKind::Step, location, described)?)?;
                }
            }
        }
        for suppression in result.suppressions.iter().flatten() {
            let reason = text(&suppression.justification).unwrap_or_default();
            add(match (text(&suppression.status), text(&suppression.kind)) {
                (Some("rejected"), _) => remark(
                    NoteKind::Note,
                    format!("A suppression was rejected. {reason}")
                        .trim_end()
                        .to_owned()
                        .into(),
                ),
                (Some("underReview"), _) => remark(
                    NoteKind::Note,
                    format!("A suppression is under review. {reason}")
                        .trim_end()
                        .to_owned()
                        .into(),
                ),
                (_, Some("inSource")) => remark(NoteKind::SuppressedInSource, reason.into()),
                _ => remark(NoteKind::Suppressed, reason.into()),
            })?;
        }
        Ok(notes)
    }

    fn severity(&self, result: &SarifResult, rule: Option<&Rule>) -> Severity {
        let overridden = || {
            let invocation =
                usize::try_from(result.provenance.as_ref()?.invocation_index.unwrap_or(0)).ok()?;
            Some(
                self.levels
                    .get(&(invocation, text(&rule?.id)?.to_owned()))?
                    .as_str(),
            )
        };
        let of_kind = text(&result.kind)
            .filter(|&kind| kind != "fail")
            .map(|_| "none");
        match text(&result.level)
            .or(of_kind)
            .or_else(overridden)
            .or_else(|| text(&rule?.default_configuration.level))
        {
            Some("none") => Severity::Note,
            level => level.and_then(severity_of).unwrap_or(Severity::Warning),
        }
    }

    fn function<'a>(&'a self, location: &'a Location<'a>) -> Option<&'a str> {
        let own = location.logical_locations.as_ref()?.first()?;
        let known = at(&self.logical_locations, own.index).unwrap_or(own);
        let is_function = matches!(
            text(&own.kind).or(text(&known.kind)),
            Some("function" | "member")
        );
        text(&own.name)
            .or(text(&known.name))
            .or(text(&own.fully_qualified_name))
            .filter(|_| is_function)
    }

    pub fn add(&self, result: &SarifResult, sink: &mut Sink) -> Result<(), ImportError> {
        let described = self.describe(
            result.rule.as_ref(),
            result.rule_index,
            text(&result.rule_id),
        );
        let location = result.locations.iter().flatten().next();
        let place = location
            .map(|it| self.note(NoteKind::Note, it, described))
            .transpose()?
            .unwrap_or_default();
        let mut message = Self::message(result.message.as_ref(), described)?;
        if message.is_empty() {
            message = Self::message(
                described.rule.and_then(|it| it.short_description.as_ref()),
                described,
            )?;
        }
        let mut notes = self.notes(result, described)?;
        if !place.message.is_empty() && place.message != message {
            notes.insert(0, place.clone());
        }
        let snippet = location.and_then(|it| {
            text(
                &it.physical_location
                    .as_ref()?
                    .region
                    .as_ref()?
                    .snippet
                    .as_ref()?
                    .text,
            )
        });
        let id = text(&result.rule_id)
            .or_else(|| text(&result.rule.as_ref()?.id))
            .or_else(|| text(&described.rule?.id));
        let report = Report {
            rule: id.map(Cow::from),
            severity: Some(self.severity(result, described.rule)),
            message,
            column: place.column,
            column_unit: if self.counts_characters {
                ColumnUnit::Character
            } else {
                ColumnUnit::Utf16
            },
            tool: self.tool_name().map(Cow::from),
            // semgrep withholds the code from those who have not logged in.
            quote: snippet
                .and_then(|it| it.lines().next())
                .map(str::trim)
                .filter(|it| !matches!(*it, "" | "requires login"))
                .map(Cow::from),
            notes,
            ..Report::default()
        };
        let path = place
            .path
            .or_else(|| self.path(result.analysis_target.as_ref()?));
        let tag = tag_of(result);
        if tag == Some(SUPPRESSED) {
            sink.notice(Notice::Suppressed, "");
        }
        let row = Row {
            path: path.as_deref(),
            line: place.line,
            scope: location.and_then(|it| self.function(it)),
            tag,
            ..Row::default()
        };
        sink.finding(row, &report);
        Ok(())
    }
}

const SUPPRESSED: &str = "suppressed";

/// Why a result is no open failure, if it is not.
fn tag_of<'a>(result: &'a SarifResult) -> Option<&'a str> {
    let suppressions = result.suppressions.as_deref().unwrap_or_default();
    if !suppressions.is_empty()
        && suppressions
            .iter()
            .all(|it| matches!(text(&it.status), None | Some("accepted")))
    {
        return Some(SUPPRESSED);
    }
    text(&result.baseline_state)
        .filter(|&state| state == "absent")
        .or(text(&result.kind).filter(|&kind| kind != "fail"))
}
