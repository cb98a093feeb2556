//! The site without its server, upgrades, the single file, and that nothing leaves any of them.

use crate::support::{
    App, Browser, EP, Kind, Options, Quirk, Server, checkout, dist, eventually, file_url,
};
use flate2::read::GzDecoder;
use lzma_rust2::LzmaReader;
use serde_json::json;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

in_both_browsers!(
    one_visit_is_enough,
    an_upgrade_never_mixes_builds,
    a_large_seed_is_fetched_and_kept_when_opened,
    sites_of_one_origin_keep_apart,
    an_archive_that_the_server_labels_as_gzip_opens_offline,
    a_seed_that_the_server_rewrites_does_not_keep_the_app_online,
    the_single_file_is_an_address_offline,
    the_single_file_is_an_address_offline_where_the_host_redirects_it,
    the_policy_refuses_other_origins_and_scripts,
);

const R_XPRT: &str = "#listing=001_565107302ee0f3e0.txt";
const CQE: &str = "#listing=004_504ffd1001ace475.txt";
const LARGE: &str = "#listing=large.txt";
const ALL_OF_LARGE: &str = "60000 of 60000 lines";

/// Random numbers keep a long listing from shrinking enough to fit the single file.
fn grep_listing(rows: usize) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let row = |line| {
        format!(
            "lib/queue.c:{line}:\tqueue->key = {:#x};\n",
            random.u128(..)
        )
    };
    (1..=rows).map(row).collect()
}

/// Recovers from `dist/` what the packager was given, so that another build compiles nothing.
fn unpack_dist(stage: &Path) {
    let _ = fs::remove_dir_all(stage);
    fs::create_dir_all(stage).unwrap();
    let html = fs::read_to_string(dist().join("index.html")).unwrap();
    let (head, _) = html.split_once("<meta http-equiv").unwrap();
    let (_, body) = html.rsplit_once("</head>").unwrap();
    fs::write(stage.join("index.html"), format!("{head}</head>{body}")).unwrap();
    // Each of wasm-bindgen's scripts ends alike.
    let end = "})({ __proto__: null });\n";
    for (name, opening) in [
        ("app", "\n<script>"),
        ("unpacker", "const unpacker_bindgen = (() => {\n"),
        ("worker", "return wasm_bindgen;\n})();\n"),
    ] {
        let (_, script) = html.split_once(opening).unwrap();
        let (glue, _) = script.split_once(end).expect("dist/ is out of date");
        fs::write(stage.join(format!("{name}.js")), [glue, end].concat()).unwrap();
        fs::write(stage.join(format!("{name}_bg.wasm")), wasm_in_dist(name)).unwrap();
    }
}

fn wasm_in_dist(name: &str) -> Vec<u8> {
    let mut files = fs::read_dir(dist()).unwrap().map(Result::unwrap);
    let file = files.find(|file| file.file_name().to_string_lossy().starts_with(name));
    let path = file.unwrap().path();
    let packed = &fs::read(&path).unwrap()[..];
    let mut reader: Box<dyn Read> = match path.extension().unwrap().to_str() {
        Some("lzma") => Box::new(LzmaReader::new_mem_limit(packed, u32::MAX, None).unwrap()),
        Some("gz") => Box::new(GzDecoder::new(packed)),
        _ => Box::new(packed),
    };
    let mut wasm = Vec::new();
    reader.read_to_end(&mut wasm).unwrap();
    if path.extension().unwrap() == "lzma" {
        return crate::linear_tables::unfold(wasm).unwrap();
    }
    wasm
}

/// A later deployment. It gives a seed's name to other content, and has none of the rest.
static NEXT_BUILD: LazyLock<PathBuf> = LazyLock::new(|| {
    let seeds = tempfile::tempdir().unwrap();
    for (name, rows) in [
        ("001_565107302ee0f3e0.txt", 7),
        ("a b#é.txt", 3),
        ("large.txt", 60_000),
    ] {
        fs::write(seeds.path().join(name), grep_listing(rows)).unwrap();
    }
    let site = Path::new(env!("CARGO_TARGET_TMPDIR")).join("next-build");
    unpack_dist(&site);
    let packager = Command::new(env!("CARGO"))
        .args(["run", "--features", "browser", "--example", "packager"])
        .env("REFSIFT_SEEDS", seeds.path())
        .env("TRUNK_SOURCE_DIR", checkout(""))
        .env("TRUNK_STAGING_DIR", &site)
        .current_dir(checkout(""))
        .output()
        .unwrap();
    assert!(packager.status.success(), "{packager:?}");
    site
});

pub fn wait_for_offline_copy(browser: &Browser) {
    browser.wait_until("navigator.serviceWorker.controller?.state === 'activated'");
}

