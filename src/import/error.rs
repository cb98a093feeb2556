//! Why an input could not be opened. Each message says what was seen and what to try.

use std::io;

use crate::model::{MAX_ROWS, OutOfMemory};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImportError {
    /// The input holds nothing but blanks.
    #[error("The input is empty. If it is the output of a search, the search found nothing.")]
    Empty,
    /// The input is text, but no listing: prose or a source file, say.
    #[error(
        "No listing was recognised. Line {number} reads “{text}”. Try the output of OpenGrok, \
         cscope or grep -n, whose rows all look like “path:12:text”."
    )]
    Unrecognised { number: u32, text: String },
    #[error(
        "This web page holds no OpenGrok results. Save or copy a results page or a \
         “Lines Matching” page, or paste the listing as plain text."
    )]
    OtherHtml,
    #[error(
        "This is binary data, or text in UTF-16 without a byte-order mark. Open a listing saved \
         as UTF-8 text; it may be gzipped."
    )]
    Binary,
    #[error("The JSON that starts on line {number} {problem}")]
    Json { number: u32, problem: String },
    #[error(
        "This SARIF cannot be read at line {number}: {problem}. Save all of it again, as the tool wrote it."
    )]
    Sarif { number: u32, problem: String },
    #[error(
        "With its arguments, a message of this SARIF is longer than 16 MiB. Leave out its rule."
    )]
    MessageTooLong,
    #[error("The input holds more than 1 GiB of text. Narrow the search or split the file.")]
    TooMuchText,
    #[error(
        "The listing has more than {} million lines. Narrow the search or split the file.",
        MAX_ROWS / 1_000_000
    )]
    TooManyRows,
    #[error("The listing has more than 40 million hits. Narrow the search or split the file.")]
    TooManyHits,
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
    #[error("Line {number} is longer than 256 MiB. Leave out the file that it comes from.")]
    LineTooLong { number: u32 },
    #[error(
        "This OpenGrok reply has more than 256 MiB or 5 million lines. Ask for fewer results at a time."
    )]
    ReplyTooLarge,
    #[error("The gzip data is damaged or cut short ({0}). Copy or compress the file again.")]
    Gzip(String),
    #[error("The input could not be read: {0}")]
    Read(String),
}

impl From<io::Error> for ImportError {
    fn from(error: io::Error) -> Self {
        error
            .downcast()
            .unwrap_or_else(|error| Self::Read(error.to_string()))
    }
}
