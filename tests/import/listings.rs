//! The files of `tests/fixtures/listings`, with the rows that each must give.

use std::fs;

use crate::check::read;
use crate::described::described;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/listings");

#[rustfmt::skip]
const EXPECTED: &[(&str, &[&str])] = &[
    ("checkpatch.txt", &[
        "drivers/pump.c:41 warning[BRACES] braces are not needed here `if (flow) {`",
        "drivers/valve.c:7 error[SPACING] a space is needed around that '=' `flow=0;`",
    ]),
    ("checkpatch-terse.txt", &[
        "src/pump.c:41 warning[SPLIT_STRING] a string runs over two lines",
        "src/valve.c:7 note[BRACES] a blank line follows a brace",
    ]),
    ("ci-timestamps.txt", &[
        "src/pump.c:41:9 warning[-Wunused-variable] unused variable 'flow' `int flow;`",
        "src/valve.c:7:1 error unknown type name 'gate_t'",
    ]),
    ("coccinelle-column-range.txt", &[
        "./src/pump.c:41:5 warning flow is compared with 0",
        "./src/valve.c:7:12 error gate is NULL but dereferenced",
        "./src/valve.c:19:2 warning seal is compared with 0",
    ]),
    ("cppcheck-brackets.txt", &[
        "src/pump.c:41 note Unused variable: flow",
        "src/valve.c:7 error Memory leak: gate",
        "src/valve.c:19 note Unused variable: seal",
    ]),
    ("gdb-backtrace.txt", &["src/pump.c:41 prime()", "src/plant.c:12 start_plant()", "src/main.c:5 main()"]),
    ("grep-byte-offsets.txt", &[
        "src/pump.c:41 p->flow = 0; {flow write}",
        "src/pump.c:52 return p->flow; {flow read}",
        "src/valve.c:7 v->flow++; {flow modify}",
    ]),
    ("hash-comment-without-path.txt", &[
        "-:12 pump.flow = 0  # Stop the water before the valve is shut {flow write}",
        "-:20 # Only log the flow now and then, or drop it if you want quiet logs {flow comment}",
        "-:31 pump.flow += step {flow modify}",
        "-:44 return pump.flow {flow read}",
        "-:50 if name.endswith('.flow'): {flow string}",
    ]),
    ("iar-quoted-path.txt", &[
        "src/pump.c:41 warning[Pe177] variable \"flow\" is never used",
        "src/valve.c:7 error[Pe020] identifier \"gate\" is undefined",
    ]),
    ("jetbrains-export.txt", &[
        "src/pump.c:41 p->flow = 0; {flow write}",
        "src/pump.c:52 return p->flow; {flow read}",
        "src/valve.c:7 v->flow++; {flow modify}",
    ]),
    ("kernel-oops.txt", &["- prime()", "- idle_pump() #unsure", "- start_plant()"]),
    ("kernel-trace.txt", &[
        "drivers/plant/pump.c:41 prime()",
        "drivers/plant/valve.c:7 open_valve() #inline",
        "drivers/plant/plant.c:12 start_plant()",
    ]),
    ("message-column-lost.txt", &[
        "src/pump.c:41:17 warning incorrect type in assignment (different base types)",
        "src/valve.c:7:9 warning symbol 'gate' was not declared. Should it be static?",
    ]),
    ("opengrok-member-tag.txt", &[
        "/app/core/Guard.java:549 #method in class:Guard public void enforce( {enforce declare}",
        "/app/core/Guard.java:551 mBase.enforce(name, why); {enforce call}",
    ]),
    ("powershell-context.txt", &[
        r"src\pump.c:10 context lock(p);",
        r"src\pump.c:11 p->flow = 0; {flow write}",
        r"src\pump.c:12 context unlock(p);",
        r"src\pump.c:30 context check(p);",
        r"src\pump.c:31 return p->flow; {flow read}",
        r"src\pump.c:32 context }",
    ]),
    ("sarif.json", &["src/pump.c:41 warning[unused] flow is never read"]),
    ("semgrep-vim.txt", &[
        "src/pump.c:41:6 warning[rules.unchecked-size] the size is not a sizeof",
        "src/valve.c:7:2 error[rules.double-free] gate is freed twice",
    ]),
    ("source-insight.txt", &[
        r"src\hw\Pump.c p->flow = 0; {flow write}",
        r"src\hw\Pump.c return p->flow; {flow read}",
        r"include\Pump.h int flow; {flow declare}",
    ]),
    ("sublime-untitled-heading.txt", &[
        "/proj/src/pump.c:40 context lock(p);",
        "/proj/src/pump.c:41 p->flow = 0; {flow write}",
        "/proj/src/pump.c:52 return p->flow; {flow read}",
        "<untitled 3>:2 flow = 7; {flow -}",
    ]),
    ("two-greps-in-one-paste.txt", &[
        "src/pump.c:41 memcpy(dst, a, 4); {memcpy call}",
        "src/valve.c:7 memcpy(buf, b, 8); {memcpy call}",
        "src/pump.c:58 return memcmp(x, y, 2); {memcmp call}",
        "src/valve.c:19 if (memcmp(p, q, 6)) {memcmp call}",
        "?1",
        "?4",
    ]),
    ("vim-cscope.txt", &[
        "src/pump.c:41 prime() p->flow = 0; {flow write}",
        "src/valve.c:107 is_open() return v->flow; {flow read}",
        "src/pump.h:9 int flow; {flow declare}",
    ]),
];

