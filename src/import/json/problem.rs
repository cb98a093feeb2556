//! Puts an error of the JSON parser into words.

use crate::import::error::ImportError;
use crate::import::scan::abridged;

/// The parser's own words, less the place.
pub fn reason_of(error: &serde_json::Error) -> String {
    let message = error.to_string();
    abridged(
        message
            .rsplit_once(" at line ")
            .map_or(&*message, |(reason, _)| reason),
    )
}

/// Says what is wrong with the JSON that starts on line `number`.
pub fn problem(number: u32, error: &serde_json::Error) -> ImportError {
    let reason = reason_of(error);
    let problem = if error.is_eof() {
        "is cut short. Save or copy all of it, and open it again.".to_owned()
    } else if error.is_data() {
        format!(
            "is no known listing ({reason}). Try SARIF, rg --json, an OpenGrok API reply, or refsift's jsonl."
        )
    } else {
        format!(
            "is not valid: {reason}, in column {} of its line {}. Save it again as the tool wrote it.",
            error.column(),
            error.line()
        )
    };
    ImportError::Json { number, problem }
}
