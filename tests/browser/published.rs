//! Published trees, from a host that is slow, drops and damages pieces, compresses them, and is published to again.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

use crate::source::wait_to_read;
use crate::support::{Browser, Kind, Quirk, Server, dist, eventually};
use crate::trees::tar;

in_both_browsers!(
    a_link_searches_a_published_tree_and_its_names_lead_on,
    a_site_lists_its_trees_and_listings_and_attaches_them,
    a_slow_dropped_or_damaged_piece_never_passes_for_no_hits,
    publishing_again_mid_search_never_mixes_versions,
    a_kept_tree_works_offline_until_it_is_erased,
    a_large_download_is_asked_for_first,
);

const LINK: &str = "#tree=gate&listing=search:open";
const FILES: [(&str, &str); 3] = [
    (
        "gate.h",
        "struct gate { int open; };\nvoid shut(struct gate *g);\n",
    ),
    (
        "gate.c",
        "#include \"gate.h\"\nvoid shut(struct gate *g)\n{\n\tg->open = 0;\n}\n",
    ),
    (
        "main.c",
        "#include \"gate.h\"\nint main(struct gate *g)\n{\n\tshut(g);\n\treturn g->open;\n}\n",
    ),
];

struct Site(tempfile::TempDir);

impl Site {
    fn new() -> Self {
        let site = Self(tempfile::tempdir().unwrap());
        let dist = dist();
        for entry in walkdir::WalkDir::new(&dist) {
            let from = entry.unwrap().into_path();
            let to = site.path().join(from.strip_prefix(&dist).unwrap());
            if from.is_dir() {
                fs::create_dir_all(to)
            } else {
                fs::copy(from, to).map(drop)
            }
            .unwrap();
        }
        site.publish_tree("gate", &FILES);
        site
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("site")
    }

    fn publish(&self, name: &str, bytes: &[u8]) {
        let input = self.0.path().join("input");
        fs::write(&input, bytes).unwrap();
        self.publish_path(name, &input);
    }

    fn publish_path(&self, name: &str, input: &Path) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_refsift"));
        let output = command
            .arg("publish")
            .args([input, &self.path()])
            .args(["--name", name])
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    fn publish_tree(&self, name: &str, files: &[(&str, &str)]) {
        self.publish(
            name,
            &tar(&Vec::from_iter(
                files.iter().map(|&(path, text)| (path, text.as_bytes())),
            )),
        );
    }
}

/// Opens the tree, and fetches nothing of it but its root.
fn visit_tree(kind: Kind, server: &Server) -> Browser {
    let browser = Browser::start(kind);
    browser.open(&server.url("#tree=gate"));
    browser.find_with_text(".tree", "gate");
    browser.dismiss_notices();
    browser
}

fn a_link_searches_a_published_tree_and_its_names_lead_on(kind: Kind) {
    let site = Site::new();
    let (browser, server) = (
        Browser::start(kind),
        Server::with_quirk(&site.path(), Quirk::GzipsAll),
    );
    browser.visit(&server.url(LINK), "3 of 3 lines");
    let requests = server.take_requests();
    assert_eq!(
        requests
            .iter()
            .filter(|it| it.path.contains("/trees/gate/"))
            .count(),
        4,
        "{requests:?}"
    );

    browser.named("Search source").fill("sh");
    browser.find_with_text("[role=option]", "shut");
    browser.search("shut path:main.c");
    browser.wait_for_lines("4");
    browser.dismiss_notices();
    browser.click(".line > .number", "4");
    wait_to_read(&browser, "shut");
    browser
        .find_with_text(".source .cursor [data-column]", "shut")
        .right_click();
    browser.click("[role=menuitem]", "Go to definition");
    wait_to_read(&browser, "void shut");
    browser.search("refs:gate.open");
    browser.wait_for_lines("4 1 5");
    let requests = requests.into_iter().chain(server.take_requests());
    let pieces: Vec<_> = requests
        .map(|it| it.path)
        .filter(|path| path.contains("/pieces/"))
        .collect();
    assert_eq!(
        pieces.len(),
        std::collections::BTreeSet::from_iter(&pieces).len(),
        "{pieces:?}"
    );

    browser.visit(&server.url(LINK), "3 of 3 lines");
    assert!(
        !server
            .take_requests()
            .iter()
            .any(|it| it.path.contains("/pieces/"))
    );
}

