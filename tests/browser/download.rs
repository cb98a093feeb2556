//! What a first visit downloads, and the whole engine taking over from a starter.

use std::fs;
use std::path::PathBuf;

use flate2::{Compression, read::GzEncoder};
use refsift::export::share;

use crate::offline::{allow_failed_requests, wait_for_offline_copy};
use crate::support::{App, Browser, EP, Kind, Request, Server, checkout, dist};

in_both_browsers!(
    what_is_typed_before_the_engine_arrives_counts,
    the_whole_takes_over_in_the_middle_of_a_request,
    the_whole_takes_over_unasked_and_then_needs_no_site,
    a_starter_waits_for_a_site_that_lacks_its_whole,
    no_file_is_fetched_twice,
);

const WHOLE: &str = "/worker-";

/// The bytes that the server sent, had it gzipped every file.
fn bytes_of(requests: Vec<Request>) -> u64 {
    let gzipped = |file: PathBuf| {
        let mut gzip = GzEncoder::new(fs::File::open(file).unwrap(), Compression::default());
        std::io::copy(&mut gzip, &mut std::io::sink()).unwrap()
    };
    let files = requests.into_iter().filter_map(|request| request.file);
    files.map(gzipped).sum()
}

fn has_starters() -> bool {
    let mut files = fs::read_dir(dist()).unwrap().map(Result::unwrap);
    files.any(|file| file.file_name().to_string_lossy().contains("-starter-"))
}

/// A first visit, in which the server keeps back the whole engine.
fn visit_with_starter(kind: Kind, fragment: &str) -> App {
    assert!(has_starters(), "this needs a release: run `./dev build`");
    let (browser, server) = (Browser::start(kind), Server::start(&dist()));
    server.hold(WHOLE);
    browser.visit(&server.url(fragment), "41 of 41 lines");
    App { browser, server }
}

/// If this waits in vain, the starter lacks a function. Follow the link by hand, and the console names it.
fn bytes_until_filters_answer(fragment: &str) -> u64 {
    let app = visit_with_starter(Kind::Chromium, fragment);
    app.named("Filter").type_text("func:c4iw_modify_qp");
    app.wait_for_status("23 of 41 lines");
    app.filter("tag:argument OR \"no such text\" -hwtid", "1 of 41 lines");
    app.press("Enter");
    app.wait_for_cursor("1203");
    app.filter("", "41 of 41 lines");
    let bytes = bytes_of(app.server.take_requests());
    println!("{bytes} bytes");
    bytes
}

#[test]
fn a_link_to_a_seed_answers_within_900_kb() {
    assert!(bytes_until_filters_answer(EP) <= 900_000);
}

#[test]
fn a_link_that_carries_its_listing_and_marks_answers_within_1_1_mb() {
    let review = std::process::Command::new(env!("CARGO_BIN_EXE_refsift"))
        .args(["list", "--set-mark", "ok", "--format", "review"])
        .arg(checkout("seeds/000_b592446c583f3688.txt"))
        .output();
    let payload = share::pack(&review.unwrap().stdout).unwrap();
    assert!(bytes_until_filters_answer(&format!("#data={payload}")) <= 1_100_000);
}

#[test]
fn the_single_file_is_within_3_5_mb() {
    let bytes = dist().join("refsift.html").metadata().unwrap().len();
    assert!(bytes <= 3_500_000, "{bytes} bytes");
}

fn what_is_typed_before_the_engine_arrives_counts(kind: Kind) {
    let (browser, server) = (Browser::start(kind), Server::start(&dist()));
    server.hold(if has_starters() { "-starter-" } else { WHOLE });
    browser.open(&server.url(""));
    browser.named("Filter").fill("tag:argument");
    server.release();
    browser.wait_for_status("1 of 41 lines");
    browser.wait_for_lines("1203");
}

/// Leaves a listing that only the worker holds, with a filter and a cursor.
fn settle_in(app: &App) {
    app.paste("a.c:1:gate = 1;\na.c:2:use(gate);\nb.c:3:gate++;\n");
    app.wait_for_status("3 of 3 lines");
    app.filter("path:a.c", "2 of 3 lines");
    app.press("Enter j");
    app.wait_for_cursor("2");
}

fn check_that_nothing_was_lost(app: &App) {
    app.wait_for_marks("- bug");
    app.wait_for_status("2 of 3 lines");
    app.press("Control+z");
    app.wait_for_marks("- -");
    app.search("ring_push");
    app.wait_for_status("5 of 5 lines");
    assert!(!app.text().contains("restarted"));
}

fn wait_for_worker_to_fetch(app: &App) {
    app.wait_until("refsiftBoot.isFetchingEngine()");
}

fn the_whole_takes_over_in_the_middle_of_a_request(kind: Kind) {
    let app = visit_with_starter(kind, EP);
    settle_in(&app);
    app.press("b");
    wait_for_worker_to_fetch(&app);
    app.server.release();
    check_that_nothing_was_lost(&app);
}

fn the_whole_takes_over_unasked_and_then_needs_no_site(kind: Kind) {
    let mut app = visit_with_starter(kind, EP);
    settle_in(&app);
    app.server.release();
    wait_for_offline_copy(&app);
    app.server.stop();
    app.press("b");
    check_that_nothing_was_lost(&app);
    allow_failed_requests(&app);
}

/// As after a deployment, which has only another build's.
fn a_starter_waits_for_a_site_that_lacks_its_whole(kind: Kind) {
    let app = visit_with_starter(kind, EP);
    settle_in(&app);
    app.server.deploy(&checkout("seeds"));
    app.press("b");
    wait_for_worker_to_fetch(&app);
    app.server.release();
    app.find_with_text("[role=alert]", "could not be downloaded");
    app.server.deploy(&dist());
    check_that_nothing_was_lost(&app);
    let mut errors = app.take_errors();
    errors.retain(|error| !error.contains("404"));
    assert_eq!(errors, [""; 0]);
}

/// Nor is the single file fetched, which holds the same WebAssembly again.
fn no_file_is_fetched_twice(kind: Kind) {
    let (browser, server) = (Browser::start(kind), Server::start(&dist()));
    browser.visit(
        &server.url("#tree=ferry.tar.gz&listing=search:ring_push"),
        "5 of 5 lines",
    );
    wait_for_offline_copy(&browser);
    let mut paths = Vec::from_iter(server.take_requests().into_iter().map(|it| it.path));
    // The browser itself checks the manifest, the icons and the service worker.
    paths.retain(|path| {
        [".wasm", ".html", "/seeds/"]
            .iter()
            .any(|it| path.contains(it))
    });
    paths.sort();
    let is_needless = |path: &String| path.contains("-starter-") || path.ends_with("refsift.html");
    assert!(
        paths.is_sorted_by(|one, next| one != next) && !paths.iter().any(is_needless),
        "{paths:#?}"
    );

    browser.reload();
    browser.wait_for_status("5 of 5 lines");
    let requests = server.take_requests();
    assert!(
        !requests.iter().any(|it| it.path.contains(".wasm")),
        "{requests:#?}"
    );
}
