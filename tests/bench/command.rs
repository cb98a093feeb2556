//! The command line on all of Linux, with no index, beside ripgrep.

use crate::draw::{Draw, Frequency};

use crate::process::{Run, run};
use crate::setup::{Setup, rg};
use crate::trials::{Target, Trials};

const RG_WORD: &str = "`rg -nw`";
const RG_TEXT: &str = "`rg -n`";
const RARE: Target = Target::new("A rare name, as `jsonl`", RG_WORD, 1.5);
const COMMON: Target = Target::new("A common name, as `jsonl`", RG_WORD, 4.0);
const MEMBERS: Target = Target::new("`len` and `flags`, as `jsonl`", RG_WORD, 4.0);
const TEXT: Target = Target::new("`full:`, as `jsonl`", RG_TEXT, 1.0);
const PLAIN_TEXT: Target = Target::new("`full:`, as text", RG_TEXT, 1.0);
const FIELD: Target = Target::unlimited("One member, as `jsonl`", RG_WORD);
const CALLERS: Target = Target::unlimited("A function's callers, as `jsonl`", RG_WORD);

pub fn section(setup: &Setup) {
    let mut draw = Draw::of_linux(setup);
    let mut race = Race {
        setup,
        trials: Trials::default(),
    };
    for _ in 0..setup.repeats {
        for (target, frequency) in [(RARE, Frequency::Rare), (COMMON, Frequency::Common)] {
            let name = draw.name(frequency);
            race.name(target, &format!("refs:{name}"), &name);
        }
        race.text(&draw.any_name());
    }
    for _ in 0..setup.repeats.min(3) {
        race.name(MEMBERS, "refs:len", "len");
        race.name(MEMBERS, "refs:flags", "flags");
        race.name(FIELD, "refs:sk_buff.len", "len");
        race.name(CALLERS, "callers:copy_from_user", "copy_from_user");
    }
    race.trials.print();
}

struct Race<'a> {
    setup: &'a Setup,
    trials: Trials,
}

impl Race<'_> {
    /// Gives our answer and the peer's. ripgrep runs on either side of refsift, so that both find the files cached.
    fn run(&mut self, target: Target, [query, format]: [&str; 2], for_rg: &[&str]) -> [Run; 2] {
        let (linux, input) = (self.setup.input("linux"), format!("`{query}`"));
        let ask_rg = || {
            run(rg(for_rg)
                .args(["--hidden", "--no-ignore", "."])
                .current_dir(&linux))
        };
        ask_rg();
        let ours = run(self
            .setup
            .refsift(&["search", query, "--format", format])
            .arg(&linux));
        let theirs = ask_rg();
        self.trials.add(target, &input, ours.milliseconds);
        self.trials
            .add_peer(target.peer, &input, theirs.milliseconds);
        [ours, theirs]
    }

    fn name(&mut self, target: Target, query: &str, name: &str) {
        let [ours, theirs] = self.run(target, [query, "jsonl"], &["-nw", name]);
        let (ours, theirs) = (ours.lines(), theirs.lines());
        // An aimed search also lists the macros and members that lead to its name.
        let is_bounded = ours <= theirs || target.limit.is_none();
        self.setup.check(
            ours > 0 && is_bounded,
            format!("{query}: {ours} lines, beside rg's {theirs}"),
        );
    }

    fn text(&mut self, text: &str) {
        let query = format!("full:{text}");
        for (target, format) in [(TEXT, "jsonl"), (PLAIN_TEXT, "text")] {
            let [ours, theirs] = self.run(target, [&query, format], &["-nS", "--no-unicode", text]);
            self.setup.check_count(&query, ours.lines(), theirs.lines());
        }
    }
}
