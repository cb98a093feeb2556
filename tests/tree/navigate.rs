use refsift::syntax::Class;
use refsift::tree::{Callers, Definitions, Tree};

use crate::support::*;

const MAIN: &str = "\
static int size;
static void helper(void) {}
int run(struct box *box, int n)
{
	{ int size = 1; use(size); }
	use(size, n, box->size, shared, outside); // Not a member.
	helper();
	goto out;
out:
	return 0;
}
";

fn small() -> Tree {
    tree_of(&[
        (
            "far/other.c",
            "int shared;\nstatic void helper(void) {}\nvoid g(void) { helper(); }\n",
        ),
        (
            "include/box.h",
            "struct box { int size; };\nint box;\nint outside(void);\nextern int shared;\n",
        ),
        ("main.c", MAIN),
        (
            "shared.c",
            "int shared;\nvoid h(int run) { use(run); ops->run(); }\n#define GO() run(0, 0)\n",
        ),
    ])
}

/// Asks about the name that starts `at`, in `main.c`.
#[track_caller]
fn check_definitions(line: u32, at: &str, expected: &str) {
    let mut tree = small();
    let column = MAIN
        .lines()
        .nth(line as usize - 1)
        .unwrap()
        .find(at)
        .unwrap();
    let file = tree.file("main.c").unwrap();
    let mut lookup = Definitions::at(&mut tree, file, line, column).unwrap();
    while !lookup.step(&mut tree) {}
    let sites = lookup.sites(&tree).into_iter();
    let places: Vec<_> = sites
        .map(|site| format!("{}:{}", site.path, site.line))
        .collect();
    assert_eq!(places.join(" "), expected);
}

#[test]
fn a_definition_is_sought_from_the_inside_out() {
    check_definitions(5, "size)", "main.c:5");
    check_definitions(6, "size, n", "main.c:1");
    check_definitions(6, "n,", "main.c:3");
    check_definitions(7, "helper", "main.c:2");
    check_definitions(8, "out", "main.c:9");
    check_definitions(6, "shared", "shared.c:1 far/other.c:1");
    check_definitions(6, "outside", "include/box.h:3");
    check_definitions(6, "use", "");
}

#[test]
fn what_precedes_a_name_says_which_kind_is_meant() {
    check_definitions(6, "size, shared", "include/box.h:1");
    check_definitions(3, "box *", "include/box.h:1");
    check_definitions(6, "box->", "main.c:3");
}

#[test]
fn a_position_may_hold_no_name() {
    let mut tree = small();
    let file = tree.file("main.c").unwrap();
    assert_eq!(
        Definitions::at(&mut tree, file, 1, 13).unwrap().name(),
        "size"
    );
    for (line, column) in [(4, 0), (1, 99), (0, 0), (99, 0), (10, 8)] {
        assert!(Definitions::at(&mut tree, file, line, column).is_none());
    }
}

#[track_caller]
fn check_callers(mut tree: Tree, name: &str, from: &str, expected: &str) {
    let from = tree.file(from);
    let mut callers = Callers::new(&mut tree, name, from);
    while !callers.step(&mut tree) {}
    let found = callers.found().iter();
    let found: Vec<_> = found
        .map(|it| format!("{} {:?}", it.site.scope.as_deref().unwrap_or("-"), it.kind))
        .collect();
    assert_eq!(found.join(", "), expected);
}

#[test]
fn callers_go_three_deep_in_the_sample() {
    check_callers(
        sample(),
        "ring_push",
        "core/ring.c",
        "ferry_rx_refill Call, ferry_tx_queue Call",
    );
    check_callers(
        sample(),
        "ferry_rx_refill",
        "net/rx.c",
        "ferry_open Call, ferry_rx_poll Call",
    );
    check_callers(
        sample(),
        "ferry_open",
        "core/device.c",
        "ferry_reset Call, - Address, link_up MemberCall, link_restart MemberCall",
    );
}

#[test]
fn other_things_of_the_same_name_are_not_callers() {
    check_callers(small(), "helper", "main.c", "run Call");
    check_callers(small(), "helper", "", "g Call, run Call");
    check_callers(small(), "run", "main.c", "GO Call");
    check_callers(small(), "not a name", "", "");
}

#[test]
fn a_static_function_is_called_only_from_files_joined_to_its_own() {
    let tree = tree_of(&[
        ("a/all.c", "#include \"part.c\"\nvoid all(void) { step(); }"),
        ("a/more.c", "void more(void) { step(); }"),
        ("a/part.c", "#include \"more.c\"\nstatic void step(void) {}"),
        (
            "a/quoting.c",
            "// See \"part.c\".\nvoid quoting(void) { step(); }",
        ),
        (
            "b/all.c",
            "#include \"part.c\"\nvoid other(void) { step(); }",
        ),
        ("b/part.c", ""),
    ]);
    check_callers(tree, "step", "a/part.c", "all Call, more Call");
}

