//! A source tree: opening drivers/net, searching it, and the whole of Linux.

use std::process::Command;

use crate::draw::{Draw, Frequency};
use crate::figures::{Figures, print_head, print_row, quantile};
use crate::page::{Page, Timing};
use crate::peers::{Peers, places};
use crate::process::{Memory, run};
use crate::setup::{NET, Setup, files_in, size};
use crate::support::Kind;
use crate::trials::{ANY_INPUT, Target, Trials};

const GTAGS: &str = "`gtags`";
const RG: &str = "`rg -nw`";
const CSCOPE: &str = "`cscope -dq -L -0`";
const READING: &str = "the browser reading the files";
const OPEN_TAR: Target = Target::new("Open net.tar and answer, for any name", GTAGS, 0.25);
const OPEN_FOLDER: Target = Target::new("Open drivers/net as a folder and answer", READING, 1.25);
const RARE: Target = Target::new("A rare name: complete", RG, 0.5);
const COMMON_FIRST: Target = Target::new("A common name: first screen", RG, 0.5);
const COMMON: Target = Target::new("A common name: complete", CSCOPE, 0.75);
const FROM_NOTHING: Target =
    Target::new("`refsift search` on the folder, from nothing", GTAGS, 0.1);
/// Of each frequency, in one visit.
const NAMES_IN_A_ROUND: usize = 3;

/// What one visit asks for.
pub struct Names {
    /// Asked while the tree opens. It is common and rare by turns.
    first: String,
    later: Vec<(Frequency, String)>,
}

impl Names {
    pub fn draw(draw: &mut Draw, repeat: usize) -> Self {
        let frequencies = [Frequency::Common, Frequency::Rare];
        let later = frequencies
            .into_iter()
            .rev()
            .cycle()
            .take(2 * NAMES_IN_A_ROUND);
        Self {
            first: draw.name(frequencies[repeat % 2]),
            later: later.map(|it| (it, draw.name(it))).collect(),
        }
    }
}

fn quoted(name: &str) -> String {
    format!("`{name}`")
}

pub fn section(setup: &Setup) {
    let peers = Peers::new(setup, setup.input(NET));
    let (mut draw, mut trials) = (Draw::of_net(setup), Trials::default());
    peers.build_cscope();
    for _ in 0..setup.repeats.min(3) {
        trials.add_peer(GTAGS, ANY_INPUT, peers.build_global().milliseconds);
    }
    print_head(&[
        "Lines for",
        "refsift",
        "`rg -nw`",
        "cscope",
        "global",
        "Not in rg's",
        "Only in cscope's",
    ]);
    for repeat in 0..setup.repeats {
        let names = Names::draw(&mut draw, repeat);
        for (_, name) in &names.later {
            for _ in 0..3 {
                trials.add_peer(RG, &quoted(name), peers.ask_rg(name).milliseconds);
                trials.add_peer(CSCOPE, &quoted(name), peers.ask_cscope(name).milliseconds);
            }
            compare_answers(setup, &peers, name);
        }
        round(setup, Kind::Chromium, &names, &mut trials);
        folder_round(setup, &names.first, &mut trials);
        let query = format!("refs:{}", names.first);
        let ours = run(setup.refsift(&["search", &query]).arg(&peers.folder));
        trials.add(FROM_NOTHING, &quoted(&names.first), ours.milliseconds);
    }
    trials.print();
}

/// One visit by a fresh browser, which opens net.tar and asks for each name once.
pub fn round(setup: &Setup, kind: Kind, names: &Names, trials: &mut Trials) {
    let page = Page::start(kind, &setup.server);
    let query = format!("refs:{}", names.first);
    let opened = page.open_and_search(&setup.input("net.tar"), &query);
    trials.add(OPEN_TAR, &quoted(&names.first), opened.done);
    page.settle();
    trials.add_task("Loading net.tar", page.longest_task_since(opened.start));
    let mut counts = vec![(query, opened.shown)];
    for (frequency, name) in &names.later {
        let query = format!("refs:{name}");
        let found = page.search(&query);
        if *frequency == Frequency::Common {
            trials.add(COMMON_FIRST, &quoted(name), found.first);
            trials.add(COMMON, &quoted(name), found.done);
        } else {
            trials.add(RARE, &quoted(name), found.done);
        }
        trials.add_task("Searching", page.longest_task_since(found.start));
        counts.push((query, found.shown));
    }
    for (query, shown) in counts {
        check_against_command_line(setup, NET, &query, shown);
    }
}

fn folder_round(setup: &Setup, name: &str, trials: &mut Trials) {
    let (folder, query) = (setup.input(NET), format!("refs:{name}"));
    let blank = Page::at(Kind::Chromium, "about:blank");
    blank.browser.eval("bench.readOnPick()");
    blank.browser.upload("Read folder", &[&folder]);
    trials.add_peer(READING, ANY_INPUT, blank.outcome().done);
    drop(blank);

    let page = Page::start(Kind::Chromium, &setup.server);
    let opened = page.open_and_search(&folder, &query);
    trials.add(OPEN_FOLDER, &quoted(name), opened.done);
    trials.add_task("Loading the folder", page.longest_task_since(opened.start));
    check_against_command_line(setup, NET, &query, opened.shown);
}

