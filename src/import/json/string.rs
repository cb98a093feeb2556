//! Strings of JSON, copied only where they must be.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// A string that is borrowed unless it has escapes, even inside an `Option`.
#[derive(Serialize, Deserialize)]
pub struct JsonString<'a>(#[serde(borrow)] pub Cow<'a, str>);