fn a_site_lists_its_trees_and_listings_and_attaches_them(kind: Kind) {
    let site = Site::new();
    let checkout = crate::trees::written(&[
        (".git/HEAD", b"0123456789abcdef0123456789abcdef01234567\n"),
        ("door.c", b"int open;\n"),
    ]);
    site.publish_path("door", checkout.path());
    site.publish(
        "audit.txt",
        b"gate.c:9:g->open = 0;\nmain.c:5:return g->open;\n",
    );
    let (browser, server) = (Browser::start(kind), Server::start(&site.path()));
    browser.visit(&server.url(""), "2 of 2 lines");
    browser.find_with_text(".unopened", "0123456");
    browser.click(".unopened .pick", "gate");
    browser.find_with_text(".tree", "gate");
    browser.click("button", "Attach tree");
    browser.wait_for_text("Rows: 1 in place, 1 moved.");
    browser.search("open");
    browser.wait_for_status("3 of 3 lines");
    browser.click(".unopened .pick", "door");
    browser.wait_for_status("1 of 1 lines");
}

fn a_slow_dropped_or_damaged_piece_never_passes_for_no_hits(kind: Kind) {
    let site = Site::new();
    let server = Server::start(&site.path());
    let browser = visit_tree(kind, &server);
    let is_busy = "document.querySelector('[aria-label=Lines]').ariaBusy";
    server.hold("/pieces/");
    browser.search("open");
    browser.wait_for_text("Searching for open");
    browser.wait_for_value(is_busy, json!("true"));
    server.set_quirk(Some(Quirk::DropsPieces));
    server.release();
    browser.find_with_text(
        "[role=alert]",
        "Searching for open failed. The site is out of reach",
    );
    server.set_quirk(Some(Quirk::DamagesPieces));
    browser.click("button", "Retry");
    browser.find_with_text("[role=alert]", "arrived damaged");
    browser.wait_for_value(is_busy, json!("true"));
    server.set_quirk(None);
    browser.click("button", "Retry");
    browser.wait_for_status("3 of 3 lines");
    browser.take_errors();
}

fn publishing_again_mid_search_never_mixes_versions(kind: Kind) {
    let site = Site::new();
    let server = Server::start(&site.path());
    let browser = visit_tree(kind, &server);
    server.hold("/pieces/");
    browser.search("open");
    browser.wait_for_text("Searching for open");
    site.publish_tree("gate", &FILES[..2]);
    server.release();
    browser.find_with_text(
        "[role=alert]",
        "If it has been published again, reload the page.",
    );
    browser.visit(&server.url(LINK), "2 of 2 lines");
    browser.take_errors();
}

fn a_kept_tree_works_offline_until_it_is_erased(kind: Kind) {
    let site = Site::new();
    let mut server = Server::start(&site.path());
    let browser = visit_tree(kind, &server);
    browser.click("button", "Keep offline");
    browser.wait_for_text("works offline");
    browser.wait_until("navigator.serviceWorker.controller");
    server.stop();
    browser.visit(
        &server.url("#tree=gate&listing=search:refs:gate.open"),
        "3 of 3 lines",
    );
    browser.choose("Open", "Stored in this browser…");
    browser.click("button", "Erase everything");
    browser.answer_prompt("fetched source", true);
    eventually(|| {
        let names = browser.eval("await caches.keys()").to_string();
        if names.contains("kept") {
            Err(names)
        } else {
            Ok(())
        }
    });
    browser.take_errors();
}

fn a_large_download_is_asked_for_first(kind: Kind) {
    let site = Site::new();
    // Text that hardly compresses. The large file's piece is stored in two parts.
    let mut random = fastrand::Rng::with_seed(8);
    let mut noise = |bytes| {
        (1..=bytes)
            .map(|at| {
                if at % 99 == 0 {
                    '\n'
                } else {
                    random.char('#'..='~')
                }
            })
            .collect::<String>()
    };
    let (large, small) = (noise(33 << 20), "no ! here\n");
    site.publish_tree("gate", &[("large", &large), ("small", small)]);
    let server = Server::start(&site.path());
    let browser = visit_tree(kind, &server);
    server.take_requests();
    browser.search("full:!");
    browser.find_with_text("[role=alert]", "needs a download of 28 MB");
    assert!(
        !server
            .take_requests()
            .iter()
            .any(|it| it.path.ends_with(".1.bin"))
    );
    browser.click("button", "Download");
    browser.wait_for_status("1 of 1 lines");
}
