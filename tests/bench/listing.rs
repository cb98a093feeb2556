//! The targets for a listing of a million lines: opening, typing, scrolling and memory.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use crate::figures::{
    Figures, megabytes, print_longest_task, print_target, print_targets_head, time,
};
use crate::page::{ANSWERED, Page, rest};
use crate::process::{Memory, run};
use crate::setup::{Setup, rg, size};
use crate::support::Kind;

const FIRST_ROWS: &str = "Open 1m.txt: first rows";
const ALL_ROWS: &str = "Open 1m.txt: all rows, labels and facets";
const KEYSTROKE: &str = "A keystroke in the filter";
/// No two share a first letter, so no filter is asked for twice in one browser.
const WORDS: [&str; 6] = ["mutex", "sk_buff", "inode", "device", "page", "work"];

pub fn section(setup: &Setup) {
    let file = setup.input("1m.txt");
    let (mut times, mut others) = (Figures::default(), Figures::default());
    for _ in 0..setup.repeats {
        for _ in 0..3 {
            let mut fzf = Command::new("fzf");
            fzf.args(["-e", "+s", "-f", "mutex"])
                .stdin(File::open(&file).unwrap());
            let fzf = run(&mut fzf);
            let rg = run(rg(&["-c", "mutex"]).arg(&file));
            times.add("fzf", "peer", fzf.milliseconds);
            times.add("rg", "peer", rg.milliseconds);
            let with_paths = count(&file, "mutex");
            setup.check_count("fzf beside rg -i", fzf.lines(), with_paths);
        }
        round(setup, Kind::Chromium, &mut times, &mut others);
    }
    let fzf = ("`fzf -e +s -f mutex`", times.median("fzf", "peer"));
    let rg = ("`rg -c mutex`", times.median("rg", "peer"));
    let ours = |row| times.median(row, "Chromium");
    let slow_key = times.quantile(KEYSTROKE, "Chromium", 0.95).unwrap();
    print_targets_head();
    print_target(FIRST_ROWS, ours(FIRST_ROWS), fzf, 0.5, time);
    print_target(ALL_ROWS, ours(ALL_ROWS), fzf, 4.0, time);
    print_target(
        &format!("{KEYSTROKE}: median"),
        ours(KEYSTROKE),
        rg,
        2.0,
        time,
    );
    print_target(&format!("{KEYSTROKE}: p95"), slow_key, rg, 4.0, time);
    for when in ["once open", "at its peak, after typing"] {
        let (work, text) = (
            format!("Memory for 1m.txt, {when}"),
            ("the file", size(&file)),
        );
        print_target(&work, others.median(when, "memory"), text, 2.5, megabytes);
    }
    for work in ["loading", "typing", "scrolling"] {
        print_longest_task(work, others.quantile(work, "task", 1.0).unwrap());
    }
}

/// One visit by a fresh browser.
pub fn round(setup: &Setup, kind: Kind, times: &mut Figures, others: &mut Figures) {
    let (file, browser) = (setup.input("1m.txt"), format!("{kind:?}"));
    let page = Page::start(kind, &setup.server);
    let before = Memory::of_renderers();
    let opened = page.open(&file);
    times.add(FIRST_ROWS, &browser, opened.first);
    times.add(ALL_ROWS, &browser, opened.done);
    others.add("loading", "task", page.longest_task_since(opened.start));
    others.add("once open", "memory", before.growth().resident);
    setup.check_count("1m.txt", opened.shown, count(&file, "^"));

    let typing = page.longest_task_during(|| {
        for word in WORDS {
            page.browser.find("#filter").type_text("");
            let mut shown = 0;
            for key in word.chars() {
                let typed = page.key(key, ANSWERED);
                times.add(KEYSTROKE, &browser, typed.done);
                shown = typed.shown;
            }
            // The peers match the path too, which a word of the filter does not.
            setup.check_count(
                word,
                shown,
                count(&file, &format!("^[^:]*:[0-9]+:.*{word}")),
            );
            page.filter("");
        }
    });
    others.add("typing", "task", typing);
    others.add("at its peak, after typing", "memory", before.growth().peak);
    others.add(
        "scrolling",
        "task",
        page.longest_task_during(|| scroll(&page)),
    );
}

/// By wheel, by key and by scrollbar.
fn scroll(page: &Page) {
    let grid = page.browser.find("#results");
    for _ in 0..10 {
        grid.scroll_by(600);
    }
    page.browser.eval("bench.find('#results').focus()");
    page.browser.press(&["PageDown"; 10].join(" "));
    for tenth in 1..=10 {
        page.browser.eval(&format!(
            "((grid) => grid.scrollTop = grid.scrollHeight * {tenth} / 10)(bench.find('#results'))"
        ));
        rest();
    }
}

fn count(file: &Path, pattern: &str) -> usize {
    let counted = run(rg(&["-ci", "--no-unicode", pattern]).arg(file));
    counted.output.trim().parse().unwrap()
}
