//! What a listing says about itself, counted and put into one sentence for each kind.

use std::collections::BTreeMap;

use super::scan::abridged;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Notice {
    PathOnly,
    FileNameOnly,
    MoreHits,
    HitsPerFileCapped,
    FilesCapped,
    OnePage,
    FileWithoutRows,
    BinaryFile,
    ToolMessage,
    RunFailed,
    Suppressed,
    ChangedWithoutLines,
    HunkCutShort,
    Clipped,
    RolesLost,
    CutShort,
    InvalidBytes,
    NoBreakSpaces,
}

/// For each kind, how often it came up and what about at first.
#[derive(Default)]
pub struct Notices(BTreeMap<Notice, (usize, String)>);

impl Notices {
    pub fn add(&mut self, notice: Notice, about: &str) {
        self.0
            .entry(notice)
            .or_insert_with(|| (0, abridged(about)))
            .0 += 1;
    }

    pub fn sentences(&self) -> impl Iterator<Item = String> {
        (self.0.iter()).map(|(&notice, (count, about))| sentence(notice, *count, about))
    }
}

fn sentence(notice: Notice, count: usize, about: &str) -> String {
    let counted = |noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let example = match (about, count) {
        ("", _) => String::new(),
        (_, 1) => format!(" ({about})"),
        _ => format!(" (the first: {about})"),
    };
    let files = counted("file") + &example;
    match notice {
        Notice::PathOnly => format!(
            "This listing holds paths alone, of {files}, and no lines. Search again with -n in place of -l or -c."
        ),
        Notice::FileNameOnly => format!(
            "cscope found {files} by name, and lists no lines for that. Search for a symbol or for text."
        ),
        Notice::HitsPerFileCapped => format!(
            "This listing may be incomplete: the hits stop at exactly 10 in {files}. OpenGrok before \
             April 2026 drops the rest when over 100 files match. Search fewer files at a time."
        ),
        Notice::FilesCapped => "This listing may be incomplete: the reply counts exactly 125 files, \
             which is where OpenGrok before April 2026 stops counting. Search fewer files at a time."
            .to_owned(),
        Notice::MoreHits => format!(
            "This listing is incomplete: OpenGrok left out further hits in {files}. \
             Its “[all …]” links lead to them."
        ),
        Notice::OnePage => format!("This listing is incomplete: it holds {about}."),
        Notice::FileWithoutRows => format!("No lines are listed for {files} that matched."),
        Notice::BinaryFile => {
            format!(
                "Matches in {}{example} are not listed.",
                counted("binary file")
            )
        }
        Notice::ToolMessage => format!(
            "The tool reported {}{example}, so the listing may be incomplete.",
            counted("problem")
        ),
        Notice::RunFailed => format!(
            "The tool failed or gave no results in {}{example}, so the listing may be incomplete.",
            counted("run")
        ),
Notice::Suppressed => format!(
            "The log suppresses {}. To leave those out, filter with -tag:suppressed.",
            counted("finding")
        ),
Notice::ChangedWithoutLines => format!(
            "The patch shows no lines for {files}: binary, renamed, or changed in some other way."
        ),
Notice::HunkCutShort => format!(
            "The patch is incomplete or damaged: it lacks lines of {}{example}.",
            counted("hunk")
        ),
Notice::Clipped => format!(
            "The tool shortened {}, which may hide hits.",
            counted("long line")
        ),
        Notice::RolesLost => {
            "git grep -z prints context like matches, so every line counts as a match.".to_owned()
        }
        Notice::CutShort => format!(
            "The JSON on line {about} is cut short, so the listing is incomplete. Run the search again."
        ),
        Notice::InvalidBytes => format!(
            "Some bytes are not valid {about} and are shown as “\u{fffd}”. \
             The source may be in another encoding, such as Latin-1 or Windows-1252."
        ),
        Notice::NoBreakSpaces => "No-break spaces were read as plain spaces.".to_owned(),
    }
}
