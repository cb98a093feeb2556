//! Measures the built site in real browsers, and the command line, beside the native peers.
//!
//! `./dev bench [SECTION]... [REPEATS]` prints a table for each section, by the method in
//! docs/performance.md. A missed target is printed as such. Only a wrong answer fails the run.

mod command;
mod draw;
mod figures;
mod firefox;
mod formats;
mod listing;
mod page;
mod peers;
mod process;
mod searches;
mod setup;
#[allow(dead_code, unused_imports, reason = "the browser tests use the rest")]
#[path = "../browser/support/mod.rs"]
mod support;
mod tree;
mod trials;
mod views;
mod visit;

use std::process::ExitCode;
use std::time::Instant;

use setup::Setup;

const DEFAULT_REPEATS: usize = 5;

type Section = (&'static str, fn(&Setup));

const SECTIONS: &[Section] = &[
    ("listing", listing::section),
    ("tree", tree::section),
    ("linux", tree::whole_linux),
    ("command", command::section),
    ("formats", formats::section),
    ("views", views::section),
    ("searches", searches::section),
    ("start", visit::start_up),
    ("reuse", visit::memory_reuse),
    ("firefox", firefox::section),
];

fn main() -> ExitCode {
    let (mut chosen, mut repeats) = (Vec::new(), DEFAULT_REPEATS);
    // Cargo adds `--bench`.
    for argument in std::env::args().skip(1).filter(|word| word != "--bench") {
        if let Some(section) = SECTIONS.iter().find(|(name, _)| *name == argument) {
            chosen.push(*section);
        } else if let Ok(count @ 1..) = argument.parse() {
            repeats = count;
        } else {
            let names: Vec<_> = SECTIONS.iter().map(|(name, _)| *name).collect();
            eprintln!("usage: ./dev bench [{}]... [REPEATS]", names.join(" | "));
            return ExitCode::FAILURE;
        }
    }
    let setup = Setup::new(repeats);
    for (name, section) in if chosen.is_empty() { SECTIONS } else { &chosen } {
        let start = Instant::now();
        println!("\n### `{name}`");
        section(&setup);
        eprintln!("({name} took {} s)", start.elapsed().as_secs());
    }
    let disagreements = setup.disagreements();
    if disagreements.is_empty() {
        println!("\nAll answers agree.");
        return ExitCode::SUCCESS;
    }
    println!(
        "\nAnswers that disagree:\n\n- {}",
        disagreements.join("\n- ")
    );
    ExitCode::FAILURE
}