#[test]
fn a_variable_hides_a_function_only_while_it_is_in_view() {
    let tree = tree_of(&[("a.c", "void f(void) { { int run = 0; use(run); } run(); }")]);
    check_callers(tree, "run", "", "f Call");
}

#[test]
fn assembly_has_callers_too() {
    let tree = tree_of(&[("a.S", "call run // run\n.run\n#define GO run(1)\n")]);
    check_callers(tree, "run", "", "- Address, - Call");
}

#[test]
fn landmarks_are_the_same_on_every_core() {
    let mut tree = sample();
    let files: Vec<_> = tree.file_ids().collect();
    let all = tree.landmarks_of(&files);
    assert!(all.iter().any(|landmarks| !landmarks.functions.is_empty()));
    assert_eq!(
        all,
        files
            .iter()
            .map(|&file| tree.landmarks(file))
            .collect::<Vec<_>>()
    );
}

#[test]
fn completion_puts_the_most_used_first() {
    let mut tree = small();
    let complete = |tree: &mut Tree, prefix, only_defined, limit| {
        let names = tree.complete(prefix, only_defined, limit).names.into_iter();
        names
            .map(|it| format!("{} {}", it.name, it.uses))
            .collect::<Vec<_>>()
    };
    assert!(tree.complete("s", false, 9).is_partial);
    while !tree.idle_step() {}
    assert!(!tree.complete("s", false, 9).is_partial);
    assert_eq!(complete(&mut tree, "s", false, 9), ["size 6", "shared 4"]);
    assert_eq!(complete(&mut tree, "", false, 1), ["size 6"]);
    assert_eq!(complete(&mut tree, "go", false, 9), ["GO 1"]);
    assert_eq!(complete(&mut tree, "ou", true, 9), ["out 2"]);
    assert!(complete(&mut tree, "S", false, 9).is_empty());
    assert!(complete(&mut tree, "s", false, 0).is_empty());
}

#[test]
fn the_file_finder_prefers_names_to_folders() {
    let paths = [
        "ring/a.c",
        "core/ring.c",
        "string.c",
        "r/i/n/g.c",
        "ring_long.c",
        "x.c",
    ];
    let tree = tree_of(&paths.map(|path| (path, "")));
    let find = |typed, limit| {
        let found = tree.find_files(typed, limit);
        let paths: Vec<_> = found.files.iter().map(|&file| tree.path(file)).collect();
        format!("{} of {}", paths.join(" "), found.total)
    };
    assert_eq!(
        find("Ring", 9),
        "core/ring.c ring_long.c string.c ring/a.c r/i/n/g.c of 5"
    );
    assert_eq!(find("ring core", 9), "core/ring.c of 1");
    assert_eq!(find("", 1), "core/ring.c of 6");
}

#[test]
fn a_window_knows_of_comments_that_began_above_it() {
    let long = format!("x{}", "é".repeat(6000));
    let mut tree = tree_of(&[(
        "a.c",
        &format!("/* one\r\nint two\r\nthree */ int x;\r\n{long}"),
    )]);
    let file = tree.file("a.c").unwrap();
    let window = tree.source(file, 2, 9);
    assert_eq!((window.line_count, window.lines.len()), (4, 3));
    assert_eq!(window.lines[0].text, "int two");
    assert_eq!(window.lines[0].colours, [(0..7, Class::Comment)]);
    assert_eq!(
        window.lines[1].colours,
        [(0..8, Class::Comment), (9..12, Class::Keyword)]
    );
    assert_eq!(
        window.lines[2].text.len() + window.lines[2].clipped_bytes,
        long.len()
    );
    assert!(tree.source(file, 5, 9).lines.is_empty());
}

#[test]
fn an_outline_leaves_out_locals() {
    let mut tree = small();
    let file = tree.file("main.c").unwrap();
    let entries = tree.outline(file, "", 9).entries;
    let entries: Vec<_> = entries
        .iter()
        .map(|it| (&it.name[..], it.line, it.last_line))
        .collect();
    assert_eq!(entries, [("size", 1, 1), ("helper", 2, 2), ("run", 3, 11)]);
    let filtered = tree.outline(file, "E", 1);
    assert_eq!((filtered.entries.len(), filtered.total), (1, 2));
}
