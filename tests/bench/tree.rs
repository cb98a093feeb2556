//! The targets for a source tree: opening drivers/net, searching it, and the whole of Linux.

use std::process::Command;

use crate::figures::{
    Figures, megabytes, print_head, print_longest_task, print_row, print_target,
    print_targets_head, time,
};
use crate::page::Page;
use crate::peers::{Peers, places};
use crate::process::{Memory, run};
use crate::setup::{Setup, files_in, size};
use crate::support::Kind;

const NET: &str = "linux/drivers/net";
const OPEN_TAR: &str = "Open net.tar and answer the first search";
const OPEN_FOLDER: &str = "Open drivers/net as a folder and answer";
const FROM_NOTHING: &str = "`refsift search refs:cqe` on the folder, from nothing";
/// Asked while the tree opens, and so not among the timed names.
const FIRST_SEARCH: &str = "refs:wqe";

struct Names {
    title: &'static str,
    names: &'static [&'static str],
    is_common: bool,
}

#[rustfmt::skip]
const SEARCHES: [Names; 4] = [
    Names { title: "`refs:cqe`", names: &["cqe"], is_common: false },
    Names { title: "`refs:skb`", names: &["skb"], is_common: true },
    Names { title: "Names as rare as `cqe`", names: &["rxd", "txd", "sge"], is_common: false },
    Names { title: "Names as common as `skb`", names: &["adapter", "data", "err"], is_common: true },
];

pub fn section(setup: &Setup) {
    let peers = Peers::new(setup, setup.input(NET));
    let (mut times, mut tasks) = (Figures::default(), Figures::default());
    // It takes over twice as long as gtags, so one reading settles which is the faster.
    let cscope_index = ("`cscope -bkq`", peers.build_cscope().milliseconds);
    for repeat in 0..setup.repeats {
        if repeat < 3 {
            times.add("index", "gtags", peers.build_global().milliseconds);
        }
        time_natives(setup, &peers, &mut times);
        round(setup, Kind::Chromium, &mut times, &mut tasks);
        folder_round(setup, &mut times, &mut tasks);
    }

    let gtags = ("`gtags`", times.median("index", "gtags"));
    let indexer = if gtags.1 < cscope_index.1 {
        gtags
    } else {
        cscope_index
    };
    let target = |work: &str, peer, limit| {
        print_target(work, times.median(work, "Chromium"), peer, limit, time)
    };
    print_targets_head();
    target(OPEN_TAR, indexer, 0.25);
    target(
        OPEN_FOLDER,
        (
            "the browser reading the files",
            times.median(OPEN_FOLDER, "reading"),
        ),
        1.25,
    );
    for Names {
        title, is_common, ..
    } in SEARCHES
    {
        let rg = ("`rg -nw`", times.median(title, "rg"));
        if is_common {
            let cscope = ("`cscope -dq -L -0`", times.median(title, "cscope"));
            target(&format!("{title}: first screen"), rg, 0.5);
            target(&format!("{title}: complete"), cscope, 1.0);
        } else {
            target(&format!("{title}: complete"), rg, 0.5);
        }
    }
    let global = (
        "`gtags`, then `global`",
        gtags.1 + times.median(FROM_NOTHING, "global"),
    );
    print_target(
        FROM_NOTHING,
        times.median(FROM_NOTHING, "refsift"),
        global,
        0.1,
        time,
    );
    for work in ["loading net.tar", "loading the folder", "searching"] {
        print_longest_task(work, tasks.quantile(work, "task", 1.0).unwrap());
    }
    compare_answers(setup, &peers);
}

fn time_natives(setup: &Setup, peers: &Peers, times: &mut Figures) {
    for _ in 0..3 {
        let ours = run(setup.refsift(&["search", "refs:cqe"]).arg(&peers.folder));
        times.add(FROM_NOTHING, "refsift", ours.milliseconds);
        times.add(FROM_NOTHING, "global", peers.ask_global("cqe").milliseconds);
    }
    for Names { title, names, .. } in SEARCHES {
        for name in names.iter().cycle().take(names.len().max(3)) {
            times.add(title, "rg", peers.ask_rg(name).milliseconds);
            times.add(title, "cscope", peers.ask_cscope(name).milliseconds);
        }
    }
}

/// One visit by a fresh browser, which opens net.tar and asks for each name once.
pub fn round(setup: &Setup, kind: Kind, times: &mut Figures, tasks: &mut Figures) {
    let (page, browser) = (Page::start(kind, &setup.server), format!("{kind:?}"));
    let opened = page.open_and_search(&setup.input("net.tar"), FIRST_SEARCH);
    times.add(OPEN_TAR, &browser, opened.done);
    page.settle();
    tasks.add(
        "loading net.tar",
        "task",
        page.longest_task_since(opened.start),
    );
    let mut counts = vec![(FIRST_SEARCH.to_owned(), opened.shown)];
    for Names {
        title,
        names,
        is_common,
    } in SEARCHES
    {
        for name in names {
            let query = format!("refs:{name}");
            let found = page.search(&query);
            if is_common {
                times.add(&format!("{title}: first screen"), &browser, found.first);
            }
            times.add(&format!("{title}: complete"), &browser, found.done);
            tasks.add("searching", "task", page.longest_task_since(found.start));
            counts.push((query, found.shown));
        }
    }
    for (query, shown) in counts {
        check_against_command_line(setup, NET, &query, shown);
    }
}

