//! Listings of a million lines about variables: opening, typing, scrolling and memory.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use crate::draw::{Draw, LISTING_ROWS, Listing};
use crate::figures::{megabytes, print_head, print_row};
use crate::page::{ANSWERED, Page};
use crate::process::{Memory, run};
use crate::setup::{Setup, rg, size};
use crate::support::Kind;
use crate::trials::{Target, Trials};

const FZF: &str = "`fzf -e +s -f`";
const RG: &str = "`rg -c`";
const FILE: &str = "the file";
const FIRST_ROWS: Target = Target::new("Open a million lines: first rows", FZF, 0.5);
const ALL_ROWS: Target = Target::new(
    "Open a million lines: all rows, labels and facets",
    FZF,
    2.5,
);
const KEYSTROKE: Target = Target::new("A keystroke in the filter", RG, 1.5);
const MEMORY: Target = Target::new("Memory, once open", FILE, 2.5);
const PEAK_MEMORY: Target = Target::new("Memory at its peak, after typing", FILE, 2.5);

pub fn section(setup: &Setup) {
    let mut trials = Trials::default();
    print_head(&["Listing", "Size", "About", "Words typed"]);
    for (title, listing) in listings(setup).take(setup.repeats) {
        let Listing { file, names, words } = &listing;
        print_row(&[
            title.clone(),
            megabytes(size(file)),
            format!("`{}`", names.join("`, `")),
            format!("`{}`", words.join("`, `")),
        ]);
        trials.add_peer(FILE, &title, size(file));
        for word in words {
            let mut fzf = Command::new("fzf");
            let fzf = run(fzf
                .args(["-e", "+s", "-f", word])
                .stdin(File::open(file).unwrap()));
            trials.add_peer(FZF, &title, fzf.milliseconds);
            setup.check_count("fzf beside rg -i", fzf.lines(), count(file, word));
            for typed in (1..=word.len()).map(|length| &word[..length]) {
                let counted = run(rg(&["-c", typed]).arg(file));
                trials.add_peer(RG, &keystroke(typed, &title), counted.milliseconds);
            }
        }
        // A listing whose subject was not recognised would open fast, and with no labels.
        let labelled = run(setup
            .refsift(&["list", "--filter=in:code OR in:comment OR in:string"])
            .arg(file))
        .lines();
        setup.check(
            labelled * 100 > LISTING_ROWS * 99,
            format!("{title} has {labelled} labelled lines"),
        );
        round(setup, Kind::Chromium, (&title, &listing), &mut trials);
    }
    trials.print();
}

/// Each with its title. It takes the place of the one before on disk.
pub fn listings(setup: &Setup) -> impl Iterator<Item = (String, Listing)> {
    let mut draw = Draw::of_linux(setup);
    (1..).map(move |number| {
        (
            format!("listing {number}"),
            draw.listing(setup.scratch("variables.txt")),
        )
    })
}

fn keystroke(typed: &str, title: &str) -> String {
    format!("`{typed}` in {title}")
}

/// One visit by a fresh browser.
pub fn round(
    setup: &Setup,
    kind: Kind,
    (title, Listing { file, words, .. }): (&str, &Listing),
    trials: &mut Trials,
) {
    let page = Page::start(kind, &setup.server);
    let before = Memory::of_renderers();
    let opened = page.open(file);
    trials.add(FIRST_ROWS, title, opened.first);
    trials.add(ALL_ROWS, title, opened.done);
    trials.add_task("Loading", page.longest_task_since(opened.start));
    trials.add(MEMORY, title, before.growth().resident);
    setup.check_count(title, opened.shown, LISTING_ROWS);

    let typing = page.longest_task_during(|| {
        for word in words {
            page.browser.find("#filter").type_text("");
            let mut shown = 0;
            for (at, key) in word.char_indices() {
                let typed = page.key(key, ANSWERED);
                trials.add(KEYSTROKE, &keystroke(&word[..=at], title), typed.done);
                shown = typed.shown;
            }
            // The peers match the path too, which a word of the filter does not.
            setup.check_count(word, shown, count(file, &format!("^[^:]*:[0-9]+:.*{word}")));
            page.filter("");
        }
    });
    trials.add_task("Typing", typing);
    trials.add(PEAK_MEMORY, title, before.growth().peak);
    trials.add_task(
        "Scrolling",
        page.longest_task_during(|| page.scroll("#results")),
    );
}

fn count(file: &Path, pattern: &str) -> usize {
    let counted = run(rg(&["-ci", "--no-unicode", pattern]).arg(file));
    counted.output.trim().parse().unwrap()
}