fn check_against_command_line(setup: &Setup, folder: &str, query: &str, shown: usize) {
    let expected = run(setup.refsift(&["search", query]).arg(setup.input(folder)));
    setup.check_count(&format!("{query} in the page"), shown, expected.lines());
}

/// ripgrep also matches comments and strings, and cscope misreads a few lines.
fn compare_answers(setup: &Setup, peers: &Peers, name: &str) {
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
    let mut cells = vec![quoted(name)];
    cells.extend(counts.map(|count| count.to_string()));
    print_row(&cells);
}

/// Measured once, since it takes long and memory varies little.
pub fn whole_linux(setup: &Setup) {
    const FILES: &str = "its files";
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

    let mut draw = Draw::of_linux(setup);
    let [first, rare, common] = [Frequency::Rare, Frequency::Rare, Frequency::Common]
        .map(|it| format!("refs:{}", draw.name(it)));

    let page = Page::start(Kind::Chromium, &setup.server);
    let before = Memory::of_renderers();
    let opened = page.open_and_search(&tar, &first);
    let settled = page.settle() - opened.start;
    let mut trials = Trials::default();
    trials.add_task(
        "Loading the whole tree",
        page.longest_task_since(opened.start),
    );
    let searches = [&*rare, &*common].map(|query| (query, page.search(query)));
    let growth = before.growth();
    trials.add_peer(FILES, ANY_INPUT, text);
    trials.add(
        Target::new("Memory, settled and searched", FILES, 1.5),
        "Linux",
        growth.resident,
    );
    trials.add(
        Target::new("Memory at its peak", FILES, 1.5),
        "Linux",
        growth.peak,
    );

    let mut times = Figures::default();
    times.add(
        &format!("Open its tar and answer `{first}`"),
        "Chromium",
        opened.done,
    );
    times.add("Open its tar and settle", "Chromium", settled);
    for (query, found) in searches {
        times.add(&format!("`{query}`, complete"), "Chromium", found.done);
        check_against_command_line(setup, "linux", query, found.shown);
    }
    page.close_listings();
    point_at_names(&page, &mut draw, &mut times);
    read_largest_header(&page, &mut times);
    page.browser.press("g");
    trials.add_task(
        "Scrolling the largest header",
        page.longest_task_during(|| page.scroll("#source")),
    );
    trials.print();
    times.print("The whole Linux tree", &["Chromium"], &[]);
}

/// `line` is the one to show.
fn find_file(page: &Page, path: &str, line: usize) -> Timing {
    page.click(".pick.tree", "", "bench.find('.finder input')");
    page.browser
        .named("File name")
        .type_text(&format!("{path}:{line}"));
    (page.browser).wait_until(&format!("bench.text('.finder .pick').includes('{path}')"));
    let name = path.rsplit('/').next().unwrap();
    let is_shown = format!(
        "bench.text('.breadcrumb').includes('{name}') && bench.find('#source[aria-busy=false] [data-line=\"{line}\"]')"
    );
    let opened = page.click(".finder .pick", "", &is_shown);
    page.browser
        .wait_until("document.activeElement.id === 'source'");
    opened
}

/// Rests the mouse on names in the middle of drawn files.
fn point_at_names(page: &Page, draw: &mut Draw, times: &mut Figures) {
    const FILES: usize = 10;
    const NAMES_IN_A_FILE: usize = 4;
    let mut all = Vec::new();
    for _ in 0..FILES {
        let (path, lines) = draw.source();
        find_file(page, &path, lines.div_ceil(2));
        let near = "#source :is(.cursor, .cursor + *, .cursor + * + *, .cursor + * + * + *)";
        for name in page
            .browser
            .all(&format!("{near} [data-column]"))
            .iter()
            .take(NAMES_IN_A_FILE)
        {
            page.browser.find("#search").hover();
            page.browser.wait_until("!bench.find('.card')");
            all.push(
                page.time("mousemove", "bench.find('.card')", || name.hover())
                    .done,
            );
        }
    }
    times.add("Point at a name: median", "Chromium", quantile(&all, 0.5));
    times.add("Point at a name: worst", "Chromium", quantile(&all, 1.0));
}

fn read_largest_header(page: &Page, times: &mut Figures) {
    const HEADER: &str = "dcn_3_2_0_sh_mask.h";
    times.add(
        &format!("Show `{HEADER}`, 24 MB"),
        "Chromium",
        find_file(page, HEADER, 1).done,
    );
    let last = page
        .browser
        .find("#source")
        .attribute("aria-rowcount")
        .unwrap();
    let is_at_end = format!("bench.find('#source [data-line=\"{last}\"]')");
    let jumped = page.time("keydown", &is_at_end, || page.browser.press("Shift+G"));
    times.add("Go to its last line", "Chromium", jumped.done);
}