fn folder_round(setup: &Setup, times: &mut Figures, tasks: &mut Figures) {
    let folder = setup.input(NET);
    let blank = Page::at(Kind::Chromium, "about:blank");
    blank.browser.eval("bench.readOnPick()");
    blank.browser.upload("Read folder", &[&folder]);
    times.add(OPEN_FOLDER, "reading", blank.outcome().done);
    drop(blank);

    let page = Page::start(Kind::Chromium, &setup.server);
    let opened = page.open_and_search(&folder, FIRST_SEARCH);
    times.add(OPEN_FOLDER, "Chromium", opened.done);
    tasks.add(
        "loading the folder",
        "task",
        page.longest_task_since(opened.start),
    );
    check_against_command_line(setup, NET, FIRST_SEARCH, opened.shown);
}

fn check_against_command_line(setup: &Setup, folder: &str, query: &str, shown: usize) {
    let expected = run(setup.refsift(&["search", query]).arg(setup.input(folder)));
    setup.check_count(&format!("{query} in the page"), shown, expected.lines());
}

/// ripgrep also matches comments and strings, and cscope misreads a few lines.
fn compare_answers(setup: &Setup, peers: &Peers) {
    print_head(&[
        "Lines for",
        "refsift",
        "`rg -nw`",
        "cscope",
        "global",
        "Not in rg's",
        "Only in cscope's",
    ]);
    for name in SEARCHES.iter().flat_map(|search| search.names) {
        let ours = run(setup
            .refsift(&["search", &format!("refs:{name}")])
            .arg(&peers.folder));
        let answers = [
            ours,
            peers.ask_rg(name),
            peers.ask_cscope(name),
            peers.ask_global(name),
        ];
        let [ours, rg, cscope, global] = answers.each_ref().map(places);
        let (extra, missing) = (
            ours.difference(&rg).count(),
            cscope.difference(&ours).count(),
        );
        setup.check(
            extra == 0 && missing * 100 <= cscope.len(),
            format!("refs:{name}: {extra} lines that rg lacks, and lacks {missing} of cscope's"),
        );
        let counts = [
            ours.len(),
            rg.len(),
            cscope.len(),
            global.len(),
            extra,
            missing,
        ];
        let mut cells = vec![format!("`{name}`")];
        cells.extend(counts.map(|count| count.to_string()));
        print_row(&cells);
    }
}

/// Measured once, since it takes long and memory varies little.
pub fn whole_linux(setup: &Setup) {
    let tar = setup.scratch("linux.tar");
    run(Command::new("tar")
        .arg("-cf")
        .arg(&tar)
        .arg("-C")
        .arg(setup.input("linux"))
        .arg("."));
    let text = files_in(&setup.input("linux"))
        .iter()
        .map(|file| size(file))
        .sum();

    let page = Page::start(Kind::Chromium, &setup.server);
    let before = Memory::of_renderers();
    let opened = page.open_and_search(&tar, FIRST_SEARCH);
    let settled = page.settle() - opened.start;
    let longest = page.longest_task_since(opened.start);
    let searches = ["refs:cqe", "refs:skb"].map(|query| (query, page.search(query)));
    let growth = before.growth();
    print_targets_head();
    for (when, bytes) in [
        ("settled and searched", growth.resident),
        ("at its peak", growth.peak),
    ] {
        let work = format!("Memory for the whole Linux tree, {when}");
        print_target(&work, bytes, ("its files", text), 1.5, megabytes);
    }
    print_longest_task("loading the whole tree", longest);

    let mut times = Figures::default();
    times.add("Open its tar and answer", "Chromium", opened.done);
    times.add("Open its tar and settle", "Chromium", settled);
    for (query, found) in searches {
        times.add(&format!("`{query}`, complete"), "Chromium", found.done);
        check_against_command_line(setup, "linux", query, found.shown);
    }
    read_largest_header(&page, &mut times);
    times.print("The whole Linux tree", &["Chromium"], &[]);
}

fn read_largest_header(page: &Page, times: &mut Figures) {
    const HEADER: &str = "dcn_3_2_0_sh_mask.h";
    page.close_listings();
    page.click(".pick.tree", "", "bench.find('.finder input')");
    let is_offered = format!("bench.text('.finder .pick').includes('{HEADER}')");
    page.browser.named("File name").type_text(HEADER);
    page.browser.wait_until(&is_offered);
    let opened = page.click(".finder .pick", "", "bench.find('#source .row')");
    times.add(&format!("Show `{HEADER}`, 24 MB"), "Chromium", opened.done);
    page.browser
        .wait_until("document.activeElement.id === 'source'");
    let last = page
        .browser
        .find("#source")
        .attribute("aria-rowcount")
        .unwrap();
    let is_at_end = format!("bench.find('#source [data-line=\"{last}\"]')");
    let jumped = page.time("keydown", &is_at_end, || page.browser.press("Shift+G"));
    times.add("Go to its last line", "Chromium", jumped.done);
}
