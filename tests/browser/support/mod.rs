//! A browser and a server for tests and benchmarks. Whatever fails, panics.
//!
//! ```ignore
//! in_both_browsers!(filters_as_you_type);
//! fn filters_as_you_type(kind: Kind) {
//!     let app = App::start(kind);
//!     app.named("Filter").type_text("tag:argument");
//!     app.wait_for_status("1 of 41 lines");
//!     app.wait_for_lines("1203");
//! }
//! ```
//!
//! A test also fails if, by the time its browser is dropped, the page has logged an error or
//! broken its security policy.

mod app;
mod browser;
mod driver;
mod input;
mod look;
mod query;
mod server;

pub use app::{App, EP};
pub use browser::{Browser, Options};
pub use driver::Kind;
pub use look::Scheme;
pub use query::Element;
pub use server::{Quirk, Request, Server};

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Generous, since it only decides how long a failure takes.
fn patience() -> Duration {
    let seconds = std::env::var("REFSIFT_PATIENCE").map(|seconds| seconds.parse().unwrap());
    Duration::from_secs(seconds.unwrap_or(60))
}

/// Makes a test for each browser of each named `fn(Kind)`.
#[macro_export]
macro_rules! in_both_browsers {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            #[test]
            fn chromium() {
                super::$test($crate::support::Kind::Chromium);
            }

            #[test]
            fn firefox() {
                super::$test($crate::support::Kind::Firefox);
            }
        }
    )+};
}

/// A path in the checkout.
pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The site under test.
pub fn dist() -> PathBuf {
    let dist = checkout("dist");
    assert!(
        dist.join("index.html").exists(),
        "there is no site to test; run `./dev build`"
    );
    dist
}

pub fn file_url(path: &Path) -> String {
    format!("file://{}", path.display())
}

/// Tries until it succeeds, or panics with the last reason why not.
#[track_caller]
pub fn eventually<T>(mut attempt: impl FnMut() -> Result<T, String>) -> T {
    let deadline = Instant::now() + patience();
    loop {
        match attempt() {
            Ok(value) => return value,
            Err(reason) => assert!(Instant::now() < deadline, "gave up waiting: {reason}"),
        }
        std::thread::sleep(Duration::from_millis(25));
    }
}
