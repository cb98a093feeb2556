//! What each starter leaves out, as parts of functions' names. Whatever only those functions call goes with them.
//!
//! No entry can make the engine wrong: a starter that comes to a function that it lacks waits for the whole.
//! The browser's console then names that function, and `tests/browser/download.rs` fails if a link came to it.

pub struct Contents {
    left_out: &'static [&'static str],
    /// Exceptions, as are those of [`ALWAYS`], to `left_out` and to [`NEVER_AT_FIRST`].
    kept: &'static [&'static str],
}

/// Opens what OpenGrok or grep listed of C or C++, filters it, and shows each view.
pub const LISTING: Contents = Contents {
    left_out: &[
        "refsift::document::review_loading",
        "refsift::engine::desk::source::Desk::step_survey",
        "refsift::engine::jobs::reviews",
        "refsift::engine::opening::open_review",
        "refsift::review::entry",
        "refsift::review::file",
        "refsift::review::ledger",
        "refsift::review::marking",
        "refsift::review::sheet",
        "refsift::review::sketch::Sketch",
        "refsift::review::store::records::put",
        "refsift::review::store::summary",
        "Read::read_exact",
        "Read::read_to_end",
        "base64",
        "flate2",
        "serde_json",
        "zlib_rs",
    ],
    kept: &[],
};

/// Opens a review file too, with its marks.
pub const REVIEW: Contents = Contents {
    left_out: &[],
    kept: &[
        "LoadReview",
        "refsift::export::share::read",
        // A seed that is open may be the same listing, and then takes the marks.
        "refsift::review::carry::by_lines",
        "refsift::review::carry::routes",
        "refsift::review::matching",
    ],
};

const NEVER_AT_FIRST: &[&str] = &[
    // Trees, archives and types.
    "refsift::compression::Streams",
    "refsift::compression::ZstdFrame",
    "refsift::document::adding",
    "refsift::engine::adding::open_marked",
    "refsift::engine::adding::rows_of_line",
    "refsift::engine::answers::about_source",
    "refsift::engine::answers::about_tree",
    "refsift::engine::answers::completion::complete_search",
    "refsift::engine::opening::adopt_tree",
    "refsift::engine::opening::search",
    "refsift::engine::opening::set_source",
    "refsift::engine::rehearsal",
    "refsift::survey",
    "refsift::syntax::globals",
    "refsift::syntax::outline::stored",
    "refsift::syntax::types",
    "refsift::tree::",
    "refsift::worker::folder",
    "refsift::worker::pieces",
    "Read::read_buf_exact",
    "Read::read_to_string",
    "Read::read_vectored",
    "bz2",
    "globset",
    "ignore::",
    "lzma_rust2",
    "ruzstd",
    "zip::",
    // Only the whole has helpers.
    "refsift::helper",
    "refsift::label::handover",
    "refsift::worker::helpers::serve",
    // Rarer readers, and languages.
    "refsift::import::findings::boxed",
    "refsift::import::findings::reader",
    "refsift::import::json::own",
    "refsift::import::json::ripgrep",
    "refsift::import::opengrok::html",
    "refsift::import::opengrok::rest",
    "refsift::import::patch::Patch as",
    "refsift::import::sarif",
    "refsift::import::tools",
    "refsift::import::trace::reader::Trace as",
    "refsift::syntax::languages",
    "refsift::syntax::structure::keyword_led",
    "html5gum",
    "serde_json::value",
    // Regular expressions.
    "refsift::model::line_regex",
    "refsift::model::lockstep::Threads",
    "aho_corasick",
    "regex_",
    // Marking, comparing, and what is stored.
    "refsift::engine::closing::abandon",
    "refsift::engine::marker",
    "refsift::engine::presenter::Presenter::make",
    "refsift::review::carry",
    "refsift::review::compare",
    "refsift::review::diff",
    "refsift::review::marking::Review::confirm",
    "refsift::review::marking::Review::forget_gone",
    "refsift::review::marking::Review::plan_merge",
    "refsift::review::marking::Review::recall",
    "refsift::review::marking::Review::set_note",
    "refsift::review::matching",
    "refsift::review::merge",
    "refsift::review::passage_diff",
    "refsift::review::store::migration",
    "refsift::review::store::tasks::read_log",
    "refsift::review::words",
    // What a sort falls back on for input that was made to slow it.
    "heapsort",
    "median_of_medians",
    // Writers.
    "refsift::export",
    "refsift::review::file::write",
    "deflate",
    "Encoder",
    "fmt::Debug",
    // Every job, but for those that are kept below.
    " as refsift::engine::jobs::job::Job>",
];

const ALWAYS: &[&str] = &[
    // Empty values of every type are dropped, and types that are dropped alike share one function.
    "drop_in_place",
    "LoadListing",
    "showing::Relabel",
    "refsift::engine::marker::sign",
    "refsift::export::link",
    "refsift::syntax::languages::c::",
    "refsift::syntax::languages::cpp::",
    "refsift::syntax::languages::language::",
    // These tell a listing from an archive.
    "refsift::tree::load::kind",
    "tar_members::Tar as std::io::Read",
];

impl Contents {
    pub fn leaves_out(&self, function: &str) -> bool {
        let names_it =
            |lists: [&[&str]; 2]| lists.into_iter().flatten().any(|it| function.contains(it));
        names_it([self.left_out, NEVER_AT_FIRST]) && !names_it([self.kept, ALWAYS])
    }
}