fn cached_urls(browser: &Browser) -> String {
    let cache = format!("caches.open('refsift:{}')", Server::SUB_PATH);
    browser
        .eval(&format!(
            "(await (await {cache}).keys()).map((entry) => entry.url)"
        ))
        .to_string()
}

/// Chromium logs each request that fails.
pub fn allow_failed_requests(browser: &Browser) {
    let mut errors = browser.take_errors();
    errors.retain(|error| !error.contains("fetching the script") && !error.contains("net::ERR_"));
    assert_eq!(errors, [""; 0]);
}

fn watched_chromium() -> Browser {
    Browser::with(
        Kind::Chromium,
        Options {
            record_requests: true,
            ..Options::default()
        },
    )
}

fn copy_of_single_file(browser: &Browser) -> String {
    file_url(&browser.file(
        "alone/refsift.html",
        fs::read(dist().join("refsift.html")).unwrap(),
    ))
}

fn mark_first_line(browser: &Browser) {
    browser.named("Filter").type_text("");
    browser.press("Enter b");
}

fn one_visit_is_enough(kind: Kind) {
    let mut server = Server::start(&dist());
    let browser = Browser::start(kind);
    browser.visit(&server.url(EP), "41 of 41 lines");
    wait_for_offline_copy(&browser);
    server.stop();

    browser.reload();
    browser.named("Filter").type_text("func:c4iw_modify_qp");
    browser.wait_for_status("23 of 41 lines");
    browser.visit(&server.url(&format!("index.html{CQE}")), "79 of 79 lines");
    let download = fs::read(browser.export("Download refsift", ".html")).unwrap();
    assert!(download == fs::read(dist().join("refsift.html")).unwrap());
    allow_failed_requests(&browser);
}

/// Visits the site once, and stops its server.
fn gone_offline(kind: Kind, mut server: Server) -> App {
    let browser = Browser::start(kind);
    browser.visit(&server.url(EP), "41 of 41 lines");
    wait_for_offline_copy(&browser);
    server.stop();
    App { browser, server }
}

fn an_archive_that_the_server_labels_as_gzip_opens_offline(kind: Kind) {
    let app = gone_offline(kind, Server::with_quirk(&dist(), Quirk::LabelsGzip));
    app.reload();
    app.wait_for_status("41 of 41 lines");
    // With no tree open, a search goes to the sample archive.
    app.search("ring_push");
    app.wait_for_status("5 of 5 lines");
    allow_failed_requests(&app);
}

fn a_seed_that_the_server_rewrites_does_not_keep_the_app_online(kind: Kind) {
    let mut server = Server::with_quirk(&dist(), Quirk::RewritesText);
    let browser = Browser::start(kind);
    browser.open(&server.url(EP));
    wait_for_offline_copy(&browser);
    server.stop();
    assert!(!cached_urls(&browser).contains(".txt"));
    browser.reload();
    browser.named("Search source");
    browser.paste("a.c:1:gate = 1;\na.c:2:use(gate);\n");
    browser.wait_for_status("2 of 2 lines");
    let mut errors = browser.take_errors();
    errors.retain(|error| {
        !["integrity", "fetching the script", "net::ERR_"]
            .iter()
            .any(|it| error.contains(it))
    });
    assert_eq!(errors, [""; 0]);
}

fn check_single_file_at(app: &App, names: &[&str]) {
    for name in names {
        app.visit(&app.server.url(&format!("{name}{CQE}")), "79 of 79 lines");
        let has_own_assets = "document.getElementById('refsift-asset-0') !== null";
        assert_eq!(app.eval(has_own_assets), true, "{name} gave the site");
    }
    allow_failed_requests(app);
}

fn the_single_file_is_an_address_offline(kind: Kind) {
    let app = gone_offline(kind, Server::start(&dist()));
    check_single_file_at(&app, &["refsift.html"]);
}

fn the_single_file_is_an_address_offline_where_the_host_redirects_it(kind: Kind) {
    let app = gone_offline(kind, Server::with_quirk(&dist(), Quirk::DropsHtmlExtension));
    check_single_file_at(&app, &["refsift.html", "refsift"]);
}

