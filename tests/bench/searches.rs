//! Each kind of search and of archive, on a small tree and on one about ten times as large.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::figures::{Figures, Sizes, print_head, print_row, time};
use crate::page::Page;
use crate::process::{Memory, run};
use crate::setup::{NET, Setup, files_in, rg, size};
use crate::support::Kind;

const SIZES: Sizes = Sizes(["a tenth", "drivers/net"]);
const FIRST_SEARCH: &str = "refs:jiffies";
/// Each with ripgrep's arguments for the same lines, if it has any.
const SEARCHES: [(&str, &[&str]); 11] = [
    ("defs:flags", &[]),
    ("refs:dma_*", &[]),
    ("kmalloc kfree", &[]),
    ("refs:sk_buff.len", &[]),
    ("refs:net_device.flags", &[]),
    ("callers:kfree", &[]),
    ("impls:net_device_ops.ndo_open", &[]),
    ("full:timeout", &["-iF", "timeout"]),
    ("full:\"<< 16\"", &["-F", "<< 16"]),
    ("full:GFP_ATOMIC", &["-F", "GFP_ATOMIC"]),
    (r"full:/spin_\w+\(&/", &["-i", r"spin_\w+\(&"]),
];

pub fn section(setup: &Setup) {
    let (mut figures, mut peers) = (Figures::default(), Figures::default());
    let net = setup.input(NET);
    for (size, folder) in [copy_a_tenth(setup, &net), net].into_iter().enumerate() {
        let [tar, gzip] = ["tree.tar", "tree.tar.gz"].map(|name| {
            let archive = setup.scratch(name);
            run(Command::new("tar")
                .arg("-caf")
                .arg(&archive)
                .arg(".")
                .current_dir(&folder));
            archive
        });
        let (in_page, native) = (SIZES.page(size), SIZES.command_line(size));
        for _ in 0..setup.repeats.min(3) {
            let mut open = |work, archive| {
                let ran = run(setup.refsift(&["search", FIRST_SEARCH]).arg(archive));
                figures.add(work, &native, ran.milliseconds);
                let page = Page::start(Kind::Chromium, &setup.server);
                let before = Memory::of_renderers();
                let opened = page.open_and_search(archive, FIRST_SEARCH);
                figures.add(work, &in_page, opened.done);
                setup.check_count(work, opened.shown, ran.lines());
                (page, before, opened)
            };
            drop(open("Open a .tar.gz and answer", &gzip));
            let (page, before, opened) = open("Open a .tar and answer", &tar);
            figures.add(
                "Open a .tar and settle",
                &in_page,
                page.settle() - opened.start,
            );
            figures.add("Memory, settled", &in_page, before.growth().resident);
            figures.add(
                "Complete `refs:dev`",
                &in_page,
                page.complete("search", "refs:dev").done,
            );
            for (query, for_rg) in SEARCHES {
                let (work, found) = (format!("`{query}`"), page.search(query));
                let ran = run(setup.refsift(&["search", query]).arg(&folder));
                figures.add(&work, &in_page, found.done);
                figures.add(&work, &native, ran.milliseconds);
                setup.check_count(&format!("{query} in the page"), found.shown, ran.lines());
                if !for_rg.is_empty() {
                    let peer = run(rg(&["-n", "--hidden", "--no-ignore"])
                        .args(for_rg)
                        .arg(&folder));
                    peers.add(&work, SIZES.0[size], peer.milliseconds);
                    setup.check_count(&format!("{query} beside rg"), found.shown, peer.lines());
                }
            }
        }
        let site = setup.scratch(&format!("site-{size}"));
        fs::create_dir(&site).unwrap();
        let published = run(setup
            .refsift(&["publish", "--name=tree"])
            .args([&folder, &site]));
        figures.add("Publish", &native, published.milliseconds);
    }
    SIZES.print("Work", &figures);
    print_beside_rg(&figures, &peers);
}

/// Every tenth file in order of size, which has a tenth of the text and about a tenth of the hits.
fn copy_a_tenth(setup: &Setup, folder: &Path) -> PathBuf {
    let (copy, mut files) = (setup.scratch("tenth"), files_in(folder));
    files.sort_by_cached_key(|file| (size(file) as u64, file.clone()));
    for file in files.iter().rev().skip(4).step_by(10) {
        let path = copy.join(file.strip_prefix(folder).unwrap());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::copy(file, path).unwrap();
    }
    copy
}

fn print_beside_rg(figures: &Figures, peers: &Figures) {
    print_head(&[
        &format!("On {}", SIZES.0[1]),
        "`rg -n`",
        "Page",
        "Command line",
    ]);
    for (query, _) in SEARCHES.iter().filter(|(_, for_rg)| !for_rg.is_empty()) {
        let work = format!("`{query}`");
        let rg = peers.median(&work, SIZES.0[1]).unwrap();
        let [page, native] = [SIZES.page(1), SIZES.command_line(1)]
            .map(|column| format!("{:.2}×", figures.median(&work, &column).unwrap() / rg));
        print_row(&[work, time(rg), page, native]);
    }
}
