//! What a listing says about itself, counted and put into one sentence for each kind.

use std::collections::BTreeMap;

use super::scan::excerpt;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remark {
    PathOnly,
    MoreHits,
    OnePage,
    FileWithoutRows,
    BinaryFile,
    ToolMessage,
    Clipped,
    RolesLost,
    CutShort,
    InvalidBytes,
    HardBlanks,
}

/// For each kind, how often it came up and what about at first.
#[derive(Default)]
pub struct Remarks(BTreeMap<Remark, (usize, String)>);

impl Remarks {
    pub fn add(&mut self, remark: Remark, about: &str) {
        self.0
            .entry(remark)
            .or_insert_with(|| (0, excerpt(about)))
            .0 += 1;
    }

    pub fn sentences(&self) -> impl Iterator<Item = String> {
        (self.0.iter()).map(|(&remark, (count, about))| sentence(remark, *count, about))
    }
}

fn sentence(remark: Remark, count: usize, about: &str) -> String {
    let counted = |noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let example = match (about, count) {
        ("", _) => String::new(),
        (_, 1) => format!(" ({about})"),
        _ => format!(" (the first: {about})"),
    };
    let files = counted("file") + &example;
    match remark {
        Remark::PathOnly => format!(
            "This listing holds paths alone, of {files}, and no lines. Search again with -n in place of -l or -c."
        ),
        Remark::MoreHits => format!(
            "This listing is incomplete: OpenGrok left out further hits in {files}. Its “[all …]” links lead to them."
        ),
        Remark::OnePage => format!("This listing is incomplete: it holds {about}."),
        Remark::FileWithoutRows => format!("No lines are listed for {files} that matched."),
        Remark::BinaryFile => {
            format!(
                "Matches in {}{example} are not listed.",
                counted("binary file")
            )
        }
        Remark::ToolMessage => format!(
            "The tool reported {}{example}, so the listing may be incomplete.",
            counted("problem")
        ),
        Remark::Clipped => format!(
            "The tool shortened {}, which may hide hits.",
            counted("long line")
        ),
        Remark::RolesLost => {
            "git grep -z prints context like matches, so every line counts as a match.".to_owned()
        }
        Remark::CutShort => format!(
            "The JSON on line {about} is cut short, so the listing is incomplete. Run the search again."
        ),
        Remark::InvalidBytes => format!(
            "Some bytes are not valid {about} and are shown as “\u{fffd}”. The source may be in another encoding, such as Latin-1 or Windows-1252."
        ),
        Remark::HardBlanks => "No-break spaces were read as plain spaces.".to_owned(),
    }
}