fn an_upgrade_never_mixes_builds(kind: Kind) {
    let next = &*NEXT_BUILD;
    let mut server = Server::start(&dist());
    let browser = Browser::start(kind);
    browser.visit(&server.url(EP), "41 of 41 lines");
    wait_for_offline_copy(&browser);

    browser.paste("a.c:1:gate = 1;\na.c:2:use(gate);\n");
    browser.wait_for_status("2 of 2 lines");
    mark_first_line(&browser);
    browser.click(".toast button", "Keep");
    browser.find(".review input:checked");

    server.deploy(next);
    let old_tab = browser.new_tab(&server.url(R_XPRT));
    browser.wait_for_status("7 of 7 lines");
    eventually(|| {
        let urls = cached_urls(&browser);
        urls.contains("a%20b%23").then_some(()).ok_or(urls)
    });
    let new_tab = browser.switch_to(&old_tab);
    let offer = browser.named("Reload");
    server.stop();

    browser.open(&server.url(R_XPRT));
    browser.wait_for_status("42 of 42 lines");
    browser.switch_to(&new_tab);
    assert!(
        !browser.text().contains("Reload"),
        "the new build offers itself as an update"
    );
    browser.close_tab();

    offer.click();
    browser.wait_for_status("7 of 7 lines");
    browser.click("[title^='gate ']", "");
    browser.wait_for_marks("bug -");
    eventually(|| {
        let urls = cached_urls(&browser);
        (!urls.contains("seeds/000_")).then_some(()).ok_or(urls)
    });
    allow_failed_requests(&browser);
}

fn a_large_seed_is_fetched_and_kept_when_opened(kind: Kind) {
    let mut server = Server::start(&NEXT_BUILD);
    let browser = Browser::start(kind);
    browser.visit(&server.url(R_XPRT), "7 of 7 lines");
    wait_for_offline_copy(&browser);
    let requests = server.take_requests();
    assert!(
        !requests
            .iter()
            .any(|request| request.path.contains("large")),
        "{requests:#?}"
    );

    let large = server.url(LARGE);
    browser.visit(&large, ALL_OF_LARGE);
    eventually(|| {
        let urls = cached_urls(&browser);
        urls.contains("large.txt").then_some(()).ok_or(urls)
    });
    server.stop();
    browser.visit(&large, ALL_OF_LARGE);
    browser.visit(&server.url("#listing=a+b%23%C3%A9.txt"), "3 of 3 lines");
    allow_failed_requests(&browser);
}

fn sites_of_one_origin_keep_apart(kind: Kind) {
    let mut server = Server::start(&dist());
    let sites = [
        (server.url(R_XPRT), "42 of 42 lines"),
        (server.deploy_at("/", &NEXT_BUILD) + R_XPRT, "7 of 7 lines"),
    ];
    server.deploy(&dist());
    let browser = Browser::start(kind);
    for (url, status) in &sites {
        browser.visit(url, status);
        wait_for_offline_copy(&browser);
    }
    assert_eq!(
        browser.eval("(await caches.keys()).sort()"),
        json!([
            "refsift:/",
            "refsift:/ lists",
            "refsift:/team/refsift/",
            "refsift:/team/refsift/ lists"
        ])
    );
    server.stop();
    for (url, status) in &sites {
        browser.visit(url, status);
    }
    allow_failed_requests(&browser);
}

fn the_policy_refuses_other_origins_and_scripts(kind: Kind) {
    let [server, other] = [(); 2].map(|()| Server::start(&dist()));
    let browser = Browser::start(kind);
    let fetch = format!(
        "fetch({}, {{ mode: 'no-cors' }}).then(() => 'sent', () => 'refused')",
        json!(other.url(""))
    );
    let fetch_in_worker = format!(
        "new Promise((done) => new Worker(URL.createObjectURL(new Blob([{}])))
            .onmessage = (event) => done(event.data))",
        json!(format!("{fetch}.then(postMessage)"))
    );
    let run_script = "(document.head.appendChild(document.createElement('script')).text =
        'window.ran = true', window.ran ? 'ran' : 'refused')";
    for page in [server.url(""), copy_of_single_file(&browser)] {
        browser.visit(&(page + EP), "41 of 41 lines");
        assert_eq!(browser.take_errors(), [""; 0]);
        if kind == Kind::Chromium {
            // Only a worker from a blob inherits the policy.
            let targets = browser.cdp("Target.getTargets", json!({}))["targetInfos"].take();
            let mut targets = targets.as_array().unwrap().iter();
            let engine = targets.find(|target| target["type"] == "worker").unwrap();
            assert!(
                engine["url"].as_str().unwrap().starts_with("blob:"),
                "{engine}"
            );
        }
        for attempt in [run_script, &fetch_in_worker, &fetch] {
            assert_eq!(browser.eval(attempt), "refused", "{attempt}");
        }
        browser.open("about:blank");
        assert_ne!(browser.take_errors(), [""; 0]);
    }
    assert_eq!(other.take_requests().len(), 0);
}

