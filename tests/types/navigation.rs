use refsift::tree::{Callees, Callers, Definitions, FileId, Meaning, Reference, Tree};

use crate::calls::DRIVER;
use crate::checks::Sources;
use crate::support::tree_of;

/// The position of the first `text` in a file.
fn find(sources: Sources, path: &str, text: &str) -> (Tree, FileId, u32, usize) {
    let tree = tree_of(sources);
    let file = tree.file(path).unwrap();
    let mut lines = (1..).zip(tree.text(file).lines());
    let (line, column) = lines
        .find_map(|(number, line)| Some((number, line.find(text)?)))
        .unwrap();
    (tree, file, line, column)
}

fn describe(found: &[Reference]) -> Vec<String> {
    let describe = |it: &Reference| {
        format!(
            "{}:{} {} {:?}",
            it.site.path, it.site.line, it.site.name, it.kind
        )
    };
    found.iter().map(describe).collect()
}

const NAMESAKES: Sources = &[
    ("a.h", "struct a { int len; };\nstruct b {\n\tint len;\n};\n#define size len\nstruct priv { int id; };"),
    ("far/priv.h", "struct priv { int id; };"),
    (
        "main.c",
        "\
#include \"a.h\"
static int count;
void f(struct b *p, struct absent *q, struct priv *r, int len) {
	use(p->len /* known */, q->len /* absent */, g()->len /* unknown */, p->size, len /* local */, count /* own */, r->id);
}",
    ),
];

#[test]
fn a_members_definition_is_that_of_its_owner() {
    let definitions = |text| {
        let (mut tree, file, line, column) = find(NAMESAKES, "main.c", text);
        let mut lookup = Definitions::at(&mut tree, file, line, column).unwrap();
        while !lookup.step(&mut tree) {}
        Vec::from_iter(
            lookup
                .sites(&tree)
                .iter()
                .map(|site| format!("{}:{}:{}", site.path, site.line, site.column)),
        )
    };
    assert_eq!(definitions("len /* known"), ["a.h:3:5"]);
    assert_eq!(definitions("size,"), ["a.h:3:5"]);
    assert_eq!(definitions("len /* absent"), [""; 0]);
    assert_eq!(definitions("len /* unknown"), ["a.h:1:15", "a.h:3:5"]);
}

#[test]
fn references_are_sought_to_that_one_thing() {
    let referent = |text| {
        let (mut tree, file, line, column) = find(NAMESAKES, "main.c", text);
        Meaning::at(&mut tree, file, line, column).unwrap().referent
    };
    assert_eq!(referent("len /* known"), "b.len");
    assert_eq!(referent("len /* absent"), "absent.len");
    assert_eq!(referent("len /* unknown"), "len");
    assert_eq!(referent("len /* local"), "len@main.c:3");
    assert_eq!(referent("count /* own"), "count@main.c:2");
    assert_eq!(referent("id)"), "priv.id@a.h:6");
    assert_eq!(referent("use("), "use");
}

#[test]
fn the_tree_of_callers_goes_through_tables() {
    let mut tree = tree_of(DRIVER);
    let file = tree.file("driver.c");
    let mut callers = Callers::new(&mut tree, "down", file);
    while !callers.step(&mut tree) {}
    let expected = [
        "core.c:4 close MemberCall",
        "driver.c:4 down Address",
        "driver.c:5 down Address",
    ];
    assert_eq!(describe(callers.found()), expected);
}

#[test]
fn callees_lead_into_functions_and_from_members_to_what_they_hold() {
    let callees = |path, text| {
        let (mut tree, file, line, column) = find(DRIVER, path, text);
        let mut callees = Callees::at(&mut tree, file, line, column).unwrap();
        while !callees.step(&mut tree) {}
        describe(callees.found())
    };
    assert_eq!(
        callees("driver.c", "down("),
        ["driver.c:3 open MemberCall", "driver.c:3 up Call"]
    );
    assert_eq!(callees("driver.c", "up(d)"), ["driver.c:2 helper Call"]);
    assert_eq!(
        callees("core.c", "open(d)")[..2],
        [
            "driver.c:4 up Implementation",
            "more.c:3 late Implementation"
        ]
    );
    assert_eq!(callees("core.c", "open();"), [""; 0]);
}

#[test]
fn a_methods_definition_is_its_own_class() {
    let definitions = |sources: Sources, text| {
        let (mut tree, file, line, column) = find(sources, sources[0].0, text);
        let mut lookup = Definitions::at(&mut tree, file, line, column).unwrap();
        while !lookup.step(&mut tree) {}
        Vec::from_iter(
            lookup
                .sites(&tree)
                .iter()
                .map(|site| format!("{}:{}", site.path, site.line)),
        )
    };
    let cpp = [
        (
            "user.cpp",
            "#include \"a.h\"\nvoid f(B *b) { b->run(); b->stop(); }",
        ),
        (
            "a.h",
            "class A { void run(); };\nclass B { void run(); void stop(); };",
        ),
        ("a.cpp", "void A::run() {}\nvoid B::run() {}"),
    ];
    assert_eq!(definitions(&cpp, "run"), ["a.cpp:2"]);
    assert_eq!(definitions(&cpp, "stop"), ["a.h:2"]);
    let java = [
        ("U.java", "class U { void f(Bb b) { b.run(); } }"),
        (
            "All.java",
            "class Aa { void run() {} }\nclass Bb { void run() {} }",
        ),
    ];
    assert_eq!(definitions(&java, "run"), ["All.java:2"]);
}
