//! Links from a row to an editor or a code host.
//!
//! Invariant: the template alone decides a link's scheme and host; a listing's paths never can.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::model::{Listing, RowId};

const SCHEMES: &[&str] = &[
    "https",
    "http",
    "vscode",
    "vscode-insiders",
    "vscodium",
    "cursor",
    "zed",
    "idea",
    "clion",
    "jetbrains",
    "subl",
    "txmt",
    "mvim",
    "emacs",
    "org-protocol",
];
const PLACEHOLDERS: [&str; 3] = ["{path}", "{line}", "{column}"];
pub(super) const ENCODED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b':')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    #[error("Start the link with one of these and ://: {}.", SCHEMES.join(", "))]
    Scheme,
    #[error("Write the host in full and end it with /, as in vscode://file/{{path}}:{{line}}.")]
    Host,
    #[error("Use {{path}}, {{line}} or {{column}}, and no other braces.")]
    Placeholder,
}

/// An address with `{path}`, `{line}` and `{column}` in it.
///
/// ```
/// let template = refsift::export::LinkTemplate::new("https://git.example/{path}#L{line}")?;
/// let link = template.link(Some("./net/a b.c"), Some(7), 1);
/// assert_eq!(link.as_deref(), Some("https://git.example/net/a%20b.c#L7"));
/// # Ok::<(), refsift::export::LinkError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinkTemplate(String);

impl LinkTemplate {
    pub fn new(template: &str) -> Result<Self, LinkError> {
        let template = template.trim();
        let (scheme, rest) = template.split_once("://").ok_or(LinkError::Scheme)?;
        if !SCHEMES.iter().any(|safe| safe.eq_ignore_ascii_case(scheme)) {
            return Err(LinkError::Scheme);
        }
        let host = rest.split(['/', '?', '#']).next().unwrap_or_default();
        // Browsers skip backslashes and control characters on their way to the host.
        if host.is_empty() || host.contains(['{', '\\']) || host.contains(char::is_control) {
            return Err(LinkError::Host);
        }
        let literal = PLACEHOLDERS
            .iter()
            .fold(rest.to_owned(), |text, name| text.replace(name, ""));
        if literal.len() == rest.len() || literal.contains(['{', '}']) {
            return Err(LinkError::Placeholder);
        }
        Ok(Self(template.to_owned()))
    }

    /// The `{column}` of byte `offset` in a row. Editors count characters, from 1.
    pub fn column(listing: &Listing, row: RowId, offset: usize) -> u32 {
        let before = &listing.rows.text(row)[..offset_in_file(listing, row, offset)];
        before.chars().count() as u32 + 1
    }

    /// The link to a place. None if the template needs a path and the row has none.
    /// An unknown line is the first.
    pub fn link(&self, path: Option<&str>, line: Option<u32>, column: u32) -> Option<String> {
        let link = self
            .0
            .replace("{line}", &line.unwrap_or(1).to_string())
            .replace("{column}", &column.to_string());
        if !link.contains("{path}") {
            return Some(link);
        }
        let path = path?.replace('\\', "/");
        let path = utf8_percent_encode(path.trim_start_matches("./"), ENCODED).to_string();
        let after_a_slash = format!("/{}", path.trim_start_matches('/'));
        Some(
            link.replace("/{path}", &after_a_slash)
                .replace("{path}", &path),
        )
    }
}

/// Where byte `offset` of a row lies in its file's line, or the line's start if that is not known.
pub(super) fn offset_in_file(listing: &Listing, row: RowId, offset: usize) -> usize {
    let may_have_moved =
        listing.provenance.lacks_indentation && !listing.rows.text(row).starts_with([' ', '\t']);
    if may_have_moved { 0 } else { offset }
}