#[test]
fn a_link_loads_only_the_sites_own_seeds() {
    let [server, other] = [(); 2].map(|()| Server::start(&dist()));
    let browser = watched_chromium();
    let foreign = other.url("seeds/000_b592446c583f3688.txt");
    for name in [&foreign, "../index.html"] {
        browser.open("about:blank");
        browser.open(&server.url(&format!("#listing={name}")));
        browser.wait_for_text(name);
    }
    for url in browser.take_requests() {
        assert!(
            url.starts_with(&server.url("")) && !url.contains("index.html?"),
            "{url}"
        );
    }
    assert_eq!(other.take_requests().len(), 0);
}

#[test]
fn the_site_runs_from_any_folder_and_path_and_is_installable() {
    let browser = watched_chromium();
    for entry in ignore::WalkBuilder::new(dist())
        .standard_filters(false)
        .build()
    {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            let name = path.strip_prefix(dist()).unwrap().display().to_string();
            browser.file(&format!("copy/{name}"), fs::read(&path).unwrap());
        }
    }
    let copy = browser.file("copy/.keep", "").with_file_name("");
    let server = Server::start(&copy);
    let url = server
        .deploy_at("/~me/my tools/", &copy)
        .replace(' ', "%20");
    browser.visit(&format!("{url}{EP}"), "41 of 41 lines");
    wait_for_offline_copy(&browser);

    let errors = browser.cdp("Page.getInstallabilityErrors", json!({}));
    assert_eq!(errors["installabilityErrors"], json!([]));
    for request in browser.take_requests() {
        assert!(request.starts_with(&url), "{request}");
    }
    for request in server.take_requests() {
        assert!(request.file.is_some(), "{} was not found", request.path);
    }
}

/// Firefox's driver relaxes the rules of `file://`, so only Chromium can judge.
#[test]
fn the_single_file_works_alone_and_asks_for_nothing() {
    let browser = watched_chromium();
    let page = copy_of_single_file(&browser);
    browser.visit(&format!("{page}{EP}"), "41 of 41 lines");
    browser.named("Filter").type_text("tag:argument");
    browser.wait_for_status("1 of 41 lines");
    mark_first_line(&browser);
    browser.named("Filter").fill("mark:bug");
    browser.wait_for_status("1 of 41 lines");

    browser.named("Filter").fill("");
    let source = browser.file(
        "tree/gate.c",
        "int latch;\nvoid shut(void)\n{\n\tlatch = 1;\n}\n",
    );
    browser.upload("Open folder", &[source.parent().unwrap()]);
    browser.named("Search source").fill("refs:latch");
    browser.press("Enter");
    browser.wait_for_status("2 of 2 lines");
    mark_first_line(&browser);
    browser.wait_for_marks("bug -");
    let report = browser.export("Save as HTML", ".html");
    assert_eq!(browser.take_requests(), [page]);
    let reader = open_report(&report, "2 of 2 lines");
    reader.wait_for_marks("bug -");
    reader.click(".line > .number", "1");
    reader.press("o");
    reader.wait_for_marks("ok -");
    reader.wait_for_leaving_to_ask(false);
    reader.reload();
    reader.wait_for_marks("ok -");
}

/// Opens a report in a clean profile, and checks that it asks for nothing.
fn open_report(report: &Path, status: &str) -> Browser {
    let reader = watched_chromium();
    reader.visit(&file_url(report), status);
    assert_eq!(reader.take_requests(), [file_url(report)]);
    reader
}

#[test]
fn a_report_opens_to_the_same_view_and_holds_no_earlier_report() {
    let markup = r#"puts("</script><img src=x onerror=alert(1)>", gate);"#;
    let server = Server::start(&dist());
    let author = Browser::start(Kind::Chromium);
    author.visit(&server.url(EP), "41 of 41 lines");
    author.paste(&format!("a.c:1:{markup}\na.c:2:gate = 0;\n"));
    author.wait_for_status("2 of 2 lines");
    mark_first_line(&author);
    author.named("Filter").fill("mark:bug");
    author.wait_for_status("1 of 2 lines");
    let report = author.export("Save as HTML", ".html");

    let reader = open_report(&report, "1 of 2 lines");
    assert_eq!(reader.named("Filter").value(), "mark:bug");
    reader.wait_for_text(markup);

    let second = fs::read_to_string(reader.export("Save as HTML", ".html")).unwrap();
    assert_eq!(second.matches(r#"id="refsift-report""#).count(), 1);
    let second = reader.file("second.html", second);
    open_report(&second, "1 of 2 lines").wait_for_text(markup);
}

#[test]
fn a_report_carries_a_seed_that_the_single_file_lacks() {
    let server = Server::start(&NEXT_BUILD);
    let author = Browser::start(Kind::Chromium);
    author.visit(&server.url(LARGE), ALL_OF_LARGE);
    open_report(&author.export("Save as HTML", ".html"), ALL_OF_LARGE);
}
