//! All that can be done with a listing, on a small one and on one ten times as large.

use std::fs;
use std::path::{Path, PathBuf};

use crate::figures::{Figures, Sizes};
use crate::page::{ANSWERED, FILES, Page, Timing, rest};
use crate::process::{Memory, Run, peak_memory, run};
use crate::setup::{Setup, rg};
use crate::support::Kind;

const SIZES: Sizes = Sizes(["50,000 rows", "500,000 rows"]);
const ROWS: [usize; 2] = [50_000, 500_000];
const TABS: [&str; 4] = ["Functions", "Members", "Calls", "Lines"];
/// The default comes last, since choosing what is chosen does nothing.
const GROUPINGS: [&str; 8] = [
    "file", "function", "access", "member", "callee", "shape", "none", "location",
];
const FILTERS: [&str; 6] = [
    "/mutex|spinlock/",
    r"/\w+_device\s+\*/",
    r"/[a-z]{3}\d+/",
    "-const",
    "access:write",
    "callee:dev_* OR member:parent",
];
/// The menu's word, the ending of the file, and the command line's word.
const EXPORTS: [(&str, &str, Option<&str>); 8] = [
    ("Text", ".txt", Some("text")),
    ("Quickfix", ".txt", Some("quickfix")),
    ("OpenGrok text", ".txt", Some("opengrok")),
    ("JSON Lines", ".jsonl", Some("jsonl")),
    ("CSV", ".csv", Some("csv")),
    ("Markdown report", ".md", Some("markdown")),
    ("Review file", ".json", None),
    ("Save as HTML", ".html", None),
];

pub fn section(setup: &Setup) {
    let mut figures = Figures::default();

    let mut search = rg(&["-nw", "--sort", "path", "-g", "*.[ch]", "dev", "."]);
    let found = run(search.current_dir(setup.input("linux"))).output;
    let rows: Vec<_> = found.lines().collect();
    for (size, count) in ROWS.into_iter().enumerate() {
        let (file, edited) = (setup.scratch("dev.txt"), setup.scratch("edited.txt"));
        fs::write(&file, rows[..count].join("\n")).unwrap();
        fs::write(&edited, edit(&rows[..count])).unwrap();
        let review = setup.scratch("dev.review.json");
        let marked = run(setup
            .refsift(&["list", "--set-mark=ok", "--format=review"])
            .arg(&file));
        fs::write(&review, marked.output).unwrap();
        for _ in 0..setup.repeats.min(3) {
            let page = Page::start(Kind::Chromium, &setup.server);
            let mut visit = Visit {
                setup,
                page: &page,
                file: file.clone(),
                size,
                figures: &mut figures,
            };
            visit.open();
            visit.look();
            visit.filter();
            visit.export();
            visit.mark();
            visit.compare(edited.clone());
            visit.merge(&review);
        }
    }
    SIZES.print("Work", &figures);
}

/// The listing as it might be a release later: one row in 50 gone, and one in 70 changed.
fn edit(rows: &[&str]) -> String {
    let kept = rows.iter().enumerate().filter(|(index, _)| index % 50 != 1);
    kept.flat_map(|(index, &row)| [row, if index % 70 == 0 { " x\n" } else { "\n" }])
        .collect()
}

struct Visit<'a> {
    setup: &'a Setup,
    page: &'a Page,
    file: PathBuf,
    size: usize,
    figures: &'a mut Figures,
}

impl Visit<'_> {
    fn record(&mut self, work: &str, timing: Timing) -> usize {
        self.figures.add(work, &SIZES.page(self.size), timing.done);
        rest();
        timing.shown
    }

    fn command(&mut self, work: &str, command: &str, arguments: &[&str]) -> Run {
        let ran = run(self
            .setup
            .refsift(&[command])
            .arg(&self.file)
            .args(arguments));
        self.figures
            .add(work, &SIZES.command_line(self.size), ran.milliseconds);
        ran
    }

    fn agree(&self, work: &str, in_page: usize, printed: &Run) {
        let what = format!("{work} on {} in the page", SIZES.0[self.size]);
        self.setup.check_count(&what, in_page, printed.lines());
    }

    fn open(&mut self) {
        let before = Memory::of_renderers();
        self.record("Open", self.page.open(&self.file));
        self.figures
            .add("Memory", &SIZES.page(self.size), before.growth().resident);
        self.command("Open", "list", &["--filter", "line:0"]);
        let peak = peak_memory(self.setup.refsift(&["list"]).arg(&self.file));
        self.figures
            .add("Memory", &SIZES.command_line(self.size), peak);
    }

    fn look(&mut self) {
        let page = self.page;
        for tab in TABS {
            self.record(
                &format!("{tab} view"),
                page.click("[role=tab]", tab, ANSWERED),
            );
        }
        for grouping in GROUPINGS {
            // A grep listing names no functions, so the page does not offer them.
            if let Some(timing) = page.choose("Group", grouping) {
                self.record(&format!("Group by {grouping}"), timing);
            }
        }
        for order in ["line", "size", "path", "listing"] {
            self.record(
                &format!("Sort by {order}"),
                page.choose("Sort", order).unwrap(),
            );
        }
    }

    fn filter(&mut self) {
        let page = self.page;
        for filter in FILTERS {
            let work = format!("Filter `{filter}`");
            let shown = self.record(&work, page.filter(filter));
            let printed = self.command(&work, "list", &[&format!("--filter={filter}")]);
            self.agree(&work, shown, &printed);
            self.record("Clear the filter", page.filter(""));
        }
        self.record("Complete `path:a`", page.complete("filter", "path:a"));
        page.filter("");
    }

    fn export(&mut self) {
        let page = self.page;
        for (title, ending, format) in EXPORTS {
            let work = format!("Export: {title}");
            page.open_menu("Export");
            self.record(
                &work,
                page.click("[role=menuitem]", title, "bench.hasDownloaded()"),
            );
            let download = page.browser.take_download(ending);
            if let Some(format) = format {
                let printed = self.command(&work, "list", &["--format", format]);
                self.agree(
                    &work,
                    fs::read_to_string(&download).unwrap().lines().count(),
                    &printed,
                );
            }
            fs::remove_file(download).unwrap();
        }
    }

    fn mark(&mut self) {
        let (page, none) = (self.page, "bench.text('.review .count').startsWith('0 /')");
        page.open_menu("Mark");
        self.record(
            "Mark every line",
            page.click("[role=menuitem]", "Mark ", &format!("!{none}")),
        );
        page.open_menu("Mark");
        self.record("Undo that", page.click("[role=menuitem]", "Undo", none));
    }

    fn compare(&mut self, edited: PathBuf) {
        let (page, work) = (self.page, "Compare with an edited copy");
        page.open(&edited);
        let shown = self.record(
            work,
            page.click("[aria-label^='Compare with']", "", ANSWERED),
        );
        let printed = self.command(work, "diff", &[edited.to_str().unwrap()]);
        self.agree(work, shown, &printed);
    }

    fn merge(&mut self, review: &Path) {
        let (page, work) = (self.page, "Merge a review of every line");
        let is_merged = "bench.isIdle() && /^[1-9]/.test(bench.text('.review .count'))";
        let upload = || page.browser.upload(FILES, &[review]);
        let shown = self.record(work, page.time("change", is_merged, upload));
        let marks = ["--filter=mark:ok", "--marks", review.to_str().unwrap()];
        let printed = self.command(work, "list", &marks);
        self.agree(work, shown, &printed);
    }
}
