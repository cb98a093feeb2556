//! A browser and a server for tests and benchmarks. Whatever fails, panics.
//!
//! ```ignore
//! in_both_browsers!(filters_as_you_type);
//! fn filters_as_you_type(kind: Kind) {
//!     let server = Server::start(&dist());
//!     let browser = Browser::start(kind);
//!     browser.open(&server.url("#listing=000_b592446c583f3688.txt"));
//!     browser.named("Filter").type_text("tag:argument");
//!     browser.wait_for_status("1 of 41 lines");
//! }
//! ```
//!
//! A test also fails if, by the time its browser is dropped, the page has logged an error or
//! broken its security policy.

mod browser;
mod driver;
mod input;
mod look;
mod query;
mod server;

pub use browser::{Browser, Options};
pub use driver::Kind;
pub use look::Scheme;
pub use query::Element;
pub use server::{Request, Server};

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Generous, since it only decides how long a failure takes.
pub const PATIENCE: Duration = Duration::from_secs(60);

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
    let deadline = Instant::now() + PATIENCE;
    loop {
        match attempt() {
            Ok(value) => return value,
            Err(reason) => assert!(Instant::now() < deadline, "gave up waiting: {reason}"),
        }
        std::thread::sleep(Duration::from_millis(25));
    }
}