pub fn texts() -> impl Iterator<Item = String> {
    EXPECTED
        .iter()
        .map(|(name, _)| fs::read_to_string(format!("{FOLDER}/{name}")).unwrap())
}

#[test]
fn every_file_gives_its_rows() {
    assert_eq!(
        fs::read_dir(FOLDER).unwrap().count(),
        EXPECTED.len() + ["README.md"].len()
    );
    for (text, (name, expected)) in texts().zip(EXPECTED) {
        assert_eq!(described(text), *expected, "{name}");
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved_or_pasted() {
    let rows = |text: &str| {
        Vec::from_iter(
            described(text)
                .into_iter()
                .filter(|it| !it.starts_with('?')),
        )
    };
    for text in texts() {
        let each_line =
            |prefix| String::from_iter(text.lines().map(|line| format!("{prefix}{line}\n")));
        let mut forms = vec![
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
            text.replace('\n', "\r"),
            each_line("    "),
            format!("Hello,\n\n```\n{text}\n```\n\nThanks, and see you.\n"),
        ];
        forms.extend((!text.starts_with('{')).then(|| each_line("> > ")));
        for form in forms {
            assert_eq!(rows(&form), rows(&text), "{form}");
        }
    }
}

#[test]
fn an_editors_header_gives_the_subject() {
    for text in texts().filter(|it| {
        ["Searching", "Targets", "---- ", "Cscope"]
            .iter()
            .any(|start| it.starts_with(start))
    }) {
        assert_eq!(read(text).subject.query.as_deref(), Some("flow"));
    }
}

#[test]
fn editors_have_other_layouts_too() {
    let places = |text: &str| {
        Vec::from_iter(
            described(text)
                .iter()
                .map(|it| it.split(" n").next().unwrap().to_owned()),
        )
    };
    assert_eq!(
        places(
            "Found Occurrences  (1,204 usages found)\n  plant  (3 usages found)\n    src/hw  (2 usages found)\n      \
            a.c  (2 usages found)\n        drain(int)  (1 usage found)\n          (9: 6) n = 1;\n        12n++;\n    \
            Makefile  (1 usage found)\n      3 n := 4\n"
        ),
        ["src/hw/a.c:9 drain()", "src/hw/a.c:12", "Makefile:3"]
    );
    assert_eq!(
        places(
            "---- n Matches (2 in 2 files) ----\ndrain in a.c (C:\\p (x86)\\src) line 9 : n = a ? b : c;\nb.c: n++;\n"
        ),
        [r"C:\p (x86)\src\a.c:9 drain()", "b.c"]
    );
    assert_eq!(
        places(
            "# Query: n\na.c:\n  1: n = 1;\n  2: n = 2;\n  3: n = 3;\n\nwhat <is> this; eh:\n  2: n++;\n"
        ),
        ["a.c:1", "a.c:2", "a.c:3", "what <is> this; eh:2"]
    );
    assert_eq!(
        places("a.c:1:0:n = 1;\na.c-2-7-n;\na.c:3:10:n++;\n"),
        ["a.c:1", "a.c:2 context", "a.c:3"]
    );
}
