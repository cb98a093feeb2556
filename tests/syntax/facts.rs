//! What the analyser states of a whole file.

use std::ops::Range;

use refsift::syntax::{Declaration, Storage};

use super::checks::{analyse_with_facts, check_all, words};

/// Checks what `describe` says of each declaration of `x`.
#[track_caller]
fn check(path: &str, describe: fn(&str, Declaration) -> String, cases: &[(&str, &str)]) {
    check_all(cases, |text| {
        let (_, facts) = analyse_with_facts(&[(path, text)]);
        let spans = words(text, "x");
        let described: Vec<_> = (spans.iter())
            .filter_map(|span| facts.declaration_at(text, span.start))
            .map(|it| describe(text, it))
            .collect();
        described.join(", ")
    });
}

fn spelled(text: &str, span: Option<Range<usize>>) -> String {
    span.map_or("-", |span| &text[span]).to_owned()
}

fn type_and_extent(text: &str, declaration: Declaration) -> String {
    format!(
        "{} | {}",
        spelled(text, declaration.written_type),
        &text[declaration.extent]
    )
}

fn owner(text: &str, declaration: Declaration) -> String {
    spelled(text, declaration.owner)
}

#[test]
fn a_declaration_has_its_type_and_its_extent() {
    check(
        "a.c",
        type_and_extent,
        &[
            (
                "static const struct s *a, x[2] = { 0 };",
                "static const struct s | x[2]",
            ),
            ("u32 **x;", "u32 | **x"),
            ("int (*x)(int n);", "int | (*x)(int n)"),
            (
                "typedef struct { int a; } x;",
                "typedef struct { int a; } | x",
            ),
            ("struct x { int a; } b;", "- | struct x { int a; }"),
            (
                "char *x(void) { return 0; } int b;",
                "char | char *x(void) { return 0; }",
            ),
            ("void f(long x) { T *x; }", "long | x, T | *x"),
            (
                "#define COUNTER(name) int name\nCOUNTER(x);",
                "- | COUNTER(x)",
            ),
            ("void f(int x);\n#define M(a) int x", ""),
        ],
    );
    check(
        "a.rs",
        type_and_extent,
        &[("fn f(x: &T) { let x: u8 = 1; }", "&T | x: &T, u8 | x: u8")],
    );
    check(
        "a.go",
        type_and_extent,
        &[(
            "var a, x []int\nfunc f(x *T) {}",
            "[]int | x []int, *T | x *T",
        )],
    );
    check(
        "a.ts",
        type_and_extent,
        &[("class A { x?: T; }", "T | x?: T")],
    );
}

#[test]
fn storage_is_what_the_declaration_states() {
    let text = "static int a, b; extern int c; int d; static/**/void e(void) {}";
    let (_, facts) = analyse_with_facts(&[("a.c", text)]);
    let storages: Vec<_> = facts
        .declarations(text)
        .map(|it| (&text[it.name], it.storage))
        .collect();
    use Storage::*;
    assert_eq!(
        storages,
        [
            ("a", Static),
            ("b", Static),
            ("c", Extern),
            ("d", Unstated),
            ("e", Static)
        ]
    );
}

#[test]
fn a_member_is_owned_by_its_record_and_a_local_by_its_function() {
    check(
        "a.c",
        owner,
        &[
            (
                "struct s { int x; struct t { int (*x)(void); } a; };",
                "s, t",
            ),
            ("struct s { union { int x; }; };", "s"),
            ("typedef struct { struct { int x; } a; } t;", "t"),
            ("enum e { x };", "e"),
            ("int x; void f(int x) { x: ; }", "-, f, f"),
        ],
    );
    check(
        "a.java",
        owner,
        &[("class A { int x; class B { void x() {} } }", "A, B")],
    );
    check("a.go", owner, &[("type T struct {\n x int\n}", "T")]);
    check(
        "a.rs",
        owner,
        &[("struct S { x: u8 } enum E { V { x: u8 } }", "S, V")],
    );
}

#[test]
fn a_local_is_in_view_to_the_end_of_its_block() {
    let in_view: fn(&str, Declaration) -> String =
        |text, declaration| spelled(text, declaration.in_view);
    check(
        "a.c",
        in_view,
        &[
            ("void f(void) { { int x; a(); } b(); }", "x; a(); }"),
            ("void f(int x) { a(); } int b;", "x) { a(); }"),
            ("void f(void) { a(); x: ; }", "void f(void) { a(); x: ; }"),
            ("int x;", "-"),
        ],
    );
    check(
        "a.js",
        in_view,
        &[("function f() { let { x } = a; b(); }", "x } = a; b(); }")],
    );
}

#[test]
fn includes_and_defines_are_those_outside_comments() {
    let text = "#include <a/b.h>\n/*\n#include \"gone.h\"\n*/\n  #  include \"../c.h\" // d\n#include E\n\
                #define F(x) \\\n x\nint x;\n#define x 1\n#define G x";
    let (_, facts) = analyse_with_facts(&[("a.c", text)]);
    assert_eq!(
        facts.includes(text).collect::<Vec<_>>(),
        ["a/b.h", "../c.h"]
    );
    let around = words(text, "x")
        .into_iter()
        .map(|x| spelled(text, facts.define_around(text, x.start)));
    assert_eq!(around.collect::<Vec<_>>(), ["F", "F", "-", "-", "G"]);
}
