//! Source that is easily misread, from the bytes on disk to the rows of a search.

use refsift::model::Listing;
use refsift::tree::{Definitions, Search};

use crate::support::*;

/// `line name label in scope` for each hit.
fn hits(listing: &Listing) -> String {
    let mut all = Vec::new();
    for id in listing.rows.ids() {
        let row = listing.rows.get(id);
        for hit in listing.hits.of(id) {
            let label = hit.label.tag.or(hit.label.access.map(|it| it.word()));
            let scope = row.scope.map(|it| format!(" in {it}")).unwrap_or_default();
            all.push(format!(
                "{} {} {}{scope}",
                row.line.unwrap(),
                &row.text[hit.span],
                label.unwrap_or("-")
            ));
        }
    }
    all.join(", ")
}

/// Each case is a folder, a query and its hits.
const CASES: &str = r#"
assembly-definitions | defs:SAVE_ALL OR defs:enter_fast OR defs:leave_slow
    1 SAVE_ALL macro in SAVE_ALL, 4 enter_fast function in enter_fast, 7 leave_slow label
constructor-of-capital-class | refs:UUID OR refs:low
    1 UUID class, 3 UUID prototype in UUID.UUID, 4 UUID function in UUID.UUID, 4 low write in UUID.UUID,
    6 low modify in UUID.UUID, 8 low member
cr-only | refs:ep
    2 ep write in f
cuda-launch | refs:scale
    1 scale function in scale, 2 scale call in host
cxx-extensions | defs:fold
    1 fold function in fold, 1 fold function in fold, 1 fold function in fold,
    1 fold function in fold, 1 fold function in fold, 1 fold function in fold
function-head-split-by-if | refs:wmain OR refs:main OR refs:paint* OR refs:coats
    2 wmain function in wmain, 4 main function in main, 10 paint_wide function in paint_wide,
    12 paint function in paint, 14 coats argument in paint
gtest-scope | refs:degrees OR refs:Oven
    1 Oven - in Oven.Heats, 2 degrees write in Oven.Heats, 4 Oven - in Oven.Cools, 5 degrees write in Oven.Cools
header-without-extension | defs:ring
    3 ring class
java-compact-constructor | refs:Span OR refs:checks
    1 Span class, 2 Span function in Span.Span, 3 checks modify in Span.Span
jsx-text | refs:count
    1 count argument in Note, 4 count read in Note, 5 count read in Note
keil-iar-extensions | refs:latch OR refs:ring OR refs:tick_isr OR refs:ticks
    1 latch variable, 2 ring variable, 3 tick_isr function in tick_isr, 5 ticks modify in tick_isr
lambda-parameter-not-in-defs | defs:step
    2 step argument in fill
macro-ending-in-r-before-string | refs:count
    2 count read in report, 3 count write in report, 5 count modify in later
names-with-dollar-or-accent | refs:$b* OR refs:caf*
    1 $box variable, 1 café variable
open-paren-in-if-0 | refs:fresh OR refs:age
    4 fresh function in fresh, 6 age write in fresh
operator-definitions | defs:operator
    2 operator function in Money.operator<, 3 operator function in Money.operator+=
operator-definitions | defs:operator+= OR defs:operator+
    3 operator function in Money.operator+=
per-cpu-with-initialiser | refs:cpu_tock OR refs:ticks
    2 cpu_tock variable, 3 ticks write
prototype-macro | refs:grow OR refs:size
    1 grow function in grow, 3 size modify in grow
qt-slots-label | refs:setAngle OR refs:reset OR refs:m_angle OR refs:slots
    3 slots -, 4 reset prototype in Dial.reset, 5 slots -, 6 setAngle function in Dial.setAngle,
    6 m_angle write in Dial.setAngle, 8 m_angle member
raw-string-in-dot-h | refs:gain OR refs:louder
    5 louder function in louder, 5 gain modify in louder
requires-expression | refs:run OR refs:calls
    1 run function in run, 3 calls modify in run, 7 calls modify in walk
shift-jis-backslash | refs:mode
    3 mode write in setup
structured-bindings | refs:lo OR refs:key
    2 lo local in scan, 3 key local in scan, 4 key read in scan, 4 lo read in scan
two-ifs-open-one-brace-in-class | refs:rpm
    9 rpm modify in Fan.spin, 12 rpm member"#;

#[test]
fn each_folder_gets_its_right_answer() {
    for case in CASES.replace("\n    ", "\t").trim().lines() {
        let (question, expected) = case.split_once('\t').unwrap();
        let (folder, query) = question.split_once(" | ").unwrap();
        let (folder, expected) = (
            project_path("tests/fixtures/source").join(folder),
            expected.replace('\t', " "),
        );
        assert_eq!(
            hits(&search(&mut from_disk(&folder), query)),
            expected,
            "{question}"
        );
        let mut at_once = Search::new(query).unwrap();
        let mut tree = at_once.read_folder(&folder).unwrap();
        assert_eq!(
            hits(&at_once.run(&mut tree).unwrap()),
            expected,
            "{question}"
        );
    }
}

#[test]
fn line_endings_and_double_bytes_are_settled_on_loading() {
    let cases: [(&[u8], &str); 5] = [
        (b"a\rb\r\rc\r", "a\nb\n\nc\n"),
        (b"a\rb\r\nc\r\n", "a\rb\r\nc\r\n"),
        (b"\"\xb3\x5c\xa5\x5c\"", "\"\u{fffd}\u{fffd}\""),
        (b"\"\xb1\x95\x5c\xb2\"", "\"\u{fffd}\u{fffd}\u{fffd}\""),
        (b"\"caf\xe9\\n\"", "\"caf\u{fffd}\\n\""),
    ];
    for (bytes, text) in cases {
        assert_eq!(contents(&dropped(&[("a.c", bytes)])), [("a.c", text)]);
    }
}

#[test]
fn c_leads_to_kconfig_and_to_assembly() {
    let mut tree = tree_of(&[
        (
            "a.c",
            "#ifdef CONFIG_INET\nint a = IS_ENABLED(CONFIG_64BIT), b = enter();\n#endif\nenum { INET };\n",
        ),
        ("entry.S", "\t.globl enter\nenter:\n\tret\n"),
        (
            "net/Kconfig",
            "config 64BIT\n\tdepends on INET\nconfig INET\n\tbool\n",
        ),
    ]);
    assert_eq!(
        hits(&search(&mut tree, "defs:CONFIG_INET")),
        "3 INET config"
    );
    assert_eq!(hits(&search(&mut tree, "defs:CONFIG_6*")), "1 64BIT config");
    let file = tree.file("a.c").unwrap();
    for (line, column, expected) in [
        (1, 9, ("net/Kconfig", 3)),
        (2, 22, ("net/Kconfig", 1)),
        (2, 40, ("entry.S", 2)),
    ] {
        let mut lookup = Definitions::at(&mut tree, file, line, column).unwrap();
        while !lookup.step(&mut tree) {}
        let sites = lookup.sites(&tree);
        assert_eq!(
            Vec::from_iter(sites.iter().map(|it| (&*it.path, it.line))),
            [expected]
        );
    }
}
