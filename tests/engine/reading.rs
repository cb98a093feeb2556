//! What the reader is told of a file: what its names are, where they are used, and where a text is.

use refsift::protocol::{
    DescriptionAt, FindFrom, FoldersOf, IncludedBy, Link, Location, SourceOf, SourceSpan, TextOf,
    UsesAt,
};

use crate::host::Host;
use crate::memory::Memory;

const HEADER: &str = "\
#define LIMIT 4 /* at most */
/**
 * struct gate - a way in
 * @open: whether one may pass
 */
struct gate {
\tint open;
};
struct door { int open; };
/* Closes it for good. */
void shut(struct gate *gate);
";
const CODE: &str = "\
#include \"gate.h\"
/* Counts those that are open. */
int count(struct gate *g, struct door *d)
{
\tint sum = g->open + d->open;
\tg->open = LIMIT;
\tshut(g);
\treturn sum;
}
int other(int sum) { return sum; }
";
const FILES: &[(&str, &str)] = &[
    ("include/gate.h", HEADER),
    ("lib/a.c", CODE),
    ("lib/x/b.c", "int b;\n"),
    ("README", "A gate.\n"),
];

fn host() -> Host {
    let mut host = Host::new(&Memory::default());
    host.open_tree("gate", FILES);
    host
}

/// The first `word` on a line of the code.
fn at(line: u32, word: &str) -> Location {
    let text = CODE.lines().nth(line as usize - 1).unwrap();
    Location {
        column: text.find(word).unwrap() as u32 + 1,
        ..Location::of_line("lib/a.c", line)
    }
}

fn spans(host: &mut Host, line: u32) -> Vec<SourceSpan> {
    let question = SourceOf {
        path: "lib/a.c".to_owned(),
        lines: line - 1..line,
        sought: String::new(),
        is_earlier: false,
    };
    host.ask(question).unwrap().lines[0].spans.clone()
}

#[test]
fn a_name_is_described_by_its_declaration() {
    let mut host = host();
    for (line, word, expected) in [
        (
            5,
            "open",
            "int open | gate | whether one may pass | include/gate.h:7",
        ),
        (
            6,
            "LIMIT",
            "#define LIMIT 4 |  | at most | include/gate.h:1",
        ),
        (
            7,
            "shut",
            "void shut(struct gate *gate) |  | Closes it for good. | include/gate.h:11",
        ),
        (8, "sum", "int sum | count |  | lib/a.c:5"),
    ] {
        let about = host
            .ask(DescriptionAt { at: at(line, word) })
            .unwrap()
            .unwrap();
        let place = about.place.map(|(path, line)| format!("{path}:{line}"));
        let parts = [about.declaration, about.owner, about.comment, place];
        assert_eq!(parts.map(Option::unwrap_or_default).join(" | "), expected);
    }
    assert_eq!(
        host.ask(DescriptionAt { at: at(2, "open") }),
        Ok(None),
        "a comment has no names"
    );
}

#[test]
fn only_the_same_thing_is_lit_and_writes_are_told_from_reads() {
    let mut host = host();
    let mut lit = |at| {
        let uses = host.ask(UsesAt { at, lines: 0..20 }).unwrap();
        Vec::from_iter(uses.iter().map(|it| (it.line, it.start, it.is_write)))
    };
    assert_eq!(lit(at(5, "open")), [(5, 14, false), (6, 4, true)]);
    assert_eq!(lit(at(8, "sum")), [(5, 5, false), (8, 8, false)]);
}

#[test]
fn colour_tells_kinds_of_name_apart() {
    let mut host = host();
    for (line, word, class) in [
        (3, "gate", "type"),
        (7, "shut", "function"),
        (6, "LIMIT", "macro"),
        (6, "open", "member"),
        (8, "sum", "local"),
    ] {
        let spans = spans(&mut host, line);
        let span = spans.iter().find(|it| it.span.text == word).unwrap();
        assert_eq!(span.span.class.map(|it| it.word()), Some(class), "{word}");
    }
}

#[test]
fn an_include_leads_to_its_file() {
    let mut host = host();
    let link = spans(&mut host, 1)
        .into_iter()
        .find(|it| it.link == Some(Link::Include))
        .unwrap();
    let mut included = |included| {
        host.ask(IncludedBy {
            path: "lib/a.c".to_owned(),
            included,
        })
        .unwrap()
    };
    assert_eq!(
        included(link.span.text.replace('"', "")),
        ["include/gate.h"]
    );
    assert_eq!(included("stdio.h".to_owned()), [""; 0]);
}

#[test]
fn find_counts_the_whole_file_and_wraps_around() {
    let mut host = host();
    let mut find = |at, sought: &str, is_backwards| {
        let found = host.ask(FindFrom {
            at,
            sought: sought.to_owned(),
            is_backwards,
        });
        found.unwrap().map(|it| (it.number, it.total, it.line))
    };
    assert_eq!(find(at(6, "g"), "open", false), Some((4, 4, 6)));
    assert_eq!(find(at(7, "shut"), "open", false), Some((1, 4, 2)));
    assert_eq!(find(at(1, "include"), "open", true), Some((4, 4, 6)));
    assert_eq!(find(at(1, "include"), "o.en", false), None);
}

#[test]
fn lines_are_copied_as_they_are() {
    let text = host().ask(TextOf {
        path: "lib/a.c".to_owned(),
        lines: 5..7,
    });
    assert_eq!(text.unwrap().trim_end(), "\tg->open = LIMIT;\n\tshut(g);");
}

#[test]
fn folders_come_first_and_open_one_level() {
    let rows = host()
        .ask(FoldersOf {
            open: vec!["lib/".to_owned()],
        })
        .unwrap();
    let shown = rows.iter().map(|it| match it.is_folder() {
        true => format!("{}{}", it.path, it.files),
        false => it.path.clone(),
    });
    assert_eq!(
        Vec::from_iter(shown),
        ["include/1", "lib/2", "lib/x/1", "lib/a.c", "README"]
    );
}
