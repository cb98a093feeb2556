//! Helpers change how long work takes, and never what comes of it.

use std::collections::VecDeque;
use std::fmt::Write;

use fastrand::Rng;
use refsift::engine::Event;
use refsift::export::Format;
use refsift::helper::Helper;
use refsift::protocol::{FileOf, Request};

use crate::host::Host;
use crate::memory::Memory;

/// How many helpers start, and the chance that one answers after a time slice.
const CREWS: [(usize, f32); 4] = [(1, 1.0), (3, 0.9), (6, 0.3), (2, 0.0)];

/// Works until all is done. Says how many answers the helpers gave.
fn work_with(host: &mut Host, (count, diligence): (usize, f32)) -> usize {
    let (mut random, mut answered) = (Rng::with_seed(count as u64), 0);
    let mut helpers: Vec<(Helper, VecDeque<Vec<u8>>)> = Vec::new();
    while host.engine.work() | host.run_task() {
        if !host.wants_helpers() {
            helpers.clear();
        } else if helpers.len() < count {
            assert_eq!(host.engine.enlist(), helpers.len());
            helpers.push(Default::default());
        }
        for (number, message) in host.take_assignments() {
            helpers[number].1.push_back(message);
        }
        for (number, (helper, waiting)) in helpers.iter_mut().enumerate() {
            while random.f32() < diligence
                && let Some(message) = waiting.pop_front()
            {
                let answer = helper.answer(&message).unwrap();
                host.engine.resume(Event::Helped(number, answer));
                answered += 1;
            }
        }
    }
    assert!(!host.wants_helpers(), "they are dismissed");
    host.settle();
    host.show(|_| {});
    answered
}

fn check_every_crew(begin: impl Fn(&mut Host), rows: usize) {
    let outcome = |crew| {
        let mut host = Host::new(&Memory::default());
        begin(&mut host);
        let answered = work_with(&mut host, crew);
        let facets = host.seen().summary.facets.clone();
        (answered, (host.file(FileOf::View(Format::Jsonl)), facets))
    };
    let (_, alone) = outcome((0, 0.0));
    assert_eq!(alone.0.matches("\"line\":").count(), rows);
    for crew in CREWS {
        let (answered, helped) = outcome(crew);
        assert_eq!(answered > 3, crew.1 > 0.0, "{answered} from {crew:?}");
        assert!(helped == alone, "{crew:?}");
    }
}

#[test]
fn a_listing_has_the_same_labels_with_any_helpers() {
    const ROWS: usize = 160_000;
    let statements = [
        "gate->m# = 1;",
        "use#(a,",
        "\t&gate);",
        "/* gate",
        "gate */ x#.gate++;",
        "int gate;",
    ];
    let (mut random, mut text, mut line) = (Rng::with_seed(1), "$ rg -nw gate\n".to_owned(), 0);
    for row in 0..ROWS {
        // The first file is one run, which is longer than what a helper is given at once.
        let file = row.max(9000) / 1000;
        line += if row < 9000 { 1 } else { random.u32(1..3) };
        let extension = ["c", "py", "txt"][file % 3];
        let code = (random.choice(statements).unwrap()).replace('#', &random.u8(..).to_string());
        writeln!(text, "f{file}.{extension}:{line}:{code}").unwrap();
    }
    check_every_crew(|host| host.begin_opening("long", text.as_bytes()), ROWS);
}

#[test]
fn a_search_has_the_same_rows_with_any_helpers() {
    const SOURCES: usize = 300;
    let comment = format!("/* {} */\n", "padding ".repeat(12_000));
    let source = |number| {
        let padding = comment.repeat(if number == 200 { 30 } else { 1 });
        let body = format!("SET(a->len);\n{padding}use{number}(b->len);");
        let text =
            format!("#include \"h.h\"\nvoid f{number}(struct a *a, struct b *b) {{\n{body}\n}}\n");
        (format!("top/s{number:03}.c"), text)
    };
    let header = "#define SET(x) ((x) = 1)\nstruct a { int len; };\nstruct b { int len; };\n";
    let sources = Vec::from_iter((0..SOURCES).map(source));
    let mut files = Vec::from_iter(sources.iter().map(|(path, text)| (&**path, &**text)));
    files.push(("top/h.h", header));
    let begin = |host: &mut Host| {
        host.begin_tree("tree", &files);
        let query = "len -path:s250".to_owned();
        host.engine.handle(Request::Search(query), None);
    };
    check_every_crew(begin, 2 * SOURCES);
}

#[test]
fn no_helper_is_sent_globals_as_large_as_those_of_linux() {
    let most_told = |megabytes: usize| refsift::crew::Briefing::new(megabytes << 20).most_told();
    assert_eq!([16, 40, 80].map(most_told), [6, 2, 0]);
}
